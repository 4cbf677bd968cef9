//! What rows for a change add: 25 tuned rows, and 5 more for a diff that holds the mutant.

use std::time::{Duration, Instant};

use anyhow::Result;
use combi_core::Row;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::study::{Method, Study};

const PLANNED: usize = 25;
const EXTRA: usize = 5;
const OTHER_FUNCTIONS: usize = 4;
pub(crate) const SEEDS: u64 = 5;

pub(crate) const COLUMNS: [&str; 5] = [
    "25 tuned",
    "30 tuned",
    "25 and 5 for the line",
    "for its function",
    "among five functions",
];

/// The percentage for each of the [`COLUMNS`], and the longest that a choice took.
pub(crate) fn columns(study: &Study) -> Result<([f64; COLUMNS.len()], Duration)> {
    // A mutant outside any function, as in a constant, has no regions and so gets no extra rows.
    let places: Vec<[Vec<usize>; 2]> = (study.faults.iter())
        .map(|it| {
            study
                .snapshot
                .regions_of_edit(&it.file, it.lines.clone())
                .unwrap_or_default()
        })
        .collect();
    let mut functions: Vec<&Vec<usize>> = places.iter().map(|[_, function]| function).collect();
    functions.sort();
    functions.dedup();

    let (mut caught, mut longest) = ([0; COLUMNS.len()], Duration::ZERO);
    for seed in 0..SEEDS {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let planned = study.rows(Method::Tuned, PLANNED, seed)?;
        let larger = study.rows(Method::Tuned, PLANNED + EXTRA, seed)?;
        for (fault, [line, function]) in study.faults.iter().zip(&places) {
            let mut others: Vec<_> = functions.iter().filter(|&&it| it != function).collect();
            others.shuffle(&mut random);
            let others = others.into_iter().take(OTHER_FUNCTIONS);
            let five: Vec<usize> = others
                .flat_map(|it| it.iter())
                .chain(function)
                .copied()
                .collect();

            let catches = |rows: &[Row]| rows.iter().any(|row| fault.catchers.contains(row));
            let mut with_extra_rows = |changed: &[usize]| {
                catches(&planned) || {
                    let start = Instant::now();
                    let profiles = study.snapshot.pools[0].profiles();
                    let nearby = study.snapshot.regions_near(changed);
                    let extra =
                        profiles.rows_for_change(changed, &nearby, &planned, EXTRA, |_| true);
                    longest = longest.max(start.elapsed());
                    catches(&extra)
                }
            };
            let results = [
                catches(&planned),
                catches(&larger),
                with_extra_rows(line),
                with_extra_rows(function),
                with_extra_rows(&five),
            ];
            for (count, is_caught) in caught.iter_mut().zip(results) {
                *count += usize::from(is_caught);
            }
        }
    }
    let trials = (study.faults.len() as u64 * SEEDS) as f64;
    Ok((caught.map(|count| 100.0 * count as f64 / trials), longest))
}
