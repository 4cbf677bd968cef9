//! Rows chosen by the code that they run.

use std::collections::BTreeSet;

use combi_core::{Baseline, Budget, Cell, Constraint, Error, Model, Options, Profiles, Row};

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
    for seed in 0..24 {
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

/// The number of `rows` that `old` lacks.
fn new_rows(rows: &[Row], old: &[Row]) -> usize {
    rows.iter().filter(|row| !old.contains(row)).count()
}

fn from(rows: &[Row]) -> Baseline<'_> {
    Baseline {
        rows,
        ..Baseline::default()
    }
}

#[test]
fn profiles_give_back_what_was_recorded_in_any_order_and_in_parts() {
    let mut sampler = Sampler::new(0);
    let pool: Vec<Row> = (0..70).map(|row| vec![row]).collect();
    let (mut profiles, mut expected) = (Profiles::new(pool.clone()), vec![BTreeSet::new(); 70]);
    for step in 0..300 {
        let (row, first) = (sampler.below(70), sampler.below(40));
        let regions = [first + 1, first, first, sampler.below(3)];
        profiles.record(row, regions);
        expected[row].extend(regions);
        if step % 50 == 49 {
            profiles.forget(first);
            expected.iter_mut().for_each(|it| _ = it.remove(&first));
        }
    }
    let mut grouped = vec![BTreeSet::new(); 70];
    for (regions, rows) in profiles.groups() {
        rows.for_each(|row| grouped[row].extend(regions.iter().copied()));
    }
    assert_eq!(grouped, expected);
    for (row, regions) in pool.chunks(1).zip(expected) {
        assert_eq!(profiles.reached_by(row), Vec::from_iter(regions));
    }
}

#[test]
fn retuning_loses_nothing_keeps_required_rows_and_then_has_nothing_to_do() {
    for seed in 0..18 {
        let mut sampler = Sampler::new(seed);
        let space = space(Model::new([3, 3, 3, 2]));
        let pool = valid_rows(space.model());
        let mut region = || {
            let mut some = cells(&sampler.pick(&pool));
            some.retain(|_| sampler.below(4) > 0);
            some
        };
        let program = Program((0..20).map(|_| region()).collect());
        let profiles = program.profiles(&pool);
        let options = Options::new(Budget::Rows(4 + seed as usize % 9));
        let old = space.plan(&options).unwrap().rows;
        let retune = |rows: &[Row]| {
            let baseline = Baseline {
                required: &old[1..2],
                ..from(rows)
            };
            space.retune(&profiles, &options, baseline).unwrap().rows
        };

        let new = retune(&old);
        let gain = program.regions(&new).len() - program.regions(&old).len();
        assert!(gain > 0 || new == old, "seed {seed}");
        assert_eq!((new.len(), &new[1]), (old.len(), &old[1]), "seed {seed}");
        assert!(space.unused_values(&new).is_empty(), "seed {seed}");
        assert_eq!(retune(&new), new, "seed {seed}");
        let fresh = retune(&[]);
        assert_eq!(retune(&fresh), fresh, "seed {seed}");
    }
}

#[test]
fn two_new_regions_change_two_rows_and_leave_the_others_in_place() {
    let model = Model::new([4, 4, 3, 3, 2, 2]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let options = Options::new(Budget::Rows(21));
    let mut program = Program(
        (0..12)
            .map(|it| cells(&pool[it * 47])[..4].to_vec())
            .collect(),
    );
    let old = space.tune(&program.profiles(&pool), &options).unwrap().rows;

    let unplanned = pool.iter().filter(|row| !old.contains(row));
    program
        .0
        .extend(unplanned.step_by(300).map(|row| cells(row)));
    let profiles = program.profiles(&pool);
    let new = space.retune(&profiles, &options, from(&old)).unwrap().rows;
    assert_eq!(program.regions(&new).len(), 14);
    assert_eq!(old.iter().zip(&new).filter(|(a, b)| a != b).count(), 2);
}

#[test]
fn one_row_takes_over_from_two_to_make_room() {
    let model = Model::new([2; 4]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let old = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]].map(Vec::from);
    let without = |row: usize, factor: usize| {
        let mut some = cells(&old[row]);
        some.retain(|cell| cell.factor != factor);
        some
    };
    // Only `1100` has the regions of both the first two rows.
    let new_region = cells(&[0, 1, 1, 0]);
    let regions = [
        without(0, 1),
        without(1, 0),
        cells(&old[2]),
        cells(&old[3]),
        new_region,
    ];
    let profiles = Program(regions.to_vec()).profiles(&pool);
    let options = Options::new(Budget::Rows(4));
    let new = space.retune(&profiles, &options, from(&old)).unwrap().rows;
    assert_eq!(profiles.reached_by(&new).len(), 5);
    assert_eq!(new[2..], old[2..]);
}

#[test]
fn a_minimum_of_coverage_holds_though_it_leaves_no_row_to_spare() {
    let model = Model::new([3; 4]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let options = Options::new(Budget::Rows(9));
    let old = space.plan(&options).unwrap().rows;
    let rare = pool.iter().find(|row| !old.contains(row)).unwrap();
    let profiles = Program(vec![cells(rare)]).profiles(&pool);
    for rows in [&old[..], &[]] {
        let baseline = Baseline {
            covers_enough: Some(&|rows| tuples(2, rows).len() == 54),
            ..from(rows)
        };
        let new = space.retune(&profiles, &options, baseline).unwrap().rows;
        assert!(new.contains(rare));
        assert_eq!((new.len(), tuples(2, &new).len()), (9, 54));
    }
}

#[test]
fn a_merge_without_a_budget_is_as_small_as_its_better_side() {
    let model = Model::new([3; 4]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let ours = space.plan(&Options::default()).unwrap().rows;
    let shifted = |row: &Row| [&[(row[0] + 1) % 3], &row[1..]].concat();
    let theirs: Vec<Row> = ours.iter().map(shifted).collect();
    let profiles = Program(theirs[..2].iter().map(|it| cells(it)).collect()).profiles(&pool);
    let retune = |spare| {
        let baseline = Baseline {
            spare,
            ..from(&ours)
        };
        space
            .retune(&profiles, &Options::default(), baseline)
            .unwrap()
            .rows
    };

    let unmerged = retune(&[]);
    assert_eq!((unmerged.len(), &unmerged[..9]), (11, &ours[..]));
    let both = [&ours[..], &theirs].concat();
    let merged = retune(&both);
    assert_eq!((merged.len(), new_rows(&merged, &theirs)), (9, 0));
}

#[test]
fn a_value_that_no_recorded_row_has_costs_no_region() {
    let model = Model::new([3, 3, 3]);
    let (space, pool) = (space(model.clone()), valid_rows(&model));
    let program = Program(
        [[1, 0, 0], [2, 1, 1], [1, 2, 2]]
            .map(|it| cells(&it))
            .to_vec(),
    );
    let mut profiles = Profiles::new(pool.clone());
    for (index, row) in pool.iter().enumerate().filter(|(_, row)| row[0] != 0) {
        profiles.record(index, program.regions(std::slice::from_ref(row)));
    }
    let rows = space
        .tune(&profiles, &Options::new(Budget::Rows(4)))
        .unwrap()
        .rows;
    assert_eq!(program.regions(&rows).len(), 3);
    assert!(space.unused_values(&rows).is_empty());
}
