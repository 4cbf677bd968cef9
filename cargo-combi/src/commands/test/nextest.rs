//! Running tests under nextest, and learning its verdicts.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail, ensure};
use combi_formats::records::{Attendance, Manifest};
use serde::Deserialize;

use super::event::{JsonEvent, Stage};
use super::relay::{self, Listener};
use super::verdicts::{Roster, RunnerReport, Verdicts};
use crate::cargo::{self, Argument, CargoArguments, Contents, Runner};
use crate::terminal::output;

pub(super) const FILTERSET: &str = "-E --filterset --filter-expr";

/// With these, nextest takes its binaries from an archive or its settings from an earlier run.
const REUSE: &str = "--archive-file --binaries-metadata --cargo-metadata -R --rerun";

/// The options of `nextest run`, besides cargo's, that `nextest list` needs to see the same tests.
const FOR_LISTING: &str = "--archive-file --archive-format --binaries-metadata --cargo-metadata \
    --workspace-remap --target-dir-remap --build-dir-remap --config-file --user-config-file \
    --tool-config-file -P --profile";

/// The codes of `nextest_metadata::NextestExitCode` that leave something to report.
const NO_TESTS_RUN: i32 = 4;
const RERUN_TESTS_OUTSTANDING: i32 = 5;
const TEST_RUN_FAILED: i32 = 100;
const SETUP_SCRIPT_FAILED: i32 = 105;

/// Whether these arguments keep us from building the binaries ourselves, to read them first.
pub(super) fn reuses_a_build(arguments: &CargoArguments) -> bool {
    let arguments = Argument::of_runner(&arguments.cargo);
    arguments.iter().any(|argument| argument.is(REUSE))
}

/// Whether the user has asked for nextest's JSON on stdout.
pub(super) fn prints_json(arguments: &CargoArguments) -> bool {
    let typed = arguments.clone().take_options("--message-format").pop();
    let format = typed.or_else(|| env::var("NEXTEST_MESSAGE_FORMAT").ok());
    format.is_some_and(|format| format != "human")
}

/// `cargo nextest run`, set to print each test's verdict on stdout. Its usual output is on stderr.
pub(super) fn command(arguments: &CargoArguments) -> Command {
    let mut command = cargo::command();
    command.args(["nextest", "run"]);
    let mut arguments = arguments.clone();
    if !prints_json(&arguments) {
        arguments.take_options("--message-format");
        arguments.take_options("--message-format-version");
        command.args([
            "--message-format",
            "libtest-json-plus",
            "--message-format-version",
            "0.1",
        ]);
        command.env("NEXTEST_EXPERIMENTAL_LIBTEST_JSON", "1");
    }
    command.args(arguments.words());
    command
}

/// Runs `commands`. The `suites` must include each binary that has a run-time matrix.
pub(super) fn run(
    commands: Vec<Command>,
    suites: &[NextestBinary],
    arguments: &CargoArguments,
) -> Result<RunnerReport> {
    let mut output = NextestOutput {
        shows_json: prints_json(arguments),
        verdicts: Verdicts::default(),
        times_run: HashMap::new(),
    };
    let mut statuses = Vec::new();
    for mut command in commands {
        statuses.push(relay::run(&mut command, &mut output)?);
    }
    // One of several commands may find nothing to run, within the user's own filter.
    let is_empty = |status: &ExitStatus| status.code() == Some(NO_TESTS_RUN);
    if !statuses.iter().all(is_empty) {
        statuses.retain(|status| !is_empty(status));
    }
    let mut report = RunnerReport::default();
    statuses
        .into_iter()
        .for_each(|status| report.note_status(status));
    check_started(report.status)?;

    let with_matrices = suites.iter().filter(|suite| suite.has_matrices);
    report.rosters = with_matrices
        .map(|suite| output.roster(suite, suites))
        .collect();
    report.verdicts = output.verdicts;
    Ok(report)
}

fn check_started(status: ExitStatus) -> Result<()> {
    let reason = match status.code() {
        Some(0 | TEST_RUN_FAILED) => return Ok(()),
        Some(NO_TESTS_RUN) => "no test was selected",
        Some(RERUN_TESTS_OUTSTANDING) => "tests of the rerun are outstanding",
        Some(SETUP_SCRIPT_FAILED) => "a setup script did",
        _ => bail!("`cargo nextest run` could not run the tests ({status})"),
    };
    output::note(format_args!("nextest fails because {reason}"));
    Ok(())
}

/// A package's name, and a crate's. nextest's messages tell binaries apart by no more than that.
type CrateKey = (String, String);

struct NextestOutput {
    shows_json: bool,
    verdicts: Verdicts,
    times_run: HashMap<(CrateKey, String), usize>,
}

