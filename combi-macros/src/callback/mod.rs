//! Asks for what a macro cannot see: which `cfg`s hold, and what other items declare.
//!
//! A pass of a macro asks its [`Facts`] and carries on. If questions are still open when it ends,
//! its [`Request`] travels along a chain of *answerers*, and the pass runs again. An answerer is a
//! `macro_rules!` that appends its answer to its input and calls the next macro:
//!
//! ```text
//! Codec!  { {Level} {resume} request }
//! Level!  { {resume} request [Raw, Lz4] }
//! resume! { request [Raw, Lz4] [Low, High] }
//! ```

mod answerer;
mod context;
mod facts;
mod request;

pub(crate) use self::answerer::{gather, publish};
pub(crate) use self::context::Context;
pub(crate) use self::facts::{Conditional, Facts, conditionals};
pub(crate) use self::request::{MacroKind, Request, enclosed, numbers};
