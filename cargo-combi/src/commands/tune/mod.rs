//! `cargo combi tune`: rows chosen by the code that they run, as files for `keep`.
//!
//! 1. The tests are built with coverage counters, by [`reach`](crate::reach).
//! 2. The functions, and the [`callers`] of each matrix, are found. Each [`subject`] gets a [`pool`]
//!    of rows to try.
//! 3. A [`schedule`] shares the time among the pools. Each [`trial`] of a row adds to a [`survey`].
//! 4. From that comes a [`choice`] of rows, which a [`recheck`] holds against chance.
//! 5. What each row reached goes into the [`map`](crate::map), for `test --changed`.
//! 6. To [`conclude`], it prints a [`summary`] or a table of [`gains`], and unless it only checks, it
//!    [`deliver`]s the rows.
//!
//! A row is one combination of a test's values. A subject is a function or a matrix to tune, and
//! its pool is the rows to try. A region is a span of source code that runs as a whole. Tuning
//! looks for the rows that reach the most regions within the test's budget.

mod args;
mod callers;
mod choice;
mod conclude;
mod deliver;
mod gains;
mod pool;
mod recheck;
mod schedule;
mod subject;
mod summary;
mod survey;
mod trial;

use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::command_result::CommandResult;
use crate::function::Function;
use crate::map::{MapTarget, SnapshotDraft};
use crate::reach::{InstrumentedBuild, MeasuredCode, Reach, Strays};
use crate::tables;
use crate::terminal::output;
pub(crate) use args::Args;
use args::TuneRequest;
use conclude::Headway;
use deliver::Keeper;
use gains::GainsTable;
use subject::TuneSubject;
use summary::SubjectFindings;
use survey::Survey;
use trial::Bench;

const ONLY_HELPERS: &str = "all the measured code that ran is in the test's own file, or in other \
     helpers of the tests; if a dependency is under test, add it with `--measure PACKAGE`";

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let request = TuneRequest::try_from(args)?;
    tables::retry_if_stale(|| tune(&request))
}

fn tune(request: &TuneRequest) -> Result<CommandResult> {
    let (settings, start) = (&request.settings, SystemTime::now());
    let map = MapTarget::new(settings.map.as_deref(), &request.arguments)?;
    let build = InstrumentedBuild::new(request.arguments.clone(), &settings.measure)?;
    let strays = Strays::new(&build, start);
    let groups = match &request.test {
        Some(test) => vec![callers::named(test, &build.binaries)?],
        None => callers::all(&build.binaries)?,
    };
    if groups.is_empty() {
        bail!("these targets hold no budgeted function and no matrix; check `-p` and `--features`");
    }
    let mut table = GainsTable::new();
    let subjects = subjects(&groups, request, &mut table)?;
    let functions: Vec<&Function> = groups.iter().flatten().collect();
    let code = MeasuredCode::read(&functions, &build)?;
    let snapshot = SnapshotDraft::new(&build, &code);

    // The first call of `command` for a binary asks cargo how to start it. Do that now, so that it
    // does not count against the time limit.
    for caller in subjects.iter().flat_map(|it| it.callers) {
        caller.binary.command();
    }
    let bench = Bench::new(&code, &strays, settings);
    let mut surveys = schedule::run(&subjects, &bench)?;
    let mut headway = Vec::new();
    for (subject, survey) in subjects.iter().zip(&mut surveys) {
        headway.push(propose(subject, survey, &bench, request)?);
    }
    drop(strays);

    let findings = subjects
        .iter()
        .zip(&surveys)
        .map(|(subject, survey)| SubjectFindings {
            subject,
            survey,
            code: &code,
        });
    let findings: Vec<_> = findings.zip(&headway).collect();
    let measured = findings
        .iter()
        .filter(|it| matches!(it.1, Headway::Proposed(_)));
    let reaches = measured.map(|(it, _)| Reach {
        callers: it.subject.callers,
        profiles: &it.survey.profiles,
    });
    let reaches: Vec<Reach<'_>> = reaches.collect();
    let is_whole = request.test.is_none() && request.arguments.has(&["--workspace"]);
    map.update(snapshot.finish(&reaches), is_whole.then_some(&functions))?;

    if request.check {
        conclude::check(&findings, table, request)
    } else if request.test.is_some() {
        conclude::one(findings[0].0, findings[0].1, request)
    } else {
        conclude::all(
            &findings,
            Keeper::new(&build.workspace_root, &functions),
            table,
        )
    }
}

/// The groups that can be tuned. The others are named in `table`.
fn subjects<'a>(
    groups: &'a [Vec<Function>],
    request: &TuneRequest,
    table: &mut GainsTable,
) -> Result<Vec<TuneSubject<'a>>> {
    let is_named = request.test.is_some();
    let wants_ignored = is_named || request.arguments.has(&["--ignored", "--include-ignored"]);
    let mut subjects = Vec::new();
    for callers in groups {
        let subject = if callers[0].plan.written.ignored && !wants_ignored {
            Err("it has `#[ignore]`, and `-- --include-ignored` was not given".to_owned())
        } else {
            TuneSubject::new(callers, &request.settings)?
        };
        let name = callers::name(callers);
        match subject {
            Ok(subject) => subjects.push(subject),
            Err(reason) if is_named && !request.check => bail!("cannot tune `{name}`: {reason}"),
            Err(reason) => table.add_without_figures(&name, format!("passed over: {reason}")),
        }
    }
    if subjects
        .iter()
        .any(|it| !it.function().plan.compiled_in.is_empty())
    {
        output::note("types and consts are tried only as the present plan combines them");
    }
    Ok(subjects)
}

/// Re-runs doubtful results, and then proposes rows if the survey has enough to go on.
fn propose(
    subject: &TuneSubject<'_>,
    survey: &mut Survey,
    bench: &Bench<'_>,
    request: &TuneRequest,
) -> Result<Headway> {
    let (pool, known) = (&subject.pool.rows, subject.pool.known);
    let ran = survey.findings().len();
    recheck::retry_failures(subject, survey, bench)?;
    if survey.cannot_replay {
        return Ok(Headway::NoCode);
    }
    if !pool[..known].iter().all(|row| survey.has_run(row)) {
        return Ok(Headway::Unfinished);
    }
    if !survey.has_tested_code() && request.test.is_some() && !request.check {
        survey.count_helpers();
        if survey.has_tested_code() {
            output::warn(ONLY_HELPERS);
        }
    }
    if !survey.has_tested_code() {
        return Ok(Headway::NoCode);
    }
    // If the time limit cut this check short, it may have stopped `tune` a little sooner. The check
    // must not fail over rows that `tune` never tried. So ignore the regions reached by the later
    // half of the sampled rows that ran. Their failures still count.
    if request.check && ran < pool.len() {
        survey.forget_regions_of(&pool[known.midpoint(ran.max(known))..]);
    }
    let proposal = recheck::steady_proposal(subject, survey, bench, request.fresh, request.check)?;
    Ok(Headway::Proposed(proposal))
}