impl NextestOutput {
    /// Takes in the verdict on `package::binary$test`.
    fn note(&mut self, name: &str, passed: bool) -> Option<()> {
        let (binary, test) = name.split_once('$')?;
        let (package, binary) = binary.split('@').next()?.split_once("::")?;
        let target = (package.to_owned(), binary.replace('-', "_"));
        // nextest appends `#2` to the name of a retried test. But a custom harness may use such a
        // name for real, so record the verdict both with and without the suffix.
        let retried = test
            .rsplit_once('#')
            .filter(|it| it.1.parse::<u32>().is_ok());
        for test in [test].into_iter().chain(retried.map(|it| it.0)) {
            let verdicts = self.verdicts.by_target.entry(target.clone()).or_default();
            let set = if passed {
                &mut verdicts.passed
            } else {
                &mut verdicts.failed
            };
            set.insert(test.to_owned());
            *self
                .times_run
                .entry((target.clone(), test.to_owned()))
                .or_default() += 1;
        }
        Some(())
    }

    fn roster(&self, suite: &NextestBinary, all: &[NextestBinary]) -> Roster {
        let attendance = |(test, case): (&String, &TestCase)| {
            // A library and a binary may have the same name and the same test, and nextest's
            // messages do not tell them apart. So the test counts as run only if it ran once for
            // each binary that has it.
            let holds = |it: &&NextestBinary| {
                it.target() == suite.target() && it.testcases.contains_key(test)
            };
            let times = self.times_run.get(&(suite.target(), test.clone()));
            let attendance = if times.is_some_and(|&it| it >= all.iter().filter(holds).count()) {
                Attendance::Ran
            } else if case.ignored {
                Attendance::Ignored
            } else {
                Attendance::LeftOut
            };
            (test.clone(), attendance)
        };
        let tests = suite.testcases.iter().map(attendance);
        Roster {
            binary: suite.binary_id.clone(),
            crate_name: suite.target().1,
            tests: (suite.status == "listed").then(|| tests.collect()),
        }
    }
}

impl Listener for NextestOutput {
    fn hear(&mut self, line: &str) -> Option<String> {
        let (before, event) = JsonEvent::find(line)?;
        if let JsonEvent::Test {
            event: stage @ (Stage::Ok | Stage::Failed),
            name,
        } = event
        {
            self.note(&name, stage == Stage::Ok);
        }
        (!self.shows_json).then(|| before.to_owned())
    }
}

/// A test binary, as `cargo nextest list` describes it.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct NextestBinary {
    package_name: String,
    binary_id: String,
    binary_name: String,
    binary_path: PathBuf,
    /// `listed`, unless a filter ruled out the whole binary.
    status: String,
    testcases: BTreeMap<String, TestCase>,
    #[serde(skip)]
    pub(super) manifest: Manifest,
    #[serde(skip)]
    has_matrices: bool,
}

#[derive(Deserialize)]
struct TestCase {
    ignored: bool,
}

impl NextestBinary {
    /// Every binary that nextest could run with these arguments, those of an archive included.
    pub(super) fn list(arguments: &CargoArguments) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Listing {
            rust_suites: BTreeMap<String, NextestBinary>,
        }

        let mut kept = Argument::of_runner(&arguments.cargo);
        // Keep the filtersets too. They may exclude binaries built for another platform, which
        // nextest could not start here to list their tests.
        kept.retain(|it| {
            it.is(FOR_LISTING)
                || it.is(FILTERSET)
                || it.clone().for_building(Runner::Nextest).is_some()
        });
        let unpacked = tempfile::tempdir().context("cannot make a temporary directory")?;
        let mut command = cargo::command();
        command.args(["nextest", "list", "--message-format", "json"]);
        if kept.iter().any(|it| it.is("--archive-file")) {
            command.arg("--extract-to").arg(unpacked.path());
        }
        let listed = command
            .args(Argument::join(kept))
            .stdin(Stdio::null())
            .output();
        let listed = listed.context("cannot start cargo")?;
        let stderr = String::from_utf8_lossy(&listed.stderr);
        ensure!(
            listed.status.success(),
            "`cargo nextest list` failed:\n{}",
            stderr.trim_end()
        );

        let listing: Listing = serde_json::from_slice(&listed.stdout)
            .context("cannot read what `cargo nextest list` printed")?;
        let inspect = |mut suite: Self| {
            let contents = Contents::read(&suite.binary_path)?;
            (suite.manifest, suite.has_matrices) = (contents.manifest, contents.has_matrices);
            Ok(suite)
        };
        listing.rust_suites.into_values().map(inspect).collect()
    }

    fn target(&self) -> CrateKey {
        (
            self.package_name.clone(),
            self.binary_name.replace('-', "_"),
        )
    }
}
