//! `COMBI_BUDGET` and `COMBI_ROUND`. Nothing is cleaned between builds, so each also shows a rebuild.

use std::collections::BTreeSet;

use crate::package::Package;

const MODEL: &str = r#"
    #![cfg(test)] #![deny(warnings)]
    #[budgeted_combinations::test_budget(10, share)]
    mod tests {
        #[budgeted_combinations::budgeted_combinations(min_coverage = 45, pin(a = 1, b = 1), pin(a = 2, b = 2))]
        fn rows(#[range(0..6)] a: u8, #[range(0..6)] b: u8, c: bool) {
            println!("\nsaw: {a} {b} {c}");
        }
    }
"#;

#[test]
fn a_budget_in_the_environment_replaces_every_other() {
    let package = Package::new("overridden", MODEL);
    for (budget, rows) in [
        ("", 10),
        ("20", 20),
        ("complete", 36),
        ("all", 72),
        ("1", 2),
    ] {
        assert_eq!(
            package
                .test(&[("COMBI_BUDGET", budget)])
                .passes()
                .names()
                .len(),
            rows,
            "{budget}"
        );
    }
    package.test(&[("COMBI_BUDGET", "20")]).says("lifted");
    package
        .test(&[("COMBI_BUDGET", "lots")])
        .fails()
        .says("COMBI_BUDGET is `lots`");
    assert_eq!(package.test(&[]).passes().names().len(), 10);
}

#[test]
fn rounds_add_up_and_keep_the_pins() {
    let package = Package::new("rounds", MODEL);
    let mut pairs = BTreeSet::new();
    for round in ["0", "1", "2", "3", "4"] {
        let run = package
            .test(&[("COMBI_ROUND", round)])
            .passes()
            .says("saw: 1 1")
            .says("saw: 2 2");
        assert_eq!(run.names().len(), 10);
        pairs.extend(run.seen().iter().map(|row| row[..3].to_owned()));
    }
    assert_eq!(pairs.len(), 36);
    package
        .test(&[("COMBI_ROUND", "-1")])
        .fails()
        .says("COMBI_ROUND is `-1`");
}

#[test]
fn too_large_a_product_fails_alone() {
    let package = Package::new(
        "too_many",
        "#![cfg(test)] #![deny(warnings)] use budgeted_combinations::budgeted_combinations;
        #[budgeted_combinations(budget = 3)] fn huge<#[types(u8, u16)] T>(#[range(0..100)] _a: T, #[range(0..101)] _b: u8) {}
        #[budgeted_combinations(budget = 1)] fn small(_a: bool) {}",
    );
    let run = package
        .test(&[("COMBI_BUDGET", "all")])
        .fails()
        .says("20200 rows")
        .says("2 passed; 1 failed");
    assert_eq!(run.names()[0], "huge::too_many_rows");
    package.test(&[]).passes().says("4 passed");
}

#[test]
fn a_strength_in_the_environment_raises_all_but_fixed_functions() {
    let package = Package::new(
        "strength",
        "#![cfg(test)] use budgeted_combinations::*;
        #[test_budget(4)] mod limited { #[super::budgeted_combinations] fn open(_a: bool, _b: bool, _c: bool) {} }
        #[budgeted_combinations(budget = 5)] fn stated(_a: bool, _b: bool, _c: bool) {}
        #[budgeted_combinations(strength = 4)] fn higher(_a: bool, _b: bool, _c: bool, _d: bool) {}
        #[test_budget(9, share)] mod shared {
            #[super::budgeted_combinations(fixed)] fn still(_a: bool, _b: bool, _c: bool) {}
            #[super::budgeted_combinations] fn moving(_a: bool, _b: bool, _c: bool) {}
        }",
    );
    let rows = |variables: &[(&str, &str)]| {
        let run = package.test(variables).passes();
        let still = run
            .names()
            .into_iter()
            .filter(|it| it.contains("still"))
            .collect::<Vec<_>>()
            .join(" ");
        (
            ["limited", "stated", "higher", "shared"].map(|it| run.count_under(it)),
            still,
        )
    };
    let (written, still) = rows(&[]);
    assert_eq!(written, [4, 5, 16, 9]);
    assert_eq!(
        rows(&[("COMBI_STRENGTH", "3")]),
        ([8, 5, 16, 9], still.clone())
    );
    package
        .test(&[("COMBI_STRENGTH", "3")])
        .says("stated: 5 of 8 triples")
        .says("lifted");
    assert_eq!(
        rows(&[("COMBI_BUDGET", "all"), ("COMBI_ROUND", "1")]),
        ([8, 8, 16, 12], still)
    );
    package
        .test(&[("COMBI_STRENGTH", "7")])
        .fails()
        .says("COMBI_STRENGTH is `7`");
}
