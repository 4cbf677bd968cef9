//! What the macro, the runtime and the command of budgeted-combinations share.
//!
//! **This crate is internal.** Any release may change it, so depend on `budgeted-combinations` or
//! `combi-core` instead.
//!
//! The planner in `combi-core` knows only indices. This crate gives them [`Names`], and has:
//!
//! - [`test_plan`], which plans a test, and [`test_names`], which names its rows;
//! - [`records`], the files in which test binaries tell the command what ran;
//! - [`coverage`], which counts what those rows covered;
//! - [`table`], which reads rows from a CSV or TSV file;
//! - [`hint`], which writes the command to run next.

pub mod coverage;
pub mod hint;
mod labelled;
mod names;
pub mod records;
pub mod table;
pub mod test_names;
pub mod test_plan;
pub mod text;
pub mod variables;

pub use labelled::LabelledModel;
pub use names::{Names, Unknown};
pub use text::input::{
    MAX_FILE_BYTES, ReadError, SAVE_AS_UTF8, content_start, read_bytes, read_file,
};
pub use text::nearest::{nearest, suggestion};
