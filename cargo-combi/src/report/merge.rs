//! From the records of one or more runs to one account of each function.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use combi_formats::coverage::CallerTotal;
use combi_formats::records::{Declared, Manifest, ModuleBudget, Origin, Overrides, RowResult};

use super::absent::Absentees;
use super::function::{FunctionReport, package};
use super::gate::Gate;
use super::merged::{BuildOfRun, Merged};
use super::model::Report;
use super::module::Module;
use super::run::RunInfo;
use crate::function::display_name;
use crate::records::{RunRecords, unreadable};
use crate::terminal::shortened;

impl Report {
    pub(crate) fn merge(runs: &[RunRecords], gate: Gate) -> Result<Self> {
        let mut merger = Merger::default();
        for (file, manifest) in runs.iter().flat_map(|run| &run.manifests) {
            for function in manifest.functions() {
                merger.declare(function, file)?;
            }
        }
        let mut gaps: Vec<_> = runs.iter().flat_map(RunRecords::gaps).collect();
        let (mut doubts, mut remarks) = (Vec::new(), Vec::new());
        for run in runs {
            let arguments = run.journals.iter().find_map(|it| it.1.arguments.as_deref());
            for (file, journal) in &run.journals {
                for result in &journal.rows {
                    let observed = merger
                        .owner_of(result, arguments)
                        .and_then(|(it, build)| it.observe(result, build));
                    let observed = observed.context("it names a row that no plan of its run has");
                    observed.with_context(|| unreadable(file))?;
                }
                for result in &journal.extra_rows {
                    let added = merger
                        .owner_of(result, arguments)
                        .and_then(|(it, build)| it.add_extra(result, build));
                    let added =
                        added.context("it names an extra row that its function cannot have");
                    added.with_context(|| unreadable(file))?;
                }
                remarks.extend_from_slice(&journal.notes);
                if !journal.closed {
                    let file = shortened(file).display();
                    let list = if is_whole(run) {
                        &mut doubts
                    } else {
                        &mut gaps
                    };
                    list.push(format!(
                        "the process that wrote {file} crashed, was killed or still runs"
                    ));
                }
            }
        }

        let budgets: Vec<_> = runs.iter().flat_map(|run| merger.budgets(run)).collect();
        let functions = finish(merger.functions, gate)?;
        let totals = CallerTotal::all(functions.iter().map(FunctionReport::coverage)).into_iter();
        Ok(Self {
            modules: Module::all_around(&functions, budgets),
            totals: totals.map(FunctionReport::total).collect(),
            functions,
            absentees: Absentees::all_in(runs),
            runs: runs.iter().map(RunInfo::of).collect(),
            whole: !runs.is_empty() && runs.iter().all(is_whole),
            gaps,
            doubts,
            remarks,
            gate,
            tests_failed: runs.iter().any(has_failed),
        })
    }
}

/// Whether the run came from `cargo combi test`, which also records the tests that never started.
fn is_whole(run: &RunRecords) -> bool {
    run.journals.iter().any(|(_, journal)| journal.whole)
}

fn has_failed(run: &RunRecords) -> bool {
    run.journals.iter().any(|(_, journal)| journal.run_failed)
}

#[derive(Default)]
struct Merger<'a> {
    functions: Vec<Merged<'a>>,
    /// Places in `functions`, by path and origin.
    by_name: HashMap<(&'a str, Origin), usize>,
    /// Places in `functions`, by path and fingerprint, each with the variables that shaped that plan.
    by_plan: HashMap<(&'a str, &'a str), (usize, Overrides)>,
}

impl<'a> Merger<'a> {
    fn declare(&mut self, function: Declared<'a>, file: &'a Path) -> Result<()> {
        // Even a plan that was seen before is read, so that no damage goes unnamed.
        let plan = function.read().with_context(|| unreadable(file))?;
        let key = (function.path, function.fingerprint());
        if self.by_plan.contains_key(&key) {
            return Ok(());
        }
        let next = self.functions.len();
        let place = *self
            .by_name
            .entry((function.path, plan.origin.clone()))
            .or_insert(next);
        if place == next {
            self.functions.push(Merged::new(function.path, &plan, file));
        }
        self.by_plan.insert(key, (place, plan.overrides));
        self.functions[place].add(plan, file)
    }

    /// A run's module budgets, each with the name of its package. A budget does not record its
    /// package, so that is taken from a function in the same manifest, or else in the same process.
    /// The name is empty if there is no such function.
    fn budgets(&self, run: &'a RunRecords) -> Vec<(String, &'a ModuleBudget)> {
        let package_of = |manifest: &Manifest| {
            let function = manifest.functions().next()?;
            let (place, _) = self.by_plan[&(function.path, function.fingerprint())];
            Some(package(&self.functions[place].plan).to_owned())
        };
        let mut budgets = Vec::new();
        for (file, manifest) in run.manifests.iter().filter(|(_, m)| !m.modules.is_empty()) {
            let mut packages: BTreeSet<String> = match package_of(manifest) {
                Some(package) => [package].into(),
                None => run.beside(file).filter_map(package_of).collect(),
            };
            if packages.is_empty() {
                packages.insert(String::new());
            }
            for package in packages {
                budgets.extend(manifest.modules.iter().map(|m| (package.clone(), m)));
            }
        }
        budgets
    }

    /// Finds the function that `result` belongs to, and the settings with which its run built it.
    /// `arguments` are that run's arguments for cargo.
    fn owner_of(
        &mut self,
        result: &'a RowResult,
        arguments: Option<&'a [String]>,
    ) -> Option<(&mut Merged<'a>, BuildOfRun<'a>)> {
        let key = &result.key;
        let (place, overrides) = *self.by_plan.get(&(&key.path, &key.fingerprint))?;
        Some((
            &mut self.functions[place],
            BuildOfRun {
                overrides,
                arguments,
            },
        ))
    }
}

fn finish(mut merged: Vec<Merged<'_>>, gate: Gate) -> Result<Vec<FunctionReport>> {
    merged.sort_by(|a, b| (a.path, &a.plan.origin).cmp(&(b.path, &b.plan.origin)));
    let pairs = merged
        .windows(2)
        .filter(|pair| pair[0].path == pair[1].path);
    let twins: BTreeSet<&str> = pairs.map(|pair| pair[0].path).collect();
    let finished = merged.into_iter().map(|function| {
        let has_twin = twins.contains(function.path);
        let name = display_name(function.path, has_twin.then_some(&function.plan.origin));
        function.finish(name, gate)
    });
    finished.collect()
}
