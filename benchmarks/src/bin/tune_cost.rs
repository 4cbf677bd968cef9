//! What `cargo combi tune` costs: CPU time and memory for a row, on textwrap and on a generated crate
//! of many regions, and the kept rows that it changes to reach new code. It needs Linux, and a build
//! of `cargo-combi`.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use combi_benchmarks::scratch::Package;
use combi_benchmarks::{command, cost};
use combi_scratch::{WITH_COMBI, checkout};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const TEXTWRAP: &str = "[dependencies]
textwrap = { version = '=0.16.4', default-features = false, features = ['std', 'smawk', 'unicode-width'] }\n";

/// The 2,880 rows of `benchmarks/subjects/textwrap.rs`.
const TEXTWRAP_TEST: &str = "
#![cfg(test)]
#[macro_use] mod matrix;
#[budgeted_combinations::budgeted_combinations(budget = 25)]
fn subject(
    #[range(0..6)] a: usize, #[range(0..5)] b: usize, #[range(0..3)] c: usize, #[range(0..4)] d: usize,
    #[range(0..2)] e: usize, #[range(0..2)] f: usize, #[range(0..2)] g: usize,
) {
    mod body { BODY }
    body::run(&[a, b, c, d, e, f, g]);
}";

/// The model is `10^4`, so it has 10,000 rows.
const GENERATED_TEST: &str = "
#[cfg(test)]
#[budgeted_combinations::budgeted_combinations(OPTIONS)]
fn subject(#[range(0..10)] a: u32, #[range(0..10)] b: u32, #[range(0..10)] c: u32, #[range(0..10)] d: u32) {
    std::hint::black_box(run(a * 1000 + b * 100 + c * 10 + d));
}";

/// Each is reached by one triple of values, which is one row in a thousand.
const NEW_BRANCHES: &str = "if row / 10 == 271 { return 1 } if row % 1000 == 828 { return 2 }";

const BRANCHES_PER_FUNCTION: usize = 7;

#[derive(Parser)]
struct Args {
    /// How many functions to generate, each of 33 regions
    #[arg(long, default_value_t = 4200)]
    functions: usize,

    /// How many of the generated crate's rows to run
    #[arg(long, default_value_t = 10_000)]
    rows: u32,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let package = Package::new(&[TEXTWRAP, WITH_COMBI].concat())?;
    let subject =
        |name: &str| fs::read_to_string(checkout().join("benchmarks/subjects").join(name));
    let write = |source: &str| package.scratch.write("src/lib.rs", source);

    package
        .scratch
        .write("src/matrix.rs", &subject("matrix.rs")?);
    write(&TEXTWRAP_TEST.replace("BODY", &subject("textwrap.rs")?.replace("//!", "//")));
    cost_of_a_row("textwrap", &package, 2880)?;

    let options = r#"budget = 21, keep = "plan.csv""#;
    let mut tables = Vec::new();
    for branches in ["", NEW_BRANCHES] {
        write(&generated(30, branches, options));
        cost::of_command(tune(&package, 5000)?.args(["--output", "plan.csv"]))?;
        tables.push(package.scratch.read("plan.csv"));
    }
    let is_new = |line: &&str| tables[0].lines().all(|old| old != *line);
    let changed = tables[1].lines().filter(is_new).count();
    println!("two new branches: {changed} of 21 kept rows change");

    write(&generated(args.functions, "", "budget = 25"));
    cost_of_a_row("generated", &package, args.rows)
}

fn tune(package: &Package, rows: u32) -> Result<Command> {
    let mut tune = command::combi()?;
    package.scratch.enter(&mut tune);
    tune.args(["tune", "subject", "--lib", "--measure", "textwrap"]);
    tune.args(["--time-limit", "100000", "--pool", &rows.to_string()]);
    Ok(tune)
}

/// Prints the CPU time of the whole command but for its build, divided by its `rows`.
fn cost_of_a_row(name: &str, package: &Package, rows: u32) -> Result<()> {
    // This one builds, which is not counted.
    cost::of_command(&mut tune(package, 1)?)?;

    let mut child = tune(package, rows)?
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let (ended, time) = cost::of_children(|| {
        let mut peak = 0;
        loop {
            peak = peak_megabytes(child.id()).unwrap_or(peak);
            match child.try_wait()? {
                Some(status) => return io::Result::Ok((status, peak)),
                None => thread::sleep(Duration::from_millis(10)),
            }
        }
    });
    let (status, peak) = ended?;
    let summary = io::read_to_string(child.stderr.take().context("no stderr")?)?;
    ensure!(status.success(), "tune failed:\n{summary}");
    println!(
        "{name}, {rows} rows: {:.1?} of CPU a row, with the row's own; {peak} MB at most",
        time / rows
    );
    let map = fs::metadata(package.scratch.target.join("combi.map"))?;
    println!("its map takes {} kB", map.len() / 1000);
    let comparison = summary.lines().filter(|line| line.contains(" regions ("));
    comparison.for_each(|line| println!("{line}"));
    Ok(())
}

/// A library in which every row runs every function, and each branch is taken by its own half of
/// the rows. So few regions always run together, which is the worst case for the selection.
fn generated(functions: usize, first_statements: &str, options: &str) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut source = String::new();
    for function in 0..functions {
        source += &format!("fn f{function}(row: u32) -> u32 {{ let mut sum = 0;\n");
        for _ in 0..BRANCHES_PER_FUNCTION {
            let factor: u32 = random.random();
            source += &format!("if row.wrapping_mul({factor}) > 1 << 31 {{ sum += 1 }}\n");
        }
        source += "sum }\n";
    }
    let all: String = (0..functions).map(|it| format!("f{it},")).collect();
    let sum = format!("[{all}].iter().map(|f| f(row)).sum()");
    source += &format!("pub fn run(row: u32) -> u32 {{ {first_statements} {sum} }}");
    source + &GENERATED_TEST.replace("OPTIONS", options)
}

/// The most memory that a running process has held.
fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? / 1000)
}
