//! The cargo command that runs with each set.

use std::ffi::OsString;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use combi_formats::text::wording::quoted;

use crate::cargo;

/// The subcommands that need no dev-dependency, unless a flag picks targets that do.
const PLAIN_BUILDS: [&str; 7] = ["build", "check", "clippy", "doc", "run", "rustc", "rustdoc"];
const DEV_BUILDS: [&str; 3] = ["test", "bench", "fix"];
const DEV_TARGETS: [&str; 4] = ["--test", "--bench", "--example", "--all-targets"];

/// The flags of cargo and of `cargo run` whose value may be the next word.
const FLAGS_WITH_VALUES: [&str; 13] = [
    "--bin",
    "--color",
    "--config",
    "--example",
    "--jobs",
    "--lockfile-path",
    "--message-format",
    "--profile",
    "--target",
    "--target-dir",
    "-C",
    "-Z",
    "-j",
];

/// The flags that bear on which features cargo turns on, or on whether it can tell.
const RESOLVER_FLAGS: [&str; 7] = [
    "--config",
    "--frozen",
    "--locked",
    "--lockfile-path",
    "--offline",
    "--target",
    "-Z",
];

/// How deep one alias may stand for another.
const MOST_ALIASES: usize = 10;

pub(super) struct CargoCommand {
    words: Vec<OsString>,
    subcommand: String,
    /// The flags that cargo reads, without those that it hands on to a program, a test or a lint.
    flags: Vec<Flag>,
    /// Where the flags that choose the package and its features go.
    insertion: usize,
}

struct Flag {
    name: String,
    value: Option<String>,
    words: Range<usize>,
}

impl CargoCommand {
    /// Refuses a command that would build something other than the set it is given.
    pub(super) fn new(words: &[OsString]) -> Result<Self> {
        let mut words = words.to_vec();
        for _ in 0..MOST_ALIASES {
            let (command, at) = Self::parse(words)?;
            let Some(expansion) = alias(&command.subcommand)? else {
                command.flags.iter().try_for_each(check)?;
                return Ok(command);
            };
            words = command.words;
            words.splice(at..=at, expansion);
        }
        bail!("the command's alias stands for itself")
    }

    /// The command, and the index of its subcommand.
    fn parse(words: Vec<OsString>) -> Result<(Self, usize)> {
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let (mut flags, mut operands) = (Vec::new(), Vec::<usize>::new());
        let mut end = 0;
        while let Some(word) = texts.get(end).filter(|word| *word != "--") {
            if word.starts_with('-') {
                let next = texts.get(end + 1).filter(|next| !next.starts_with('-'));
                let flag = Flag::parse(word, next.map(AsRef::as_ref), end);
                end = flag.words.end;
                flags.push(flag);
            } else if operands.first().is_some_and(|&first| texts[first] == "run") {
                // From its first operand on, `cargo run` hands everything to the program.
                break;
            } else {
                operands.push(end);
                end += 1;
            }
        }

        let at = *operands
            .first()
            .context("name a cargo subcommand, as in `cargo combi features -- test`")?;
        let subcommand = texts[at].to_string();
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
        // Another tool's own subcommands come before its flags, as in `nextest run` or `miri test`.
        let inner_run = operands.iter().find(|&&operand| texts[operand] == "run");
        let insertion = match inner_run {
            _ if is_built_in(&subcommand) => at + 1,
            Some(run) => run + 1,
            None => end,
        };
        Ok((
            Self {
                words,
                subcommand,
                flags,
                insertion,
            },
            at,
        ))
    }

    /// Cargo's arguments, with the `selection` of a package and its features where cargo reads it.
    pub(super) fn with(&self, selection: Vec<OsString>) -> Vec<OsString> {
        let mut words = self.words.clone();
        // The selection has this flag too, and cargo refuses it twice.
        let repeated = self
            .flags
            .iter()
            .rev()
            .filter(|flag| flag.name == "--no-default-features");
        let mut insertion = self.insertion;
        for flag in repeated {
            words.remove(flag.words.start);
            insertion -= usize::from(flag.words.start < insertion);
        }
        words.splice(insertion..insertion, selection);
        words
    }

