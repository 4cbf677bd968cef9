//! Times `cargo combi features` on crates with many features, with cargo's own time included, and
//! checks each plan against the manifest.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use cargo_metadata::{MetadataCommand, Package};
use combi_benchmarks::{command, cost, recount, scratch};
use combi_core::Row;

const CRATES: [(&str, &str); 3] = [
    ("nix", "0.30.1"),
    ("windows-sys", "0.101.0"),
    ("web-sys", "0.3.107"),
];

fn main() -> Result<()> {
    println!("crate\tfeatures\tsets\tpairs\tseconds");
    for (name, version) in CRATES {
        let (_holder, root) = scratch::Package::vendor(name, version)?;
        let (output, time) =
            cost::of_command(command::combi()?.arg("features").current_dir(&root))?;
        let sets: Vec<BTreeSet<&str>> = str::from_utf8(&output.stdout)?
            .lines()
            .map(|set| set.split(',').collect())
            .collect();

        let metadata = MetadataCommand::new().current_dir(&root).no_deps().exec()?;
        let (features, pairs) = check(&metadata.packages[0], &sets)?;
        let summary = str::from_utf8(&output.stderr)?;
        ensure!(
            summary.contains(&format!("{pairs} of {pairs} pairs")),
            "{pairs} pairs, but: {summary}"
        );
        println!(
            "{name}\t{features}\t{}\t{pairs}\t{:.2}",
            sets.len(),
            time.as_secs_f64()
        );
    }
    Ok(())
}

/// The numbers of features and of pairs, if every set is closed and no possible pair is missing.
fn check(package: &Package, sets: &[BTreeSet<&str>]) -> Result<(usize, u64)> {
    // In these crates `default` only lists other features, and so is no factor.
    let features = package.features.keys().map(String::as_str);
    let features: Vec<&str> = features.filter(|&name| name != "default").collect();
    let mut impossible = 0;
    for feature in &features {
        let implied = closure(package, feature);
        let mut holding = sets.iter().filter(|set| set.contains(feature));
        ensure!(
            holding.all(|set| set.is_superset(&implied)),
            "a set lacks what {feature} implies"
        );
        impossible += implied.len() - 1;
    }
    let row = |set: &BTreeSet<&str>| {
        features
            .iter()
            .map(|it| usize::from(set.contains(it)))
            .collect()
    };
    let pairs = recount::tuples(2, &sets.iter().map(row).collect::<Vec<Row>>());
    let possible = 2 * features.len() * (features.len() - 1) - impossible;
    ensure!(pairs == possible as u64, "{pairs} of {possible} pairs");
    Ok((features.len(), pairs))
}

fn closure<'a>(package: &'a Package, feature: &'a str) -> BTreeSet<&'a str> {
    let (mut reached, mut open) = (BTreeSet::new(), vec![feature]);
    while let Some(next) = open.pop() {
        if let Some(entries) = package.features.get(next)
            && reached.insert(next)
        {
            open.extend(entries.iter().filter_map(|entry| entry.split('/').next()));
        }
    }
    reached
}
