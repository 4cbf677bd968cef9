//! CPU time, which depends less on a busy machine than wall time does.

use std::process::{Command, Output};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// Does `work` in this process, and gives its CPU time on all threads.
pub fn of_work<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    spent_by(UsageWho::RUSAGE_SELF, work)
}

/// Does `work`, and gives the CPU time of the processes that it waits for.
pub fn of_children<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    spent_by(UsageWho::RUSAGE_CHILDREN, work)
}

/// Runs a command that must succeed, and gives its CPU time with that of its children.
pub fn of_command(command: &mut Command) -> Result<(Output, Duration)> {
    let (output, time) = of_children(|| command.output());
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{errors}");
    Ok((output, time))
}

fn spent_by<T>(who: UsageWho, work: impl FnOnce() -> T) -> (T, Duration) {
    let so_far = || {
        let usage = getrusage(who).expect("a process may read its own usage");
        let micros = (usage.user_time() + usage.system_time()).num_microseconds();
        Duration::from_micros(micros.unsigned_abs())
    };
    let before = so_far();
    let result = work();
    (result, so_far() - before)
}

/// The most memory that this process has held so far, in megabytes, on Linux.
pub fn peak_megabytes() -> i64 {
    getrusage(UsageWho::RUSAGE_SELF).map_or(0, |usage| usage.max_rss() / 1000)
}
