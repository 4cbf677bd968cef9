//! Running one row: its body, its outcome, and what code inside it can ask.

mod attempt;
mod ending;
mod function;
mod plan;
mod running;
mod skip;

pub(crate) use attempt::{Attempt, is_inside_replay};
pub(crate) use ending::Ending;
pub use ending::bad_value;
pub use function::Function;
pub(crate) use plan::SharedPlan;
pub(crate) use running::RunningRow;
pub use running::{body_begins, row_name, values_begin};
pub use skip::skip_row;
