//! The limits that no caller can raise. The public types give them names, and errors quote them.

/// The most factors in one tuple.
pub(crate) const STRENGTH: usize = 6;

/// The most values in a model, so that a value's id (its number among them all) fits in a `u16`.
pub(crate) const VALUES: usize = 65_535;

/// The most combinations of values that `Constraint::from_fn` evaluates.
pub(crate) const TABULATED: usize = 1 << 20;
