//! Seeds feature faults into real crates, and counts those that combi's and cargo-hack's sets find.
//!
//! Each fault is one line at the end of `lib.rs`, and each is an error of name resolution. rustc
//! reports all such errors together, so one `cargo check` of a set shows which faults it finds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use combi_benchmarks::scratch::Package;
use combi_benchmarks::{command, cost, recount};
use combi_core::Row;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// Each crate, with those of its features that gate a top-level module of the same name.
const SUBJECTS: [(&str, &str, &str); 2] = [
    (
        "nix",
        "0.30.1",
        "dir env kmod mount mqueue net poll sched syslog time ucontext",
    ),
    (
        "tower",
        "0.5.3",
        "balance buffer discover filter hedge limit load load-shed make ready-cache reconnect \
         retry spawn-ready steer timeout util",
    ),
];

const KINDS: [&str; 4] = [
    "missing cfg",
    "needs a second",
    "needs one of several",
    "two clash",
];
const FAULTS_OF_EACH_KIND: usize = 5;

#[derive(Parser)]
struct Args {
    /// The cargo-hack program
    #[arg(long, default_value = "cargo-hack")]
    hack: PathBuf,
}

/// The arguments that choose a set, such as `--no-default-features --features a,b`.
type Set = Vec<String>;

fn main() -> Result<()> {
    let args = Args::parse();
    println!("crate\tsets of\tbuilds\tfound\t{}", KINDS.join("\t"));
    for (name, version, gates) in SUBJECTS {
        let subject = Subject::fetch(name, version)?;
        let tools = [
            ("combi", subject.combi_sets(&[])?),
            (
                "combi --each-feature",
                subject.combi_sets(&["--each-feature"])?,
            ),
            (
                "hack --each-feature",
                subject.hack_sets(&args.hack, &["--each-feature"])?,
            ),
            // combi also varies the features of optional dependencies, so this is the like for like.
            (
                "hack --each-feature --optional-deps",
                subject.hack_sets(&args.hack, &["--each-feature", "--optional-deps"])?,
            ),
            (
                "hack --depth 2",
                subject.hack_sets(&args.hack, &["--feature-powerset", "--depth", "2"])?,
            ),
        ];
        let [plain, with_each] = [&tools[0].1, &tools[1].1].map(|sets| pairs(sets));
        ensure!(
            plain == with_each,
            "`--each-feature` covers {with_each} of {plain} pairs"
        );
        let faults = faults(&subject, gates)?;
        let lines = subject.seed(&faults)?;
        let mut found_by: BTreeMap<&Set, BTreeSet<usize>> = BTreeMap::new();
        for (tool, sets) in &tools {
            let mut found = BTreeSet::new();
            for set in likeliest_first(sets, &faults) {
                if found.len() == faults.len() {
                    break;
                }
                if !found_by.contains_key(set) {
                    found_by.insert(set, subject.faults_found(set, &lines)?);
                }
                found.extend(found_by[set].iter().copied());
            }
            let of_kind = |kind| {
                found
                    .iter()
                    .filter(|&fault| fault / FAULTS_OF_EACH_KIND == kind)
                    .count()
            };
            let by_kind: Vec<String> = (0..KINDS.len())
                .map(|kind| of_kind(kind).to_string())
                .collect();
            println!(
                "{name}\t{tool}\t{}\t{}\t{}",
                sets.len(),
                found.len(),
                by_kind.join("\t")
            );
        }
    }
    Ok(())
}

/// The on/off pairs in combi's sets, each of which lists every feature that is on.
fn pairs(sets: &[Set]) -> u64 {
    let lists = sets
        .iter()
        .map(|set| set.iter().skip(2).flat_map(|it| it.split(',')));
    let lists: Vec<BTreeSet<&str>> = lists.map(Iterator::collect).collect();
    let features: BTreeSet<&str> = lists.iter().flatten().copied().collect();
    let row = |list: &BTreeSet<&str>| features.iter().map(|it| list.contains(it).into()).collect();
    recount::tuples(2, &lists.iter().map(row).collect::<Vec<Row>>())
}

/// The sets whose features one fault names come first. The order changes no result, but a tool
/// that finds every fault needs fewer of its sets built to show it.
fn likeliest_first<'a>(sets: &'a [Set], faults: &[String]) -> Vec<&'a Set> {
    let mut sets: Vec<&Set> = sets.iter().collect();
    sets.sort_by_key(|set| {
        let features = || set.iter().skip(2).flat_map(|list| list.split(','));
        let names_all = |fault: &String| features().all(|it| fault.contains(&format!("{it:?}")));
        faults
            .iter()
            .rev()
            .position(names_all)
            .unwrap_or(usize::MAX)
    });
    sets
}

