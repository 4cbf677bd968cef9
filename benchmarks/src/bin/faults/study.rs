//! All that is known of one subject: the code that each row reaches, and the faults that it catches.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use cargo_combi::map::Snapshot;
use combi_core::{Algorithm, Budget, Limits, Model, Options, Profiles, Row, Space};

use crate::subject::Subject;
use crate::{mutants, tuned};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Method {
    Random,
    Pairwise,
    Tuned,
}

pub(crate) struct Study {
    pub(crate) space: Space,
    pub(crate) snapshot: Snapshot,
    profiles: Profiles,
    pub(crate) faults: Vec<Fault>,
}

/// A mutant that the whole product catches.
pub(crate) struct Fault {
    /// As the map spells it.
    pub(crate) file: String,
    pub(crate) lines: RangeInclusive<usize>,
    pub(crate) catchers: BTreeSet<Row>,
}

impl Study {
    /// Tries this many mutants and tunes the subject, as far as `folder` lacks the results.
    pub(crate) fn of(subject: &Subject, mutants: usize, folder: &Path) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        (subject, subject.source()?).hash(&mut hasher);
        let cache = folder.join(format!("{}-{:x}", subject.name, hasher.finish()));
        let kills = mutants::kills(subject, mutants, &cache.with_extension("kills"))?;
        let levels = kills.factors.iter().map(|&(_, levels)| levels);
        let space = Space::new(Model::new(levels), Limits::NONE)?;
        let snapshot = tuned::snapshot(
            subject,
            &kills.factors,
            &space,
            &cache.with_extension("map"),
        )?;

        let mut product = space.plan(&Options::new(Budget::All))?.rows;
        product.sort();
        let fault = |mutant: mutants::TriedMutant| {
            let catchers = mutant.catchers.filter(|rows| !rows.is_empty())?;
            Some(Fault {
                // The copies of the crates lie beside the package that was tuned.
                file: format!("../{}", mutant.file),
                lines: mutant.lines,
                catchers: catchers.iter().map(|&row| product[row].clone()).collect(),
            })
        };
        Ok(Self {
            faults: kills.mutants.into_iter().filter_map(fault).collect(),
            profiles: snapshot.pools[0].profiles(),
            snapshot,
            space,
        })
    }

    pub(crate) fn rows(&self, method: Method, budget: usize, seed: u64) -> Result<Vec<Row>> {
        let mut options = Options::new(Budget::Rows(budget));
        options.seed = seed;
        let plan = match method {
            Method::Random => {
                options.algorithm = Algorithm::Random;
                self.space.plan(&options)
            }
            Method::Pairwise => self.space.plan(&options),
            Method::Tuned => self.space.tune(&self.profiles, &options),
        };
        Ok(plan?.rows)
    }

    /// The share of the faults that these rows catch.
    pub(crate) fn caught(&self, rows: &[Row]) -> f64 {
        let is_caught = |fault: &&Fault| rows.iter().any(|row| fault.catchers.contains(row));
        self.faults.iter().filter(is_caught).count() as f64 / self.faults.len() as f64
    }
}
