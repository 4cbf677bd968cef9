//! Asking cargo what each planned set would really build, so that only that counts as covered.

use anyhow::Result;
use combi_formats::text::wording;

use super::command::CargoCommand;
use super::graph::{Features, comma_separated};
use super::sets::{FeatureSets, Uncounted};
use super::{dev_dependencies, targets};
use crate::terminal::output;

/// Corrects the sets for what cargo turns on unasked, and marks those that would prove nothing.
pub(super) fn confirm(
    planned: &mut FeatureSets<'_>,
    command: Option<&CargoCommand>,
    has_first_resolver: bool,
) {
    let varies_dependencies = planned.model.factors.features().any(|it| it.contains('/'));
    if command.is_none() && !varies_dependencies {
        return;
    }
    for index in 0..planned.sets.len() {
        let name = format!(
            "{}: [{}]",
            planned.package.name,
            comma_separated(&planned.sets[index].features)
        );
        let examined = complete(planned, index, &name).and_then(|on| match command {
            Some(command) => examine(planned, index, &on, command, has_first_resolver),
            None => Ok(None),
        });
        planned.sets[index].uncounted = examined.unwrap_or_else(|error| {
            output::warn(format!("{name} counts for no coverage, as {error}"));
            Some(Uncounted::Unresolved)
        });
    }
}

/// Adds to a set the varying features that cargo turns on with it, since they must not count as
/// off. Returns every feature that is on.
fn complete(planned: &mut FeatureSets<'_>, index: usize, name: &str) -> Result<Features> {
    let listed = &planned.sets[index].features;
    let on = planned.resolver.turned_on(listed)?;
    let mut unasked: Vec<String> = on.difference(listed).cloned().collect();
    unasked.retain(|feature| planned.model.factors.of(feature).is_some());
    if !unasked.is_empty() {
        let list = wording::list(&unasked, 8);
        output::note(format!("{name} also turns on {list}"));
        unasked.extend(listed.iter().cloned());
        planned.sets[index] = planned.set_of(&unasked);
    }
    Ok(on)
}

/// Why the set at `index` should not count toward coverage, or `None` if it should.
fn examine(
    planned: &FeatureSets<'_>,
    index: usize,
    on: &Features,
    command: &CargoCommand,
    has_first_resolver: bool,
) -> Result<Option<Uncounted>> {
    if targets::built(planned.package, command, on).is_empty() {
        return Ok(Some(Uncounted::BuildsNothing));
    }
    if has_first_resolver && dev_dependencies::has_any(planned.package) {
        let listed = &planned.sets[index].features;
        let unasked = dev_dependencies::unasked_features(&planned.resolver, listed)?;
        if !unasked.is_empty() {
            return Ok(Some(Uncounted::HelpedBy(unasked)));
        }
    }
    Ok(None)
}
