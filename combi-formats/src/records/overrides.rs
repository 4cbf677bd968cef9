//! The environment variables that change every plan. `test_plan` applies them, and a record says
//! which were set.

use std::str::FromStr;

use combi_core::{Budget, Model};

use crate::variables::{self, BUDGET, ROUND, STRENGTH};

/// What `COMBI_BUDGET`, `COMBI_ROUND` and `COMBI_STRENGTH` ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Replaces every written budget.
    pub budget: Option<Budget>,
    /// The round to plan.
    pub round: Option<u64>,
    /// The least strength to plan at.
    pub strength: Option<usize>,
}

impl Overrides {
    /// Reads the variables.
    ///
    /// # Errors
    /// A message that names the variable and says what it takes.
    pub fn from_env() -> Result<Self, String> {
        let is_strength = |strength: &usize| (1..=Model::MAX_STRENGTH).contains(strength);
        let strengths = format!("a number from 1 to {}", Model::MAX_STRENGTH);
        let budgets = "a number of rows above 0, `complete` or `all`";
        let rounds = "a whole number from 0, such as the CI run number";
        Ok(Self {
            budget: read(BUDGET, |_| true, budgets)?,
            round: read(ROUND, |_| true, rounds)?,
            strength: read(STRENGTH, is_strength, &strengths)?,
        })
    }

    /// Whether the number of rows may differ from what the source asks for.
    pub fn resizes(self) -> bool {
        self.budget.is_some() || self.strength.is_some()
    }

    /// Whether this is round 0 at the written budget and strength.
    pub fn plans_as_written(self) -> bool {
        !self.resizes() && self.round.unwrap_or(0) == 0
    }

    /// These overrides, without the strength if it would change nothing in `model`: the model
    /// already has that strength, or has too few factors for a higher one.
    pub(crate) fn affecting(self, model: &Model) -> Self {
        let is_higher = |&strength: &usize| strength.min(model.levels().len()) > model.strength();
        Self {
            strength: self.strength.filter(is_higher),
            ..self
        }
    }

    /// The model at no less than the strength asked for.
    pub(crate) fn raise_strength(self, model: Model) -> Model {
        match self.strength {
            Some(strength) if strength > model.strength() => model.with_strength(strength),
            _ => model,
        }
    }

    /// `NAME=value` for each variable that is set, as a shell takes them before a command.
    pub fn assignments(self) -> Vec<String> {
        let variables = self.variables().into_iter();
        variables
            .map(|(name, value)| format!("{name}={value}"))
            .collect()
    }

    /// The name and value of each variable that is set.
    pub fn variables(self) -> Vec<(&'static str, String)> {
        let variables = [
            self.budget.map(|budget| (BUDGET, budget.to_string())),
            self.round.map(|round| (ROUND, round.to_string())),
            self.strength.map(|least| (STRENGTH, least.to_string())),
        ];
        variables.into_iter().flatten().collect()
    }
}

fn read<T: FromStr>(
    name: &str,
    is_valid: impl Fn(&T) -> bool,
    expected: &str,
) -> Result<Option<T>, String> {
    let parse = |text: String| {
        let value = text.parse().ok().filter(is_valid);
        value.ok_or_else(|| format!("{name} is `{text}`; set it to {expected}"))
    };
    variables::get(name).map(parse).transpose()
}
