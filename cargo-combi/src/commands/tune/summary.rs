//! What tuning found for one subject, in words: how the two plans compare, what code the present one
//! misses, which factors change nothing, and which rows fail or test nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use combi_core::Row;
use combi_formats::text::wording::{self, count};

use super::choice::{self, Proposal};
use super::subject::TuneSubject;
use super::survey::{Finding, Survey};
use super::trial::RowFailure;
use crate::reach::MeasuredCode;
use crate::terminal::shortened;

/// The most items that one list shows.
const LISTED: usize = 10;

/// With fewer comparisons than this, a sample says too little about a factor.
const LEAST_COMPARISONS: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct SubjectFindings<'a> {
    pub(super) subject: &'a TuneSubject<'a>,
    pub(super) survey: &'a Survey,
    pub(super) code: &'a MeasuredCode,
}

impl SubjectFindings<'_> {
    /// Compares the present plan with the tuned one. Only rows that passed count.
    pub(super) fn comparison(&self, tuned: &Proposal) -> Result<Vec<String>> {
        let (subject, survey) = (self.subject, self.survey);
        let (present, all) = (subject.present_rows(), survey.reachable());
        let describe = |name: &str, rows: &[Row], regions: usize| {
            let passed = survey.passed_among(rows);
            let mut line = format!(
                "{name:>12} {}: {regions} of {all} regions ({}), {}",
                count(rows.len(), "row"),
                wording::percent(regions as u64, all as u64),
                wording::coverage(subject.ordinary.space.coverage(0, &passed))
            );
            if passed.len() < rows.len() {
                line += &format!(", counting the {} that passed and ran code", passed.len());
            }
            line
        };
        let mut lines = vec![
            describe("present", present, survey.planned_regions.count_ones(..)),
            describe("tuned", &tuned.rows, tuned.regions.len()),
            format!(
                "A budget of {} reaches every region that the pool does.",
                choice::budget_for_regions(subject, survey)?
            ),
        ];
        if !tuned.reaches_more() && tuned.rows.len() >= present.len() {
            lines.push("Tuning gains nothing in regions: the present plan reaches as many.".into());
        }
        let mut missed = survey.profiles.reached_by(survey.profiles.rows());
        missed.retain(|&region| !survey.planned_regions.contains(region));
        lines.extend(self.places("The present plan misses code in", &missed));
        Ok(lines)
    }

    /// A list of the functions that hold the `missed` regions, the most missed first.
    pub(super) fn places(&self, title: &str, missed: &[usize]) -> Vec<String> {
        let mut missed_lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for region in missed.iter().map(|&it| &self.code.regions[it]) {
            let lines = missed_lines.entry(region.function).or_default();
            lines.push(*region.lines.start());
        }
        let planned = self.survey.planned_regions.ones();
        let entered: BTreeSet<_> = planned.map(|it| self.code.regions[it].function).collect();

        let describe = |(index, mut lines): (usize, Vec<usize>)| {
            let (function, regions) = (&self.code.functions[index], lines.len());
            lines.sort_unstable();
            lines.dedup();
            let mut extent = count(regions, "region");
            if !entered.contains(&index) {
                extent = "never runs".to_owned();
            } else if lines.len() > 1 {
                let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
                extent += &format!(", at lines {}", wording::list(&lines, LISTED));
            }
            // With forward slashes, as rustc and editors take them on every system.
            let file = shortened(&function.file)
                .display()
                .to_string()
                .replace('\\', "/");
            let text = format!("  {file}:{} {} ({extent})", lines[0], function.name);
            (Reverse(regions), text)
        };
        let mut places: Vec<_> = missed_lines.into_iter().map(describe).collect();
        places.sort();
        let title = format!("{title} {}:", count(places.len(), "function"));
        listed(title, places.into_iter().map(|(_, text)| text).collect())
    }

    /// A line for each factor that was changed alone, many times, with no effect on the regions.
    pub(super) fn idle_factors(&self) -> Vec<String> {
        let names = &self.subject.function().plan.names;
        let describe = |factor| {
            let tries = self.comparisons_without_effect(factor)?;
            Some(format!(
                "`{}` never changes the code that runs, in {} of rows that differ only in it.",
                names.factor(factor),
                count(tries, "comparison")
            ))
        };
        (0..names.factors().len()).filter_map(describe).collect()
    }

    /// The number of comparisons between passing rows that differ only in `factor`. Returns `None`
    /// if the factor ever changed the result, if there are too few comparisons, or if one of its
    /// values was never compared.
    fn comparisons_without_effect(&self, factor: usize) -> Option<usize> {
        let mut first_alike = HashMap::new();
        let (mut comparisons, mut seen, mut compared) = (0, BTreeSet::new(), BTreeSet::new());
        for (row, finding) in self.survey.findings() {
            let (value, others) = (row[factor], (&row[..factor], &row[factor + 1..]));
            let (first_value, first_finding) =
                *first_alike.entry(others).or_insert((value, finding));
            seen.insert(value);
            if first_finding != finding {
                return None;
            }
            if first_value != value && matches!(finding, Finding::Passed(_)) {
                comparisons += 1;
                compared.extend([first_value, value]);
            }
        }
        let pool = &self.subject.pool;
        let has_seen_all = pool.is_whole && self.survey.findings().len() == pool.rows.len();
        let least = if has_seen_all { 1 } else { LEAST_COMPARISONS };
        (comparisons >= least && compared == seen).then_some(comparisons)
    }

    /// A list of those `rows` that ran none of the code under test.
    pub(super) fn idle_rows(&self, rows: &[Row]) -> Vec<String> {
        let names = &self.subject.function().plan.names;
        let idle = BTreeSet::from_iter(self.survey.idle_among(rows));
        let title = format!(
            "`{}` plans {} in which none of the measured code runs:",
            self.subject.name,
            count(idle.len(), "row")
        );
        listed(
            title,
            idle.iter()
                .map(|it| format!("  {}", names.row(it)))
                .collect(),
        )
    }

    /// The rows that failed, with those of the `table` first, and how to find the cause.
    pub(super) fn failures(&self, table: &[Row]) -> Vec<String> {
        let (subject, mut failures) = (self.subject, Vec::from_iter(self.survey.failures()));
        failures.sort_by_key(|(row, _)| !table.contains(row));
        let Some(&(first_row, first_failure)) = failures.first() else {
            return Vec::new();
        };
        let describe = |(row, failure): &(&Row, &RowFailure)| {
            let caller = &subject.callers[failure.caller];
            let mut line = format!("  {} ({})", caller.plan.names.row(row), failure.message);
            if subject.callers.len() > 1 {
                line += &format!(", in {}", caller.name());
            }
            line
        };
        let failed = count(failures.len(), "row");
        let title = format!("{failed} of the pool failed, for `{}`:", subject.name);
        let mut lines = listed(title, failures.iter().map(describe).collect());
        let kept = failures.iter().filter(|it| table.contains(it.0)).count();
        if kept > 0 {
            lines.push(format!(
                "The plan holds {kept} of them, so the test fails until that is mended."
            ));
        }
        let hint = subject.callers[first_failure.caller].hint("isolate", Some(first_row));
        lines.push(format!("To find the cause: {hint}"));
        lines
    }
}

/// The first few `items` under a title, or nothing if there are none.
fn listed(title: String, mut items: Vec<String>) -> Vec<String> {
    if items.len() > LISTED {
        let more = items.split_off(LISTED).len();
        items.push(format!("  and {more} more"));
    }
    if !items.is_empty() {
        items.insert(0, title);
    }
    items
}
