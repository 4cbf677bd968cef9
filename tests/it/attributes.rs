//! Other attributes and return types: each row runs exactly once, and earns what it should.

use std::process::ExitCode;
use std::sync::Mutex;

use budgeted_combinations::{budgeted_combinations, skip};
use serial_test::serial;

use crate::package::Package;
use crate::rerun::is_watched;

/// Declares a function of two bools under the given attributes, and a test that its rows run once.
macro_rules! runs_once {
    ($name:ident: $($head:tt)*) => {
        mod $name {
            use super::budgeted_combinations;

            runs_once!(@items $($head)*);

            #[::core::prelude::v1::test]
            fn each_row_runs_once() {
                let run = rerun!("rows").passes().says("4 of 4 pairs");
                assert_eq!(run.seen(), ["false false", "false true", "true false", "true true"]);
                assert_eq!(run.names().len(), 4);
            }
        }
    };
    (@items $($head:tt)*) => { $($head)* fn rows(a: bool, b: bool) { saw!(a, b); } };
}

runs_once!(test_below: #[budgeted_combinations] #[test]);
runs_once!(tokio_below: #[budgeted_combinations] #[tokio::test] async);
runs_once!(tokio_above: #[tokio::test] #[budgeted_combinations] async);
runs_once!(tokio_threads_below: #[budgeted_combinations] #[tokio::test(flavor = "multi_thread")] async);
runs_once!(tokio_threads_above: #[tokio::test(flavor = "multi_thread")] #[budgeted_combinations] async);
runs_once!(test_log_below: #[budgeted_combinations] #[test_log::test]);
runs_once!(test_log_around_tokio: #[budgeted_combinations] #[test_log::test(tokio::test)] async);
runs_once!(test_imported: use test_log::test; #[budgeted_combinations] #[test]);
runs_once!(tokio_imported: use tokio::test; #[budgeted_combinations] #[test] async);
runs_once!(inactive_ignore: #[budgeted_combinations] #[cfg_attr(any(), ignore)]);
runs_once!(conditional_runtime: #[budgeted_combinations] #[cfg_attr(all(), tokio::test)] async);
runs_once!(test_imported_for_others: use test_log::test; #[test] fn other() { assert_ne!(1, line!()); } #[budgeted_combinations] #[serial_test::serial]);

static ALONE: Mutex<()> = Mutex::new(());

fn be_alone() {
    let _guard = ALONE.try_lock().expect("another row is running");
    std::thread::sleep(std::time::Duration::from_millis(5));
}

#[budgeted_combinations]
#[serial]
fn serial_below(_a: bool, _b: bool) {
    be_alone();
}

#[budgeted_combinations]
#[should_panic(expected = "boom")]
fn panics(a: bool, b: bool) {
    panic!(
        "{}",
        if a && b && is_watched() {
            "fizz"
        } else {
            "boom"
        }
    );
}

#[test]
fn an_expected_panic_earns_coverage_and_a_wrong_message_does_not() {
    rerun!("panics")
        .fails()
        .says("3 passed; 1 failed")
        .says("3 of 4 pairs");
}

#[test]
fn a_value_that_does_not_parse_is_not_the_expected_panic() {
    let library = r#"#![cfg(test)]
        #[budgeted_combinations::budgeted_combinations]
        #[should_panic]
        fn rows(#[values("1", "one")] n: u8) { panic!("{n}") }"#;
    Package::new("unparsed", library)
        .test(&[])
        .fails()
        .says("\"one\" is not a valid `u8`")
        .says("1 of 2 values");
}

#[ignore = "slow"]
#[budgeted_combinations]
fn slow(a: bool, b: bool) {
    saw!(a, b);
}

#[test]
fn ignored_rows_earn_nothing() {
    let run = rerun!("slow")
        .passes()
        .says("4 ignored")
        .says("ignored, slow");
    assert!(!run.text.contains("4 of 4"));
}

#[budgeted_combinations]
fn returns_result(a: bool, b: bool) -> Result<(), String> {
    if a && b && is_watched() {
        Err("both".to_owned())
    } else {
        Ok(())
    }
}

#[budgeted_combinations]
#[tokio::test]
async fn returns_code(a: bool, b: bool) -> ExitCode {
    tokio::task::yield_now().await;
    ExitCode::from(u8::from(a && b && is_watched()))
}

#[test]
fn a_returned_failure_fails_its_row_and_prints_its_values() {
    rerun!("returns_result")
        .fails()
        .says("3 of 4 pairs")
        .says("a=true b=true")
        .says("both");
    rerun!("returns_code")
        .fails()
        .says("3 of 4 pairs")
        .says("a=true b=true");
}

#[budgeted_combinations]
fn skips(a: bool, b: bool) {
    if a && b {
        skip!("no device");
    }
}

#[test]
fn a_skipped_row_passes_without_coverage() {
    rerun!("skips")
        .passes()
        .says("4 passed")
        .says("3 of 4 pairs");
}

#[budgeted_combinations]
#[cfg(any())]
fn disabled(missing: Missing) {}

#[budgeted_combinations]
#[expect(
    unused_variables,
    reason = "the expectation must be met on the body, and only there"
)]
#[deny(unfulfilled_lint_expectations)]
fn expects_a_lint(unused: bool, used: bool) {
    saw!(used);
}

#[deprecated]
const OLD: u8 = 1;

#[budgeted_combinations]
#[allow(deprecated, reason = "the allowance must reach the values")]
fn allows_a_lint(#[values(OLD, 2)] n: u8) {
    assert!(n > 0);
}

/// Attributes that change a test after its row is written, as a timeout, a retry or a generator does.
const WRAPPERS: &str = r##"
    use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

    fn append(item: TokenStream, code: &str) -> TokenStream {
        let mut tokens: Vec<_> = item.into_iter().collect();
        let Some(TokenTree::Group(body)) = tokens.pop() else { panic!() };
        let mut body = body.stream();
        body.extend(code.parse::<TokenStream>());
        tokens.push(Group::new(Delimiter::Brace, body).into());
        tokens.into_iter().collect()
    }
    #[proc_macro_attribute]
    pub fn times_out(_: TokenStream, test: TokenStream) -> TokenStream {
        append(test, "assert!(!std::thread::current().name().unwrap().ends_with(\"true\"), \"too slow\");")
    }
    #[proc_macro_attribute]
    pub fn retries_on_a_thread(_: TokenStream, test: TokenStream) -> TokenStream {
        let mut tokens: Vec<_> = test.into_iter().collect();
        // Like ntest, this can read only attributes whose arguments are paths, literals and lists.
        let has_brackets = |it: &TokenTree| matches!(it, TokenTree::Group(it) if it.stream().to_string().contains('['));
        assert!(!tokens[..tokens.len() - 1].iter().any(has_brackets));
        let mut body: TokenStream = "let body = ||".parse().unwrap();
        body.extend(tokens.pop());
        body.extend("; assert!((0..3).any(|_| std::thread::spawn(body).join().is_ok()));".parse::<TokenStream>());
        tokens.push(Group::new(Delimiter::Brace, body).into());
        tokens.into_iter().collect()
    }
    #[proc_macro_attribute]
    pub fn adds_a_test(_: TokenStream, module: TokenStream) -> TokenStream {
        append(module, "#[test] fn added() {}")
    }
"##;

#[test]
fn what_another_attribute_adds_is_accounted_for() {
    let package = Package::with_manifest(
        "wrapped",
        "2024",
        "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\nwrappers.path = 'wrappers'",
        "#![cfg(test)] use budgeted_combinations::*;
        #[budgeted_combinations] #[wrappers::times_out] fn rows(a: bool, b: bool) { assert!(a || b) }
        static TRIED: std::sync::Mutex<bool> = std::sync::Mutex::new(false);
        #[budgeted_combinations] #[wrappers::retries_on_a_thread]
        fn flaky(#[values(1, #[should_panic(expected = \"divide\")] 0)] n: u8) {
            assert_eq!(1 / n, 1);
            let has_tried = std::mem::replace(&mut *TRIED.lock().unwrap(), true);
            assert!(has_tried);
        }
        #[test_budget(1)] #[wrappers::adds_a_test] mod full { #[test] fn written() {} }",
    );
    package.write(
        "wrappers/Cargo.toml",
        "[package]\nname = 'wrappers'\nedition = '2024'\n[lib]\nproc-macro = true",
    );
    package.write("wrappers/src/lib.rs", WRAPPERS);
    let run = package
        .test(&[])
        .fails()
        .says("rows: 1 of 4 pairs")
        .says("flaky: 2 of 2 values")
        .says("holds 2 tests, over its budget of 1");
    assert_eq!(run.text.matches("combi: row failed").count(), 3);
}
