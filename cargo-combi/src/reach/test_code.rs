//! Telling the tests' own code from the code that they test.

use std::path::{Path, PathBuf};

use combi_formats::records::{PlanRecord, unraw};

use super::instrument::InstrumentedBuild;
use super::regions::SourceFunction;
use crate::function::Function;

/// The folders of a package from which cargo builds nothing that its library can use.
const TEST_FOLDERS: [&str; 3] = ["tests", "benches", "examples"];

/// Where the tests of a build are.
pub(super) struct TestCode {
    tests: Vec<TestFunction>,
    folders: Vec<PathBuf>,
    /// The file and line at which each matrix is made.
    matrices: Vec<(PathBuf, usize)>,
}

/// A budgeted function, or a test that calls a matrix.
struct TestFunction {
    path: String,
    /// The file of its attribute or matrix.
    file: PathBuf,
    /// The source folders of libraries that have the same name as its crate, and so the same paths.
    namesakes: Vec<PathBuf>,
}

impl TestCode {
    /// Finds the test code of `functions`, and of every other budgeted function in the build's test
    /// binaries.
    pub(super) fn of(functions: &[&Function], build: &InstrumentedBuild) -> Self {
        let file_of = |plan: &PlanRecord| {
            let source = plan.source.as_ref();
            source.map_or_else(PathBuf::new, |it| build.workspace_root.join(&it.file))
        };
        let mut this = Self {
            tests: Vec::new(),
            folders: Vec::new(),
            matrices: Vec::new(),
        };
        for binary in &build.binaries {
            let namesakes = namesakes(&binary.executable, build);
            let mut add = |path: &str, file| {
                // A test's second matrix has `#2` after its path.
                let path = unraw(path).split('#').next().unwrap_or_default().to_owned();
                this.tests.push(TestFunction {
                    path,
                    file,
                    namesakes: namesakes.clone(),
                });
            };
            for declared in binary.manifest.functions() {
                let file = declared.read().map(|plan| file_of(&plan));
                add(declared.path, file.unwrap_or_default());
            }
            for function in functions {
                if function.plan.matrix.is_some()
                    && function.binary.executable == binary.executable
                    && let Some(source) = &function.plan.source
                {
                    let file = file_of(&function.plan);
                    add(&function.path, file.clone());
                    this.matrices.push((file, source.line as usize));
                }
            }
            let folders = TEST_FOLDERS.map(|name| binary.package_dir.join(name));
            this.folders.extend(folders);
        }
        // A workspace member may live inside `tests`, `benches` or `examples` of another package.
        // Its library is not test code, so forget any folder that holds one.
        let libraries = build.artifacts.iter().filter(|it| is_library(&it.target));
        for library in libraries.filter(|it| !it.target.is_example()) {
            let package = library.manifest_path.as_std_path();
            this.folders.retain(|folder| !package.starts_with(folder));
        }
        this
    }

    /// Whether `code` is a test function, or was generated for one. It is not measured, because the
    /// generated code has a branch for each value and a function for each row.
    pub(super) fn is_test(&self, code: &SourceFunction) -> bool {
        self.tests.iter().any(|test| {
            let rest = code.name.strip_prefix(&test.path);
            let is_in_namesake = || test.namesakes.iter().any(|it| code.file.starts_with(it));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
                && (code.file == test.file || !is_in_namesake())
        })
    }

    /// Whether `code`, which spans these lines, only helps the tests. It is measured, but a row that
    /// runs nothing else has tested nothing.
    pub(super) fn is_helper(&self, code: &SourceFunction, first: usize, last: usize) -> bool {
        let makes =
            |(file, line): &(PathBuf, usize)| (first..=last).contains(line) && *file == code.file;
        self.folders.iter().any(|it| code.file.starts_with(it))
            || ["::tests::", "::test::"]
                .iter()
                .any(|it| code.name.contains(it))
            || self.matrices.iter().any(makes)
    }
}

/// The source folders of the other libraries that have the name of this test binary's crate. For
/// example, `tests/parser.rs` and the library `parser` both have paths that start with `parser::`.
fn namesakes(executable: &Path, build: &InstrumentedBuild) -> Vec<PathBuf> {
    let crate_name = |target: &cargo_metadata::Target| target.name.replace('-', "_");
    let mut artifacts = build.artifacts.iter();
    let own = artifacts.find(|it| it.executable.as_ref().is_some_and(|it| it == executable));
    let is_namesake = |library: &&cargo_metadata::Target| {
        own.is_some_and(|own| {
            crate_name(&own.target) == crate_name(library)
                && own.target.src_path != library.src_path
        })
    };
    let targets = build.artifacts.iter().map(|it| &it.target);
    let libraries = targets.filter(|it| !it.is_test()).filter(is_namesake);
    libraries
        .filter_map(|it| Some(it.src_path.parent()?.into()))
        .collect()
}

fn is_library(target: &cargo_metadata::Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_cdylib()
}
