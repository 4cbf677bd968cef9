//! What a package's sets cover, and what they leave untried.

use std::collections::BTreeSet;

use combi_core::{Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::text::wording::{self, count};

use super::extremes::Extremes;
use super::factors::{OFF, ON};
use super::sets::FeatureSets;

/// The account of all of a package's sets. `have_run` puts it in the past tense.
pub(super) fn lines(sets: &FeatureSets<'_>, have_run: bool) -> Vec<String> {
    let rows: Vec<Row> = sets.sets.iter().filter_map(|set| set.row.clone()).collect();
    let mut lines = match (&sets.space, &sets.plan) {
        _ if sets.sets.is_empty() => {
            return vec![format!("{}: no set in this part", sets.package.name)];
        }
        (Some(space), Some(plan)) => {
            let report = match plan.rows == rows {
                true => CoverageReport::of_plan(space, &sets.model.names, plan, &sets.options),
                false => CoverageReport::of_rows(space, &sets.model.names, rows.clone()),
            };
            let mut lines = report.calling_rows("set").lines();
            lines.extend(untried(sets, space, &rows, have_run));
            lines
        }
        _ => vec![format!(
            "{}, since no feature varies",
            count(rows.len(), "set")
        )],
    };
    lines[0] = format!("{}: {}", sets.package.name, lines[0]);
    if rows.len() < sets.sets.len() {
        let outside = count(sets.sets.len() - rows.len(), "set");
        lines.insert(1, format!("  and {outside} not counted"));
    }
    lines.extend(never_on(sets));
    lines
}

/// The kinds of set that find the commonest faults, where `rows` lack them.
fn untried(sets: &FeatureSets<'_>, space: &Space, rows: &[Row], have_run: bool) -> Vec<String> {
    let extremes = Extremes::new(&sets.model, space);
    let alone: BTreeSet<usize> = rows.iter().flat_map(|row| extremes.alone_in(row)).collect();
    let impossible = space.impossible_values();
    let factors = sets.model.names.factors().iter().enumerate();
    // The rules leave no choice about a factor that has an impossible value.
    let factors =
        factors.filter(|(factor, _)| !impossible.iter().any(|cell| cell.factor == *factor));
    let (some, never): (Vec<_>, Vec<_>) = factors.partition(|(factor, _)| alone.contains(factor));
    let never: Vec<String> = never.into_iter().map(|(_, name)| name.clone()).collect();

    let mut lines = Vec::new();
    let verb = if have_run { "ran" } else { "runs" };
    if !never.is_empty() {
        let which = match some.len() {
            0 => format!("no feature {verb} alone"),
            _ => format!("never {verb} alone: {}", wording::list(&never, 8)),
        };
        lines.push(format!("  {which}; `--each-feature` adds those sets"));
    }
    let has = |value| rows.iter().any(|row| extremes.is_extreme(row, value));
    let default = sets
        .default_row()
        .filter(|row| !extremes.is_extreme(row, OFF));
    let kinds = [
        (has(OFF), "no features (`--pin-no-features`)"),
        (
            default.is_none_or(|row| rows.contains(&row)),
            "the defaults (`--pin-features default`)",
        ),
        (has(ON), "all features (`--pin-all-features`)"),
    ];
    let lacking: Vec<&str> = kinds
        .iter()
        .filter(|kind| !kind.0)
        .map(|kind| kind.1)
        .collect();
    if !lacking.is_empty() {
        lines.push(format!("  not tried: {}", lacking.join(", ")));
    }
    lines
}

/// A line for the features that neither vary nor are on in any set.
fn never_on(sets: &FeatureSets<'_>) -> Option<String> {
    let listed: BTreeSet<&String> = sets.sets.iter().flat_map(|set| &set.features).collect();
    let on = sets.model.graph.closure(listed);
    let is_left_out = |name: &&String| {
        !on.contains(*name) && sets.model.factors.of(name).is_none() && *name != "default"
    };
    let left_out: Vec<String> = sets
        .package
        .features
        .keys()
        .filter(is_left_out)
        .cloned()
        .collect();
    (!left_out.is_empty())
        .then(|| format!("  left out by the rules: {}", wording::list(&left_out, 8)))
}
