//! Running one row: its body, its outcome, and what code inside it can ask.

mod attempt;
mod ending;
mod file_name;
mod forked;
mod function;
mod guard;
mod panics;
mod plan;
mod running;
mod skip;
mod unwind;
mod wrapped;

pub(crate) use attempt::Attempt;
pub(crate) use ending::Ending;
pub use ending::bad_value;
pub use function::BudgetedFunction;
pub use guard::{check_begins, goes_on, returns_early, watch_guards};
pub(crate) use panics::watch_panics;
pub(crate) use plan::SharedPlan;
pub(crate) use running::RunningRow;
pub use running::{body_begins, row_name, suffix_with_row, values_begin};
pub use skip::skip_row;
