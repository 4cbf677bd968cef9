//! Rows chosen by the code that they run.

use std::collections::BTreeSet;

use combi_core::{Budget, Cell, Constraint, Error, Model, Options, Profiles, Row};

use crate::oracle::{assert_sound, cells, space, tuples, valid_rows};
use crate::samples::Sampler;

/// A program in which a row runs each region whose cells it holds.
struct Program(Vec<Vec<Cell>>);

impl Program {
    fn regions(&self, rows: &[Row]) -> Vec<usize> {
        let runs = |region: &[Cell], row: &Row| region.iter().all(|it| row[it.factor] == it.value);
        let is_run = |&region: &usize| rows.iter().any(|row| runs(&self.0[region], row));
        (0..self.0.len()).filter(is_run).collect()
    }

    fn profiles(&self, pool: &[Row]) -> Profiles {
        let mut profiles = Profiles::new(pool.to_vec());
        for (index, row) in pool.iter().enumerate() {
            profiles.record(index, self.regions(std::slice::from_ref(row)));
        }
        profiles
    }
}

#[test]
fn tuned_rows_are_sound_hold_their_pins_and_are_kept_as_they_are() {
    for seed in 0..50 {
        let mut sampler = Sampler::new(seed);
        let space = space(sampler.satisfiable_model());
        let pool = valid_rows(space.model());
        let mut some_cells = || {
            let mut some = cells(&sampler.pick(&pool));
            some.retain(|_| sampler.below(3) > 0);
            some
        };
        let program = Program((0..12).map(|_| some_cells()).collect());
        let profiles = program.profiles(&pool);
        let mut options = Options::default();
        options.pins.push(some_cells());

        let enough = space.budget_for_regions(&profiles, &options).unwrap();
        if enough > 1 {
            options.budget = Budget::Rows(enough - 1);
            let fewer = space.tune(&profiles, &options).unwrap().rows;
            assert_ne!(program.regions(&fewer), program.regions(&pool), "{seed}");
        }
        for budget in [Budget::Rows(2), Budget::Rows(enough), Budget::Complete] {
            println!("seed {seed}, budget {budget}: {}", space.model());
            options.budget = budget;
            let plan = space.tune(&profiles, &options).unwrap();
            assert_sound(&space, &plan);
            let holds_pin = |row: &Row| options.pins[0].iter().all(|it| it.is_in(row));
            assert!(plan.rows.iter().any(holds_pin));
            assert_eq!(profiles.reached_by(&plan.rows), program.regions(&plan.rows));
            match budget {
                Budget::Rows(rows) => assert_eq!(plan.rows.len(), rows.min(pool.len())),
                _ => assert!(plan.coverage.iter().all(|it| it.is_complete())),
            }
            if budget != Budget::Rows(2) {
                assert_eq!(program.regions(&plan.rows), program.regions(&pool));
            }

            let mut keeping = options.clone();
            (keeping.kept, keeping.seed) = (plan.rows.iter().map(|it| cells(it)).collect(), 7);
            assert_eq!(space.plan(&keeping).unwrap().rows, plan.rows);
        }
    }
}

#[test]
fn rare_regions_are_reached_at_little_cost_in_pairs() {
    let model = Model::new([4, 4, 3, 3, 2, 2]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let rare = [17, 200, 333, 501].map(|index| cells(&pool[index])[..5].to_vec());
    let program = Program([&rare[..], &vec![Vec::new(); 500]].concat());
    let options = Options::new(Budget::Rows(16));

    let plain = space.plan(&options).unwrap().rows;
    let tuned = space.tune(&program.profiles(&pool), &options).unwrap().rows;
    assert!(program.regions(&plain).len() < program.0.len());
    assert_eq!(program.regions(&tuned).len(), program.0.len());
    assert!(tuples(2, &tuned).len() * 10 >= tuples(2, &plain).len() * 9);
}

#[test]
fn with_no_regions_no_swap_of_one_row_would_add_a_pair() {
    let model = Model::new([3; 4]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let profiles = Program(Vec::new()).profiles(&pool);
    let mut options = Options::new(Budget::Rows(8));
    for seed in 0..10 {
        options.seed = seed;
        let rows = space.tune(&profiles, &options).unwrap().rows;
        let pairs = tuples(2, &rows).len();
        for place in 0..rows.len() {
            let mut swapped = rows.clone();
            for row in &pool {
                swapped[place].clone_from(row);
                assert!(tuples(2, &swapped).len() <= pairs, "seed {seed}");
            }
        }
    }
}

#[test]
fn every_value_runs_though_one_of_them_holds_all_the_code() {
    let model = Model::new([6, 3, 3]);
    let pool = valid_rows(&model);
    let program = Program(pool[..9].iter().map(|row| cells(row)).collect());
    let (space, profiles) = (space(model), program.profiles(&pool));
    let options = Options::new(Budget::Rows(8));

    let rows = space.tune(&profiles, &options).unwrap().rows;
    assert_eq!(BTreeSet::from_iter(rows.iter().map(|row| row[0])).len(), 6);
    assert_eq!(program.regions(&rows).len(), 3);
    assert_eq!(space.budget_for_regions(&profiles, &options), Ok(9 + 5));
}

#[test]
fn an_unrecorded_or_avoided_row_is_taken_only_when_it_is_needed() {
    let model = Model::new([3, 3, 3]).avoid(Constraint::is(1, 0));
    let pool = valid_rows(&model);
    let is_recorded = |row: &Row| row[0] != row[2];
    let mut profiles = Profiles::new(pool.clone());
    for (index, _) in pool.iter().enumerate().filter(|(_, row)| is_recorded(row)) {
        profiles.record(index, [0]);
    }
    let mut options = Options::new(Budget::Rows(8));
    options.pins.push(cells(&[1, 1, 1]));

    let rows = space(model).tune(&profiles, &options).unwrap().rows;
    let unrecorded: Vec<_> = rows.iter().filter(|row| !is_recorded(row)).collect();
    assert_eq!(unrecorded, [&[1, 1, 1]]);
    assert_eq!(rows.iter().filter(|row| row[1] == 0).count(), 1);
}

#[test]
fn a_pool_with_a_forbidden_row_is_refused() {
    let space = space(Model::new([2, 2]).forbid(Constraint::is(0, 1)));
    let profiles = Profiles::new(vec![vec![0, 0], vec![1, 0]]);
    let refusal = Error::ForbiddenCandidate {
        candidate: 1,
        constraint: 0,
    };
    assert_eq!(space.tune(&profiles, &Options::default()), Err(refusal));
}
