//! From the records of one or more runs to one account of each function.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use combi_core::Row;
use combi_formats::coverage::CoverageReport;
use combi_formats::record::{Declared, Manifest, ModuleBudget, Outcome, PlanRecord};

use super::function::{Function, package};
use super::model::Report;
use super::module::Module;
use crate::records::{RunRecords, unreadable};

impl Report {
    pub(crate) fn merge(runs: &[RunRecords], minimum: Option<f64>) -> Result<Self> {
        let mut merger = Merger::default();
        for (file, manifest) in runs.iter().flat_map(|run| &run.manifests) {
            manifest
                .functions()
                .try_for_each(|function| merger.declare(function, file))?;
        }
        let mut gaps: Vec<_> = runs.iter().flat_map(RunRecords::gaps).collect();
        let journals = || runs.iter().flat_map(|run| &run.journals);
        for (file, journal) in journals() {
            for result in &journal.rows {
                let key = &result.key;
                let row = merger.row(&key.path, &key.fingerprint, &key.values);
                let row = row.context("it names a row that no plan of its run has");
                row.with_context(|| unreadable(file))?
                    .observe(result.outcome, &result.note);
            }
            if !journal.closed {
                let file = file.display();
                gaps.push(format!(
                    "the process that wrote {file} crashed, was killed or still runs"
                ));
            }
        }

        let is_whole = |run: &RunRecords| run.journals.iter().any(|(_, journal)| journal.whole);
        let budgets: Vec<_> = runs.iter().flat_map(|run| merger.budgets(run)).collect();
        let functions = finish(merger.functions)?;
        Ok(Self {
            modules: Module::all_around(&functions, budgets),
            functions,
            runs: runs.len(),
            whole: !runs.is_empty() && runs.iter().all(is_whole),
            gaps,
            minimum,
            tests_failed: journals().any(|(_, journal)| journal.run_failed),
            age: None,
        })
    }
}

#[derive(Default)]
struct Merger<'a> {
    functions: Vec<Merged<'a>>,
    /// Places in `functions`, by path and origin.
    by_name: HashMap<(&'a str, String), usize>,
    /// Places in `functions`, by path and fingerprint.
    by_plan: HashMap<(&'a str, &'a str), usize>,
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
        self.by_plan.insert(key, place);
        self.functions[place].add(plan, file)
    }

    /// A run's module budgets, each with its package if a function beside it tells which that is.
    fn budgets(&self, run: &'a RunRecords) -> Vec<(String, &'a ModuleBudget)> {
        let package_of = |manifest: &Manifest| {
            let function = manifest.functions().next()?;
            let place = self.by_plan[&(function.path, function.fingerprint())];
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

    fn row(&mut self, path: &'a str, fingerprint: &'a str, values: &Row) -> Option<&mut Fate> {
        let function = &mut self.functions[*self.by_plan.get(&(path, fingerprint))?];
        function.fates.get_mut(values)
    }
}

/// A function with the rows of all its plans, which differ from round to round.
struct Merged<'a> {
    path: &'a str,
    first_file: &'a Path,
    plan: PlanRecord,
    plans: usize,
    rounds: BTreeSet<u64>,
    fates: HashMap<Row, Fate>,
}

impl<'a> Merged<'a> {
    fn new(path: &'a str, first: &PlanRecord, first_file: &'a Path) -> Self {
        let mut plan = first.clone();
        (plan.rows, plan.row_names) = (Vec::new(), Vec::new());
        Self {
            path,
            first_file,
            plan,
            plans: 0,
            rounds: BTreeSet::new(),
            fates: HashMap::new(),
        }
    }

    fn add(&mut self, plan: PlanRecord, file: &Path) -> Result<()> {
        ensure!(
            plan.names == self.plan.names && plan.model == self.plan.model,
            "`{}` has different models in {} and {}, so their coverage does not add up; \
             merge only runs of the same source and features",
            self.path,
            self.first_file.display(),
            file.display(),
        );
        for (row, name) in plan.rows.into_iter().zip(plan.row_names) {
            if self.fates.insert(row.clone(), Fate::default()).is_none() {
                self.plan.rows.push(row);
                self.plan.row_names.push(name);
            }
        }
        self.plans += 1;
        self.rounds.insert(plan.overrides.round.unwrap_or(0));
        Ok(())
    }

    fn finish(mut self, name: String) -> Result<Function> {
        let plan = &mut self.plan;
        if self.plans > 1 {
            plan.forget_plan_facts();
        }
        let fates = plan
            .rows
            .iter()
            .map(|row| self.fates.remove(row).unwrap_or_default());
        let (outcomes, messages) = fates.map(|fate| (fate.outcome, fate.message)).unzip();
        Ok(Function {
            name,
            path: self.path.to_owned(),
            account: CoverageReport::new(self.plan, outcomes)
                .with_context(|| unreadable(self.first_file))?,
            messages,
            plans: self.plans,
            rounds: self.rounds.into_iter().collect(),
        })
    }
}

fn finish(mut merged: Vec<Merged<'_>>) -> Result<Vec<Function>> {
    merged.sort_by(|a, b| (a.path, &a.plan.origin).cmp(&(b.path, &b.plan.origin)));
    let twins = merged
        .windows(2)
        .filter(|pair| pair[0].path == pair[1].path);
    let twins: BTreeSet<&str> = twins.map(|pair| pair[0].path).collect();
    let finished = merged.into_iter().map(|function| {
        let name = match twins.contains(function.path) {
            true => format!("[{}] {}", function.plan.origin, function.path),
            false => function.path.to_owned(),
        };
        function.finish(name)
    });
    finished.collect()
}

/// The worst that became of a row anywhere, so that neither a retry nor a shard hides a failure.
#[derive(Default)]
struct Fate {
    outcome: Outcome,
    message: String,
}

impl Fate {
    fn observe(&mut self, outcome: Outcome, message: &str) {
        if outcome > self.outcome {
            *self = Self {
                outcome,
                message: message.to_owned(),
            };
        }
    }
}
