//! Running a cargo command on each set, and finding out why one fails.

use std::ffi::OsString;
use std::process::Stdio;

use anyhow::Result;
use combi_core::{Cell, Constraint, Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::text::shell;
use combi_formats::text::wording;

use super::command::CargoCommand;
use super::extremes::Extremes;
use super::factors::ON;
use super::graph::{Features, comma_separated};
use super::sets::{FeatureSet, FeatureSets};
use super::{dev_dependencies, summary};
use crate::cargo;
use crate::command_result::CommandResult;
use crate::shrink::{self, Findings, Trial};
use crate::terminal::output;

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
) -> Result<CommandResult> {
    let total: usize = planned.iter().map(|sets| sets.sets.len()).sum();
    let mut runs: Vec<PackageRun<'_>> = planned
        .iter()
        .map(|sets| PackageRun::new(command, sets))
        .collect();
    let (mut result, mut started) = (CommandResult::Passed, 0);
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
                result = CommandResult::Failed;
                if !args.keep_going {
                    break 'all;
                }
            }
        }
    }

    let mut lines = Vec::new();
    for mut run in runs {
        lines.extend(run.account());
        if !args.no_isolate
            && let Some(space) = &run.planned.space
        {
            lines.extend(run.isolate(space)?);
        }
        lines.extend(run.smallest_failure());
    }
    output::summary(lines.join("\n"));
    Ok(result)
}

/// The builds of one package.
struct PackageRun<'a> {
    command: &'a CargoCommand,
    planned: &'a FeatureSets<'a>,
    /// How the planned sets fared, as far as they ran.
    trials: Vec<(&'a FeatureSet, Trial)>,
    /// Every set that was seen to fail, planned or not, with the command that failed.
    failed: Vec<(Features, String)>,
    /// Whether a set passed the command, but did not build without dev-dependencies.
    needs_dev_dependencies: bool,
}

impl<'a> PackageRun<'a> {
    fn new(command: &'a CargoCommand, planned: &'a FeatureSets<'a>) -> Self {
        Self {
            command,
            planned,
            trials: Vec::new(),
            failed: Vec::new(),
            needs_dev_dependencies: false,
        }
    }

    /// What passed, what that covered, and what failed.
    fn account(&self) -> Vec<String> {
        let (planned, total) = (self.planned, self.planned.sets.len());
        let passed = self
            .trials
            .iter()
            .filter(|(_, trial)| *trial == Trial::Passes);
        let passed: Vec<&FeatureSet> = passed.map(|(set, _)| *set).collect();
        if passed.len() == total {
            let mut lines = summary::lines(planned, true);
            if passed.iter().any(|set| set.uncounted.is_some()) {
                lines.push("  no set failed".to_owned());
            } else if total > 0 {
                lines.push("  every set passed".to_owned());
            }
            return lines;
        }
        let name = &planned.package.name;
        let mut first = format!(
            "{name}: {} of {} passed",
            passed.iter().filter(|set| set.uncounted.is_none()).count(),
            wording::count(total, "set")
        );
        if let Some(space) = &planned.space {
            let rows = passed.iter().filter_map(|set| set.counted_row()).collect();
            let report = CoverageReport::of_rows(space, &planned.model.names, rows);
            first += &format!(
                ", covering {}",
                wording::coverage(report.scopes()[0].planned)
            );
        }
        let mut lines = vec![first];
        lines.extend(summary::uncounted(passed));
        for (_, command) in &self.failed {
            lines.push(format!("  failed: {command}"));
        }
        if self.needs_dev_dependencies {
            let reason = "  a set builds only with the dev-dependencies, which the package's users do not get";
            lines.push(reason.to_owned());
        }
        if let left @ 1.. = total - self.trials.len() {
            lines.push(format!(
                "  {left} not run; `--keep-going` goes on after a failure"
            ));
        }
        lines
    }

    /// Builds more sets to find which features cause the failures. Returns lines for the summary.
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
            // `cause.row` is just some set that fails for this cause. The smallest set with the
            // same cause is easier to read, so show that one if it fails too.
            let on = cause.cells.iter().filter(|cell| cell.value == ON);
            let on: Vec<usize> = on.map(|cell| cell.factor).collect();
            if let Some(least) = Extremes::new(model, space).smallest(&on)?
                && Cell::all_in(&cause.cells, &least)
                && (self.failed_command(&model.factors.listed(&least)).is_some()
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
        let (smallest, _) = self.failed.iter().min_by_key(|(set, _)| set.len())?;
        let list = comma_separated(smallest);
        let flag = match list.as_str() {
            "" => "--pin-no-features".to_owned(),
            list => shell::join(&["--pin-features", list]),
        };
        Some(format!(
            "  smallest set seen to fail: [{list}]\n    to keep it in the plan: {flag}"
        ))
    }

    /// Builds a set for the search, with its output hidden.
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

    /// Runs the command with a set, and then checks that no dev-dependency made it pass.
    fn build(&mut self, features: &Features, stream: fn() -> Stdio) -> Result<Trial> {
        let resolver = &self.planned.resolver;
        let mut passes = |words: Vec<OsString>| -> Result<bool> {
            let mut cargo = cargo::command();
            let status = cargo::run(cargo.args(&words).stdout(stream()).stderr(stream()))?;
            if !status.success() {
                self.failed.push((features.clone(), pasteable(&words)));
            }
            Ok(status.success())
        };
        if !passes(self.command.with(resolver.selection(features)))? {
            return Ok(Trial::Fails);
        }
        if let Some(check) = dev_dependencies::plain_check(resolver, self.command, features)?
            && !passes(check)?
        {
            self.needs_dev_dependencies = true;
            return Ok(Trial::Fails);
        }
        Ok(Trial::Passes)
    }

    fn failed_command(&self, features: &Features) -> Option<&String> {
        let failure = self.failed.iter().find(|(set, _)| set == features);
        failure.map(|(_, command)| command)
    }

    /// The command for a set. If the set has failed, it is the command that failed.
    fn shown(&self, features: &Features) -> String {
        match self.failed_command(features) {
            Some(command) => command.clone(),
            None => pasteable(&self.command.with(self.planned.resolver.selection(features))),
        }
    }
}

fn pasteable(cargo_arguments: &[OsString]) -> String {
    format!("cargo {}", shell::join(cargo_arguments))
}
