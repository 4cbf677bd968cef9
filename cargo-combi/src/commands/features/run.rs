//! Running a cargo command on each set, and finding out why one fails.

use std::process::Stdio;

use anyhow::Result;
use combi_core::{Constraint, Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::text::shell;
use combi_formats::text::wording;

use super::command::CargoCommand;
use super::extremes::Extremes;
use super::factors::ON;
use super::graph::Features;
use super::resolver::comma_separated;
use super::sets::{FeatureSets, Set};
use super::summary;
use crate::cargo;
use crate::shrink::{self, Findings, Trial};
use crate::terminal::output;
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// Run the remaining sets after one fails
    #[arg(long, requires = "command")]
    keep_going: bool,
    /// After a failure, do not re-run to find the smallest failing combination
    #[arg(long, requires = "command")]
    no_isolate: bool,
}

pub(super) fn run_all(
    command: &CargoCommand,
    planned: &[FeatureSets<'_>],
    args: &RunArgs,
) -> Result<Verdict> {
    let total: usize = planned.iter().map(|sets| sets.sets.len()).sum();
    let mut runs: Vec<PackageRun<'_>> = planned
        .iter()
        .map(|sets| PackageRun::new(command, sets))
        .collect();
    let (mut verdict, mut started) = (Verdict::Passed, 0);
    'all: for run in &mut runs {
        for set in &run.planned.sets {
            started += 1;
            output::status(
                "Set",
                format!("{started} of {total}: {}", run.shown(&set.features)),
            );
            let trial = run.build(&set.features, Stdio::inherit)?;
            run.trials.push((set, trial));
            if trial == Trial::Fails {
                verdict = Verdict::Failed;
                if !args.keep_going {
                    break 'all;
                }
            }
        }
    }

    let mut lines = Vec::new();
    for mut run in runs {
        lines.extend(run.account());
        if let Some(space) = run.planned.space.as_ref().filter(|_| !args.no_isolate) {
            lines.extend(run.isolate(space)?);
        }
        lines.extend(run.smallest_failure());
    }
    output::summary(lines.join("\n"));
    Ok(verdict)
}

/// The builds of one package.
struct PackageRun<'a> {
    command: &'a CargoCommand,
    planned: &'a FeatureSets<'a>,
    /// How the planned sets fared, as far as they ran.
    trials: Vec<(&'a Set, Trial)>,
    /// Every set that was seen to fail, planned or not.
    failed: Vec<Features>,
}

impl<'a> PackageRun<'a> {
    fn new(command: &'a CargoCommand, planned: &'a FeatureSets<'a>) -> Self {
        Self {
            command,
            planned,
            trials: Vec::new(),
            failed: Vec::new(),
        }
    }

    /// What passed, what that covered, and what failed.
    fn account(&self) -> Vec<String> {
        let (planned, total) = (self.planned, self.planned.sets.len());
        let passed = self
            .trials
            .iter()
            .filter(|(_, trial)| *trial == Trial::Passes);
        let passed: Vec<&Set> = passed.map(|(set, _)| *set).collect();
        if passed.len() == total {
            let mut lines = summary::lines(planned, true);
            lines.extend((total > 0).then(|| "  every set passed".to_owned()));
            return lines;
        }
        let name = &planned.package.name;
        let mut first = format!(
            "{name}: {} of {} passed",
            passed.len(),
            wording::count(total, "set")
        );
        if let Some(space) = &planned.space {
            let rows = passed.iter().filter_map(|set| set.row.clone()).collect();
            let report = CoverageReport::of_rows(space, &planned.model.names, rows);
            first += &format!(
                ", covering {}",
                wording::coverage(report.scopes()[0].planned)
            );
        }
        let mut lines = vec![first];
        lines.extend(
            self.failed
                .iter()
                .map(|set| format!("  failed: {}", self.shown(set))),
        );
        if let left @ 1.. = total - self.trials.len() {
            lines.push(format!(
                "  {left} not run; `--keep-going` goes on after a failure"
            ));
        }
        lines
    }

    fn isolate(&mut self, space: &Space) -> Result<Vec<String>> {
        let model = &self.planned.model;
        let known = self
            .trials
            .iter()
            .filter_map(|(set, trial)| Some((set.row.clone()?, *trial)));
        let known = known.collect();
        let Findings {
            causes,
            flaky,
            unexplained,
        } = shrink::explain(space, Constraint::all([]), known, &mut |row: &Row| {
            self.probe(row)
        })?;

        let mut lines = Vec::new();
        for mut cause in causes {
            // The search ends at any row that shows the cause. The least such row is easier to read.
            let on = cause.cells.iter().filter(|cell| cell.value == ON);
            let on: Vec<usize> = on.map(|cell| cell.factor).collect();
            if let Some(least) = Extremes::new(model, space).smallest(&on)?
                && cause.cells.iter().all(|cell| cell.is_in(&least))
                && (self.failed.contains(&model.factors.listed(&least))
                    || self.probe(&least)? == Trial::Fails)
            {
                cause.row = least;
            }
            lines.push(match cause.cells.as_slice() {
                [] => "  every set that was tried fails, whatever its features".to_owned(),
                cells => format!(
                    "  smallest failing combination: {}",
                    model.names.cells(cells)
                ),
            });
            lines.push(format!(
                "    {}",
                self.shown(&model.factors.listed(&cause.row))
            ));
        }
        for row in flaky {
            lines.push(format!(
                "  both passed and failed: {}",
                self.shown(&model.factors.listed(&row))
            ));
        }
        if unexplained > 0 {
            lines.push(format!(
                "  {} not explained",
                wording::count(unexplained, "failing set")
            ));
        }
        Ok(lines)
    }

    /// The smallest set that was seen to fail, and the flag that keeps it in every plan.
    fn smallest_failure(&self) -> Option<String> {
        let list = comma_separated(self.failed.iter().min_by_key(|set| set.len())?);
        let flag = match list.as_str() {
            "" => "--pin-no-features".to_owned(),
            list => shell::join(&["--pin-features", list]),
        };
        Some(format!(
            "  smallest set seen to fail: [{list}]\n    to keep it in the plan: {flag}"
        ))
    }

    fn probe(&mut self, row: &Row) -> Result<Trial> {
        let features = self.planned.model.factors.listed(row);
        let trial = self.build(&features, Stdio::null)?;
        let outcome = if trial == Trial::Passes {
            "passes"
        } else {
            "fails"
        };
        output::status(
            "Isolating",
            format!("[{}] {outcome}", comma_separated(&features)),
        );
        Ok(trial)
    }

    fn build(&mut self, features: &Features, stream: fn() -> Stdio) -> Result<Trial> {
        let words = self.command.with(self.planned.resolver.selection(features));
        if cargo::run(
            cargo::command()
                .args(words)
                .stdout(stream())
                .stderr(stream()),
        )?
        .success()
        {
            return Ok(Trial::Passes);
        }
        self.failed.push(features.clone());
        Ok(Trial::Fails)
    }

    /// The command for a set, to paste into a shell.
    fn shown(&self, features: &Features) -> String {
        let words = self.command.with(self.planned.resolver.selection(features));
        format!("cargo {}", shell::join(&words))
    }
}
