//! The cargo command that runs with each set.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use super::cargo_hack;
use crate::cargo::{Argument, CargoArguments, CargoConfig};

/// The subcommands that need no dev-dependency, unless a flag picks targets that do.
const PLAIN_BUILDS: [&str; 7] = ["build", "check", "clippy", "doc", "run", "rustc", "rustdoc"];
const DEV_BUILDS: [&str; 3] = ["test", "bench", "fix"];
const DEV_TARGETS: &str = "--test --tests --bench --benches --example --examples --all-targets";

/// The aliases that cargo has without being configured.
const SHORT_NAMES: [(&str, &str); 5] = [
    ("b", "build"),
    ("c", "check"),
    ("d", "doc"),
    ("r", "run"),
    ("t", "test"),
];

pub(super) struct CargoCommand {
    words: Vec<OsString>,
    subcommand: String,
    /// The index of the subcommand among the words.
    position: usize,
    /// The aliases that led to the subcommand, from the one that was typed.
    aliases: Vec<String>,
    /// The options that cargo reads, each with the index of its last word. Those that cargo hands
    /// on to a program, a test or a lint are not among them.
    options: Vec<(usize, Argument)>,
    /// Where the options that choose the package and its features go.
    insertion: usize,
}

impl CargoCommand {
    /// Parses `words`, expands aliases, and adds the cargo options in `more`. Refuses a command
    /// that would build something other than the feature set that it is given.
    pub(super) fn new(words: &[OsString], more: &CargoArguments) -> Result<Self> {
        let mut command = Self::parse(words.to_vec())?;
        let mut aliases = Vec::new();
        while let Some(expansion) = command.alias(more) {
            if aliases.contains(&command.subcommand) {
                bail!("the alias `{}` stands for itself", command.subcommand);
            }
            aliases.push(command.subcommand);
            let (mut words, at) = (command.words, command.position);
            words.splice(at..=at, expansion.into_iter().map(OsString::from));
            command = Self::parse(words)?;
        }
        let mut command = Self::parse(command.with(more.cargo.iter().map(OsString::from)))?;
        for option in command.options() {
            refuse_if_it_changes_the_set(option)?;
            if command.is_built_in() {
                cargo_hack::refuse_in_command(option)?;
            }
        }

        // Every set is given this flag, and cargo refuses it twice.
        let mut options = command.options.iter();
        if let Some(&(at, _)) = options.find(|(_, it)| it.is("--no-default-features")) {
            command.words.remove(at);
            command = Self::parse(command.words)?;
        }
        Ok(Self { aliases, ..command })
    }

    fn parse(words: Vec<OsString>) -> Result<Self> {
        let texts = words.iter().map(|word| word.to_string_lossy().into_owned());
        let texts: Vec<String> = texts.take_while(|word| word != "--").collect();
        let mut options = Vec::new();
        let mut operands: Vec<(usize, String)> = Vec::new();
        for (index, argument) in Argument::located(&texts) {
            match argument {
                // From its first operand on, `cargo run` hands everything to the program.
                Argument::Positional(_) if operands.first().is_some_and(|it| it.1 == "run") => {
                    break;
                }
                Argument::Positional(word) => operands.push((index, word)),
                option => options.push((index, option)),
            }
        }

        let (position, subcommand) = operands
            .first()
            .cloned()
            .context("name a cargo subcommand, as in `cargo combi features -- test`")?;
        match subcommand.as_str() {
            "cargo" => {
                bail!("leave `cargo` out of the command, as in `cargo combi features -- test`")
            }
            "help" | "version" => bail!("`cargo {subcommand}` would build no set"),
            toolchain if toolchain.starts_with('+') => {
                bail!("put the toolchain first: `cargo {toolchain} combi features`")
            }
            _ => {}
        }
        let insertion = if is_built_in(&subcommand) {
            position + 1
        } else {
            // Another tool's own subcommands come before its options, as in `miri test`. After a
            // `run`, later words may be meant for the program.
            let run = operands.iter().find(|(_, word)| word == "run");
            run.map_or(texts.len(), |(index, _)| index + 1)
        };
        Ok(Self {
            words,
            subcommand,
            position,
            aliases: Vec::new(),
            options,
            insertion,
        })
    }

