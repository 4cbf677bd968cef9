//! What each form of matrix becomes, or why it stays. Whether the results compile is tested
//! through the command.

mod guards;
mod imports;
mod refusals;
mod rewrites;

use std::path::Path;
use std::sync::Arc;

use super::matrix::{ForeignMatrix, Member};
use super::rewrite::imports::OtherFiles;
use super::{read, rewrite};
use crate::source::RustFile;

fn matrices(text: &str) -> Vec<ForeignMatrix> {
    let member = Arc::new(Member {
        name: "a".to_owned(),
        id: "a".to_owned(),
        directory: "".into(),
        edition: "2024".to_owned(),
        our_crate: None,
    });
    let file = RustFile::parse(Path::new("a.rs"), text.to_owned()).unwrap();
    read::findings(&file, &member).into_matrices()
}

/// The other files have no modules, and one macro: `suite!`, which writes `#[rstest]`.
struct OneMacro;

impl OtherFiles for OneMacro {
    fn inherit(&self, _: &str) -> bool {
        false
    }

    fn have_macro_with(&self, name: &str, attribute: &str) -> bool {
        (name, attribute) == ("suite", "rstest")
    }
}

/// The text with every movable function moved.
fn moved(text: &str) -> String {
    let matrices = matrices(text);
    let moves = matrices.iter().filter_map(|it| it.action.as_ref().ok());
    let edits = moves.flat_map(|it| it.edits.clone()).collect();
    rewrite::apply(&matrices[0].file, edits, &OneMacro).unwrap()
}

/// Checks a diff, whose lines start with `-`, `+` or a space, under both line endings. `OURS` is
/// short for our attribute's name.
#[track_caller]
fn check(diff: &str) {
    let side = |other: char, newline: &str| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        let lines = lines.map(|line| format!("{}{newline}", line.get(1..).unwrap_or_default()));
        let text: String = lines.collect();
        text.replace("OURS", "budgeted_combinations")
    };
    for newline in ["\n", "\r\n"] {
        let actual = moved(&side('+', newline));
        assert!(actual == side('-', newline), "it became:\n{actual}");
        let is_left = |it: &ForeignMatrix| it.is_movable() && !it.is_only_cases;
        assert!(!matrices(&actual).iter().any(is_left), "it moves again");
    }
}
