//! The few edits that the user's body gets. Most bodies need none, and are passed on unparsed.
//!
//! | File | Edit |
//! |---|---|
//! | `guards` | a `return` that comes before any check tells the runtime that the row tested nothing |
//! | `snapshots` | insta's inline snapshots and `glob!` work in a body that every row shares |
//! | `property` | under proptest's attributes the body returns a `Result`, as `prop_assert!` needs |

mod checks;
mod guards;
mod own_block;
mod property;
mod reach;
mod snapshots;

use proc_macro2::TokenStream;

pub(crate) use self::guards::Guard;
use crate::parse::AnnotatedFunction;

/// Edits the function, and gives the guards that it found. `options` are those of the attribute.
pub(crate) fn edit(
    function: &mut AnnotatedFunction,
    options: &TokenStream,
    private: &TokenStream,
) -> Vec<Guard> {
    let guards = guards::mark(function, private);
    snapshots::adapt(function, options, private);
    property::return_result(function);
    guards
}
