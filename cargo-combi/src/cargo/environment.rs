//! The directory and variables that cargo gives a test binary.
//!
//! Going through `cargo test` for each row would cost more than most rows do. So cargo is asked
//! once, by naming this program as the target's runner: it prints what it was given, and rows then
//! start directly with the same.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

/// The first argument of this program when it acts as a runner.
const FLAG: &str = "--print-launch";

#[derive(Serialize, Deserialize)]
pub(super) struct Environment {
    executable: OsString,
    directory: OsString,
    variables: Vec<(OsString, OsString)>,
}

impl Environment {
    /// What `cargo_test` would give `executable`. There is no answer if the user has a runner of
    /// their own: cargo then prefers theirs, or refuses to choose.
    pub(super) fn ask(mut cargo_test: Command, executable: &Path) -> Option<Self> {
        // A JSON array of strings is TOML too.
        let runner = serde_json::to_string(&[env::current_exe().ok()?.to_str()?, FLAG]).ok()?;
        cargo_test.args(["--config", &format!("target.'cfg(all())'.runner={runner}")]);
        // With `--list`, no test runs even if cargo starts the binary through the user's own
        // runner.
        cargo_test.args(["--", "--list"]).stdin(Stdio::null());
        let printed = String::from_utf8(cargo_test.output().ok()?.stdout).ok()?;
        printed
            .lines()
            .filter_map(|line| serde_json::from_str::<Self>(line).ok())
            .find(|answer| answer.executable == executable)
    }

    /// Starts the binary as cargo would.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.current_dir(&self.directory).env_clear();
        command.envs(self.variables.iter().cloned());
        command
    }
}

/// Prints this process's directory and variables, if cargo started it as the runner for
/// [`Environment::ask`]. Says whether it did.
pub(crate) fn print_if_asked() -> bool {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != FLAG) {
        return false;
    }
    if let (Some(executable), Ok(directory)) = (arguments.next(), env::current_dir()) {
        let answer = Environment {
            executable,
            directory: directory.into(),
            variables: env::vars_os().collect(),
        };
        println!("{}", serde_json::json!(answer));
    }
    true
}
