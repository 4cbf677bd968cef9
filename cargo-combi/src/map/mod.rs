//! The *map*: which rows reach which lines of source. `tune` leaves it, and `test --changed` uses it
//! to choose rows for the code that has changed since.
//!
//! 1. When `tune` has built the tests, it takes an `outline` of each source file: a hash of every
//!    statement. With the rows that reached each region, that makes a `snapshot`.
//! 2. The snapshots are stored in a `file`, which needs no version control to be useful.
//! 3. Later, a fresh outline is compared with the stored one, which gives the `changes`.
//! 4. A function's `pool` chooses its extra rows for the regions that those changes touch.

mod changes;
mod file;
mod outline;
mod pool;
mod row_bits;
mod snapshot;

pub(crate) use changes::{ChangeKind, SourceChange};
pub use file::CodeMap;
pub(crate) use file::{MapTarget, default_path};
pub use pool::MappedPool;
pub use snapshot::Snapshot;
pub(crate) use snapshot::SnapshotDraft;
