//! The reasons not to replace a file of kept rows.
//!
//! The *users* of a file are the functions that share it: one budgeted function, or all the callers
//! of one matrix.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::SystemTime;

use anyhow::{Error, Result, bail, ensure};
use combi_core::Row;
use combi_formats::table::Table;

use super::replan;
use super::sides::FileSides;
use crate::function::Function;
use crate::source::NamedTable;
use crate::terminal::{output, shortened};

/// The tests were built from another version of this file than the one on disk.
#[derive(Debug)]
struct StaleBuild(PathBuf);

impl fmt::Display for StaleBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = shortened(&self.0).display();
        write!(
            f,
            "{file} has changed since the tests read it, so it is left as it is; run the command again"
        )
    }
}

impl std::error::Error for StaleBuild {}

/// Runs `work`, which builds the tests and opens their files. If cargo had missed a change to one of
/// those, it runs `work` once more, and this time cargo will build again.
pub(crate) fn retry_if_stale<T>(work: impl Fn() -> Result<T>) -> Result<T> {
    match work() {
        Err(error) if error.is::<StaleBuild>() => work(),
        result => result,
    }
}

/// Refuses a file that is some function's `candidates`, or that only another function keeps.
pub(super) fn check_owner(function: &Function, path: &Path) -> Result<()> {
    let file = shortened(path).display();
    let check_candidates = |function: &Function| {
        ensure!(
            !function.has_candidates_in(path),
            "refusing to replace {file}, which holds the `candidates` of `{}`; name another file",
            function.name()
        );
        Ok(())
    };
    check_candidates(function)?;
    if function.keeps(path) {
        return Ok(());
    }
    for other in Function::all_in(slice::from_ref(&function.binary))? {
        check_candidates(&other)?;
        ensure!(
            !other.keeps(path),
            "refusing to replace {file}, which holds the rows that `{}` keeps; name another file",
            other.name()
        );
    }
    // The owner may also be a matrix, or be in another test binary.
    if path.is_file() {
        for table in NamedTable::all_around(&function.binary.package_dir)? {
            let named = table.path.map(|it| table.package_dir.join(it));
            ensure!(
                !named.is_some_and(|it| output::is_same_file(&it, path)),
                "refusing to replace {file}, which a test in {} uses for its rows; name another file",
                shortened(&table.source).display()
            );
        }
    }
    Ok(())
}

/// Fails if the list of users may be incomplete because a test run ended early, or if they have
/// different factors or values.
pub(super) fn check_users_agree(users: &[&Function], path: &Path) -> Result<()> {
    for user in users {
        ensure!(
            !user.is_from_short_run,
            "the tests of {} stopped before their end, so `{}` may have callers that were not \
             seen, and {} is left as it is; mend the test that crashes, or leave it out with \
             `-- --skip NAME`",
            user.binary.crate_name,
            user.name(),
            shortened(path).display()
        );
        if user.plan.names != users[0].plan.names {
            return Err(disagreement(users[0], user, path, "have different values"));
        }
    }
    Ok(())
}

/// Fails if some user would run different rows even with `rows` in the file. The users would then
/// keep undoing each other's changes to it.
pub(super) fn check_users_would_run(users: &[&Function], rows: &[Row], path: &Path) -> Result<()> {
    let first = users[0];
    for &user in &users[1..] {
        let (ours, theirs) = (&first.plan, &user.plan);
        let plans_alike = ours.model == theirs.model
            && ours.written.budget == theirs.written.budget
            && ours.written.pins == theirs.written.pins
            && ours.expectations == theirs.expectations;
        if !plans_alike && theirs.rows != rows && !replan::would_run(user, rows)? {
            return Err(disagreement(first, user, path, "need different rows"));
        }
    }
    Ok(())
}

fn disagreement(one: &Function, other: &Function, path: &Path, how: &str) -> Error {
    Error::msg(format!(
        "`{}` and `{}` share {}, but they {how}; give each a file of its own",
        one.name(),
        other.name(),
        shortened(path).display()
    ))
}

/// Fails if the tests were built from another version of the file than the one on disk.
///
/// Cargo goes by a file's time, so it misses one that was moved or restored with an old time, or
/// saved during the build. Giving the file a new time makes the next build read it.
pub(super) fn check_builds_have_read(
    users: &[&Function],
    path: &Path,
    sides: &FileSides,
) -> Result<()> {
    // The build takes a file with a conflict for a missing one.
    let expected = sides
        .only()
        .map_or_else(|| Table::default().fingerprint(), Table::fingerprint);
    let is_stale = |user: &&Function| {
        let read = user.plan.kept_file.fingerprint.as_ref();
        user.keeps(path) && read != Some(&expected)
    };
    if users.iter().any(is_stale) {
        // If this fails, the next build is refused too, which is safe.
        let file = File::options().append(true).open(path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        bail!(StaleBuild(path.to_owned()));
    }
    Ok(())
}
