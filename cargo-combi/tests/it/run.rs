//! Running the command.

use std::process::Command;

use serde_json::Value;

/// `cargo combi`, with the arguments that cargo would start it with.
pub(crate) fn combi() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-combi"));
    command.arg("combi").env("NO_COLOR", "1");
    command
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            code: output.status.code().expect("no signal ends the command"),
            stdout: String::from_utf8(output.stdout).expect("stdout is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("stderr is UTF-8"),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(
            self.stderr.contains(words),
            "no {words:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words),
            "no {words:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// The rest of the first line of stdout that has these words.
    #[track_caller]
    pub(crate) fn after(&self, words: &str) -> &str {
        let rest = self.stdout.lines().find_map(|line| line.split_once(words));
        rest.unwrap_or_else(|| panic!("no {words:?} in {self:?}")).1
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        self.stdout
            .parse()
            .unwrap_or_else(|_| panic!("no JSON from {self:?}"))
    }
}
