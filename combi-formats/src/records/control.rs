//! The protocol by which `cargo combi` steers a test binary, through its environment.
//!
//! Each request has a function that the command calls to make it, and one that the runtime calls to
//! read it. None of these variables is for users.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use combi_core::Row;

use crate::records::{read_indices, write_indices};
use crate::variables;

/// A space-separated list of libtest's options that take the next argument as their value.
pub const LIBTEST_OPTIONS: &str =
    "--skip --test-threads --color --format --logfile --shuffle-seed -Z";

/// Set when the command runs the tests. It reports by itself, so the binary prints no summary;
/// and a binary that nextest only lists still leaves its manifest.
pub const COMMANDED: &str = "COMBI_COMMANDED";

/// Holds a [`replay_request`].
pub const REPLAY: &str = "COMBI_REPLAY";

/// The path of the function or matrix that [`REPLAY`] is about. Two callers of a matrix may have
/// plans with one fingerprint.
pub const MATRIX: &str = "COMBI_MATRIX";

/// `factor=label` conditions, one a line. A matrix runs only the planned rows that meet them,
/// and a function skips any row that has another value.
pub const WHERE: &str = "COMBI_WHERE";

/// Set when the command reads libtest's results from the binaries' stdout. See [`OutputMark`].
pub const MARK_OUTPUT: &str = "COMBI_MARK_OUTPUT";

/// Milliseconds after which the process exits, if no row has begun or ended in them.
pub const TIMEOUT: &str = "COMBI_TIMEOUT_MS";

/// The crates that `cargo combi tune` instruments.
pub const MEASURED: &str = "COMBI_MEASURED";

/// The directory of runs. It overrides `COMBI_DIR`, which cargo's `[env]` table may force.
const DIRECTORY: &str = "COMBI_COMMANDED_DIR";

/// The run's name, which overrides `COMBI_RUN` for the same reason.
const RUN: &str = "COMBI_COMMANDED_RUN";

/// Text that a test binary holds if it uses a run-time matrix.
pub const MATRIX_MARK: &str = "\0combi matrix\0";

/// Text that a test binary holds if it gives a run-time matrix a `keep` file.
pub const KEEP_MARK: &str = "\0combi kept matrix\0";

/// Makes the tests that `command` starts join the run `name` in `directory`, an absolute path.
///
/// It clears any inherited request to replay, so call it before [`replay`].
pub fn record_into<'a>(command: &'a mut Command, directory: &Path, name: &str) -> &'a mut Command {
    release(command);
    command.env(variables::DIR, directory);
    command.env(variables::RUN, name);
    command.env(DIRECTORY, directory).env(RUN, name);
    command.env(COMMANDED, "1")
}

/// Asks for one row, planned or not, of the function or matrix at `path`.
///
/// Any test of such a function runs these values instead of its own. Such a matrix runs only this
/// row, and other matrices run as they always do.
pub fn replay<'a>(
    command: &'a mut Command,
    path: &str,
    fingerprint: &str,
    values: &[usize],
) -> &'a mut Command {
    command.env(REPLAY, replay_request(fingerprint, values));
    command.env(MATRIX, path)
}

/// Keeps the requests that this process was given from reaching `command`.
pub fn release(command: &mut Command) {
    for request in [COMMANDED, REPLAY, MATRIX, WHERE, MARK_OUTPUT] {
        command.env_remove(request);
    }
}

/// The value of [`REPLAY`] for a row of the plan with this fingerprint.
pub fn replay_request(fingerprint: &str, values: &[usize]) -> String {
    format!("{fingerprint} {}", write_indices(values))
}

/// Whether the command started this process.
pub fn is_commanded() -> bool {
    env::var_os(COMMANDED).is_some()
}

/// The row that [`replay`] asked for, if it is one of the plan with this fingerprint.
pub fn replayed_row(fingerprint: &str) -> Option<Row> {
    let request = env::var(REPLAY).ok()?;
    read_indices(request.strip_prefix(fingerprint)?.strip_prefix(' ')?)
}

/// The path that [`replay`] gave.
pub fn replayed_path() -> Option<String> {
    env::var(MATRIX).ok()
}

/// The factor and the label of each condition in [`WHERE`].
pub fn conditions() -> Vec<(String, String)> {
    let text = env::var(WHERE).unwrap_or_default();
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs
        .map(|(factor, label)| (factor.to_owned(), label.to_owned()))
        .collect()
}

/// Whether [`MARK_OUTPUT`] is set.
pub fn wants_output_marks() -> bool {
    env::var_os(MARK_OUTPUT).is_some()
}

/// A line that a test binary prints before libtest's output, or after it.
///
/// All the binaries of a `cargo test` write to one stdout, and libtest does not say whose results
/// it prints. The command takes these lines out again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputMark {
    /// The binary has started.
    Begin,
    /// It is about to exit.
    End,
}

impl OutputMark {
    fn text(self) -> &'static str {
        match self {
            Self::Begin => "\u{1e}combi begin ",
            Self::End => "\u{1e}combi end ",
        }
    }

    /// The line for the binary with this file stem.
    pub fn line(self, binary: &str) -> String {
        format!("{}{binary}\n", self.text())
    }

    /// Splits a line that ends in a mark into what came before it, the mark, and its binary.
    pub fn find(line: &str) -> Option<(&str, Self, &str)> {
        [Self::Begin, Self::End].into_iter().find_map(|mark| {
            let (before, binary) = line.split_once(mark.text())?;
            Some((before, mark, binary.trim_end()))
        })
    }
}

/// How long [`TIMEOUT`] lets the process go without a row beginning or ending.
pub fn timeout() -> Option<Duration> {
    Some(Duration::from_millis(env::var(TIMEOUT).ok()?.parse().ok()?))
}

/// The directory and the name that [`record_into`] gave.
pub(crate) fn commanded_run() -> Option<(PathBuf, String)> {
    Some((env::var_os(DIRECTORY)?.into(), env::var(RUN).ok()?))
}
