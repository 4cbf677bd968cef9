//! The notes that `--changed` adds to a report: the age of the map that `tune` wrote, and the
//! changes and functions for which it could give no extra rows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use combi_core::Row;
use combi_formats::text::wording::{self, count};
use indicatif::HumanDuration;

use crate::function::Function;
use crate::map::{ChangeKind, SourceChange};
use crate::terminal::shortened;

/// The most items that one note lists.
const NAMED: usize = 10;

const REMEDY: &str = "`cargo combi tune --all --check` makes a new map";

pub(super) struct MapNotes {
    file: String,
    /// When the oldest snapshot that was used was taken.
    written: Option<SystemTime>,
    /// By file, line and item: each change, and whether a row reaches it.
    changes: BTreeMap<(String, usize, String), (ChangeKind, bool)>,
    /// The functions whose values or constraints differ from the map's.
    pub(super) outdated: Vec<String>,
    pub(super) unmapped: Vec<String>,
}

impl MapNotes {
    pub(super) fn new(file: &Path) -> Self {
        Self {
            file: shortened(file).display().to_string(),
            written: None,
            changes: BTreeMap::new(),
            outdated: Vec::new(),
            unmapped: Vec::new(),
        }
    }

    pub(super) fn on_unusable_map(&self, reason: &anyhow::Error) -> String {
        format!(
            "no extra rows ran, as the map {} is of no use: {reason:#}; {REMEDY}",
            self.file
        )
    }

    /// Takes in the changes since one snapshot.
    pub(super) fn add(
        &mut self,
        written: SystemTime,
        changes: Vec<SourceChange>,
        is_reached: impl Fn(usize) -> bool,
    ) {
        self.written = Some(self.written.map_or(written, |other| other.min(written)));
        for change in changes {
            let is_reached = change.regions.iter().any(|&region| is_reached(region));
            // Leave out an unreached change if it is in a test, which has just run in its new form,
            // or if it only removed code.
            if is_reached || !(change.is_in_test || change.kind == ChangeKind::Removed) {
                let place = (change.file, change.line, change.item);
                self.changes.entry(place).or_insert((change.kind, false)).1 |= is_reached;
            }
        }
    }

    pub(super) fn into_lines(self, chosen: &[(&Function, Row)]) -> Vec<String> {
        let mut lines = Vec::from_iter(self.written.map(|it| self.headline(it, chosen)));
        for (kind, lead) in [
            (
                ChangeKind::Edited,
                "no row of the map reaches these changes",
            ),
            (
                ChangeKind::NewFunction,
                "extra rows reach new functions only through changed callers",
            ),
            (
                ChangeKind::Unplaced,
                "the map cannot tell which rows these types, consts and macros affect",
            ),
        ] {
            let unreached = self.changes.iter().filter(|(_, it)| **it == (kind, false));
            let places = unreached.map(|((file, line, item), _)| format!("{file}:{line} ({item})"));
            let places: Vec<String> = places.collect();
            lines.extend(
                (!places.is_empty()).then(|| format!("{lead}: {}", wording::list(&places, NAMED))),
            );
        }
        for (functions, cause) in [
            (
                &self.outdated,
                "their values or constraints have changed since it was made",
            ),
            (&self.unmapped, "it does not have them"),
        ] {
            if !functions.is_empty() {
                let (file, names) = (&self.file, wording::list(functions, NAMED));
                lines.push(format!("the map {file} gives these functions no extra rows, as {cause}: {names}; {REMEDY}"));
            }
        }
        lines
    }

    fn headline(&self, written: SystemTime, chosen: &[(&Function, Row)]) -> String {
        let age = HumanDuration(written.elapsed().unwrap_or_default());
        let map = format!("the map {} is {age} old", self.file);
        if self.changes.is_empty() {
            return format!("{map}, and no code has changed since");
        }
        let functions: BTreeSet<String> = chosen.iter().map(|it| it.0.name()).collect();
        format!(
            "{map}; code has changed in {}, for which {} ran in {}",
            count(self.changes.len(), "place"),
            count(chosen.len(), "extra row"),
            count(functions.len(), "function")
        )
    }
}
