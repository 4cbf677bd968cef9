//! The flags of cargo-hack that `features` lacks, and what to use in their place.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::cargo::Argument;
use crate::terminal::output;

/// Flags that ask for what combi does anyway, each with the reason. They are accepted with a note.
const NEEDLESS: [(&str, &str); 5] = [
    (
        "no-default-features",
        "every set is built with it; `--features default` keeps the defaults on",
    ),
    (
        "no-dev-deps",
        "a set counts only if it builds without the help of dev-dependencies",
    ),
    (
        "optional-deps",
        "the features of all optional dependencies vary, unless `--exclude-features` names them",
    ),
    (
        "exclude-all-features",
        "no set is added just for having all features; to forbid one, use `--never-together`",
    ),
    (
        "no-manifest-path",
        "`--manifest-path` is passed only for a package in another directory",
    ),
];

const TOOLCHAIN: &str = "choose a toolchain with `cargo +VERSION combi features`";
const CLEAN: &str = "combi never cleans; use `--partition` with `cargo clean` between the parts";

/// Flags that are refused, each with what to do instead.
const REPLACED: [(&str, &str); 14] = [
    (
        "all-features",
        "use `--pin-all-features` to have one set with all of them",
    ),
    (
        "feature-powerset",
        "leave it out to cover every pair of features, or use `--budget all` for every set",
    ),
    (
        "depth",
        "use `--each-feature` for each feature alone, and `--strength N` for every combination of N",
    ),
    (
        "exclude-no-default-features",
        "use `--at-least-one-of` with the features of which a build needs one",
    ),
    (
        "include-deps-features",
        "name the features to vary, as in `--extra-features serde/rc`",
    ),
    (
        "must-have-and-exclude-feature",
        "use `--never-together FEATURE` to keep it off, and `--package` for the packages that have it",
    ),
    (
        "remove-dev-deps",
        "leave it out, as a set counts only if it builds without the help of dev-dependencies",
    ),
    (
        "print-command-list",
        "leave out the command to print the sets",
    ),
    (
        "log-group",
        "leave it out, as combi does not group its output",
    ),
    ("rust-version", TOOLCHAIN),
    ("version-range", TOOLCHAIN),
    ("version-step", TOOLCHAIN),
    ("clean-per-run", CLEAN),
    ("clean-per-version", CLEAN),
];

/// Cargo's own options. cargo-hack takes them among its own, but here they go in the command.
const FOR_THE_COMMAND: &str = "lib bins bin tests test examples example benches bench all-targets \
    doc no-deps no-run no-fail-fast release profile jobs target-dir ignore-rust-version verbose \
    quiet color message-format timings";
const WITH_A_LETTER: [&str; 4] = ["release", "jobs", "verbose", "quiet"];

/// The flags that both tools have, and cargo does not.
const SHARED: &str = "--each-feature --exclude-features --skip --include-features --group-features \
    --mutually-exclusive-features --at-least-one-of --ignore-private --no-private --partition \
    --ignore-unknown-features";

/// The `NEEDLESS`, `REPLACED` and `FOR_THE_COMMAND` flags that the user gave, each with whether a
/// value followed it. They are hidden from the help.
pub(super) struct CargoHackFlags(BTreeMap<&'static str, bool>);

impl CargoHackFlags {
    pub(super) fn answer(&self) -> Result<()> {
        let is_given = |(flag, _): &&(&str, &str)| self.0.contains_key(flag);
        if let Some((flag, advice)) = REPLACED.iter().find(is_given) {
            bail!("`cargo combi features` has no `--{flag}`; {advice}");
        }
        if let Some(flag) = (FOR_THE_COMMAND.split(' ')).find(|flag| self.0.contains_key(flag)) {
            bail!(
                "`--{flag}` is cargo's; put it in the command, which comes last, as in \
                 `cargo combi features --each-feature -- check --all-targets`"
            );
        }
        for (flag, reason) in NEEDLESS.iter().filter(is_given) {
            let message = format!("`--{flag}` is not needed: {reason}");
            // A word after the flag is either a list of features or the command to run. Refuse it,
            // since we would otherwise ignore it silently.
            ensure!(
                !self.0[flag],
                "{message}. Leave it out, and put any command after `--`"
            );
            output::note(message);
        }
        Ok(())
    }
}

/// Refuses one of cargo-hack's flags inside the cargo command. cargo-hack accepts them after the
/// subcommand, but we would pass them on to cargo, which would then fail for every set.
pub(super) fn refuse_in_command(option: &Argument) -> Result<()> {
    let name = option.name();
    let is_answered = flags().any(|flag| name.strip_prefix("--") == Some(flag));
    // `--no-default-features` is also a flag of cargo's, so it may stay in the command.
    if option.is(SHARED) || (is_answered && name != "--no-default-features") {
        bail!("`{name}` is not cargo's; put it before the `--`");
    }
    Ok(())
}

fn flags() -> impl Iterator<Item = &'static str> {
    NEEDLESS.iter().chain(&REPLACED).map(|(flag, _)| *flag)
}

fn hidden_flags() -> impl Iterator<Item = &'static str> {
    flags().chain(FOR_THE_COMMAND.split(' '))
}

impl clap::Args for CargoHackFlags {
    fn augment_args(command: Command) -> Command {
        command.args(hidden_flags().map(|flag| {
            let hidden = Arg::new(flag).long(flag).hide(true).num_args(0..=1);
            let letter = flag
                .chars()
                .next()
                .filter(|_| WITH_A_LETTER.contains(&flag));
            hidden.short(letter).action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for CargoHackFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = hidden_flags().filter(|flag| matches.contains_id(flag));
        let has_word = |flag| matches.get_one::<String>(flag).is_some();
        Ok(Self(given.map(|flag| (flag, has_word(flag))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
