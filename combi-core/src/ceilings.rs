//! The limits that no caller can raise. The public types give them names, and errors quote them.

pub(crate) const STRENGTH: usize = 6;

/// A value's id fits in a `u16`.
pub(crate) const VALUES: usize = 65_535;

pub(crate) const TABULATED: usize = 1 << 20;
