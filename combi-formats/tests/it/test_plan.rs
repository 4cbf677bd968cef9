//! Planning a test again from its record, as the commands do.

use combi_core::{Budget, Cell, Constraint, Model, Row};
use combi_formats::Names;
use combi_formats::records::{KnownFailure, Mark, Origin, Overrides, PlanRecord, RowKind};
use combi_formats::test_plan::{Planner, Refusal, TestSpec};

const LEVELS: [usize; 3] = [3, 3, 3];

fn spec(budget: usize) -> TestSpec {
    let mut spec = TestSpec::new(Names::numbered(&LEVELS), Model::new(LEVELS));
    spec.options.budget = Budget::Rows(budget);
    spec
}

fn planner(spec: TestSpec) -> Planner {
    Planner::new(spec, Overrides::default()).unwrap()
}

fn built(spec: TestSpec) -> PlanRecord {
    let planner = planner(spec);
    planner.record(Origin::default(), Some(planner.plan().unwrap()))
}

/// Its first pin can be held by an ordinary row, and its second only by a marked one.
fn with_expectations(budget: usize) -> TestSpec {
    let mut spec = spec(budget);
    spec.expectations.xfail.push(KnownFailure {
        when: Constraint::all([Constraint::is(0, 0), Constraint::is(1, 0)]),
        why: String::new(),
    });
    spec.expectations.marks = vec![(Cell::new(2, 2), Mark::Ignore)];
    spec.options.pins = vec![vec![Cell::new(0, 1)], vec![Cell::new(2, 2)]];
    spec
}

#[test]
fn the_ordinary_part_is_what_the_other_rows_leave() {
    let record = built(with_expectations(12));
    let kind = |row: &Row| record.expectations.kind(row);
    let ordinary = record
        .rows
        .iter()
        .filter(|it| kind(it) == RowKind::Ordinary);
    let ordinary = ordinary.count();

    let again = planner(TestSpec::of_record(&record));
    let part = again.ordinary_part(&record.rows).unwrap();
    assert_eq!(part.options.budget, Budget::Rows(ordinary));
    assert_eq!(part.options.pins, [[Cell::new(0, 1)]]);
    assert_eq!(part.other_rows.len(), 12 - ordinary);
    assert!(part.other_rows.iter().any(|it| kind(it) == RowKind::Marked));
    // Two thirds of the rows are unmarked, and two of those are known to fail.
    assert_eq!(part.space.count_rows(99), 16);

    let too_small = planner(with_expectations(2)).ordinary_part(&record.rows);
    let least = part.other_rows.len() + 1;
    assert!(matches!(too_small, Err(Refusal::NeedsBudget(rows)) if rows == least));
}

#[test]
fn a_plan_that_is_kept_comes_back_unchanged() {
    for mut spec in [spec(6), with_expectations(7), with_expectations(14)] {
        spec.options.seed = 7;
        let record = built(spec);
        let again = planner(TestSpec::of_record(&record));
        assert_eq!(again.plan_keeping(&record.rows).unwrap().rows, record.rows);
    }
}

#[test]
fn the_minimum_holds_for_rows_that_a_command_chose() {
    let mut spec = spec(3);
    // Three rows hold at most 9 of the 27 pairs.
    spec.min_coverage = Some(33.0);
    let again = planner(TestSpec::of_record(&built(spec)));
    let spread = [vec![0, 0, 0], vec![1, 1, 1], vec![2, 2, 2]];
    let alike = [vec![0, 0, 0], vec![0, 0, 1], vec![0, 0, 2]];
    assert!(again.meets_minimum(&spread).unwrap());
    assert!(!again.meets_minimum(&alike).unwrap());
}

#[test]
fn a_row_that_is_known_to_fail_counts_toward_no_minimum() {
    let mut spec = with_expectations(12);
    spec.min_coverage = Some(10.0);
    let planner = planner(spec);
    assert!(planner.meets_minimum(&[vec![1, 0, 0]]).unwrap());
    assert!(!planner.meets_minimum(&[vec![0, 0, 0]]).unwrap());
}
