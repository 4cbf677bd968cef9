//! Tuples as numbers, and rows as bit masks.
//!
//! Every value of a model has an *id*, and every tuple of a [`Scope`] an *index*. A [`Grid`] keeps
//! for each id a bit mask of the rows that hold it. The rows that hold a tuple, its *holders*, are
//! the `&` of its ids' masks.
//!
//! A macro runs this code unoptimised, where iterators and `Vec` indexing cost ten times what
//! slices and `while` do. So tuples are visited in *runs*, batches that differ in only one value.
//! The loops over a run, here and in the search, use `while` over slices or boxed slices.

pub(crate) mod bit_matrix;
mod bits;
mod grid;
mod ids;
mod numbering;
mod scope;
mod walk;

pub(crate) use bits::Bits;
pub(crate) use grid::{Grid, Holders};
pub(crate) use ids::Ids;
pub(crate) use numbering::Numbering;
pub(crate) use scope::Scope;
pub(crate) use walk::{RowRun, TupleRun};
