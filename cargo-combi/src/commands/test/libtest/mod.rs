//! Running tests under `cargo test`, and learning libtest's verdicts.

mod filter;
mod output;

use std::collections::HashSet;
use std::io;
use std::process::Command;
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use combi_formats::records::{Attendance, control};

use super::relay;
use super::verdicts::{Roster, RunnerReport};
use crate::cargo::Binary;
pub(super) use filter::Filter;
use output::{LibtestOutput, LibtestSummary};

/// Runs `commands`, which each start some of the `binaries` with this filter or a narrower one.
pub(super) fn run(
    commands: Vec<Command>,
    binaries: &[Arc<Binary>],
    filter: &Filter,
) -> Result<RunnerReport> {
    let colours = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut report = RunnerReport::default();
    let mut heard = Vec::new();
    for mut command in commands {
        let mut output = LibtestOutput::new(colours);
        let status = relay::run(command.env(control::MARK_OUTPUT, "1"), &mut output)?;
        report.note_status(status);
        heard.push((output.summaries, status.success()));
    }

    for binary in binaries {
        let stem = binary.executable.file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().into_owned();
        let starts = heard.iter();
        let starts =
            starts.filter_map(|(summaries, passed)| Some((summaries.get(&stem)?, *passed)));
        let end = BinaryEnd::together(starts);

        // A matrix learns its test's name from the current thread, which may be one that the test
        // spawned. Only the binary's list of tests shows which names are real tests.
        let mut tests = None;
        if binary.has_matrices {
            tests = end.roster(binary, filter)?;
            report.rosters.push(Roster {
                binary: binary.id.clone(),
                crate_name: binary.crate_name.clone(),
                tests: tests.clone(),
            });
        }
        let verdicts = report.verdicts.by_stem.entry(stem).or_default();
        match end {
            BinaryEnd::Unfinished => {}
            BinaryEnd::Silent { passed } => verdicts.all_passed = passed,
            BinaryEnd::SummedUp { failed, .. } => {
                verdicts.all_passed = failed.is_empty();
                verdicts.rows_passed_unless_failed = true;
                verdicts
                    .passed
                    .extend(tests.into_iter().flatten().map(|(test, _)| test));
                verdicts.failed = failed;
            }
        }
    }
    Ok(report)
}

/// How a binary ended, over all the times that it was started.
enum BinaryEnd {
    /// It never began, crashed, or was cut short.
    Unfinished,
    /// It printed no libtest output, as with a custom harness. `passed` is whether the command that
    /// ran it succeeded.
    Silent {
        passed: bool,
    },
    SummedUp {
        ran: usize,
        failed: HashSet<String>,
    },
}

impl BinaryEnd {
    /// Takes the summary of each start, and whether its command succeeded.
    fn together<'a>(starts: impl Iterator<Item = (&'a LibtestSummary, bool)>) -> Self {
        let (mut all_ran, mut all_failed, mut is_heard) = (0, HashSet::new(), false);
        for (summary, passed) in starts {
            match summary {
                LibtestSummary::CutShort => return Self::Unfinished,
                LibtestSummary::Silent => return Self::Silent { passed },
                LibtestSummary::Whole { ran, failed } => {
                    all_ran += ran;
                    all_failed.extend(failed.iter().cloned());
                }
            }
            is_heard = true;
        }
        if !is_heard {
            return Self::Unfinished;
        }
        Self::SummedUp {
            ran: all_ran,
            failed: all_failed,
        }
    }

    /// The binary's tests, and what became of each, if that is known.
    fn roster(
        &self,
        binary: &Binary,
        filter: &Filter,
    ) -> Result<Option<Vec<(String, Attendance)>>> {
        let ran = match self {
            Self::Unfinished => return Ok(None),
            // A custom harness may not support `--list`, so do not ask. Assume that nothing was
            // left out, unless there is a filter or a `--format`. With `--format`, the binary may
            // be libtest printing in a format that we do not read.
            Self::Silent { .. } => {
                return Ok((filter.is_open() && !filter.has("--format")).then(Vec::new));
            }
            Self::SummedUp { ran, .. } => *ran,
        };
        let ignored: HashSet<String> = binary.list(&["--ignored"])?.into_iter().collect();
        let attend = |test: String| {
            let attendance = filter.attendance(&test, ignored.contains(&test));
            (test, attendance)
        };
        let mut tests: Vec<_> = binary.tests()?.into_iter().map(attend).collect();
        let mut expected: Vec<_> = tests
            .iter_mut()
            .filter(|it| it.1 == Attendance::Ran)
            .collect();
        if expected.len() > ran {
            // Fewer tests ran than the filter selects, as happens with `--where`. We cannot tell
            // which are missing, so count all of them as left out.
            expected
                .iter_mut()
                .for_each(|it| it.1 = Attendance::LeftOut);
        }
        Ok(Some(tests))
    }
}
