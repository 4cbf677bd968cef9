//! The kept matrices that `freeze` cannot see, because only an `#[ignore]`d test may call them.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use anyhow::Result;
use combi_formats::text::wording::{self, count};
use memchr::memmem;

use crate::cargo::Binary;
use crate::function::{Function, TestChoice};
use crate::source::NamedTable;
use crate::terminal::shortened;

/// A sentence for each of the `binaries` that has ignored tests, and a `keep` that is not known to
/// be among those of the `functions` that were found.
pub(super) fn doubts(binaries: &[Arc<Binary>], functions: &[Function]) -> Result<Vec<String>> {
    let mut doubts = Vec::new();
    for binary in binaries {
        let ignored = ignored_tests(binary, functions)?;
        if ignored.is_empty() {
            continue;
        }
        let unreached = Vec::from_iter(unreached_files(binary, functions)?);
        if !unreached.is_empty() {
            doubts.push(format!(
                "{} has {} that may keep {}: {}; `-- --include-ignored` runs ignored tests, and \
                 `--allow-ignored` passes over them",
                binary.id,
                count(ignored.len(), "ignored test"),
                wording::list(&unreached, 8),
                wording::list(&ignored, 8),
            ));
        }
    }
    Ok(doubts)
}

/// The tests that only `#[ignore]` kept from running. An ignored row is not among them if its
/// function has other rows, since those ran the same body.
fn ignored_tests(binary: &Arc<Binary>, functions: &[Function]) -> Result<Vec<String>> {
    let words = TestChoice::All.words(binary);
    if words.iter().any(|word| word == "--include-ignored") {
        return Ok(Vec::new());
    }
    let words = words.iter().map(String::as_str).chain(["--ignored"]);
    // A custom harness that cannot list its tests has no `#[ignore]` either.
    let mut tests = binary.list(&Vec::from_iter(words)).unwrap_or_default();
    for function in functions
        .iter()
        .filter(|it| Arc::ptr_eq(&it.binary, binary))
    {
        if function.plan.matrix.is_none() && !function.plan.written.ignored {
            let rows =
                Vec::from_iter((0..function.plan.rows.len()).map(|it| function.test_name(it)));
            tests.retain(|test| !rows.contains(test));
        }
    }
    Ok(tests)
}

/// The files that the binary's matrices may keep, and that none of the `functions` does.
fn unreached_files(binary: &Binary, functions: &[Function]) -> Result<BTreeSet<String>> {
    let bytes = fs::read(&binary.executable)?;
    let unreached = |table: NamedTable| match table.path {
        None => Some(format!(
            "a file that {} names",
            shortened(&table.source).display()
        )),
        Some(path) => {
            // Another binary's call, or one that a `#[cfg]` removes, leaves no text in this one.
            let is_linked = memmem::find(&bytes, path.as_bytes()).is_some();
            let file = binary.package_dir.join(&path);
            (is_linked && !functions.iter().any(|it| it.keeps(&file))).then_some(path)
        }
    };
    let tables = NamedTable::all_around(&binary.package_dir)?.into_iter();
    Ok(tables
        .filter(|it| it.is_of_matrix)
        .filter_map(unreached)
        .collect())
}
