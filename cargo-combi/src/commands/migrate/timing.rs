//! Runs each matrix's tests once, by themselves, for the seconds that they take.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};

use super::matrix::ForeignMatrix;
use super::suite::{self, SuiteBinary};
use crate::cargo::CargoArguments;
use crate::command_result::CommandResult;
use crate::terminal::{output, progress};

pub(super) fn measure(
    matrices: &mut [ForeignMatrix],
    arguments: &CargoArguments,
) -> Result<CommandResult> {
    if matrices.is_empty() {
        return Ok(CommandResult::Passed);
    }
    let build = suite::build_for(matrices.iter(), arguments);
    let binaries = suite::list(&build)?;
    let bar = progress::bar(matrices.len() as u64, "");
    let mut result = CommandResult::Passed;
    for matrix in matrices {
        bar.set_message(format!("timing {}", matrix.name));
        for (listed, module) in modules_of(matrix, &binaries) {
            // A filter matches anywhere in a test's name, so it may also select tests of other
            // modules. Those are excluded with `--skip`.
            let filter = format!("{module}::");
            let others = listed
                .tests
                .iter()
                .filter_map(|test| match test.find(&filter)? {
                    0 => None,
                    at => Some(&test[..at + filter.len()]),
                });
            let mut others: Vec<&str> = others.collect();
            others.dedup();

            let mut command = listed.binary.command();
            command.arg(&filter).args(build.test_options());
            command.args(others.iter().flat_map(|other| ["--skip", other]));
            let start = Instant::now();
            let ran = command.stdin(Stdio::null()).output();
            let ran = ran.with_context(|| format!("cannot run the tests of `{module}`"))?;
            *matrix.seconds.get_or_insert(0.0) += start.elapsed().as_secs_f64();
            if !ran.status.success() {
                bar.suspend(|| {
                    output::warn(format!(
                        "a test of `{module}` failed, so its time may mislead"
                    ))
                });
                result = CommandResult::Failed;
            }
        }
        bar.inc(1);
    }
    Ok(result)
}

/// The binaries that have the matrix's tests, each with the module that holds them.
fn modules_of<'a>(
    matrix: &ForeignMatrix,
    binaries: &'a [SuiteBinary],
) -> Vec<(&'a SuiteBinary, String)> {
    let usual = binaries
        .iter()
        .filter_map(|it| Some((it, module_in(it, matrix)?)));
    let usual: Vec<_> = usual.collect();
    let is_root = |it: &SuiteBinary| it.binary.root_file == matrix.file.path;
    if !usual.is_empty() || binaries.iter().any(is_root) {
        return usual;
    }
    // `#[path]` can give a file's module any parents. Go by the rest of the path if that is unique.
    let stem = matrix.file.path.file_stem().unwrap_or_default().display();
    let in_file = matrix.path_in_file();
    for end in [format!("::{stem}::{in_file}::"), format!("::{in_file}::")] {
        let mut found = Vec::new();
        for listed in binaries {
            if listed.binary.package_dir == matrix.file.member.directory {
                let module = |test: &String| Some(test[..test.find(&end)? + end.len() - 2].into());
                let modules: BTreeSet<String> = listed.tests.iter().filter_map(module).collect();
                found.extend(modules.into_iter().map(|it| (listed, it)));
            }
        }
        if found.len() == 1 {
            return found;
        }
    }
    Vec::new()
}

/// The module that would hold the matrix's tests by Rust's usual naming of files, if it has tests.
fn module_in(listed: &SuiteBinary, matrix: &ForeignMatrix) -> Option<String> {
    let root_file = &listed.binary.root_file;
    let module = if *root_file == matrix.file.path {
        matrix.path_in_file()
    } else {
        matrix.path_from(root_file.parent()?)?
    };
    let has_tests = listed.tests_in(&module).next().is_some();
    has_tests.then_some(module)
}
