//! `cargo combi tune`: rows chosen by the code that they run, as a file for `keep`.
//!
//! It [`instrument`]s the build, draws a [`pool`] of rows, runs them in a [`survey`] of their
//! [`regions`], makes its [`choice`], and prints a [`summary`].

mod args;
mod choice;
mod instrument;
mod pool;
mod regions;
mod summary;
mod survey;

use std::fs::File;

use anyhow::{Context, Result, ensure};
use combi_core::{Budget, Row};
use combi_formats::records::{OriginTarget, unraw};
use combi_formats::text::wording::count;

use crate::function::{Function, Patience};
use crate::tables::{self, Dialect};
use crate::terminal::{interrupt, output};
use crate::verdict::Verdict;
pub(crate) use args::Args;
use args::Settings;
use choice::Choice;
pub(crate) use instrument::wrap_compiler_if_asked;
use pool::Pool;
use regions::{RegionMap, SourceFunction};
use summary::Summary;
use survey::{Survey, Surveyor};

const NO_CODE: &str = "no measured code ran. Only the workspace's own packages are measured, and not \
     the test itself; add the dependency under test with `--measure PACKAGE`";

const ONLY_HELPERS: &str = "all the measured code that ran is in the test's own file; if a \
     dependency is under test, add it with `--measure PACKAGE`";

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let ((test, mut arguments), mut settings) = (args.function.split(), args.settings);
    settings.take_from(&mut arguments)?;
    let discarded = tempfile::tempdir().context("cannot make a temporary directory")?;
    let build = instrument::build(arguments, &settings.measure, discarded.path())?;
    let function = Function::find(&test, &build)?;
    check(&function, &settings)?;
    let (name, plan) = (function.name(), &function.plan);
    let budget = settings.budget.or(plan.written.budget).unwrap_or_default();
    let choice = Choice::new(plan, budget, settings.seed.unwrap_or(0))
        .with_context(|| format!("cannot tune `{name}`"))?;
    let map = RegionMap::read(&function.binary.executable, |it| {
        !is_test_code(it, &function)
    })?;
    ensure!(!map.regions.is_empty(), NO_CODE);

    let pool = Pool::new(&function, &choice.space, &choice.options, settings.pool())?;
    let survey = run_pool(&function, &map, &pool, &settings)?;
    let summary = Summary {
        function: &function,
        space: &choice.space,
        map: &map,
        survey: &survey,
        is_whole: pool.is_whole && survey.results.len() == pool.rows.len(),
    };
    let has_failures = survey.failures().next().is_some();
    let mut rows = Vec::new();
    if survey.profiles.reached_by(&pool.rows).is_empty() {
        let has_passed = !survey.passed_among(&pool.rows).is_empty();
        let why = if has_passed {
            NO_CODE
        } else {
            "no row passed, so there is nothing to choose from"
        };
        ensure!(has_failures, why);
        output::error(why);
    } else {
        let enough;
        (rows, enough) = choice.make(&survey)?;
        summary
            .comparison(&rows, enough)
            .iter()
            .for_each(output::summary);
        summary.idle_factors().iter().for_each(output::summary);
        if summary.ran_only_helpers() {
            output::warn(ONLY_HELPERS);
        }
        deliver(&function, &rows, budget, &settings)?;
    }
    summary.failures(&rows).iter().for_each(output::summary);
    Ok(if has_failures {
        Verdict::Failed
    } else {
        Verdict::Passed
    })
}

/// Refuses what it can before the pool runs, which may take minutes.
fn check(function: &Function, settings: &Settings) -> Result<()> {
    let plan = &function.plan;
    function.ensure_variable("`tune`")?;
    ensure!(
        !plan.written.has_candidates,
        "`tune` cannot vary `{}`: it takes its rows from `candidates`",
        function.name()
    );
    for dependency in &settings.measure {
        instrument::check_dependency(dependency, &function.binary.package_dir)?;
    }
    if let Some(file) = &settings.output {
        tables::replacement(file, &plan.names, &plan.rows)?;
    }
    Ok(())
}

