//! Runs each matrix's tests once, by themselves, for the seconds that they take.

use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};

use super::matrix::ForeignMatrix;
use super::suite::{self, SuiteBinary};
use crate::cargo::CargoArguments;
use crate::terminal::{output, progress};
use crate::verdict::Verdict;

pub(super) fn measure(
    matrices: &mut [ForeignMatrix],
    arguments: &CargoArguments,
) -> Result<Verdict> {
    if matrices.is_empty() {
        return Ok(Verdict::Passed);
    }
    let build = suite::build_for(matrices.iter(), arguments);
    let binaries = suite::list(&build)?;
    let bar = progress::bar(matrices.len() as u64, "");
    let mut verdict = Verdict::Passed;
    for matrix in matrices {
        bar.set_message(format!("timing {}", matrix.name));
        for listed in &binaries {
            let Some(module) = module_in(listed, matrix) else {
                continue;
            };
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
                verdict = Verdict::Failed;
            }
        }
        bar.inc(1);
    }
    Ok(verdict)
}

/// The module that holds the matrix's tests in this binary, if it has them.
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
