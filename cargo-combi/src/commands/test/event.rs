//! A line of libtest's JSON format, which nextest prints too.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum JsonEvent {
    Suite {
        event: Stage,
        #[serde(default)]
        passed: usize,
        #[serde(default)]
        failed: usize,
    },
    Test {
        event: Stage,
        name: String,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    Started,
    Ok,
    Failed,
    #[serde(other)]
    Other,
}

impl JsonEvent {
    /// The event that ends `line`, and what a test printed before it without a line break.
    pub(super) fn find(line: &str) -> Option<(&str, Self)> {
        // libtest puts a space after the brace, and nextest does not.
        let start = line
            .find(r#"{"type""#)
            .or_else(|| line.find(r#"{ "type""#))?;
        let (before, json) = line.split_at(start);
        Some((before, serde_json::from_str(json).ok()?))
    }
}
