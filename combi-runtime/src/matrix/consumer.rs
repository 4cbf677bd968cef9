//! Telling whether the code that takes rows from the iterator may discard them.
//!
//! `Rows` overrides the methods through which the standard adapters discard items. But in
//! `helper().enumerate().filter(…)` the filter talks to `Enumerate`, and `Rows` gets only calls of
//! `next`, as from a loop. The method in between is `try_fold`, which stable Rust cannot override.
//! What is left to go by is the names of the standard library's functions: in the type of a closure
//! that they pass, or on the stack.

use std::backtrace::Backtrace;
use std::panic::Location;
use std::path::Path;

use super::loop_row::Untested;
use crate::runner;

/// Parts of the names of the functions that discard items, and what they make of a row.
const DISCARDING: [(&str, Untested); 8] = [
    ("Iterator::count", Untested::Dropped),
    ("Iterator::last", Untested::Dropped),
    ("Iterator::advance_by", Untested::Dropped),
    ("Iterator::partition", Untested::Collected),
    ("iter::traits::collect::", Untested::Collected),
    ("iter::adapters::filter", Untested::Filtered),
    ("iter::adapters::skip_while", Untested::Filtered),
    ("Iterator::find", Untested::Filtered),
];

/// Why rows earn nothing if they go to the functions in `names`.
pub(super) fn named(names: &str) -> Option<Untested> {
    let names = names.replace("Iterator>::", "Iterator::");
    // `Extend` and `FromIterator` share their module with this trait, which any loop may name.
    let names = names.replace("collect::IntoIterator", "");
    let found = DISCARDING.iter().find(|(name, _)| names.contains(name));
    found.map(|&(_, untested)| untested)
}

/// Judges the callers of `next`, and remembers the latest that took a look at the stack.
#[derive(Debug, Default)]
pub(super) struct Consumer(Option<(&'static Location<'static>, Option<Untested>)>);

impl Consumer {
    /// Why a row earns nothing if `next` is called from `caller`. `own_file` is the one that defines
    /// `next`, which a call through `dyn Iterator` gives as the caller.
    pub(super) fn at(
        &mut self,
        caller: &'static Location<'static>,
        own_file: &str,
    ) -> Option<Untested> {
        // The first look at a stack is slow, so a plain loop, `map` or `enumerate` never causes one.
        let file = Path::new(caller.file());
        let hides_its_caller = file.ends_with("core/src/iter/traits/iterator.rs")
            || file.ends_with("core/src/iter/adapters/zip.rs")
            || caller.file() == own_file;
        if file.ends_with("alloc/src/vec/mod.rs") {
            return Some(Untested::Collected);
        } else if !hides_its_caller || !runner::IS_HOSTED {
            return None;
        }
        self.0.take_if(|(place, _)| *place != caller);
        let look = || (caller, on_stack(&Backtrace::force_capture().to_string()));
        self.0.get_or_insert_with(look).1
    }
}

/// Reads the standard library's frames between ours and the user's. An optimised build may have
/// inlined them all, and its rows then earn as in a plain loop.
fn on_stack(backtrace: &str) -> Option<Untested> {
    let frames = backtrace.lines().filter_map(|line| {
        let (number, name) = line.trim_start().split_once(": ")?;
        number.parse::<usize>().is_ok().then_some(name)
    });
    let is_std = |name: &&str| {
        let name = name.trim_start_matches('<');
        name.contains(" as core::iter::")
            || name.starts_with("core::")
            || name.starts_with("alloc::")
    };
    let above = frames.skip_while(|name| !name.contains("combi_runtime::matrix::rows::Rows"));
    above.take_while(is_std).find_map(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_beyond_the_users_own_frame_is_not_the_loops() {
        let inner = "   0: std::backtrace::Backtrace::create
            1: <combi_runtime::matrix::rows::Rows<F> as core::iter::traits::iterator::Iterator>::next
                 at src/matrix/rows.rs:60:9
            2: core::iter::traits::iterator::Iterator::try_fold\n";
        let filter = "9: <core::iter::adapters::filter::Filter<I,P> as core::iter::traits::iterator::Iterator>::next";
        let own = "3: it::round_trips::{{closure}}\n";
        assert_eq!(
            on_stack(&[inner, filter].concat()),
            Some(Untested::Filtered)
        );
        assert_eq!(on_stack(&[inner, own, filter].concat()), None);
        assert_eq!(on_stack("unsupported backtrace"), None);
    }
}
