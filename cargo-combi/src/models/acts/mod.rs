//! The models of NIST's ACTS, as text and as XML.

mod constraint;
mod operand;
mod parameter;
pub(super) mod text;
pub(super) mod xml;
