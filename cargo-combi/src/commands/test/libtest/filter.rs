//! The arguments by which libtest chooses tests.

use combi_formats::records::Attendance;

use crate::cargo::{Argument, CargoArguments};

#[derive(Default)]
pub(crate) struct Filter {
    included: Vec<String>,
    skipped: Vec<String>,
    exact: bool,
    /// The binary's other arguments, `--ignored` and `--include-ignored` among them.
    pub(crate) options: Vec<String>,
    /// All its arguments, as they were typed.
    pub(crate) words: Vec<String>,
}

impl Filter {
    /// Reads what `cargo test` would hand on to each binary.
    pub(crate) fn of(arguments: &CargoArguments) -> Self {
        let mut words = arguments.clone().take_positionals();
        words.extend(arguments.tests.iter().cloned());
        let (mut filter, mut options) = (Self::default(), Vec::new());
        for argument in Argument::of_libtest(&words) {
            match argument {
                Argument::Positional(text) => filter.included.push(text),
                Argument::Option(name, text) if name == "--skip" => filter.skipped.push(text),
                flag if flag.is("--exact") => filter.exact = true,
                other => options.push(other),
            }
        }
        Self {
            options: Argument::join(options),
            words,
            ..filter
        }
    }

    /// A libtest filter that selects at least the tests that nextest would. It ignores nextest's
    /// name filters and filtersets.
    pub(crate) fn of_nextest(arguments: &CargoArguments) -> Self {
        let mut filter = Self::default();
        let asks = |word: &str| word.starts_with("--") && word.contains("ignored");
        if arguments.words().any(asks) {
            filter.options.push("--include-ignored".to_owned());
        }
        filter
    }

    /// Only the arguments that select tests: the names, `--skip`, `--exact` and the ignore flags.
    pub(crate) fn choosing_words(&self) -> Vec<String> {
        let skips = self.skipped.iter().map(|text| format!("--skip={text}"));
        let flags = ["--ignored", "--include-ignored"]
            .into_iter()
            .filter(|it| self.has(it));
        let flags = flags
            .chain(self.exact.then_some("--exact"))
            .map(str::to_owned);
        self.included
            .iter()
            .cloned()
            .chain(skips)
            .chain(flags)
            .collect()
    }

    /// Whether the name `test` passes the name filters and `--skip`.
    pub(crate) fn selects(&self, test: &str) -> bool {
        let fits = |text: &String| test == text || (!self.exact && test.contains(text));
        (self.included.is_empty() || self.included.iter().any(fits))
            && !self.skipped.iter().any(fits)
    }

    pub(super) fn has(&self, option: &str) -> bool {
        self.options.iter().any(|word| word == option)
    }

    /// Whether it lets every test through that is not ignored.
    pub(super) fn is_open(&self) -> bool {
        self.included.is_empty() && self.skipped.is_empty() && !self.has("--ignored")
    }

    /// What libtest does with a test, in a run that gets to its end.
    pub(super) fn attendance(&self, test: &str, is_ignored: bool) -> Attendance {
        let is_wanted = self.has("--include-ignored") || self.has("--ignored") == is_ignored;
        if is_wanted && self.selects(test) {
            Attendance::Ran
        } else if is_ignored {
            Attendance::Ignored
        } else {
            Attendance::LeftOut
        }
    }
}
