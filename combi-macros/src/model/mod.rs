//! The second stage: parameters become factors, and options become constraints over them.
//!
//! A *factor* is a parameter of the test with the list of values that it can take. A *constraint*
//! or *rule*, such as `forbid(…)`, says which combinations of values may run.

mod bindings;
mod cases;
mod comparison;
mod constraint;
mod declaration;
mod design;
mod equality;
mod factor;
mod fetch;
mod namespace;
mod signature;
mod site;
mod sources;
mod structs;

pub(crate) use self::declaration::Declaration;
pub(crate) use self::design::FunctionDesign;
pub(crate) use self::factor::{WrittenFactor, WrittenRule};
pub(crate) use self::signature::{ArgumentSource, BodyArgument, Generic, Signature};
pub(crate) use self::site::FactorSite;
pub(crate) use self::sources::listed;
pub(crate) use self::structs::{Domain, check_rules};
