//! The platforms that cargo builds for, and which `cfg` conditions hold on them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::cargo_platform::Cfg;

use super::arguments::CargoArguments;
use super::config::CargoConfig;

pub(crate) struct TargetPlatform {
    /// Such as `x86_64-unknown-linux-gnu`.
    pub(crate) triple: String,
    pub(crate) cfg: Vec<Cfg>,
    pub(crate) is_host: bool,
}

impl TargetPlatform {
    /// Those of `--target`, or else of `build.target`, or else this machine's.
    pub(crate) fn all_of(arguments: &CargoArguments) -> Result<Vec<Self>> {
        let config = CargoConfig::load(arguments);
        let version = ask_rustc(&config, &["-vV"])?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc does not name its host")?;

        let choices = [arguments.values("--target"), config.build_targets()];
        let chosen = choices.into_iter().find(|triples| !triples.is_empty());
        let mut platforms = Vec::new();
        for mut triple in chosen.unwrap_or_else(|| vec![host.to_owned()]) {
            if triple == "host-tuple" {
                triple = host.to_owned();
            }
            let cfg = ask_rustc(&config, &["--print=cfg", "--target", &triple])?;
            platforms.push(Self {
                cfg: cfg.lines().flat_map(str::parse).collect(),
                is_host: triple == host,
                triple,
            });
        }
        Ok(platforms)
    }
}

fn ask_rustc(config: &CargoConfig, arguments: &[&str]) -> Result<String> {
    let output = Command::new(config.rustc()).args(arguments).output();
    let output = output.context("cannot start rustc")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let reason = errors.trim().trim_start_matches("error: ");
    ensure!(output.status.success(), "rustc: {reason}");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
