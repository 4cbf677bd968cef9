//! Which early returns become constraints.

use super::{check, matrices};

#[test]
fn certain_guards_become_constraints() {
    check(
        r#"
-#[rstest]
+#[OURS::OURS(
+    // Not supported.
+    // Yet.
+    forbid(a && n > 1 << 3),
+    forbid(matches!(m, Mode::Fast | Mode::Level(1..=3))),
+)]
 fn f(#[values(true, false)] a: bool, #[values(1, 64)] n: u8, #[values(Mode::Fast, Mode::Level(2), Mode::Level(9))] m: Mode) { // ours
-    // Not supported.
-    if a && n > 1 << 3 {
-        return; // Yet.
-    }
-
-    if matches!(m, Mode::Fast | Mode::Level(1..=3)) { return }
     if is_slow(n) { return; }
     run(a, n, m);
 }
-#[rstest]
+#[OURS::OURS(forbid(only_here))]
 fn g(#[values(true, false)] only_here: bool) {
     if only_here { return; }
 }
-#[rstest]
+#[OURS::OURS(forbid(a))]
 fn shared(#[values(true, false)] a: bool) {
     if a { return; }
     run(a);
 }
 fn caller() { shared(true) }"#,
    );
}

#[test]
fn a_guard_forbids_the_rows_in_which_it_returns() {
    let forbidden = |condition: &str| {
        let found = matrices(&format!(
            r#"#[rstest] #[case(1, "x")] #[case(u8::MAX, "y")]
            fn f(#[case] n: u8, #[case] s: &str, #[values(None, Some(2))] o: Option<u8>,
                 #[values(1, PAGE)] page: u8, #[values("1", "2")] parsed: u8, fixture: bool,
            ) {{ if {condition} {{ return; }} }}"#
        ));
        let returns_early = found[0].action.as_ref().unwrap().returns_early;
        let rows = [[0, 0], [0, 1], [1, 0], [1, 1]];
        let rows = rows.map(|[case, o]| u8::from(!found[0].models[0].allows(&[case, o, 0, 0])));
        (!returns_early).then_some(rows)
    };
    assert_eq!(forbidden("n % 5 == 0"), Some([0, 0, 1, 1]));
    assert_eq!(forbidden(r#"s != "y" && o.is_some()"#), Some([0, 1, 0, 0]));
    assert_eq!(forbidden("!(n < 2) || o == Some(2)"), Some([0, 1, 1, 1]));
    for uncertain in [
        "page == 1",
        "n == LIMIT",
        "n == 7",
        "parsed == 1",
        "fixture",
        "s.is_empty()",
        "n as i8 > 0",
        "n == 1 && cfg!(windows)",
        "1 / (n - 1) == 0",
        "let Some(_) = o",
    ] {
        assert_eq!(forbidden(uncertain), None, "{uncertain}");
    }
}

#[test]
fn a_guard_on_a_case_that_some_builds_lack_stays() {
    check(
        r#"
-#[rstest]
+#[OURS::OURS]
 #[case(1)]
 #[cfg_attr(unix, case(2))]
 fn f(#[case] n: u8) { if n == 2 { return; } run(n); }"#,
    );
}
