//! The account of coverage, and the records behind it.

use std::collections::BTreeSet;
use std::time::Duration;

use combi_core::{Budget, Cell, Constraint, Model, Row};
use combi_formats::Names;
use combi_formats::coverage::{CallerTotal, CoverageReport};
use combi_formats::records::{
    Declared, Event, Journal, KnownFailure, Mark, MatrixCall, Outcome, PlanRecord, RowKey,
    RowResult, SourceLine,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const LEVELS: [usize; 3] = [3, 2, 3];

fn record(model: Model, rows: Vec<Row>) -> PlanRecord {
    let mut record = PlanRecord::without_rows(Names::numbered(model.levels()), model);
    record.row_names = (0..rows.len()).map(|row| format!("row_{row}")).collect();
    record.rows = rows;
    record
}

fn pairs<'a>(rows: impl Iterator<Item = &'a Row>) -> BTreeSet<Vec<Cell>> {
    let of_row =
        |row: &Row| [[0, 1], [0, 2], [1, 2]].map(|it| it.map(|f| Cell::new(f, row[f])).to_vec());
    rows.flat_map(of_row).collect()
}

#[test]
fn marked_rows_and_known_failures_earn_what_brute_force_says() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..200 {
        let mut cell = |factor: usize| Cell::new(factor, random.random_range(0..LEVELS[factor]));
        let (forbidden, xfail, marked) = ([cell(0), cell(1)], [cell(1), cell(2)], cell(0));
        let both =
            |cells: [Cell; 2]| Constraint::all(cells.map(|it| Constraint::is(it.factor, it.value)));
        let holds = |cells: [Cell; 2], row: &Row| cells.iter().all(|cell| cell.is_in(row));
        let product = (0..18).map(|n| vec![n / 6, n / 3 % 2, n % 3]);
        let valid: Vec<Row> = product.filter(|row| !holds(forbidden, row)).collect();

        let mut plan = record(Model::new(LEVELS).forbid(both(forbidden)), valid.clone());
        plan.expectations.marks.push((marked, Mark::Ignore));
        plan.expectations.xfail.push(KnownFailure {
            when: both(xfail),
            why: String::new(),
        });
        let outcome = |_| [Outcome::NotRun, Outcome::Passed][random.random_range(0..2)];
        let outcomes: Vec<_> = valid.iter().map(outcome).collect();
        let report = CoverageReport::new(plan, outcomes.clone()).unwrap();

        let passable = || valid.iter().zip(&outcomes).filter(|it| !holds(xfail, it.0));
        let passed = || {
            passable()
                .filter(|it| *it.1 == Outcome::Passed)
                .map(|it| it.0)
        };
        let is_ordinary = |row: &&Row| !marked.is_in(row);
        let ordinary = pairs(passable().map(|it| it.0).filter(is_ordinary));
        let earned = &pairs(passed().filter(is_ordinary)) | &(&pairs(passed()) - &ordinary);
        let feasible = pairs(valid.iter());
        let known = &feasible - &pairs(passable().map(|it| it.0));

        let scope = &report.scopes()[0];
        let sorted = |mut tuples: Vec<Vec<Cell>>| {
            tuples.iter_mut().for_each(|tuple| tuple.sort());
            BTreeSet::from_iter(tuples)
        };
        assert_eq!(scope.passed.feasible as usize, feasible.len());
        assert_eq!(scope.passed.covered as usize, earned.len());
        assert_eq!(scope.planned.covered as usize, feasible.len() - known.len());
        assert_eq!(scope.known_to_fail as usize, known.len());
        assert_eq!(sorted(report.missing(scope, 99)), &feasible - &earned);
        assert_eq!(sorted(report.known_to_fail(scope, 99)), known);
    }
}

