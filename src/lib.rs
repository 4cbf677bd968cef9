//! Budgeted combinatorial testing: a parameterized test becomes a fixed number of ordinary
//! `#[test]`s, chosen at compile time to cover as many pairs of values as that number can.
//!
//! ```test_harness
//! use budgeted_combinations::{Factor, budgeted_combinations};
//!
//! #[derive(Factor)]
//! enum Codec { Raw, Lz4, Zstd(#[values(1, 19)] i32) }
//! # fn round_trip(_: Codec, _: bool, page: usize, threads: usize) -> bool { page > threads }
//!
//! #[budgeted_combinations(budget = 25, forbid(codec == Raw && dictionary))]
//! fn round_trips(
//!     codec: Codec,
//!     dictionary: bool,
//!     #[values(512, 4096, huge = 1 << 20)] page: usize,
//!     #[range(1..=4)] threads: usize,
//! ) {
//!     assert!(round_trip(codec, dictionary, page, threads));
//! }
//! ```
//!
//! Of the 84 valid rows, 25 become tests with names such as
//! `round_trips::codec_lz4_dictionary_false_page_512_threads_2`. After them, `cargo test` prints
//! how many pairs were in the rows that passed.
//!
//! New here? Read the [guide](manual::guide). The [`manual`] has a page for each feature and command.
//!
//! | To | Use |
//! |---|---|
//! | turn a function into tests | [`macro@budgeted_combinations`] |
//! | take all the variants of an enum, or all the fields of a struct | [`derive@Factor`] |
//! | share a list of values | [`value_list!`] |
//! | leave a row early, without coverage | [`skip!`] |
//! | name a golden file after the running row | [`row_name`] |
//! | combine values that are known only at run time | [`Matrix`] |
//! | limit the tests in a module | [`macro@test_budget`], [`assert_test_budget!`] |

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use combi_runtime::matrix::{self, Matrix};
pub use combi_runtime::{Factor, row_name, skip};

#[doc = include_str!("attribute.md")]
pub use combi_macros::budgeted_combinations;

/// Lets a parameter take every variant of an enum, or makes each field of a struct a factor.
///
/// A field gets its values as a parameter does: from `#[values]`, `#[range]`, `#[variants]` or
/// `#[values_from]`, or from its type. A variant with several fields takes every combination.
///
/// ```
/// use budgeted_combinations::Factor;
///
/// #[derive(Factor, Debug, PartialEq)]
/// enum Codec {
///     Raw,
///     Lz4 { checksum: bool },
///     Zstd(#[values(1, best = 19)] i32),
/// }
///
/// assert_eq!(
///     Codec::LABELS,
///     ["Raw", "Lz4 { checksum: false }", "Lz4 { checksum: true }", "Zstd(1)", "Zstd(best)"],
/// );
/// assert_eq!(Codec::from_index(4), Codec::Zstd(19));
/// ```
///
/// A struct's fields are named `config.page` in constraints and reports. `#[factor(forbid(…))]`,
/// `require(…)` and `avoid(…)` on the struct hold in every test that takes it, and a field with
/// `#[factor(default)]` is no factor. Only an enum gets the trait [`Factor`](trait@Factor).
///
/// ```test_harness
/// use budgeted_combinations::{Factor, budgeted_combinations};
///
/// #[derive(Factor)]
/// #[factor(forbid(direct && page == 512))]
/// struct Config {
///     direct: bool,
///     #[values(512, 4096)]
///     page: usize,
/// }
///
/// #[budgeted_combinations]
/// fn aligns(config: Config) {
///     assert!(!config.direct || config.page == 4096);
/// }
/// ```
///
/// The type needs no other trait, and its crate may be `no_std`. Tests may reach it by any path or
/// `use`, from any crate, but not through a `type` alias: the derive passes on the values in a
/// hidden macro that has the type's name.
///
/// If the dependency is renamed, add `#[factor(crate = new_name)]`.
pub use combi_macros::Factor;

/// Declares lists of values that tests in any module or crate can take with `#[values_from]`.
///
/// The entries are those of `#[values]`: expressions, each with an optional label and attributes.
/// They are evaluated in this scope, once for each row that takes them.
///
/// ```test_harness
/// use budgeted_combinations::{budgeted_combinations, value_list};
///
/// value_list! {
///     /// Lengths around the block size.
///     pub LENGTHS: usize = [0, 63, block = 64, 65];
///     pub FILLS: u8 = [0, u8::MAX];
/// }
///
/// #[budgeted_combinations]
/// fn fills(#[values_from(LENGTHS)] length: usize, #[values_from(FILLS)] fill: u8) {
///     assert_eq!(vec![fill; length].len(), length);
/// }
/// ```
///
/// If the dependency is renamed, begin with `crate = new_name;`.
pub use combi_macros::value_list;

/// Fails the build if an inline module, with those inside it, holds more than so many tests.
///
/// With `share`, the functions that state no `budget` divide what the other tests leave. Each first
/// gets enough rows to run every value, and each further row goes where it covers the largest
/// fraction of a function's pairs.
///
/// ```test_harness
/// #[budgeted_combinations::test_budget(20, share)]
/// mod tests {
///     use budgeted_combinations::budgeted_combinations;
///
///     #[test]
///     fn starts_empty() {
///         assert!(Vec::<u8>::new().is_empty());
///     }
///
///     // These two have 19 rows between them.
///     #[budgeted_combinations]
///     fn adds(#[range(0..4)] a: u8, #[range(0..4)] b: u8) {
///         assert_eq!(a + b, b + a);
///     }
///
///     #[budgeted_combinations]
///     fn de_morgan(a: bool, b: bool, c: bool) {
///         assert_eq!(!(a && b && c), !a || !b || !c);
///     }
/// }
/// ```
///
/// If the module holds a macro whose tests cannot be counted while compiling, it gains a test,
/// `test_budget_by_listing`, that does what [`assert_test_budget!`] does. `COMBI_BUDGET` and
/// `COMBI_STRENGTH` lift the limit. If the dependency is renamed, add `crate = new_name`.
pub use combi_macros::test_budget;

/// Declares a test, `test_budget`, that fails if the test binary lists more than so many other
/// tests under this module.
///
/// Unlike [`macro@test_budget`], it works in file modules and at the root of a crate, and it sees
/// the tests of any macro.
///
/// ```test_harness
/// budgeted_combinations::assert_test_budget!(40);
/// ```
///
/// `COMBI_BUDGET` and `COMBI_STRENGTH` lift the limit. If the dependency is renamed, add `crate = new_name`.
pub use combi_macros::assert_test_budget;

/// The guide and the reference pages. Start with the [`guide`](manual::guide).
///
/// These modules hold no code, and exist only in the documentation.
#[cfg(all(doc, not(doctest)))]
pub mod manual {
    combi_macros::manual!();
}

/// Runs the examples in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/guide.md")]
    mod guide {}
    #[doc = include_str!("../docs/constraints.md")]
    mod constraints {}
    #[doc = include_str!("../docs/factors.md")]
    mod factors {}
    #[doc = include_str!("../docs/migrating.md")]
    mod migrating {}
    #[doc = include_str!("../docs/module-budgets.md")]
    mod module_budgets {}
    #[doc = include_str!("../docs/run-time-matrix.md")]
    mod run_time_matrix {}
}
