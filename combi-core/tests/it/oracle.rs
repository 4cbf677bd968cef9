//! Brute force over lists of rows and sets of tuples.

use std::collections::BTreeSet;

use combi_core::{
    Budget, Cell, Comparison, Constraint, Limits, Model, Operator, Options, Plan, Row, Space, Term,
};

pub(crate) type Tuples = BTreeSet<Vec<Cell>>;

pub(crate) fn space(model: Model) -> Space {
    Space::new(model, Limits::MACRO).unwrap()
}

pub(crate) fn plan(model: &Model, budget: Budget) -> Plan {
    space(model.clone()).plan(&Options::new(budget)).unwrap()
}

pub(crate) fn cells(row: &[usize]) -> Vec<Cell> {
    row.iter()
        .enumerate()
        .map(|(factor, &value)| Cell::new(factor, value))
        .collect()
}

/// Whether the constraints hold in `row`, by an evaluator of the tests' own.
pub(crate) fn is_valid(model: &Model, row: &[usize]) -> bool {
    model.constraints().iter().all(|it| holds(it, row))
}

fn holds(constraint: &Constraint, row: &[usize]) -> bool {
    match constraint {
        Constraint::OneOf { factor, values } => values.contains(&row[*factor]),
        Constraint::Not(inner) => !holds(inner, row),
        Constraint::All(parts) => parts.iter().all(|part| holds(part, row)),
        Constraint::Any(parts) => parts.iter().any(|part| holds(part, row)),
        Constraint::Compare(left, comparison, right) => {
            let sides = number(left, row).zip(number(right, row));
            sides.is_some_and(|(left, right)| match comparison {
                Comparison::Eq => left == right,
                Comparison::Ne => left != right,
                Comparison::Lt => left < right,
                Comparison::Le => left <= right,
                Comparison::Gt => left > right,
                Comparison::Ge => left >= right,
            })
        }
        other => panic!("the oracle does not know {other:?}"),
    }
}

/// The value of a term, or `None` where it divides by zero. An overflow panics.
fn number(term: &Term, row: &[usize]) -> Option<i128> {
    match term {
        Term::Constant(number) => Some(*number),
        Term::Factor { factor, numbers } => Some(numbers[row[*factor]]),
        Term::Binary(left, operator, right) => {
            let (left, right) = (number(left, row)?, number(right, row)?);
            match operator {
                Operator::Add => Some(left + right),
                Operator::Sub => Some(left - right),
                Operator::Mul => Some(left * right),
                Operator::Div => (right != 0).then(|| left / right),
                Operator::Rem => (right != 0).then(|| left % right),
                other => panic!("the oracle does not know {other:?}"),
            }
        }
        other => panic!("the oracle does not know {other:?}"),
    }
}

pub(crate) fn valid_rows(model: &Model) -> Vec<Row> {
    let mut rows = vec![Vec::new()];
    for &level in model.levels() {
        rows = rows
            .iter()
            .flat_map(|row: &Row| (0..level).map(move |it| [row, &[it][..]].concat()))
            .collect();
    }
    rows.retain(|row| is_valid(model, row));
    rows
}

/// Every way to choose `size` of `items`.
pub(crate) fn subsets<T: Clone>(items: &[T], size: usize) -> Vec<Vec<T>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let ending_at = |last: usize| {
        let shorter = subsets(&items[..last], size - 1).into_iter();
        shorter.map(move |subset| [subset, vec![items[last].clone()]].concat())
    };
    (0..items.len()).flat_map(ending_at).collect()
}

pub(crate) fn tuples_on(factors: &[usize], strength: usize, rows: &[Row]) -> Tuples {
    let of_row = |row: &Row| {
        let cells: Vec<Cell> = factors.iter().map(|&it| Cell::new(it, row[it])).collect();
        subsets(&cells, strength)
    };
    rows.iter().flat_map(of_row).collect()
}

pub(crate) fn tuples(strength: usize, rows: &[Row]) -> Tuples {
    let factors: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).collect();
    tuples_on(&factors, strength, rows)
}

/// The most tuples that any `size` of `rows` cover.
pub(crate) fn best_coverage(rows: &[Row], strength: usize, size: usize) -> usize {
    let choices = subsets(rows, size.min(rows.len()));
    choices
        .iter()
        .map(|rows| tuples(strength, rows).len())
        .max()
        .unwrap()
}

/// The rows are valid and distinct, and the plan's counts and bounds are true.
#[track_caller]
pub(crate) fn assert_sound(space: &Space, plan: &Plan) {
    let model = space.model();
    assert!(plan.rows.iter().all(|row| is_valid(model, row)), "{model}");
    assert_eq!(
        plan.rows.iter().collect::<BTreeSet<_>>().len(),
        plan.rows.len(),
        "{model}"
    );
    let valid = valid_rows(model);
    assert_eq!(plan.coverage.len(), 1 + model.groups().len());
    for (scope, coverage) in space.scopes().iter().zip(&plan.coverage) {
        let count = |rows| tuples_on(&scope.factors, scope.strength, rows).len() as u64;
        assert_eq!(
            (coverage.covered, coverage.feasible),
            (count(&plan.rows), count(&valid)),
            "{model}"
        );
    }
    assert!(plan.coverage[0].covered <= plan.most_possible, "{model}");
    let is_complete = plan.coverage.iter().all(|it| it.is_complete());
    assert!(
        !is_complete || plan.fewest_rows <= plan.rows.len(),
        "{model}"
    );
}
