//! What must hold before any file is edited.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use combi_formats::text::shell;

use super::matrix::ForeignMatrix;
use crate::terminal::{output, shortened};

pub(super) fn check(moving: &[&ForeignMatrix], allow_dirty: bool) -> Result<()> {
    let commands = missing_dependencies(moving.iter().copied());
    ensure!(
        commands.is_empty(),
        "nothing was moved, since the tests need budgeted-combinations first. Add it, and run this \
         again:\n{commands}"
    );
    if allow_dirty {
        return Ok(());
    }
    let files: BTreeSet<&Path> = moving.iter().map(|it| it.file.path.as_path()).collect();
    let dirty = files.into_iter().filter(|file| !git_can_restore(file));
    let dirty: String = dirty
        .map(|it| format!("\n  {}", shortened(it).display()))
        .collect();
    ensure!(
        dirty.is_empty(),
        "nothing was moved, since git could not restore these files as they are now. Commit them, \
         or pass `--allow-dirty`:{dirty}"
    );
    Ok(())
}

/// An indented `cargo add` line for each package of these matrices that lacks our dependency.
pub(super) fn missing_dependencies<'a>(
    matrices: impl Iterator<Item = &'a ForeignMatrix>,
) -> String {
    let members = matrices.map(|matrix| &matrix.file.member);
    let lacking = members.filter(|member| member.our_crate.is_none());
    let lacking: BTreeSet<&str> = lacking.map(|member| member.name.as_str()).collect();
    // If this command was built from a clone of the repository, suggest the library in that clone,
    // so that their versions match.
    let clone = Path::new(env!("CARGO_MANIFEST_DIR")).parent();
    let clone = clone.filter(|it| it.join("combi-macros").is_dir());
    let line = |package: &str| {
        let words = [
            "cargo",
            "add",
            "--dev",
            "budgeted-combinations",
            "-p",
            package,
        ];
        let mut words = words.map(OsStr::new).to_vec();
        if let Some(clone) = clone {
            words.extend([OsStr::new("--path"), clone.as_os_str()]);
        }
        format!("  {}", shell::join(&words))
    };
    lacking.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Whether git's index holds exactly the file's current content.
fn git_can_restore(file: &Path) -> bool {
    let file = output::target(file);
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
        return false;
    };
    let git = |arguments: [&str; 2]| {
        let output = Command::new("git")
            .args(arguments)
            .current_dir(folder)
            .output();
        output
            .ok()
            .filter(|it| it.status.success())
            .map(|it| it.stdout)
    };
    let name = name.display();
    let stored = git(["rev-parse", &format!(":./{name}")]);
    stored.is_some() && stored == git(["hash-object", &format!("./{name}")])
}
