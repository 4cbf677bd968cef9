//! `cargo combi isolate` against 200 planted faults, in real tests.

use std::fs;

use anyhow::{Result, ensure};
use combi_benchmarks::command::combi;
use combi_benchmarks::scratch::Package;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const MODELS: usize = 20;
const FAULTS: usize = 200;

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
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut levels = |model: usize| -> Vec<usize> {
        let factors = 4 + model * (30 - 4) / (MODELS - 1);
        (0..factors).map(|_| random.random_range(2..=5)).collect()
    };
    let models: Vec<Vec<usize>> = (0..MODELS).map(&mut levels).collect();
    let package = Package::with_combi()?;
    package.build(&(models.iter().enumerate().map(function).collect::<String>() + BODY))?;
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
        if let Some((stdout, calls)) = isolate(&package, model, &fault)? {
            let named: Vec<&str> = stdout
                .lines()
                .filter(|line| line.starts_with('f'))
                .collect();
            results.push(Isolated {
                size,
                exact: named == [&fault],
                reruns: calls - rows,
            });
        }
    }
    for size in 1..=3 {
        summarise(
            &format!("{size}-factor faults"),
            results.iter().filter(|r| r.size == size),
        );
    }
    summarise(&format!("all {FAULTS} faults"), results.iter());
    Ok(())
}

fn function((model, levels): (usize, &Vec<usize>)) -> String {
    let parameter = |(factor, level)| format!("#[range(0..{level})] f{factor}: u8, ");
    let parameters: String = levels.iter().enumerate().map(parameter).collect();
    let values: String = (0..levels.len())
        .map(|factor| format!("f{factor}, "))
        .collect();
    let attribute = "#[budgeted_combinations::budgeted_combinations]";
    format!("{attribute} fn m{model}({parameters}) {{ body(&[{values}]) }}\n")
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

/// What the command printed and how many rows it ran, unless no planned row hit the fault.
fn isolate(package: &Package, model: usize, fault: &str) -> Result<Option<(String, usize)>> {
    let calls = package.root().join("calls");
    fs::write(&calls, "")?;
    let mut command = combi()?;
    command
        .current_dir(package.root())
        .env("CARGO_TARGET_DIR", &package.scratch.target);
    command
        .env("CARGO", env!("CARGO"))
        .env("RUST_BACKTRACE", "0");
    let output = command
        .args(["isolate", &format!("m{model}")])
        .env("FAULT", fault)
        .output()?;
    if output.status.success() {
        return Ok(None);
    }
    ensure!(
        output.status.code() == Some(1),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Some((
        String::from_utf8(output.stdout)?,
        fs::read(calls)?.len(),
    )))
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
