//! `cargo combi`: plans, coverage reports and failure isolation for budgeted-combinations.
//!
//! **This library is internal.** It exists so that the benchmarks can read models and maps, and any
//! release may change it.

mod cargo;
mod command_result;
mod commands;
mod function;
pub mod map;
pub mod models;
mod reach;
mod records;
mod report;
mod shrink;
mod source;
mod tables;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;
use std::{env, panic, thread};

use clap::Parser;

use crate::command_result::CommandResult;
use crate::commands::Command;
use crate::terminal::output;

/// The parsers of models and of Rust recurse, and a debug build of them needs more than the 1 MB
/// that Windows gives the main thread. So the command runs on a thread of its own.
const STACK_BYTES: usize = 16 << 20;

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    let builder = thread::Builder::new().name("cargo-combi".to_owned());
    let worker = builder.stack_size(STACK_BYTES).spawn(run);
    let result = worker.expect("the system can start a thread").join();
    result.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn run() -> ExitCode {
    if cargo::print_launch_if_asked() {
        return ExitCode::SUCCESS;
    }
    if let Some(code) = reach::wrap_compiler_if_asked() {
        return code;
    }
    match Command::parse_from(arguments()).run() {
        Ok(CommandResult::Passed) => ExitCode::SUCCESS,
        Ok(CommandResult::Failed) => ExitCode::from(1),
        Err(error) => {
            output::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// The program's arguments, less the `combi` that cargo puts first.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == "combi") {
        arguments.remove(1);
    }
    arguments
}
