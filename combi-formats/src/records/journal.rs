//! What one process did, a line at a time, so that a crash loses nothing.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use combi_core::Row;

use super::line::{self, FORMAT, write_indices};
use super::roll_call::RollCall;

/// How a row ended. When a row has several outcomes, the variant that is declared last wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It was ignored, filtered out or left to another shard.
    #[default]
    NotRun,
    /// It gave up before it had tested anything, as by `skip!`.
    Skipped,
    /// It is not known to have passed or failed, as when a matrix's test fails after its rows.
    Unconfirmed,
    /// It failed, as an `xfail` said that it would.
    KnownFailure,
    /// It passed, which alone earns coverage.
    Passed,
    /// Its process ended while it ran.
    Crashed,
    /// It panicked, or returned a failure.
    Failed,
}

impl Outcome {
    /// Every outcome, in the order in which a tally gives them.
    pub const ALL: [Self; 7] = [
        Self::Passed,
        Self::Failed,
        Self::Crashed,
        Self::KnownFailure,
        Self::Unconfirmed,
        Self::Skipped,
        Self::NotRun,
    ];

    /// Its spelling in records and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotRun => "not_run",
            Self::Skipped => "skipped",
            Self::Unconfirmed => "unconfirmed",
            Self::KnownFailure => "known_to_fail",
            Self::Passed => "passed",
            Self::Crashed => "crashed",
            Self::Failed => "failed",
        }
    }

    /// Whether it failed or crashed.
    pub fn is_failure(self) -> bool {
        self >= Self::Crashed
    }
}

/// One row of one plan of one function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RowKey {
    /// The function's path.
    pub path: String,
    /// The fingerprint of its plan.
    pub fingerprint: String,
    /// The value of each factor.
    pub values: Row,
}

impl RowKey {
    fn write(&self, out: &mut String, keyword: &str) {
        let values = write_indices(&self.values);
        line::write(out, keyword, &[&self.path, &self.fingerprint, &values]);
    }
}

/// How one run of a row ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowResult {
    /// The row.
    pub key: RowKey,
    /// How it fared.
    pub outcome: Outcome,
    /// Its panic's message, or the reason for its outcome.
    pub note: String,
    /// How long it took, if it ended and the record says.
    pub duration: Option<Duration>,
    /// One of its values has `#[should_panic]` or `#[ignore]`, so only some of its combinations of
    /// values count as covered.
    pub is_marked: bool,
    /// It is a matrix's row whose body completed. It counts as passed if the test that ran it
    /// passes.
    pub awaits_test: bool,
}

impl RowResult {
    /// The result of an ordinary row, with no time.
    pub fn new(key: RowKey, outcome: Outcome, note: &str) -> Self {
        Self {
            key,
            outcome,
            note: note.to_owned(),
            duration: None,
            is_marked: false,
            awaits_test: false,
        }
    }

    /// The result of a row that was awaiting its test, once that test has passed.
    #[must_use]
    pub fn confirmed(&self) -> Self {
        Self {
            outcome: Outcome::Passed,
            note: String::new(),
            awaits_test: false,
            ..self.clone()
        }
    }

    /// Writes a `passed`, `failed` or `skipped` line, and then the exact outcome as an `x_result`
    /// line. An older reader ignores `x_` lines, and counts everything in a `passed` row as
    /// covered. So a row that should count for less is written as `skipped`.
    fn write(&self, out: &mut String) {
        let keyword = match self.outcome {
            Outcome::Passed if !self.is_marked => "passed",
            Outcome::Failed | Outcome::Crashed => "failed",
            _ => "skipped",
        };
        self.write_row(out, keyword);
        self.write_outcome(out);
    }

    fn write_row(&self, out: &mut String, keyword: &str) {
        let (key, values) = (&self.key, write_indices(&self.key.values));
        line::write(
            out,
            keyword,
            &[&key.path, &key.fingerprint, &values, &self.note],
        );
    }

    fn write_outcome(&self, out: &mut String) {
        let nanoseconds = self.duration.map(|time| time.as_nanos().to_string());
        let (outcome, time) = (self.outcome.name(), nanoseconds.unwrap_or_default());
        line::write(out, "x_result", &[&outcome, &time, &self.awaits_test]);
    }
}

/// Which test binary a process ran.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BinaryName {
    /// Its file's name without the extension: the crate's name and cargo's hash.
    pub stem: String,
    /// The package that cargo or nextest ran it for, if either did.
    pub package: String,
}

