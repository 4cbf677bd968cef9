//! Kept rows under edits of the model.

use combi_core::{Budget, Cell, Constraint, Kept, Model, Options, Plan, Row};

use crate::oracle::{assert_sound, cells, plan, space, tuples};
use crate::samples::Sampler;

const LEVELS: [usize; 8] = [2, 2, 2, 2, 3, 3, 4, 3];

fn old_rows() -> Vec<Row> {
    plan(&Model::new(LEVELS), Budget::Rows(18)).rows
}

fn keeping(model: Model, budget: Budget, rows: &[Row], survives: impl Fn(&Cell) -> bool) -> Plan {
    let mut options = Options::new(budget);
    options.seed = 99;
    options.kept = rows
        .iter()
        .map(|row| cells(row).into_iter().filter(&survives).collect())
        .collect();
    let space = space(model);
    let plan = space.plan(&options).unwrap();
    assert_sound(&space, &plan);
    plan
}

fn changed(old: &[Row], new: &Plan) -> usize {
    let changed = old
        .iter()
        .zip(&new.rows)
        .filter(|(old, new)| !new.starts_with(old))
        .count();
    assert_eq!(new.kept.unwrap().changed, changed);
    changed
}

#[test]
fn a_plan_that_the_search_could_better_is_kept_as_it_is() {
    let poor = vec![vec![0, 0, 0], vec![1, 1, 1], vec![2, 2, 2], vec![0, 0, 1]];
    let plan = keeping(Model::new([3; 3]), Budget::Rows(4), &poor, |_| true);
    assert_eq!(
        (plan.rows, plan.kept),
        (
            poor,
            Some(Kept {
                unchanged: 4,
                ..Kept::default()
            })
        )
    );
}

#[test]
fn any_plan_survives_being_kept() {
    for seed in 0..100 {
        let mut sampler = Sampler::new(seed);
        let model = sampler.satisfiable_model();
        let budget = sampler.pick(&[Budget::Complete, Budget::Rows(3), Budget::Rows(10)]);
        let rows = plan(&model, budget).rows;
        assert_eq!(
            keeping(model, budget, &rows, |_| true).rows,
            rows,
            "seed {seed}"
        );
    }
}

#[test]
fn a_new_factor_changes_no_old_cell() {
    let old = old_rows();
    let new = keeping(
        Model::new([&LEVELS[..], &[2]].concat()),
        Budget::Rows(18),
        &old,
        |_| true,
    );
    assert_eq!((changed(&old, &new), new.coverage[0].missing()), (0, 0));
}

#[test]
fn a_new_value_changes_few_rows_and_every_pair_stays_covered() {
    let (old, mut levels) = (old_rows(), LEVELS);
    levels[0] += 1;
    let new = keeping(Model::new(levels), Budget::Rows(18), &old, |_| true);
    assert!((4..=6).contains(&changed(&old, &new)), "{:?}", new.kept);
    assert!(new.coverage[0].is_complete());
}

#[test]
fn a_new_value_in_a_plan_that_was_short_changes_one_row() {
    let old = plan(&Model::new([6, 6, 2]), Budget::Rows(10)).rows;
    let new = keeping(Model::new([7, 6, 2]), Budget::Rows(10), &old, |_| true);
    assert_eq!((changed(&old, &new), tuples(1, &new.rows).len()), (1, 15));
}

#[test]
fn a_removed_value_or_a_new_constraint_changes_only_the_rows_that_it_hits() {
    let (old, gone) = (old_rows(), Cell::new(6, 3));
    let hit = old.iter().filter(|row| gone.is_in(row)).count();
    let mut levels = LEVELS;
    levels[6] -= 1;
    let removed = keeping(Model::new(levels), Budget::Rows(18), &old, |&cell| {
        cell != gone
    });
    let forbidden = keeping(
        Model::new(LEVELS).forbid(Constraint::is(6, 3)),
        Budget::Rows(18),
        &old,
        |_| true,
    );
    for new in [removed, forbidden] {
        assert_eq!((changed(&old, &new), new.coverage[0].missing()), (hit, 0));
        assert!(
            old.iter()
                .zip(&new.rows)
                .all(|(old, new)| old[..6] == new[..6] && old[7] == new[7])
        );
    }
}

#[test]
fn a_changed_budget_adds_or_drops_rows_and_changes_none() {
    let old = old_rows();
    let at = |rows| keeping(Model::new(LEVELS), Budget::Rows(rows), &old, |_| true);
    let (more, fewer) = (at(22), at(10));
    assert_eq!((&more.rows[..18], more.kept.unwrap().added), (&old[..], 4));
    assert!(fewer.rows.iter().all(|row| old.contains(row)));
    assert_eq!(
        fewer.kept,
        Some(Kept {
            unchanged: 10,
            dropped: 8,
            ..Kept::default()
        })
    );
}

#[test]
fn rows_that_a_removed_factor_makes_equal_are_replaced() {
    let old = vec![vec![0, 0, 0], vec![0, 0, 1], vec![1, 1, 0]];
    let new = keeping(Model::new([2, 2]), Budget::Rows(3), &old, |cell| {
        cell.factor < 2
    });
    assert_eq!(
        (&new.rows[..2], new.rows.len()),
        (&[vec![0, 0], vec![1, 1]][..], 3)
    );
}

#[test]
fn a_plan_with_masking_values_survives_being_kept() {
    for levels in [[2, 3, 3], [4, 3, 3], [3, 5, 4]] {
        let model = Model::new(levels)
            .mask(Cell::new(1, 2))
            .mask(Cell::new(2, 2));
        for budget in (1..10).map(Budget::Rows).chain([Budget::Complete]) {
            let (space, mut options) = (space(model.clone()), Options::new(budget));
            let rows = space.plan(&options).unwrap().rows;
            options.kept = rows.iter().map(|row| cells(row)).collect();
            assert_eq!(
                space.plan(&options).unwrap().rows,
                rows,
                "{model} at {budget}"
            );
        }
    }
}

#[test]
fn rows_chosen_elsewhere_run_exactly_though_a_complete_plan_would_fit() {
    let chosen: Vec<Row> = [[1, 1, 1], [0, 0, 0], [0, 0, 1], [0, 1, 1]]
        .map(Vec::from)
        .into();
    let plan = keeping(Model::new([2; 3]), Budget::Rows(4), &chosen, |_| true);
    assert_eq!((plan.rows, plan.coverage[0].missing()), (chosen, 3));
}
