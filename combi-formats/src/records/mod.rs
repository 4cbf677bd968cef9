//! What the macro tells a test binary, and what a test binary tells `cargo combi`.
//!
//! The macro embeds a [`PlanRecord`] in the binary as text. A run then leaves a directory of
//! three kinds of file: a [`Manifest`] of what could run, a [`Journal`] per process of what did,
//! and a [`Stamp`] that dates the run. `docs/records.md` describes the format.

pub mod control;
mod expectations;
mod journal;
mod line;
mod manifest;
mod origin;
mod overrides;
mod path;
mod plan;
mod plan_text;
mod read_back;
mod roll_call;
mod stamp;
pub mod store;

pub use expectations::{Expectations, KnownFailure, Mark, RowKind};
pub use journal::{BinaryName, Event, Journal, Outcome, RowKey, RowResult};
pub use line::{FORMAT, Unreadable, fingerprint, hash, read_indices, write_indices};
pub use manifest::{Declared, Manifest, ModuleBudget};
pub use origin::{Origin, OriginTarget};
pub use overrides::Overrides;
pub use path::{is_within, outermost, unraw, without_crate};
pub use plan::{
    KeptFile, LabelGuesses, MatrixCall, PlanFacts, PlanRecord, SourceLine, WrittenOptions,
};
pub use roll_call::{Attendance, RollCall};
pub use stamp::{Process, Stamp};
