//! The run-time matrix.

use std::collections::BTreeSet;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use combi_runtime::matrix::{Matrix, RowTest};
use combi_runtime::{row_name, skip};

#[track_caller]
fn panic_of(work: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).expect_err("it should panic");
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.or_else(|| payload.downcast_ref::<String>().cloned())
        .unwrap()
}

#[test]
fn a_budget_is_spent_on_distinct_rows_that_cover_the_pairs() {
    let mut matrix = Matrix::new();
    let axes = ["a", "b", "c", "d"].map(|name| matrix.factor(name, 0..3));
    let mut rows = Vec::new();
    matrix
        .budget(11)
        .run(|row| rows.push(axes.each_ref().map(|axis| *row.get(axis))));

    let mut pairs = BTreeSet::new();
    for row in &rows {
        pairs.extend((0..4).flat_map(|f| (0..f).map(move |g| (f, row[f], g, row[g]))));
    }
    assert_eq!(
        (rows.len(), BTreeSet::from_iter(&rows).len(), pairs.len()),
        (11, 11, 54)
    );
}

#[test]
fn rules_admit_exactly_the_rows_that_their_closures_do() {
    let forbidden = |a: u8, b: u8, c: u8| if a == 0 { b > c } else { c == a && b != 1 };
    let mut matrix = Matrix::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| matrix.factor(name, 0..4));
    let mut rows = BTreeSet::new();
    matrix
        .strength(3)
        .forbid(|row| match *row.get(&a) {
            0 => row.get(&b) > row.get(&c),
            a => *row.get(&c) == a && *row.get(&b) != 1,
        })
        .require(|row| *row.get(&b) != 3)
        .run(|row| assert!(rows.insert((*row.get(&a), *row.get(&b), *row.get(&c)))));

    let all = (0..64).map(|n| (n / 16, n / 4 % 4, n % 4));
    assert_eq!(
        rows,
        all.filter(|&(a, b, c)| !forbidden(a, b, c) && b != 3)
            .collect()
    );
}

#[test]
fn a_rule_costs_only_the_factors_that_it_reads() {
    let mut matrix = Matrix::new();
    let flags: Vec<_> = (0..70)
        .map(|n| matrix.factor(&format!("f{n}"), [false, true]))
        .collect();
    matrix.forbid(|row| flags.iter().all(|flag| !row.get(flag)));
    let error = panic_of(|| {
        matrix.forbid(|row| flags[..17].iter().filter(|flag| *row.get(flag)).count() > 3);
    });
    assert!(error.contains("split it into rules"), "{error}");
}

#[test]
fn a_failure_names_its_row_and_the_other_rows_still_run() {
    struct Opaque(u8);
    let mut matrix = Matrix::new();
    let kind = matrix.labelled("kind", [("small", Opaque(1)), ("large", Opaque(9))]);
    let word = matrix.factor("word", ["panics", "errs", "skips", "passes"]);
    let mut ran = 0;
    let error = panic_of(|| {
        matrix.run(|row| {
            ran += 1;
            match (row.get(&kind).0, *row.get(&word)) {
                (9, "panics") => panic!("too large"),
                (1, "errs") => Err("too small"),
                (_, "skips") => skip!(),
                _ => Ok(()),
            }
        });
    });
    assert_eq!(ran, 8);
    assert!(error.starts_with("2 of 8 rows failed"), "{error}");
    assert!(
        error.contains("kind=large word=panics: too large"),
        "{error}"
    );
    assert!(error.contains("kind=small word=errs"), "{error}");
}

#[test]
fn an_async_row_may_fail_or_skip_after_it_has_waited() {
    let mut matrix = Matrix::new();
    let n = matrix.factor("n", 0..3);
    let mut run = pin!(matrix.run_async(async |row| {
        let mut polls = [Poll::Pending, Poll::Ready(())].into_iter();
        poll_fn(|_| polls.next().unwrap()).await;
        match row.get(&n) {
            0 => skip!(),
            n => assert_ne!(*n, 2),
        }
    }));
    let mut context = Context::from_waker(Waker::noop());
    let error = panic_of(|| while run.as_mut().poll(&mut context).is_pending() {});
    assert!(error.starts_with("1 of 3 rows failed:\n    n=2"), "{error}");
}

#[test]
fn a_matrix_that_could_run_nothing_or_the_wrong_thing_is_refused() {
    let refuses = |words: &str, misuse: fn(&mut Matrix)| {
        let error = panic_of(|| misuse(&mut Matrix::new()));
        assert!(error.contains(words), "{error}");
    };
    refuses("no factors", |matrix| matrix.run(|_| ()));
    refuses("`a` has no values", |matrix| drop(matrix.factor("a", 0..0)));
    refuses("over 65535 values", |matrix| drop(matrix.factor("a", 0..)));
    refuses("two values labelled `1`", |matrix| {
        drop(matrix.factor("a", [1, 1]))
    });
    refuses("two factors", |matrix| {
        drop(["a", "a"].map(|name| matrix.factor(name, [1])))
    });
    refuses("a budget of 0", |matrix| {
        matrix.factor("a", [1]);
        matrix.budget(0).run(|_| ());
    });
    refuses("rule 2, counted", |matrix| {
        matrix.factor("a", [1]);
        matrix.forbid(|_| false).forbid(|_| true).run(|_| ());
    });
    refuses("`a` has no value `2`", |matrix| {
        matrix.factor("a", [1]);
        matrix.pin([("a", "2")]);
    });
    refuses("no factor `b`", |matrix| _ = matrix.group(2, ["b"]));
    refuses("`row.skip(…)`", |matrix| {
        matrix.factor("a", [1]);
        let mut rows = matrix.rows();
        rows.next();
        skip!();
    });
    refuses("another matrix", |matrix| {
        let foreign = Matrix::new().factor("a", [1]);
        matrix.factor("a", [2]);
        matrix.run(|row| assert_eq!(*row.get(&foreign), 1));
    });
}

#[test]
fn a_row_knows_its_name_wherever_it_runs() {
    let (mut outer, mut inner) = (Matrix::new(), Matrix::new());
    let (a, b) = (outer.factor("a", 0..2), inner.factor("b", ["x", "y"]));
    for row in outer.rows() {
        inner.run(|row| assert_eq!(row_name(), format!("b={}", row.get(&b))));
        assert_eq!(row_name(), format!("a={}", row.get(&a)));
        assert_eq!(row.name(), row_name());
    }
    assert!(panic_of(|| drop(row_name())).contains("only in a row"));
}

#[test]
fn a_row_for_a_custom_harness_gives_its_verdict() {
    let mut matrix = Matrix::new();
    let n = matrix.factor("n", 0..4);
    let run = |test: RowTest| {
        let name = test.name();
        let verdict = test.run(|row| match row.get(&n) {
            0 => Ok(()),
            1 => skip!(),
            2 => Err("two"),
            _ => panic!("three"),
        });
        format!("{name} {verdict:?}")
    };
    let verdicts: BTreeSet<_> = matrix.tests().into_iter().map(run).collect();
    let expected = [
        "n=0 Ok(())",
        "n=1 Ok(())",
        r#"n=2 Err("the test returned a failure")"#,
        r#"n=3 Err("three")"#,
    ];
    assert_eq!(Vec::from_iter(verdicts), expected);
}
