//! Where a test binary's records go.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::records::control;
use crate::variables;

/// The name of the directory of runs, inside cargo's build directory.
pub const SUBDIRECTORY: &str = "combi";

/// The run that a process writes to.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The directory that holds the runs.
    pub directory: PathBuf,
    /// The run's name. Without one, the process joins a run that is named after its parent process.
    pub name: Option<String>,
    /// The directory of the package under test or of its workspace, by which the command tells a
    /// workspace's runs from others in the same directory.
    pub package: Option<PathBuf>,
}

impl Destination {
    /// Where this test binary records, if anywhere. `compiled_in` is its package's directory when
    /// it was built, for a binary that is started without cargo.
    pub fn of_this_process(compiled_in: Option<&str>) -> Option<Self> {
        let binary = env::current_exe().ok()?;
        // Doctests record nothing. Cargo runs them last and with rustdoc as their parent, so they
        // would form a separate run that looked like the latest.
        if is_doctest(&binary) {
            return None;
        }
        let told = variable("CARGO_MANIFEST_DIR").map(PathBuf::from);
        // Cargo starts a test in its package's directory. If the variable names another directory,
        // it may have been inherited from an unrelated ancestor process.
        let is_here =
            |told: &PathBuf| told.canonicalize().ok() == Path::new(".").canonicalize().ok();
        let package = told
            .clone()
            .filter(is_here)
            .or(compiled_in.map(PathBuf::from));
        let (directory, name) = match control::commanded_run() {
            Some((directory, name)) => (directory, Some(name)),
            None => (
                directory(&binary, package.as_deref().or(told.as_deref()))?,
                variables::get(variables::RUN).or_else(|| variables::get("NEXTEST_RUN_ID")),
            ),
        };
        Some(Self {
            directory,
            name,
            package,
        })
    }
}

/// Whether the run lasts as long as one call of `cargo combi test` or nextest. Its first stamp then
/// names a process that outlives it, so later processes need not write the stamp again.
pub(super) fn run_has_one_owner() -> bool {
    control::is_commanded()
        || (variable(variables::RUN).is_none() && variable("NEXTEST_RUN_ID").is_some())
}

fn is_doctest(binary: &Path) -> bool {
    binary.file_stem().is_some_and(|name| name == "rust_out")
}

fn directory(binary: &Path, package: Option<&Path>) -> Option<PathBuf> {
    let Some(chosen) = variable(variables::DIR).map(PathBuf::from) else {
        let built_in = build_directory_around(binary).map(Path::to_owned);
        return Some(
            built_in
                .or_else(|| ask_for_build_directory(package))?
                .join(SUBDIRECTORY),
        );
    };
    if chosen.is_absolute() {
        return Some(chosen);
    }
    // Resolve a relative path from the workspace's root. The current directory would not do, since
    // cargo starts each package's tests in that package's own directory.
    let root = workspace_root(package).or_else(|| env::current_dir().ok())?;
    Some(root.join(chosen))
}

/// The root of the build directory that holds `binary`, known by the files that cargo leaves there.
/// The folders between the two differ from one version of cargo to the next.
fn build_directory_around(binary: &Path) -> Option<&Path> {
    let has_compiler_cache = |directory: &Path| directory.join(".rustc_info.json").exists();
    let is_marked = |directory: &&Path| {
        has_compiler_cache(directory)
            || fs::read_to_string(directory.join("CACHEDIR.TAG"))
                .is_ok_and(|it| it.contains("cargo"))
    };
    let nearest = binary.ancestors().skip(1).find(is_marked)?;
    // Under `--target`, cargo tags the platform's folder too.
    let parent = nearest.parent().filter(|_| !has_compiler_cache(nearest));
    Some(parent.filter(is_marked).unwrap_or(nearest))
}

/// Asks cargo, which is slower. It is needed for a binary that nextest took from an archive.
fn ask_for_build_directory(package: Option<&Path>) -> Option<PathBuf> {
    variable("CARGO_MANIFEST_DIR")?;
    let metadata = ask_cargo(&["metadata", "--no-deps", "--format-version=1"], package)?;
    // Users build this crate before their first test, so it does without a JSON parser.
    let path_at = |key: &str| {
        let (_, rest) = metadata.split_once(&format!("\"{key}\":\""))?;
        Some(rest.split_once("\",\"")?.0.replace(r"\\", r"\").into())
    };
    path_at("build_directory").or_else(|| path_at("target_directory"))
}

/// The root of the workspace around a package, or around the current directory.
fn workspace_root(package: Option<&Path>) -> Option<PathBuf> {
    if let Some(root) = variable("NEXTEST_WORKSPACE_ROOT") {
        return Some(root.into());
    }
    let arguments = ["locate-project", "--workspace", "--message-format=plain"];
    let manifest = ask_cargo(&arguments, package)?;
    Path::new(manifest.trim_end()).parent().map(Path::to_owned)
}

fn ask_cargo(arguments: &[&str], package: Option<&Path>) -> Option<String> {
    let mut cargo = Command::new(variable("CARGO").unwrap_or_else(|| "cargo".into()));
    if let Some(package) = package.filter(|package| package.is_dir()) {
        cargo.current_dir(package);
    }
    String::from_utf8(cargo.args(arguments).output().ok()?.stdout).ok()
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
