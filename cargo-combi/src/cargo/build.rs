//! How the tests are built: the user's arguments, and whatever a subcommand adds.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Message};

use super::arguments::CargoArguments;
use super::options::Argument;
use crate::cargo;

/// The settings of every call of cargo for one set of test binaries. They must all agree, or
/// cargo would build again.
#[derive(Clone, Debug)]
pub(crate) struct Build {
    /// What the user typed. The command lines that we suggest repeat it.
    pub(crate) typed: CargoArguments,
    /// What cargo gets.
    arguments: Vec<Argument>,
    variables: Vec<(OsString, OsString)>,
}

impl Build {
    pub(crate) fn new(typed: CargoArguments) -> Self {
        let mut arguments = Argument::of_runner(&typed.cargo);
        // We pass these options ourselves, and cargo refuses an option that is given twice.
        arguments.retain(|argument| !argument.is("--no-run --message-format --no-fail-fast"));
        Self {
            typed,
            arguments,
            variables: Vec::new(),
        }
    }

    /// Sets a variable for cargo, and so for the compiler and the tests.
    pub(crate) fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Gives cargo one more option, which is left out of the command lines that we suggest. A
    /// `--target-dir` replaces the user's own. Any other option is added to the user's.
    pub(crate) fn option(mut self, name: &str, value: &str) -> Self {
        if name == "--target-dir" {
            self.arguments.retain(|argument| !argument.is(name));
        }
        let option = Argument::Option(name.to_owned(), value.to_owned());
        self.arguments.push(option);
        self
    }

    /// The user's arguments for the test binary, less those that choose tests. We do the choosing,
    /// and libtest takes no flag twice.
    pub(crate) fn test_options(&self) -> Vec<String> {
        let mut arguments = Argument::of_libtest(&self.typed.tests);
        arguments.retain(|argument| {
            !argument.is("--exact --ignored --include-ignored --skip")
                && !matches!(argument, Argument::Positional(_))
        });
        Argument::join(arguments)
    }

    /// Builds what `cargo test` would run, and gives all that was built for it.
    pub(crate) fn artifacts(&self) -> Result<Vec<Artifact>> {
        let Ok(artifacts) = self.build("json-render-diagnostics")? else {
            bail!("the tests could not be built");
        };
        Ok(artifacts)
    }

    /// The same, but the compiler's messages are not printed, and its errors are given instead.
    pub(super) fn try_artifacts(&self) -> Result<Result<Vec<Artifact>, Vec<Diagnostic>>> {
        self.build("json")
    }

    fn build(&self, message_format: &str) -> Result<Result<Vec<Artifact>, Vec<Diagnostic>>> {
        let output = self
            .cargo_test(self.arguments.clone())
            .args(["--no-run", "--message-format", message_format])
            .stderr(Stdio::inherit())
            .output()
            .context("cannot start cargo")?;

        let (mut artifacts, mut errors) = (Vec::new(), Vec::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    errors.push(it.message);
                }
                _ => {}
            }
        }
        let is_built = output.status.success();
        Ok(if is_built { Ok(artifacts) } else { Err(errors) })
    }

    /// `cargo test` for the one target that `selector` picks. The packages stay as they were,
    /// since they decide which features are on.
    pub(super) fn cargo_test_of(&self, selector: &Argument) -> Command {
        let arguments = self.arguments.iter().filter(|it| !it.chooses_targets());
        let mut command = self.cargo_test(arguments.chain([selector]).cloned().collect());
        // Another package may have a target of the same name that runs first. Its failure must not
        // stop ours from running.
        command.arg("--no-fail-fast");
        command
    }

    fn cargo_test(&self, arguments: Vec<Argument>) -> Command {
        let mut command = cargo::command();
        command.arg("test").args(Argument::join(arguments));
        command.envs(self.variables.iter().cloned());
        command
    }
}
