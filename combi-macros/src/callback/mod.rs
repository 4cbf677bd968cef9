//! Asks for what a macro cannot see: which `cfg`s hold, and what other items declare.
//!
//! A procedural macro gets only its own tokens, but it can expand to a call of another macro. So
//! `#[derive(Factor)]` leaves an *answerer* under the type's name: a `macro_rules!` that appends the
//! type's values to its input and calls the next macro. One of our macros then works in *passes*:
//!
//! 1. A pass reads its input. When it needs something, it asks its [`Facts`], and carries on
//!    without the answer.
//! 2. If it has asked anything, it expands to a chain of calls that takes its [`Request`] (its
//!    input, and the answers so far) through each answerer and then to `resume!`.
//! 3. `resume!` makes the pass again, now with the answers.
//!
//! For parameters of the types `Codec` and `Level`, the compiler expands these in turn:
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
