//! What tuning found: how the two plans compare, what code the present one misses, which factors
//! change nothing, and which rows fail.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::env;

use combi_core::{Row, Space};
use combi_formats::text::wording::{self, count};

use super::regions::RegionMap;
use super::survey::{RowResult, Survey};
use crate::function::Function;

/// The length of each list.
const LISTED: usize = 10;

/// With fewer comparisons than this, a sample says too little about a factor.
const LEAST_COMPARISONS: usize = 10;

pub(super) struct Summary<'a> {
    pub(super) function: &'a Function,
    /// The model without the rows that are set apart.
    pub(super) space: &'a Space,
    pub(super) map: &'a RegionMap,
    pub(super) survey: &'a Survey,
    /// Every row that could run has run.
    pub(super) is_whole: bool,
}

impl Summary<'_> {
    /// Compares the present plan with the `tuned` rows. Only rows that passed count.
    pub(super) fn comparison(&self, tuned: &[Row], budget_for_regions: usize) -> Vec<String> {
        let (profiles, present) = (&self.survey.profiles, &self.function.plan.rows);
        let reachable = profiles.reached_by(profiles.rows());
        let all = reachable.len() as u64;
        let mut lines = Vec::new();
        let mut compare = |name: &str, rows: &[Row]| {
            let reached = profiles.reached_by(rows);
            let (regions, passed) = (reached.len() as u64, self.survey.passed_among(rows));
            let mut line = format!(
                "{name:>12} {}: {regions} of {all} regions ({}), {}",
                count(rows.len(), "row"),
                wording::percent(regions, all),
                wording::coverage(self.space.coverage(0, &passed))
            );
            if passed.len() < rows.len() {
                line += &format!(", counting the {} that passed here", passed.len());
            }
            lines.push(line);
            reached
        };
        let (before, after) = (compare("present", present), compare("tuned", tuned));
        lines.push(format!(
            "A budget of {budget_for_regions} reaches every region that the pool does."
        ));
        if after.len() <= before.len() && tuned.len() >= present.len() {
            lines.push("Tuning gains nothing in regions: the present plan reaches as many.".into());
        }
        lines.extend(self.missed_functions(&reachable, &before));
        lines
    }

    /// The functions with regions that are `reachable` but not `reached`, the most missed first.
    fn missed_functions(&self, reachable: &[usize], reached: &[usize]) -> Vec<String> {
        #[derive(Default)]
        struct Tally {
            regions: usize,
            missed_lines: Vec<usize>,
        }
        let mut tallies: BTreeMap<usize, Tally> = BTreeMap::new();
        for number in reachable {
            let region = &self.map.regions[*number];
            let tally = tallies.entry(region.function).or_default();
            tally.regions += 1;
            if reached.binary_search(number).is_err() {
                tally.missed_lines.push(region.line);
            }
        }
        let here = env::current_dir().unwrap_or_default();
        let describe = |(function, tally): (usize, Tally)| {
            let (function, line) = (
                &self.map.functions[function],
                tally.missed_lines.iter().min()?,
            );
            let file = function.file.strip_prefix(&here).unwrap_or(&function.file);
            let missed = tally.missed_lines.len();
            let extent = match missed == tally.regions {
                true => "never runs".to_owned(),
                false => format!("{missed} of {} regions", tally.regions),
            };
            let text = format!("  {}:{line} {} ({extent})", file.display(), function.name);
            Some((Reverse(missed), text))
        };
        let mut missed: Vec<_> = tallies.into_iter().filter_map(describe).collect();
        missed.sort();
        let title = format!(
            "The present plan misses code in {}:",
            count(missed.len(), "function")
        );
        listed(title, missed.into_iter().map(|(_, text)| text).collect())
    }

    /// Whether the regions that ran are all in the file of a test that stands outside `src`.
    pub(super) fn ran_only_helpers(&self) -> bool {
        let Some(source) = &self.function.plan.source else {
            return false;
        };
        let (profiles, library) = (
            &self.survey.profiles,
            self.function.binary.package_dir.join("src"),
        );
        profiles
            .reached_by(profiles.rows())
            .into_iter()
            .all(|region| {
                let file = &self.map.functions[self.map.regions[region].function].file;
                file.ends_with(&source.file) && !file.starts_with(&library)
            })
    }

    /// A line for each factor that was changed alone, many times, with no effect on the regions.
    pub(super) fn idle_factors(&self) -> Vec<String> {
        let names = &self.function.plan.names;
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

    fn comparisons_without_effect(&self, factor: usize) -> Option<usize> {
        let mut first_alike = HashMap::new();
        let (mut comparisons, mut seen, mut compared) = (0, BTreeSet::new(), BTreeSet::new());
        for (row, result) in self.survey.rows() {
            let (value, others) = (row[factor], (&row[..factor], &row[factor + 1..]));
            let (first_value, first_result) = *first_alike.entry(others).or_insert((value, result));
            seen.insert(value);
            if first_result != result {
                return None;
            }
            if first_value != value && matches!(result, RowResult::Passed(_)) {
                comparisons += 1;
                compared.extend([first_value, value]);
            }
        }
        let least = if self.is_whole { 1 } else { LEAST_COMPARISONS };
        (comparisons >= least && compared == seen).then_some(comparisons)
    }

    /// The rows that failed, with those of the `table` first, and how to find the cause.
    pub(super) fn failures(&self, table: &[Row]) -> Vec<String> {
        let mut failures: Vec<_> = self.survey.failures().collect();
        failures.sort_by_key(|(row, _)| !table.contains(row));
        let Some(&(first, _)) = failures.first() else {
            return Vec::new();
        };
        let names = &self.function.plan.names;
        let describe = |(row, failure): &(&Row, &str)| format!("  {} ({failure})", names.row(row));
        let title = format!("{} of the pool failed:", count(failures.len(), "row"));
        let mut lines = listed(title, failures.iter().map(describe).collect());
        let kept = failures
            .iter()
            .filter(|(row, _)| table.contains(row))
            .count();
        if kept > 0 {
            lines.push(format!(
                "The table holds {kept} of them, so the test fails until that is mended."
            ));
        }
        lines.push(format!(
            "To find the cause: {}",
            self.function.hint("isolate", Some(first))
        ));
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
