//! Lines that the user can paste, to go on from what we printed.

use std::env;

use combi_formats::records::{Origin, Overrides};
use combi_formats::text::shell;

use crate::cargo::CargoArguments;

/// What a later command needs, besides a function's name, to build the same tests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    /// Any `+toolchain`, and then the arguments for cargo and for the test binary.
    pub(crate) words: Vec<String>,
}

impl Invocation {
    /// That of this process, which was given these arguments.
    pub(crate) fn current(arguments: &CargoArguments) -> Self {
        // Repeat `+toolchain` only if it was typed. rustup applies its other overrides by itself.
        let was_typed = env::var("RUSTUP_TOOLCHAIN_SOURCE").is_ok_and(|source| source == "cli");
        let toolchain = env::var("RUSTUP_TOOLCHAIN").ok().filter(|_| was_typed);
        let toolchain = toolchain.map(|name| format!("+{name}"));
        let arguments = arguments.words().map(str::to_owned);
        Self {
            words: toolchain.into_iter().chain(arguments).collect(),
        }
    }

    /// `cargo combi` with these words, for a plan that was made under `overrides`.
    pub(crate) fn hint(&self, overrides: Overrides, words: &[String]) -> String {
        let has_toolchain = self.words.first().is_some_and(|word| word.starts_with('+'));
        let (toolchain, arguments) = self.words.split_at(usize::from(has_toolchain));
        let [cargo, combi] = ["cargo", "combi"].map(|word| [word.to_owned()]);
        let command = shell::join(&[&cargo, toolchain, &combi, words, arguments].concat());
        let mut line = overrides.assignments();
        line.push(command);
        line.join(" ")
    }
}

/// The name by which reports show a function, and commands find it. Its `origin` is needed where
/// another package or target has a function of the same path.
pub(crate) fn display_name(path: &str, origin: Option<&Origin>) -> String {
    match origin {
        Some(origin) => format!("[{origin}] {path}"),
        None => path.to_owned(),
    }
}
