//! Running cargo: its arguments, the build of the tests, and the binaries that come of it.

mod arguments;
mod binary;
mod build;
mod config;
mod environment;
mod options;
mod platform;

use std::env;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::{Metadata, MetadataCommand};

pub(crate) use arguments::{CargoArguments, Forwarded, FunctionArgs};
pub(crate) use binary::{Binary, Contents};
pub(crate) use build::Build;
pub(crate) use config::CargoConfig;
pub(crate) use environment::print_if_asked as print_launch_if_asked;
pub(crate) use options::{Argument, Runner};
pub(crate) use platform::TargetPlatform;

/// The cargo that started this program, so that `cargo +nightly combi` stays on nightly.
pub(crate) fn command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a command to its end.
pub(crate) fn run(command: &mut Command) -> Result<ExitStatus> {
    let status = command.status();
    status.with_context(|| format!("cannot start {}", command.get_program().display()))
}

/// The members of the workspace around `manifest`, or around the current directory.
pub(crate) fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = manifest {
        command.manifest_path(manifest);
    }
    members(&mut command)
}

/// The members of the workspace that cargo uses when it is given `arguments`. Their `--config` may
/// move the target directory.
pub(crate) fn metadata_for(arguments: &CargoArguments) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = arguments.path("-m --manifest-path") {
        command.manifest_path(manifest);
    }
    let mut settings = Argument::of_runner(&arguments.cargo);
    settings.retain(|argument| argument.is("--config -Z"));
    members(command.other_options(Argument::join(settings)))
}

fn members(command: &mut MetadataCommand) -> Result<Metadata> {
    // Colours would hide the start of an error, which is trimmed below.
    command.env("CARGO_TERM_COLOR", "never");
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("{}", stderr.trim().trim_start_matches("error: "))
        }
        error => anyhow!(error).context("cannot run `cargo metadata`"),
    })
}
