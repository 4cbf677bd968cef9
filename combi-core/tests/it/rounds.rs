//! Coverage that adds up over rounds.

use combi_core::{Algorithm, Budget, Cell, Cycle, Model, Options, Plan, Space};

use crate::oracle::{assert_sound, space, tuples, tuples_on, valid_rows};
use crate::samples::Sampler;

fn round(space: &Space, options: &Options, number: u64) -> Plan {
    let mut options = options.clone();
    options.round = Some(number);
    space.plan(&options).unwrap()
}

#[test]
fn four_rounds_cover_what_one_cannot_and_then_start_over() {
    let (space, options) = (space(Model::new([6, 6, 2])), Options::new(Budget::Rows(10)));
    let rows: Vec<_> = (0..4)
        .flat_map(|number| round(&space, &options, number).rows)
        .collect();
    assert_eq!((rows.len(), tuples(2, &rows).len()), (40, 60));
    assert_eq!(rows[..10], space.plan(&options).unwrap().rows);

    let late = round(&space, &options, 4_000_000_001);
    assert_eq!(
        (late.cycle, &late.rows[..]),
        (
            Some(Cycle {
                position: 1,
                length: 4
            }),
            &rows[10..20]
        )
    );
}

#[test]
fn a_cycle_is_as_short_as_can_be() {
    let plan = round(
        &space(Model::new([17, 3, 11, 5])),
        &Options::new(Budget::Rows(25)),
        0,
    );
    assert_eq!(plan.cycle.unwrap().length, 8);
}

#[test]
fn a_complete_round_varies_its_rows() {
    let (space, options) = (space(Model::new([3; 4])), Options::new(Budget::Rows(9)));
    let [first, second] = [0, 1].map(|number| round(&space, &options, number).rows);
    assert_ne!(tuples(4, &first), tuples(4, &second));
    assert_eq!(tuples(2, &second).len(), 54);
}

#[test]
fn a_budget_that_pins_fill_makes_a_cycle_of_one() {
    let mut options = Options::new(Budget::Rows(1));
    options.pins = vec![vec![Cell::new(0, 1), Cell::new(1, 1)]];
    let plan = round(&space(Model::new([2, 2])), &options, 5);
    assert_eq!(
        (plan.rows, plan.cycle.unwrap().length),
        (vec![vec![1, 1]], 1)
    );
}

#[test]
fn every_cycle_covers_everything_and_every_round_has_the_pins() {
    for seed in 0..40 {
        let mut sampler = Sampler::new(seed);
        let space = space(sampler.satisfiable_model());
        let valid = valid_rows(space.model());
        let pin = Cell::new(0, valid[0][0]);
        let mut options = Options::new(Budget::Rows(4 + valid.len() / 6));
        options.pins = vec![vec![pin]];
        options.algorithm = sampler.pick(&[Algorithm::Auto, Algorithm::Auto, Algorithm::GreedyBca]);
        let mut rows = Vec::new();
        for number in 0..round(&space, &options, 0).cycle.unwrap().length {
            let plan = round(&space, &options, number);
            assert_sound(&space, &plan);
            assert!(plan.rows.iter().any(|row| pin.is_in(row)));
            rows.extend(plan.rows);
        }
        for scope in space.scopes() {
            let on = |rows| tuples_on(&scope.factors, scope.strength, rows);
            assert_eq!(on(&rows), on(&valid), "seed {seed}");
        }
    }
}

#[test]
fn the_next_round_of_three_switches_has_the_other_four_rows() {
    let (space, mut options) = (space(Model::new([2; 3])), Options::default());
    for seed in 0..5 {
        options.seed = seed;
        let rounds = [0, 1, 2, 3].map(|number| round(&space, &options, number).rows);
        assert!(
            rounds
                .iter()
                .all(|it| it.len() == 4 && tuples(2, it).len() == 12)
        );
        assert_eq!(tuples(3, &rounds[..2].concat()).len(), 8);
        assert_eq!(tuples(3, &rounds[2..].concat()).len(), 8);
    }
}

#[test]
fn a_round_of_a_very_long_cycle_has_new_pairs() {
    let (space, options) = (
        space(Model::new([256, 256, 2])),
        Options::new(Budget::Rows(10)),
    );
    let plans = [0, 1, 4_000_000_000].map(|number| round(&space, &options, number));
    let rows: Vec<_> = plans.iter().flat_map(|it| it.rows.clone()).collect();
    assert_eq!(tuples_on(&[0, 1], 2, &rows).len(), 30);
    assert!((6554..6700).contains(&plans[1].cycle.unwrap().length));
}

#[test]
fn a_very_long_cycle_covers_everything_too() {
    let model = Model::new([17, 17]).forbid(combi_core::Constraint::is(0, 3));
    let (space, mut options) = (space(model), Options::new(Budget::Rows(1)));
    options.effort = combi_core::Effort::Quick;
    let length = round(&space, &options, 0).cycle.unwrap().length;
    let rows: Vec<_> = (0..length)
        .flat_map(|it| round(&space, &options, it).rows)
        .collect();
    assert_eq!((length, tuples(2, &rows).len()), (16 * 17, 16 * 17));
}

#[test]
fn every_round_and_variant_runs_as_many_values_as_the_usual_plan() {
    let mut pinned = Options::new(Budget::Rows(3));
    pinned.pins = vec![vec![Cell::new(0, 2), Cell::new(1, 0)]];
    let masked = Model::new([4, 4, 3]).mask(Cell::new(2, 2));
    let mut cases = vec![
        (Model::new([3, 3]), pinned),
        (masked, Options::new(Budget::Rows(8))),
    ];
    for seed in 0..40 {
        let mut sampler = Sampler::new(seed);
        let model = sampler.satisfiable_model();
        let mut options = Options::new(Budget::Rows(5 + valid_rows(&model).len() / 8));
        (options.seed, options.effort) = (seed, combi_core::Effort::Quick);
        cases.push((model, options));
    }
    for (case, (model, options)) in cases.into_iter().enumerate() {
        let space = space(model);
        let values = |plan: &Plan| tuples(1, &plan.rows).len();
        let first = round(&space, &options, 0);
        let mut short = 0;
        for number in 1..first.cycle.unwrap().length {
            short += usize::from(values(&round(&space, &options, number)) < values(&first));
        }
        // Beside the pin, no three rows with every value hold (2, 1), (2, 2), (0, 0) or (1, 0). The
        // cycle still has to cover those, in two rounds that run fewer values.
        assert!(short <= if case == 0 { 2 } else { 0 }, "{}", space.model());
        for variant in 1..4 {
            let plan = space.plan_variant(&options, variant).unwrap();
            assert!(values(&plan) >= values(&first), "{}", space.model());
        }
    }
}
