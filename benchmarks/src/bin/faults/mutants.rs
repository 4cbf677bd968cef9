//! Which rows of a subject's whole product catch each of a sample of its mutants.
//!
//! cargo-mutants lists the mutants. They are applied here, since it can tell only whether a whole
//! suite fails. A row catches a mutant if it panics, or sees anything but what it saw without it.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use combi_benchmarks::cost;
use combi_scratch::Scratch;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::subject::{Subject, copy_of, support_file};

/// A mutant may loop or allocate for ever, so the product gets 4 s of CPU and 1 GB.
const WITHIN_LIMITS: &str = "ulimit -c 0; ulimit -t 4; ulimit -v 1000000; exec \"$0\"";

#[derive(Serialize, Deserialize)]
pub(crate) struct Kills {
    /// The name of each factor, and how many values it has.
    pub(crate) factors: Vec<(String, usize)>,
    pub(crate) mutants: Vec<TriedMutant>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TriedMutant {
    /// From the folder that holds the copies of the crates.
    pub(crate) file: String,
    pub(crate) lines: RangeInclusive<usize>,
    /// The rows that catch it, by their place in the product. `None` if it does not compile, or if
    /// it hangs or crashes the process.
    pub(crate) catchers: Option<Vec<usize>>,
}

/// An entry of `cargo mutants --list --json`.
#[derive(Deserialize)]
struct Mutant {
    file: PathBuf,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Span {
    start: Position,
    end: Position,
}

/// Both count from 1, and the column counts characters.
#[derive(Deserialize)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    fn offset_in(&self, source: &str) -> usize {
        let lines = source.split_inclusive('\n').take(self.line - 1);
        let line_start: usize = lines.map(str::len).sum();
        let before = source[line_start..].chars().take(self.column - 1);
        line_start + before.map(char::len_utf8).sum::<usize>()
    }
}

/// Tries the first `count` mutants of a seeded shuffle, less those that `cache` already holds.
pub(crate) fn kills(subject: &Subject, count: usize, cache: &Path) -> Result<Kills> {
    let cached = fs::read(cache)
        .ok()
        .map(|bytes| serde_json::from_slice::<Kills>(&bytes));
    let mut cached = cached.transpose()?;
    if let Some(mut kills) = cached.take_if(|it| it.mutants.len() >= count) {
        kills.mutants.truncate(count);
        return Ok(kills);
    }
    let folder = cache.parent().context("no folder")?;
    let package = subject.package(folder, "mutated", "")?;
    package.write("src/main.rs", &support_file("product.rs")?);
    let baseline = run_product(&package)?.context("the unchanged product does not run")?;
    let (header, expected) = baseline.split_once('\n').context("no factors")?;
    ensure!(!expected.contains("panic"), "a row fails with no mutant");

    let factor = |word: &str| {
        let (name, levels) = word.split_once('=').context("a malformed factor")?;
        anyhow::Ok((name.to_owned(), levels.parse()?))
    };
    let mut kills = match cached {
        Some(kills) => kills,
        None => Kills {
            factors: header
                .split_whitespace()
                .map(factor)
                .collect::<Result<_>>()?,
            mutants: Vec::new(),
        },
    };
    let sample = shuffled_mutants(subject, &package)?;
    for mutant in sample.iter().take(count).skip(kills.mutants.len()) {
        let original = fs::read_to_string(&mutant.file)?;
        let Span { start, end } = &mutant.span;
        let mut mutated = original.clone();
        let range = start.offset_in(&original)..end.offset_in(&original);
        mutated.replace_range(range, &format!(" {} ", mutant.replacement));
        fs::write(&mutant.file, mutated)?;
        let output = run_product(&package)?;
        fs::write(&mutant.file, original)?;

        let catchers = output.map(|output| {
            let rows = output.lines().skip(1).zip(expected.lines()).enumerate();
            let differing = rows.filter(|(_, (seen, expected))| seen != expected);
            differing.map(|(row, _)| row).collect()
        });
        kills.mutants.push(TriedMutant {
            file: mutant.file.strip_prefix(folder)?.display().to_string(),
            lines: start.line..=end.line,
            catchers,
        });
        fs::write(cache, serde_json::to_vec(&kills)?)?;
    }
    Ok(kills)
}

fn shuffled_mutants(subject: &Subject, package: &Scratch) -> Result<Vec<Mutant>> {
    let mut mutants = Vec::new();
    for mutated in subject.crates {
        let copy = copy_of(package, mutated.name);
        let mut list = package.cargo();
        list.args(["mutants", "--list", "--json", "--no-config", "--no-shuffle"])
            .args(mutated.files.iter().flat_map(|glob| ["--file", glob]))
            .current_dir(&copy);
        let (output, _) = cost::of_command(&mut list).context("is cargo-mutants installed?")?;
        let listed: Vec<Mutant> = serde_json::from_slice(&output.stdout)?;
        mutants.extend(listed.into_iter().map(|mutant| Mutant {
            file: copy.join(&mutant.file),
            ..mutant
        }));
    }
    mutants.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    Ok(mutants)
}

/// What `subjects/product.rs` prints, if it builds and runs to its end.
fn run_product(package: &Scratch) -> Result<Option<String>> {
    if !package.cargo().arg("build").output()?.status.success() {
        return Ok(None);
    }
    let name = package.root.file_name().context("no name")?;
    let program = package.target.join("debug").join(name);
    let mut limited = Command::new("sh");
    let output = limited.args(["-c", WITHIN_LIMITS]).arg(program).output()?;
    Ok(output
        .status
        .success()
        .then_some(String::from_utf8(output.stdout)?))
}
