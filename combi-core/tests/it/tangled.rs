//! Pairwise models with many tight constraints, which have a search of their own.

use combi_core::{
    Budget, Cell, Comparison, Constraint, Effort, Error, Model, Operator, Options, Row, Space, Term,
};

use crate::oracle::{
    Tuples, assert_sound, best_coverage, cells, is_valid, plan, space, tuples, valid_rows,
};
use crate::samples::Sampler;

fn on(factor: usize) -> Constraint {
    Constraint::is(factor, 1)
}

/// Twelve tied factors: one with a single possible value, two that agree, a sum, and random clauses.
fn tangled(sampler: &mut Sampler) -> (Model, Vec<Row>) {
    let levels = [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3];
    let number = |factor| Term::Factor {
        factor,
        numbers: (0..).take(levels[factor]).collect(),
    };
    let sum = Term::binary(number(3), Operator::Add, number(10));
    loop {
        let mut model = Model::new(levels)
            .require(on(0))
            .require(on(1).if_else(!on(2), on(2)))
            .require(Constraint::Compare(sum.clone(), Comparison::Ne, number(11)));
        for first in (0..levels.len()).chain(0..sampler.below(8)) {
            let mut parts = vec![Constraint::is(first, sampler.below(2))];
            parts.push(Constraint::is((first + 1) % levels.len(), sampler.below(2)));
            parts.extend((0..sampler.below(3)).map(|_| sampler.constraint(&levels, 0)));
            model = model.forbid(Constraint::all(parts));
        }
        let valid = valid_rows(&model);
        if valid.len() > 20 {
            return (model, valid);
        }
    }
}

/// Features that each need an earlier one, so that all on and all off are both valid.
fn tree(features: usize) -> Model {
    let mut sampler = Sampler::new(0);
    (1..features).fold(Model::new(vec![2; features]), |model, feature| {
        model.require(on(feature).implies(on(sampler.below(feature))))
    })
}

fn quick(budget: Budget) -> Options {
    let mut options = Options::new(budget);
    options.effort = Effort::Quick;
    options
}

#[test]
fn feasibility_and_plans_agree_with_brute_force() {
    for seed in 0..12 {
        let mut sampler = Sampler::new(seed);
        let (model, valid) = tangled(&mut sampler);
        let feasible = tuples(2, &valid);
        let space = space(model.weight(Cell::new(4, 1), sampler.pick(&[1.0, 30.0])));
        let found: Tuples = space.missing(0, &[], usize::MAX).into_iter().collect();
        assert_eq!(found, feasible, "seed {seed}");
        assert_eq!(space.count_rows(usize::MAX), valid.len());

        let mut options = quick(Budget::Complete);
        options.pins = vec![cells(&sampler.pick(&valid))[2..7].to_vec()];
        let holds_pin = |row: &Row| options.pins[0].iter().all(|it| it.is_in(row));
        let complete = space.plan(&options).unwrap();
        assert_eq!(tuples(2, &complete.rows), feasible, "seed {seed}");
        assert!(complete.fewest_rows <= complete.rows.len() && complete.rows.iter().any(holds_pin));

        let mut short = options.clone();
        (short.budget, short.round) = (Budget::Rows(5), Some(0));
        let mut rows = Vec::new();
        for round in 0..space.plan(&short).unwrap().cycle.unwrap().length {
            short.round = Some(round);
            let plan = space.plan(&short).unwrap();
            assert!(
                plan.rows.iter().all(|it| valid.contains(it)) && plan.rows.iter().any(holds_pin)
            );
            rows.extend(plan.rows);
        }
        assert_eq!(tuples(2, &rows), feasible, "seed {seed}");
    }
}

#[test]
fn impossible_triples_of_many_tied_factors_are_exact() {
    let (model, valid) = tangled(&mut Sampler::new(0));
    let found = space(model.with_strength(3)).missing(0, &[], usize::MAX);
    assert_eq!(Tuples::from_iter(found), tuples(3, &valid));
}

#[test]
fn triples_that_the_first_rows_refuse_share_later_ones() {
    // Eight families of a parent and five features that need it.
    let children = (0..48).filter(|factor| factor % 6 != 0);
    let model = children.fold(Model::new([2; 48]).with_strength(3), |model, child| {
        model.require(on(child).implies(on(child - child % 6)))
    });
    let plan = space(model.clone()).plan(&quick(Budget::Complete));
    let rows = plan.unwrap().rows;
    assert!(rows.iter().all(|row| is_valid(&model, row)));
    // A child without its parent rules out 92 triples, and shares one with each sibling.
    assert_eq!(tuples(3, &rows).len(), 138_368 - (40 * 92 - 8 * 10));
    assert!(rows.len() <= 60, "{}", rows.len());
}

