//! Budgeted combinations of values that are known only when the test runs.
//!
//! See [`Matrix`].

mod axis;
mod call;
mod caller;
mod consumer;
mod cursor;
mod design;
mod loop_row;
mod row_test;
mod rows;
mod rule;
mod start_up;

use std::fmt::Debug;
use std::panic::Location;
use std::path::PathBuf;
use std::process::Termination;
use std::sync::atomic::{AtomicBool, Ordering};

use combi_core::{Budget, Cell};

pub use axis::{Axis, Row};
pub use row_test::RowTest;
pub use rows::Rows;

use crate::row::{Ending, watch_panics};
use axis::MatrixId;
use call::Call;
use caller::Caller;
use design::MatrixDesign;

/// A replacement for nested loops inside one test.
///
/// It has the attribute's planner, summary, reports and commands. Each test that calls it gets rows
/// of its own, so a helper that many tests share covers more than any one of them.
///
/// ```
/// # use combi_runtime::matrix::Matrix;
/// let mut matrix = Matrix::new();
/// let text = matrix.factor("text", "to be or not".split(' '));
/// let width = matrix.factor("width", 0..8);
/// let left = matrix.factor("left", [true, false]);
///
/// matrix
///     .budget(20)
///     .forbid(|row| row.get(&text).len() > *row.get(&width))
///     .run(|row| {
///         let (text, width) = (row.get(&text), *row.get(&width));
///         let padded = match row.get(&left) {
///             true => format!("{text:<width$}"),
///             false => format!("{text:>width$}"),
///         };
///         assert_eq!(padded.len(), width);
///     });
/// ```
#[derive(Debug)]
pub struct Matrix {
    id: MatrixId,
    design: MatrixDesign,
    was_run: AtomicBool,
}

impl Matrix {
    /// Starts a matrix. By default every pair of values from two different factors appears in some
    /// row, in as few rows as the planner can find.
    #[track_caller]
    pub fn new() -> Self {
        start_up::ensure();
        Self {
            id: MatrixId::next(),
            design: MatrixDesign::new(Location::caller()),
            was_run: AtomicBool::new(false),
        }
    }

    /// Adds a factor whose values are labelled as `Debug` shows them.
    ///
    /// # Panics
    /// As [`Self::labelled`] does.
    #[track_caller]
    pub fn factor<T: Debug>(&mut self, name: &str, values: impl IntoIterator<Item = T>) -> Axis<T> {
        self.labelled(
            name,
            values.into_iter().map(|value| (axis::label(&value), value)),
        )
    }

    /// Adds a factor from pairs of a label and a value, which needs no trait.
    ///
    /// # Panics
    /// The name is taken, two labels are equal, or there are no values or over 65,535.
    #[track_caller]
    pub fn labelled<L: ToString, T>(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = (L, T)>,
    ) -> Axis<T> {
        let values = values.into_iter().take(axis::MOST_VALUES + 1);
        let (labels, values): (Vec<_>, _) = values.map(|(l, value)| (l.to_string(), value)).unzip();
        assert!(
            self.design.factors.iter().all(|(taken, _)| taken != name),
            "the matrix has two factors called `{name}`"
        );
        axis::check_labels(name, &labels);
        self.design.factors.push((name.to_owned(), labels));
        Axis::new(self.id, self.design.factors.len() - 1, values)
    }

    /// Runs this many rows, or every valid row if there are fewer.
    pub fn budget(&mut self, rows: usize) -> &mut Self {
        self.design.options.budget = Budget::Rows(rows);
        self
    }

    /// Covers combinations of this many factors, from 1 to 6. The default is 2.
    pub fn strength(&mut self, strength: usize) -> &mut Self {
        self.design.strength = strength;
        self
    }

    /// Rules out the rows for which `rule` is true. Combinations of values that occur only in those
    /// rows are left out of the coverage total.
    ///
    /// The rule is called at once, for each combination of the factors that it reads. It must
    /// depend on nothing else that changes.
    ///
    /// # Panics
    /// The factors that it reads have over 100,000 combinations.
    #[track_caller]
    pub fn forbid(&mut self, rule: impl Fn(&Row) -> bool) -> &mut Self {
        let forbidden = rule::tabulate(self.id, &self.design.levels(), rule);
        self.design.required.push((!forbidden, Location::caller()));
        self
    }

    /// Rules out the rows for which `rule` is false. See [`Self::forbid`].
    #[track_caller]
    pub fn require(&mut self, rule: impl Fn(&Row) -> bool) -> &mut Self {
        self.forbid(|row| !rule(row))
    }

    /// Runs as few rows for which `rule` is true as coverage allows. See [`Self::forbid`].
    #[track_caller]
    pub fn avoid(&mut self, rule: impl Fn(&Row) -> bool) -> &mut Self {
        let avoided = rule::tabulate(self.id, &self.design.levels(), rule);
        self.design.avoided.push(avoided);
        self
    }

