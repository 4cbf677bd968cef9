//! The planner as a macro runs it. Build this without `--release`.

use anyhow::Result;
use cargo_combi::models::read_levels;
use combi_benchmarks::{cost, recount};
use combi_core::{Budget, Constraint, Limits, Model, Options, Row, Space};

const MYSQL: &str = "2^18 3^3 4 5";
const GCC: &str = "2^189 3^10";

fn main() -> Result<()> {
    println!("optimised: {}", !cfg!(debug_assertions));
    for (levels, budget) in [
        (MYSQL, 10),
        (MYSQL, 20),
        (MYSQL, 25),
        (GCC, 10),
        (GCC, 16),
        ("3^6", 25),
        ("17 3 11 5", 25),
    ] {
        report(levels, read_levels(levels)?.model, Budget::Rows(budget))?;
    }
    report("3^4", Model::new([3; 4]), Budget::Complete)?;
    report("a gate on ten factors", gate(), Budget::Complete)?;
    for budget in [Budget::Rows(25), Budget::Rows(10), Budget::Complete] {
        small_models(budget)?;
    }
    Ok(())
}

/// The rows, the feasible pairs and the milliseconds.
fn timed(model: Model, options: &Options) -> Result<(Vec<Row>, u64, f64)> {
    let (plan, time) = cost::of_work(|| Space::new(model, Limits::MACRO)?.plan(options));
    let plan = plan?;
    Ok((
        plan.rows,
        plan.coverage[0].feasible,
        1000.0 * time.as_secs_f64(),
    ))
}

fn report(name: &str, model: Model, budget: Budget) -> Result<()> {
    let triples = Space::new(model.clone().with_strength(3), Limits::MACRO)?
        .coverage(0, &[])
        .feasible;
    let (rows, pairs, milliseconds) = timed(model, &Options::new(budget))?;
    let missing = pairs - recount::tuples(2, &rows);
    let share = (1000 * recount::tuples(3, &rows) / triples) as f64 / 10.0;
    println!(
        "{name}: {} rows miss {missing} of {pairs} pairs, hold {share}% of triples, {milliseconds:.1} ms",
        rows.len()
    );
    Ok(())
}

/// Ten factors that take their last value exactly when the first factor is off.
fn gate() -> Model {
    (1..=10).fold(
        Model::new([2, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6]),
        |model, factor| {
            let unused = Constraint::is(factor, 5);
            model.require(Constraint::is(0, 0).if_else(unused.clone(), !unused))
        },
    )
}

/// Every model of 4 to 8 factors with 2 to 5 values.
fn small_models(budget: Budget) -> Result<()> {
    let (mut times, mut missing, mut rows_in_all) = (Vec::new(), 0, 0);
    for number in 0..9_usize.pow(4) {
        let factors_with = |level: usize| number / 9_usize.pow(level as u32 - 2) % 9;
        let levels: Vec<usize> = (2..=5)
            .flat_map(|level| vec![level; factors_with(level)])
            .collect();
        if (4..=8).contains(&levels.len()) {
            let (rows, pairs, milliseconds) = timed(Model::new(levels), &Options::new(budget))?;
            times.push(milliseconds);
            missing += pairs - recount::tuples(2, &rows);
            rows_in_all += rows.len();
        }
    }
    times.sort_by(f64::total_cmp);
    let (models, median, most) = (times.len(), times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{models} small models, budget {budget}: median {median:.1} ms, most {most:.1} ms; {rows_in_all} rows miss {missing} pairs"
    );
    Ok(())
}
