//! Turns a function's factors and options into the planner's terms. Each rule keeps the tokens that
//! it came from, so that an error from the planner can point at them.

use combi_core::{Budget, Cell, Model};
use combi_formats::records::{Expectations, KnownFailure, Mark};
use combi_formats::test_plan::TestSpec;
use combi_formats::text::wording;
use combi_formats::{LabelledModel, Names};
use syn::{Error, Expr, Result};

use super::constraint::Translator;
use super::factor::{WrittenFactor, WrittenRule};
use super::namespace::{Namespace, name_of};
use super::signature::Signature;
use crate::callback::Context;
use crate::parse::{AttributeOptions, Setting, list, number};
use crate::value::{Shape, peel, select};

/// All that a function asks of the planner, and all that its tests must know of its rows.
pub(crate) struct FunctionDesign {
    pub(crate) names: Names,
    pub(crate) model: LabelledModel<Setting>,
    pub(crate) pins: Vec<(Vec<Cell>, Setting)>,
    pub(crate) xfail: Vec<(KnownFailure, Setting)>,
    marks: Vec<(Cell, Mark)>,
}

impl FunctionDesign {
    /// Reports the mistakes in the rules, and gives `None` unless every factor has its values.
    pub(crate) fn new(
        signature: &Signature,
        options: &AttributeOptions,
        cx: &mut Context,
    ) -> Option<Self> {
        let mut design = Self::unconstrained(signature, options);
        let own = options.rules.iter().cloned().map(WrittenRule::new);
        for rule in signature.rules.iter().cloned().chain(own) {
            let scope = Namespace::new(&signature.factors, &rule.prefix);
            let added = design.add(rule.setting, &scope, cx);
            cx.accept(added);
        }
        let is_whole = signature.factors.iter().all(|it| !it.values.is_empty());
        is_whole.then_some(design)
    }

    /// What the function asks of the planner. The caller adds the rows of any `keep` or
    /// `candidates` file.
    pub(crate) fn spec(&self, options: &AttributeOptions) -> TestSpec {
        let mut spec = TestSpec::new(self.names.clone(), self.model.model().clone());
        spec.options.budget = options.budget.map_or(Budget::Complete, Budget::Rows);
        spec.options.algorithm = options.algorithm;
        spec.options.effort = options.effort;
        spec.options.seed = options.seed;
        spec.options.pins = self.pins.iter().map(|(cells, _)| cells.clone()).collect();
        spec.expectations = Expectations {
            xfail: self.xfail.iter().map(|(known, _)| known.clone()).collect(),
            marks: self.marks.clone(),
        };
        spec.min_coverage = options.min_coverage;
        spec.fixed = options.fixed;
        spec
    }

    /// The factors, with the weights and marks of their values, and no rule yet.
    fn unconstrained(signature: &Signature, options: &AttributeOptions) -> Self {
        let factors = signature.factors.iter();
        let labels = |it: &WrittenFactor| it.values.iter().map(|it| it.label.clone()).collect();
        let named = factors.clone().map(|it| (it.name.clone(), labels(it)));
        let names = Names::new(named.collect());
        let mut model = Model::new(names.levels()).with_strength(options.strength.unwrap_or(2));
        let mut marks = Vec::new();
        for (factor, own) in factors.enumerate() {
            for (index, value) in own.values.iter().enumerate() {
                let cell = Cell::new(factor, index);
                marks.extend(value.marks.iter().map(|(mark, _)| (cell, mark.clone())));
                if let Some(weight) = value.weight {
                    model = model.weight(cell, weight);
                }
            }
        }
        Self {
            names,
            model: LabelledModel::new(model, Vec::new()),
            pins: Vec::new(),
            xfail: Vec::new(),
            marks,
        }
    }

