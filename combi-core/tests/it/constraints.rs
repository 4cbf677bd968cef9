//! Feasibility, conflicts and limits.

use std::ops::ControlFlow;

use combi_core::{
    Budget, Cell, Comparison, Constraint, Error, Limits, Model, Operator, Options, Space, Term,
};

use crate::oracle::{Tuples, cells, plan, space, tuples, tuples_on, valid_rows};
use crate::samples::Sampler;

fn number(factor: usize, level: usize) -> Term {
    Term::Factor {
        factor,
        numbers: (0..).take(level).collect(),
    }
}

#[test]
fn the_feasible_tuples_are_exactly_those_of_the_valid_rows() {
    for seed in 0..300 {
        let space = space(Sampler::new(seed).satisfiable_model());
        let valid = valid_rows(space.model());
        for (index, scope) in space.scopes().iter().enumerate() {
            let found: Tuples = space.missing(index, &[], usize::MAX).into_iter().collect();
            assert_eq!(
                found,
                tuples_on(&scope.factors, scope.strength, &valid),
                "seed {seed}"
            );
        }
        assert_eq!(space.count_rows(usize::MAX), valid.len(), "seed {seed}");
        assert_eq!(space.count_rows(3), valid.len().min(3), "seed {seed}");
        let values: usize = space.model().levels().iter().sum();
        assert_eq!(
            space.impossible_values().len(),
            values - tuples(1, &valid).len()
        );
    }
}

#[test]
fn a_conflict_names_only_constraints_that_it_needs() {
    let mut conflicts = 0;
    for seed in 0..200 {
        let (mut sampler, levels) = (Sampler::new(seed), [2, 3, 3]);
        let all: Vec<Constraint> = (0..6).map(|_| sampler.constraint(&levels, 2)).collect();
        let under = |chosen: &[usize]| {
            chosen.iter().fold(Model::new(levels), |model, &it| {
                model.require(all[it].clone())
            })
        };
        let whole = under(&[0, 1, 2, 3, 4, 5]);
        let Err(Error::Unsatisfiable { constraints }) = Space::new(whole.clone(), Limits::MACRO)
        else {
            assert!(!valid_rows(&whole).is_empty());
            continue;
        };
        conflicts += 1;
        assert!(valid_rows(&under(&constraints)).is_empty());
        for spared in 0..constraints.len() {
            let others = [&constraints[..spared], &constraints[spared + 1..]].concat();
            assert!(!valid_rows(&under(&others)).is_empty(), "seed {seed}");
        }
    }
    assert!(conflicts > 20);
}

#[test]
fn an_invalid_row_earns_nothing() {
    let space = space(Model::new([2, 2]).forbid(Constraint::is(0, 1)));
    assert_eq!(
        space.curve(0, &[vec![1, 0], vec![0], vec![0, 7], vec![0, 1]]),
        [0, 0, 0, 1]
    );
}

#[test]
fn a_long_sum_is_decided_without_its_product() {
    let sum = (1..12).fold(number(0, 4), |sum, it| {
        Term::binary(sum, Operator::Add, number(it, 4))
    });
    let model =
        Model::new([4; 12]).require(Constraint::Compare(sum, Comparison::Le, Term::Constant(4)));
    let coverage = plan(&model, Budget::Rows(5)).coverage[0];
    // Of the 16 pairs of two factors, 2+3, 3+2 and 3+3 are too large.
    assert_eq!(coverage.feasible, 66 * 13);
}

#[test]
fn a_pigeonhole_problem_ends_in_an_error_and_not_a_hang() {
    let mut model = Model::new([13; 14]);
    for (a, b) in (0..14).flat_map(|a| (0..a).map(move |b| (a, b))) {
        model = model.require(Constraint::Compare(
            number(a, 13),
            Comparison::Ne,
            number(b, 13),
        ));
    }
    let mut limits = Limits::MACRO;
    limits.conflicts = 500;
    assert_eq!(Space::new(model, limits).unwrap_err(), Error::TooHard);
}

#[test]
fn a_tabulated_predicate_agrees_with_its_closure() {
    let holds = |values: &[usize]| (values[0] + 2 * values[1]) % 3 != 1;
    let table = Constraint::from_fn(&[(2, 4), (0, 3)], holds).unwrap();
    for row in valid_rows(&Model::new([3, 2, 4])) {
        assert_eq!(table.holds(&row), holds(&[row[2], row[0]]));
    }
    assert_eq!(
        Constraint::from_fn(&[(0, 2000), (1, 2000)], |_| true),
        Err(Error::TableTooLarge)
    );
}

#[test]
fn a_row_is_found_near_the_preferred_one() {
    let space =
        space(Model::new([2, 3, 3]).require(Constraint::is(0, 1).implies(Constraint::is(1, 0))));
    let on = [Cell::new(0, 1)];
    assert_eq!(
        space.nearest_valid(&on, &[0, 2, 2]),
        Ok(Some(vec![1, 0, 2]))
    );
    assert_eq!(
        space.find_row(&on, &[0, 2, 2], &Constraint::is(1, 2)),
        Ok(None)
    );
    assert_eq!(
        space.nearest_valid(&on, &[0]),
        Err(Error::RowLength { length: 1 })
    );
}

fn sum(factors: usize, level: usize) -> Term {
    let add = |sum, factor| Term::binary(sum, Operator::Add, number(factor, level));
    (1..factors).fold(number(0, level), add)
}

#[test]
fn a_bound_on_a_long_sum_is_within_the_solvers_limit() {
    let at_most_two = Constraint::Compare(sum(24, 2), Comparison::Le, Term::Constant(2));
    let plan = plan(&Model::new([2; 24]).require(at_most_two), Budget::Rows(25));
    assert_eq!(plan.coverage[0].feasible, 24 * 23 / 2 * 4);
    assert!(plan.rows.iter().all(|row| row.iter().sum::<usize>() <= 2));
}

