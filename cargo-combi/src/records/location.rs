//! Where a workspace's tests keep their records, and which runs there are its own.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Metadata;
use combi_formats::records::store::{self, Destination};
use combi_formats::variables;

use crate::cargo::{self, CargoArguments, CargoConfig};

/// Where a new run goes, when cargo is given these arguments.
pub(crate) fn destination(arguments: &CargoArguments) -> Result<Destination> {
    let (directory, workspace) = locate(arguments)?;
    Ok(Destination {
        directory,
        name: None,
        package: workspace.map(|workspace| workspace.workspace_root.into()),
    })
}

/// The absolute directory of runs, and the workspace. An absolute `COMBI_DIR` works without one.
pub(super) fn locate(arguments: &CargoArguments) -> Result<(PathBuf, Option<Metadata>)> {
    let (chosen, workspace) = match (chosen_directory(arguments), cargo::metadata_for(arguments)) {
        (Some(chosen), workspace) if chosen.is_absolute() => return Ok((chosen, workspace.ok())),
        (chosen, workspace) => (chosen, workspace?),
    };
    // A test binary finds the records directory from its own path. So if cargo has a build
    // directory apart from the target directory, the records are there.
    let apart = workspace.build_directory.as_ref();
    let apart = apart.filter(|&built| *built != workspace.target_directory);
    let directory = match (chosen, apart, arguments.path("--target-dir")) {
        (Some(chosen), ..) => workspace.workspace_root.as_std_path().join(chosen),
        (None, Some(built), _) => built.join(store::SUBDIRECTORY).into(),
        (None, None, Some(target)) => path::absolute(target)?.join(store::SUBDIRECTORY),
        (None, None, None) => workspace.target_directory.join(store::SUBDIRECTORY).into(),
    };
    Ok((directory, Some(workspace)))
}

/// `COMBI_DIR` as the tests see it: cargo sets it from its `[env]` table, which we do not inherit.
fn chosen_directory(arguments: &CargoArguments) -> Option<PathBuf> {
    let chosen = CargoConfig::load(arguments).variable(variables::DIR);
    chosen.filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Whether a run tested only packages of other workspaces on this machine.
///
/// A run that does not say what it tested, or that came from another machine, could be this one's.
pub(super) fn is_foreign(run: &Path, workspace: &Metadata) -> bool {
    let members = workspace
        .packages
        .iter()
        .filter_map(|it| it.manifest_path.parent());
    let own = members.chain([workspace.workspace_root.as_path()]);
    let own: Vec<PathBuf> = own.flat_map(|it| it.canonicalize()).collect();
    let mut tested = store::packages_of(run).peekable();
    tested.peek().is_some() && tested.all(|package| !own.contains(&package))
}
