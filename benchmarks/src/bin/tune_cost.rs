//! The CPU time and memory of `cargo combi tune` on a generated crate of many regions. It needs
//! Linux, and a build of `cargo-combi`.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use combi_benchmarks::scratch::Package;
use combi_benchmarks::{command, cost};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The model is `10^4`, so it has 10,000 rows.
const TEST: &str = "
#[cfg(test)]
#[budgeted_combinations::budgeted_combinations(budget = 25)]
fn large(#[range(0..10)] a: u32, #[range(0..10)] b: u32, #[range(0..10)] c: u32, #[range(0..10)] d: u32) {
    std::hint::black_box(run(a * 1000 + b * 100 + c * 10 + d));
}";

const BRANCHES_PER_FUNCTION: usize = 7;

#[derive(Parser)]
struct Args {
    /// How many functions to generate, each of 33 regions
    #[arg(long, default_value_t = 4200)]
    functions: usize,

    /// How many rows to run
    #[arg(long, default_value_t = 10_000)]
    rows: u32,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let package = Package::with_combi()?;
    package.scratch.write("src/lib.rs", &source(args.functions));
    let tune = |rows: u32| {
        let mut tune = command::combi()?;
        package
            .scratch
            .enter(&mut tune)
            .args(["tune", "large", "--time-limit", "100000"]);
        tune.args(["--pool", &rows.to_string()]);
        anyhow::Ok(tune)
    };
    // This one builds, which is not counted.
    cost::of_command(&mut tune(1)?)?;

    let mut child = tune(args.rows)?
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
    summary
        .lines()
        .filter(|line| line.contains(" regions ("))
        .for_each(|line| println!("{line}"));
    println!(
        "{} rows: {:.1?} of CPU a row, with the row's own; {peak} MB at most",
        args.rows,
        time / args.rows
    );
    Ok(())
}

/// A library in which every row runs every function, and each branch is taken by its own half of
/// the rows. So few regions always run together, which is the worst case for the selection.
fn source(functions: usize) -> String {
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
    source
        + &format!("pub fn run(row: u32) -> u32 {{ [{all}].iter().map(|f| f(row)).sum() }}{TEST}")
}

/// The most memory that a running process has held.
fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? / 1000)
}
