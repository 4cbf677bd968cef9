//! Reading journals and manifests, which only the command does.

use std::str::FromStr;
use std::time::Duration;

use super::line::{self, Line, Unreadable};
use super::{
    Attendance, BinaryName, Event, Journal, Manifest, ModuleBudget, Outcome, RollCall, RowKey,
    RowResult,
};

impl FromStr for Journal {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let lines = line::lines(text)?;
        lines[0].expect_header("combi_journal")?;
        let mut journal = Self::default();
        for (index, &line) in lines.iter().enumerate().skip(1) {
            if let Some(event) = Event::read(line, &lines[index + 1..])? {
                journal.apply(event);
            }
        }
        Ok(journal)
    }
}

impl Event {
    /// Reads `line`, with any of the lines after it that belong to it.
    fn read(line: Line<'_>, after: &[Line<'_>]) -> Result<Option<Self>, Unreadable> {
        let finished =
            |outcome| read_result(line, outcome, after.first().copied()).map(Self::Finished);
        Ok(Some(match line.keyword() {
            "x_binary" => Self::Binary(BinaryName {
                stem: line.field(0)?,
                package: line.field(1)?,
            }),
            "x_arguments" => Self::Arguments(line.fields()),
            "manifest" => Self::Manifest(line.field(0)?),
            "whole" => Self::Whole,
            "run_failed" => Self::RunFailed,
            "started" => Self::Started(read_key(line)?),
            "passed" => finished(Outcome::Passed)?,
            "failed" => finished(Outcome::Failed)?,
            "skipped" => finished(Outcome::Skipped)?,
            "x_overruled" => Self::Overruled(read_key(line)?),
            "x_excused" => Self::Excused(line.field(0)?),
            "x_roll_call" => Self::RollCall(read_roll_call(line, after)?),
            "x_extra_row" => {
                Self::ExtraRow(read_result(line, Outcome::NotRun, after.first().copied())?)
            }
            "x_note" => Self::Note(line.field(0)?),
            "timed_out" => Self::TimedOut,
            "end" => Self::Closed,
            _ => return line.skip().map(|()| None),
        }))
    }
}

fn read_key(line: Line<'_>) -> Result<RowKey, Unreadable> {
    Ok(RowKey {
        path: line.field(0)?,
        fingerprint: line.field(1)?,
        values: line.indices(2)?,
    })
}

/// Reads the line that ends a row, and the `x_result` line after it if there is one.
fn read_result(
    line: Line<'_>,
    outcome: Outcome,
    next: Option<Line<'_>>,
) -> Result<RowResult, Unreadable> {
    let mut result = RowResult::new(read_key(line)?, outcome, &line.field(3)?);
    if let Some(detail) = next.filter(|next| next.keyword() == "x_result") {
        // If a later version wrote an outcome that this one does not know, keep the more cautious
        // outcome from the first line.
        result.outcome = outcome_called(&detail.field(0)?).unwrap_or(outcome);
        result.is_marked = result.outcome == Outcome::Passed && outcome != Outcome::Passed;
        result.duration = detail.parse(1).ok().map(Duration::from_nanos);
        result.awaits_test = detail.parse(2).unwrap_or(false);
    }
    Ok(result)
}

fn outcome_called(name: &str) -> Option<Outcome> {
    Outcome::ALL.into_iter().find(|it| it.name() == name)
}

fn read_roll_call(line: Line<'_>, after: &[Line<'_>]) -> Result<RollCall, Unreadable> {
    let mut tests = Vec::new();
    for entry in after.iter().take_while(|it| it.keyword() == "x_attendance") {
        let name = entry.field(1)?;
        let attendance = Attendance::ALL.into_iter().find(|it| it.name() == name);
        tests.push((entry.field(0)?, attendance.unwrap_or(Attendance::LeftOut)));
    }
    Ok(RollCall {
        binary: line.field(0)?,
        tests: line.parse::<bool>(1)?.then_some(tests),
    })
}

impl FromStr for Manifest {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let mut manifest = Self::default();
        for line in line::enclosed(text, "combi_manifest")? {
            match (line.keyword(), manifest.functions.last_mut()) {
                ("function", _) => manifest.functions.push((line.field(0)?, String::new())),
                (_, Some((_, plan))) => plan.extend([line.text, "\n"]),
                ("module", None) => manifest.modules.push(ModuleBudget {
                    path: line.field(0)?,
                    limit: line.parse(1)?,
                    used: line.parse(2)?,
                    lifted: line.parse(3)?,
                    lifted_by_strength: false,
                }),
                ("x_lifted_by_strength", None) => {
                    let module = manifest.modules.last_mut();
                    module.ok_or_else(|| line.malformed())?.lifted_by_strength = true;
                }
                (_, None) => line.skip()?,
            }
        }
        Ok(manifest)
    }
}
