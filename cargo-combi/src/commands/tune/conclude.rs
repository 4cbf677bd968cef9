//! What the command does with its findings: tune one function, tune them all, or only check.

use anyhow::{Result, bail, ensure};
use combi_core::Row;
use combi_formats::hint::Invocation;
use combi_formats::records::Overrides;
use combi_formats::text::wording::count;

use super::args::TuneRequest;
use super::choice::{self, Proposal};
use super::deliver::{self, Keeper};
use super::gains::GainsTable;
use super::summary::SubjectFindings;
use crate::command_result::CommandResult;
use crate::terminal::{interrupt, output, shortened};

const NO_CODE: &str = "no measured code ran. Only the workspace's own packages are measured, and not \
     the test itself; add the dependency under test with `--measure PACKAGE`";

const NO_PASS: &str = "no row passed, so there is nothing to choose from";

const NO_REPLAY: &str = "the matrix did not run the row that was asked for. Its labels must be the \
     same in every run, and its test must reach it when it runs alone";

const FORBID: &str = "Tuning cannot drop such a row where it has a note, or where the plan needs it \
     for a pin, a value or a pair. Rule it out with `forbid`, since it counts as coverage.";

/// How far tuning got with one subject, which is a function or a matrix.
pub(super) enum Headway {
    /// The time ran out before its present rows had all run.
    Unfinished,
    /// No row passed and ran code under test.
    NoCode,
    Proposed(Proposal),
}

/// Tunes the one function that the user named.
pub(super) fn one(
    findings: SubjectFindings<'_>,
    headway: &Headway,
    request: &TuneRequest,
) -> Result<CommandResult> {
    let has_failures = findings.survey.failures().next().is_some();
    let mut rows: &[Row] = findings.subject.present_rows();
    match headway {
        Headway::Unfinished => {
            show(findings.failures(rows));
            bail!("{}, so nothing is written", unfinished(findings));
        }
        Headway::NoCode if has_failures => output::error(no_code(findings)),
        Headway::NoCode => bail!(no_code(findings)),
        Headway::Proposed(proposal) => {
            rows = &proposal.rows;
            show(findings.comparison(proposal)?);
            show(findings.idle_factors());
            warn_of_idle_rows(findings, rows);
            deliver::to_output(findings.subject, rows, request.settings.output.is_some())?;
        }
    }
    show(findings.failures(rows));
    Ok(CommandResult::failed_if(has_failures))
}

