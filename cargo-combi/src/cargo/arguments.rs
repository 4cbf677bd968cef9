//! The arguments that a subcommand hands on to cargo.

use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::options::{Argument, Runner};

#[derive(clap::Args)]
pub(crate) struct Forwarded {
    /// Arguments for cargo, such as `-p NAME` or `--features LIST`
    #[arg(allow_hyphen_values = true, value_name = "CARGO_ARGS")]
    cargo: Vec<String>,

    /// Arguments for the test binaries
    #[arg(last = true, value_name = "TEST_ARGS")]
    tests: Vec<String>,
}

/// One function, and how to build it.
#[derive(clap::Args)]
pub(crate) struct FunctionArgs {
    /// The function's path or the end of it, or the name of one of its rows
    #[arg(allow_hyphen_values = true, value_parser = function_path)]
    pub(crate) test: String,

    #[command(flatten)]
    pub(crate) forwarded: Forwarded,
}

impl FunctionArgs {
    /// The test's name and the other arguments. nextest prints a name as two words, the binary's
    /// id and then the test, and both may be pasted.
    pub(crate) fn split(self) -> (String, CargoArguments) {
        let mut arguments = CargoArguments::from(self.forwarded);
        let is_test = |word: &String| word.contains("::") && !word.contains(['=', '-']);
        if arguments.cargo.first().is_some_and(is_test) {
            let name = format!("{} {}", self.test, arguments.cargo.remove(0));
            return (name, arguments);
        }
        (self.test, arguments)
    }
}

fn function_path(word: &str) -> Result<String, &'static str> {
    if word.starts_with('-') {
        return Err("the function comes first, and cargo's arguments after it");
    }
    Ok(word.to_owned())
}

/// The words for cargo, which stand before `--`, and those for the test binaries, after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct CargoArguments {
    pub(crate) cargo: Vec<String>,
    pub(crate) tests: Vec<String>,
}

impl From<Forwarded> for CargoArguments {
    /// After the first argument that it does not know, clap takes the whole rest of the line as
    /// cargo's. So `--`, and options of our own, may still be among those words.
    fn from(forwarded: Forwarded) -> Self {
        let (mut cargo, mut tests) = (forwarded.cargo, forwarded.tests);
        if let Some(dashes) = cargo.iter().position(|word| word == "--") {
            tests = cargo.split_off(dashes).split_off(1);
        }
        Self { cargo, tests }
    }
}

impl CargoArguments {
    /// All of them, as they were typed.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let dashes = (!self.tests.is_empty()).then_some("--");
        let [cargo, tests] = [&self.cargo, &self.tests].map(|all| all.iter().map(String::as_str));
        cargo.chain(dashes).chain(tests)
    }

    /// Removes a flag, and says whether it was there.
    pub(crate) fn take_flag(&mut self, flag: &str) -> bool {
        let before = self.cargo.len();
        self.cargo.retain(|word| word != flag);
        self.cargo.len() < before
    }

    /// Removes each `--option VALUE` or `--option=VALUE`, and gives the values.
    pub(crate) fn take_options(&mut self, option: &str) -> Vec<String> {
        let mut words = mem::take(&mut self.cargo).into_iter();
        let mut values = Vec::new();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                None if word == option => values.push(words.next().unwrap_or_default()),
                Some((name, value)) if name == option => values.push(value.to_owned()),
                _ => self.cargo.push(word),
            }
        }
        values
    }

    /// Removes and parses an option of combi's own that was typed among cargo's.
    pub(crate) fn take_own<T>(
        &mut self,
        option: &str,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let parsed = self.take_options(option).pop().map(|value| {
            parse(&value)
                .map_err(|reason| anyhow!("invalid value '{value}' for '{option}': {reason}"))
        });
        parsed.transpose()
    }

    /// Removes the words that belong to no option of cargo's, such as `factor=value`.
    pub(crate) fn take_positionals(&mut self) -> Vec<String> {
        let (positionals, options): (Vec<_>, Vec<_>) = Argument::of_runner(&self.cargo)
            .into_iter()
            .partition(|argument| matches!(argument, Argument::Positional(_)));
        self.cargo = Argument::join(options);
        Argument::join(positionals)
    }

    /// Every value given to an option. `names` lists its spellings with spaces between them, as in
    /// `"-m --manifest-path"`.
    pub(crate) fn values(&self, names: &str) -> Vec<String> {
        let arguments = Argument::of_runner(&self.cargo);
        let values = arguments.iter().filter_map(|it| it.value_of(names));
        values.map(str::to_owned).collect()
    }

    /// The last of those [`values`](Self::values), as a path.
    pub(crate) fn path(&self, names: &str) -> Option<PathBuf> {
        self.values(names).pop().map(PathBuf::from)
    }

    pub(crate) fn add_path(&mut self, option: &str, path: &Path) {
        self.cargo
            .extend([option.to_owned(), path.display().to_string()]);
    }

    /// Whether any of `flags` stands on either side of `--`.
    pub(crate) fn has(&self, flags: &[&str]) -> bool {
        self.words().any(|word| flags.contains(&word))
    }

    /// The arguments with which `cargo test` builds the same binaries as `runner` does with these.
    pub(crate) fn for_building(&self, runner: Runner) -> Self {
        let arguments = Argument::of_runner(&self.cargo).into_iter();
        Self {
            cargo: Argument::join(arguments.filter_map(|it| it.for_building(runner))),
            tests: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct CommandLine {
        #[command(flatten)]
        forwarded: Forwarded,
    }

    fn parse(line: &str) -> CargoArguments {
        CommandLine::parse_from(line.split(' ')).forwarded.into()
    }

    #[test]
    fn dashes_divide_the_line_wherever_they_stand() {
        let both = parse("x -p a filter -- --exact");
        assert_eq!(
            (both.cargo.join(" "), both.tests.join(" ")),
            ("-p a filter".into(), "--exact".into())
        );
        let after = parse("x -- --exact");
        assert_eq!((after.cargo.len(), after.tests.len()), (0, 1));
    }

    #[test]
    fn assignments_are_found_among_cargo_s_arguments() {
        let mut arguments = parse("x a=1 -p c --config k=v b=2 --timings=html -rv c=3 -- d=4");
        assert_eq!(arguments.take_positionals(), ["a=1", "b=2", "c=3"]);
        assert_eq!(
            arguments.cargo.join(" "),
            "-p c --config k=v --timings=html -r -v"
        );
    }

    #[test]
    fn an_option_is_not_taken_for_a_longer_one() {
        let mut arguments = parse("x --test a --tests --test=b --test-threads 1");
        assert_eq!(arguments.take_options("--test"), ["a", "b"]);
        assert_eq!(arguments.cargo.join(" "), "--tests --test-threads 1");
    }

    #[test]
    fn a_path_is_found_under_any_spelling() {
        for line in ["x -m a/b", "x -ma/b", "x --manifest-path=a/b --lib"] {
            assert_eq!(parse(line).path("-m --manifest-path"), Some("a/b".into()));
        }
    }

    #[test]
    fn only_what_decides_the_build_is_kept_for_building() {
        let building = |line, runner| parse(line).for_building(runner).cargo.join(" ");
        assert_eq!(
            building(
                "x filter --test=a -vFx -j 2 --no-fail-fast --profile p -- --exact",
                Runner::Cargo
            ),
            "--test a -F x --profile p"
        );
        assert_eq!(
            building(
                "x --profile ci -Pr --cargo-profile fast --retries 2 -E all() -p net",
                Runner::Nextest
            ),
            "--profile fast -p net"
        );
    }
}
