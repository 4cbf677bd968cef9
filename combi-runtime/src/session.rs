//! The state of this process, from start-up to exit: the functions that it contains, and the rows
//! that it has run.
//!
//! Both are written to the run's records. A *manifest* lists functions and their plans, and the
//! *journal* logs each row as it starts and ends.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::{env, mem};

use combi_formats::records::control;
use combi_formats::records::store::{self, Destination, Recorder};
use combi_formats::records::{
    BinaryName, Declared, Event, Journal, Manifest, ModuleBudget, RowResult,
};

use crate::summary::TestsEnded;
use crate::{at_exit, runner, summary};

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

#[derive(Default)]
struct Session {
    /// The directory of the package, when it was compiled.
    package: Option<&'static str>,
    /// What has registered, and is not yet declared in the records.
    newcomers: Registered,
    declared: Vec<Registered>,
    /// Manifests made while tests ran, such as a matrix's. The first `manifests_written` of them
    /// are already on disk.
    manifests: Vec<Manifest>,
    manifests_written: usize,
    /// The summary reads this copy, so that it does not depend on the disk.
    journal: Journal,
    disk: Disk,
}

/// Functions with their digests, and module budgets. They are not yet a manifest, because under
/// nextest every row is a process, and only the first of those needs to write one.
#[derive(Default)]
struct Registered {
    functions: Vec<(Declared<'static>, u64)>,
    modules: Vec<ModuleBudget>,
}

impl Registered {
    fn file_name(&self) -> String {
        Manifest::file_name_for(self.functions.iter().map(|it| it.1), &self.modules)
    }

    fn manifest(&self) -> Manifest {
        let functions: Vec<_> = self.functions.iter().map(|it| it.0).collect();
        Manifest::new(&functions, self.modules.clone())
    }
}

#[derive(Default)]
enum Disk {
    #[default]
    Unopened,
    Open(Destination, Recorder),
    /// There is nowhere to write, or writing failed.
    Off,
}

/// Makes this process part of a run, even if it comes to record nothing else.
pub(crate) fn begin() {
    with(Session::prepare_for_exit);
}

/// Makes a function known, whether or not any of its rows will run.
pub(crate) fn register_function(function: Declared<'static>, digest: u64) {
    with(|session| {
        session.newcomers.functions.push((function, digest));
        session.prepare_for_exit();
    });
}

pub(crate) fn register_module(module: ModuleBudget) {
    with(|session| {
        session.newcomers.modules.push(module);
        session.prepare_for_exit();
    });
}

/// Makes known the directory of the package that is being compiled.
pub fn register_package(directory: Option<&'static str>) {
    with(|session| session.package = session.package.or(directory));
}

/// Adds what becomes known only while tests run.
pub(crate) fn declare(manifest: Manifest) {
    with(|session| {
        session.manifests.push(manifest);
        // A custom harness plans its matrix even to list the rows, which must not begin a run.
        if runner::runs_tests() {
            session.write_manifests();
        }
    });
}

pub(crate) fn record(event: Event) {
    with(|session| session.record(event));
}

fn with(work: impl FnOnce(&mut Session)) {
    if runner::IS_HOSTED {
        work(lock().get_or_insert_with(|| {
            at_exit::call(|code| lock().iter_mut().for_each(|session| session.close(code)));
            mark_output(control::OutputMark::Begin);
            Session::default()
        }));
    }
}

/// Shows the command which part of cargo's output is this binary's.
fn mark_output(mark: control::OutputMark) {
    let is_cargo_s = || runner::is_test_binary() && runner::runs_tests() && !runner::is_forked();
    if control::wants_output_marks() && is_cargo_s() {
        // Not `println!`, which the harness may capture.
        let _ = io::stdout().write_all(mark.line(&runner::binary_stem()).as_bytes());
    }
}

fn lock() -> MutexGuard<'static, Option<Session>> {
    SESSION.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// Opens the records now on Windows. Finding their place can start cargo, which the exit hook
    /// must not do there, and the hook is the first to write if no row runs.
    fn prepare_for_exit(&mut self) {
        if cfg!(windows) && runner::runs_tests() && !runner::is_forked() {
            self.write(|_| Ok(()));
        }
    }

    fn record(&mut self, event: Event) {
        self.write_manifests();
        self.write(|recorder| recorder.append(&event));
        self.journal.apply(event);
    }

