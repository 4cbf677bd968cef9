//! A model that knows how each of its constraints was written, to explain a conflict among them.

use std::fmt::Display;
use std::mem;

use combi_core::{Constraint, Error, Model};

/// The most constraints that a message quotes.
const MOST_QUOTED: usize = 10;

/// A [`Model`] with a label for each `require` and `forbid`, such as its source text or its place.
///
/// ```
/// use combi_core::{Constraint, Limits, Model, Space};
/// use combi_formats::LabelledModel;
///
/// let mut labelled = LabelledModel::new(Model::new([2, 2]), Vec::new());
/// labelled.require(Constraint::is(0, 1), "require(a)");
/// labelled.require(Constraint::is(1, 1), "require(b)");
/// labelled.forbid(Constraint::is(0, 1), "forbid(a)");
///
/// let error = Space::new(labelled.model().clone(), Limits::MACRO).unwrap_err();
/// assert!(labelled.explain(&error).ends_with(":\n  require(a)\n  forbid(a)"));
/// ```
#[derive(Clone, Debug)]
pub struct LabelledModel<L> {
    model: Model,
    labels: Vec<L>,
}

impl<L> LabelledModel<L> {
    /// Takes a label for each constraint that `model` has so far.
    ///
    /// # Panics
    /// If their numbers differ.
    pub fn new(model: Model, labels: Vec<L>) -> Self {
        assert_eq!(model.constraints().len(), labels.len(), "one label each");
        Self { model, labels }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Allows only rows where `constraint` holds.
    pub fn require(&mut self, constraint: Constraint, label: L) {
        self.labels.push(label);
        self.edit(|model| model.require(constraint));
    }

    /// Allows no row where `constraint` holds.
    pub fn forbid(&mut self, constraint: Constraint, label: L) {
        self.require(!constraint, label);
    }

    /// Changes anything but the constraints, each of which needs a label.
    pub fn edit(&mut self, change: impl FnOnce(Model) -> Model) {
        self.model = change(mem::replace(&mut self.model, Model::new([])));
        debug_assert_eq!(self.model.constraints().len(), self.labels.len());
    }

    /// The labels of the constraints that `error` blames, in the order written.
    pub fn culprits(&self, error: &Error) -> Vec<&L> {
        blamed(error).iter().map(|&it| &self.labels[it]).collect()
    }
}

impl<L: Display> LabelledModel<L> {
    /// The error's message, followed by the constraints that it blames.
    pub fn explain(&self, error: &Error) -> String {
        match blamed(error) {
            [] => error.to_string(),
            constraints => format!("{error}:{}", self.quote(constraints)),
        }
    }

    /// The labels of these constraints, each indented on a new line, to follow a message.
    pub fn quote(&self, constraints: &[usize]) -> String {
        let mut text = String::new();
        for &constraint in constraints.iter().take(MOST_QUOTED) {
            text += &format!("\n{}", self.labels[constraint]).replace('\n', "\n  ");
        }
        if constraints.len() > MOST_QUOTED {
            text += &format!("\n  and {} more", constraints.len() - MOST_QUOTED);
        }
        text
    }
}

/// The numbers of the constraints that `error` is about.
fn blamed(error: &Error) -> &[usize] {
    match error {
        Error::Unsatisfiable { constraints } | Error::ForbiddenPin { constraints, .. } => {
            constraints
        }
        Error::ForbiddenCandidate { constraint, .. } => std::slice::from_ref(constraint),
        Error::Overflow { constraint } => constraint.as_slice(),
        _ => &[],
    }
}
