//! What the options of cargo, nextest and libtest mean, as far as combi needs to know.

use std::ffi::OsString;

use combi_formats::records::control::LIBTEST_OPTIONS;
use lexopt::{Arg, Parser};

/// Cargo's flags that choose targets.
const TARGET_FLAGS: &str = "--lib --bins --tests --examples --benches --all-targets";
/// The same, with a value.
const TARGET_OPTIONS: &str = "--bin --test --example --bench";

/// Cargo's other flags that decide what is built. nextest takes them too.
const BUILD_FLAGS: &str = "--workspace --all --all-features --no-default-features -r --release \
    --locked --offline --frozen --ignore-rust-version";
/// The same, with a value.
const BUILD_OPTIONS: &str = "-p --package --exclude -F --features --profile --target --target-dir \
    -m --manifest-path --config -Z";

/// The other options of cargo and nextest that take a value. They are listed because we need the
/// value, or because it could be mistaken for a flag.
const OTHER_OPTIONS: &str = "-j --jobs --color --message-format --cargo-profile -P -R --rerun \
    -E --filterset --filter-expr --workspace-remap --archive-file --archive-format --extract-to \
    --binaries-metadata --cargo-metadata --target-dir-remap --build-dir-remap --config-file \
    --user-config-file --tool-config-file --partition --run-ignored --message-format-version \
    --lockfile-path --artifact-dir -C";

/// The program that runs the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runner {
    Cargo,
    Nextest,
}

/// One option with its value, or one positional word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Argument {
    Flag(String),
    Option(String, String),
    Positional(String),
}

impl Argument {
    /// Splits the words that stand before `--`.
    pub(crate) fn of_runner(words: &[String]) -> Vec<Self> {
        let located = Self::located(words).into_iter();
        located.map(|(_, argument)| argument).collect()
    }

    /// Splits the words that stand before `--`, and gives each argument with the index of its last
    /// word. That lets a caller edit a line and leave the rest of it as it was typed.
    pub(crate) fn located(words: &[String]) -> Vec<(usize, Self)> {
        Self::split(words, &[TARGET_OPTIONS, BUILD_OPTIONS, OTHER_OPTIONS])
    }

    /// Splits the words that stand after `--`.
    pub(crate) fn of_libtest(words: &[String]) -> Vec<Self> {
        let located = Self::split(words, &[LIBTEST_OPTIONS]).into_iter();
        located.map(|(_, argument)| argument).collect()
    }

    fn split(words: &[String], with_values: &[&str]) -> Vec<(usize, Self)> {
        let mut parser = Parser::from_args(words);
        let mut arguments = Vec::new();
        let mut next_word = 0;
        while let Some(argument) = Self::next(&mut parser, with_values) {
            match parser.try_raw_args() {
                Some(rest) => {
                    next_word = words.len() - rest.as_slice().len();
                    arguments.push((next_word - 1, argument));
                }
                // More short flags follow in the same word, as in `-vq`.
                None => arguments.push((next_word, argument)),
            }
        }
        arguments
    }

    fn next(parser: &mut Parser, with_values: &[&str]) -> Option<Self> {
        let text = |value: OsString| value.to_string_lossy().into_owned();
        let name = match parser.next().ok()?? {
            Arg::Short(letter) => format!("-{letter}"),
            Arg::Long(name) => format!("--{name}"),
            Arg::Value(word) => return Some(Self::Positional(text(word))),
        };
        if with_values.iter().any(|list| lists(list, &name)) {
            if let Ok(value) = parser.value() {
                return Some(Self::Option(name, text(value)));
            }
        } else if name.starts_with("--")
            && let Some(value) = parser.optional_value()
        {
            // An option that we do not know stays one word, if it was typed as one.
            return Some(Self::Flag(format!("{name}={}", text(value))));
        }
        Some(Self::Flag(name))
    }

    /// The name of a flag or an option, such as `--target`. A positional word has an empty one.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Flag(word) | Self::Option(word, _) => word.split('=').next().unwrap_or(word),
            Self::Positional(_) => "",
        }
    }

    /// Whether it is one of these space-separated flags or options.
    pub(crate) fn is(&self, names: &str) -> bool {
        lists(names, self.name())
    }

    /// Its value, if it is one of these space-separated options.
    pub(crate) fn value_of(&self, names: &str) -> Option<&str> {
        match self {
            Self::Option(name, value) if lists(names, name) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn chooses_targets(&self) -> bool {
        self.is(TARGET_FLAGS) || self.is(TARGET_OPTIONS)
    }

    /// This argument as `cargo test` spells it, or `None` if it does not affect what `runner`
    /// builds.
    pub(crate) fn for_building(self, runner: Runner) -> Option<Self> {
        match self {
            // nextest's `--profile` names a nextest profile. Cargo's profile is its
            // `--cargo-profile`.
            _ if runner == Runner::Nextest && self.is("--profile") => None,
            Self::Option(name, value) if name == "--cargo-profile" => {
                Some(Self::Option("--profile".to_owned(), value))
            }
            _ => (self.chooses_targets() || self.is(BUILD_FLAGS) || self.is(BUILD_OPTIONS))
                .then_some(self),
        }
    }

    /// The words that spell `arguments`.
    pub(crate) fn join(arguments: impl IntoIterator<Item = Self>) -> Vec<String> {
        let words = |argument| match argument {
            Self::Flag(word) | Self::Positional(word) => vec![word],
            Self::Option(name, value) => vec![name, value],
        };
        arguments.into_iter().flat_map(words).collect()
    }
}

fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}
