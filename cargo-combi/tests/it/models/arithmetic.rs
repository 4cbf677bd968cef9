//! Random arithmetic in PICT constraints, against fractions computed here.

use std::cmp::Ordering;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::read;

/// A numerator and a positive denominator, or `None` after a division by zero.
type Fraction = Option<(i128, i128)>;

const PARAMETERS: &str = "A: -1.5, 0, 2\nB: -3, 0.25, 2\n[A] < 9;\n";
const QUARTERS: [[i128; 3]; 2] = [[-6, 0, 8], [-12, 1, 8]];

/// The text of an expression, and its value in each of the nine rows.
fn expression(depth: usize, random: &mut Xoshiro256PlusPlus) -> (String, [Fraction; 9]) {
    if depth == 0 {
        return match random.random_range(0..3) {
            0 => (
                "[A]".into(),
                std::array::from_fn(|row| Some((QUARTERS[0][row / 3], 4))),
            ),
            1 => (
                "[B]".into(),
                std::array::from_fn(|row| Some((QUARTERS[1][row % 3], 4))),
            ),
            _ => ("0.3".into(), [Some((3, 10)); 9]),
        };
    }
    let operator = ['+', '-', '*', '/', '%'][random.random_range(0..5)];
    let (left, a) = expression(depth - 1, random);
    let (right, b) = expression(random.random_range(0..depth), random);
    let apply = |(a, b): (i128, i128), (c, d): (i128, i128)| match operator {
        '+' => Some((a * d + c * b, b * d)),
        '-' => Some((a * d - c * b, b * d)),
        '*' => Some((a * c, b * d)),
        '/' => (c != 0).then(|| (a * d * c.signum(), b * c.abs())),
        _ => (a * d)
            .checked_div(b * c)
            .map(|times| (a * d - times * c * b, b * d)),
    };
    (
        format!("({left} {operator} {right})"),
        std::array::from_fn(|row| apply(a[row]?, b[row]?)),
    )
}

#[test]
fn arithmetic_agrees_with_fractions() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut compared = 0;
    for _ in 0..300 {
        let ((left, a), (right, b)) = (expression(2, &mut random), expression(1, &mut random));
        for (relation, holds) in [
            ("<", Ordering::is_lt as fn(Ordering) -> bool),
            (">=", Ordering::is_ge),
            ("<>", Ordering::is_ne),
        ] {
            let text = format!("{PARAMETERS}{left} {relation} {right};");
            if cargo_combi::models::read(&text).is_err_and(|it| it.message.contains("by zero")) {
                continue;
            }
            let model = read(&text).model;
            for row in 0..9 {
                let expected = a[row]
                    .zip(b[row])
                    .is_some_and(|((a, b), (c, d))| holds((a * d).cmp(&(c * b))));
                assert_eq!(
                    model.allows(&[row / 3, row % 3]),
                    expected,
                    "row {row} of {text}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 7000);
}
