//! Names, row tables, run records and model files for budgeted-combinations.
//!
//! The planner in `combi-core` knows only indices. This crate gives them [`Names`], reads and
//! writes the files that hold them, and keeps what the macro, the runtime and the command share:
//! the [`planning`] of a test and its [`test_names`],
//! the [`record`]s and their [`store`], the [`variables`] and [`control`] protocol, and the account
//! of [`coverage`] with its [`wording`].

pub mod control;
pub mod coverage;
mod input;
mod labelled;
#[cfg(feature = "command")]
pub mod models;
mod names;
mod nearest;
pub mod planning;
pub mod record;
pub mod shell;
mod spelling;
pub mod store;
pub mod table;
pub mod test_names;
pub mod variables;
pub mod wording;

pub use input::{MAX_FILE_BYTES, ReadError, SAVE_AS_UTF8, read_bytes, read_file};
pub use labelled::LabelledModel;
pub use names::{Names, Unknown};
pub use nearest::{nearest, suggestion};
