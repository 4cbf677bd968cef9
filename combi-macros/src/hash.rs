//! Short hashes for generated names.

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::Ident;
use quote::format_ident;

/// Eight hex digits. They end up in test names, so they must never change.
pub(crate) fn stable(text: &str) -> String {
    combi_formats::record::fingerprint(&[text]).split_off(8)
}

/// The same hash, as a number.
pub(crate) fn number(text: &str) -> u32 {
    u32::from_str_radix(&stable(text), 16).expect("it has eight hex digits")
}

/// A name for a hidden item that no other in this crate, or in one that it imports, has.
///
/// Only a counter tells apart two expansions of one `macro_rules!` with equal input.
pub(crate) fn unique_ident(about: &str) -> Ident {
    static COUNTER: AtomicUsize = AtomicUsize::new(0);
    let count = COUNTER.fetch_add(1, Ordering::Relaxed);
    let variable = |name| std::env::var(name).unwrap_or_default();
    let origin = variable("CARGO_CRATE_NAME") + &variable("CARGO_PKG_VERSION") + about;
    format_ident!("__combi_{}_{}", stable(&origin), count)
}