    /// Completes the records and prints the summary.
    fn close(&mut self, exit_code: Option<i32>) {
        if self.journal.rows.is_empty() && !runner::runs_tests() {
            return self.leave_manifests();
        }
        // The parent records a forked row. Records of the child's would be a run of their own.
        if self.journal.rows.is_empty() && runner::is_forked() {
            return;
        }
        self.write_manifests();
        // Under `cargo combi` the exit code is not used. The command gets each test's result from
        // the runner's output, which works on every system.
        let ended = match exit_code {
            _ if control::is_commanded() => TestsEnded::Unknown,
            // Exit code 0 means that all passed only on the main thread. On another thread, a test
            // has cut the run short with `process::exit`.
            Some(0) if thread::current().name() == Some("main") => TestsEnded::AllPassed,
            Some(_) => TestsEnded::Badly,
            None => TestsEnded::Unknown,
        };
        self.confirm_rows(ended);
        let is_final = !control::is_commanded() && !runner::will_be_retried();
        if exit_code == Some(runner::TESTS_FAILED) && is_final {
            self.record(Event::RunFailed);
        }
        self.write(Recorder::close);
        mark_output(control::OutputMark::End);

        // nextest runs each row in a process of its own, so a summary of that process would
        // mislead.
        if !control::is_commanded() && !runner::is_one_test_of_nextest() {
            let mut manifests: Vec<_> = self.declared.iter().map(Registered::manifest).collect();
            manifests.append(&mut self.manifests);
            let text = summary::render(&manifests, &self.journal, ended);
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    /// For a binary that was only asked to list its tests: adds its manifests to the run of
    /// `cargo combi`, so that the report knows of its functions.
    fn leave_manifests(&self) {
        if control::is_commanded()
            && let Some(destination) = Destination::of_this_process(self.package)
        {
            for manifest in self.manifests.iter().chain([&self.newcomers.manifest()]) {
                store::leave_manifest(&destination, manifest);
            }
        }
    }

    /// Records as passed the matrix rows that await their test's result, where this process knows
    /// enough to do so.
    fn confirm_rows(&mut self, ended: TestsEnded) {
        // If a row of a matrix failed, that explains why its test failed, so the matrix's other
        // completed rows count as passed.
        let rows = &self.journal.rows;
        let failed = rows.iter().filter(|it| it.outcome.is_failure());
        let failed: HashSet<&str> = failed.map(|it| &*it.key.path).collect();
        let is_cleared = |row: &&RowResult| {
            row.awaits_test && (ended == TestsEnded::AllPassed || failed.contains(&*row.key.path))
        };
        let passed: Vec<_> = rows
            .iter()
            .filter(is_cleared)
            .map(RowResult::confirmed)
            .collect();
        for row in passed {
            self.record(Event::Finished(row));
        }
    }

    fn write_manifests(&mut self) {
        let new = mem::take(&mut self.newcomers);
        if !new.functions.is_empty() || !new.modules.is_empty() {
            self.write(|it| it.declare_lazily(new.file_name(), || new.manifest().to_string()));
            self.declared.push(new);
        }
        let manifests = mem::take(&mut self.manifests);
        for manifest in &manifests[self.manifests_written..] {
            self.write(|recorder| recorder.declare(manifest));
        }
        (self.manifests_written, self.manifests) = (manifests.len(), manifests);
    }

    /// Writes to the run's records. A failure prints one warning and stops the recording, but never
    /// fails a test.
    fn write(&mut self, write: impl FnOnce(&mut Recorder) -> io::Result<()>) {
        if let Disk::Unopened = self.disk {
            self.disk = Destination::of_this_process(self.package).map_or(Disk::Off, open);
        }
        if let Disk::Open(destination, recorder) = &mut self.disk
            && let Err(error) = write(recorder)
        {
            self.disk = give_up(destination, &error);
        }
    }
}

fn open(destination: Destination) -> Disk {
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let opened = Recorder::open(&destination).and_then(|mut recorder| {
        recorder.append(&Event::Binary(BinaryName {
            stem: runner::binary_stem(),
            package,
        }))?;
        Ok(recorder)
    });
    match opened {
        Ok(recorder) => Disk::Open(destination, recorder),
        Err(error) => give_up(&destination, &error),
    }
}

fn give_up(destination: &Destination, error: &io::Error) -> Disk {
    store::note_unrecorded(&destination.directory);
    // Not `eprintln!`, which the harness would capture and hide.
    let warning = format!(
        "combi: warning: cannot write run records to {}: {error}; set COMBI_DIR to another place\n",
        destination.directory.display()
    );
    let _ = io::stderr().write_all(warning.as_bytes());
    Disk::Off
}
