//! The attributes and macros that we know by name: our own, and a table of those of other crates.

use syn::parse::{Parse, ParseStream};
use syn::{Expr, Meta, MetaNameValue, Path, Result, Token, parse_quote};

/// The attributes that list a factor's values. A factor has at most one of them.
pub(crate) const SOURCES: [&str; 5] = ["values", "range", "values_from", "variants", "types"];

/// The attributes that adjust a factor's values.
pub(crate) const ADJUSTMENTS: [&str; 2] = ["except", "weights"];

/// The attribute through which `#[test_budget]` speaks to a function in its module.
pub(crate) const MEMBER: &str = "__combi_member";

/// The attributes of test-strategy and of proptest, which call a test's body with many inputs.
pub(crate) const PROPTEST: [&str; 2] = ["proptest", "property_test"];

/// What an attribute, derive or macro means for tests.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MacroRole {
    /// A lint level or the like, which says something about code and nothing about tests.
    Code,
    /// `#[ignore]` or `#[should_panic]`.
    Mark,
    /// Generates no code itself, because it is built in or only read by another attribute.
    Inert,
    /// Makes a function one test.
    Runner,
    /// Registers a function with a benchmark harness.
    Benchmark,
    /// Keeps tests from running side by side.
    Lock,
    /// A macro that makes no test.
    NoTests,
    /// Makes tests, in a number that only it knows.
    Generator,
    /// A generator that would turn each row into several tests.
    Multiplier,
    /// An attribute that another crate reads on a parameter. Holds the advice to give if it is put
    /// on a factor, or `None` if it does no harm there.
    OnParameter(Option<&'static str>),
}

/// The crate name that `KNOWN` gives for a macro in the prelude, which needs no import.
pub(crate) const PRELUDE: &str = "std";

const PASS_THROUGH: &str = "if another attribute fills this parameter, add `#[passthrough]`";

/// Each line has a role, the crates that define some names, and those names. The crates let
/// `#[test_budget]` tell `tokio::test` from an unknown crate's `test`, which may make several tests.
#[rustfmt::skip]
const KNOWN: &[(MacroRole, &[&str], &[&str])] = &[
    (MacroRole::Code, &[], &["allow", "expect", "warn", "deny", "forbid", "doc", "cfg", "inline", "cold"]),
    (MacroRole::Code, &[], &["track_caller", "must_use", "coverage", "rustfmt", "clippy"]),
    (MacroRole::Mark, &[], &["ignore", "should_panic"]),
    (MacroRole::Inert, &[], &["macro_use", "macro_export", "macro_rules", "repr", "non_exhaustive", "deprecated"]),
    (MacroRole::Inert, &[], &["case", "trace", "factor", "test_budget"]),
    (MacroRole::Runner, &[PRELUDE, "core", "tokio", "async_std", "actix_rt", "actix_web", "pollster", "sqlx", "test_log"], &["test"]),
    (MacroRole::Benchmark, &[], &["bench"]),
    (MacroRole::Lock, &["serial_test"], &["serial", "parallel", "file_serial", "file_parallel"]),
    (MacroRole::NoTests, &[PRELUDE, "core"], &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"]),
    (MacroRole::NoTests, &[PRELUDE, "core"], &["thread_local", "compile_error"]),
    (MacroRole::NoTests, &["budgeted_combinations"], &["Factor", "value_list"]),
    (MacroRole::NoTests, &["serde"], &["Serialize", "Deserialize"]),
    (MacroRole::NoTests, &["thiserror"], &["Error"]),
    (MacroRole::NoTests, &["tracing", "tracing_test"], &["instrument", "traced_test"]),
    (MacroRole::NoTests, &["async_trait", "lazy_static", "bitflags"], &["async_trait", "lazy_static", "bitflags"]),
    (MacroRole::NoTests, &["rstest"], &["fixture"]),
    (MacroRole::Generator, &[], &["rstest", "apply", "proptest", "property_test", "quickcheck", "parameterized"]),
    (MacroRole::Multiplier, &[], &["test_case", "test_matrix"]),
    (MacroRole::OnParameter(None), &[], &["notrace"]),
    (MacroRole::OnParameter(Some("await each value instead, as in `#[values(connect().await)]`")), &[], &["future"]),
    (MacroRole::OnParameter(Some("borrow each value instead, as in `#[values(&make())]`")), &[], &["by_ref"]),
    (MacroRole::OnParameter(Some(PASS_THROUGH)), &[], &["from", "with", "files", "context", "strategy", "any"]),
];

/// The role of what `path` seems to name, and the crates that are known to define that name.
pub(crate) fn look_up(path: &Path) -> Option<(MacroRole, &'static [&'static str])> {
    let first = root(path);
    let last = name(path);
    let found = KNOWN.iter().find(|(role, _, names)| {
        // A tool attribute such as `rustfmt::skip` is looked up by its first segment, and others
        // such as `tokio::test` by their last.
        names.contains(
            &if *role == MacroRole::Code {
                &first
            } else {
                &last
            }
            .as_str(),
        )
    });
    found.map(|&(role, homes, _)| (role, homes))
}

