//! Short hashes for generated names and fingerprints.

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::Ident;
use quote::format_ident;

/// A hash that is the same on every machine and in every release of Rust.
pub(crate) fn number(text: &str) -> u32 {
    let digits = combi_formats::records::fingerprint(&[text]);
    u32::from_str_radix(&digits[8..], 16).expect("a fingerprint has sixteen hex digits")
}

/// A name for a hidden item that no other in this crate, or in one that it imports, has.
///
/// It includes a counter, since a `macro_rules!` can declare the same item twice.
pub(crate) fn unique_ident(about: &str) -> Ident {
    static COUNTER: AtomicUsize = AtomicUsize::new(0);
    let count = COUNTER.fetch_add(1, Ordering::Relaxed);
    let variable = |name| std::env::var(name).unwrap_or_default();
    let origin = variable("CARGO_CRATE_NAME") + &variable("CARGO_PKG_VERSION") + about;
    format_ident!("__combi_{:x}_{}", number(&origin), count)
}
