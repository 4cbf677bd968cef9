//! Reads every source file of the workspace, and plans the rows of the matrices in them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use cargo_metadata::{Metadata, Package};
use combi_core::{Limits, Model};
use combi_formats::Names;
use combi_formats::records::Overrides;
use combi_formats::test_plan::{Planner, TestSpec};
use glob::Pattern;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::matrix::{ForeignMatrix, Member};
use super::read::{self, FoundMatrices};
use crate::cargo::CargoArguments;
use crate::source::RustFile;

/// syn takes several stack frames for each level of nesting, and generated code nests deeply.
const STACK_BYTES: usize = 256 << 20;

pub(super) struct Inventory {
    /// The largest saving first.
    pub(super) matrices: Vec<ForeignMatrix>,
    /// An error message for each file that could not be read or parsed.
    pub(super) skipped: Vec<String>,
}

pub(super) fn survey(workspace: &Metadata, arguments: &CargoArguments) -> Result<Inventory> {
    let mut files = BTreeMap::new();
    for package in chosen_packages(workspace, arguments)? {
        let member = Arc::new(member(package));
        // Skip the build script. Its folder is the package's root, so searching that would read
        // many files that are not source.
        let targets = package.targets.iter().filter(|it| !it.is_custom_build());
        let mut folders: Vec<_> = targets.filter_map(|it| it.src_path.parent()).collect();
        folders.sort();
        folders.dedup();
        for path in folders.iter().flat_map(|it| rust_files(it.as_std_path())) {
            files.entry(path).or_insert_with(|| Arc::clone(&member));
        }
    }

    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    Ok(threads.build()?.install(|| {
        let read = files.par_iter().map(|(path, member)| {
            let findings = RustFile::read(path).map(|file| read::findings(&file, member));
            // Otherwise proc-macro2 would keep the text of every file, to answer for its spans.
            proc_macro2::extra::invalidate_current_thread_spans();
            findings
        });
        let (mut all, mut skipped) = (FoundMatrices::default(), Vec::new());
        for findings in read.collect::<Vec<_>>() {
            match findings {
                Ok(findings) => all.extend(findings),
                Err(error) => skipped.push(format!("{error:#}")),
            }
        }
        let mut matrices = all.into_matrices();
        plan_rows(&mut matrices);
        matrices.sort_by_key(|matrix| Reverse(matrix.saving()));
        Inventory { matrices, skipped }
    }))
}

/// Every member, unless `--package` or `--exclude` say otherwise.
fn chosen_packages<'a>(
    workspace: &'a Metadata,
    arguments: &CargoArguments,
) -> Result<Vec<&'a Package>> {
    let matches = |spec: &String, package: &Package| {
        let name = spec.split('@').next().unwrap_or(spec);
        Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
    };
    let mut packages = workspace.workspace_packages();
    let chosen = arguments.values("-p --package");
    for spec in &chosen {
        let is_known = packages.iter().any(|package| matches(spec, package));
        ensure!(is_known, "the workspace has no package `{spec}`");
    }
    if !chosen.is_empty() {
        packages.retain(|package| chosen.iter().any(|spec| matches(spec, package)));
    }
    for spec in arguments.values("--exclude") {
        packages.retain(|package| !matches(&spec, package));
    }
    Ok(packages)
}

fn member(package: &Package) -> Member {
    let mut dependencies = package.dependencies.iter();
    let ours = dependencies.find(|it| it.name == "budgeted-combinations");
    Member {
        name: package.name.to_string(),
        id: package.id.repr.clone(),
        directory: package.manifest_path.with_file_name("").into(),
        edition: package.edition.as_str().to_owned(),
        our_crate: ours.map(|it| it.rename.as_ref().unwrap_or(&it.name).replace('-', "_")),
    }
}

/// The `.rs` files under a folder, but for those of other packages and of cargo's target directory.
pub(super) fn rust_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_foreign = |entry: &DirEntry| {
        let has = |name| entry.path().join(name).exists();
        entry.file_name().to_string_lossy().starts_with('.')
            || (entry.file_type().is_dir() && (has("Cargo.toml") || has("CACHEDIR.TAG")))
    };
    let entries = WalkDir::new(folder).into_iter();
    let entries = entries.filter_entry(move |entry| entry.depth() == 0 || !is_foreign(entry));
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs") && path.is_file())
}

/// Plans each matrix as the attribute will. Many have the same shape, which is planned once.
fn plan_rows(matrices: &mut [ForeignMatrix]) {
    let shape = |model: &Model| format!("{model:?}");
    let models = matrices.iter().flat_map(|matrix| &matrix.models);
    let models: HashMap<String, &Model> = models.map(|it| (shape(it), it)).collect();
    let planned = models.into_par_iter().map(|(shape, model)| {
        let spec = TestSpec::new(Names::numbered(model.levels()), model.clone());
        let plan = Planner::new(spec, Overrides::default()).and_then(|it| it.plan());
        (shape, plan.ok().map(|it| it.rows.len()))
    });
    let rows: HashMap<String, Option<usize>> = planned.collect();

    for matrix in matrices.iter_mut().filter(|it| !it.models.is_empty()) {
        matrix.rows = matrix.models.iter().map(|it| rows[&shape(it)]).sum();
        if matrix.rows.is_none() && matrix.is_movable() {
            matrix.action = Err(format!(
                "no plan of at most {} rows covers its pairs. Move it by hand, with a `budget`",
                Limits::MACRO.rows
            ));
        }
    }
}