/// One entry of a journal.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The process opened its journal.
    Opened,
    /// The directory of the package under test or of its workspace, and the directory of runs.
    Package(PathBuf, PathBuf),
    /// The process is a test binary, and this one.
    Binary(BinaryName),
    /// The arguments that `cargo combi test` gave to cargo.
    Arguments(Vec<String>),
    /// The run needs the manifest with this file name.
    Manifest(String),
    /// The run's manifests cover every test binary, as only `cargo combi test` can tell.
    Whole,
    /// The test runner failed, which it may do for a test that is no row.
    RunFailed,
    /// A row began.
    Started(RowKey),
    /// A row ended, or its process learned at exit that it had passed.
    Finished(RowResult),
    /// The runner says that this row's test passed, although its process recorded only a failure.
    Overruled(RowKey),
    /// The journal with this file name was never closed, but the runner says that its test passed.
    Excused(String),
    /// Which of a binary's tests ran.
    RollCall(RollCall),
    /// `--changed` ran a row that is not in the plan.
    ExtraRow(RowResult),
    /// A remark for the report.
    Note(String),
    /// The process gave up on rows that ran past the time that the command allows.
    TimedOut,
    /// The process exited.
    Closed,
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        let out = &mut text;
        match self {
            Self::Opened => line::write(out, "combi_journal", &[&FORMAT]),
            Self::Package(package, runs) => {
                line::write(out, "x_package", &[&package.display(), &runs.display()]);
            }
            Self::Binary(binary) => line::write(out, "x_binary", &[&binary.stem, &binary.package]),
            Self::Arguments(words) => {
                let fields: Vec<_> = words.iter().map(|word| word as &dyn Display).collect();
                line::write(out, "x_arguments", &fields);
            }
            Self::Manifest(file) => line::write(out, "manifest", &[file]),
            Self::Whole => line::write(out, "whole", &[]),
            Self::RunFailed => line::write(out, "run_failed", &[]),
            Self::Started(key) => key.write(out, "started"),
            Self::Finished(result) => result.write(out),
            Self::Overruled(key) => key.write(out, "x_overruled"),
            Self::Excused(journal) => line::write(out, "x_excused", &[journal]),
            Self::RollCall(roll_call) => roll_call.write(out),
            Self::ExtraRow(result) => {
                result.write_row(out, "x_extra_row");
                result.write_outcome(out);
            }
            Self::Note(text) => line::write(out, "x_note", &[text]),
            Self::TimedOut => line::write(out, "timed_out", &[]),
            Self::Closed => line::write(out, "end", &[]),
        }
        f.write_str(&text)
    }
}

/// A journal, read back.
#[derive(Debug, Default)]
pub struct Journal {
    /// What its [`Event::Binary`] holds.
    pub binary: Option<BinaryName>,
    /// What its [`Event::Arguments`] holds.
    pub arguments: Option<Vec<String>>,
    /// The manifests that it needs, by file name.
    pub manifests: Vec<String>,
    /// Each result of a row. A row that began and never finished has crashed.
    pub rows: Vec<RowResult>,
    /// What each [`Event::Overruled`] holds.
    pub overruled: Vec<RowKey>,
    /// What each [`Event::Excused`] holds.
    pub excused: Vec<String>,
    /// What each [`Event::RollCall`] holds.
    pub roll_calls: Vec<RollCall>,
    /// What each [`Event::ExtraRow`] holds.
    pub extra_rows: Vec<RowResult>,
    /// What each [`Event::Note`] holds.
    pub notes: Vec<String>,
    /// It holds [`Event::Whole`].
    pub whole: bool,
    /// It holds [`Event::RunFailed`].
    pub run_failed: bool,
    /// It holds [`Event::TimedOut`].
    pub timed_out: bool,
    /// It holds [`Event::Closed`]. Otherwise its process was killed, or still runs.
    pub closed: bool,
    /// The places in `rows` of those that have begun and not finished.
    running: Vec<usize>,
}

impl Journal {
    /// The extension of its file.
    pub const EXTENSION: &'static str = "journal";

    /// The two paths in `line`, if it is an [`Event::Package`]. A journal that has this event has
    /// it on its second line.
    pub(crate) fn package_in(line: &str) -> Option<[PathBuf; 2]> {
        let (package, runs) = line.strip_prefix("x_package\t")?.split_once('\t')?;
        Some([package, runs].map(|field| line::unescape(field).into()))
    }

    /// Takes in the next event.
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Opened | Event::Package(..) => {}
            Event::Binary(binary) => self.binary = Some(binary),
            Event::Arguments(words) => self.arguments = Some(words),
            Event::Manifest(file) => self.manifests.push(file),
            Event::Whole => self.whole = true,
            Event::RunFailed => self.run_failed = true,
            Event::Started(key) => {
                self.running.push(self.rows.len());
                self.rows.push(RowResult::new(key, Outcome::Crashed, ""));
            }
            Event::Finished(result) => {
                let is_same = |&row: &usize| self.rows[row].key == result.key;
                match self.running.iter().rposition(is_same) {
                    Some(begun) => self.rows[self.running.remove(begun)] = result,
                    None => self.rows.push(result),
                }
            }
            Event::Overruled(key) => self.overruled.push(key),
            Event::Excused(journal) => self.excused.push(journal),
            Event::RollCall(roll_call) => self.roll_calls.push(roll_call),
            Event::ExtraRow(result) => self.extra_rows.push(result),
            Event::Note(text) => self.notes.push(text),
            Event::TimedOut => self.timed_out = true,
            Event::Closed => self.closed = true,
        }
    }
}
