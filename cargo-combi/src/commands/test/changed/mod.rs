//! `--changed`: after the planned rows, runs a few extra rows that exercise recently edited code.
//!
//! This relies on the map that `cargo combi tune` writes. For each function, the map has a pool of
//! rows (combinations of values), and the regions of source code that each of them ran.
//!
//! A problem with the map is only a note in the report and never an error, since the planned rows
//! have already run.

mod launch;
mod notes;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use combi_core::{Budget, Row};
use combi_formats::records::{Event, RowKind};

use crate::cargo::{self, Binary, CargoArguments};
use crate::function::Function;
use crate::map::{self, CodeMap, MappedPool};
use crate::records::RunRecords;
use notes::MapNotes;

const DEFAULT_EXTRA_ROWS: usize = 5;

#[derive(clap::Args)]
pub(super) struct ChangedArgs {
    /// Also run rows for the code that has changed since `cargo combi tune` made its map
    #[arg(long)]
    changed: bool,

    /// With --changed: the most rows to add for each function [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_rows)]
    extra_rows: Option<usize>,

    /// With --changed: the map to read [default: combi.map in cargo's target directory]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

/// What `--changed` asks for.
pub(super) struct ChangedRequest {
    extra_rows: usize,
    map: PathBuf,
    workspace_root: PathBuf,
}

impl ChangedArgs {
    /// Builds the request, or `None` without `--changed`. Also removes these options from cargo's
    /// `arguments`, where they end up if typed after one of cargo's.
    pub(super) fn take_from(
        self,
        arguments: &mut CargoArguments,
    ) -> Result<Option<ChangedRequest>> {
        let extra_rows = arguments
            .take_own("--extra-rows", parse_rows)?
            .or(self.extra_rows);
        let map = arguments
            .take_options("--map")
            .pop()
            .map(PathBuf::from)
            .or(self.map);
        if !(arguments.take_flag("--changed") || self.changed) {
            let is_plain = extra_rows.is_none() && map.is_none();
            ensure!(is_plain, "`--extra-rows` and `--map` go with `--changed`");
            return Ok(None);
        }
        Ok(Some(ChangedRequest {
            extra_rows: extra_rows.unwrap_or(DEFAULT_EXTRA_ROWS),
            map: map.map_or_else(|| map::default_path(arguments), Ok)?,
            workspace_root: cargo::metadata_for(arguments)?.workspace_root.into(),
        }))
    }
}

fn parse_rows(text: &str) -> Result<usize, String> {
    let rows = text.parse().ok().filter(|&rows| rows <= 1000);
    rows.ok_or_else(|| "give from 0 to 1000 rows".to_owned())
}

impl ChangedRequest {
    /// Runs the extra rows of the functions in `run`, and gives what to add to its records.
    pub(super) fn run(&self, binaries: &[Arc<Binary>], run: &RunRecords) -> Result<Vec<Event>> {
        let mut notes = MapNotes::new(&self.map);
        let functions = Function::all_that_ran(binaries, run)?;
        let chosen = match CodeMap::read(&self.map) {
            Ok(map) => self.choose(&map, &functions, &mut notes),
            Err(reason) => return Ok(vec![Event::Note(notes.on_unusable_map(&reason))]),
        };
        let results = launch::all(&chosen, run);
        // Also record `RunFailed`, so that a reader of the records that ignores extra rows still
        // sees that the run failed.
        let failed = results.iter().any(|it| it.outcome.is_failure());
        let mut events: Vec<Event> = results.into_iter().map(Event::ExtraRow).collect();
        events.extend(failed.then_some(Event::RunFailed));
        events.extend(notes.into_lines(&chosen).into_iter().map(Event::Note));
        Ok(events)
    }

    /// The extra rows of each function.
    fn choose<'a>(
        &self,
        map: &CodeMap,
        functions: &'a [Function],
        notes: &mut MapNotes,
    ) -> Vec<(&'a Function, Row)> {
        let mut chosen = Vec::new();
        let mut unmapped: Vec<&Function> = functions.iter().filter(|it| can_vary(it)).collect();
        for snapshot in &map.snapshots {
            let mut pools: Vec<(&MappedPool, &Function)> = Vec::new();
            for pool in &snapshot.pools {
                for function in unmapped.extract_if(.., |it| pool.is_of(it)) {
                    if pool.is_current_for(function) {
                        pools.push((pool, function));
                    } else {
                        notes.outdated.push(function.name());
                    }
                }
            }
            if pools.is_empty() {
                continue;
            }
            let changes = snapshot.changes(&self.workspace_root);
            let regions: Vec<usize> = changes.iter().flat_map(|it| it.regions.clone()).collect();
            let nearby = snapshot.regions_near(&regions);
            for &(pool, function) in &pools {
                if regions.iter().any(|&region| pool.reaches(region)) {
                    let rows = self.rows_for(function, pool, &regions, &nearby);
                    chosen.extend(rows.into_iter().map(|row| (function, row)));
                }
            }
            let is_reached = |region| pools.iter().any(|(pool, _)| pool.reaches(region));
            notes.add(snapshot.written(), changes, is_reached);
        }
        notes.unmapped = unmapped.iter().map(|function| function.name()).collect();
        chosen
    }

    fn rows_for(
        &self,
        function: &Function,
        pool: &MappedPool,
        changed: &[usize],
        nearby: &[usize],
    ) -> Vec<Row> {
        let (plan, runnable) = (&function.plan, function.runnable());
        let may_run = |row: &Row| {
            plan.model.allows(row)
                && plan.expectations.kind(row) == RowKind::Ordinary
                && runnable.holds(row)
        };
        pool.profiles()
            .rows_for_change(changed, nearby, &plan.rows, self.extra_rows, may_run)
    }
}

/// Whether rows besides the planned ones may run.
fn can_vary(function: &Function) -> bool {
    let written = &function.plan.written;
    !written.fixed && !written.has_candidates && written.budget != Some(Budget::All)
}