/// Tunes every subject that gains by it, and brings every kept file up to date.
pub(super) fn all(
    subjects: &[(SubjectFindings<'_>, &Headway)],
    mut keeper: Keeper,
    mut table: GainsTable,
) -> Result<CommandResult> {
    let (mut has_failures, mut unwritten) = (false, 0);
    for &(findings, headway) in subjects {
        let SubjectFindings {
            subject, survey, ..
        } = findings;
        has_failures |= survey.failures().next().is_some();
        let mut rows = subject.present_rows();
        match headway {
            Headway::Unfinished => {
                unwritten += 1;
                table.add_without_figures(
                    &subject.name,
                    format!("not tuned: {}", unfinished(findings)),
                );
            }
            Headway::NoCode => pass_over(findings, &mut table),
            Headway::Proposed(proposal) => {
                let mut result = "unchanged".to_owned();
                if subject.table.is_some() || proposal.is_better() {
                    rows = &proposal.rows;
                    result = keeper.keep(subject, rows).unwrap_or_else(|error| {
                        unwritten += 1;
                        output::error(format!("{error:#}"));
                        "not written".to_owned()
                    });
                }
                table.add(
                    subject,
                    survey,
                    proposal,
                    &(result + &shortfall(findings, proposal)?),
                );
                warn_of_idle_rows(findings, rows);
            }
        }
        show(findings.failures(rows));
    }
    output::print(&table.render())?;
    ensure!(
        unwritten == 0 || has_failures,
        "{} could not be tuned, and nothing is written for {}",
        count(unwritten, "function"),
        if unwritten == 1 { "it" } else { "them" }
    );
    Ok(CommandResult::failed_if(has_failures))
}

/// Fails if a row fails, or if tuning would improve a plan. It writes nothing.
pub(super) fn check(
    subjects: &[(SubjectFindings<'_>, &Headway)],
    mut table: GainsTable,
    request: &TuneRequest,
) -> Result<CommandResult> {
    let (mut has_failed, mut stale) = (false, Vec::new());
    for &(findings, headway) in subjects {
        let SubjectFindings {
            subject, survey, ..
        } = findings;
        let has_failures = survey.failures().next().is_some();
        has_failed |= has_failures;
        show(findings.failures(subject.present_rows()));
        match headway {
            Headway::Unfinished => {
                has_failed = true;
                table.add_without_figures(
                    &subject.name,
                    format!("not checked: {}", unfinished(findings)),
                );
            }
            Headway::NoCode => pass_over(findings, &mut table),
            Headway::Proposed(proposal) => {
                let fault = staleness(findings, proposal);
                stale.extend(fault.map(|_| subject));
                let result = fault.unwrap_or(if has_failures { "rows fail" } else { "ok" });
                table.add(
                    subject,
                    survey,
                    proposal,
                    &(result.to_owned() + &shortfall(findings, proposal)?),
                );
            }
        }
    }
    output::print(&table.render())?;
    if let Some(first) = stale.first() {
        let mut words = vec!["tune".to_owned()];
        match (&request.test, first.function().keep_file()) {
            (Some(_), Some(file)) => {
                let file = shortened(&file).display().to_string();
                words.extend([first.name.clone(), "--output".to_owned(), file]);
            }
            _ => words.push("--all".to_owned()),
        }
        words.extend(request.settings.words());
        // `--all` implies `--workspace`.
        let arguments = request.arguments.words();
        let arguments = arguments.filter(|word| request.test.is_some() || *word != "--workspace");
        let hint = Invocation::current(arguments).hint(Overrides::default(), &words);
        let functions = count(stale.len(), "function");
        output::error(format!(
            "tuning is out of date for {functions}; run: {hint}"
        ));
    }
    ensure!(!interrupt::is_interrupted(), "the check was interrupted");
    Ok(CommandResult::failed_if(has_failed || !stale.is_empty()))
}

/// Prints what tuning would improve in a plan. Returns a short reason if the plan is out of date.
fn staleness(findings: SubjectFindings<'_>, proposal: &Proposal) -> Option<&'static str> {
    let subject = findings.subject;
    let planned = subject.callers.iter().flat_map(|it| subject.rows_of(it));
    let planned: Vec<Row> = planned.cloned().collect();
    if !proposal.is_better() {
        warn_of_idle_rows(findings, &planned);
        let lacks_file = subject.table.is_some() && !subject.is_kept();
        return match (subject.has_conflict(), lacks_file) {
            (true, _) => Some("its file has a merge conflict"),
            (_, true) => Some("its file does not exist"),
            _ => None,
        };
    }
    show(findings.idle_rows(&planned));
    if !proposal.reaches_more() {
        return Some("a row tests nothing");
    }
    let title = format!("`{}` misses code that tuning would reach, in", subject.name);
    show(findings.places(&title, &proposal.new_regions(findings.survey)));
    Some("misses code")
}

/// Text to append to the subject's result if its plan misses code that some tried row reached.
/// Otherwise it is empty.
fn shortfall(findings: SubjectFindings<'_>, proposal: &Proposal) -> Result<String> {
    let SubjectFindings {
        subject, survey, ..
    } = findings;
    let reached = proposal
        .regions
        .len()
        .max(survey.planned_regions.count_ones(..));
    if reached >= survey.reachable() {
        return Ok(String::new());
    }
    let budget = choice::budget_for_regions(subject, survey)?;
    Ok(if budget > proposal.rows.len() {
        format!("; a budget of {budget} would reach all")
    } else {
        "; `min_coverage` leaves no room for the rest".to_owned()
    })
}

fn warn_of_idle_rows(findings: SubjectFindings<'_>, rows: &[Row]) {
    let lines = findings.idle_rows(rows);
    if !lines.is_empty() {
        output::warn(format!("{}\n{FORBID}", lines.join("\n")));
    }
}

fn pass_over(findings: SubjectFindings<'_>, table: &mut GainsTable) {
    let reason = match no_code(findings) {
        NO_CODE => "it tests no code of the workspace",
        reason => reason,
    };
    table.add_without_figures(&findings.subject.name, format!("passed over: {reason}"));
}

fn no_code(findings: SubjectFindings<'_>) -> &'static str {
    let (survey, pool) = (findings.survey, &findings.subject.pool.rows);
    if survey.cannot_replay {
        NO_REPLAY
    } else if survey.idle_among(pool).is_empty() {
        NO_PASS
    } else {
        NO_CODE
    }
}

fn unfinished(findings: SubjectFindings<'_>) -> String {
    let pool = &findings.subject.pool;
    let known = &pool.rows[..pool.known];
    let ran = known
        .iter()
        .filter(|it| findings.survey.has_run(it))
        .count();
    let advice = if interrupt::is_interrupted() {
        ""
    } else {
        " within the --time-limit"
    };
    format!(
        "only {ran} of its {} ran{advice}",
        count(known.len(), "present row")
    )
}

fn show(lines: Vec<String>) {
    lines.iter().for_each(output::summary);
}
