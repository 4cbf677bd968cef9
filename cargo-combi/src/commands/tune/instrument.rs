//! Building the tests with coverage counters, apart from the usual build.
//!
//! Stable cargo cannot give a compiler flag to only some packages, and `RUSTFLAGS` would replace
//! the user's own. So this program is cargo's `RUSTC_WRAPPER`, and adds the flag itself.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use combi_formats::records::control::MEASURED;
use combi_formats::variables;
use serde::{Deserialize, Serialize};

use crate::cargo;
use crate::cargo::{Build, CargoArguments};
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

/// What the wrapper is told, through a variable.
#[derive(Serialize, Deserialize)]
struct Request {
    packages: Vec<String>,
    /// The user's own wrapper, which ours calls in turn.
    wrapper: Option<OsString>,
}

/// A build that instruments the workspace's packages and these `dependencies`. Instrumented build
/// scripts and macros write their counters into `discarded`.
pub(super) fn build(
    arguments: CargoArguments,
    dependencies: &[String],
    discarded: &Path,
) -> Result<Build> {
    let workspace = cargo::metadata(arguments.path("-m --manifest-path").as_deref())?;
    let members = workspace.packages.iter().map(|it| it.name.to_string());
    let request = Request {
        packages: members
            .filter(|name| !COMBI_PACKAGES.contains(&name.as_str()))
            .chain(dependencies.iter().cloned())
            .collect(),
        wrapper: env::var_os("RUSTC_WRAPPER").filter(|it| !it.is_empty()),
    };
    let usual = arguments.path("--target-dir");
    let target = path::absolute(usual.unwrap_or(workspace.target_directory.into()))?;
    let target = target.join("combi-tune");
    let target = target
        .to_str()
        .context("the target directory is not UTF-8")?;

    let mut build = Build::new(arguments)
        .option("--target-dir", target)
        .option(
            "--config",
            &format!("build.build-dir={}", toml_string(target)),
        )
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env(MEASURED, serde_json::to_string(&request)?)
        .env(PROFILE_FILE, discarded.join("%p.profraw"))
        .env(variables::FREEZE, "1");
    // A kept plan applies only to the plan as it is written.
    for variable in [variables::BUDGET, variables::ROUND, variables::STRENGTH] {
        build = build.env(variable, "");
    }
    // Cargo does not see the wrapper's flag. An unusual setting makes it keep the instrumented
    // build of a dependency apart from the plain one. Every profile inherits from one of these two.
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

/// Refuses a name that is not in the lock file, of which the build only warns.
pub(super) fn check_dependency(name: &str, package_dir: &Path) -> Result<()> {
    let mut command = cargo::command();
    let answer = command
        .args(["pkgid", name])
        .current_dir(package_dir)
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
    let request: Request = serde_json::from_str(&env::var(MEASURED).ok()?).ok()?;
    let mut words = request.wrapper.into_iter().chain(env::args_os().skip(1));
    let mut compiler = Command::new(words.next()?);
    compiler.args(words);
    if env::var("CARGO_PKG_NAME").is_ok_and(|name| request.packages.contains(&name)) {
        compiler.arg("-Cinstrument-coverage");
    }
    let status = cargo::run(&mut compiler).inspect_err(|error| output::error(format!("{error:#}")));
    let code = status.ok().and_then(|status| status.code());
    Some(code.map_or(
        ExitCode::FAILURE,
        |code| ExitCode::from(code.min(255) as u8),
    ))
}
