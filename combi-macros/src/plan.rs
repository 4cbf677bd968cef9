//! The macro's third stage: hands the design to `combi_formats::test_plan`, and points any refusal
//! at the user's tokens.

use std::env;
use std::path::Path;

use combi_core::Error as Cause;
use combi_formats::records::{Origin, OriginTarget, Overrides, PlanRecord};
use combi_formats::table::{PackageTable, Reading};
use combi_formats::test_plan::{Planner, Refusal};
use combi_formats::variables::FREEZE;
use proc_macro2::Span;
use quote::quote;
use syn::{Error, LitStr};

use crate::callback::Context;
use crate::model::FunctionDesign;
use crate::module_budget::Membership;
use crate::parse::AttributeOptions;

/// A function's rows, or why it has none.
pub(crate) struct Planned {
    /// Its rows have no names yet.
    pub(crate) record: PlanRecord,
    /// Set if a `COMBI_` variable asks for too much. One test should then fail with this message.
    pub(crate) too_large: Option<String>,
}

/// Chooses the function's rows. `None` after an error, or while the function waits for its share of
/// a module's budget.
pub(crate) fn plan(
    design: &FunctionDesign,
    options: &AttributeOptions,
    member: Option<&mut Membership>,
    cx: &mut Context,
) -> Option<(Planner, Planned)> {
    let mut read = |path: &Option<LitStr>, reading| read_table(path.as_ref()?, reading, design, cx);
    let candidates = read(&options.candidates, Reading::Whole);
    let kept = read(&options.keep, Reading::Kept);
    if cx.has_failed() || !cx.facts.is_settled() {
        return None;
    }
    let mut spec = design.spec(options);
    if let (Some(path), Some(table)) = (&options.candidates, &candidates) {
        spec.choose_among(&path.value(), table);
    }
    if let Some(path) = &options.keep {
        spec.keep(&path.value(), kept);
    }
    let overrides = Overrides::from_env().map_err(|it| Error::new(Span::call_site(), it));
    let overrides = cx.accept(overrides)?;

    let explain = |refusal| explain(refusal, design, options, candidates.as_ref());
    let mut planner = cx.accept(Planner::new(spec, overrides).map_err(explain))?;
    let planned = match member {
        Some(member) => plan_in_module(&mut planner, member, cx),
        None => plan_rows(&planner).map(Some),
    };
    let planned = cx.accept(planned.map_err(explain))??;
    Some((planner, planned))
}

/// Plans under a `#[test_budget]`, which must hear how many rows the function has or could use.
///
/// A function that takes a share is expanded twice. The first time it states its demand and gives
/// `None`. The module answers once it has heard from all its functions, and the second time plans.
fn plan_in_module(
    planner: &mut Planner,
    member: &mut Membership,
    cx: &mut Context,
) -> Result<Option<Planned>, Refusal> {
    if let Some(limit) = member.shared_limit()
        && planner.wants_share()
    {
        let Some(share) = member.share(cx) else {
            member.ask_for_share(&planner.demand(limit)?, cx);
            return Ok(None);
        };
        planner.set_share(share);
        return plan_rows(planner).map(Some);
    }
    let planned = plan_rows(planner)?;
    // A function that is too large has no rows, and becomes one failing test.
    let tests = planned.record.rows.len().max(1);
    let demand = planner.demand_once_planned(tests, member.shared_limit())?;
    member.tell(&demand, cx);
    Ok(Some(planned))
}

fn plan_rows(planner: &Planner) -> Result<Planned, Refusal> {
    let (plan, too_large) = match planner.plan() {
        Ok(plan) => (Some(plan), None),
        Err(Refusal::TooLarge(message)) => (None, Some(message)),
        Err(refusal) => return Err(refusal),
    };
    Ok(Planned {
        record: planner.record(origin(), plan),
        too_large,
    })
}

/// The package and target that cargo is compiling.
fn origin() -> Origin {
    let target = match env::var("CARGO_BIN_NAME") {
        Ok(name) => OriginTarget::Binary(name),
        // Cargo sets this only for integration tests and benchmarks.
        Err(_) if env::var_os("CARGO_TARGET_TMPDIR").is_some() => OriginTarget::IntegrationTest,
        Err(_) => OriginTarget::Library,
    };
    Origin {
        package: env::var("CARGO_PKG_NAME").unwrap_or_default(),
        target,
    }
}

/// Reads a `keep` or `candidates` file.
///
/// Cargo does not know what a macro has read, so this also emits an item that it does track:
/// `include_bytes!` of the file or, if `cargo combi freeze` has yet to write it, `env!` of the variable
/// that the command sets.
fn read_table(
    path: &LitStr,
    reading: Reading,
    design: &FunctionDesign,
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

/// The refusal as a compile error, at the option that the user would have to change.
fn explain(
    refusal: Refusal,
    design: &FunctionDesign,
    options: &AttributeOptions,
    candidates: Option<&PackageTable>,
) -> Error {
    let FunctionDesign { model, xfail, .. } = design;
    let cause = match refusal {
        Refusal::Core(cause) => cause,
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
        other => return Error::new(Span::call_site(), other),
    };
    let text = model.explain(&cause);
    let culprits = model.culprits(&cause);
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
        ) => {
            // The index may be past the user's pins, since rows reserved for `#[should_panic]` or
            // `#[ignore]` values are numbered after them. Then point at the last pin.
            design
                .pins
                .get(*pin)
                .or(design.pins.last())
                .map(|pin| &pin.1)
        }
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
