//! The tests that a build really has, as their binaries list them.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail};
use cargo_metadata::diagnostic::Diagnostic;
use memchr::memmem;

use super::matrix::ForeignMatrix;
use crate::cargo::{Binary, Build, CargoArguments};
use crate::terminal::output;

/// Text that every binary with libtest's harness contains. Other binaries are not asked for their
/// tests, since a custom harness might ignore `--list` and run them.
const LIBTEST_MARK: &[u8] = b"RUST_TEST_THREADS";

pub(super) struct SuiteBinary {
    pub(super) binary: Binary,
    pub(super) tests: Vec<String>,
}

/// The user's build, of the packages that hold these matrices unless the user chose others.
pub(super) fn build_for<'a>(
    matrices: impl Iterator<Item = &'a ForeignMatrix>,
    arguments: &CargoArguments,
) -> Build {
    let mut build = Build::new(arguments.clone());
    if arguments.values("-p --package").is_empty() && !arguments.has(&["--workspace", "--all"]) {
        let packages: BTreeSet<&str> = matrices.map(|it| it.file.member.id.as_str()).collect();
        for package in packages {
            build = build.option("--package", package);
        }
    }
    build
}

/// Builds and lists the tests, or gives the compiler's errors.
pub(super) fn try_list(build: &Build) -> Result<Result<Vec<SuiteBinary>, Vec<Diagnostic>>> {
    let binaries = match Binary::try_build_all(build)? {
        Ok(binaries) => binaries,
        Err(errors) => return Ok(Err(errors)),
    };
    let mut listed = Vec::new();
    for binary in binaries {
        if memmem::find(&fs::read(&binary.executable)?, LIBTEST_MARK).is_some() {
            let tests = binary.tests()?;
            listed.push(SuiteBinary { binary, tests });
        }
    }
    Ok(Ok(listed))
}

/// Like `try_list`, but prints any compiler errors and fails. It is for sources that we have not
/// edited, where the errors are not ours.
pub(super) fn list(build: &Build) -> Result<Vec<SuiteBinary>> {
    try_list(build)?.or_else(|errors| {
        errors
            .iter()
            .flat_map(|it| &it.rendered)
            .for_each(output::summary);
        bail!("the tests could not be built, and no file was changed")
    })
}

impl SuiteBinary {
    /// The tests inside the module that has this path from the crate's root.
    pub(super) fn tests_in(&self, module: &str) -> impl Iterator<Item = &String> {
        let prefix = format!("{module}::");
        self.tests.iter().filter(move |it| it.starts_with(&prefix))
    }
}
