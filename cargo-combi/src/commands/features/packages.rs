//! Choosing packages as cargo does.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cargo_metadata::{Metadata, Package};
use combi_formats::suggestion;
use combi_formats::wording::quoted;

#[derive(clap::Args)]
#[command(next_help_heading = "Packages")]
pub(super) struct PackageArgs {
    /// Plan for this package; repeatable
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
    /// Plan for every package of the workspace, each with the whole budget
    #[arg(long, alias = "all")]
    workspace: bool,
    /// Leave out this package; repeatable
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub(super) manifest_path: Option<PathBuf>,
}

impl PackageArgs {
    pub(super) fn select<'a>(&self, metadata: &'a Metadata) -> Result<Vec<&'a Package>> {
        let members = metadata.workspace_packages();
        for name in self.package.iter().chain(&self.exclude) {
            if !members.iter().any(|member| member.name == *name) {
                let hint = suggestion(name, members.iter().map(|member| member.name.as_str()));
                bail!("the workspace has no package {}; {hint}", quoted(name));
            }
        }

        let is_chosen = |member: &Package| match self.package.as_slice() {
            _ if self.exclude.contains(&member.name) => false,
            _ if self.workspace => true,
            [] => metadata.workspace_default_members.contains(&member.id),
            named => named.contains(&member.name),
        };
        let mut chosen: Vec<&Package> = members.into_iter().filter(|m| is_chosen(m)).collect();
        ensure!(!chosen.is_empty(), "no package is selected");
        chosen.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(chosen)
    }
}

/// The arguments that make cargo build `package` alone. Its name and version would not do, since
/// a dev-dependency may bring in its own published copy.
pub(super) fn selector(package: &Package, metadata: &Metadata) -> Vec<OsString> {
    let (manifest, here) = (package.manifest_path.as_std_path(), env::current_dir());
    let manifest = manifest
        .strip_prefix(here.unwrap_or_default())
        .unwrap_or(manifest);
    let mut words = Vec::new();
    if manifest != Path::new("Cargo.toml") {
        words.extend(["--manifest-path".into(), manifest.into()]);
    }
    // The root's manifest stands for the workspace's default members.
    let is_root = package.manifest_path.parent() == Some(&metadata.workspace_root);
    if is_root && metadata.workspace_default_members[..] != [package.id.clone()] {
        words.extend(["--package".into(), package.id.to_string().into()]);
    }
    words
}
