//! The rows that tuning proposes: those that must stay, and the best of the pool for the rest.
//!
//! The pool is all the rows that tuning tries. A region is a span of source code that runs as a
//! whole. A row is idle if it passes without running any of the code under test.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use combi_core::{Baseline, Budget, Cell, Row};
use combi_formats::text::wording::count;

use super::subject::TuneSubject;
use super::survey::Survey;
use crate::tables::KeptTable;

/// Newly found failing rows are added to a plan only until it has this many failing rows.
const FAILING_ROWS: usize = 3;

/// A tuned plan, which is exactly what the test will run once its file holds these rows.
pub(super) struct Proposal {
    pub(super) rows: Vec<Row>,
    /// The regions that they reach, in order.
    pub(super) regions: Vec<usize>,
    worth: PlanWorth,
    present_worth: PlanWorth,
}

/// A plan is better if it reaches more regions, or as many with fewer rows that test nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PlanWorth {
    regions: usize,
    idle_rows: Reverse<usize>,
}

impl Proposal {
    /// Chooses the rows. If they come from a `keep` file, as few as possible are changed, unless
    /// `fresh` is set.
    pub(super) fn new(subject: &TuneSubject<'_>, survey: &Survey, fresh: bool) -> Result<Self> {
        let choice = Choice::new(subject, survey)?;
        let present = subject.present_rows();
        if subject.is_kept() && fresh {
            return choice.from(&[]);
        }
        if subject.is_kept() {
            let revised = choice.from(present)?;
            let must_change = subject.has_conflict()
                || Some(subject.budget) != subject.function().plan.written.budget
                || choice.required.iter().any(|row| !present.contains(row));
            return Ok(if must_change || revised.is_better() {
                revised
            } else {
                choice.judge(present.to_vec())
            });
        }
        // There is no kept file to preserve. Prefer rows chosen from scratch, which catch more
        // faults. But revising the present rows may reach more regions if the budget is tight, or
        // need fewer rows if there is no budget. In those cases, try both.
        let fresh = choice.from(&[])?;
        if fresh.is_better() && subject.budget != Budget::Complete {
            return Ok(fresh);
        }
        let revised = choice.from(present)?;
        let rank = |it: &Self| (it.worth, Reverse(it.rows.len()));
        Ok(if rank(&revised) > rank(&fresh) {
            revised
        } else {
            fresh
        })
    }

    pub(super) fn is_better(&self) -> bool {
        self.worth > self.present_worth
    }

    pub(super) fn reaches_more(&self) -> bool {
        self.worth.regions > self.present_worth.regions
    }

    /// The regions that these rows reach and the present plan does not.
    pub(super) fn new_regions(&self, survey: &Survey) -> Vec<usize> {
        let regions = self.regions.iter().copied();
        regions
            .filter(|&region| !survey.planned_regions.contains(region))
            .collect()
    }
}

/// A budget at which tuning would reach every region that the pool does.
pub(super) fn budget_for_regions(subject: &TuneSubject<'_>, survey: &Survey) -> Result<usize> {
    let mut options = subject.ordinary.options.clone();
    options.budget = Budget::Complete;
    let required = Choice::new(subject, survey)?.required;
    options
        .pins
        .extend(required.iter().map(|it| Cell::of_row(it)));
    let space = &subject.ordinary.space;
    Ok(space.budget_for_regions(&survey.profiles, &options)? + subject.ordinary.other_rows.len())
}

struct Choice<'a> {
    subject: &'a TuneSubject<'a>,
    survey: &'a Survey,
    /// Rows that must be in the plan: those with a note in the kept file, and some failing ones.
    required: Vec<Row>,
    /// If the kept file has a merge conflict, the rows from both sides of it.
    merged: Vec<Row>,
}

