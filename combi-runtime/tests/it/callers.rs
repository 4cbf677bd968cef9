//! The rows that different callers of one matrix get.

use std::collections::BTreeSet;
use std::thread;

use combi_runtime::matrix::Matrix;

type Rows = Vec<Vec<usize>>;

/// The rows that a test called `caller` gets. libtest names a test's thread after it.
fn rows_for(caller: &str, levels: &[usize], adjust: Adjust) -> Rows {
    let run = || {
        let mut matrix = Matrix::new();
        let factors = levels.iter().zip('a'..);
        let axes: Vec<_> = factors
            .map(|(&level, name)| matrix.factor(&name.to_string(), 0..level))
            .collect();
        adjust(&mut matrix, &axes);
        let rows = matrix.rows();
        rows.map(|row| axes.iter().map(|axis| *row.get(axis)).collect())
            .collect()
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().name(caller.to_owned());
        thread.spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

type Adjust = fn(&mut Matrix, &[combi_runtime::matrix::Axis<usize>]);

fn callers(count: usize, levels: &[usize], adjust: Adjust) -> Vec<Rows> {
    let rows = |number| rows_for(&format!("tests::caller_{number}"), levels, adjust);
    (0..count).map(rows).collect()
}

fn tuples(rows: &[Vec<usize>], factors: &[usize]) -> usize {
    let tuple = |row: &Vec<usize>| factors.iter().map(|&factor| row[factor]).collect();
    rows.iter().map(tuple).collect::<BTreeSet<Vec<_>>>().len()
}

fn pairs(rows: &[Vec<usize>]) -> usize {
    let factors = (0..rows[0].len()).flat_map(|f| (0..f).map(move |g| [f, g]));
    factors.map(|pair| tuples(rows, &pair)).sum()
}

#[test]
fn callers_get_different_rows_that_are_each_complete() {
    let plans = callers(8, &[3; 4], |_, _| {});
    assert!(
        plans
            .iter()
            .all(|rows| (rows.len(), pairs(rows)) == (9, 54))
    );
    assert!(BTreeSet::from_iter(plans.concat()).len() >= 40);
    assert_eq!(plans[3], rows_for("tests::caller_3", &[3; 4], |_, _| {}));
}

#[test]
fn a_seed_gives_every_caller_the_same_rows() {
    let plans = callers(3, &[3; 4], |matrix, _| _ = matrix.seed(7));
    assert!(plans.iter().all(|rows| *rows == plans[0]));
    assert_ne!(
        plans[0],
        rows_for("t", &[3; 4], |matrix, _| _ = matrix.seed(8))
    );
}

#[test]
fn under_a_short_budget_the_pairs_of_callers_add_up() {
    let plans = callers(16, &[6, 6], |matrix, _| _ = matrix.budget(12));
    assert!(plans.iter().all(|rows| pairs(rows) == 12));
    assert_eq!(pairs(&plans.concat()), 36);
}

#[test]
fn rules_pins_and_groups_hold_for_every_caller() {
    const DESIGN: Adjust = |matrix, axes| {
        matrix
            .forbid(|row| row.get(&axes[0]) > row.get(&axes[1]))
            .pin([("a", "1"), ("c", "0"), ("d", "1"), ("e", "1")])
            .group(3, ["c", "d", "e"]);
    };
    let levels = [3, 4, 3, 2, 2];
    let usual = rows_for("t", &levels, |matrix, axes| DESIGN(matrix.seed(0), axes));
    let plans = callers(6, &levels, DESIGN);
    for rows in &plans {
        assert!(rows.len() <= usual.len() && pairs(rows) == pairs(&usual));
        assert!(rows.iter().all(|row| row[0] <= row[1]));
        assert!(rows.iter().any(|row| row[0] == 1 && row[2..] == [0, 1, 1]));
        assert_eq!(tuples(rows, &[2, 3, 4]), 12);
    }
    assert!(BTreeSet::from_iter(plans.concat()).len() > 2 * usual.len());
}

#[test]
fn weights_and_avoided_rows_hold_for_every_caller() {
    let weighted = callers(4, &[4, 4], |matrix, _| {
        _ = matrix.budget(7).weight("a", "2", 100)
    });
    for rows in weighted {
        assert_eq!(rows.iter().filter(|row| row[0] == 2).count(), 4);
    }
    let avoiding = callers(4, &[2, 2, 2], |matrix, axes| {
        matrix.avoid(|row| axes.iter().all(|axis| *row.get(axis) == 0));
    });
    assert!(!avoiding.concat().contains(&vec![0, 0, 0]));
}
