//! The search against planted faults.

use combi_core::{Budget, Cell, Constraint, Effort, Limits, Model, Options, Row, Space};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Findings, Trial, explain};
use crate::shrink::cells::{cells_of, holding, without};

/// Plans a model, runs the plan through `run`, and explains what failed. Also counts the re-runs.
fn isolate(model: Model, mut run: impl FnMut(&Row) -> Trial) -> (Findings, usize) {
    let space = Space::new(model, Limits::COMMAND).unwrap();
    let mut options = Options::new(Budget::Complete);
    options.effort = Effort::Quick;
    let rows = space.plan(&options).unwrap().rows;
    let known = rows.iter().map(|row| (row.clone(), run(row))).collect();
    let mut reruns = 0;
    let mut probe = |row: &Row| {
        assert!(space.model().allows(row), "{row:?} breaks a constraint");
        reruns += 1;
        Ok(run(row))
    };
    let findings = explain(&space, Constraint::all([]), known, &mut probe).unwrap();
    (findings, reruns)
}

fn failing_on(faults: &[Vec<Cell>]) -> impl Fn(&Row) -> Trial + use<> {
    let fault = Constraint::any(faults.iter().map(|cells| holding(cells)));
    move |row| {
        if fault.holds(row) {
            Trial::Fails
        } else {
            Trial::Passes
        }
    }
}

fn causes(findings: &Findings) -> Vec<Vec<Cell>> {
    findings
        .causes
        .iter()
        .map(|cause| cause.cells.clone())
        .collect()
}

fn cells(pairs: &[(usize, usize)]) -> Vec<Cell> {
    pairs
        .iter()
        .map(|&(factor, value)| Cell::new(factor, value))
        .collect()
}

fn random_cells(random: &mut Xoshiro256PlusPlus, levels: &[usize], size: usize) -> Vec<Cell> {
    let row: Row = levels
        .iter()
        .map(|&level| random.random_range(0..level))
        .collect();
    let mut factors: Vec<usize> = (0..levels.len()).collect();
    while factors.len() > size {
        factors.remove(random.random_range(0..factors.len()));
    }
    cells_of(&row, &factors)
}

#[test]
fn a_single_fault_is_named_exactly_and_in_few_runs() {
    let mut counts = Vec::new();
    for seed in 0..120 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let factors = random.random_range(4..=30);
        let levels: Vec<usize> = (0..factors).map(|_| random.random_range(2..=5)).collect();
        let fault = [random_cells(&mut random, &levels, 1 + seed as usize % 3)];
        let (findings, reruns) = isolate(Model::new(levels), failing_on(&fault));
        if reruns > 0 {
            assert_eq!(causes(&findings), fault, "seed {seed}");
            counts.push(reruns);
        }
    }
    counts.sort_unstable();
    assert!(
        counts.len() > 80 && counts[counts.len() / 2] <= 15,
        "{counts:?}"
    );
}

#[test]
fn a_thousand_known_rows_leave_few_to_run() {
    for seed in 0..36 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let factors = random.random_range(7..=30);
        let levels: Vec<usize> = (0..factors).map(|_| random.random_range(2..=5)).collect();
        let fault = [random_cells(&mut random, &levels, 1 + seed as usize % 3)];
        let run = failing_on(&fault);
        let row = |_| {
            levels
                .iter()
                .map(|&it| random.random_range(0..it))
                .collect()
        };
        let known = (0..1000)
            .map(row)
            .map(|row: Row| (row.clone(), run(&row)))
            .collect();
        let space = Space::new(Model::new(levels), Limits::COMMAND).unwrap();
        let mut reruns = 0;
        let mut probe = |row: &Row| {
            reruns += 1;
            Ok(run(row))
        };
        let findings = explain(&space, Constraint::all([]), known, &mut probe).unwrap();
        assert_eq!(causes(&findings), fault, "seed {seed}");
        // The command runs five more, to check the records.
        assert!(reruns <= 25, "seed {seed}: {reruns}");
    }
}