#[test]
fn a_helper_is_totalled_over_the_callers_that_fit_its_widest_model() {
    let caller = |helper: &str, levels: [usize; 2], rows: &[[usize; 2]], outcome| {
        let mut plan = record(
            Model::new(levels),
            rows.iter().map(|it| it.to_vec()).collect(),
        );
        plan.matrix = Some(MatrixCall {
            helper: helper.to_owned(),
            test: None,
        });
        CoverageReport::new(plan, vec![outcome; rows.len()]).unwrap()
    };
    let reports = [
        caller("h", [2, 2], &[[0, 0], [1, 1]], Outcome::Passed),
        caller("other", [3, 2], &[[2, 1]], Outcome::Passed),
        caller("h", [1, 3], &[[0, 2]], Outcome::Passed),
        caller("h", [3, 2], &[[0, 0], [0, 1], [1, 0]], Outcome::Passed),
        caller("h", [3, 2], &[[2, 0]], Outcome::Skipped),
    ];
    let [total] = &CallerTotal::all(&reports)[..] else {
        panic!("only `h` has several callers of one model");
    };
    assert_eq!(total.callers, [0, 3, 4]);
    assert_eq!(
        total.headline(),
        "4 of 6 pairs (66.6%) over 3 callers, which ran 4 of its 6 rows"
    );
    let notes: Vec<_> = total.notes(5).iter().map(ToString::to_string).collect();
    assert_eq!(notes[0], "values that no caller ran: f0=2");
    assert_eq!(
        notes[2],
        "rows that no caller ran: (f0=2 f1=0), (f0=2 f1=1)"
    );
}

#[test]
fn a_plan_keeps_its_options_on_lines_that_version_0_1_skips() {
    let plain = record(Model::new(LEVELS), vec![vec![0, 1, 2]]);
    let mut plan = plain.clone();
    plan.source = Some(SourceLine {
        file: "src/a\tb.rs".to_owned(),
        line: 7,
    });
    (plan.written.budget, plan.written.keep) = (Some(Budget::Rows(3)), Some("plan.csv".to_owned()));
    (
        plan.written.fixed,
        plan.written.ignored,
        plan.written.has_candidates,
    ) = (true, true, true);
    (plan.facts.fewest_rows, plan.overrides.strength) = (Some(9), Some(3));
    (plan.guesses.equated, plan.guesses.distinguished) =
        (vec!["a".to_owned()], vec!["b".to_owned()]);
    plan.written.min_coverage = Some(99.5);
    plan.written.candidates = Some("all.csv".to_owned());
    plan.kept_file.fingerprint = Some("0123".to_owned());
    plan.kept_file.unknown_labels = vec![(2, "In".to_owned())];
    plan.written.pins = vec![vec![Cell::new(0, 2), Cell::new(2, 1)], vec![]];
    plan.expectations.marks = vec![
        (Cell::new(1, 1), Mark::ShouldPanic("two\nlines".to_owned())),
        (Cell::new(0, 0), Mark::Ignore),
    ];
    plan.expectations.xfail.push(KnownFailure {
        when: Constraint::is(2, 0),
        why: "a bug".to_owned(),
    });

    let (text, plain) = (plan.to_string(), plain.to_string());
    let path = "c::f";
    let read = Declared { path, plan: &text }.read().unwrap();
    assert_eq!(format!("{read:?}"), format!("{plan:?}"));
    let understood = text.lines().skip(1).filter(|line| !line.starts_with("x_"));
    assert!(understood.eq(plain.lines().skip(1)));
    assert!(PlanRecord::has_expectations(&text) && !PlanRecord::has_expectations(&plain));
}

#[test]
fn version_0_1_sees_a_pass_only_where_the_row_earns_all_its_tuples() {
    for (outcome, is_marked, seen) in [
        (Outcome::Passed, false, Outcome::Passed),
        (Outcome::Passed, true, Outcome::Skipped),
        (Outcome::KnownFailure, false, Outcome::Skipped),
        (Outcome::Unconfirmed, false, Outcome::Skipped),
        (Outcome::Failed, false, Outcome::Failed),
    ] {
        let key = RowKey {
            path: "c::f".to_owned(),
            fingerprint: "0".to_owned(),
            values: vec![1],
        };
        let mut result = RowResult::new(key.clone(), outcome, "note");
        (result.is_marked, result.duration) = (is_marked, Some(Duration::from_micros(5)));
        let events = [
            Event::Opened,
            Event::Started(key),
            Event::Finished(result.clone()),
        ];
        let text = events.map(|event| event.to_string()).concat();
        assert_eq!(text.parse::<Journal>().unwrap().rows, [result]);

        let old: String = text
            .split_inclusive('\n')
            .filter(|it| !it.starts_with("x_"))
            .collect();
        assert_eq!(old.parse::<Journal>().unwrap().rows[0].outcome, seen);
    }
}
