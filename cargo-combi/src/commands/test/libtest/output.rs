//! Reading each binary's results from the output of `cargo test`.
//!
//! Only libtest's closing summary is read. It is the same in the pretty format and the terse one,
//! and no test's output can come in between its lines:
//!
//! ```text
//! failures:
//!     parser::rejects_tabs
//!
//! test result: FAILED. 7 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out
//! ```

use std::collections::HashMap;
use std::mem;

use anstream::adapter::strip_str;
use anstyle::AnsiColor;
use combi_formats::records::control::OutputMark;

use crate::commands::test::event::{JsonEvent, Stage};
use crate::commands::test::relay::Listener;

/// What a binary has said of its tests.
#[derive(Debug, Default, PartialEq)]
pub(super) enum LibtestSummary {
    /// It printed no summary, as with a custom harness. Only its exit code tells the result.
    #[default]
    Silent,
    /// It began its tests and never summed them up, as when one calls `process::exit`.
    CutShort,
    Whole {
        ran: usize,
        failed: Vec<String>,
    },
}

#[derive(Default)]
pub(super) struct LibtestOutput {
    /// The summary of each binary that ran to its exit, by its file stem.
    pub(super) summaries: HashMap<String, LibtestSummary>,
    current: LibtestSummary,
    /// The names in the latest list of failures.
    failures: Vec<String>,
    /// libtest sees a pipe where the user has a terminal, so we put its colours back.
    colours: bool,
}

impl LibtestOutput {
    pub(super) fn new(colours: bool) -> Self {
        Self {
            colours,
            ..Self::default()
        }
    }

    fn read_text(&mut self, line: &str) {
        let count = line
            .strip_prefix("running ")
            .and_then(|it| it.split_once(" test"));
        if count.is_some_and(|(count, _)| count.parse::<usize>().is_ok()) {
            self.current = LibtestSummary::CutShort;
        } else if line == "failures:" {
            self.failures.clear();
        } else if let Some(name) = line.strip_prefix("    ") {
            self.failures.push(name.to_owned());
        } else if line.starts_with("test result: ")
            && let (Some(passed), Some(failed)) = (counted(line, "passed"), counted(line, "failed"))
        {
            self.sum_up(passed, failed);
        }
    }

    fn read_json(&mut self, event: JsonEvent) {
        match event {
            JsonEvent::Suite {
                event: Stage::Started,
                ..
            } => {
                self.current = LibtestSummary::CutShort;
                self.failures.clear();
            }
            JsonEvent::Suite { passed, failed, .. } => self.sum_up(passed, failed),
            JsonEvent::Test {
                event: Stage::Failed,
                name,
            } => self.failures.push(name),
            JsonEvent::Test { .. } => {}
        }
    }

    fn sum_up(&mut self, passed: usize, failed: usize) {
        let mut names = mem::take(&mut self.failures);
        if failed == 0 {
            // With no failures libtest prints no list, so the collected lines are just other output
            // that was indented.
            names.clear();
        }
        self.current = if names.len() == failed {
            LibtestSummary::Whole {
                ran: passed + failed,
                failed: names,
            }
        } else {
            LibtestSummary::CutShort
        };
    }
}

impl Listener for LibtestOutput {
    fn hear(&mut self, line: &str) -> Option<String> {
        if let Some((before, mark, binary)) = OutputMark::find(line) {
            let summary = mem::take(&mut self.current);
            if mark == OutputMark::End {
                self.summaries.insert(binary.to_owned(), summary);
            }
            return Some(before.to_owned());
        }
        match JsonEvent::find(line) {
            Some((_, event)) => self.read_json(event),
            None => self.read_text(strip_str(line).to_string().trim_end()),
        }
        self.colours.then(|| coloured(line))?
    }
}

/// The number before `word`, in a line such as `test result: ok. 7 passed; 0 failed`.
fn counted(line: &str, word: &str) -> Option<usize> {
    let (before, _) = line.split_once(&format!(" {word};"))?;
    before.rsplit(' ').next()?.parse().ok()
}

fn coloured(line: &str) -> Option<String> {
    let split = (line.strip_prefix("test result: ")).or_else(|| Some(line.rsplit_once(" ... ")?.1));
    let rest = split.filter(|_| line.starts_with("test "))?;
    let words = [
        ("ok", AnsiColor::Green),
        ("FAILED", AnsiColor::Red),
        ("ignored", AnsiColor::Yellow),
    ];
    let (word, colour) = words.into_iter().find(|(word, _)| rest.starts_with(word))?;
    let (before, style) = (&line[..line.len() - rest.len()], colour.on_default());
    Some(format!(
        "{before}{style}{word}{style:#}{}",
        &rest[word.len()..]
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The summary of the binary `it`, which printed `text` after another binary had passed.
    fn summary_of(text: &str) -> Option<LibtestSummary> {
        let before = "running 1 test\ntest result: ok. 1 passed; 0 failed; 0 ignored\n";
        let [begin, end] = [OutputMark::Begin, OutputMark::End].map(|mark| mark.line("it"));
        let mut output = LibtestOutput::new(false);
        for line in format!("{before}{begin}{text}{end}").split_inclusive('\n') {
            assert!(!output.hear(line).unwrap_or(line.into()).contains("combi"));
        }
        output.summaries.remove("it")
    }

    #[test]
    fn failures_are_read_from_the_last_list_alone() {
        let text = "\nrunning 3 tests\nF..\nfailures:\n\n---- a stdout ----\nfailures:\n    b\n\
            test result: ok. 9 passed; 0 failed; 0 ignored\n\nfailures:\r\n    a\r\n\r\n\
            test result: \x1b[31mFAILED\x1b[0m. 2 passed; 1 failed; 0 ignored\r\n\nno line break";
        let failed = vec!["a".to_owned()];
        assert_eq!(
            summary_of(text),
            Some(LibtestSummary::Whole { ran: 3, failed })
        );
    }

    #[test]
    fn json_is_read_too() {
        let text = r#"{ "type": "suite", "event": "started", "test_count": 2 }
            { "type": "test", "name": "a", "event": "failed", "stdout": "no" }
            { "type": "suite", "event": "failed", "passed": 1, "failed": 1 }
            "#;
        let failed = vec!["a".to_owned()];
        assert_eq!(
            summary_of(text),
            Some(LibtestSummary::Whole { ran: 2, failed })
        );
    }

    #[test]
    fn a_binary_never_takes_the_summary_of_the_one_before() {
        assert_eq!(summary_of("all is well\n"), Some(LibtestSummary::Silent));
        assert_eq!(
            summary_of("running 2 tests\n"),
            Some(LibtestSummary::CutShort)
        );
    }

    #[test]
    fn only_verdicts_are_coloured() {
        let line = coloured("test ok::a ... ok\n").unwrap();
        assert_eq!(line, "test ok::a ... \x1b[32mok\x1b[0m\n");
        assert_eq!(coloured("loading ... ok\n"), None);
    }
}
