//! Which of a package's targets a command builds.
//!
//! Cargo skips a target whose `required-features` are off, and succeeds even if that leaves it
//! nothing to build. Such a success says nothing about the set.

use cargo_metadata::{Package, Target};
use glob::Pattern;

use super::command::CargoCommand;
use super::graph::Features;
use crate::cargo::Argument;

/// The targets that `command` builds when the features `on` are on.
pub(super) fn built<'a>(
    package: &'a Package,
    command: &CargoCommand,
    on: &Features,
) -> Vec<&'a Target> {
    let choices = command.options().filter(|option| option.chooses_targets());
    let choices: Vec<&Argument> = choices.collect();
    let is_chosen = |target: &Target| match choices.as_slice() {
        [] => is_default(command.subcommand(), target, package),
        choices => choices.iter().any(|it| chooses(it, target, package)),
    };
    let can_build = |target: &Target| {
        !target.is_custom_build() && target.required_features.iter().all(|it| on.contains(it))
    };
    let targets = package.targets.iter();
    targets
        .filter(|target| can_build(target) && is_chosen(target))
        .collect()
}

/// A library of any crate type, a procedural macro too.
pub(super) fn is_library(target: &Target) -> bool {
    let is_program = target.is_bin() || target.is_example() || target.is_custom_build();
    !(is_program || target.is_test() || target.is_bench())
}

fn is_default(subcommand: &str, target: &Target, package: &Package) -> bool {
    match subcommand {
        "build" | "check" | "clippy" | "rustc" | "rustdoc" => is_library(target) || target.is_bin(),
        "run" => target.is_bin(),
        "doc" => target.doc,
        "test" => target.test || target.doctest || target.is_example(),
        "nextest" => target.test,
        "bench" => is_benchmarked(target, package),
        _ => true,
    }
}

fn chooses(option: &Argument, target: &Target, package: &Package) -> bool {
    let is_named = || {
        let pattern = option.value_of(option.name()).map(Pattern::new);
        pattern.is_some_and(|it| it.is_ok_and(|pattern| pattern.matches(&target.name)))
    };
    match option.name() {
        "--lib" => is_library(target),
        "--bins" => target.is_bin(),
        "--tests" => target.test,
        "--examples" => target.is_example(),
        "--benches" => is_benchmarked(target, package),
        "--bin" => target.is_bin() && is_named(),
        "--test" => target.is_test() && is_named(),
        "--example" => target.is_example() && is_named(),
        "--bench" => target.is_bench() && is_named(),
        _ => true,
    }
}

/// Whether `cargo bench` builds `target`. It builds the library and binaries unless they have
/// `bench = false`. Cargo's metadata does not show that key, so we assume that it is set whenever
/// the package has benchmark targets.
fn is_benchmarked(target: &Target, package: &Package) -> bool {
    if package.targets.iter().any(Target::is_bench) {
        target.is_bench()
    } else {
        is_library(target) || target.is_bin()
    }
}