pub(crate) fn role(meta: &Meta) -> Option<MacroRole> {
    look_up(meta.path()).map(|(role, _)| role)
}

/// The path's last segment: `test` for `tokio::test`.
pub(crate) fn name(path: &Path) -> String {
    path.segments[path.segments.len() - 1].ident.to_string()
}

/// The path's first segment: `tokio` for `tokio::test`.
pub(crate) fn root(path: &Path) -> String {
    path.segments[0].ident.to_string()
}

/// Whether the path's last segment is one of these.
pub(crate) fn is_named(path: &Path, names: &[&str]) -> bool {
    names.contains(&name(path).as_str())
}

/// Whether the attribute deals with an `Err` from the test's body in a way of its own: proptest
/// shrinks or discards the input, and googletest prints the failure.
pub(crate) fn reads_result(path: &Path) -> bool {
    is_named(path, &PROPTEST) || name(path) == "gtest" || root(path) == "googletest"
}

/// Whether the attribute's path is one word, and one of these.
pub(crate) fn is_any(meta: &Meta, names: &[&str]) -> bool {
    names.iter().any(|name| meta.path().is_ident(name))
}

/// Those of the attributes that have one of these names.
pub(crate) fn named<'a>(all: &'a [Meta], names: &[&str]) -> Vec<&'a Meta> {
    all.iter().filter(|meta| is_any(meta, names)).collect()
}

pub(crate) fn is_about_code(meta: &Meta) -> bool {
    role(meta) == Some(MacroRole::Code)
}

/// Whether the attribute lists or adjusts values.
pub(crate) fn is_about_values(meta: &Meta) -> bool {
    is_any(meta, &SOURCES) || is_any(meta, &ADJUSTMENTS)
}

/// `#[case(…)]` or `#[case::name(…)]`.
pub(crate) fn is_case(meta: &Meta) -> bool {
    root(meta.path()) == "case"
}

/// What to write in place of an attribute that has no meaning on a factor, unless it is harmless.
pub(crate) fn advice_on_parameter(meta: &Meta) -> Option<String> {
    match role(meta) {
        _ if is_about_values(meta) => None,
        Some(MacroRole::Code) => None,
        Some(MacroRole::OnParameter(advice)) => advice.map(str::to_owned),
        Some(MacroRole::Mark) => Some(format!(
            "put it on one value, as in `#[values(1, #[{}] 2)]`; {PASS_THROUGH}",
            name(meta.path())
        )),
        _ => {
            let ours = SOURCES
                .into_iter()
                .chain(ADJUSTMENTS)
                .chain(["passthrough"]);
            Some(combi_formats::suggestion(&name(meta.path()), ours))
        }
    }
}

/// The text that a `#[should_panic]` expects, which is empty if any panic will do.
pub(crate) fn expected_panic(should_panic: &Meta) -> Result<Expr> {
    let expected = |input: ParseStream| {
        let pairs = input.parse_terminated(MetaNameValue::parse, Token![,])?;
        Ok(pairs.into_iter().next().map(|pair| pair.value))
    };
    let text = match should_panic {
        Meta::Path(_) => None,
        Meta::NameValue(pair) => Some(pair.value.clone()),
        Meta::List(list) => list.parse_args_with(expected)?,
    };
    Ok(text.unwrap_or_else(|| parse_quote!("")))
}
