//! What the records say about one test: its model, its options and its rows.
//!
//! A *factor* is a parameter of the test, and a *row* gives each factor one value. A *tuple* is a
//! combination of values of a few factors, by default a pair. The *plan* is the set of rows chosen
//! to cover as many tuples as possible.

use combi_core::{Budget, Cell, Cycle, Kept, Model, Plan, Row};

use super::expectations::Expectations;
use super::origin::Origin;
use super::overrides::Overrides;
use crate::Names;

/// All that a summary or a command needs to know about a test, other than how its rows fared.
///
/// It is written after planning, and is never the planner's input. It holds no coverage figures:
/// readers count those afresh from the model and the rows. `plan_text.rs` has its text form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanRecord {
    /// The package and target, which tell this test from others of the same path.
    pub origin: Origin,
    /// Where it was written.
    pub source: Option<SourceLine>,
    /// Set if the rows belong to a run-time matrix.
    pub matrix: Option<MatrixCall>,

    /// The factors and their values.
    pub names: Names,
    /// The numbers of values, the strengths and the constraints that the rows were planned for.
    pub model: Model,
    /// The rows that are not simply expected to pass.
    pub expectations: Expectations,
    /// The other options, as the source gives them.
    pub written: WrittenOptions,
    /// The `COMBI_` variables that changed the plan.
    pub overrides: Overrides,
    /// What was found in the `keep` file.
    pub kept_file: KeptFile,
    /// What the constraints assumed about values that a macro cannot evaluate.
    pub guesses: LabelGuesses,

    /// The rows, most valuable first.
    pub rows: Vec<Row>,
    /// The name of each row's test.
    pub row_names: Vec<String>,
    /// What the planner learnt while it chose the rows.
    pub facts: PlanFacts,
    /// The indices of the type and const factors, if the test was compiled only for the
    /// combinations of them that its rows use. No other combination of them can then be replayed.
    pub compiled_in: Vec<usize>,
}

/// A test's options, before any `COMBI_` variable changes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenOptions {
    /// The budget, or the function's share of its module's. The oldest records do not say.
    pub budget: Option<Budget>,
    /// The whole or partial rows that every plan must hold.
    pub pins: Vec<Vec<Cell>>,
    /// The path of the `keep` file, from the package's directory.
    pub keep: Option<String>,
    /// The percentage of tuples below which the test does not compile.
    pub min_coverage: Option<f64>,
    /// The rows were chosen from a file of candidates.
    pub has_candidates: bool,
    /// The path of that file. The oldest records do not say.
    pub candidates: Option<String>,
    /// No row outside this plan may be run on its own.
    pub fixed: bool,
    /// The whole function has `#[ignore]`.
    pub ignored: bool,
}

/// What was found in a test's `keep` file when the test was planned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeptFile {
    /// The [fingerprint](crate::table::Table::fingerprint) of the rows that were read. A command
    /// compares it with the file's, so that it never overwrites rows that this plan has not seen.
    pub fingerprint: Option<String>,
    /// The columns that name no factor, as after a parameter is renamed.
    pub ignored_columns: Vec<String>,
    /// The first few labels that name no value, each with the index of its factor.
    pub unknown_labels: Vec<(usize, String)>,
}

/// Descriptions of the values that the macro could not evaluate, and that constraints therefore
/// compared by their labels alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelGuesses {
    /// Those that were taken to be equal.
    pub equated: Vec<String>,
    /// Those that were taken to differ from all others.
    pub distinguished: Vec<String>,
}

/// What the planner learnt about one plan, which cannot be counted from its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlanFacts {
    /// No plan of this many rows covers more tuples than this.
    pub most_possible: Option<u64>,
    /// No plan that covers every tuple has fewer rows than this.
    pub fewest_rows: Option<usize>,
    /// If the rows miss some tuples, a budget that would cover them all.
    pub complete_budget: Option<usize>,
    /// What became of the rows of the `keep` file.
    pub kept: Option<Kept>,
    /// Where this round stands in its cycle: the series of plans that together cover every tuple.
    pub cycle: Option<Cycle>,
}

impl From<&Plan> for PlanFacts {
    fn from(plan: &Plan) -> Self {
        Self {
            most_possible: Some(plan.most_possible),
            fewest_rows: Some(plan.fewest_rows),
            complete_budget: plan.complete_budget,
            kept: plan.kept,
            cycle: plan.cycle,
        }
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The path that the compiler was given, which cargo takes from the workspace's root.
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// One use of a run-time matrix.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatrixCall {
    /// The matrix's name or else its place, by which its callers are totalled. It is empty if the
    /// record has no `x_helper` line.
    pub helper: String,
    /// The harness's name for the calling test, if that is known.
    pub test: Option<String>,
}

impl PlanRecord {
    /// Describes a model, and nothing else yet.
    pub fn without_rows(names: Names, model: Model) -> Self {
        Self {
            origin: Origin::default(),
            source: None,
            matrix: None,
            names,
            model,
            expectations: Expectations::default(),
            written: WrittenOptions::default(),
            overrides: Overrides::default(),
            kept_file: KeptFile::default(),
            guesses: LabelGuesses::default(),
            rows: Vec::new(),
            row_names: Vec::new(),
            facts: PlanFacts::default(),
            compiled_in: Vec::new(),
        }
    }

    /// Drops what describes this one plan, before other plans' rows are added to it.
    pub fn forget_plan_facts(&mut self) {
        self.facts = PlanFacts::default();
        self.overrides = Overrides::default();
    }

    /// Whether the function, or one of the row's values, has `#[ignore]`.
    pub fn is_ignored(&self, row: &[usize]) -> bool {
        self.written.ignored || self.expectations.ignores(row)
    }
}
