//! Compares `cargo combi generate` with PICT on PICT's own test models: what each accepts, how many
//! rows each needs, and whether PICT takes combi's rows as valid.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_combi::models;
use clap::Parser;
use combi_benchmarks::{command, cost};
use combi_formats::read_file;
use combi_formats::table::{self, Reading};

#[derive(Parser)]
struct Args {
    /// The folder that holds `pict/expected.tsv`
    models: PathBuf,
    /// A PICT executable, which must keep every row of combi's that it is given as a seed
    #[arg(long)]
    pict: Option<PathBuf>,
}

/// One of PICT's command lines that has no flag but `/o`.
struct Case {
    name: String,
    model: PathBuf,
    strength: Option<String>,
    /// How many rows PICT printed, if it accepted the command line.
    pict_rows: Option<usize>,
}

#[derive(Default)]
struct Totals {
    cases: usize,
    agreed: usize,
    rows: usize,
    pict_rows: usize,
    seeded: usize,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut totals = Totals::default();
    for case in cases(&args.models.join("pict"))? {
        compare(&case, args.pict.as_deref(), &mut totals).with_context(|| case.name.clone())?;
    }
    let Totals {
        cases,
        agreed,
        rows,
        pict_rows,
        seeded,
    } = totals;
    println!("accepted or refused as PICT does: {agreed} of {cases}");
    println!("rows where both accept and there is no sub-model: {rows}; PICT: {pict_rows}");
    if args.pict.is_some() {
        println!("rows given to PICT as seeds, all kept: {seeded}");
    }
    Ok(())
}

fn cases(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for line in read_file(&folder.join("expected.tsv"))?.lines().skip(1) {
        let [directory, arguments, _, _, code, rows] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("expected six columns in {line:?}");
        };
        let words = shlex::split(arguments).context("a quotation mark is not closed")?;
        let (model, strength) = match words.as_slice() {
            _ if code == "not run" => continue,
            [model] => (model, None),
            [model, flag] if flag.get(1..3).is_some_and(|o| o.eq_ignore_ascii_case("o:")) => {
                (model, Some(flag[3..].replace("max", "6")))
            }
            _ => continue,
        };
        cases.push(Case {
            name: format!("{directory}/{arguments}"),
            model: folder.join(directory).join(model),
            strength,
            pict_rows: rows.parse().ok().filter(|_| code == "0"),
        });
    }
    Ok(cases)
}

fn compare(case: &Case, pict: Option<&Path>, totals: &mut Totals) -> Result<()> {
    let strength = case
        .strength
        .iter()
        .map(|strength| format!("--strength={strength}"));
    let output = command::combi()?
        .arg("generate")
        .arg(&case.model)
        .args(strength)
        .output()?;
    let (table, errors) = (
        String::from_utf8(output.stdout)?,
        String::from_utf8(output.stderr)?,
    );
    ensure!(
        matches!(output.status.code(), Some(0 | 2)),
        "combi crashed: {errors}"
    );

    totals.cases += 1;
    match (output.status.success(), case.pict_rows) {
        (true, None) => println!("only combi accepts\t{}", case.name),
        (false, Some(_)) => {
            let error = errors.lines().find(|line| line.starts_with("error"));
            println!(
                "only PICT accepts\t{}\t{}",
                case.name,
                error.unwrap_or_default()
            );
        }
        (false, None) => totals.agreed += 1,
        (true, Some(pict_rows)) => {
            totals.agreed += 1;
            let rows = table.lines().count() - 1;
            if !errors.contains("sub-model") {
                totals.rows += rows;
                totals.pict_rows += pict_rows;
            }
            // PICT's seed files have no quoting, so they cannot hold a name with a tab in it.
            if table
                .split(['\t', '\n'])
                .any(|field| field.starts_with('"'))
            {
                println!("cannot be seeds\t{}", case.name);
            } else if let Some(pict) = pict {
                check_as_seeds(&case.model, &table, pict)?;
                totals.seeded += rows;
            }
        }
    }
    Ok(())
}

/// PICT drops a seed that breaks a constraint, so the rows are valid if it prints them all again.
fn check_as_seeds(model: &Path, table: &str, pict: &Path) -> Result<()> {
    let text = read_file(model)?;
    let folder = tempfile::tempdir()?;
    // PICT stops taking seeds once it has covered everything, so each gets a value of its own.
    let ids: Vec<String> = (1..table.lines().count())
        .map(|id| id.to_string())
        .collect();
    let mut lines = vec![format!("Seed id: {}", ids.join(","))];
    // Sub-models say nothing about validity.
    lines.extend(
        text.lines()
            .filter(|line| !line.trim_start().starts_with('{'))
            .map(String::from),
    );
    fs::write(folder.path().join("model"), lines.join("\n"))?;
    let first_column = ["Seed id"]
        .into_iter()
        .chain(ids.iter().map(String::as_str));
    let seeds = first_column
        .zip(table.lines())
        .map(|(id, line)| format!("{id}\t{line}\n"));
    fs::write(folder.path().join("seeds"), seeds.collect::<String>())?;
    let mut pict = Command::new(std::path::absolute(pict)?);
    let (output, _) = cost::of_command(
        pict.args(["model", "/o:1", "/e:seeds"])
            .current_dir(&folder),
    )?;

    // Reading both tables back gives each value one name, whichever alias was printed.
    let names = models::read(&text)?.names;
    let rows = |text: &str| -> Result<BTreeSet<String>> {
        let rows = table::read(text, &names, Reading::Whole)?.whole_rows();
        Ok(rows
            .iter()
            .map(|row| names.row(row).to_uppercase())
            .collect())
    };
    let kept = rows(str::from_utf8(&output.stdout)?)?;
    match rows(table)?.difference(&kept).next() {
        Some(row) => bail!("PICT dropped {row}"),
        None => Ok(()),
    }
}
