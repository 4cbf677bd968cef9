//! Budgets that hold. Those that fail the build are among the compile errors.

use budgeted_combinations::{Factor, budgeted_combinations, test_budget};

use crate::package::Package;

#[derive(Factor, Debug)]
enum Size {
    Small,
    Medium,
    Large,
}

#[test_budget(12)]
mod exact {
    use super::*;

    #[test]
    fn plain() {
        assert_eq!(Size::LABELS.len(), 3);
    }

    #[tokio::test]
    async fn under_another_attribute() {
        assert_eq!(async { 1 }.await, 1);
    }

    #[cfg_attr(all(), test)]
    #[cfg_attr(any(), cfg(any()))]
    fn conditionally_a_test() {
        assert_eq!(Size::LABELS[0], "Small");
    }

    #[cfg(any())]
    #[rstest]
    fn disabled() {}

    #[cfg(any())]
    mod gone {
        #[budgeted_combinations]
        fn rows(a: Missing) {}
    }

    mod gone_from_inside {
        #![cfg(any())]
        #[test]
        fn plain() {}
    }

    mod outer {
        mod inner {
            use crate::module_budgets::{Size, budgeted_combinations};

            #[budgeted_combinations]
            #[tokio::test]
            async fn rows(a: Size, b: Size) {
                saw!(a, b);
            }
        }
    }
}

#[test]
fn a_module_counts_exactly_what_the_harness_lists() {
    assert_eq!(rerun!("exact").passes().says("12 of 12").names().len(), 12);
}

#[test_budget(40, share)]
mod shared {
    use super::*;

    #[test]
    fn plain() {
        assert_eq!(Size::LABELS.len(), 3);
    }

    #[budgeted_combinations(budget = 3)]
    fn stated(a: Size, b: Size) {
        saw!(a, b);
    }

    #[budgeted_combinations]
    fn small(a: bool, b: bool, c: bool) {
        saw!(a, b, c);
    }

    #[budgeted_combinations(min_coverage = 10)]
    fn demanding(#[range(0..10)] a: u8, #[range(0..11)] b: u8) {
        saw!(a, b);
    }

    mod nested {
        use super::*;

        #[budgeted_combinations]
        fn wide(#[range(0..16)] a: u8, #[range(0..16)] b: u8) {
            saw!(a, b);
        }
    }

    #[test_budget(5, share)]
    mod with_its_own_budget {
        use super::*;

        #[budgeted_combinations]
        fn rows(a: Size, b: Size) {
            saw!(a, b);
        }
    }
}

#[test]
fn sharing_spends_the_budget_and_runs_every_value() {
    let run = rerun!("shared").passes().says("40 of 40").says("5 of 5");
    let functions = [
        "stated",
        "small",
        "demanding",
        "nested::wide",
        "with_its_own_budget",
    ];
    assert_eq!(
        functions.map(|function| run.count_under(function)),
        [3, 4, 11, 16, 5]
    );
    assert_eq!(run.names().len(), 40);
    assert_eq!(rerun!("shared::nested::wide").combinations(&[1]), 16);
}

macro_rules! no_tests {
    () => {};
}

#[test_budget(6, share)]
mod around_a_listing {
    #[super::budgeted_combinations]
    fn rows(a: bool, b: bool, c: bool) {
        saw!(a, b, c);
    }

    #[budgeted_combinations::test_budget(1)]
    mod doubtful {
        no_tests!();
    }
}

#[test]
fn sharing_leaves_room_for_an_inner_listing_test() {
    let run = rerun!("around_a_listing").passes().says("6 of 6");
    assert_eq!(run.count_under("rows"), 5);
}

#[test_budget(1000, share)]
mod roomy {
    #[super::budgeted_combinations(forbid(a && b))]
    fn rows(a: bool, b: bool, c: bool) {
        saw!(a, b, c);
    }
}

#[test]
fn sharing_stops_when_the_valid_rows_run_out() {
    assert_eq!(rerun!("roomy").passes().says("6 of 1000").names().len(), 6);
}

#[test]
fn two_hundred_functions_share_one_budget() {
    let function = |n| format!("#[budgeted_combinations] fn f{n}(_a: bool, _b: Mode) {{}}\n");
    let library = format!(
        "#![cfg(test)] use budgeted_combinations::*;
        #[derive(Factor)] enum Mode {{ A, B, C }}
        #[test_budget(700, share)] mod tests {{ use super::*; {} }}",
        (0..200).map(function).collect::<String>(),
    );
    Package::new("two_hundred", &library)
        .test(&[])
        .passes()
        .says("700 passed");
}

#[test]
fn what_cannot_be_counted_while_compiling_is_counted_by_listing() {
    let package = Package::new(
        "listed",
        "#![cfg(test)] use budgeted_combinations::*;
        macro_rules! tests { ($($name:ident)*) => { $(#[test] fn $name() {})* } }
        #[test_budget(2)] mod hidden { #[test] fn a() {} mod deeper { tests!(b c); } }
        #[test_budget(2)] mod within { tests!(a b); }
        #[test_budget(1)] mod doubled { #[test] #[test] fn a() {} }
        mod m;
        mod m2 { tests!(a b c); budgeted_combinations::assert_test_budget!(2); }",
    );
    package.write(
        "src/m.rs",
        "tests!(a b); budgeted_combinations::assert_test_budget!(2);",
    );
    package
        .test(&[])
        .fails()
        .says("hidden::test_budget_by_listing ... FAILED")
        .says("doubled::test_budget_by_listing ... FAILED")
        .says("within::test_budget_by_listing ... ok")
        .says("m::test_budget ... ok")
        .says("m2::test_budget ... FAILED");
    package.test(&[("COMBI_BUDGET", "all")]).passes();
}

#[test]
fn cargo_check_enforces_a_budget() {
    let library = "#[cfg(test)] #[budgeted_combinations::test_budget(1)] mod tests { #[test] fn a() {} #[test] fn b() {} }";
    Package::new("checked", library)
        .cargo(&["check", "--tests"], &[])
        .fails()
        .says("holds 2 tests");
}

#[test]
fn a_macro_is_not_trusted_for_its_name() {
    let package = Package::new(
        "look_alike",
        "#![cfg(test)] use budgeted_combinations::*;
        macro_rules! lazy_static { ($($name:ident)*) => { $(#[test] fn $name() {})* } }
        use lazy_static as bitflags;
        #[test_budget(1)] mod by_text { lazy_static!(a b); }
        #[test_budget(1)] mod by_import { use super::bitflags; bitflags!(a b); }
        #[test_budget(1)] mod by_path { super::bitflags!(a b); }
        #[test_budget(1)] mod genuine { std::thread_local!(static _A: u8 = 1); #[test] fn a() {} }",
    );
    let run = package.test(&[]).fails().says("7 passed; 3 failed");
    assert_eq!(run.count_under("genuine"), 1);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn listing_works_through_a_runner_or_says_why_not() {
    let library =
        "budgeted_combinations::assert_test_budget!(1); #[test] fn a() {} #[test] fn b() {}";
    let package = Package::new("through_runner", library);
    let through =
        |runner| package.test(&[("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER", runner)]);
    through("/lib64/ld-linux-x86-64.so.2")
        .fails()
        .says("holds 2 tests");
    // Like a foreign binary under an emulator, this copy cannot be started without its runner.
    package.write("emulate.sh", "cp \"$1\" copy && chmod -x copy && shift && exec /lib64/ld-linux-x86-64.so.2 ./copy \"$@\"");
    through("sh emulate.sh").fails().says("cannot start itself");
}