    /// Makes every plan hold a row with these values, each a factor's name and a label.
    ///
    /// # Panics
    /// Here and in [`Self::weight`] and [`Self::group`]: the matrix has no such factor or label.
    #[track_caller]
    pub fn pin<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, &'a str)>) -> &mut Self {
        let names = self.design.names();
        let cells = values.into_iter().map(|(factor, label)| {
            let factor = names.find_factor(factor)?;
            Ok(Cell::new(factor, names.find_value(factor, label)?))
        });
        self.design.options.pins.push(known(cells.collect()));
        self
    }

    /// Sets a value's priority for when the budget is too small to cover everything. The default
    /// weight is 1.
    #[track_caller]
    pub fn weight(&mut self, factor: &str, label: &str, weight: impl Into<f64>) -> &mut Self {
        let names = self.design.names();
        let factor = known(names.find_factor(factor));
        let cell = Cell::new(factor, known(names.find_value(factor, label)));
        self.design.weights.push((cell, weight.into()));
        self
    }

    /// Also covers the factors with these names at `strength`.
    #[track_caller]
    pub fn group<'a>(
        &mut self,
        strength: usize,
        factors: impl IntoIterator<Item = &'a str>,
    ) -> &mut Self {
        let names = self.design.names();
        let factors = factors.into_iter().map(|name| names.find_factor(name));
        self.design
            .groups
            .push((strength, known(factors.collect())));
        self
    }

    /// Runs the rows in the table file at `path`, whichever test calls. If the matrix is edited, as
    /// few of those rows as possible change.
    ///
    /// The path starts at the package's directory. `cargo combi freeze` and `tune` write the file.
    pub fn keep(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        // Keep this marker text in the binary. `freeze --all` searches for it to learn which
        // binaries' tests it must run. The method is generic, so the text is only in binaries that
        // call it.
        std::hint::black_box(combi_formats::records::control::KEEP_MARK);
        self.design.keep = Some(path.into());
        self
    }

    /// Runs the same rows whichever test calls. Without it they vary with the test's name.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.design.seed = Some(seed);
        self
    }

    /// Names the matrix in reports, which add up the coverage of all the tests that call it. The
    /// default name is its file and line.
    pub fn name(&mut self, name: impl Into<String>) -> &mut Self {
        self.design.name = Some(name.into());
        self
    }

    /// Plans the rows, and calls `body` with each. `body` may return anything that a test may, and
    /// may call `skip!`. A row that fails does not stop the rest.
    ///
    /// # Panics
    /// After the last row, if any failed; or before the first, if the matrix cannot be planned.
    #[track_caller]
    pub fn run<T: Termination>(&self, mut body: impl FnMut(Row) -> T) {
        let call = self.plan(Caller::current(Location::caller()));
        let mut failures = Vec::new();
        for row in 0..call.rows.len() {
            let (attempt, row) = call.start(row);
            let ending = Ending::of(&attempt.row, || body(row));
            failures.extend(Call::finish(attempt, &ending));
        }
        call.conclude(&failures);
    }

    /// The same as [`Self::run`], for an async closure.
    #[track_caller]
    pub fn run_async<T: Termination>(
        &self,
        mut body: impl AsyncFnMut(Row) -> T,
    ) -> impl Future<Output = ()> {
        let call = self.plan(Caller::current(Location::caller()));
        async move {
            let mut failures = Vec::new();
            for row in 0..call.rows.len() {
                let (attempt, row) = call.start(row);
                let ending = Ending::of_future(&attempt.row, async { body(row).await }).await;
                failures.extend(Call::finish(attempt, &ending));
            }
            call.conclude(&failures);
        }
    }

    /// Plans the rows for a `for` loop, sync or async. A helper can return the iterator.
    ///
    /// ```
    /// # use combi_runtime::matrix::Matrix;
    /// fn layouts() -> impl Iterator<Item = (usize, usize)> {
    ///     let mut matrix = Matrix::new();
    ///     let size = matrix.factor("size", [8, 64, 4096]);
    ///     let align = matrix.factor("align", [1, 2, 8]);
    ///     matrix.rows().map(move |row| (*row.get(&size), *row.get(&align)))
    /// }
    ///
    /// for (size, align) in layouts() {
    ///     assert!(std::alloc::Layout::from_size_align(size, align).is_ok());
    /// }
    /// ```
    ///
    /// # Panics
    /// The matrix cannot be planned.
    #[track_caller]
    pub fn rows(&self) -> Rows {
        watch_panics();
        Rows::new(self.plan(Caller::current(Location::caller())))
    }

    /// Plans the rows for a custom harness, such as libtest-mimic, to make each a test of its own.
    ///
    /// # Panics
    /// The matrix cannot be planned.
    #[track_caller]
    pub fn tests(&self) -> Vec<RowTest> {
        RowTest::all(self.plan(Caller::harness(&self.design.helper())))
    }

    #[track_caller]
    fn plan(&self, caller: Caller) -> Call {
        self.was_run.store(true, Ordering::Relaxed);
        Call::plan(self.id, &self.design, caller)
    }
}

impl Default for Matrix {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

/// A matrix that was never run is reported as such, so that it does not go missing in silence.
impl Drop for Matrix {
    fn drop(&mut self) {
        if !*self.was_run.get_mut() && !self.design.factors.is_empty() {
            let caller = Caller::current(self.design.place);
            let record = self.design.unplanned(&caller);
            call::declare(caller, record);
        }
    }
}

#[track_caller]
fn known<T>(found: Result<T, combi_formats::Unknown>) -> T {
    match found {
        Ok(found) => found,
        Err(unknown) => panic!("{unknown}"),
    }
}
