//! One function while its plans and results are gathered from the records.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use combi_core::Row;
use combi_formats::coverage::CoverageReport;
use combi_formats::hint::Invocation;
use combi_formats::records::{Outcome, Overrides, PlanRecord, RowKind, RowResult};

use super::extra::ExtraRow;
use super::function::{FunctionReport, ReportSubject, RowDetails, package};
use super::gate::Gate;
use super::unused::UnusedValues;
use crate::records::unreadable;

/// A function with the rows of all its plans, which differ from round to round.
pub(super) struct Merged<'a> {
    pub(super) path: &'a str,
    pub(super) plan: PlanRecord,
    first_file: &'a Path,
    plans: usize,
    rounds: BTreeSet<u64>,
    /// Each row's highest-ranking outcome in any of the records. A failure outranks a pass, so
    /// neither a retry nor another shard can hide it.
    results: HashMap<Row, (Outcome, RowDetails)>,
    first_failure: Option<(&'a Row, BuildOfRun<'a>)>,
    extra_rows: Vec<(&'a RowResult, BuildOfRun<'a>)>,
}

/// What it takes to build a test again as one run did.
#[derive(Clone, Copy)]
pub(super) struct BuildOfRun<'a> {
    pub(super) overrides: Overrides,
    /// Only `cargo combi test` records them.
    pub(super) arguments: Option<&'a [String]>,
}

impl<'a> Merged<'a> {
    pub(super) fn new(path: &'a str, first: &PlanRecord, first_file: &'a Path) -> Self {
        let mut plan = first.clone();
        (plan.rows, plan.row_names) = (Vec::new(), Vec::new());
        Self {
            path,
            plan,
            first_file,
            plans: 0,
            rounds: BTreeSet::new(),
            results: HashMap::new(),
            first_failure: None,
            extra_rows: Vec::new(),
        }
    }

    /// Adds the rows of a plan, which was recorded in `file`.
    pub(super) fn add(&mut self, plan: PlanRecord, file: &Path) -> Result<()> {
        let ours = &self.plan;
        ensure!(
            (&plan.names, &plan.model) == (&ours.names, &ours.model)
                && (
                    plan.expectations.condition(RowKind::KnownToFail),
                    &plan.expectations.marks
                ) == (
                    ours.expectations.condition(RowKind::KnownToFail),
                    &ours.expectations.marks
                ),
            "`{}` has different models in {} and {}, so their coverage does not add up; \
             merge only runs of the same source, features and strength",
            self.path,
            self.first_file.display(),
            file.display(),
        );
        for (row, name) in plan.rows.into_iter().zip(plan.row_names) {
            if self
                .results
                .insert(row.clone(), Default::default())
                .is_none()
            {
                self.plan.rows.push(row);
                self.plan.row_names.push(name);
            }
        }
        self.plans += 1;
        self.rounds.insert(plan.overrides.round.unwrap_or(0));
        Ok(())
    }

    /// Records the result of a row. Returns `None` if no plan has that row.
    pub(super) fn observe(&mut self, result: &'a RowResult, build: BuildOfRun<'a>) -> Option<()> {
        let row = &result.key.values;
        let (outcome, details) = self.results.get_mut(row)?;
        if result.outcome > *outcome {
            *outcome = result.outcome;
            details.message.clone_from(&result.note);
        }
        let seconds = result.duration.map(|time| time.as_secs_f64());
        details.seconds = [details.seconds, seconds]
            .into_iter()
            .flatten()
            .reduce(f64::max);
        if result.outcome.is_failure() && self.plan.expectations.known_failure(row).is_none() {
            self.first_failure.get_or_insert((row, build));
        }
        Some(())
    }

    /// Records a row that `--changed` added. Returns `None` if its values do not fit the function's
    /// factors.
    pub(super) fn add_extra(&mut self, result: &'a RowResult, build: BuildOfRun<'a>) -> Option<()> {
        let (row, levels) = (&result.key.values, self.plan.model.levels());
        let fits =
            row.len() == levels.len() && row.iter().zip(levels).all(|(it, level)| it < level);
        fits.then(|| self.extra_rows.push((result, build)))
    }

    pub(super) fn finish(mut self, name: String, gate: Gate) -> Result<FunctionReport> {
        let plan = &self.plan;
        let hint = self.first_failure.map(|(row, build)| {
            build
                .invocation(plan)
                .hint_on_failure(build.overrides, &name, plan, row)
        });
        let extra_row = |&(result, build): &(&RowResult, BuildOfRun<'_>)| {
            let (invocation, row) = (build.invocation(plan), Some(&result.key.values));
            let replay = invocation.hint_on_row(build.overrides, "replay", &name, &plan.names, row);
            ExtraRow::new(result, plan, replay)
        };
        let extra_rows = self.extra_rows.iter().map(extra_row).collect();
        if self.plans > 1 {
            self.plan.forget_plan_facts();
        }
        let results = self
            .plan
            .rows
            .iter()
            .filter_map(|row| self.results.remove(row));
        let (outcomes, details) = results.unzip();
        let coverage = CoverageReport::new(self.plan, outcomes);
        let coverage = coverage.with_context(|| unreadable(self.first_file))?;
        let unused = UnusedValues::of(&coverage);
        Ok(FunctionReport {
            misses: gate.misses(&name, &coverage, unused.as_ref())?,
            unused,
            name,
            path: self.path.to_owned(),
            subject: ReportSubject::Test(coverage),
            details,
            extra_rows,
            plans: self.plans,
            rounds: self.rounds.into_iter().collect(),
            hint,
        })
    }
}

impl BuildOfRun<'_> {
    fn invocation(self, plan: &PlanRecord) -> Invocation {
        let words = match (self.arguments, package(plan)) {
            (Some(arguments), _) => arguments.to_vec(),
            (None, "") => Vec::new(),
            (None, package) => vec!["-p".to_owned(), package.to_owned()],
        };
        Invocation { words }
    }
}
