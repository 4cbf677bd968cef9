//! Damaged files must give a sound model or an error with a true place, never a panic.
//!
//! `COMBI_MUTATIONS=1000000` makes this a fuzzer.

use cargo_combi::models::{self, ModelFile};
use combi_core::{Error, Limits, Space};
use combi_formats::ReadError;
use combi_formats::table::{self, Reading};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{acts, acts_xml, dimacs, pict, read};

const SCRAPS: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    "\u{feff}",
    "\u{a0}",
    "\0",
    "é",
    "日",
    "ß",
    "\"",
    "'",
    "\\",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "<",
    ">",
    "=",
    "=>",
    "!",
    "-",
    "--",
    "+",
    "*",
    "/",
    "%",
    "|",
    "||",
    "&&",
    "~",
    "@",
    "^",
    "#",
    ",",
    ";",
    ":",
    "0",
    "1",
    "nan",
    "true",
    "NOT",
    "IF",
    "IN",
    "LIKE",
    "IsNegative(",
    "18446744073709551615",
    "170141183460469231731687303715884105727",
];

fn mutated(sample: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let mut text: Vec<char> = sample.chars().collect();
    for _ in 0..random.random_range(1..4) {
        let mut range = || {
            let start = random.random_range(0..=text.len());
            let length = if random.random() {
                0
            } else {
                random.random_range(1..12)
            };
            start..text.len().min(start + length)
        };
        let (copied, replaced) = (range(), range());
        let new: Vec<char> = match random.random() {
            true => SCRAPS[random.random_range(0..SCRAPS.len())]
                .chars()
                .collect(),
            false => text[copied].to_vec(),
        };
        text.splice(replaced, new);
    }
    text.into_iter().collect()
}

/// Reads mutations of `sample`, of which some must be accepted and some refused.
fn survives(
    sample: &str,
    read: impl Fn(&str) -> Result<(), ReadError> + std::panic::RefUnwindSafe,
) {
    let count = std::env::var("COMBI_MUTATIONS").map_or(1000, |count| count.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..count {
        let text = mutated(sample, &mut random);
        let result = std::panic::catch_unwind(|| read(&text));
        if let Err(error) = result.unwrap_or_else(|_| panic!("while reading {text:?}")) {
            assert!(text.get(error.span).is_some(), "no such place in {text:?}");
            refused += 1;
        }
    }
    assert!(0 < refused && refused < count);
}

fn assert_sound(file: ModelFile) {
    assert_eq!(file.names.levels(), file.model.levels());
    let mut limits = Limits::MACRO;
    limits.tuples = 1000;
    match Space::new(file.model, limits) {
        Ok(_) | Err(Error::Unsatisfiable { .. } | Error::TooManyTuples { .. }) => {}
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn pict_models() {
    survives(pict::SAMPLE, |text| models::read(text).map(assert_sound));
}

#[test]
fn acts_models() {
    survives(acts::SAMPLE, |text| models::read(text).map(assert_sound));
}

#[test]
fn acts_xml_models() {
    survives(acts_xml::SAMPLE, |text| {
        models::read(text).map(assert_sound)
    });
}

#[test]
fn dimacs_models() {
    survives(dimacs::SAMPLE, |text| models::read(text).map(assert_sound));
}

#[test]
fn casa_models_and_levels() {
    let model = "2\n3\n2 2 3\n";
    survives(model, |text| models::read(text).map(assert_sound));
    survives("2\n2\n- 0 - 6\n1\n+ 3\n", |text| {
        models::read_casa_constraints(read(model), text).map(assert_sound)
    });
    survives("2^3 3^2 4", |text| {
        models::read_levels(text).map(assert_sound)
    });
}

#[test]
fn row_tables() {
    let quotes = read("A: \"a b\", \"c, d\nB: \"é\"f, g");
    survives("A\tB\r\n\"a b\"\tg\r\n\"c\t\"é\"f\r\n", |text| {
        table::read(text, &quotes.names, Reading::Whole).map(drop)
    });
    let file = read(acts::SAMPLE);
    for reading in [
        Reading::Whole,
        Reading::Suite,
        Reading::Partial,
        Reading::Kept,
    ] {
        survives(
            "Runs\r\nStore;Shards;Warm\r\n\"disk\";4;true\r\nmemory;-1;FALSE\r\n",
            |text| {
                let table = table::read(text, &file.names, reading)?;
                assert!(
                    table
                        .spans
                        .iter()
                        .all(|span| text.get(span.clone()).is_some())
                );
                assert!(reading != Reading::Whole || table.rows.iter().all(|row| row.len() == 3));
                Ok(())
            },
        );
    }
}