#[test]
fn no_fewer_rows_than_the_bound_are_complete() {
    let mut proven = 0;
    for seed in 0..150 {
        let (mut sampler, levels) = (Sampler::new(seed), [2, 2, 2, 2, 3]);
        let mut model = Model::new(levels);
        for _ in 0..6 {
            let both = [sampler.cell(&levels), sampler.cell(&levels)];
            model = model.forbid(Constraint::all(
                both.map(|it| Constraint::is(it.factor, it.value)),
            ));
        }
        let valid = valid_rows(&model);
        if (5..=10).contains(&valid.len()) {
            let space = space(model);
            let plan = space.plan(&quick(Budget::Complete)).unwrap();
            assert_sound(&space, &plan);
            let with_fewer = best_coverage(&valid, 2, plan.fewest_rows - 1);
            assert!(with_fewer < tuples(2, &valid).len(), "seed {seed}");
            proven += usize::from(plan.is_fewest_possible() && plan.rows.len() > 6);
        }
    }
    assert!(proven > 0);
}

#[test]
fn features_that_exclude_each_other_prove_the_size() {
    // Each of nine back ends needs a row with the last feature on, and one with it off.
    let back_ends: Vec<_> = (0..9).map(on).collect();
    let model = Model::new([2; 10]).require(Constraint::at_most_one(&back_ends));
    let complete = plan(&model, Budget::Complete);
    assert_eq!((complete.rows.len(), complete.fewest_rows), (18, 18));
    assert!(complete.is_fewest_possible());
    assert!(!plan(&model, Budget::Rows(17)).is_fewest_possible());
    assert!(!plan(&model, Budget::Rows(19)).is_fewest_possible());
}

#[test]
fn every_value_of_a_deep_tree_runs_in_few_rows() {
    let space = space(tree(150));
    for budget in [2, 3, 6] {
        let rows = space.plan(&quick(Budget::Rows(budget))).unwrap().rows;
        assert!(rows.iter().all(|row| is_valid(space.model(), row)));
        assert_eq!(tuples(1, &rows).len(), 300, "at {budget} rows");
    }
}

#[test]
fn every_budget_from_the_complete_one_up_covers_everything() {
    let space = space(tree(60));
    let at = |budget| space.plan(&quick(budget)).unwrap();
    let enough = at(Budget::Rows(4)).complete_budget.unwrap();
    assert_eq!(enough, at(Budget::Complete).rows.len());
    for budget in [enough, enough + 1, enough + 2, 2 * enough, 100] {
        assert!(
            at(Budget::Rows(budget)).coverage[0].is_complete(),
            "at {budget} rows"
        );
    }
}

#[test]
fn a_heavy_value_gets_its_pairs_first() {
    let heavy = Cell::new(29, 1);
    let missed = |space: Space| {
        let rows = space.plan(&quick(Budget::Rows(5))).unwrap().rows;
        let missing = space.missing(0, &rows, usize::MAX);
        missing.iter().filter(|pair| pair.contains(&heavy)).count()
    };
    assert!(missed(space(tree(30))) > 0);
    assert_eq!(missed(space(tree(30).weight(heavy, 100.0))), 0);
}

#[test]
fn kept_rows_hold_still_while_a_new_feature_is_fitted_in() {
    let old = space(tree(30)).plan(&quick(Budget::Rows(20))).unwrap().rows;
    let mut options = quick(Budget::Rows(20));
    options.kept = old.iter().map(|row| cells(row)).collect();
    let new = space(tree(31)).plan(&options).unwrap();
    let changed = old
        .iter()
        .zip(&new.rows)
        .filter(|(old, new)| !new.starts_with(old));
    assert!(
        changed.count() <= 2 && new.coverage[0].is_complete(),
        "{:?}",
        new.kept
    );
}

#[test]
fn every_row_of_a_large_model_is_refused() {
    let error = space(tree(200))
        .plan(&Options::new(Budget::All))
        .unwrap_err();
    assert!(
        matches!(error, Error::TooManyRows { exact: false, .. }),
        "{error}"
    );
}