/// Whether `code` is the test function, or was generated for any budgeted function. That code has
/// a branch for each value and a function for each row, and some of it runs in every process.
fn is_test_code(code: &SourceFunction, function: &Function) -> bool {
    let is_within = |path: &str| {
        let path = unraw(path);
        // A second matrix of one test has a number after its path.
        let rest = code
            .name
            .strip_prefix(path.split('#').next().unwrap_or_default());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    };
    let mut budgeted = function.binary.manifest.functions();
    // An integration test may have the name of its library, and so the same paths.
    let is_library = function.plan.origin.target == OriginTarget::IntegrationTest
        && code
            .file
            .starts_with(function.binary.package_dir.join("src"));
    !is_library && (is_within(&function.path) || budgeted.any(|it| is_within(it.path)))
}

fn run_pool(
    function: &Function,
    map: &RegionMap,
    pool: &Pool,
    settings: &Settings,
) -> Result<Survey> {
    let surveyor = Surveyor {
        function,
        map,
        patience: Patience::new(settings.timeout),
        processes: settings.processes(),
        time_limit: settings.time_limit(),
    };
    let (name, rows) = (function.name(), count(pool.rows.len(), "row"));
    let extent = if pool.is_whole { "all" } else { "a sample of" };
    interrupt::stop_early_on_ctrl_c();
    output::status("Running", format_args!("{extent} {rows} of {name}"));
    if !function.plan.compiled_in.is_empty() {
        output::note("types and consts are tried only as the present plan combines them");
    }

    let log = settings.profiles.as_ref().map(File::create).transpose()?;
    let survey = surveyor.run(&pool.rows, log)?;
    let (ran, seconds) = (survey.results.len(), survey.elapsed.as_secs_f64());
    if ran == pool.rows.len() {
        output::status("Finished", format_args!("in {seconds:.1} s"));
    } else {
        let cause = if interrupt::is_interrupted() {
            "by Ctrl-C"
        } else {
            "at the --time-limit"
        };
        output::status("Stopped", format_args!("{cause}, after {ran} of {rows}"));
    }
    Ok(survey)
}

/// Writes the table, and says what the function still needs in order to run it.
fn deliver(function: &Function, rows: &[Row], budget: Budget, settings: &Settings) -> Result<()> {
    let plan = &function.plan;
    match &settings.output {
        None => output::print(&tables::render(&plan.names, rows, Dialect::Csv))?,
        Some(file) => {
            if let Some(text) = tables::replacement(file, &plan.names, rows)? {
                output::save(file, &text)?;
            }
            output::status(
                "Wrote",
                format_args!("{} to {}", count(rows.len(), "row"), file.display()),
            );
        }
    }
    let setting = |name: &str, value: &str| match plan.matrix {
        Some(_) => format!("`.{name}({value})`"),
        None => format!("`{name} = {value}`"),
    };
    let mut needs = Vec::new();
    if budget != plan.written.budget.unwrap_or_default() {
        needs.push(match budget {
            Budget::Rows(rows) => setting("budget", &rows.to_string()),
            _ => "no `budget`".to_owned(),
        });
    }
    if let Some(file) = &settings.output {
        let package = function.binary.package_dir.canonicalize()?;
        let file = file.canonicalize().unwrap_or_else(|_| file.clone());
        let kept = function.keep_file().and_then(|it| it.canonicalize().ok());
        if kept.as_ref() != Some(&file) {
            needs.push(setting(
                "keep",
                &format!("{:?}", file.strip_prefix(package).unwrap_or(&file)),
            ));
        }
    }
    if !needs.is_empty() {
        output::note(format!(
            "to run these rows, give {} {}",
            function.name(),
            needs.join(" and ")
        ));
    }
    Ok(())
}