impl<'a> Choice<'a> {
    fn new(subject: &'a TuneSubject<'a>, survey: &'a Survey) -> Result<Self> {
        let of_table = |rows: fn(&KeptTable<'a>) -> Vec<Row>| {
            subject.ordinary_among(&subject.table.as_ref().map(rows).unwrap_or_default())
        };
        let (options, mut required) = (&subject.ordinary.options, of_table(KeptTable::noted_rows));
        let budget = match options.budget {
            Budget::Rows(rows) => rows,
            _ => usize::MAX,
        };
        ensure!(
            required.len() <= budget,
            "cannot tune `{}`: its budget has no room for the {} with notes",
            subject.name,
            count(required.len(), "row")
        );
        let room = (budget - required.len()).saturating_sub(options.pins.len());
        let mut failing = failing_rows(subject, survey);
        failing.retain(|row| !required.contains(row));
        required.extend(failing.into_iter().take(room));

        let mut merged = Vec::new();
        if subject.has_conflict() {
            merged = of_table(KeptTable::valid_rows);
        }
        Ok(Self {
            subject,
            survey,
            required,
            merged,
        })
    }

    /// The best plan with as few changes to `start` as will do, or afresh if that is empty.
    fn from(&self, start: &[Row]) -> Result<Proposal> {
        let mut best = self.step_from(start)?;
        // The planner may change a chosen row, for example so that every value is used. Repeat
        // until nothing improves, so that `--check` finds nothing to do right after `tune`.
        let ideal = PlanWorth {
            regions: self.survey.reachable(),
            idle_rows: Reverse(0),
        };
        while best.worth < ideal {
            let next = self.step_from(&best.rows)?;
            if next.worth <= best.worth {
                break;
            }
            best = next;
        }
        Ok(best)
    }

    fn step_from(&self, start: &[Row]) -> Result<Proposal> {
        let (subject, ordinary) = (self.subject, &self.subject.ordinary);
        let whole_plan = |rows: &[Row]| [rows, &ordinary.other_rows].concat();
        let covers_enough = |rows: &[Row]| {
            let meets = subject.planner.meets_minimum(&whole_plan(rows));
            meets.unwrap_or(false)
        };
        let baseline = Baseline {
            rows: &subject.ordinary_among(start),
            unwanted: &self.survey.idle_among(start),
            required: &self.required,
            spare: &self.merged,
            covers_enough: Some(&covers_enough),
        };
        let profiles = &self.survey.profiles;
        let chosen = ordinary
            .space
            .retune(profiles, &ordinary.options, baseline)?;
        let plan = match subject.planner.plan_keeping(&whole_plan(&chosen.rows)) {
            // The search found no rows that meet `min_coverage`, though the present ones may.
            Err(_) => subject.planner.plan_keeping(subject.present_rows()),
            plan => plan,
        };
        let plan = plan.with_context(|| format!("cannot tune `{}`", subject.name))?;
        Ok(self.judge(plan.rows))
    }

    fn judge(&self, rows: Vec<Row>) -> Proposal {
        let (subject, survey) = (self.subject, self.survey);
        let regions = survey.profiles.reached_by(&rows);
        let idle_rows = |rows: &[Row]| Reverse(survey.idle_among(rows).len());
        let present_idle = subject
            .callers
            .iter()
            .map(|it| idle_rows(subject.rows_of(it)));
        Proposal {
            worth: PlanWorth {
                regions: regions.len(),
                idle_rows: idle_rows(&rows),
            },
            present_worth: PlanWorth {
                regions: survey.planned_regions.count_ones(..),
                idle_rows: present_idle.min().unwrap_or(Reverse(0)),
            },
            rows,
            regions,
        }
    }
}

/// The failing rows that the table must hold, so that tuning cannot turn a red test green: all those
/// that are planned now, and a few that fail with other messages.
fn failing_rows(subject: &TuneSubject<'_>, survey: &Survey) -> Vec<Row> {
    let (planned, others): (Vec<_>, Vec<_>) =
        survey.failures().partition(|(row, _)| subject.plans(row));
    let mut messages: HashSet<&str> = planned.iter().map(|(_, it)| &*it.message).collect();
    let new = others.iter().filter(|(_, it)| messages.insert(&it.message));
    let new = new.take(FAILING_ROWS.saturating_sub(planned.len()));
    planned.iter().chain(new).map(|it| it.0.clone()).collect()
}
