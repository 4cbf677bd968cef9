//! The last stage: the generated code.
//!
//! ```text
//! fn f(a: bool) { … }                     the body, as ordinary Rust
//! impl f::__Combi { fn dispatch(row) }    builds a row's values and calls the body
//! mod f { #[test] fn a_true() { … } }     a test for each row
//! ```

mod body;
mod dispatcher;
mod instances;
mod oversee;
mod test_attributes;
mod tests;
mod values;

pub(crate) use self::body::{body, salvage};
pub(crate) use self::dispatcher::Dispatcher;
pub(crate) use self::oversee::oversee;
pub(crate) use self::tests::TestModule;
pub(crate) use self::values::{build, choose, quiet};
