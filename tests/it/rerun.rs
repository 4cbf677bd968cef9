//! Runs some of this binary's tests in a child process, and reads what happened.

use std::collections::BTreeSet;
use std::env;
use std::process::Command;

const CHILD: &str = "RERUN_CHILD";

/// Tells the parent which values this row really received.
macro_rules! saw {
    ($($value:expr),+) => { println!("\nsaw: {}", [$(format!("{:?}", $value)),+].join(" ")) };
}

/// Runs the tests of a function, or of a module, of the calling module.
macro_rules! rerun {
    ($path:literal) => {
        crate::rerun::Run::own(module_path!(), $path)
    };
}

/// Rows that are meant to fail do so only when a parent is watching.
pub(crate) fn is_watched() -> bool {
    env::var_os(CHILD).is_some()
}

pub(crate) struct Run {
    pub(crate) passed: bool,
    /// Standard output, then standard error.
    pub(crate) text: String,
    prefix: String,
}

impl Run {
    pub(crate) fn own(module: &str, path: &str) -> Self {
        let (_crate, module) = module.split_once("::").unwrap();
        let prefix = format!("{module}::{path}::");
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([&prefix, "--show-output"]);
        Self {
            prefix,
            ..Self::of(combi_scratch::detach(&mut command).env(CHILD, "1"))
        }
    }

    pub(crate) fn of(command: &mut Command) -> Self {
        let records = tempfile::tempdir().unwrap();
        let output = command.env("COMBI_DIR", records.path()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self {
            passed: output.status.success(),
            text,
            prefix: String::new(),
        }
    }

    /// The names of the tests that were run or ignored, sorted.
    pub(crate) fn names(&self) -> Vec<&str> {
        let name = |line| {
            let (name, _outcome) = str::strip_prefix(line, "test ")?.split_once(" ... ")?;
            name.trim_end_matches(" - should panic")
                .strip_prefix(&self.prefix)
        };
        let mut names: Vec<_> = self.text.lines().filter_map(name).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn count_under(&self, path: &str) -> usize {
        self.names()
            .iter()
            .filter(|name| name.starts_with(&format!("{path}::")))
            .count()
    }

    /// What each row passed to `saw!`, sorted.
    pub(crate) fn seen(&self) -> Vec<&str> {
        let mut seen: Vec<_> = self
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("saw: "))
            .collect();
        seen.sort_unstable();
        seen
    }

    /// Counts the distinct combinations that these positions of `saw!` took.
    pub(crate) fn combinations(&self, positions: &[usize]) -> usize {
        let pick = |row| {
            positions
                .iter()
                .map(|&at| str::split(row, ' ').nth(at).unwrap())
                .collect::<Vec<_>>()
        };
        self.seen()
            .into_iter()
            .map(pick)
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// Counts the pairs that ran, without trusting the product's own count.
    pub(crate) fn pairs(&self) -> usize {
        let width = self.seen()[0].split(' ').count();
        (0..width)
            .flat_map(|a| (0..a).map(move |b| [a, b]))
            .map(|pair| self.combinations(&pair))
            .sum()
    }

    #[track_caller]
    pub(crate) fn passes(self) -> Self {
        assert!(self.passed, "expected success:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn fails(self) -> Self {
        assert!(!self.passed, "expected failure:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(
            self.text.contains(words),
            "expected `{words}` in:\n{}",
            self.text
        );
        self
    }
}
