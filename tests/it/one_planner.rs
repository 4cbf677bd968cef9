//! The attribute and the matrix run the same rows, under every option and variable.
//!
//! Each case is written both ways in one scratch package, which is run under each set of variables.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::package::Package;
use crate::rerun::Run;

const RANDOM_CASES: usize = 16;

const FACTORS: [&str; 4] = ["a", "b", "c", "d"];

const VARIABLES: [&[(&str, &str)]; 6] = [
    &[],
    &[("COMBI_STRENGTH", "3")],
    &[("COMBI_ROUND", "3")],
    &[("COMBI_BUDGET", "1"), ("COMBI_ROUND", "1")],
    // A strength of 2 raises only some of the cases.
    &[("COMBI_BUDGET", "complete"), ("COMBI_STRENGTH", "2")],
    &[("COMBI_BUDGET", "all")],
];

/// One test, as the attribute's options and as the matrix's calls.
#[derive(Debug)]
struct Case {
    levels: Vec<usize>,
    options: Vec<String>,
    calls: Vec<String>,
    /// An attribute for the first parameter.
    weights: String,
    /// The text of the file `NUMBER.csv`.
    kept: String,
}

impl Case {
    fn new(levels: &[usize]) -> Self {
        Self {
            levels: levels.to_vec(),
            options: Vec::new(),
            calls: Vec::new(),
            weights: String::new(),
            kept: String::new(),
        }
    }

    fn add(&mut self, option: String, call: String) {
        self.options.push(option);
        self.calls.push(call);
    }

    fn set(&mut self, name: &str, value: usize) {
        self.add(format!("{name} = {value}"), format!("{name}({value})"));
    }

    fn keep(&mut self, number: usize, rows: &[Vec<usize>]) {
        self.kept = FACTORS[..self.levels.len()].join(",");
        for row in rows {
            let labels: Vec<_> = row.iter().map(usize::to_string).collect();
            self.kept += &format!("\n{}", labels.join(","));
        }
        let path = format!("\"{number}.csv\"");
        self.add(format!("keep = {path}"), format!("keep({path})"));
    }

    /// The closure reads every factor, whether or not the condition needs it.
    fn rule(&mut self, name: &str, condition: &str) {
        let factors = FACTORS[..self.levels.len()].iter();
        let reads: String = factors
            .map(|it| format!("let {it} = *row.get(&{it}); "))
            .collect();
        let call = format!("{name}(|row| {{ {reads}{condition} }})");
        self.add(format!("{name}({condition})"), call);
    }

