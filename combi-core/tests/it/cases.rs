//! Models whose right answer is known.

use std::sync::atomic::{AtomicUsize, Ordering};

use combi_core::{Algorithm, Budget, Constraint, Effort, Model, Monitor, Options, Progress};

use crate::oracle::{assert_sound, plan, space, tuples, tuples_on};

fn both(a: (usize, usize), b: (usize, usize)) -> Constraint {
    Constraint::all([Constraint::is(a.0, a.1), Constraint::is(b.0, b.1)])
}

fn on(factor: usize) -> Constraint {
    Constraint::is(factor, 1)
}

fn mysql() -> Model {
    Model::new([vec![2; 18], vec![3, 3, 3, 4, 5]].concat())
}

#[test]
fn four_rows_cover_three_switches_from_every_seed() {
    let (space, mut options) = (space(Model::new([2; 3])), Options::new(Budget::Rows(4)));
    for seed in 0..=100 {
        options.seed = seed;
        assert_eq!(tuples(2, &space.plan(&options).unwrap().rows).len(), 12);
    }
}

#[test]
fn known_optima_are_reached() {
    let cases: [(&[usize], usize, usize, usize); 9] = [
        (&[3; 4], 2, 9, 54),
        (&[3; 4], 3, 27, 108),
        (&[7; 8], 2, 49, 1372),
        (&[8; 9], 2, 64, 2304),
        (&[9; 10], 2, 81, 3645),
        (&[4; 6], 3, 64, 1280),
        (&[6; 3], 2, 36, 108),
        (&[2; 35], 2, 8, 2380),
        (&[2; 7], 6, 64, 448),
    ];
    for (levels, strength, rows, covered) in cases {
        let model = Model::new(levels.to_vec()).with_strength(strength);
        for budget in [Budget::Complete, Budget::Rows(rows)] {
            let plan = plan(&model, budget);
            assert_eq!(
                (plan.rows.len(), tuples(strength, &plan.rows).len()),
                (rows, covered),
                "{model}"
            );
        }
    }
}

#[test]
fn a_product_of_orthogonal_arrays_is_complete() {
    let rows = plan(&Model::new([5; 35]), Budget::Complete).rows;
    assert!(rows.len() <= 45);
    assert_eq!(tuples(2, &rows).len(), 35 * 34 / 2 * 25);
}

#[test]
fn an_implied_constraint_makes_a_pair_impossible_and_not_missed() {
    let model = Model::new([2; 3])
        .forbid(both((0, 0), (2, 0)))
        .forbid(both((1, 1), (2, 1)));
    let plan = plan(&model, Budget::Complete);
    assert_eq!(
        (
            plan.rows.len(),
            plan.coverage[0].covered,
            plan.coverage[0].feasible
        ),
        (4, 9, 9)
    );
}

#[test]
fn a_gate_that_switches_off_ten_factors_is_covered() {
    let mut model = Model::new([vec![2], vec![6; 10]].concat());
    for factor in 1..=10 {
        model = model.require(on(0).if_else(!Constraint::is(factor, 5), Constraint::is(factor, 5)));
    }
    let plan = plan(&model, Budget::Complete);
    assert!(plan.rows.iter().all(|row| model.allows(row)));
    assert_eq!(tuples(2, &plan.rows).len(), 10 * 6 + 45 * 26);
    assert!(plan.coverage[0].is_complete());
}

#[test]
fn every_row_is_valid_at_strength_one() {
    let either = |a, b| Constraint::any([on(a), on(b)]);
    let rule = on(0).if_else(Constraint::all([either(1, 2), either(3, 4)]), either(5, 6));
    let space = space(
        Model::new([2, 2, 2, 2, 2, 2, 2, 12])
            .with_strength(1)
            .require(rule),
    );
    let plan = space.plan(&Options::default()).unwrap();
    assert_sound(&space, &plan);
    assert_eq!((plan.rows.len(), plan.coverage[0].covered), (12, 26));
}

#[test]
fn a_group_is_covered_at_its_own_strength() {
    let model = Model::new([2; 4])
        .with_strength(1)
        .group(3, [0, 1, 2])
        .require((!on(0)).implies(!on(3)));
    let rows = plan(&model, Budget::Rows(8)).rows;
    assert_eq!(
        (
            tuples_on(&[0, 1, 2], 3, &rows).len(),
            tuples(1, &rows).len()
        ),
        (8, 8)
    );
}

