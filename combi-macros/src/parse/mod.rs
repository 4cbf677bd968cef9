//! The first stage: what the user wrote, read as far as that can be done without knowing the values.

pub(crate) mod attributes;
pub(crate) mod facade;
mod function;
pub(crate) mod list;
pub(crate) mod module;
pub(crate) mod module_lock;
pub(crate) mod number;
mod options;

pub(crate) use self::function::AnnotatedFunction;
pub(crate) use self::options::{AttributeOptions, Setting};