    /// Every option is taken by some of the cases.
    fn random(number: usize, random: &mut Xoshiro256PlusPlus) -> Self {
        let factors = random.random_range(3..=4);
        let levels: Vec<_> = (0..factors).map(|_| random.random_range(2..=3)).collect();
        let mut case = Self::new(&levels);
        let mut takes = || random.random_bool(0.4);
        let [budget, strength, group, weight, avoid, pin, keep] = [(); 7].map(|()| takes());

        // No rule excludes the row of zeros, so there is always a valid row to pin.
        for _ in 0..random.random_range(0..=2) {
            let condition = false_of_zeros(factors, random);
            if random.random_bool(0.5) {
                case.rule("forbid", &condition);
            } else {
                case.rule("require", &format!("!({condition})"));
            }
        }
        if budget {
            case.set("budget", random.random_range(3..=10));
        }
        if strength {
            case.set("strength", [1, 3][random.random_range(0..2)]);
        }
        if group {
            let option = "group(strength = 3, a, b, c)";
            case.add(option.into(), r#"group(3, ["a", "b", "c"])"#.into());
        }
        if weight {
            case.weights = "#[weights(1 = 4)]".into();
            case.calls.push(r#"weight("a", "1", 4)"#.into());
        }
        if avoid {
            case.rule("avoid", &false_of_zeros(factors, random));
        }
        if pin {
            let option = "pin(a = 0, c = 0)";
            case.add(option.into(), r#"pin([("a", "0"), ("c", "0")])"#.into());
        }
        if keep {
            let mut row = || levels.iter().map(|&n| random.random_range(0..n)).collect();
            case.keep(number, &[row(), row(), row(), row()]);
        }
        // A matrix with neither `keep` nor `seed` varies its rows with its caller, on purpose.
        if !keep || random.random_bool(0.5) {
            case.set("seed", random.random_range(0..100));
        }
        case
    }

    fn source(&self, number: usize) -> String {
        let factors = || FACTORS.iter().zip(&self.levels);
        let each = |text: fn(&str, usize) -> String| -> String {
            factors().map(|(name, &level)| text(name, level)).collect()
        };
        let parameters = each(|name, level| format!("#[range(0..{level})] {name}: usize, "));
        let axes = each(|name, level| format!("let {name} = matrix.factor({name:?}, 0..{level});"));
        let arguments = each(|name, _| format!("{name}, "));
        let values = each(|name, _| format!("row.get(&{name}), "));
        let (options, calls) = (self.options.join(", "), self.calls.join("."));
        let weights = &self.weights;
        format!(
            r#"
            #[budgeted_combinations({options})]
            fn attribute_{number}({weights} {parameters}) {{
                println!("\nattribute {number}: {{:?}}", [{arguments}]);
            }}
            #[test]
            fn matrix_{number}() {{
                let mut matrix = Matrix::new();
                {axes}
                matrix.{calls}.run(|row| println!("\nmatrix {number}: {{:?}}", [{values}]));
            }}"#
        )
    }
}

/// A condition on two or three factors that is false where all of them are 0.
fn false_of_zeros(factors: usize, random: &mut Xoshiro256PlusPlus) -> String {
    let mut names = FACTORS[..factors].to_vec();
    names.shuffle(random);
    let [x, y, z] = [names[0], names[1], names[2]];
    match random.random_range(0..5) {
        0 => format!("{x} == 1 && {y} == 0"),
        1 => format!("{x} != 0 && {y} != 1"),
        2 => format!("{x} > {y}"),
        3 => format!("{x} + {y} + {z} >= 3"),
        _ => format!("{x} == 1 && ({y} == {z} || {z} == 1)"),
    }
}

/// The rows that one side of a case printed, sorted.
fn rows<'a>(run: &'a Run, side: &str, number: usize) -> Vec<Vec<&'a str>> {
    let prefix = format!("{side} {number}: [");
    let values = |line: &'a str| line.strip_prefix(&prefix)?.strip_suffix(']');
    let printed = run.text.lines().filter_map(values);
    let mut rows: Vec<Vec<_>> = printed.map(|row| row.split(", ").collect()).collect();
    rows.sort_unstable();
    rows
}

/// The triples that rows of four factors hold: each row, with each factor in turn left out.
fn triples(rows: &[Vec<&str>]) -> usize {
    let mut triples = BTreeSet::new();
    for row in rows {
        for left_out in 0..4 {
            let mut triple = row.clone();
            triple[left_out] = "*";
            triples.insert(triple);
        }
    }
    triples.len()
}

#[test]
fn the_attribute_and_the_matrix_run_the_same_rows() {
    // The kept rows hold only half of the triples, so a higher strength must let go of them.
    let mut kept = Case::new(&[2; 4]);
    kept.set("budget", 8);
    let poor_row = |bits: usize| vec![0, bits >> 2, bits >> 1 & 1, bits & 1];
    kept.keep(0, &Vec::from_iter((0..8).map(poor_row)));
    let mut seeded = Case::new(&[3; 3]);
    seeded.set("budget", 6);
    seeded.set("seed", 7);

    let mut cases = vec![kept, seeded];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(23);
    for _ in 0..RANDOM_CASES {
        cases.push(Case::random(cases.len(), &mut random));
    }
    let package = Package::new("one_planner", "");
    let mut library = "#![cfg(test)] #![allow(unused)] use budgeted_combinations::*;".to_owned();
    for (number, case) in cases.iter().enumerate() {
        library += &case.source(number);
        package.write(&format!("{number}.csv"), &case.kept);
    }
    package.write("src/lib.rs", &library);
    for method in "budget strength group weight avoid pin keep forbid require".split(' ') {
        let uses = library.matches(&format!(".{method}(")).count();
        assert!(uses >= 3, "only {uses} cases try `{method}`");
    }

    for variables in VARIABLES {
        let run = package.test(variables).passes();
        for (number, case) in cases.iter().enumerate() {
            let attribute = rows(&run, "attribute", number);
            assert!(!attribute.is_empty());
            let matrix = rows(&run, "matrix", number);
            assert_eq!(attribute, matrix, "under {variables:?}: {case:#?}");
        }
        if variables == [("COMBI_STRENGTH", "3")] {
            assert_eq!(triples(&rows(&run, "matrix", 0)), 32);
        }
    }
}
