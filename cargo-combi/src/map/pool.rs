//! One function's part of a map: the rows that were tried, and the regions that each reached.
//!
//! Those rows are the function's *pool*. A *region* is a span of source that runs as a whole, such
//! as one arm of an `if`.

use std::collections::HashMap;

use combi_core::{Model, Profiles, Row};
use combi_formats::records::{PlanRecord, fingerprint};
use serde::{Deserialize, Serialize};

use super::row_bits::{self, RowBits};
use crate::function::Function;
use crate::reach::Reach;

/// The rows that `tune` tried for one function, or for one matrix in all its callers.
#[derive(Serialize, Deserialize)]
pub struct MappedPool {
    /// The path and the origin of the function, or of each caller.
    pub(super) functions: Vec<(String, String)>,
    /// A hash of the factors, values and constraints, which give the `rows` their meaning.
    model: String,
    rows: Vec<Row>,
    /// Regions that are run by exactly the same rows form a group. This holds the rows of each
    /// group.
    groups: Vec<RowBits>,
    /// For each region of the snapshot, 1 + its index in `groups`, or 0 if no row runs it.
    group_of: Vec<usize>,
}

impl MappedPool {
    /// `measured` has an entry for each region of the snapshot: the number of that region in
    /// `reach.profiles`.
    pub(super) fn new(reach: &Reach<'_>, measured: &[usize]) -> Self {
        let mut rows = reach.profiles.rows().to_vec();
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for (regions, holders) in reach.profiles.groups() {
            groups.push(RowBits::new(rows.len(), holders));
            places.extend(regions.into_iter().map(|region| (region, groups.len())));
        }
        let plan = &reach.callers[0].plan;
        let planned: Vec<usize> = (0..rows.len())
            .filter(|&it| plan.rows.contains(&rows[it]))
            .collect();
        if let Some(stored) = row_bits::rows_that_fit(&groups, rows.len(), &planned) {
            groups = groups.iter().map(|group| group.among(&stored)).collect();
            rows = stored.iter().map(|&row| rows[row].clone()).collect();
        }
        let group_of = measured
            .iter()
            .map(|region| places.get(region).copied().unwrap_or(0));
        Self {
            functions: reach.callers.iter().map(key).collect(),
            model: model_fingerprint(plan),
            rows,
            groups,
            group_of: group_of.collect(),
        }
    }

    pub(crate) fn is_of(&self, function: &Function) -> bool {
        self.functions.contains(&key(function))
    }

    /// Whether its rows still mean to `function` what they meant when they were measured.
    pub(crate) fn is_current_for(&self, function: &Function) -> bool {
        self.model == model_fingerprint(&function.plan)
    }

    /// Whether any of its rows runs `region`.
    pub fn reaches(&self, region: usize) -> bool {
        self.group_of.get(region).is_some_and(|&group| group > 0)
    }

    /// What its rows reach, with the regions numbered as in the snapshot.
    pub fn profiles(&self) -> Profiles {
        let mut members = vec![Vec::new(); self.groups.len() + 1];
        for (region, &group) in self.group_of.iter().enumerate() {
            if let Some(members) = members.get_mut(group) {
                members.push(region);
            }
        }
        let groups = members.into_iter().skip(1).zip(&self.groups);
        let groups = groups.map(|(regions, bits)| {
            (
                regions,
                (0..self.rows.len()).filter(|&row| bits.contains(row)),
            )
        });
        Profiles::of_groups(self.rows.clone(), groups)
    }
}

pub(super) fn key(function: &Function) -> (String, String) {
    (function.path.clone(), function.plan.origin.to_string())
}

fn model_fingerprint(plan: &PlanRecord) -> String {
    // Strengths and weights change which rows are planned, and not what a row means.
    let bare = Model::new(plan.model.levels().to_vec()).with_strength(1);
    let constraints = plan.model.constraints().iter().cloned();
    let mut lines = vec![constraints.fold(bare, Model::require).to_string()];
    for (factor, name) in plan.names.factors().iter().enumerate() {
        lines.push(name.clone());
        lines.extend_from_slice(plan.names.labels(factor));
    }
    fingerprint(&Vec::from_iter(lines.iter().map(String::as_str)))
}
