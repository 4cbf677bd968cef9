//! The second stage: parameters become factors, and options become constraints over them.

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
