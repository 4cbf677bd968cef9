//! The directory of run records: where it is, which run a process belongs to, and how it writes.
//!
//! Each process has a journal of its own, and manifests are named by their content. So any number
//! of processes write to one run without a lock.

mod location;
mod process;
mod prune;
mod recorder;
mod runs;
mod unrecorded;

pub use location::{Destination, SUBDIRECTORY};
pub use process::{current_process, parent_process};
pub use recorder::{Recorder, leave_manifest};
pub use runs::{named_run, packages_of, runs_in};
pub use unrecorded::{last_unrecorded, note_unrecorded};
