//! Row tables: a header of factor names, then one line of labels for each row.
//!
//! ```
//! use combi_formats::Names;
//! use combi_formats::table::{self, Reading};
//!
//! let names = Names::numbered(&[2, 3]);
//! let table = table::read("Nightly runs\n\nF1;F0\n2;0\n", &names, Reading::Whole)?;
//! assert_eq!(table.whole_rows(), [[0, 2]]);
//! # Ok::<(), combi_formats::ReadError>(())
//! ```

mod conflict;
mod guard;
mod header;
mod package;
mod read;
mod records;
mod rows;

pub use conflict::{ConflictMarker, conflict_markers};
pub use guard::guard;
pub use package::PackageTable;
pub use read::read;
pub use read::read_headless;
pub use rows::{Layout, OtherColumn, Reading, Table};
