//! A test binary, and the plans that can be read from it without running it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::{Artifact, PackageId, Target};
use combi_formats::records::control;
use combi_formats::records::{Declared, Manifest};
use memchr::{memchr, memmem};

use super::build::Build;
use super::environment::Environment;
use super::options::Argument;

pub(crate) struct Binary {
    pub(crate) executable: PathBuf,
    /// The source file from which its modules start, such as `src/lib.rs`.
    pub(crate) root_file: PathBuf,
    /// The directory of its package's manifest.
    pub(crate) package_dir: PathBuf,
    /// Its budgeted functions.
    pub(crate) manifest: Manifest,
    /// It uses a run-time matrix, which only running its tests will show.
    pub(crate) has_matrices: bool,
    /// One of its matrices may have a `keep` file.
    pub(crate) keeps_matrices: bool,
    /// The id that nextest gives it.
    pub(crate) id: String,
    pub(crate) crate_name: String,
    pub(crate) build: Build,
    /// The argument that makes cargo pick it, such as `--test it`.
    selector: Argument,
    environment: OnceLock<Option<Environment>>,
}

impl Binary {
    /// Builds the tests, and gives the binaries that use combi.
    pub(crate) fn build_all(build: &Build) -> Result<Vec<Arc<Self>>> {
        Self::all_among(&build.artifacts()?, build)
    }

    /// The test binaries that use combi, among the `artifacts` of `build`.
    pub(crate) fn all_among(artifacts: &[Artifact], build: &Build) -> Result<Vec<Arc<Self>>> {
        let mut binaries = Vec::new();
        for artifact in artifacts.iter().filter(|it| it.profile.test) {
            let binary = Self::inspect(artifact.clone(), build)?;
            binaries.extend(binary.filter(Self::uses_combi).map(Arc::new));
        }
        // Cargo lists them as they finish building.
        binaries.sort_by(|a, b| a.executable.cmp(&b.executable));
        Ok(binaries)
    }

    /// Builds the tests, and gives every test binary, or else the compiler's errors unprinted.
    pub(crate) fn try_build_all(build: &Build) -> Result<Result<Vec<Self>, Vec<Diagnostic>>> {
        let artifacts = match build.try_artifacts()? {
            Ok(artifacts) => artifacts.into_iter().filter(|it| it.profile.test),
            Err(errors) => return Ok(Err(errors)),
        };
        let binaries = artifacts.filter_map(|it| Self::inspect(it, build).transpose());
        binaries.collect::<Result<_>>().map(Ok)
    }

    fn uses_combi(&self) -> bool {
        self.has_matrices || self.manifest.functions().next().is_some()
    }

    fn inspect(artifact: Artifact, build: &Build) -> Result<Option<Self>> {
        let Some(executable) = artifact.executable else {
            return Ok(None);
        };
        let Contents {
            manifest,
            has_matrices,
            keeps_matrices,
        } = Contents::read(executable.as_ref())?;
        let selector = selector(&artifact.target);
        Ok(Some(Self {
            has_matrices,
            keeps_matrices,
            id: nextest_id(&artifact.package_id, &selector),
            crate_name: artifact.target.name.replace('-', "_"),
            executable: executable.into(),
            root_file: artifact.target.src_path.into(),
            package_dir: artifact.manifest_path.with_file_name("").into(),
            manifest,
            build: build.clone(),
            selector,
            environment: OnceLock::new(),
        }))
    }

    /// The names of all its tests.
    pub(crate) fn tests(&self) -> Result<Vec<String>> {
        self.list(&[])
    }

    /// The names of the tests that these arguments for libtest pick.
    pub(crate) fn list(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let mut command = self.command();
        command
            .args(["--list", "--format", "terse"])
            .args(arguments);
        let name = self.executable.display();
        let listed = command.stdin(Stdio::null()).output();
        let listed = listed.with_context(|| format!("cannot start {name}"))?;
        ensure!(listed.status.success(), "{name} cannot list its tests");
        let listed = String::from_utf8_lossy(&listed.stdout);
        let tests = listed.lines().filter_map(|it| it.strip_suffix(": test"));
        Ok(tests.map(str::to_owned).collect())
    }

    /// A command that starts it as `cargo test` does. Further arguments go to the binary.
    pub(crate) fn command(&self) -> Command {
        let cargo_test = || self.build.cargo_test_of(&self.selector);
        let ask = || Environment::ask(cargo_test(), &self.executable);
        match self.environment.get_or_init(ask) {
            Some(environment) => environment.command(),
            None => {
                let mut command = cargo_test();
                command.arg("--");
                command
            }
        }
    }
}

/// What a test binary's bytes tell of its use of combi.
pub(crate) struct Contents {
    pub(crate) manifest: Manifest,
    pub(crate) has_matrices: bool,
    keeps_matrices: bool,
}

impl Contents {
    pub(crate) fn read(executable: &Path) -> Result<Self> {
        let bytes = fs::read(executable);
        let bytes = bytes.with_context(|| format!("cannot read {}", executable.display()))?;
        Ok(Self {
            manifest: Manifest::new(&embedded_functions(&bytes), Vec::new()),
            has_matrices: memmem::find(&bytes, control::MATRIX_MARK.as_bytes()).is_some(),
            keeps_matrices: memmem::find(&bytes, control::KEEP_MARK.as_bytes()).is_some(),
        })
    }
}

fn embedded_functions(bytes: &[u8]) -> Vec<Declared<'_>> {
    let at_mark = |start: usize| {
        let rest = &bytes[start + Declared::MARK.len()..];
        Declared::from_embedded(str::from_utf8(&rest[..memchr(0, rest)?]).ok()?)
    };
    let mut functions: Vec<_> = memmem::find_iter(bytes, Declared::MARK)
        .filter_map(at_mark)
        .collect();
    // The compiler may copy a constant into several codegen units.
    functions.sort_by_key(|function| (function.path, function.plan));
    functions.dedup();
    functions
}

fn selector(target: &Target) -> Argument {
    let named = [
        (target.is_test(), "--test"),
        (target.is_bin(), "--bin"),
        (target.is_example(), "--example"),
        (target.is_bench(), "--bench"),
    ];
    match named.into_iter().find(|&(is_kind, _)| is_kind) {
        Some((_, option)) => Argument::Option(option.to_owned(), target.name.clone()),
        None => Argument::Flag("--lib".to_owned()),
    }
}

fn nextest_id(package: &PackageId, selector: &Argument) -> String {
    // `URL#NAME@VERSION`, or `URL#VERSION` if the URL ends in the name.
    let (url, fragment) = package.repr.rsplit_once('#').unwrap_or_default();
    let package = match fragment.split_once('@') {
        Some((name, _)) => name,
        None => url.rsplit('/').next().unwrap_or_default(),
    };
    match selector {
        Argument::Option(kind, name) if kind == "--test" => format!("{package}::{name}"),
        Argument::Option(kind, name) => format!("{package}::{}/{name}", &kind[2..]),
        _ => package.to_owned(),
    }
}