    /// Adds a `forbid`, `require`, `avoid`, `pin`, `xfail` or `group`.
    fn add(&mut self, rule: Setting, scope: &Namespace, cx: &mut Context) -> Result<()> {
        let Some(arguments) = scope.prepare(rule.arguments()?) else {
            return Ok(());
        };
        let translator = Translator::new(scope);
        let name = rule.name.to_string();
        if let "forbid" | "require" | "avoid" = name.as_str() {
            match (name.as_str(), translator.setting(&rule, &mut cx.facts)?) {
                (_, None) => {}
                ("forbid", Some(condition)) => self.model.forbid(condition, rule),
                ("require", Some(condition)) => self.model.require(condition, rule),
                (_, Some(condition)) => self.model.edit(|model| model.avoid(condition)),
            }
        } else {
            let entries = list::plain(arguments, &mut cx.facts, |it| it.parse::<Expr>())?;
            match name.as_str() {
                "pin" => self.pins.push((pin(&entries, scope, &self.names)?, rule)),
                "xfail" => self
                    .xfail
                    .push((known_failure(&rule, &entries, &translator)?, rule)),
                _ => {
                    let (strength, factors) = group(&rule, &entries, scope)?;
                    self.model.edit(|model| model.group(strength, factors));
                }
            }
        }

        Ok(())
    }
}

fn known_failure(
    rule: &Setting,
    entries: &[Expr],
    translator: &Translator,
) -> Result<KnownFailure> {
    if let [condition, why] = entries
        && let Some(why) = Shape::of(why).text()
    {
        return Ok(KnownFailure {
            when: translator.translate(condition)?,
            why: why.to_owned(),
        });
    }
    bail!(
        rule,
        "expected a condition and a reason, as in `xfail(page == 512, \"loses the last byte\")`"
    )
}

/// The cells of `pin(codec = Lz4, page = 512)`.
///
/// One factor may be named more than once, through the parts of a tuple. Each entry then narrows the
/// choice among its values, and exactly one must be left.
fn pin(entries: &[Expr], scope: &Namespace, names: &Names) -> Result<Vec<Cell>> {
    let mut choices: Vec<(usize, Vec<usize>, &Expr)> = Vec::new();
    for entry in entries {
        let Expr::Assign(assignment) = peel(entry) else {
            bail!(
                entry,
                "expected a factor and its value, as in `codec = Lz4`"
            );
        };
        let subject = scope.require(&assignment.left)?;
        let values =
            select::select(&Shape::of(&assignment.right), subject.values, subject.name)?.named;
        match choices
            .iter_mut()
            .find(|(factor, ..)| *factor == subject.factor)
        {
            None => choices.push((subject.factor, values, entry)),
            Some((_, earlier, place)) => {
                earlier.retain(|value| values.contains(value));
                *place = entry;
            }
        }
    }
    // Of equal values, such as `8` and `1 << 3`, a pin means the one whose label it gives.
    for (factor, values, entry) in &mut choices {
        if let Expr::Assign(assignment) = peel(entry) {
            let (wanted, labels) = (Shape::of(&assignment.right), names.labels(*factor));
            if let Some(&value) = values.iter().find(|&&it| labels[it] == wanted.name()) {
                *values = vec![value];
            }
        }
    }
    let cell = |(factor, values, place): (usize, Vec<usize>, &Expr)| match values[..] {
        [value] => Ok(Cell::new(factor, value)),
        [] => bail!(
            place,
            "this contradicts an earlier value in the pin; keep one"
        ),
        _ => {
            let labels: Vec<_> = values
                .iter()
                .map(|&it| format!("`{}`", names.labels(factor)[it]))
                .collect();
            bail!(
                place,
                "a pin takes one value, and this names several; pick one of {}",
                wording::list(&labels, 4)
            )
        }
    };
    choices.into_iter().map(cell).collect()
}

/// The strength and the factors of `group(strength = 3, a, b, c)`. A struct stands for all its fields.
fn group(rule: &Setting, entries: &[Expr], scope: &Namespace) -> Result<(usize, Vec<usize>)> {
    let (mut strength, mut factors) = (None, Vec::new());
    for entry in entries {
        if let Expr::Assign(option) = peel(entry)
            && name_of(&option.left).as_deref() == Some("strength")
            && strength.is_none()
        {
            strength = Some(number::strength(&option.right)?);
            continue;
        }
        let mut subjects = scope.fields_of(entry);
        if subjects.is_empty() {
            subjects.push(scope.require(entry)?);
        }
        if subjects.iter().any(|it| factors.contains(&it.factor)) {
            bail!(entry, "this factor is already in the group");
        }
        factors.extend(subjects.iter().map(|it| it.factor));
    }
    let message = "expected a strength and factors, as in `group(strength = 3, a, b, c)`";
    match strength {
        Some(strength) if !factors.is_empty() => Ok((strength, factors)),
        _ => Err(Error::new_spanned(rule, message)),
    }
}
