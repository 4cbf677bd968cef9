//! Strengths above 2: complete plans beside the published records, ACTS and `ipog`.

use anyhow::{Result, ensure};
use combi_core::{Algorithm, Budget, Effort, Model};

use crate::feature_models;
use crate::suite::Suite;
use crate::trial::Trial;

/// Models for the higher strengths, at which there are no records to compare with.
const HIGHER: [(&str, usize); 8] = [
    ("5^8", 4),
    ("2^20", 4),
    ("casa/spins", 4),
    ("segall/Healthcare2", 4),
    ("3^8", 5),
    ("segall/Telecom", 5),
    ("2^11", 6),
    ("3^8", 6),
];

pub(crate) fn normal(suite: &Suite) -> Result<()> {
    println!("model\trecord\tACTS\tipog\tquick\tnormal\tseconds");
    let mut sizes = Vec::new();
    for entry in suite.table("triples.tsv")? {
        let record = entry.figure("best_published_rows")?;
        print!("{}\t{record}\t{}\t", entry.name, entry.figure("acts_rows")?);
        sizes.push((beside_ipog(suite, &suite.model(&entry.name, 3)?)?, record));
    }
    summarise(&sizes);

    println!("\nmodel\tstrength\tipog\tquick\tnormal\tseconds");
    for (name, strength) in HIGHER {
        print!("{name}\t{strength}\t");
        beside_ipog(suite, &suite.model(name, strength)?)?;
    }

    println!("\nmodel\ttriples\tmissing at 100 rows\tseconds");
    for name in ["e-shop", "fiasco"] {
        let model = feature_models::read(suite, name)?.with_strength(3);
        let trial = Trial::run(&model, &suite.options(Budget::Rows(100), Effort::Normal))?;
        let triples = trial.plan.coverage[0].feasible;
        println!("{name}\t{triples}\t{}\t{:.2}", trial.missing, trial.seconds);
    }
    Ok(())
}

pub(crate) fn thorough(suite: &Suite) -> Result<()> {
    println!("model\trecord\tthorough\tseconds");
    let mut sizes = Vec::new();
    for entry in suite.table("triples.tsv")? {
        let record = entry.figure("best_published_rows")?;
        let trial = complete(suite, &suite.model(&entry.name, 3)?, Effort::Thorough)?;
        println!(
            "{}\t{record}\t{}\t{:.2}",
            entry.name, trial.rows, trial.seconds
        );
        sizes.push((trial.rows, record));
    }
    summarise(&sizes);
    Ok(())
}

fn complete(suite: &Suite, model: &Model, effort: Effort) -> Result<Trial> {
    Trial::run(model, &suite.options(Budget::Complete, effort))?.complete()
}

/// Prints the rows of `ipog` and of the two lower efforts, and gives those of `normal`.
fn beside_ipog(suite: &Suite, model: &Model) -> Result<u64> {
    let mut options = suite.options(Budget::Complete, Effort::Normal);
    options.algorithm = Algorithm::Ipog;
    let ipog = Trial::run(model, &options)?.complete()?.rows;
    let quick = complete(suite, model, Effort::Quick)?.rows;
    let normal = complete(suite, model, Effort::Normal)?;
    println!("{ipog}\t{quick}\t{}\t{:.2}", normal.rows, normal.seconds);
    ensure!(
        quick <= ipog && normal.rows <= quick,
        "more effort gave more rows"
    );
    Ok(normal.rows)
}

/// `sizes` has each plan's rows, and the record for its model.
fn summarise(sizes: &[(u64, u64)]) {
    let logarithm = |&(rows, record): &(u64, u64)| (rows as f64 / record as f64).ln();
    let mean = (sizes.iter().map(logarithm).sum::<f64>() / sizes.len() as f64).exp();
    let matched = sizes.iter().filter(|(rows, record)| rows == record).count();
    let beaten = sizes.iter().filter(|(rows, record)| rows < record).count();
    println!("geometric mean over the records {mean:.3}; {matched} matched, {beaten} beaten");
}
