//! How long `cargo combi migrate` takes to list a workspace of 2,000 source files.

use std::fmt::Write;

use anyhow::{Result, ensure};
use combi_benchmarks::command::combi;
use combi_benchmarks::cost;
use combi_benchmarks::scratch::{Package, median};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

const FILES: usize = 2_000;
/// This many files share one with a matrix.
const FILES_PER_MATRIX: usize = 4;
const PLAIN_FUNCTIONS: usize = 30;

fn main() -> Result<()> {
    let package = Package::new("")?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut lines = 0;
    for file in 0..FILES {
        let mut text: String = (0..PLAIN_FUNCTIONS).map(plain_function).collect();
        if file % FILES_PER_MATRIX == 0 {
            text += &matrix(&mut random)?;
        }
        lines += text.lines().count();
        let path = format!("src/part{}/file{file}.rs", file / 100);
        package.scratch.write(&path, &text);
    }

    let mut times = Vec::new();
    for _ in 0..3 {
        let mut command = combi()?;
        package.scratch.enter(&mut command);
        let (output, time) = cost::of_command(command.args(["migrate", "--format", "json"]))?;
        let listing: Value = serde_json::from_slice(&output.stdout)?;
        let found = listing["matrices"].as_array().map_or(0, Vec::len);
        ensure!(found == FILES / FILES_PER_MATRIX, "{found} were listed");
        times.push(time);
    }
    println!(
        "{FILES} files, {lines} lines, {} matrices: {:.1} s of CPU",
        FILES / FILES_PER_MATRIX,
        median(times).as_secs_f64()
    );
    Ok(())
}

fn plain_function(number: usize) -> String {
    format!(
        "/// Sums the lengths of the lines that are long enough.
pub fn sum_{number}(text: &str, least: usize) -> Result<usize, Error> {{
    let mut total = 0;
    for line in text.lines().filter(|line| line.len() >= least) {{
        total += line.trim().parse::<usize>().map_err(Error::from)?;
    }}
    Ok(total)
}}

"
    )
}

/// Two to six parameters of two to five values each, so that few matrices have the same shape.
fn matrix(random: &mut Xoshiro256PlusPlus) -> Result<String> {
    let mut text = "#[rstest]\nfn combines(\n".to_owned();
    for parameter in 0..random.random_range(2..=6) {
        let values: Vec<String> = (0..random.random_range(2..=5))
            .map(|it| format!("{it}"))
            .collect();
        writeln!(
            text,
            "    #[values({})] p{parameter}: u8,",
            values.join(", ")
        )?;
    }
    Ok(text + ") {\n}\n")
}
