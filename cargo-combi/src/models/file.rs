//! What reading a model file gives.

use std::ops::Range;

use combi_core::{Cell, Constraint, Model, Row};
use combi_formats::Names;
use combi_formats::table::Table;

use super::spanned::Spanned;

/// The notation that a model was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The model language of Microsoft's PICT.
    Pict,
    /// NIST's ACTS, as text or XML.
    Acts,
    /// CASA's list of numbers.
    Casa,
    /// DIMACS CNF: variables and clauses.
    Dimacs,
    /// Levels such as `2^18 3^3 4 5`.
    Levels,
}

/// A model with its names, and all else that its file said.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelFile {
    /// The notation that it was written in.
    pub format: Format,
    /// The model, at strength 2 unless the file states another.
    pub model: Model,
    /// Its factors' names and its values' labels.
    pub names: Names,
    /// Where the model's hard constraints stand in the text, in their order. The model may have
    /// one more, which nobody wrote: that a row holds at most one negative value.
    pub constraints: Vec<Range<usize>>,
    /// The rows that the file wants in every plan: an ACTS test set.
    pub test_set: Table,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
    /// A value's other names, as in PICT's `mac | macos`. The output uses each in turn.
    pub(super) aliases: Vec<(Cell, String)>,
    /// The *negative* values, sorted. These are invalid inputs, which PICT marks with `~`.
    pub negatives: Vec<Cell>,
}

impl ModelFile {
    pub(super) fn new(format: Format, names: Names) -> Self {
        Self {
            format,
            model: Model::new(names.levels()),
            names,
            constraints: Vec::new(),
            test_set: Table::default(),
            notes: Vec::new(),
            aliases: Vec::new(),
            negatives: Vec::new(),
        }
    }

    pub(super) fn require(mut self, constraint: Constraint, written: Spanned<'_>) -> Self {
        self.model = self.model.require(constraint);
        self.constraints.push(written.span());
        self
    }

    /// For each factor that has negative values, the condition that a row holds one of them.
    fn negative_conditions(&self) -> Vec<Constraint> {
        let by_factor = self.negatives.chunk_by(|a, b| a.factor == b.factor);
        let condition =
            |cells: &[Cell]| Constraint::one_of(cells[0].factor, cells.iter().map(|c| c.value));
        by_factor.map(condition).collect()
    }

    /// Allows a row one negative value at most, and counts such a row only for the combinations
    /// that include it. A negative value is an invalid input, which is expected to stop a test
    /// before the other values matter.
    pub(super) fn isolate_negatives(mut self) -> Self {
        let conditions = self.negative_conditions();
        if conditions.len() > 1 {
            self.model = self.model.require(Constraint::at_most_one(&conditions));
        }
        for &cell in &self.negatives {
            self.model = self.model.mask(cell);
        }
        self
    }

    /// The same rows for showing to the user, with each value's aliases taking turns.
    pub fn rotate_aliases(&self, rows: &[Row]) -> (Names, Vec<Row>) {
        let factors = self.names.factors().iter().enumerate();
        let mut factors: Vec<_> = factors
            .map(|(f, name)| (name.clone(), self.names.labels(f).to_vec()))
            .collect();
        let mut shown = rows.to_vec();
        for aliases in self.aliases.chunk_by(|a, b| a.0 == b.0) {
            let Cell { factor, value } = aliases[0].0;
            let labels = &mut factors[factor].1;
            let turns = std::iter::once(value).chain(labels.len()..labels.len() + aliases.len());
            labels.extend(aliases.iter().map(|alias| alias.1.clone()));
            let holders = shown.iter_mut().filter(|row| row[factor] == value);
            holders
                .zip(turns.cycle())
                .for_each(|(row, turn)| row[factor] = turn);
        }
        (Names::new(factors), shown)
    }
}