    /// The words that the subcommand stands for, if it is an alias. We expand it ourselves, since
    /// it may hold a `--`, or flags that choose other features.
    fn alias(&self, more: &CargoArguments) -> Option<Vec<String>> {
        if self.is_built_in() {
            return None;
        }
        let mut arguments = more.clone();
        let own = self.options().filter(|option| option.is("--config"));
        arguments.cargo.extend(Argument::join(own.cloned()));
        CargoConfig::load(&arguments)
            .alias(&self.subcommand)
            .or_else(|| {
                let (_, name) = SHORT_NAMES.iter().find(|it| it.0 == self.subcommand)?;
                Some(vec![name.to_string()])
            })
    }

    /// Cargo's arguments, with `more` options put where cargo reads them.
    pub(super) fn with(&self, more: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
        let mut words = self.words.clone();
        words.splice(self.insertion..self.insertion, more);
        words
    }

    pub(super) fn subcommand(&self) -> &str {
        &self.subcommand
    }

    /// The subcommand as it was typed, and then what each alias stands for.
    pub(super) fn names(&self) -> Vec<String> {
        [&self.aliases[..], std::slice::from_ref(&self.subcommand)].concat()
    }

    pub(super) fn options(&self) -> impl Iterator<Item = &Argument> {
        self.options.iter().map(|(_, option)| option)
    }

    /// Whether the subcommand is cargo's own, and not another tool's.
    pub(super) fn is_built_in(&self) -> bool {
        is_built_in(&self.subcommand)
    }

    /// Whether dev-dependencies may be built. For another tool's subcommand, they may.
    pub(super) fn builds_dev_dependencies(&self) -> bool {
        let is_for_tests = |option: &Argument| {
            option.is(DEV_TARGETS) || matches!(option.value_of("--profile"), Some("test" | "bench"))
        };
        !PLAIN_BUILDS.contains(&self.subcommand()) || self.options().any(is_for_tests)
    }

    /// The options that another call of cargo needs, to resolve features as this command will.
    pub(super) fn resolver_options(&self) -> CargoArguments {
        let bears_on_features = |option: &&Argument| {
            option.is("--frozen --locked --lockfile-path --offline --target")
                // Another tool may mean something else by these.
                || (option.is("--config -Z") && (self.is_built_in() || self.subcommand == "nextest"))
        };
        CargoArguments {
            cargo: Argument::join(self.options().filter(bears_on_features).cloned()),
            tests: Vec::new(),
        }
    }
}

fn is_built_in(subcommand: &str) -> bool {
    PLAIN_BUILDS.contains(&subcommand) || DEV_BUILDS.contains(&subcommand)
}

fn refuse_if_it_changes_the_set(option: &Argument) -> Result<()> {
    let name = option.name();
    if option.is("--all-features") {
        bail!("`--all-features` would undo every set; try `--pin-all-features`");
    }
    if option.is("-F --features -p --package --workspace --all --exclude -m --manifest-path") {
        bail!("put `{name}` before the `--`, so that the plan takes it into account");
    }
    if option.is("-h --help -V --version --unit-graph") {
        bail!("with `{name}`, cargo would build no set");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_a_set(line: &str) -> String {
        let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
        let command = CargoCommand::new(&words, &CargoArguments::default()).unwrap();
        let words = command.with(["SET".into()]);
        words.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_set_goes_where_cargo_reads_it_and_other_words_stay_as_typed() {
        for (typed, run) in [
            ("-vv --color never check", "-vv --color never check SET"),
            ("check -j -1 --no-default-features", "check SET -j -1"),
            ("run --bin run in.txt -p", "run SET --bin run in.txt -p"),
            ("nextest run -Pci -E run", "nextest run SET -Pci -E run"),
            ("miri test -xyz -- -p", "miri test -xyz SET -- -p"),
            (
                "--config alias.x=['test','--','a\tb'] x -F",
                "--config alias.x=['test','--','a\tb'] test SET -- a\tb -F",
            ),
        ] {
            assert_eq!(with_a_set(typed), run);
        }
    }
}
