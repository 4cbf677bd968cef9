//! Building the tests with coverage counters, apart from the usual build.
//!
//! Stable cargo cannot give a compiler flag to only some packages, and `RUSTFLAGS` would replace
//! the user's own. So this program is cargo's `RUSTC_WRAPPER`, and adds the flag itself.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Metadata, Target};
use combi_formats::records::control::MEASURED;
use combi_formats::variables;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::cargo::{self, Binary, Build, CargoArguments, CargoConfig};
use crate::tables;
use crate::terminal::output;

/// Where an instrumented program writes its counters when it exits.
pub(super) const PROFILE_FILE: &str = "LLVM_PROFILE_FILE";

/// combi's own packages, which are not instrumented even where a workspace holds a copy of them.
const COMBI_PACKAGES: [&str; 4] = [
    "combi-core",
    "combi-formats",
    "combi-macros",
    "combi-runtime",
];

/// The tests, built with counters.
pub(crate) struct InstrumentedBuild {
    pub(crate) workspace_root: PathBuf,
    /// Cargo's usual target directory. This build is in a folder of its own inside that.
    pub(crate) target_dir: PathBuf,
    /// The test binaries that use combi.
    pub(crate) binaries: Vec<Arc<Binary>>,
    /// All that cargo built.
    pub(super) artifacts: Vec<Artifact>,
    /// Where build scripts, macros and unmeasured runs of the tests write their counters.
    _discarded: TempDir,
}

/// What the wrapper is told, through a variable.
#[derive(Serialize, Deserialize)]
struct WrapperRequest {
    packages: Vec<String>,
    /// The user's own wrapper, which ours calls in turn.
    wrapper: Option<OsString>,
}

impl InstrumentedBuild {
    /// Builds the tests, with counters in the workspace's packages and in these `dependencies`.
    pub(crate) fn new(arguments: CargoArguments, dependencies: &[String]) -> Result<Self> {
        let workspace = cargo::metadata_for(&arguments)?;
        let usual = arguments.path("--target-dir");
        let target_dir =
            path::absolute(usual.unwrap_or(workspace.target_directory.clone().into()))?;
        let discarded = tempfile::tempdir().context("cannot make a temporary directory")?;
        let build = settings(arguments, &workspace, dependencies, &target_dir)?;
        let build = build.env(PROFILE_FILE, discarded.path().join("%m.profraw"));

        let artifacts = build.artifacts()?;
        for dependency in dependencies {
            check_dependency(dependency, workspace.workspace_root.as_ref())?;
        }
        Ok(Self {
            workspace_root: workspace.workspace_root.into(),
            target_dir,
            binaries: Binary::all_among(&artifacts, &build)?,
            artifacts,
            _discarded: discarded,
        })
    }

    /// What cargo built from packages on this machine that the user may edit, and not from a registry.
    fn local_artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.artifacts.iter().filter(|artifact| {
            let is_ours = COMBI_PACKAGES
                .iter()
                .chain(&["budgeted-combinations"])
                .any(|name| artifact.target.name == name.replace('-', "_"));
            artifact.package_id.repr.starts_with("path+") && !is_ours
        })
    }

    /// The folders that hold the source of their libraries and programs.
    pub(crate) fn source_folders(&self) -> impl Iterator<Item = &Path> {
        let targets = self.local_artifacts().map(|artifact| &artifact.target);
        let is_product = |it: &&Target| {
            !(it.is_test() || it.is_bench() || it.is_example() || it.is_custom_build())
        };
        targets
            .filter(is_product)
            .filter_map(|it| it.src_path.as_std_path().parent())
    }

    /// Whether `file` is in one of those packages.
    pub(crate) fn is_local(&self, file: &Path) -> bool {
        let mut packages = self
            .local_artifacts()
            .filter_map(|it| it.manifest_path.parent());
        packages.any(|package| file.starts_with(package))
    }

    /// The programs and shared libraries that a test might start or load.
    pub(super) fn loadable_files(&self) -> impl Iterator<Item = &Path> {
        let others = self.artifacts.iter().filter(|it| !it.profile.test);
        others.flat_map(|artifact| {
            let is_shared = artifact.target.is_dylib() || artifact.target.is_cdylib();
            let libraries = artifact.filenames.iter().filter(move |file| {
                is_shared && matches!(file.extension(), Some("so" | "dylib" | "dll"))
            });
            libraries.chain(&artifact.executable).map(AsRef::as_ref)
        })
    }
}

