//! What a test binary holds, whether or not any of it runs.

use std::fmt;

use super::line::{self, FORMAT, Fnv, Unreadable};
use super::plan::PlanRecord;

/// A function's path and its plan, which stays text until someone needs its content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Declared<'a> {
    /// The function's path, from the crate's name on.
    pub path: &'a str,
    /// A [`PlanRecord`], as text.
    pub plan: &'a str,
}

impl<'a> Declared<'a> {
    /// A test binary embeds each function as this marker, its path, a line feed, its plan and a
    /// NUL.
    pub const MARK: &'static str = "\0combi function ";

    /// Reads what stands between [`Self::MARK`] and the NUL.
    pub fn from_embedded(text: &'a str) -> Option<Self> {
        let (path, plan) = text.split_once('\n')?;
        plan.starts_with("plan\t").then_some(Self { path, plan })
    }

    /// The hash by which journals refer to this plan.
    pub fn fingerprint(self) -> &'a str {
        let header = self.plan.lines().next().unwrap_or_default();
        header.rsplit('\t').next().unwrap_or_default()
    }

    /// Whether the plan is a run-time matrix's.
    pub fn is_matrix(self) -> bool {
        self.plan.contains("\nrun_time\n")
    }

    /// A hash of the path and the plan's first line. That line has the fingerprint of the rest, so
    /// this identifies the plan and is still cheap to compute at compile time.
    pub const fn digest(self) -> u64 {
        let (plan, mut header) = (self.plan.as_bytes(), 0);
        while header < plan.len() && plan[header] != b'\n' {
            header += 1;
        }
        Fnv::NEW
            .with(self.path.as_bytes())
            .with(plan.split_at(header).0)
            .0
    }

    /// Reads the plan.
    ///
    /// # Errors
    /// It is damaged, or of a later format.
    pub fn read(self) -> Result<PlanRecord, Unreadable> {
        PlanRecord::read(&line::lines(self.plan)?)
    }
}

/// A module's use of its test budget.
#[derive(Clone, Debug)]
pub struct ModuleBudget {
    /// The module's path, from the crate's name on.
    pub path: String,
    /// The tests that it may hold.
    pub limit: usize,
    /// The tests that it holds.
    pub used: usize,
    /// `COMBI_BUDGET` or `COMBI_STRENGTH` was set, so the limit was not enforced.
    pub lifted: bool,
    /// Of those two, only `COMBI_STRENGTH` was set.
    pub lifted_by_strength: bool,
}

/// The functions and module budgets of a test binary, or of one run-time matrix.
#[derive(Debug, Default)]
pub struct Manifest {
    /// Each function's path and plan text.
    pub(super) functions: Vec<(String, String)>,
    /// The modules that have a budget.
    pub modules: Vec<ModuleBudget>,
}

impl Manifest {
    /// The extension of its file.
    pub const EXTENSION: &'static str = "manifest";

    /// Gathers functions and modules.
    pub fn new(declared: &[Declared<'_>], modules: Vec<ModuleBudget>) -> Self {
        let owned = |it: &Declared<'_>| (it.path.to_owned(), it.plan.to_owned());
        let functions = declared.iter().map(owned).collect();
        Self { functions, modules }
    }

    /// Its functions.
    pub fn functions(&self) -> impl Iterator<Item = Declared<'_>> {
        self.functions
            .iter()
            .map(|(path, plan)| Declared { path, plan })
    }

    /// A name that follows from the content, so that many processes write a manifest only once.
    pub fn file_name(&self) -> String {
        Self::file_name_for(self.functions().map(Declared::digest), &self.modules)
    }

    /// The same, from the functions' [digests](Declared::digest) in any order.
    pub fn file_name_for(digests: impl Iterator<Item = u64>, modules: &[ModuleBudget]) -> String {
        let mut sum = digests.fold(0, u64::wrapping_add);
        for module in modules {
            sum = sum.wrapping_add(Fnv::NEW.with(format!("{module:?}").as_bytes()).0);
        }
        format!("{sum:016x}.{}", Self::EXTENSION)
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        line::write(&mut out, "combi_manifest", &[&FORMAT]);
        for module in &self.modules {
            let (path, limit, used) = (&module.path, &module.limit, &module.used);
            line::write(&mut out, "module", &[path, limit, used, &module.lifted]);
            if module.lifted_by_strength {
                line::write(&mut out, "x_lifted_by_strength", &[]);
            }
        }
        for (path, plan) in &self.functions {
            line::write(&mut out, "function", &[path]);
            out.push_str(plan);
        }
        writeln!(f, "{out}end")
    }
}
