//! The third stage: hands the design to the planner, and points its refusals at the user's tokens.

use std::path::Path;

use combi_core::{Budget, Error as Cause};
use combi_formats::table::{PackageTable, Reading};
use combi_formats::test_plan::{Planned, Planner, Refusal, RowDemand};
use combi_formats::variables::FREEZE;

use quote::quote;
use syn::{Error, LitStr};

use crate::callback::Context;
use crate::model::Design;
use crate::module_budget::Membership;
use crate::parse::Options;

/// `None` after an error, or while the function waits for its share of a module's budget.
pub(crate) fn plan(
    design: &Design,
    options: &Options,
    member: Option<&mut Membership>,
    cx: &mut Context,
) -> Option<(Planner, Planned)> {
    let mut read = |path: &Option<LitStr>, reading| read_table(path.as_ref()?, reading, design, cx);
    let candidates = read(&options.candidates, Reading::Whole);
    let kept = read(&options.keep, Reading::Kept);
    if cx.has_failed() || !cx.facts.is_settled() {
        return None;
    }
    let mut written =
        combi_core::Options::new(options.budget.map_or(Budget::Complete, Budget::Rows));
    (written.algorithm, written.effort, written.seed) =
        (options.algorithm, options.effort, options.seed);
    written.pins = design.pins.iter().map(|(cells, _)| cells.clone()).collect();
    written.candidates = candidates.as_ref().map(|it| it.table.whole_rows());
    let mut record = cx.accept(design.record(options))?;
    if let Some(PackageTable { table, .. }) = kept {
        (written.kept, record.ignored_columns) = (table.rows, table.ignored_columns);
    }
    let outcome = Planner::new(record, written, options.min_coverage).and_then(|mut planner| {
        let planned = match member {
            Some(member) => plan_in_module(&mut planner, options, member, cx)?,
            None => Some(planner.plan()?),
        };
        Ok(planned.map(|planned| (planner, planned)))
    });
    cx.accept(outcome.map_err(|refusal| explain(refusal, design, options, candidates.as_ref())))?
}

/// Plans under a `#[test_budget]`, which must hear how many rows the function has or could use.
fn plan_in_module(
    planner: &mut Planner,
    options: &Options,
    member: &mut Membership,
    cx: &mut Context,
) -> Result<Option<Planned>, Refusal> {
    let limit = member.shared_limit().filter(|_| options.budget.is_none());
    if let Some(limit) = limit.filter(|_| !planner.has_budget_from_environment()) {
        let Some(share) = member.share(cx) else {
            member.ask_for_share(&planner.demand(limit)?, cx);
            return Ok(None);
        };
        planner.set_budget(share);
        return planner.plan().map(Some);
    }
    let planned = planner.plan()?;
    // A function that the environment leaves without rows becomes one failing test.
    let tests = planned.record.rows.len().max(1);
    let mut demand = match limit {
        Some(limit) => planner.demand(limit)?,
        None if planner.is_resized() => {
            RowDemand::exactly(planner.written_plan().map_or(tests, |it| it.rows.len()))
        }
        None => RowDemand::exactly(tests),
    };
    demand.overridden = planner.is_resized().then_some(tests);
    member.tell(&demand, cx);
    Ok(Some(planned))
}

/// Also has cargo build again when the file changes, or when `cargo combi freeze` has ended.
fn read_table(
    path: &LitStr,
    reading: Reading,
    design: &Design,
    cx: &mut Context,
) -> Option<PackageTable> {
    let table = PackageTable::read(Path::new(&path.value()), &design.names, reading);
    let table = cx.accept(table.map_err(|message| Error::new_spanned(path, message)))?;
    cx.check(match table.as_ref().map(|it| it.file.to_string_lossy()) {
        Some(file) => quote! { const _: &[u8] = ::core::include_bytes!(#file); },
        None => quote! { const _: &str = ::core::env!(#FREEZE); },
    });
    table
}

fn explain(
    refusal: Refusal,
    design: &Design,
    options: &Options,
    candidates: Option<&PackageTable>,
) -> Error {
    let (model, xfail) = (&design.model, &design.xfail);
    let cause = match refusal {
        Refusal::Planner(cause) => cause,
        Refusal::BelowMinimum(message) => {
            return Error::new_spanned(options.setting("min_coverage"), message);
        }
        Refusal::UncheckedFailure(index) => {
            let rows = candidates.map_or("valid row", |_| "candidate");
            return error!(
                &xfail[index].1,
                "no {rows} satisfies this, so the failure would never be checked; loosen or remove it"
            );
        }
    };
    let (text, culprits) = (model.explain(&cause), model.culprits(&cause));
    let place = match (&cause, candidates) {
        (Cause::Unsatisfiable { .. }, _) if culprits.len() == 1 => {
            return Error::new_spanned(culprits[0], cause);
        }
        (Cause::ForbiddenCandidate { candidate, .. }, Some(table)) => {
            return Error::new_spanned(&options.candidates, table.about_row(*candidate, &text));
        }
        (Cause::TooManyPins { budget, .. }, _) if !xfail.is_empty() => {
            let place = &xfail[xfail.len() - 1].1;
            return error!(
                place,
                "each `xfail` and each pin takes a row, and a budget of {budget} is too small for them; raise it"
            );
        }
        (
            Cause::ForbiddenPin { pin, .. }
            | Cause::TooManyPins { pin, .. }
            | Cause::PinNotInCandidates { pin },
            _,
        ) => Some(&design.pins[*pin].1),
        (Cause::NoCandidates, _) => options.setting("candidates"),
        (Cause::TooManyTuples { .. }, _) => options.setting("strength"),
        (Cause::TooManyRows { .. } | Cause::TooMuchWork { .. }, _) => {
            options.setting("budget").or(options.setting("strength"))
        }
        _ => culprits.last().copied(),
    };
    // Without a place, this points at the whole attribute.
    Error::new_spanned(place, text)
}
