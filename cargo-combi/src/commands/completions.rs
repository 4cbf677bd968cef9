//! `cargo combi completions`: a completion script for a shell.

use anyhow::Result;
use clap_complete::Shell;

use crate::command_result::CommandResult;
use crate::terminal::output;

const EXAMPLES: &str = "\
Examples:
  cargo combi completions bash > ~/.local/share/bash-completion/completions/cargo-combi
  cargo combi completions zsh > ~/.zfunc/_cargo-combi
  cargo combi completions fish > ~/.config/fish/completions/cargo-combi.fish";

/// Print a script that lets a shell complete `cargo-combi`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn run(args: Args, mut command: clap::Command) -> Result<CommandResult> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "cargo-combi", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(CommandResult::Passed)
}