fn settings(
    arguments: CargoArguments,
    workspace: &Metadata,
    dependencies: &[String],
    target_dir: &Path,
) -> Result<Build> {
    let members = workspace.packages.iter().map(|it| it.name.to_string());
    let request = WrapperRequest {
        packages: members
            .filter(|name| !COMBI_PACKAGES.contains(&name.as_str()))
            .chain(dependencies.iter().cloned())
            .collect(),
        wrapper: CargoConfig::load(&arguments)
            .rustc_wrapper()
            .map(Into::into),
    };
    let target = target_dir.join("combi-tune");
    let target = target
        .to_str()
        .context("the target directory is not UTF-8")?;

    let mut build = tables::build_for_writing(Build::new(arguments))
        .option("--target-dir", target)
        .option(
            "--config",
            &format!("build.build-dir={}", toml_string(target)),
        )
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env(MEASURED, serde_json::to_string(&request)?);
    // Clear the variables that would override the plan, since a kept file applies only to the plan
    // that the source asks for.
    for variable in [variables::BUDGET, variables::ROUND, variables::STRENGTH] {
        build = build.env(variable, "");
    }
    // Cargo does not see the wrapper's flag, so it would take a dependency's plain build for its
    // instrumented one. An unusual number of codegen units makes cargo keep the two apart; 251 has
    // no other meaning. Every profile inherits from `dev` or `release`.
    for name in dependencies.iter().map(|name| toml_string(name)) {
        for profile in ["dev", "release"] {
            let setting = format!("profile.{profile}.package.{name}.codegen-units=251");
            build = build.option("--config", &setting);
        }
    }
    Ok(build)
}

fn toml_string(text: &str) -> String {
    // A JSON string is TOML too.
    serde_json::Value::from(text).to_string()
}

/// Refuses a package name that is not in the lock file. The build itself only warns about it.
fn check_dependency(name: &str, workspace_root: &Path) -> Result<()> {
    let mut command = cargo::command();
    let answer = command
        .args(["pkgid", name])
        .current_dir(workspace_root)
        .output()?;
    let errors = String::from_utf8_lossy(&answer.stderr);
    ensure!(
        !errors.contains("did not match any packages"),
        "`--measure {name}` names no dependency; give a package's name as Cargo.lock has it"
    );
    Ok(())
}

/// Runs the compiler, if this process was started as its wrapper.
pub(crate) fn wrap_compiler_if_asked() -> Option<ExitCode> {
    // A measured test inherits the variable, and may itself run `cargo combi`.
    env::args_os().nth(1).filter(|first| first != "combi")?;
    let request: WrapperRequest = serde_json::from_str(&env::var(MEASURED).ok()?).ok()?;
    let mut words = request.wrapper.into_iter().chain(env::args_os().skip(1));
    let mut compiler = Command::new(words.next()?);
    compiler.args(words);
    // The last flag wins, so this also overrules one that the user's rustflags give every package.
    if env::var("CARGO_PKG_NAME").is_ok_and(|name| request.packages.contains(&name)) {
        compiler.arg("-Cinstrument-coverage");
    } else {
        compiler.arg("-Cinstrument-coverage=no");
    }
    let status = cargo::run(&mut compiler).inspect_err(|error| output::error(format!("{error:#}")));
    let code = status.ok().and_then(|status| status.code());
    Some(code.map_or(
        ExitCode::FAILURE,
        |code| ExitCode::from(code.min(255) as u8),
    ))
}
