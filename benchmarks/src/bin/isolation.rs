//! `cargo combi isolate` against planted faults in real tests, with and without an earlier run.

use std::fs;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use combi_benchmarks::command::combi;
use combi_benchmarks::scratch::Package;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const MODELS: usize = 20;
const FAULTS: usize = 200;

/// The factors of each function that has a large run, and the rows and faults of those runs.
const NIGHTLY_FACTORS: [usize; 4] = [8, 12, 20, 30];
const NIGHTLY_ROWS: usize = 1000;
const NIGHTLY_FAULTS: usize = 36;

/// Each row logs itself, so re-runs are counted without the command's help.
const BODY: &str = r#"
fn body(row: &[u8]) {
    let log = std::fs::File::options().append(true).create(true).open("calls");
    std::io::Write::write_all(&mut log.unwrap(), b".").unwrap();
    let cells: Vec<String> = row.iter().enumerate().map(|(f, v)| format!("f{f}={v}")).collect();
    let fault = std::env::var("FAULT").unwrap();
    assert!(!fault.split(' ').all(|cell| cells.iter().any(|other| other == cell)));
}
"#;

struct Isolated {
    size: usize,
    exact: bool,
    reruns: usize,
}

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        None => from_the_plan().and_then(|()| from_a_large_run()),
        Some("plan") => from_the_plan(),
        Some("run") => from_a_large_run(),
        Some(other) => bail!("there is no part `{other}`; give `plan`, `run`, or nothing for both"),
    }
}

/// Each function has a complete pairwise plan, and no run has been recorded.
fn from_the_plan() -> Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut levels = |model: usize| -> Vec<usize> {
        let factors = 4 + model * (30 - 4) / (MODELS - 1);
        (0..factors).map(|_| random.random_range(2..=5)).collect()
    };
    let models: Vec<Vec<usize>> = (0..MODELS).map(&mut levels).collect();
    let package = Package::with_combi()?;
    package.build(&source(&models, ""))?;
    let listing = String::from_utf8(
        package
            .cargo()
            .args(["test", "--", "--list"])
            .output()?
            .stdout,
    )?;

    let mut results = Vec::new();
    for number in 0..FAULTS {
        let (model, size) = (number % MODELS, 1 + number % 3);
        let rows = listing
            .lines()
            .filter(|test| test.starts_with(&format!("m{model}::")))
            .count();
        let fault = fault(&mut random, &models[model], size);
        if let Some(mut isolated) = isolate(&package, model, &fault)? {
            isolated.reruns -= rows;
            results.push(isolated);
        }
    }
    summarise_by_size(&format!("{FAULTS} faults, from the plan"), &results);
    Ok(())
}

/// `cargo combi test` has just run 1,000 rows. Every row that `isolate` runs counts.
fn from_a_large_run() -> Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let levels = |factors| (0..factors).map(|_| random.random_range(2..=5)).collect();
    let models: [Vec<usize>; 4] = NIGHTLY_FACTORS.map(levels);
    let package = Package::with_combi()?;
    package.build(&source(&models, &format!("budget = {NIGHTLY_ROWS}")))?;

    let (mut results, mut named_by_report) = (Vec::new(), 0);
    for number in 0..NIGHTLY_FAULTS {
        let (model, size) = (number % models.len(), 1 + number % 3);
        let fault = fault(&mut random, &models[model], size);
        let run = command(&package, &fault)?
            .args(["test", "--lib", &format!("m{model}::")])
            .output()?;
        let suspects = format!("suspects: ({fault})\n");
        named_by_report += usize::from(String::from_utf8(run.stdout)?.contains(&suspects));
        results.extend(isolate(&package, model, &fault)?);
    }
    summarise_by_size(
        &format!("{NIGHTLY_FAULTS} faults, from a run of {NIGHTLY_ROWS} rows"),
        &results,
    );
    println!("the run's own report named {named_by_report} of them exactly");
    Ok(())
}

fn source(models: &[Vec<usize>], options: &str) -> String {
    let function = |(model, levels): (usize, &Vec<usize>)| {
        let parameter = |(factor, level)| format!("#[range(0..{level})] f{factor}: u8, ");
        let parameters: String = levels.iter().enumerate().map(parameter).collect();
        let values: String = (0..levels.len()).map(|it| format!("f{it}, ")).collect();
        let attribute = format!("#[budgeted_combinations::budgeted_combinations({options})]");
        format!("{attribute} fn m{model}({parameters}) {{ body(&[{values}]) }}\n")
    };
    models.iter().enumerate().map(function).collect::<String>() + BODY
}

/// `size` random cells, as `isolate` should print them.
fn fault(random: &mut Xoshiro256PlusPlus, levels: &[usize], size: usize) -> String {
    let mut factors: Vec<usize> = (0..levels.len()).collect();
    while factors.len() > size {
        factors.remove(random.random_range(0..factors.len()));
    }
    let cell = |&factor: &usize| format!("f{factor}={}", random.random_range(0..levels[factor]));
    factors.iter().map(cell).collect::<Vec<_>>().join(" ")
}

/// `cargo combi` in the package, with this fault planted.
fn command(package: &Package, fault: &str) -> Result<Command> {
    let mut command = combi()?;
    command.current_dir(package.root());
    command.env("CARGO_TARGET_DIR", &package.scratch.target);
    command
        .env("CARGO", env!("CARGO"))
        .env("RUST_BACKTRACE", "0");
    command.env("FAULT", fault);
    Ok(command)
}

/// What the command made of the fault, with all the rows that it ran, unless no row hit the fault.
fn isolate(package: &Package, model: usize, fault: &str) -> Result<Option<Isolated>> {
    let calls = package.root().join("calls");
    fs::write(&calls, "")?;
    let output = command(package, fault)?
        .args(["isolate", &format!("m{model}")])
        .output()?;
    if output.status.success() {
        return Ok(None);
    }
    ensure!(
        output.status.code() == Some(1),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let stdout = String::from_utf8(output.stdout)?;
    let named = stdout.lines().filter(|line| line.starts_with('f'));
    Ok(Some(Isolated {
        size: fault.split(' ').count(),
        exact: named.eq([fault]),
        reruns: fs::read(calls)?.len(),
    }))
}

fn summarise_by_size(title: &str, results: &[Isolated]) {
    summarise(title, results.iter());
    for size in 1..=3 {
        let of_size = results.iter().filter(|result| result.size == size);
        summarise(&format!("  {size}-factor faults"), of_size);
    }
}

fn summarise<'a>(title: &str, results: impl Iterator<Item = &'a Isolated> + Clone) {
    let exact = results.clone().filter(|result| result.exact).count();
    let mut reruns: Vec<usize> = results.map(|result| result.reruns).collect();
    reruns.sort_unstable();
    let (hit, median, most) = (
        reruns.len(),
        reruns[reruns.len() / 2],
        reruns[reruns.len() - 1],
    );
    println!("{title}: {hit} hit, {exact} named exactly; re-runs: median {median}, most {most}");
}
