//! A row that returns before it has checked anything earns nothing.

use budgeted_combinations::budgeted_combinations;

/// Declares a function whose body leaves early where `a && b`, and a test that this row is skipped
/// with the given advice.
macro_rules! guarded {
    ($name:ident, $advice:literal, $($function:tt)*) => {
        mod $name {
            use super::budgeted_combinations;

            $($function)*

            #[test]
            fn the_row_is_skipped() {
                let run = rerun!("rows").passes().says("4 passed").says("3 of 4 pairs");
                let run = run.says("returned early at tests/it/guards.rs:").says($advice);
                assert_eq!(run.seen().len(), 3);
            }
        }
    };
}

guarded!(
    plain,
    "add `forbid(a && b)`",
    #[budgeted_combinations]
    fn rows(a: bool, b: bool) {
        if a && b {
            return;
        }
        saw!(a, b);
    }
);

guarded!(
    let_else,
    "add `forbid(a && b.is_none())`",
    #[budgeted_combinations]
    #[test_log::test]
    fn rows(a: bool, #[values(None, Some(1))] b: Option<u8>) -> Result<(), String> {
        let needs_b = a;
        if needs_b {
            let Some(_level) = b else { return Ok(()) };
        }
        saw!(a, b);
        Ok(())
    }
);

guarded!(
    arm,
    "add `forbid(a && matches!(b, 2..))`",
    #[budgeted_combinations]
    #[tokio::test]
    async fn rows(a: bool, #[values(1, 2)] b: u8) {
        let size = match (a, b) {
            (true, 2..) => return,
            _ => b * 2,
        };
        tokio::task::yield_now().await;
        saw!(size);
    }
);

guarded!(
    runtime_above,
    "add `forbid(a && b)`",
    #[tokio::test]
    #[budgeted_combinations]
    async fn rows(a: bool, b: bool) {
        if a && b {
            return;
        }
        saw!(a, b);
    }
);

guarded!(
    unknown_condition,
    "before it checked anything\n",
    #[budgeted_combinations]
    fn rows(a: bool, b: bool) {
        if [a, b].iter().all(|it| *it) {
            return;
        }
        saw!(a, b);
    }
);

guarded!(
    in_a_future,
    "add `forbid(a && b)`",
    #[budgeted_combinations]
    fn rows(a: bool, b: bool) {
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime.unwrap().block_on(async {
            if a && b {
                return;
            }
            saw!(a, b);
        });
    }
);

guarded!(
    in_a_loop,
    "add `forbid(a && b)`",
    #[budgeted_combinations]
    fn rows(a: bool, b: bool) {
        for input in [0] {
            if a && b {
                continue;
            }
            saw!(a, b, input);
        }
    }
);

macro_rules! skip_if {
    ($condition:expr) => {
        if $condition {
            return;
        }
    };
}

macro_rules! skip_now {
    () => {
        return
    };
}

guarded!(
    in_a_macro,
    "before it checked anything\n",
    #[budgeted_combinations]
    fn rows(a: bool, b: bool) {
        skip_if!(a && b);
        if a && b {
            skip_now!();
        }
        saw!(a, b);
    }
);

const LINE_OF_RETURN: u32 = line!() + 7;
#[budgeted_combinations]
fn checks_in_some_rows(a: bool, b: bool) {
    if a {
        saw!(a, b);
    }
    if b {
        return;
    }
    saw!(a, b);
}

#[test]
fn only_the_rows_that_checked_nothing_are_skipped() {
    rerun!("checks_in_some_rows")
        .passes()
        .says(&format!(
            "guards.rs:{LINE_OF_RETURN}, before it checked anything\n"
        ))
        .says("3 of 4 pairs")
        .says("missing: (a=false b=true)");
}

#[budgeted_combinations]
fn calls_a_guarded_body(a: bool, b: bool) {
    checks_in_some_rows(a, b);
}

#[budgeted_combinations]
fn returns_the_result(a: bool, b: bool) -> Result<(), std::num::ParseIntError> {
    if a && b {
        return "1".parse::<u8>().map(drop);
    }
    saw!(a, b);
    Ok(())
}

#[test]
fn other_returns_pass() {
    rerun!("calls_a_guarded_body").passes().says("4 of 4 pairs");
    rerun!("returns_the_result").passes().says("4 of 4 pairs");
}

macro_rules! with_fragment {
    ($sum:expr) => {
        #[budgeted_combinations]
        fn keeps_precedence(a: bool) {
            #![allow(clippy::eq_op)]
            if a {
                return;
            }
            assert_eq!($sum * 2, 6);
            let product = $sum * 2;
            assert_eq!(product, 6);
        }
    };
}

with_fragment!(1 + 2);