#[test]
fn many_easy_questions_exhaust_the_solver_too() {
    let adds_up = Constraint::Compare(sum(2, 40), Comparison::Eq, number(2, 40));
    let model = Model::new([40; 3]).require(adds_up);
    assert_eq!(space(model.clone()).coverage(0, &[]).feasible, 3 * 820);

    let mut limits = Limits::MACRO;
    limits.conflicts = 20;
    assert_eq!(Space::new(model, limits).unwrap_err(), Error::TooHard);
}

#[test]
fn a_masking_value_earns_only_its_own_tuples() {
    let masks = [Cell::new(0, 2), Cell::new(1, 2)];
    let model = Model::new([3, 3, 2]).mask(masks[0]).mask(masks[1]);
    let space = space(model.forbid(Constraint::all([
        Constraint::is(0, 2),
        Constraint::is(1, 2),
    ])));
    let mut earned = Vec::new();
    space.visit_tuples(0, &[vec![2, 0, 1]], |tuple, rows| {
        earned.extend((rows > 0).then(|| tuple.to_vec()));
        ControlFlow::Continue(())
    });
    assert_eq!(earned, [cells(&[2, 0]), vec![masks[0], Cell::new(2, 1)]]);

    let complete = space.plan(&Options::default()).unwrap();
    assert_eq!(
        (
            complete.rows.len(),
            complete.coverage[0].covered,
            complete.coverage[0].feasible
        ),
        (8, 20, 20)
    );
    for budget in 1..=20 {
        let plan = space.plan(&Options::new(Budget::Rows(budget))).unwrap();
        assert_eq!(plan.rows.len(), budget.min(16));
        assert_eq!(plan.coverage[0].is_complete(), budget >= 8);
    }
}

#[test]
fn a_malformed_or_oversized_model_is_refused() {
    let error = |model| Space::new(model, Limits::MACRO).unwrap_err();
    assert_eq!(error(Model::new([])), Error::NoFactors);
    assert_eq!(error(Model::new([2, 0])), Error::EmptyFactor { factor: 1 });
    assert_eq!(
        error(Model::new([2; 9]).with_strength(7)),
        Error::Strength { strength: 7 }
    );
    assert_eq!(
        error(Model::new([2]).with_strength(0)),
        Error::Strength { strength: 0 }
    );
    let cell = Cell::new(0, 1);
    assert_eq!(
        error(Model::new([2]).weight(cell, f64::NAN)),
        Error::Weight { cell }
    );
    assert_eq!(
        error(Model::new([1]).forbid(Constraint::is(0, 1))),
        Error::UnknownCell { cell }
    );
    assert!(matches!(
        error(Model::new([usize::MAX; 3])),
        Error::TooManyValues { .. }
    ));
    assert!(matches!(
        error(Model::new([9; 5000]).with_strength(6)),
        Error::TooManyTuples { .. }
    ));
}

#[test]
fn a_plan_past_the_limits_is_refused() {
    let error = |levels: &[usize], budget| {
        space(Model::new(levels.to_vec()))
            .plan(&Options::new(budget))
            .unwrap_err()
    };
    let too_many = |rows, exact| Error::TooManyRows {
        rows,
        exact,
        limit: 1000,
    };
    assert_eq!(error(&[2, 2], Budget::Rows(0)), Error::ZeroBudget);
    assert_eq!(error(&[2; 70], Budget::All), too_many(1 << 70, true));
    assert_eq!(error(&[2; 70], Budget::Rows(5000)), too_many(5000, true));
    assert_eq!(error(&[40, 40, 2], Budget::Complete), too_many(1600, false));
    assert!(matches!(
        error(&[2; 500], Budget::Rows(900)),
        Error::TooMuchWork { .. }
    ));
    assert_eq!(
        plan(&Model::new([2, 3]), Budget::Rows(usize::MAX))
            .rows
            .len(),
        6
    );
}

#[test]
fn arithmetic_is_exact_or_refused() {
    use Operator::{Add, Div, Mul, Rem, Sub};
    let model = |left: [i128; 2], operator, right: [i128; 2]| {
        let of = |factor, numbers: [i128; 2]| Term::Factor {
            factor,
            numbers: numbers.into(),
        };
        let result = Term::binary(of(0, left), operator, of(1, right));
        let large = Constraint::Compare(result, Comparison::Gt, Term::Constant(u64::MAX.into()));
        Model::new([2, 2])
            .require(Constraint::all([]))
            .forbid(large)
    };
    let (most, least, word) = (i128::MAX, i128::MIN, i128::from(u64::MAX));
    for (left, operator, right) in [
        ([1, word], Mul, [1, word]),
        ([0, most], Add, [0, 1]),
        ([0, least], Sub, [0, 1]),
        ([0, least], Div, [-1, 5]),
        ([0, least], Rem, [-1, 5]),
    ] {
        let model = model(left, operator, right);
        let error = Space::new(model.clone(), Limits::MACRO).unwrap_err();
        assert_eq!(
            error,
            Error::Overflow {
                constraint: Some(1)
            }
        );
        assert!(
            Space::new(model, Limits::NONE).is_ok(),
            "old records still open"
        );
    }
    for (left, operator, right, rows) in [
        ([1, word], Mul, [1, word / 2], 3),
        ([0, most], Sub, [0, 1], 2),
        ([0, most], Div, [0, 2], 3),
        ([0, most], Rem, [0, least], 3),
    ] {
        assert_eq!(
            plan(&model(left, operator, right), Budget::All).rows.len(),
            rows
        );
    }
}
