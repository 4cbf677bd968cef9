//! Which test is calling a matrix: its name in the records, and the seed of its rows.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};
use std::thread;

use combi_formats::records::{hash, without_crate};
use once_cell::sync::Lazy;

use crate::row::RunningRow;
use crate::runner;

pub(super) struct Caller {
    /// `crate::test`, with `#2` and so on for the test's later matrices.
    pub(super) path: String,
    pub(super) test: Option<String>,
    /// The same on every machine and under every runner.
    pub(super) seed: u64,
    /// The call is inside a row of another matrix, and so can be replayed only with that row.
    pub(super) is_nested: bool,
    /// A custom harness will make a test of each row.
    pub(super) is_harness: bool,
}

impl Caller {
    /// The test that is running. If that is unknown, `place` in the source stands for it.
    ///
    /// libtest names each test's thread after the test. A thread that the test spawns does not have
    /// that name, but under nextest the process's arguments still give it. The seed must not use
    /// those arguments, or nextest and `cargo test` would run different rows.
    pub(super) fn current(place: &Location<'_>) -> Self {
        let thread = thread::current();
        let sole_test = runner::sole_test();
        let has_threads = cfg!(not(target_family = "wasm"));
        let thread_name = name_for_seed(thread.name(), sole_test.as_deref(), has_threads);
        let test = sole_test.as_deref().or(thread_name).map(str::to_owned);
        // A nested matrix is named after the row that it runs in. With a number instead, replaying
        // only that row would change its name.
        let outer = RunningRow::current().filter(|row| row.plan.record().matrix.is_some());
        let is_nested = outer.is_some();
        let (name, seed) = match outer {
            Some(row) => {
                let (outer, row) = (without_crate(row.plan.declared().path), row.words());
                (
                    format!("{outer}[{row}]"),
                    hash(&[thread_name.unwrap_or_default(), &row]),
                )
            }
            None => (
                test.clone().unwrap_or_else(|| describe(place)),
                next_seed(thread_name),
            ),
        };
        Self {
            path: claim_path(&name),
            seed,
            test,
            is_nested,
            is_harness: false,
        }
    }

    /// A custom harness, which plans the matrix called `name` before any test runs.
    pub(super) fn harness(name: &str) -> Self {
        Self {
            path: claim_path(name),
            test: None,
            seed: 0,
            is_nested: false,
            is_harness: true,
        }
    }
}

/// The name that libtest gives a test's thread. Where there are no threads, as on WebAssembly, the
/// arguments must stand in for it, and the main thread is sure to be the test's own.
fn name_for_seed<'a>(
    thread: Option<&'a str>,
    sole_test: Option<&'a str>,
    has_threads: bool,
) -> Option<&'a str> {
    if has_threads {
        thread.filter(|&name| name != "main")
    } else {
        sole_test
    }
}

/// A different seed for each matrix that a test runs, from the test's name and a count of its
/// calls. A thread whose name is not a Rust path may belong to a pool, whose calls come in no fixed
/// order, so all such threads get the seed 0.
fn next_seed(thread_name: Option<&str>) -> u64 {
    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

    let is_path = |name: &&str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "_:#".contains(c))
    };
    match thread_name.filter(is_path) {
        Some(test) => hash(&[test, &CALLS.replace(CALLS.get() + 1).to_string()]),
        None => 0,
    }
}

/// `file:line`, spelled the same on every platform.
pub(super) fn describe(place: &Location<'_>) -> String {
    format!("{}:{}", place.file().replace('\\', "/"), place.line())
}

fn claim_path(name: &str) -> String {
    static CLAIMS: Lazy<Mutex<HashMap<String, usize>>> = Lazy::new(Mutex::default);

    let path = format!("{}::{name}", runner::crate_name());
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    let number = claims.entry(path.clone()).or_default();
    *number += 1;
    match number {
        1 => path,
        _ => format!("{path}#{number}"),
    }
}

#[cfg(test)]
mod tests {
    use super::name_for_seed;

    #[test]
    fn a_test_is_seeded_alike_with_threads_and_without() {
        let with_threads = name_for_seed(Some("m::t"), Some("m::t"), true);
        assert_eq!(with_threads, Some("m::t"));
        assert_eq!(
            name_for_seed(Some("main"), Some("m::t"), false),
            with_threads
        );
        // On a spawned thread, `cargo test` could not tell the test, and nextest must agree.
        assert_eq!(name_for_seed(None, Some("m::t"), true), None);
    }
}
