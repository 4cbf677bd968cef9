//! The rows that a user gives to `generate`: pins, kept rows and candidates.
//!
//! A pin is a whole or partial row that the plan must contain. Kept rows are an earlier plan, to be
//! changed as little as possible. Candidates are the only rows that the planner may choose from.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use combi_core::{Algorithm, Error, Options};
use combi_formats::table::{Reading, Table};

use crate::commands::model_args::Loaded;
use crate::terminal::output;
use crate::terminal::source::SourceFile;

const MOST_CONSTRAINTS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(next_help_heading = "Tables of rows (CSV or TSV)")]
pub(super) struct GivenArgs {
    /// Whole or partial rows that the plan must hold, such as a PICT seed file; repeatable
    #[arg(long, value_name = "FILE")]
    pin: Vec<PathBuf>,
    /// Start from these rows, and change as few as the model's edits need
    #[arg(long, value_name = "FILE")]
    pub(super) keep: Option<PathBuf>,
    /// Choose only among these rows
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
}

/// The given tables, kept so that the planner's errors can point into them.
pub(super) struct Given<'a> {
    model: &'a Loaded,
    /// Where each pin is written: the index of its file in `pin_files`, and its bytes there. A row
    /// of an ACTS test set has no index, since it is in the model's file.
    pins: Vec<(Option<usize>, Range<usize>)>,
    pin_files: Vec<SourceFile>,
    candidates: Option<(SourceFile, Table)>,
    pub(super) kept: Option<Table>,
}

impl GivenArgs {
    /// The files that the output may not replace, which are all but that of `--keep`.
    pub(super) fn read_only_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.pin.iter().chain(&self.candidates)
    }

    pub(super) fn read_into<'a>(
        &self,
        options: &mut Options,
        model: &'a Loaded,
    ) -> Result<Given<'a>> {
        let read = |path: &Path, reading| -> Result<(SourceFile, Table)> {
            let source = SourceFile::read(path)?;
            let table = source.table(&model.file.names, reading)?;
            if table.rows.is_empty() && reading != Reading::Whole {
                output::warn(format!("{} holds no rows", source.name));
            }
            Ok((source, table))
        };
        let mut given = Given {
            model,
            kept: None,
            pins: Vec::new(),
            pin_files: Vec::new(),
            candidates: self
                .candidates
                .as_deref()
                .map(|path| read(path, Reading::Whole))
                .transpose()?,
        };
        options.candidates = given
            .candidates
            .as_ref()
            .map(|(_, table)| table.whole_rows());
        if let Some(path) = &self.keep {
            let (_, table) = read(path, Reading::Kept)?;
            options.kept.clone_from(&table.rows);
            given.kept = Some(table);
        }
        if options.candidates.is_some() && options.algorithm != Algorithm::Auto {
            output::note(format!(
                "`--algorithm {}` is ignored: rows are chosen among `--candidates` by one greedy method",
                options.algorithm
            ));
        }

        let mut pin = |file: Option<usize>, table: Table| {
            options.pins.extend(table.rows);
            given
                .pins
                .extend(table.spans.into_iter().map(|span| (file, span)));
        };
        pin(None, model.file.test_set.clone());
        for (index, path) in self.pin.iter().enumerate() {
            let (source, table) = read(path, Reading::Partial)?;
            pin(Some(index), table);
            given.pin_files.push(source);
        }
        Ok(given)
    }
}

impl Given<'_> {
    pub(super) fn explain(&self, error: &Error) -> anyhow::Error {
        let message = match (error, &self.candidates) {
            (
                Error::ForbiddenPin { pin, .. }
                | Error::TooManyPins { pin, .. }
                | Error::PinNotInCandidates { pin },
                _,
            ) => {
                let (file, span) = self.pins[*pin].clone();
                file.map_or(&*self.model.source, |file| &self.pin_files[file])
                    .point(span, error)
            }
            (Error::ForbiddenCandidate { candidate, .. }, Some((source, table))) => {
                source.point(table.spans[*candidate].clone(), error)
            }
            (Error::NoCandidates, Some((source, _))) => format!("{}: {error}", source.name),
            _ => return anyhow!(self.model.labelled.explain(error)),
        };
        let culprits = self
            .model
            .labelled
            .culprits(error)
            .into_iter()
            .take(MOST_CONSTRAINTS_SHOWN);
        anyhow!(culprits.fold(message, |text, place| format!("{text}\n{place}")))
    }
}
