//! The values of factors, as far as their tokens tell.
//!
//! A [`Shape`] is what the tokens say of a value or a pattern. `compare` decides whether two shapes
//! are equal, and `select` finds the values that a pattern names. A macro cannot evaluate anything:
//! it knows that `1 << 12` is 4096, but not what `PAGE` or `page_size()` is.

pub(crate) mod compare;
pub(crate) mod integer;
mod listed;
mod lower;
mod odd_names;
pub(crate) mod select;
mod shape;

pub(crate) use self::listed::{MAX_VALUES, Value, product, refuse_collection, too_many, validate};
pub(crate) use self::lower::peel;
pub(crate) use self::odd_names::OddNames;
pub(crate) use self::shape::{Kind, Shape};
