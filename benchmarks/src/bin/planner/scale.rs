//! Models with millions of tuples. Memory is the peak so far, so run each section on its own.

use anyhow::Result;
use combi_benchmarks::cost;
use combi_core::{Budget, Effort};

use crate::suite::Suite;
use crate::trial::Trial;

pub(crate) fn large(suite: &Suite) -> Result<()> {
    for levels in ["2^189 3^10", "2^473 3^25", "2^945 3^50", "2^1890 3^100"] {
        let options = suite.options(Budget::Rows(25), Effort::Normal);
        report(levels, &Trial::run(&suite.model(levels, 2)?, &options)?);
    }
    Ok(())
}

fn report(name: &str, trial: &Trial) {
    let coverage = trial.plan.coverage[0];
    let percent = (100_000 * coverage.covered / coverage.feasible) as f64 / 1000.0;
    let (rows, seconds, megabytes) = (trial.rows, trial.seconds, cost::peak_megabytes());
    println!(
        "{name}: {rows} rows, {percent}% of {} tuples, {seconds:.2} s, {megabytes} MB",
        coverage.feasible
    );
}
