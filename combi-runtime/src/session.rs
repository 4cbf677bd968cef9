//! What this process holds and has run, from start-up to exit.

use std::collections::HashSet;
use std::io::{self, Write};
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use combi_formats::records::control;
use combi_formats::records::store::{self, Destination, Recorder};
use combi_formats::records::{
    Declared, Event, Journal, Manifest, ModuleBudget, Outcome, RowResult,
};

use crate::failures::Verdicts;
use crate::{at_exit, runner, summary};

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

#[derive(Default)]
struct Session {
    /// The directory of the package, when it was compiled.
    package: Option<&'static str>,
    /// What has registered, and is not yet declared in the records.
    newcomers: Registered,
    declared: Vec<Registered>,
    /// What became known only while tests ran, and how many of them are in the records.
    manifests: Vec<Manifest>,
    manifests_written: usize,
    /// The rows of matrices that wait on their tests' verdicts.
    awaiting: Vec<(Thread, RowResult, Awaits)>,
    /// The summary reads this copy, so that it does not depend on the disk.
    journal: Journal,
    disk: Disk,
}

/// What a test's verdict may still make of an unconfirmed row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Awaits {
    /// The row got to its end, and passes if its test does.
    Pass,
    /// The loop was left at this row, which fails if that was by returning an error.
    Error,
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
    with(|_| {});
}

/// Makes a function known, whether or not any of its rows will run.
pub(crate) fn register_function(function: Declared<'static>, digest: u64) {
    with(|session| session.newcomers.functions.push((function, digest)));
}

pub(crate) fn register_module(module: ModuleBudget) {
    with(|session| session.newcomers.modules.push(module));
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

/// Records an unconfirmed row, to be settled at exit by how this thread's test ended.
pub(crate) fn record_awaiting(result: RowResult, awaits: Awaits) {
    with(|session| {
        session.record(Event::Finished(result.clone()));
        session.awaiting.push((thread::current(), result, awaits));
    });
}

pub(crate) fn has_failed(path: &str, values: &[usize]) -> bool {
    let session = lock();
    let mut rows = session.iter().flat_map(|session| &session.journal.rows);
    rows.any(|it| it.outcome == Outcome::Failed && it.key.path == path && it.key.values == values)
}

fn with(work: impl FnOnce(&mut Session)) {
    if runner::IS_HOSTED {
        work(lock().get_or_insert_with(|| {
            at_exit::call(|code| lock().iter_mut().for_each(|session| session.close(code)));
            Session::default()
        }));
    }
}

fn lock() -> MutexGuard<'static, Option<Session>> {
    SESSION.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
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
        self.write_manifests();
        self.settle_awaiting(exit_code);
        // The command has the runner's own verdict, which allows for retries.
        let is_final = !control::is_commanded() && !runner::will_be_retried();
        if exit_code == Some(runner::TESTS_FAILED) && is_final {
            self.record(Event::RunFailed);
        }
        self.write(Recorder::close);

        // One test of nextest sees one row of a function, so its summary would mislead.
        if !control::is_commanded() && !runner::is_one_test_of_nextest() {
            let mut manifests: Vec<_> = self.declared.iter().map(Registered::manifest).collect();
            manifests.append(&mut self.manifests);
            let text = summary::render(&manifests, &self.journal);
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    /// Tells the command's run what a binary holds that was only listed.
    fn leave_manifests(&self) {
        if control::is_commanded()
            && let Some(destination) = Destination::of_this_process(self.package)
        {
            for manifest in self.manifests.iter().chain([&self.newcomers.manifest()]) {
                store::leave_manifest(&destination, manifest);
            }
        }
    }

    fn settle_awaiting(&mut self, exit_code: Option<i32>) {
        if self.awaiting.is_empty() {
            return;
        }
        let mut verdicts = Verdicts::at_exit(exit_code);
        // In a run that failed, a loop that was left early may have been left by `?`.
        for (thread, ..) in self.awaiting.iter().filter(|it| it.2 == Awaits::Error) {
            verdicts.doubt(thread);
        }
        let returned_error = matches!(verdicts, Verdicts::SoleTestFailed { panicked: false });
        // A matrix with a failed row is not complete anyway, and that row explains its test's failure.
        let failed = self
            .journal
            .rows
            .iter()
            .filter(|it| it.outcome.is_failure());
        let mut failed: HashSet<String> = failed.map(|it| it.key.path.clone()).collect();
        for (thread, mut result, awaits) in mem::take(&mut self.awaiting).into_iter().rev() {
            let path = &result.key.path;
            (result.outcome, result.note) = match awaits {
                Awaits::Error if returned_error => {
                    failed.insert(path.clone());
                    (Outcome::Failed, "the test returned a failure".to_owned())
                }
                Awaits::Pass if verdicts.passed(&thread) || failed.contains(path) => {
                    (Outcome::Passed, String::new())
                }
                _ => continue,
            };
            self.record(Event::Finished(result));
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

    /// Writes to the run's records. A failure costs one warning, and never a test.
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
    match Recorder::open(&destination) {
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