#[test]
fn under_constraints_and_with_several_faults_causes_are_minimal_and_nearly_all_sufficient() {
    let levels = [3, 2, 3, 2, 3];
    let all_rows: Vec<Row> = (0..108)
        .map(|n| vec![n % 3, n / 3 % 2, n / 6 % 3, n / 18 % 2, n / 36])
        .collect();
    let (mut found, mut overstated) = (0, 0);
    for seed in 0..150 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pair = || random_cells(&mut random, &levels, 2);
        let model = Model::new(levels)
            .forbid(holding(&pair()))
            .forbid(holding(&pair()));
        let run = failing_on(&[pair(), pair()]);
        let always_fails = |cells: &[Cell]| {
            let rule = holding(cells);
            let mut rows = all_rows
                .iter()
                .filter(|row| model.allows(row) && rule.holds(row));
            rows.all(|row| run(row) == Trial::Fails)
        };

        let (findings, _) = isolate(model.clone(), &run);
        assert_eq!(
            (findings.unexplained, findings.flaky.len()),
            (0, 0),
            "seed {seed}"
        );
        for cause in causes(&findings) {
            let needless = cause
                .iter()
                .find(|&&cell| always_fails(&without(&cause, cell)));
            assert_eq!(needless, None, "seed {seed}");
            found += 1;
            overstated += usize::from(!always_fails(&cause));
        }
    }
    assert!(
        found > 200 && overstated * 100 <= found,
        "{overstated} of {found}"
    );
}

#[test]
fn a_value_is_not_blamed_for_one_that_it_implies() {
    let model = Model::new([2; 5]).require(Constraint::is(0, 1).implies(Constraint::is(1, 1)));
    for fault in [cells(&[(0, 1)]), cells(&[(1, 1)])] {
        let fault = [fault];
        assert_eq!(causes(&isolate(model.clone(), failing_on(&fault)).0), fault);
    }
}

#[test]
fn skipped_rows_are_not_taken_for_passing_ones() {
    let fault = [cells(&[(1, 2), (4, 0)])];
    let run = failing_on(&fault);
    let skipping = |row: &Row| {
        if row[2] == 1 && row[1] == 2 && row[0] == 0 {
            Trial::Inconclusive
        } else {
            run(row)
        }
    };
    assert_eq!(causes(&isolate(Model::new([3; 6]), skipping).0), fault);
}

#[test]
fn what_always_fails_has_an_empty_cause() {
    let (findings, _) = isolate(Model::new([3; 4]), |_| Trial::Fails);
    assert_eq!(causes(&findings), [vec![]]);
}

#[test]
fn small_faults_that_fail_a_whole_plan_are_still_told_apart() {
    let faults: Vec<_> = (0..5).map(|factor| cells(&[(2 * factor, 1)])).collect();
    let run = failing_on(&faults);
    let space = Space::new(Model::new([2; 12]), Limits::COMMAND).unwrap();
    // Between them, these hold every value.
    let known = [
        [1, 0].repeat(6),
        [1; 12].into(),
        [[1, 0], [0, 1], [0, 1]].concat().repeat(2),
        [[0, 0], [1, 0]].concat().repeat(3),
    ];
    let known = known.map(|row| (row.clone(), run(&row))).into();
    let findings = explain(&space, Constraint::all([]), known, &mut |row| Ok(run(row))).unwrap();
    let causes = causes(&findings);
    assert!(
        !causes.is_empty() && causes.iter().all(|it| faults.contains(it)),
        "{causes:?}"
    );
}

#[test]
fn chance_is_called_flaky_and_given_no_cause() {
    for seed in 0..100 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let toss = |_: &Row| {
            if random.random_bool(0.5) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        };
        let (findings, reruns) = isolate(Model::new([3; 4]), toss);
        assert!(findings.causes.is_empty(), "seed {seed}: {findings:?}");
        assert!(reruns == 0 || !findings.flaky.is_empty(), "seed {seed}");
    }
}
