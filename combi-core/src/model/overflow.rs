//! Finds arithmetic that leaves `i128`, by following the least and greatest value of each term.

use super::{Constraint, Model, Operator, Term};
use crate::Error;

impl Model {
    pub(crate) fn check_overflow(&self) -> Result<(), Error> {
        let constraint = self.required.iter().position(Constraint::can_overflow);
        if constraint.is_some() || self.avoided.iter().any(Constraint::can_overflow) {
            return Err(Error::Overflow { constraint });
        }
        Ok(())
    }
}

impl Constraint {
    /// Whether its arithmetic may overflow `i128` for some values of the factors.
    ///
    /// The check is cautious: it treats each mention of a factor as independent, so it may report
    /// an overflow that no row can cause.
    pub fn can_overflow(&self) -> bool {
        match self {
            Self::OneOf { .. } => false,
            Self::Not(inner) => inner.can_overflow(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::can_overflow),
            Self::Compare(left, _, right) => left.extremes().and(right.extremes()).is_none(),
        }
    }
}

impl Term {
    /// A lower and an upper bound on the term's results, or `None` if it may overflow.
    fn extremes(&self) -> Option<[i128; 2]> {
        let (left, operator, right) = match self {
            Self::Constant(number) => return Some([*number; 2]),
            Self::Factor { numbers, .. } => return Some(span(numbers)),
            Self::Binary(left, operator, right) => (left.extremes()?, *operator, right.extremes()?),
        };
        let mut operands = right.to_vec();
        if matches!(operator, Operator::Div | Operator::Rem) {
            // A quotient is largest where the divisor is nearest to zero.
            operands.extend(
                [-1, 1]
                    .iter()
                    .filter(|it| (right[0]..=right[1]).contains(it)),
            );
            operands.retain(|&divisor| divisor != 0);
        }
        let mut results = Vec::new();
        for operand in operands {
            for bound in left {
                results.push(operator.apply(bound, operand)?);
            }
        }
        if operator == Operator::Rem {
            // A remainder has its dividend's sign, and is no larger than either operand.
            let most = right[1].max(right[0].saturating_neg());
            return Some([left[0].clamp(-most, 0), left[1].clamp(0, most)]);
        }
        Some(span(&results))
    }
}

fn span(numbers: &[i128]) -> [i128; 2] {
    [numbers.iter().min(), numbers.iter().max()].map(|it| it.copied().unwrap_or(0))
}
