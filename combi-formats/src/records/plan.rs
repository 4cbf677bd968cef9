//! One function's plan, with all that was written about it.

use std::env;

use combi_core::{Budget, Cell, Constraint, Cycle, Kept, Model, Plan, Row};

use super::overrides::Overrides;
use crate::Names;

/// All that a summary or a command needs to know about a function, other than how its rows fared.
///
/// It holds no coverage figures. Readers count those afresh from the model and the rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanRecord {
    /// The package and kind of target, which tell this function from others of the same path.
    pub origin: String,
    /// Where it was written.
    pub source: Option<SourceLine>,
    /// The factors and their values.
    pub names: Names,
    /// The levels, strengths and constraints.
    pub model: Model,
    /// The rows, most valuable first.
    pub rows: Vec<Row>,
    /// The name of each row's test.
    pub row_names: Vec<String>,

    /// The budget as written, or the function's share of its module's.
    pub budget: Option<Budget>,
    /// The whole or partial rows that every plan must hold.
    pub pins: Vec<Vec<Cell>>,
    /// The `keep` file as written, from the package's directory.
    pub keep: Option<String>,
    /// The rows were chosen from a file of candidates.
    pub has_candidates: bool,
    /// No row outside this plan may run.
    pub fixed: bool,
    /// The whole function has `#[ignore]`.
    pub ignored: bool,
    /// The rows that are known to fail.
    pub xfail: Vec<KnownFailure>,
    /// The values that have `#[should_panic]` or `#[ignore]`.
    pub marks: Vec<(Cell, Mark)>,
    /// The values that a constraint took as equal by their labels alone, in words.
    pub equated: Vec<String>,
    /// The values that a constraint took to differ from others by their labels alone, in words.
    pub distinguished: Vec<String>,

    /// No plan of this many rows covers more tuples than this.
    pub most_possible: Option<u64>,
    /// No complete plan has fewer rows than this.
    pub fewest_rows: Option<usize>,
    /// For a shortfall, a budget that would be complete.
    pub complete_budget: Option<usize>,
    /// What became of the rows of a `keep` file.
    pub kept: Option<Kept>,
    /// The columns of that file that name no factor, as after a parameter is renamed.
    pub ignored_columns: Vec<String>,
    /// Where this round stands in its cycle.
    pub cycle: Option<Cycle>,
    /// The variables that were set when it was planned.
    pub overrides: Overrides,
    /// Type and const factors whose values were compiled only as the rows combine them.
    pub compiled_in: Vec<usize>,
    /// Set if the rows belong to a run-time matrix.
    pub matrix: Option<MatrixCall>,
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The path that the compiler was given, which cargo takes from the workspace's root.
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// An `xfail` option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownFailure {
    /// Holds in the rows that fail.
    pub when: Constraint,
    /// The user's reason.
    pub why: String,
}

/// A test attribute on one value, which applies to the rows that hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `#[should_panic]`, with the text that it expects, which is empty if any panic will do.
    ShouldPanic(String),
    /// `#[ignore]`.
    Ignore,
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
    /// Describes a plan made for the package that cargo is now compiling or testing.
    pub fn new(
        names: Names,
        model: Model,
        plan: &Plan,
        row_names: Vec<String>,
        overrides: Overrides,
    ) -> Self {
        Self {
            rows: plan.rows.clone(),
            row_names,
            most_possible: Some(plan.most_possible),
            fewest_rows: Some(plan.fewest_rows),
            complete_budget: plan.complete_budget,
            kept: plan.kept,
            cycle: plan.cycle,
            ..Self::unplanned(names, model, overrides)
        }
    }

    /// The same for a function that has no plan, so that reports still know it.
    pub fn unplanned(names: Names, model: Model, overrides: Overrides) -> Self {
        let mut origin = env::var("CARGO_PKG_NAME").unwrap_or_default();
        if let Ok(binary) = env::var("CARGO_BIN_NAME") {
            origin += &format!(", bin {binary}");
        } else if env::var_os("CARGO_TARGET_TMPDIR").is_some() {
            // Cargo sets it for integration tests, one of which may have the library's name.
            origin += ", test";
        }
        Self {
            origin,
            overrides,
            ..Self::without_rows(names, model)
        }
    }

    /// Describes a model for which nothing is planned yet.
    pub fn without_rows(names: Names, model: Model) -> Self {
        Self {
            origin: String::new(),
            source: None,
            names,
            model,
            rows: Vec::new(),
            row_names: Vec::new(),
            budget: None,
            pins: Vec::new(),
            keep: None,
            has_candidates: false,
            fixed: false,
            ignored: false,
            xfail: Vec::new(),
            marks: Vec::new(),
            equated: Vec::new(),
            distinguished: Vec::new(),
            most_possible: None,
            fewest_rows: None,
            complete_budget: None,
            kept: None,
            ignored_columns: Vec::new(),
            cycle: None,
            overrides: Overrides::default(),
            compiled_in: Vec::new(),
            matrix: None,
        }
    }

    /// Drops what describes this one plan, before other plans' rows are added to it.
    pub fn forget_plan_facts(&mut self) {
        (self.most_possible, self.fewest_rows) = (None, None);
        (self.complete_budget, self.kept, self.cycle) = (None, None, None);
        self.overrides = Overrides::default();
    }

    /// The first `xfail` that applies to a row, planned or not.
    pub fn known_failure(&self, row: &[usize]) -> Option<&KnownFailure> {
        self.xfail.iter().find(|known| known.when.holds(row))
    }

    /// The text that a `#[should_panic]` on one of the row's values expects.
    pub fn expected_panic(&self, row: &[usize]) -> Option<&str> {
        self.marks_in(row).find_map(|mark| match mark {
            Mark::ShouldPanic(expected) => Some(expected.as_str()),
            Mark::Ignore => None,
        })
    }

    /// Whether the function, or one of the row's values, has `#[ignore]`.
    pub fn is_ignored(&self, row: &[usize]) -> bool {
        self.ignored || self.marks_in(row).any(|mark| *mark == Mark::Ignore)
    }

    /// Holds in the rows that are known to fail.
    pub fn known_to_fail(&self) -> Constraint {
        Constraint::any(self.xfail.iter().map(|known| known.when.clone()))
    }

    /// Holds in the rows that are not ordinary: those known to fail, and those with a marked value.
    pub fn set_apart(&self) -> Constraint {
        let cells = self.marks.iter().map(|(cell, _)| cell);
        let marked = cells.map(|cell| Constraint::is(cell.factor, cell.value));
        Constraint::any(marked.chain([self.known_to_fail()]))
    }

    fn marks_in(&self, row: &[usize]) -> impl Iterator<Item = &Mark> {
        let held = self.marks.iter().filter(|(cell, _)| cell.is_in(row));
        held.map(|(_, mark)| mark)
    }
}
