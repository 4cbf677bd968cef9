//! Lines that the user can paste, to go on from what we printed.

use std::env;

use combi_formats::record::Overrides;

use super::arguments::CargoArguments;
use crate::terminal::shell;

/// What a later command needs, besides a function's name, to build the same tests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    /// Any `+toolchain`, and then the arguments for cargo and for the test binary.
    pub(crate) words: Vec<String>,
}

impl Invocation {
    /// That of this process, which was given these arguments.
    pub(crate) fn current(arguments: &CargoArguments) -> Self {
        // rustup says where its choice came from. Any but the command line will apply again.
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
        let budget = overrides.budget.map(|it| format!("COMBI_BUDGET={it} "));
        let round = overrides.round.map(|it| format!("COMBI_ROUND={it} "));
        budget.into_iter().chain(round).chain([command]).collect()
    }
}
