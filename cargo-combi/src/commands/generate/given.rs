//! The rows that a user gives to `generate`: pins, kept rows and candidates.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use combi_core::{Error, Options};
use combi_formats::table::{Reading, Table};

use crate::planning::model_args::Loaded;
use crate::terminal::output;
use crate::terminal::source::Source;

#[derive(clap::Args)]
#[command(next_help_heading = "Tables of rows (CSV or TSV)")]
pub(super) struct GivenArgs {
    /// Whole or partial rows that the plan must hold, such as a PICT seed file; repeatable
    #[arg(long, value_name = "FILE")]
    pin: Vec<PathBuf>,
    /// Start from these rows, and change as few as the model's edits need
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Choose only among these rows
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
}

/// Where the given rows were written, so that the planner's errors can point there.
pub(super) struct Places<'a> {
    model: &'a Loaded,
    /// For each pin, its file among `pin_files`, or `None` for the model's own, and its span.
    pins: Vec<(Option<usize>, Range<usize>)>,
    pin_files: Vec<Source>,
    candidates: Option<(Source, Table)>,
}

impl GivenArgs {
    pub(super) fn read_into<'a>(
        &self,
        options: &mut Options,
        model: &'a Loaded,
    ) -> Result<Places<'a>> {
        let read = |path: &Path, reading| -> Result<(Source, Table)> {
            let source = Source::read(path)?;
            let table = source.table(&model.file.names, reading)?;
            if table.rows.is_empty() && reading != Reading::Whole {
                output::warn(format!("{} holds no rows", source.name));
            }
            Ok((source, table))
        };
        let mut places = Places {
            model,
            pins: Vec::new(),
            pin_files: Vec::new(),
            candidates: self
                .candidates
                .as_deref()
                .map(|path| read(path, Reading::Whole))
                .transpose()?,
        };
        options.candidates = places
            .candidates
            .as_ref()
            .map(|(_, table)| table.whole_rows());
        if let Some(path) = &self.keep {
            options.kept = read(path, Reading::Kept)?.1.rows;
        }

        let mut pin = |file: Option<usize>, table: Table| {
            options.pins.extend(table.rows);
            places
                .pins
                .extend(table.spans.into_iter().map(|span| (file, span)));
        };
        pin(None, model.file.test_set.clone());
        for (index, path) in self.pin.iter().enumerate() {
            let (source, table) = read(path, Reading::Partial)?;
            pin(Some(index), table);
            places.pin_files.push(source);
        }
        Ok(places)
    }
}

impl Places<'_> {
    pub(super) fn explain(&self, error: &Error) -> anyhow::Error {
        let at_pin = |pin: usize| {
            let (file, span) = self.pins[pin].clone();
            file.map_or(&self.model.source, |file| &self.pin_files[file])
                .point(span, error)
        };
        anyhow!(match (error, &self.candidates) {
            (Error::ForbiddenPin { pin, constraints }, _) => {
                at_pin(*pin) + &self.model.show_constraints(constraints)
            }
            (Error::TooManyPins { pin, .. } | Error::PinNotInCandidates { pin }, _) => at_pin(*pin),
            (
                &Error::ForbiddenCandidate {
                    candidate,
                    constraint,
                },
                Some((source, table)),
            ) => {
                source.point(table.spans[candidate].clone(), error)
                    + &self.model.show_constraints(&[constraint])
            }
            (Error::NoCandidates, Some((source, _))) => format!("{}: {error}", source.name),
            _ => error.to_string(),
        })
    }
}
