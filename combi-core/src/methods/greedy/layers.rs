//! The choices that make one greedy method differ from another.

/// A method that adds one row at a time, in the framework of Bryce, Colbourn and Cohen.
///
/// Start from a preset and change any layer:
///
/// ```
/// use combi_core::{Algorithm, Candidates, Greedy, Limits, Model, Options, Space, TieBreak};
///
/// let mut greedy = Greedy::DDA;
/// greedy.candidates = Candidates::Count(10);
/// greedy.value_tie = TieBreak::Random;
///
/// let mut options = Options::default();
/// options.algorithm = Algorithm::Greedy(greedy);
/// let plan = Space::new(Model::new([4, 3, 3, 2]), Limits::MACRO)?.plan(&options)?;
/// assert!(plan.coverage[0].is_complete());
/// # Ok::<(), combi_core::Error>(())
/// ```
///
/// Wherever tuples are counted, each counts by its weight. If the best value would leave no valid
/// row, the next best is taken. A row that would cover nothing new is built again around an
/// uncovered tuple, so planning ends whatever the layers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Greedy {
    /// Layer 1: how many complete plans to build, of which the smallest is kept. 0 means 1.
    pub repetitions: usize,
    /// Layer 2: the rows to build for each place, of which the one that covers most is kept.
    pub candidates: Candidates,
    /// Layer 3: which factor of a row to fill next.
    pub factor_order: FactorOrder,
    /// Decides among factors that rank alike.
    pub factor_tie: TieBreak,
    /// Layer 4: which value to give that factor.
    pub value_choice: ValueChoice,
    /// Decides among values that score alike.
    pub value_tie: TieBreak,
}

impl Greedy {
    /// AETG, of Cohen, Dalal, Fredman and Patton. Its rows depend on the seed.
    pub const AETG: Self = Self {
        repetitions: 1,
        candidates: Candidates::Count(50),
        factor_order: FactorOrder::Hybrid,
        factor_tie: TieBreak::Random,
        value_choice: ValueChoice::Completed,
        value_tie: TieBreak::Random,
    };

    /// TCG, of Tung and Aldiwan.
    pub const TCG: Self = Self {
        repetitions: 1,
        candidates: Candidates::PerValue,
        factor_order: FactorOrder::Size,
        factor_tie: TieBreak::First,
        value_choice: ValueChoice::Completed,
        value_tie: TieBreak::LeastUsed,
    };

    /// The deterministic density algorithm of Colbourn, Cohen and Turban.
    pub const DDA: Self = Self {
        repetitions: 1,
        candidates: Candidates::Count(1),
        factor_order: FactorOrder::Density,
        factor_tie: TieBreak::First,
        value_choice: ValueChoice::Density,
        value_tie: TieBreak::First,
    };

    /// Bryce and Colbourn's prioritized method, which puts the most weight in the first rows.
    pub const PRIORITIZED: Self = Self {
        factor_order: FactorOrder::Weight,
        value_choice: ValueChoice::WeightedDensity,
        ..Self::DDA
    };
}

/// The rows that compete for one place in the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Candidates {
    /// This many; 0 means 1. They differ only if some other layer is random.
    Count(usize),
    /// One for each value of the factor that is filled first.
    PerValue,
}

/// Which free factor of a row is filled next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FactorOrder {
    /// Any.
    Random,
    /// First the factor whose value is in the most uncovered tuples, and then any.
    Hybrid,
    /// The one with the most values.
    Size,
    /// The one in the most uncovered tuples, counted once for each row.
    Weight,
    /// The one whose values complete the most uncovered tuples with the fixed factors.
    Completed,
    /// The one in the most new tuples, on average over all ways to fill the free factors.
    Density,
}

/// How the values of a factor are scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueChoice {
    /// Not at all: any value will do.
    Random,
    /// By the uncovered tuples that it completes with the fixed factors. While too few are fixed
    /// to complete one, by the uncovered tuples that it is in.
    Completed,
    /// By the new tuples that it is in, on average over all ways to fill the free factors.
    Density,
    /// By the weight of the uncovered tuples that include it and that the row can still hold. A
    /// tuple's weight is divided by W once for each of its other factors that is still free. W is
    /// the largest total weight of one factor's tuples, before any row is planned.
    WeightedDensity,
}

/// What decides among factors, or values, that score alike. If it cannot, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TieBreak {
    /// The first in the model.
    First,
    /// Any.
    Random,
    /// The one in the most uncovered tuples.
    MostUncovered,
    /// The one in the fewest rows so far. Factors are all in every row.
    LeastUsed,
}
