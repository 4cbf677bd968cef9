//! Working out which regions of a function ran, from its counters.
//!
//! A region's count is a counter, or an expression of sums and differences of counters. They are
//! evaluated for every row, so each function's are put in order once, as a flat list of steps.

use fixedbitset::FixedBitSet;
use llvm_profparser::{Counter, CounterType, ExprKind, Expression};

/// One compiled copy of a function or closure.
pub(super) struct Instance {
    /// Each uses only counters and earlier steps.
    steps: Vec<Step>,
    /// Each region's count, and its number.
    regions: Vec<(Count, u32)>,
}

struct Step {
    left: Count,
    right: Count,
    is_sum: bool,
}

#[derive(Clone, Copy)]
enum Count {
    Zero,
    Counter(u32),
    Step(u32),
}

impl Instance {
    /// Takes a function's expressions, and the count and the number of each of its regions.
    pub(super) fn new(expressions: &[Expression], regions: &[(Counter, u32)]) -> Self {
        let mut this = Self {
            steps: Vec::new(),
            regions: Vec::with_capacity(regions.len()),
        };
        let mut ordered = vec![None; expressions.len()];
        for &(counter, region) in regions {
            let count = this.order(counter, expressions, &mut ordered);
            this.regions.push((count, region));
        }
        this
    }

    /// Adds the steps that `counter` needs. `ordered` remembers the expressions that have a step.
    fn order(
        &mut self,
        counter: Counter,
        expressions: &[Expression],
        ordered: &mut [Option<Count>],
    ) -> Count {
        let id = counter.id as usize;
        match counter.kind {
            CounterType::Zero => Count::Zero,
            CounterType::ProfileInstrumentation => Count::Counter(id as u32),
            CounterType::Expression(kind) => ordered[id].unwrap_or_else(|| {
                let Expression { lhs, rhs, .. } = expressions[id];
                let [left, right] = [lhs, rhs].map(|it| self.order(it, expressions, ordered));
                let is_sum = kind == ExprKind::Add;
                self.steps.push(Step {
                    left,
                    right,
                    is_sum,
                });
                *ordered[id].insert(Count::Step(self.steps.len() as u32 - 1))
            }),
        }
    }

    /// Adds to `reached` the regions whose counts are above zero.
    pub(super) fn add_reached(&self, counters: &[u64], reached: &mut FixedBitSet) {
        let value = |count: Count, results: &[i64]| match count {
            Count::Zero => 0,
            Count::Counter(id) => counters.get(id as usize).map_or(0, |&it| it as i64),
            Count::Step(step) => results[step as usize],
        };
        let mut results = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let (left, right) = (value(step.left, &results), value(step.right, &results));
            results.push(if step.is_sum {
                left.saturating_add(right)
            } else {
                left.saturating_sub(right)
            });
        }
        // Without a branch, which the processor could not predict.
        let (words, word_bits) = (reached.as_mut_slice(), usize::BITS);
        for &(count, region) in &self.regions {
            let has_run = usize::from(value(count, &results) > 0);
            words[(region / word_bits) as usize] |= has_run << (region % word_bits);
        }
    }
}
