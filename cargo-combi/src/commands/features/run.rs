//! Running a cargo command on each set, and finding out why one fails.

use std::process::Stdio;

use anyhow::Result;
use combi_core::{Constraint, Row, Space};
use combi_formats::wording;

use super::command::CargoCommand;
use super::sets::FeatureSets;
use crate::cargo;
use crate::shrink::{self, Findings, Trial};
use crate::terminal::{output, shell};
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

pub(super) struct Runner<'a> {
    pub(super) command: &'a CargoCommand<'a>,
    pub(super) args: &'a RunArgs,
}

impl Runner<'_> {
    pub(super) fn run_all(&self, planned: &[FeatureSets<'_>]) -> Result<Verdict> {
        let total: usize = planned.iter().map(|sets| sets.rows.len()).sum();
        let mut verdict = Verdict::Passed;
        let mut results = vec![Vec::new(); planned.len()];
        let jobs = planned
            .iter()
            .enumerate()
            .flat_map(|(p, sets)| sets.rows.iter().map(move |row| (p, row)));
        for (job, (package, row)) in jobs.enumerate() {
            let sets = &planned[package];
            output::status(
                "Set",
                format!("{} of {total}: {}", job + 1, self.shown(sets, row)),
            );
            let trial = self.trial(sets, row, Stdio::inherit)?;
            results[package].push((row.clone(), trial));
            if trial == Trial::Fails {
                verdict = Verdict::Failed;
                if !self.args.keep_going {
                    break;
                }
            }
        }

        let mut lines = Vec::new();
        for (sets, trials) in planned.iter().zip(results) {
            lines.extend(self.account(sets, &trials));
            if let Some(space) = sets.space.as_ref().filter(|_| !self.args.no_isolate) {
                lines.extend(self.isolate(sets, space, trials)?);
            }
        }
        output::summary(lines.join("\n"));
        Ok(verdict)
    }

    /// What passed, what that covered, and what failed.
    fn account(&self, sets: &FeatureSets<'_>, trials: &[(Row, Trial)]) -> Vec<String> {
        let with = |wanted| {
            trials
                .iter()
                .filter(move |(_, trial)| *trial == wanted)
                .map(|(row, _)| row)
        };
        let passed: Vec<Row> = with(Trial::Passes).cloned().collect();
        if passed.len() == sets.rows.len() {
            return vec![sets.summary.clone(), "  every set passed".to_owned()];
        }
        let planned = wording::count(sets.rows.len(), "set");
        let mut first = format!(
            "{}: {} of {planned} passed",
            sets.package.name,
            passed.len()
        );
        if let Some(space) = &sets.space {
            first += &format!(
                ", covering {}",
                wording::coverage(space.coverage(0, &passed))
            );
        }
        let mut lines = vec![first];
        lines.extend(with(Trial::Fails).map(|row| format!("  failed: {}", self.shown(sets, row))));
        if trials.len() < sets.rows.len() {
            let left = sets.rows.len() - trials.len();
            lines.push(format!(
                "  {left} not run; `--keep-going` goes on after a failure"
            ));
        }
        lines
    }

    fn isolate(
        &self,
        sets: &FeatureSets<'_>,
        space: &Space,
        trials: Vec<(Row, Trial)>,
    ) -> Result<Vec<String>> {
        let mut probe = |row: &Row| {
            let trial = self.trial(sets, row, Stdio::null)?;
            let outcome = if trial == Trial::Passes {
                "passes"
            } else {
                "fails"
            };
            output::status(
                "Isolating",
                format!("[{}] {outcome}", sets.switches.list(row)),
            );
            Ok(trial)
        };
        let Findings {
            causes,
            flaky,
            unexplained,
        } = shrink::explain(space, Constraint::all([]), trials, &mut probe)?;

        let mut lines = Vec::new();
        for cause in causes {
            lines.push(match cause.cells.as_slice() {
                [] => "  every set that was tried fails, whatever its features".to_owned(),
                cells => format!(
                    "  smallest failing combination: {}",
                    sets.names.cells(cells)
                ),
            });
            lines.push(format!("    {}", self.shown(sets, &cause.row)));
        }
        lines.extend(
            flaky
                .iter()
                .map(|row| format!("  both passed and failed: {}", self.shown(sets, row))),
        );
        if unexplained > 0 {
            lines.push(format!(
                "  {} not explained",
                wording::count(unexplained, "failing set")
            ));
        }
        Ok(lines)
    }

    fn trial(&self, sets: &FeatureSets<'_>, row: &Row, stream: fn() -> Stdio) -> Result<Trial> {
        let mut command = cargo::command();
        command
            .args(self.command.with(sets.package, &sets.switches.list(row)))
            .stdout(stream())
            .stderr(stream());
        Ok(if cargo::run(&mut command)?.success() {
            Trial::Passes
        } else {
            Trial::Fails
        })
    }

    /// The command for a set, to paste into a shell.
    fn shown(&self, sets: &FeatureSets<'_>, row: &Row) -> String {
        let words = self.command.with(sets.package, &sets.switches.list(row));
        format!("cargo {}", shell::join(&words))
    }
}
