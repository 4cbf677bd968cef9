//! Names, row tables, run records and model files for budgeted-combinations.
//!
//! The planner in `combi-core` knows only indices. This crate gives them [`Names`], reads and
//! writes the files that hold them, and keeps the [`wording`] that every front end shares.

mod input;
#[cfg(feature = "command")]
pub mod models;
mod names;
mod nearest;
pub mod record;
mod spelling;
pub mod table;
pub mod wording;

pub use input::{MAX_FILE_BYTES, ReadError, SAVE_AS_UTF8, read_bytes, read_file};
pub use names::{Names, Unknown};
pub use nearest::{nearest, suggestion};
