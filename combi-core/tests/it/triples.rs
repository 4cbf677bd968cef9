//! The default planner at strengths above 2.

use combi_core::{Algorithm, Budget, Constraint, Effort, Model, Options, Plan, Space};

use crate::oracle::{assert_sound, space};
use crate::samples::Sampler;

fn quick(space: &Space, budget: Budget) -> Plan {
    let mut options = Options::new(budget);
    options.effort = Effort::Quick;
    space.plan(&options).unwrap()
}

/// Small factors that are free only under the first value of a larger one, which makes some tuples
/// far rarer than others.
fn uneven() -> Model {
    let model = Model::new([6, 4, 4, 3, 3, 2]).with_strength(3);
    (1..4).fold(model, |model, factor| {
        model.require(Constraint::any([0, factor].map(|it| Constraint::is(it, 0))))
    })
}

#[test]
fn no_plan_has_more_rows_than_ipog() {
    let mut models = vec![uneven(), Model::new([4; 6]).with_strength(4)];
    for seed in 0..12 {
        let mut sampler = Sampler::new(seed);
        let levels: Vec<_> = (0..7).map(|_| sampler.pick(&[2, 2, 3])).collect();
        let cells = [(); 3].map(|()| sampler.cell(&levels));
        let clash = Constraint::all(cells.map(|it| Constraint::is(it.factor, it.value)));
        let strength = 3 + seed as usize % 4;
        models.push(Model::new(levels).forbid(clash).with_strength(strength));
    }
    let mut ipog = Options::default();
    ipog.algorithm = Algorithm::Ipog;
    for model in models {
        let space = space(model);
        let plan = quick(&space, Budget::Complete);
        assert!(plan.coverage[0].is_complete());
        let rival = space.plan(&ipog).unwrap();
        assert!(plan.rows.len() <= rival.rows.len(), "{}", space.model());
    }
}

#[test]
fn uneven_tuples_take_the_fewest_rows_possible() {
    let space = space(uneven());
    let plan = space.plan(&Options::default()).unwrap();
    assert_sound(&space, &plan);
    assert!(plan.coverage[0].is_complete());
    // The 48 triples of factors 1 to 3 need the first value of factor 0, but for the one of first
    // values. Each of its other 5 values needs 6 more rows, for the pairs of factors 4 and 5.
    assert_eq!(plan.rows.len(), 47 + 5 * 6);
}

#[test]
fn every_budget_from_the_complete_one_up_covers_every_triple() {
    let space = space(Model::new([3, 3, 3, 3, 3, 2, 2, 2]).with_strength(3));
    let fewest = space.plan(&Options::default()).unwrap().rows.len();
    for budget in fewest..fewest + 8 {
        let plan = space.plan(&Options::new(Budget::Rows(budget))).unwrap();
        assert!(plan.coverage[0].is_complete(), "{budget}");
    }
}