/// A line of Rust for each fault, kind after kind, on features drawn at random.
fn faults(subject: &Subject, gates: &str) -> Result<Vec<String>> {
    let mut gates: Vec<&str> = gates.split_whitespace().collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut faults = Vec::new();
    while faults.len() < KINDS.len() * FAULTS_OF_EACH_KIND {
        gates.shuffle(&mut random);
        let (number, a, b) = (faults.len(), gates[0], gates[1]);
        let several = &gates[1..4 + number % 3];
        let on = |feature: &str| format!("feature = {feature:?}");
        let import = format!("use crate::{} as _;", b.replace('-', "_"));
        let (needed, line) = match number / FAULTS_OF_EACH_KIND {
            0 => (&[][..], import),
            1 => (&gates[1..2], format!("#[cfg({})] {import}", on(a))),
            2 => {
                let any = several
                    .iter()
                    .map(|it| on(it))
                    .collect::<Vec<_>>()
                    .join(", ");
                let helper = format!("#[cfg(any({any}))] mod helper{number} {{}}");
                (
                    several,
                    format!("{helper} #[cfg({})] use self::helper{number} as _;", on(a)),
                )
            }
            _ => (
                &[][..],
                [a, b]
                    .map(|it| format!("#[cfg({})] struct Clash{number};", on(it)))
                    .join(" "),
            ),
        };
        // It is no fault to need what the manifest already turns on.
        let implied = subject.implied_by(a)?;
        if !needed.iter().any(|it| implied.contains(*it)) && !faults.contains(&line) {
            faults.push(line);
        }
    }
    Ok(faults)
}

/// A copy of a published crate.
struct Subject {
    holder: Package,
    root: PathBuf,
}

impl Subject {
    fn fetch(name: &str, version: &str) -> Result<Self> {
        let (holder, root) = Package::vendor(name, version)?;
        Ok(Self { holder, root })
    }

    fn enter(&self, mut command: Command) -> Command {
        self.holder
            .scratch
            .enter(&mut command)
            .current_dir(&self.root);
        command
    }

    fn stdout(&self, command: Command, arguments: &[&str]) -> Result<String> {
        let (output, _) = cost::of_command(self.enter(command).args(arguments))?;
        Ok(String::from_utf8(output.stdout)?)
    }

    fn combi_sets(&self, flags: &[&str]) -> Result<Vec<Set>> {
        let lists = self.stdout(command::combi()?, &[&["features"], flags].concat())?;
        let set = |list: &str| {
            let words = ["--no-default-features", "--features", list].map(String::from);
            words[..if list.is_empty() { 1 } else { 3 }].to_vec()
        };
        Ok(lists.lines().map(set).collect())
    }

    fn hack_sets(&self, hack: &Path, flags: &[&str]) -> Result<Vec<Set>> {
        let arguments = [&["hack", "check", "--print-command-list"], flags].concat();
        let commands = self.stdout(Command::new(hack), &arguments)?;
        let set = |line: &str| {
            let words = line
                .split(' ')
                .skip_while(|word| !word.ends_with("-features"));
            words.map(String::from).collect()
        };
        Ok(commands.lines().map(set).collect())
    }

    fn implied_by(&self, feature: &str) -> Result<BTreeSet<String>> {
        let tree = [
            "tree",
            "--depth=0",
            "--format={f}",
            "--edges=normal",
            "--no-default-features",
            "-F",
            feature,
        ];
        let list = self.stdout(self.holder.cargo(), &tree)?;
        Ok(list.trim().split(',').map(String::from).collect())
    }

    /// Appends the faults to `lib.rs`, and then one that every build must report. Gives their lines.
    fn seed(&self, faults: &[String]) -> Result<Vec<usize>> {
        let path = self.root.join("src/lib.rs");
        let source = fs::read_to_string(&path)?;
        let first = source.lines().count() + 1;
        let faults = faults.join("\n");
        let seeded = format!("{source}{faults}\nuse crate::no_such_module as _;\n");
        fs::write(&path, &seeded)?;
        Ok((first..=seeded.lines().count()).collect())
    }

    /// The faults that `cargo check` reports with this set.
    fn faults_found(&self, set: &Set, lines: &[usize]) -> Result<BTreeSet<usize>> {
        let mut check = self.enter(self.holder.cargo());
        let output = check
            .args(["check", "--message-format=short"])
            .args(set)
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let place = |error: &str| {
            let line: usize = error
                .strip_prefix("src/lib.rs:")?
                .split(':')
                .next()?
                .parse()
                .ok()?;
            lines.iter().position(|&it| it == line)
        };
        let errors_of_names = errors.lines().filter(|line| line.contains("error[E04"));
        let mut found: BTreeSet<usize> = errors_of_names.filter_map(place).collect();
        let last = lines.len().checked_sub(1).context("nothing was seeded")?;
        ensure!(
            found.remove(&last),
            "{set:?} did not reach name resolution:\n{errors}"
        );
        Ok(found)
    }
}
