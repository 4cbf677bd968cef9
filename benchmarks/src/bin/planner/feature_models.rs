//! Feature models of real systems. Memory is the peak so far, so the smallest models go first.

use std::process::Command;

use anyhow::{Result, ensure};
use cargo_combi::models;
use combi_benchmarks::cost;
use combi_core::{Budget, Effort, Model};

use crate::suite::{Entry, Suite};
use crate::trial::Trial;

pub(crate) fn normal(suite: &Suite) -> Result<()> {
    println!(
        "model\tmissing at 25\tLS-Sampling-Plus\tseconds\trows\tbound\tpublished\tseconds\tMB"
    );
    for entry in suite.table("large.tsv")? {
        let model = read(suite, &entry.name)?;
        let short = trial(suite, &entry, &model, Budget::Rows(25), Effort::Normal)?;
        let complete = trial(suite, &entry, &model, Budget::Complete, Effort::Normal)?;
        let peer = figure(&entry, "lsp_missing_25");
        print!(
            "{}\t{}\t{peer}\t{:.2}\t",
            entry.name, short.missing, short.seconds
        );
        report(&entry, complete)?;
    }
    Ok(())
}

pub(crate) fn thorough(suite: &Suite) -> Result<()> {
    println!("model\trows\tbound\tpublished\tseconds\tMB");
    for entry in suite.table("large.tsv")? {
        let model = read(suite, &entry.name)?;
        let complete = trial(suite, &entry, &model, Budget::Complete, Effort::Thorough)?;
        print!("{}\t", entry.name);
        report(&entry, complete)?;
    }
    Ok(())
}

pub(crate) fn read(suite: &Suite, name: &str) -> Result<Model> {
    let path = suite.folder.join(format!("large/{name}.cnf.xz"));
    let (output, _) = cost::of_command(Command::new("xz").arg("-dc").arg(path))?;
    Ok(models::read(str::from_utf8(&output.stdout)?)?.model)
}

fn trial(
    suite: &Suite,
    entry: &Entry,
    model: &Model,
    budget: Budget,
    effort: Effort,
) -> Result<Trial> {
    let trial = Trial::run(model, &suite.options(budget, effort))?;
    let (pairs, name) = (trial.plan.coverage[0].feasible, &entry.name);
    ensure!(pairs == entry.figure("pairs")?, "{name} has {pairs} pairs");
    let (bound, published) = (
        trial.plan.fewest_rows as u64,
        entry.optional("published_rows"),
    );
    ensure!(
        published.is_none_or(|it| bound <= it),
        "{name} needs fewer than {bound} rows"
    );
    Ok(trial)
}

fn report(entry: &Entry, trial: Trial) -> Result<()> {
    let Trial {
        plan,
        rows,
        seconds,
        ..
    } = trial.complete()?;
    let (published, megabytes) = (figure(entry, "published_rows"), cost::peak_megabytes());
    println!(
        "{rows}\t{}\t{published}\t{seconds:.2}\t{megabytes}",
        plan.fewest_rows
    );
    Ok(())
}

fn figure(entry: &Entry, column: &str) -> String {
    entry
        .optional(column)
        .map_or("-".into(), |it| it.to_string())
}
