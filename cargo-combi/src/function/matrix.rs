//! Finding run-time matrices, which are known only once their tests run.

use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result};
use combi_formats::records::control;

use super::built::Function;
use crate::cargo;
use crate::cargo::Binary;
use crate::records::RunRecords;
use crate::terminal::output;

impl Function {
    /// The matrices in these binaries. Their tests run once, with no row in any matrix.
    pub(crate) fn all_matrices_in(binaries: &[Arc<Binary>]) -> Result<Vec<Self>> {
        let mut matrices = Vec::new();
        for binary in binaries.iter().filter(|binary| binary.has_matrices) {
            let tests = format!(
                "the tests of {}, with every matrix empty",
                binary.crate_name
            );
            output::status("Searching", tests);
            matrices.extend(discover(binary, None)?);
        }
        Self::sort(&mut matrices);
        Ok(matrices)
    }
}

/// The matrices that one `test` of a binary uses, or that any of them does.
pub(super) fn discover(binary: &Arc<Binary>, test: Option<&str>) -> Result<Vec<Function>> {
    let mut command = binary.command();
    command.args(binary.build.test_options());
    if let Some(test) = test {
        command.args(["--include-ignored", "--exact", test]);
    } else if binary.build.typed.has(&["--ignored", "--include-ignored"]) {
        command.arg("--include-ignored");
    }
    let directory = tempfile::tempdir().context("cannot make a temporary directory")?;
    control::record_into(&mut command, directory.path(), "search");
    control::discover(&mut command).stdin(Stdio::null());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // A test may well fail because its matrix is empty, so this is no error.
    if !cargo::run(&mut command)?.success() && test.is_none() {
        output::warn(format!(
            "a test of {} failed; any matrix that it did not reach is left out",
            binary.crate_name
        ));
    }

    let run = RunRecords::latest(directory.path())?;
    let manifests = run.iter().flat_map(|run| &run.manifests);
    let tests = match test {
        Some(_) => Vec::new(),
        None => binary.tests()?,
    };
    let mut matrices = Vec::new();
    for declared in manifests.flat_map(|(_, manifest)| manifest.functions()) {
        let mut function = Function::read(declared, binary)?;
        let Some(call) = &function.plan.matrix else {
            continue;
        };
        // A custom harness makes a test of each row, and none of those is the matrix's caller.
        let is_row = |test: &&str| function.plan.row_names.iter().any(|row| test.contains(row));
        function.caller = match test {
            Some(_) => test.filter(|test| !is_row(test)).map(str::to_owned),
            // The record gives the name of a thread, which may be one that a test has spawned.
            None => call.test.clone().filter(|test| tests.contains(test)),
        };
        matrices.push(function);
    }
    Ok(matrices)
}
