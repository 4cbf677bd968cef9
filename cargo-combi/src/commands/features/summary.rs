//! What a package's sets cover, and what they leave untried.

use std::collections::BTreeSet;

use combi_core::{Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::text::wording::{self, count};

use super::extremes::Extremes;
use super::factors::{OFF, ON};
use super::sets::{FeatureSet, FeatureSets, Uncounted};

/// The summary of all of a package's sets. `have_run` puts it in the past tense.
pub(super) fn lines(sets: &FeatureSets<'_>, have_run: bool) -> Vec<String> {
    let rows: Vec<Row> = sets
        .sets
        .iter()
        .filter_map(FeatureSet::counted_row)
        .collect();
    let mut lines = match (&sets.space, &sets.plan) {
        _ if sets.sets.is_empty() => {
            return vec![format!("{}: no set in this part", sets.package.name)];
        }
        (Some(space), Some(plan)) => {
            let report = if plan.rows == rows {
                CoverageReport::of_plan(space, &sets.model.names, plan, &sets.options)
            } else {
                CoverageReport::of_rows(space, &sets.model.names, rows.clone())
            };
            let mut lines = report.calling_rows("set").lines();
            lines.extend(untried(sets, space, have_run));
            lines
        }
        _ => {
            let of_model = sets.sets.iter().filter(|set| set.row.is_some()).count();
            vec![format!(
                "{}, since no feature varies",
                count(of_model, "set")
            )]
        }
    };
    lines[0] = format!("{}: {}", sets.package.name, lines[0]);
    lines.splice(1..1, uncounted(&sets.sets));
    lines.extend(never_on(sets));
    lines
}

/// A line for each reason why some sets do not count toward coverage.
pub(super) fn uncounted<'a>(sets: impl IntoIterator<Item = &'a FeatureSet>) -> Vec<String> {
    let (mut outside, mut unresolved, mut empty, mut helped) = (0, 0, 0, 0);
    let mut helping = BTreeSet::new();
    for set in sets {
        match &set.uncounted {
            None => outside += usize::from(set.row.is_none()),
            Some(Uncounted::Unresolved) => unresolved += 1,
            Some(Uncounted::BuildsNothing) => empty += 1,
            Some(Uncounted::HelpedBy(features)) => {
                helped += 1;
                helping.extend(features.iter().cloned());
            }
        }
    }
    let by_resolver = format!(
        "cargo's resolver 1 also turns on {}, which only a dev-dependency or another platform \
         asks for, and that could hide a broken set\n    \
         to check without them, set `resolver = \"2\"` in the workspace's Cargo.toml",
        wording::list(&Vec::from_iter(helping), 4)
    );
    let reasons = [
        (
            outside,
            "outside the rules, or with a feature that does not vary",
        ),
        (unresolved, "cargo cannot resolve the features"),
        (
            empty,
            "nothing is built, as the command has no target whose `required-features` are on",
        ),
        (helped, &by_resolver),
    ];
    let reasons = reasons.into_iter().filter(|&(sets, _)| sets > 0);
    let line = |(sets, reason)| format!("  {} not counted: {reason}", count(sets, "set"));
    reasons.map(line).collect()
}

/// Lines that name the useful kinds of set which the plan lacks. The kinds that find the most
/// common faults are each feature alone, no features, the defaults, and all features.
fn untried(sets: &FeatureSets<'_>, space: &Space, have_run: bool) -> Vec<String> {
    let rows: Vec<Row> = sets.sets.iter().filter_map(|set| set.row.clone()).collect();
    let extremes = Extremes::new(&sets.model, space);
    let alone: BTreeSet<usize> = rows.iter().flat_map(|row| extremes.alone_in(row)).collect();
    let impossible = space.impossible_values();
    let factors = sets.model.names.factors().iter().enumerate();
    // A feature that the rules force on or off cannot be tried alone, so it is not named.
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
