//! Tracks which row each thread is running, so that `skip!` and `row_name` can find it.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use combi_core::Row;

use super::plan::SharedPlan;

thread_local! {
    /// The rows that this thread is in, the innermost last: a matrix may run inside another row.
    static ENTERED: RefCell<Vec<Weak<RunningRow>>> = const { RefCell::new(Vec::new()) };
}

/// A row that has begun, as its body and its runner both see it.
#[derive(Debug)]
pub(crate) struct RunningRow {
    pub(crate) plan: Arc<SharedPlan>,
    pub(crate) values: Row,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    /// Its values are being built, so its body has not begun.
    pub(crate) builds_values: bool,
    /// The row's body is the body of the user's `for` loop. Nothing there catches an unwind, so
    /// `skip!` cannot be used.
    pub(crate) is_in_loop: bool,
    pub(crate) skipped: Option<String>,
    pub(crate) guards: Guards,
    /// The message of a panic that was raised while a thread was in it.
    pub(crate) panic: Option<String>,
    pub(crate) has_finished: bool,
}

/// Whether a row returned at a guard, and whether it reached a check, over all the calls of its
/// body. A guard is an early return such as `if a && b { return; }`: see `guard.rs`.
#[derive(Debug, Default)]
pub(crate) struct Guards {
    /// For each guard, what to say of a row that returns there.
    pub(super) reasons: &'static [&'static str],
    pub(super) taken: Option<&'static str>,
    pub(super) has_checked: bool,
}

impl Guards {
    /// The reason to count the row as skipped, if it returned at a guard and never reached a check.
    pub(super) fn reason_to_skip(&self) -> Option<&'static str> {
        if self.has_checked { None } else { self.taken }
    }
}

impl RunningRow {
    pub(crate) fn new(plan: Arc<SharedPlan>, values: Row) -> Arc<Self> {
        let state = Mutex::default();
        Arc::new(Self {
            plan,
            values,
            state,
        })
    }

    /// The innermost unfinished row that this thread is in.
    pub(crate) fn current() -> Option<Arc<Self>> {
        Self::all_entered().pop()
    }

    /// The unfinished rows that this thread is in, the innermost last.
    pub(super) fn all_entered() -> Vec<Arc<Self>> {
        // A destructor may ask while the thread's locals are being dropped.
        let entered = ENTERED.try_with(|entered| {
            let entered = entered.borrow();
            let rows = entered.iter().filter_map(Weak::upgrade);
            rows.filter(|row| !row.state().has_finished).collect()
        });
        entered.unwrap_or_default()
    }

    pub(crate) fn is_entered(self: &Arc<Self>) -> bool {
        let is_this = |row: &Weak<Self>| row.as_ptr() == Arc::as_ptr(self);
        let found = ENTERED.try_with(|entered| entered.borrow().iter().any(is_this));
        found.unwrap_or(false)
    }

    /// Makes it this thread's current row, until it leaves or finishes.
    pub(crate) fn enter(self: &Arc<Self>) {
        ENTERED.with_borrow_mut(|entered| {
            entered.retain(|row| row.upgrade().is_some_and(|it| !it.state().has_finished));
            entered.push(Arc::downgrade(self));
        });
    }

    /// Undoes [`Self::enter`], as an async row must whenever it yields.
    pub(crate) fn leave(self: &Arc<Self>) {
        ENTERED.with_borrow_mut(|entered| entered.retain(|row| row.as_ptr() != Arc::as_ptr(self)));
    }

    /// Takes this thread out of any other row of the same plan, and says whether there was one.
    pub(crate) fn leave_siblings(&self) -> bool {
        let mut siblings = Self::all_entered();
        siblings.retain(|row| Arc::ptr_eq(&row.plan, &self.plan));
        siblings.iter().for_each(Self::leave);
        !siblings.is_empty()
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn name(&self) -> String {
        self.plan.row_name(&self.values)
    }

    /// Its values, as `factor=label` words.
    pub(crate) fn words(&self) -> String {
        self.plan.record().names.row(&self.values)
    }
}

/// The name of the running row, for a golden file or a scratch directory of its own.
///
/// In a budgeted function it is the last part of the row's test name, such as
/// `codec_lz4_page_512`. In a [`Matrix`](crate::matrix::Matrix) it is the row's values, such as
/// `codec=Lz4 page=512`. It is the same under every test runner, and a safe file name on every
/// system: where the values are not, they are respelt and get a hash.
///
/// # Panics
/// Outside a row, which includes a thread or task that the row has spawned.
#[track_caller]
pub fn row_name() -> String {
    let row = RunningRow::current();
    row.expect("`row_name()` works only in a row of a budgeted test, on the row's own thread")
        .name()
}

/// A snapshot's suffix that starts with the name of the attribute's row, if `suffix` does not yet.
pub fn suffix_with_row(suffix: Option<&str>) -> Option<String> {
    let row = RunningRow::all_entered().first()?.name();
    match suffix {
        Some(suffix) => (!suffix.starts_with(&row)).then(|| format!("{row}@{suffix}")),
        None => Some(row),
    }
}

/// Says that the row's values are about to be built. A failure now is never an expected one.
pub fn values_begin() {
    set_builds_values(true);
}

/// Says that the values are built, and the body is next.
pub fn body_begins() {
    set_builds_values(false);
}

fn set_builds_values(builds_values: bool) {
    if let Some(row) = RunningRow::current() {
        row.state().builds_values = builds_values;
    }
}
