//! Why a model cannot be planned. Errors hold indices; front ends add names and places.

use std::fmt::{self, Display, Formatter};

use crate::{Cell, ceilings};

/// Why a model, or the options given with it, cannot be planned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Error {
    /// The model has no factors.
    NoFactors,
    /// This factor has no values.
    EmptyFactor { factor: usize },
    /// The strength of the model, or of a group, is not from 1 to 6.
    Strength { strength: usize },
    /// The model has no such factor or value.
    UnknownCell { cell: Cell },
    /// A row of this length does not have one value for each factor.
    RowLength { length: usize },
    /// A term does not give one number for each value of this factor.
    Numbers { factor: usize },
    /// This value's weight is negative or not finite.
    Weight { cell: Cell },
    /// The budget is zero.
    ZeroBudget,
    /// Together these constraints exclude every row. Without any one of them, the others would not.
    Unsatisfiable { constraints: Vec<usize> },
    /// The solver gave up at [`Limits::conflicts`](crate::Limits::conflicts).
    TooHard,
    /// The arithmetic in the constraints has too many cases to spell out.
    ArithmeticTooLarge,
    /// This constraint, or an avoided one if `None`, [can overflow](crate::Constraint::can_overflow).
    Overflow { constraint: Option<usize> },
    /// A predicate spans more than [`Constraint::MAX_TABULATED`](crate::Constraint::MAX_TABULATED)
    /// combinations.
    TableTooLarge,
    /// No valid row holds this pin, because of these constraints. The list is empty if the pin
    /// itself gives one factor two values.
    ForbiddenPin { pin: usize, constraints: Vec<usize> },
    /// This is the first pin for which the budget has no row.
    TooManyPins { pin: usize, budget: usize },
    /// No candidate holds this pin.
    PinNotInCandidates { pin: usize },
    /// This candidate breaks this constraint.
    ForbiddenCandidate { candidate: usize, constraint: usize },
    /// The list of candidates is empty.
    NoCandidates,
    /// The model has more than [`Limits::VALUES`](crate::Limits::VALUES) values.
    TooManyValues { values: u128 },
    /// The plan would have `rows` rows, or at least so many unless `exact`.
    TooManyRows {
        rows: u128,
        exact: bool,
        limit: usize,
    },
    /// The model is past [`Limits::tuples`](crate::Limits::tuples).
    TooManyTuples { tuples: u128, limit: u64 },
    /// The plan is past [`Limits::work`](crate::Limits::work).
    TooMuchWork { work: u128, limit: u64 },
    /// The chosen algorithm would take at least `steps` steps, too many to wait for.
    MethodTooSlow { steps: u64, limit: u64 },
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::NoFactors => "there are no factors to combine; add at least one".into(),
            Self::EmptyFactor { .. } => "a factor has no values; give it at least one".into(),
            Self::Strength { strength } => {
                let most = ceilings::STRENGTH;
                format!("the strength must be from 1 to {most}, not {strength}")
            }
            Self::UnknownCell { cell } => {
                format!(
                    "the model has no value {} of factor {}",
                    cell.value, cell.factor
                )
            }
            Self::RowLength { length } => {
                format!("a row has {length} values, and needs one for each factor")
            }
            Self::Numbers { factor } => {
                format!("a term needs one number for each value of factor {factor}")
            }
            Self::Weight { .. } => "a weight must be a finite number, 0 or more".into(),
            Self::ZeroBudget => "a budget of 0 would run no test; give at least 1".into(),
            Self::Unsatisfiable { constraints } if constraints.len() == 1 => {
                "this constraint excludes every row; loosen or remove it".into()
            }
            Self::Unsatisfiable { .. } => {
                "together these constraints exclude every row; loosen or remove one".into()
            }
            Self::TooHard => "the constraints are too hard to decide within the solver's limit; \
                 simplify them, or tie fewer factors together"
                .into(),
            Self::ArithmeticTooLarge => "the arithmetic in the constraints has too many cases; \
                 use fewer values, or fewer factors in one comparison"
                .into(),
            Self::Overflow { .. } => {
                "the arithmetic in this constraint overflows 128 bits for some \
                 values; use smaller ones, or rearrange the comparison"
                    .into()
            }
            Self::TableTooLarge => format!(
                "a constraint spans more than {} combinations; name fewer factors in it",
                ceilings::TABULATED
            ),
            Self::ForbiddenPin { constraints, .. } if constraints.is_empty() => {
                "this pin gives one factor two values; keep one".into()
            }
            Self::ForbiddenPin { .. } => {
                "no valid row holds this pin; change it, or the constraints that exclude it".into()
            }
            Self::TooManyPins { budget, .. } => format!(
                "each pin takes a row, and a budget of {budget} has none left for this one; \
                 raise the budget or remove a pin"
            ),
            Self::PinNotInCandidates { .. } => {
                "no candidate holds this pin; add such a candidate or remove the pin".into()
            }
            Self::ForbiddenCandidate { .. } => {
                "this candidate breaks a constraint; remove it or loosen the constraint".into()
            }
            Self::NoCandidates => {
                "there are no candidates to choose from; list at least one".into()
            }
            Self::TooManyValues { values } => format!(
                "the model has {values} values, above the limit of {}; use fewer values",
                ceilings::VALUES
            ),
            Self::TooManyRows { rows, exact, limit } => format!(
                "the plan would have {}{rows} rows, above the limit of {limit}; \
                 set a budget of at most {limit}",
                if *exact { "" } else { "at least " }
            ),
            Self::TooManyTuples { tuples, limit } => format!(
                "the model has {tuples} tuples, above the limit of {limit}; \
                 lower the strength, or the number of factors or values"
            ),
            Self::TooMuchWork { work, limit } => format!(
                "one pass over the plan would take {work} steps, above the limit of {limit}; \
                 lower the budget, the strength or the number of factors"
            ),
            Self::MethodTooSlow { steps, limit } => format!(
                "this algorithm would take at least {steps} steps, above the limit of {limit}; \
                 use the default one, or lower the budget or the strength"
            ),
        })
    }
}

impl std::error::Error for Error {}