    /// Whether dev-dependencies may be built. For another tool's subcommand, they may.
    pub(super) fn builds_dev_dependencies(&self) -> bool {
        let is_for_tests = |flag: &Flag| {
            DEV_TARGETS.iter().any(|name| flag.name.starts_with(name))
                || (flag.name == "--profile"
                    && matches!(flag.value.as_deref(), Some("test" | "bench")))
        };
        !PLAIN_BUILDS.contains(&self.subcommand.as_str()) || self.flags.iter().any(is_for_tests)
    }

    /// The words that `cargo tree` needs in order to resolve features as this command will.
    pub(super) fn resolver_flags(&self) -> Vec<OsString> {
        // Another tool may mean something else by `--config` or `-Z`.
        let is_cargos = |flag: &&Flag| {
            is_built_in(&self.subcommand) || !["--config", "-Z"].contains(&flag.name.as_str())
        };
        let flags = self
            .flags
            .iter()
            .filter(|flag| RESOLVER_FLAGS.contains(&flag.name.as_str()));
        flags
            .filter(is_cargos)
            .flat_map(|flag| self.words[flag.words.clone()].to_vec())
            .collect()
    }
}

impl Flag {
    fn parse(word: &str, next: Option<&str>, at: usize) -> Self {
        let (name, value) = match word.strip_prefix("--") {
            Some(_) => word
                .split_once('=')
                .map_or((word.to_owned(), ""), |(name, value)| {
                    (name.to_owned(), value)
                }),
            None => {
                // Short flags may share a word, as in `-qp name`. These ones take no value.
                let mut letters = word[1..].trim_start_matches(['q', 'r', 'v']).chars();
                let name = letters
                    .next()
                    .map_or(word.to_owned(), |letter| format!("-{letter}"));
                (name, letters.as_str())
            }
        };
        let next = next.filter(|_| value.is_empty() && FLAGS_WITH_VALUES.contains(&name.as_str()));
        Self {
            name,
            value: next
                .or(Some(value).filter(|it| !it.is_empty()))
                .map(str::to_owned),
            words: at..at + 1 + usize::from(next.is_some()),
        }
    }
}

fn is_built_in(subcommand: &str) -> bool {
    PLAIN_BUILDS.contains(&subcommand) || DEV_BUILDS.contains(&subcommand)
}

fn check(flag: &Flag) -> Result<()> {
    let name = flag.name.as_str();
    match name {
        "--all-features" => {
            bail!("`--all-features` would undo every set; try `--pin-all-features`")
        }
        "--features" | "-F" | "--package" | "-p" | "--workspace" | "--all" | "--exclude"
        | "--manifest-path" | "-m" => {
            bail!("put `{name}` before the `--`, so that the plan takes it into account")
        }
        "--help" | "-h" | "--version" | "-V" | "--unit-graph" => {
            bail!("with `{name}`, cargo would build no set")
        }
        _ => Ok(()),
    }
}

/// The words that `subcommand` stands for, if it is an alias. They may hold a `--`, or flags that
/// choose other features.
fn alias(subcommand: &str) -> Result<Option<Vec<OsString>>> {
    if is_built_in(subcommand) {
        return Ok(None);
    }
    let listing = cargo::command()
        .args(["--list", "--color=never"])
        .output()
        .context("cannot start cargo")?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let expansion = listing.lines().find_map(|line| {
        let (name, description) = line.trim_start().split_once(' ')?;
        description
            .trim_start()
            .strip_prefix("alias: ")
            .filter(|_| name == subcommand)
    });
    // The listing joins the words with spaces, and so loses the bounds of one that holds any.
    ensure!(
        !expansion.is_some_and(|words| words.contains(['"', '\''])),
        "cannot tell the words of the alias {}; write its command out",
        quoted(subcommand)
    );
    Ok(expansion.map(|words| words.split_whitespace().map(OsString::from).collect()))
}
