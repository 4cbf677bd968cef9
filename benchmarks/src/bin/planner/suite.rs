//! The public models, and the peers' figures on them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cargo_combi::models;
use combi_core::{Budget, Effort, Model, Options};

pub(crate) struct Suite {
    pub(crate) folder: PathBuf,
    pub(crate) only: Vec<String>,
    pub(crate) seed: u64,
}

/// One line of a table of figures.
pub(crate) struct Entry {
    pub(crate) name: String,
    figures: BTreeMap<String, String>,
}

impl Entry {
    pub(crate) fn figure(&self, column: &str) -> Result<u64> {
        self.optional(column)
            .with_context(|| format!("{} has no {column}", self.name))
    }

    pub(crate) fn optional(&self, column: &str) -> Option<u64> {
        self.figures.get(column)?.parse().ok()
    }
}

impl Suite {
    pub(crate) fn table(&self, file: &str) -> Result<Vec<Entry>> {
        let path = self.folder.join(file);
        let reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(&path);
        let mut reader = reader.with_context(|| format!("cannot read {}", path.display()))?;
        let columns = reader.headers()?.clone();
        let mut entries = Vec::new();
        for record in reader.records() {
            let record = record?;
            let figures = columns
                .iter()
                .map(String::from)
                .zip(record.iter().map(String::from));
            entries.push(Entry {
                name: record[0].to_owned(),
                figures: figures.collect(),
            });
        }
        entries.retain(|it| {
            self.only.is_empty() || self.only.iter().any(|part| it.name.contains(part))
        });
        Ok(entries)
    }

    /// The model and constraint files of a name such as `casa/gcc`. Other names are levels.
    pub(crate) fn files(&self, name: &str) -> Option<[PathBuf; 2]> {
        let file = |extension| self.folder.join(name).with_extension(extension);
        name.contains('/')
            .then(|| ["model", "constraints"].map(file))
    }

    pub(crate) fn model(&self, name: &str, strength: usize) -> Result<Model> {
        let file = match self.files(name) {
            Some([model, constraints]) => {
                let model = models::read(&fs::read_to_string(model)?)?;
                models::read_casa_constraints(model, &fs::read_to_string(constraints)?)?
            }
            None => models::read_levels(name)?,
        };
        Ok(file.model.with_strength(strength))
    }

    pub(crate) fn options(&self, budget: Budget, effort: Effort) -> Options {
        let mut options = Options::new(budget);
        (options.effort, options.seed) = (effort, self.seed);
        options
    }
}
