//! Local search: take some valid rows, and change them a little at a time so that they cover more.
//!
//! There are two searches, and [`kind`] says which one suits a goal.
//!
//! - [`cells`] changes one cell of one row at a time. It works for every model.
//! - [`pairs`] is for pairwise models whose constraints forbid most changes of a single cell. It
//!   changes a cell together with all that the constraints then demand.
//!
//! Two drivers put them to work. [`budgeted`] covers as much as it can in a fixed number of rows,
//! and [`complete`] covers everything in as few rows as it can. Both also try the ready-made arrays
//! of [`construct`] as starting points. [`effort`] says how long they may search, and [`lanes`]
//! runs several searches side by side.

pub(crate) mod budgeted;
pub(crate) mod cells;
mod complete;
mod construct;
mod effort;
mod kind;
mod lanes;
mod pairs;

pub(crate) use complete::Shrinker;
pub(crate) use kind::SearchKind;
