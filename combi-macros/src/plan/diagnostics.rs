//! Turns the planner's refusals and shortfalls into errors at the user's own tokens.

use combi_core::{Error as Refusal, Plan};
use combi_formats::wording;
use proc_macro2::Span;
use syn::{Error, Result};

use super::files::Files;
use super::set_apart::Spaces;
use crate::model::Design;
use crate::parse::Options;

pub(super) struct Diagnostics<'a> {
    pub(super) design: &'a Design,
    pub(super) options: &'a Options,
    pub(super) files: &'a Files,
}

impl Diagnostics<'_> {
    pub(super) fn explain(&self, refusal: &Refusal) -> Error {
        let Design {
            model, pins, xfail, ..
        } = self.design;
        let (text, culprits) = (model.explain(refusal), model.culprits(refusal));
        let option = |name| self.options.setting(name);
        let place = match (refusal, &self.files.candidates) {
            (Refusal::Unsatisfiable { .. }, _) if culprits.len() == 1 => {
                return Error::new_spanned(culprits[0], refusal);
            }
            (Refusal::ForbiddenCandidate { candidate, .. }, Some(file)) => {
                return file.error_in_row(*candidate, text);
            }
            (Refusal::NoCandidates, Some(file)) => return Error::new_spanned(&file.path, text),
            (Refusal::TooManyPins { budget, .. }, _) if !xfail.is_empty() => {
                let message = format!(
                    "each `xfail` and each pin takes a row, and a budget of {budget} is too small for them; raise it"
                );
                return Error::new_spanned(&xfail[xfail.len() - 1].1, message);
            }
            (
                Refusal::ForbiddenPin { pin, .. }
                | Refusal::TooManyPins { pin, .. }
                | Refusal::PinNotInCandidates { pin },
                _,
            ) => Some(&pins[*pin].1),
            (Refusal::TooManyTuples { .. }, _) => option("strength"),
            (Refusal::TooManyRows { .. } | Refusal::TooMuchWork { .. }, _) => {
                option("budget").or(option("strength"))
            }
            _ => culprits.last().copied(),
        };
        match place {
            Some(place) => Error::new_spanned(place, text),
            None => Error::new(Span::call_site(), text),
        }
    }

    /// An `xfail` without a row would go on hiding a bug that has been fixed.
    pub(super) fn check_known_failures(
        &self,
        spaces: &Spaces,
        written: &combi_core::Options,
    ) -> Result<()> {
        for (known, place) in &self.design.xfail {
            if spaces
                .find(&[], &known.when, written)
                .map_err(|it| self.explain(&it))?
                .is_none()
            {
                let rows = if written.candidates.is_some() {
                    "candidate"
                } else {
                    "valid row"
                };
                let message = format!(
                    "no {rows} satisfies this, so the failure would never be checked; loosen or remove it"
                );
                return Err(Error::new_spanned(place, message));
            }
        }
        Ok(())
    }

    pub(super) fn check_minimum(
        &self,
        plan: &Plan,
        spaces: &Spaces,
        written: &combi_core::Options,
    ) -> Result<()> {
        let Some((minimum, place)) = self
            .options
            .min_coverage
            .zip(self.options.setting("min_coverage"))
        else {
            return Ok(());
        };
        let Some(scope) = plan.coverage.iter().position(|it| !it.reaches(minimum)) else {
            return Ok(());
        };
        let remedy = match spaces.budget_for(minimum, written) {
            Ok(Some(rows)) => &format!("`budget = {rows}` would reach it"),
            _ if written.candidates.is_some() => "even all the candidates would not reach it",
            _ if !self.design.xfail.is_empty() => {
                "what only `xfail` rows hold stays in the total, and is not covered"
            }
            _ => "no budget within the limit of rows would reach it",
        };
        let mut covered = wording::coverage(plan.coverage[scope]);
        if scope > 0 {
            let factors = spaces.whole.scopes()[scope].factors.iter();
            let factors: Vec<_> = factors
                .map(|&it| self.design.names.factor(it).to_owned())
                .collect();
            covered += &format!(" of the group {}", wording::list(&factors, 6));
        }
        let rows = wording::count(plan.rows.len(), "row");
        let message =
            format!("with {rows} the plan covers {covered}, less than {minimum}%; {remedy}");
        Err(Error::new_spanned(place, message))
    }
}