#[test]
fn a_shortfall_is_known_to_be_the_most_possible() {
    let wide = plan(&Model::new([12, 12, 2]), Budget::Rows(25));
    assert_eq!(
        (
            tuples(2, &wide.rows).len(),
            wide.most_possible,
            wide.complete_budget
        ),
        (73, 73, Some(144))
    );

    let space = space(Model::new([32, 6, 3, 3]));
    let long = space.plan(&Options::new(Budget::Rows(25))).unwrap();
    assert_eq!(
        (tuples(2, &long.rows).len(), long.coverage[0].feasible),
        (120, 429)
    );
    assert_eq!(space.unused_values(&long.rows).len(), 7);
}

#[test]
fn seventy_switches_overflow_nothing() {
    let rows = plan(&Model::new([2; 70]), Budget::Rows(25)).rows;
    assert_eq!((rows.len(), tuples(2, &rows).len()), (25, 70 * 69 * 2));
}

#[test]
fn spare_cells_go_to_triples() {
    for (model, pairs, triples) in [(Model::new([3; 6]), 135, 432), (mysql(), 1388, 20_342)] {
        let rows = plan(&model, Budget::Rows(25)).rows;
        assert_eq!(tuples(2, &rows).len(), pairs);
        assert!(
            tuples(3, &rows).len() >= triples,
            "{}",
            tuples(3, &rows).len()
        );
    }
}

#[test]
fn spare_cells_of_a_large_model_go_to_triples_under_a_short_budget() {
    let model = Model::new([9, 8].into_iter().chain([2; 20]));
    let rows = plan(&model, Budget::Rows(25)).rows;
    assert_eq!(tuples(2, &rows).len(), 1465);
    // The pairs alone bring about 17,700.
    let triples = tuples(3, &rows).len();
    assert!(triples >= 17_900, "{triples}");
}

#[test]
fn the_default_planner_is_ahead_of_greedy_bca() {
    let (space, mut options) = (space(mysql()), Options::new(Budget::Rows(10)));
    let searched = tuples(2, &space.plan(&options).unwrap().rows).len();
    options.algorithm = Algorithm::GreedyBca;
    let greedy = tuples(2, &space.plan(&options).unwrap().rows).len();
    assert!(
        1388 - searched <= 59 && (100..140).contains(&(1388 - greedy)),
        "{searched} {greedy}"
    );
}

#[test]
fn the_most_valuable_rows_come_first() {
    let space = space(mysql());
    let curve = space.curve(
        0,
        &space.plan(&Options::new(Budget::Rows(25))).unwrap().rows,
    );
    let gains: Vec<u64> = curve.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gains.is_sorted_by(|a, b| a >= b), "{gains:?}");
}

#[test]
fn a_plan_ranked_on_a_sample_loses_no_row() {
    let mut options = Options::new(Budget::Rows(6));
    options.effort = Effort::Quick;
    let plan = space(Model::new([20; 150])).plan(&options).unwrap();
    assert_eq!(plan.coverage[0].covered, 6 * 150 * 149 / 2);
}

#[test]
fn thorough_rows_do_not_depend_on_the_threads() {
    struct Backwards;
    impl Monitor for Backwards {
        fn run_all(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
            std::thread::scope(|scope| {
                for number in (0..jobs).rev() {
                    scope.spawn(move || job(number));
                }
            });
        }
    }
    let space = space(Model::new([2, 2, 2, 2, 2]).forbid(both((0, 0), (1, 0))));
    for budget in [Budget::Rows(4), Budget::Complete] {
        let mut options = Options::new(budget);
        options.effort = Effort::Thorough;
        let alone = space.plan(&options).unwrap();
        assert_eq!(space.plan_with(&options, &Backwards).unwrap(), alone);
    }
}

#[test]
fn a_cancelled_search_gives_its_best_plan_so_far() {
    struct Impatient(AtomicUsize);
    impl Monitor for Impatient {
        fn progress(&self, _: Progress) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
        fn cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed) > 3
        }
    }
    let mut options = Options::default();
    options.effort = Effort::Thorough;
    let plan = space(Model::new([6; 12]))
        .plan_with(&options, &Impatient(AtomicUsize::new(0)))
        .unwrap();
    assert!(plan.cancelled);
    assert_eq!(tuples(2, &plan.rows).len(), 66 * 36);
}

/// Rows become test names, so a change to them should be a decision and not an accident.
#[test]
fn plans_are_the_same_everywhere() {
    let spelt = |model: Model, budget| {
        let rows = plan(&model, Budget::Rows(budget)).rows;
        let digits = |row: &Vec<usize>| row.iter().map(usize::to_string).collect::<String>();
        rows.iter().map(digits).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        spelt(Model::new([3, 2, 4, 2, 3]), 8),
        "20212 01302 10310 21100 11201 00111 01010 10002"
    );
    assert_eq!(
        spelt(Model::new([3, 3, 2, 2]).forbid(both((0, 0), (1, 1))), 10),
        "2111 1200 0011 1101 0000 2210 2001 1010 0201 2100"
    );
}
