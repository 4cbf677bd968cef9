//! Choosing packages as cargo does.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::semver::VersionReq;
use cargo_metadata::{Metadata, Package};
use combi_formats::suggestion;
use combi_formats::text::wording::quoted;
use glob::Pattern;

use super::rules::{self, FeatureRules, RunContext};
use crate::terminal::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Packages")]
pub(super) struct PackageArgs {
    /// Plan for this package: `name`, `name@1.0` or a pattern such as 'net-*'; repeatable
    #[arg(long, short, value_name = "SPEC")]
    package: Vec<String>,
    /// Plan for every package of the workspace, each with the whole budget
    #[arg(long, alias = "all")]
    workspace: bool,
    /// Leave out this package; repeatable
    #[arg(long, value_name = "SPEC")]
    exclude: Vec<String>,
    /// Leave out the packages that have `publish = false`
    #[arg(long, alias = "no-private")]
    ignore_private: bool,
    /// Let a flag name a feature that none of the packages has
    #[arg(long)]
    pub(super) ignore_unknown_features: bool,
    /// The Cargo.toml to start from
    #[arg(long, short, value_name = "PATH")]
    pub(super) manifest_path: Option<PathBuf>,
}

impl PackageArgs {
    pub(super) fn select<'a>(
        &self,
        metadata: &'a Metadata,
        flags: &FeatureRules,
        context: &RunContext<'_>,
    ) -> Result<Vec<&'a Package>> {
        let members = metadata.workspace_packages();
        let absent = |spec: &str| {
            let names = members.iter().map(|member| member.name.as_str());
            let hint = match members
                .iter()
                .find(|it| spec.starts_with(&format!("{}@", it.name)))
            {
                Some(member) => format!("its version is {}", member.version),
                None => suggestion(spec, names),
            };
            format!("the workspace has no package {}; {hint}", quoted(spec))
        };
        let (mut named, mut excluded) = (Vec::new(), Vec::new());
        for spec in &self.package {
            match matching(spec, &members)? {
                found if found.is_empty() => bail!(absent(spec)),
                found => named.extend(found),
            }
        }
        for spec in &self.exclude {
            match matching(spec, &members)? {
                found if found.is_empty() => output::warn(absent(spec)),
                found => excluded.extend(found),
            }
        }

        let mut chosen = match named {
            _ if self.workspace => members,
            named if named.is_empty() => metadata.workspace_default_packages(),
            named => named,
        };
        chosen.retain(|package| !excluded.iter().any(|it| it.id == package.id));
        chosen.sort_by_key(|package| &package.name);
        chosen.dedup_by_key(|package| package.id.clone());
        if self.ignore_private && !chosen.is_empty() {
            chosen.retain(|package| package.publish.as_ref().is_none_or(|to| !to.is_empty()));
            ensure!(
                !chosen.is_empty(),
                "every package is private, with `publish = false` or no `version`, so \
                 `--ignore-private` leaves none"
            );
        }

        let mut wanted = Vec::new();
        for &package in &chosen {
            // Other tools' lists of packages to skip do not apply to a package that is the only one
            // selected, or that the user named with `--package`.
            if chosen.len() > 1
                && !self.package.contains(&package.name)
                && rules::follows_other_tools(package, flags)
                && let Some(key) = rules::skipped_by(package, metadata, context)?
            {
                let name = &package.name;
                output::note(format!("{name}: left out by the manifest's `{key}`"));
            } else {
                wanted.push(package);
            }
        }
        ensure!(!wanted.is_empty(), "no package is selected");
        Ok(wanted)
    }
}

/// The `members` that a pattern or a package ID specification names.
fn matching<'a>(spec: &str, members: &[&'a Package]) -> Result<Vec<&'a Package>> {
    let members = members.iter().copied();
    if !spec.contains("://") && spec.contains(['*', '?', '[', ']']) {
        let pattern = Pattern::new(spec)
            .with_context(|| format!("cannot read the pattern {}", quoted(spec)))?;
        return Ok(members
            .filter(|member| pattern.matches(&member.name))
            .collect());
    }
    Ok(members
        .filter(|member| is_specified_by(member, spec))
        .collect())
}

/// Whether `spec` is `name`, `name@version` or a URL with either after a `#`, as `cargo pkgid` prints.
fn is_specified_by(package: &Package, spec: &str) -> bool {
    let has_version = |version: &str| {
        VersionReq::parse(&format!("={version}")).is_ok_and(|it| it.matches(&package.version))
    };
    let is_named = |spec: &str| match spec.split_once(['@', ':']) {
        Some((name, version)) => *package.name == name && has_version(version),
        None => *package.name == spec,
    };
    if !spec.contains("://") {
        return is_named(spec);
    }
    let (url, fragment) = split_url(spec);
    url == split_url(&package.id.repr).0
        && fragment.is_none_or(|it| is_named(it) || has_version(it))
}

fn split_url(spec: &str) -> (&str, Option<&str>) {
    let spec = spec.trim_start_matches("path+");
    spec.split_once('#')
        .map_or((spec, None), |(url, fragment)| (url, Some(fragment)))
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
    // Given the root's manifest, cargo builds the workspace's default members, so name this one.
    let is_root = package.manifest_path.parent() == Some(&metadata.workspace_root);
    if is_root && metadata.workspace_default_members[..] != [package.id.clone()] {
        words.extend(["--package".into(), package.id.to_string().into()]);
    }
    words
}
