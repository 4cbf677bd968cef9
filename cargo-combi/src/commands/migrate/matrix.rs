//! What is known of one matrix that another crate makes.
//!
//! To move a matrix is to rewrite it with `#[budgeted_combinations]`. It then runs only enough
//! combinations, called rows, for every pair of values to occur in one of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use combi_core::Model;

use crate::source::Edit;
use crate::terminal::shortened;

/// A member of the workspace.
pub(super) struct Member {
    pub(super) name: String,
    /// Cargo's package ID, which is unambiguous even if it depends on another version of itself.
    pub(super) id: String,
    pub(super) directory: PathBuf,
    pub(super) edition: String,
    /// The name by which its code knows budgeted-combinations, if it depends on that.
    pub(super) our_crate: Option<String>,
}

/// A source file as it was read, before any edit.
pub(super) struct OriginalFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) member: Arc<Member>,
}

/// A function that rstest or test-case turns into a test for every combination of values.
pub(super) struct ForeignMatrix {
    pub(super) file: Arc<OriginalFile>,
    /// The modules around it, within its file.
    pub(super) modules: Vec<String>,
    pub(super) name: String,
    /// The line of its name.
    pub(super) line: usize,
    /// Its index in [`RustFile::functions`]. Unlike its line, that stays the same after the edits.
    /// `None` for a function inside a macro.
    ///
    /// [`RustFile::functions`]: crate::source::RustFile::functions
    pub(super) position: Option<usize>,
    /// It has only `#[case]` lines, so there is nothing to combine. It is listed only if the user
    /// names it.
    pub(super) is_only_cases: bool,
    /// Its values, with one model for each stacked `#[test_matrix]`. There is none if the source
    /// does not tell how many values there are.
    pub(super) models: Vec<Model>,
    /// How many tests its binary listed, once a move has been checked. `#[cfg_attr]` can make that
    /// fewer than the source shows.
    pub(super) listed_tests: Option<usize>,
    /// How many rows it takes to cover every pair of values, if that is known.
    pub(super) rows: Option<usize>,
    /// The move, or why there is none and what to do by hand.
    pub(super) action: Result<Move, String>,
    /// How long its tests took under `--time`.
    pub(super) seconds: Option<f64>,
    pub(super) is_moved: bool,
}

/// How a matrix becomes a budgeted function.
pub(super) struct Move {
    pub(super) edits: Vec<Edit>,
    /// Its body has an `if … { return; }` that could not be turned into a `forbid` rule.
    pub(super) returns_early: bool,
}

impl ForeignMatrix {
    /// How many tests it has now.
    pub(super) fn tests(&self) -> Option<usize> {
        let product = |model: &Model| {
            let mut levels = model.levels().iter();
            levels.try_fold(1, |product: usize, &level| product.checked_mul(level))
        };
        let counts = self.models.iter().map(product);
        let sum = counts.reduce(|sum, count| sum?.checked_add(count?));
        self.listed_tests.or(sum?)
    }

    /// How many tests a move would save.
    pub(super) fn saving(&self) -> Option<usize> {
        Some(self.tests()?.saturating_sub(self.rows?))
    }

    pub(super) fn is_movable(&self) -> bool {
        self.action.is_ok()
    }

    pub(super) fn gets_smaller(&self) -> bool {
        self.is_movable() && self.saving() > Some(0)
    }

    /// The seconds to expect after a move, if a row takes as long as the average test did.
    pub(super) fn seconds_after(&self) -> Option<f64> {
        Some(self.seconds? * self.rows? as f64 / self.tests()? as f64)
    }

    /// `tests/seek.rs:12`, for a message.
    pub(super) fn place(&self) -> String {
        format!("{}:{}", shortened(&self.file.path).display(), self.line)
    }

    /// Whether `name` is the end of its path, such as `f`, `tests::f` or `parser::tests::f`.
    pub(super) fn is_named(&self, name: &str) -> bool {
        let path = self.path_from(&self.file.member.directory);
        format!("::{}", path.unwrap_or_default()).ends_with(&format!("::{name}"))
    }

    /// Its path from the module whose files lie in `directory`, by Rust's usual naming of files.
    pub(super) fn path_from(&self, directory: &Path) -> Option<String> {
        let file = self
            .file
            .path
            .strip_prefix(directory)
            .ok()?
            .with_extension("");
        let words = file.iter().map(|word| word.to_string_lossy().into_owned());
        let mut words: Vec<String> = words.filter(|word| word != "mod").collect();
        words.push(self.path_in_file());
        Some(words.join("::"))
    }

    pub(super) fn path_in_file(&self) -> String {
        let modules: String = self.modules.iter().map(|it| format!("{it}::")).collect();
        modules + &self.name
    }
}
