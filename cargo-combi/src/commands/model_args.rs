//! The arguments that name a model, and the model that they load.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow, bail, ensure};
use clap::builder::RangedU64ValueParser;
use combi_core::{Limits, Model, Space};
use combi_formats::{LabelledModel, coverage};

use crate::models::{self, Format, ModelFile};
use crate::terminal::output;
use crate::terminal::source::SourceFile;

const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub(crate) struct ModelArgs {
    /// A PICT, ACTS, CASA or DIMACS model; the format is told from the content
    #[arg(value_name = "MODEL", required_unless_present = "levels")]
    pub(crate) path: Option<PathBuf>,
    /// In place of MODEL, each factor's number of values: "2^18 3^3 4 5"
    #[arg(long)]
    pub(crate) levels: Option<String>,
    /// The constraints file of a CASA model
    #[arg(long, value_name = "FILE")]
    constraints: Option<PathBuf>,
    /// Cover the combinations of every T factors [default: 2, or the model's own]
    #[arg(long, value_name = "T", value_parser = strength_parser())]
    strength: Option<usize>,
}

pub(crate) fn strength_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Model::MAX_STRENGTH as u64)
}

/// A model that has been read and checked.
pub(crate) struct Loaded {
    pub(crate) file: ModelFile,
    pub(crate) space: Space,
    /// The text that the spans in `file` refer to.
    pub(crate) source: Rc<SourceFile>,
    pub(crate) labelled: LabelledModel<ConstraintPlace>,
}

impl ModelArgs {
    pub(crate) fn load(&self) -> Result<Loaded> {
        let (mut file, source) = self.read()?;
        file.notes.iter().take(MOST_NOTES).for_each(output::note);
        if file.notes.len() > MOST_NOTES {
            output::note(format!(
                "and {} more like these",
                file.notes.len() - MOST_NOTES
            ));
        }
        if let Some(strength) = self.strength {
            file.model = file.model.with_strength(strength);
        }

        let source = Rc::new(source);
        let place = |index| ConstraintPlace {
            source: Rc::clone(&source),
            span: file.constraints.get(index).cloned(),
        };
        let places = (0..file.model.constraints().len()).map(place).collect();
        let labelled = LabelledModel::new(file.model.clone(), places);
        let space = Space::new(file.model.clone(), Limits::COMMAND)
            .map_err(|error| anyhow!(labelled.explain(&error)))?;
        let impossible = space.impossible_values();
        if !impossible.is_empty() {
            let values = coverage::values(&file.names, &impossible);
            output::warn(format!("the constraints allow no row with {values}"));
        }
        Ok(Loaded {
            file,
            space,
            source,
            labelled,
        })
    }

    /// Refuses to write to `output` if that would overwrite this model or any other.
    pub(crate) fn check_output(&self, output: &Path) -> Result<()> {
        output::check_not_an_input(output, self.path.iter().chain(&self.constraints))?;
        let target = output::target(output);
        ensure!(
            !(target.is_file() && SourceFile::read(&target).is_ok_and(|old| old.is_model())),
            "refusing to overwrite {}, which is a model; name another file",
            output.display()
        );
        Ok(())
    }

    fn read(&self) -> Result<(ModelFile, SourceFile)> {
        let (source, read): (SourceFile, fn(&str) -> _) = match (&self.path, &self.levels) {
            (Some(path), None) => (SourceFile::read(path)?, models::read),
            (None, Some(levels)) => {
                let (name, text) = ("--levels".to_owned(), levels.clone());
                (SourceFile { name, text }, models::read_levels)
            }
            _ => bail!("give either a model file or `--levels`, not both"),
        };
        let file = read(&source.text).map_err(|error| source.error(error))?;

        let Some(constraints) = &self.constraints else {
            if let (Format::Casa, Some(path)) = (file.format, &self.path) {
                mention_constraints_beside(path);
            }
            return Ok((file, source));
        };
        ensure!(
            matches!(file.format, Format::Casa | Format::Levels),
            "`--constraints` is for CASA models; {} holds its own constraints",
            source.name
        );
        let source = SourceFile::read(constraints)?;
        let file = models::read_casa_constraints(file, &source.text);
        Ok((file.map_err(|error| source.error(error))?, source))
    }
}

fn mention_constraints_beside(model: &Path) {
    let beside = model.with_extension("constraints");
    if beside.is_file() {
        output::note(format!(
            "{} applies only if `--constraints` names it",
            beside.display()
        ));
    }
}

/// Where a constraint was written. Finding its line is slow, so that is done only for display.
pub(crate) struct ConstraintPlace {
    source: Rc<SourceFile>,
    /// `None` for the one constraint that combi adds itself: that a row holds at most one negative
    /// value, which is a value that the model marks as an invalid input.
    span: Option<Range<usize>>,
}

impl fmt::Display for ConstraintPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.span {
            Some(span) => f.write_str(&self.source.excerpt(span.clone())),
            None => f.write_str("a row may hold at most one negative value"),
        }
    }
}
