//! What each form of matrix becomes, or why it stays. Whether the results compile is tested
//! through the command.

use std::path::Path;
use std::sync::Arc;

use super::matrix::{ForeignMatrix, Member};
use super::{read, rewrite};
use crate::source::RustFile;

fn matrices(text: &str) -> Vec<ForeignMatrix> {
    let member = Arc::new(Member {
        name: "a".to_owned(),
        id: "a".to_owned(),
        directory: "".into(),
        edition: "2024".to_owned(),
        our_crate: None,
    });
    let file = RustFile::parse(Path::new("a.rs"), text.to_owned()).unwrap();
    read::findings(&file, &member).into_matrices()
}

/// The text with every movable function moved.
fn moved(text: &str) -> String {
    let matrices = matrices(text);
    let moves = matrices.iter().filter_map(|it| it.action.as_ref().ok());
    let edits = moves.flat_map(|it| it.edits.clone()).collect();
    rewrite::apply(&matrices[0].file, edits, &|_| false).unwrap()
}

/// Checks a diff, whose lines start with `-`, `+` or a space, under both line endings. `OURS` is
/// short for our attribute's name.
#[track_caller]
fn check(diff: &str) {
    let side = |other: char, newline: &str| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        let lines = lines.map(|line| format!("{}{newline}", line.get(1..).unwrap_or_default()));
        let text: String = lines.collect();
        text.replace("OURS", "budgeted_combinations")
    };
    for newline in ["\n", "\r\n"] {
        let actual = moved(&side('+', newline));
        assert!(actual == side('-', newline), "it became:\n{actual}");
    }
}

#[test]
fn values_and_cases_stay_where_they_are() {
    check(
        r#"
+use OURS::OURS;
 use bytes::Bytes;
-use rstest::rstest;

 /// Ünïcode.
-#[rstest] // why
+#[OURS] // why
 #[case(1)]
 #[should_panic]
 #[case::zero(0)]
 #[tokio::test]
 async fn f(#[case] a: u8, #[values(1,2 /* two */)]   b: u8) {}"#,
    );
}

#[test]
fn rstest_stays_for_fixtures_and_timeouts() {
    check(
        r#"
+use OURS::OURS;
 use rstest::*;
+#[OURS]
 #[rstest]
-fn f(#[values(1, 2)] a: u8, #[with(3)] db: Db, #[future] net: Net, #[ignore] pool: Pool) {}
+fn f(#[values(1, 2)] a: u8, #[passthrough] #[with(3)] db: Db, #[passthrough] net: impl core::future::Future<Output = Net>, #[passthrough] #[ignore] pool: Pool) {}
+#[OURS]
 #[rstest]
 #[timeout(LIMIT)]
 fn g(#[values(1, 2)] a: u8) {}
-#[rstest]
+#[OURS]
 #[sqlx::test]
-async fn h(#[values(1, 2)] a: u8, #[ignore] pool: Pool) {}
+async fn h(#[values(1, 2)] a: u8, #[passthrough] pool: Pool) {}"#,
    );
}

#[test]
fn what_rstest_does_to_each_value_is_written_out() {
    check(
        r#"
-#[rstest::rstest]
-#[awt]
-#[case(open())]
-#[test_attr(apply(smol::test))]
-async fn f(#[future] #[case] a: A, #[by_ref] #[values(1 + 1, super::two())] b: &u8) {}
+#[OURS::OURS(test = apply)]
+#[case(open().await)]
+#[apply(smol::test)]
+async fn f(#[case] a: A, #[values(&(1 + 1), &two())] b: &u8) {}"#,
    );
}

#[test]
fn runners_and_locks_go_below() {
    check(
        r#"
-#[serial]
-#[tokio::test]
 #[traced_test]
-#[rstest]
+#[OURS::OURS]
+#[serial]
+#[tokio::test]
 async fn f(#[values(1, 2)] a: u8) {}
-#[test_log::test(rstest)]
-#[tokio::test(start_paused = true)]
+#[OURS::OURS]
+#[test_log::test(tokio::test(start_paused = true))]
 async fn g(#[values(1, 2)] a: u8) {}"#,
    );
}

#[test]
fn lists_move_to_their_parameters_with_their_comments() {
    check(
        r#"
 mod m {
-    use test_case::test_matrix as each;
+    use OURS::OURS;
-    #[each((1, 2), 0..=3, "one"; "small ones")]
-    fn f(a: u8, b: u8, c: &str) {}
+    // small ones
+    #[OURS]
+    fn f(#[values(1, 2)] a: u8, #[range(0..=3)] b: u8, #[values("one")] c: &str) {}
-    #[test_log::test(each(
-        // First.
-        [1, 2], // bytes
-        [
-            A, // plain
-            B,
-        ]
-    ))]
-    fn g(a: u8, mut b: Mode) -> Result<()> {}
+    #[OURS]
+    #[test_log::test]
+    fn g(
+        // First.
+        // bytes
+        #[values(1, 2)] a: u8,
+        #[values(
+            A, // plain
+            B,
+        )]
+        mut b: Mode,
+    ) -> Result<()> {}
 }
-#[rstest(b => [1, 2], a => [3])]
-fn old(a: u8, b: u8) {}
+#[OURS::OURS]
+fn old(#[values(3)] a: u8, #[values(1, 2)] b: u8) {}"#,
    );
}

#[test]
fn an_expected_result_is_still_checked() {
    check(
        r#"
-#[test_matrix([1, 2] => ignore["slow"] panics "odd")]
-fn f(a: u8) {}
+#[OURS::OURS]
+#[ignore = "slow"]
+#[should_panic(expected = "odd")]
+fn f(#[values(1, 2)] a: u8) {}
-#[test_matrix([1, 2] => matches Ok(n) if n > 0)]
-fn g(a: u8) -> io::Result<u8> {
-    read(a)
+#[OURS::OURS]
+fn g(#[values(1, 2)] a: u8) {
+    let result: io::Result<u8> = read(a);
+    assert!(matches!(result, Ok(n) if n > 0));
 }"#,
    );
}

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
fn long_and_equal_values_get_labels() {
    check(
        r#"
-#[rstest]
+#[OURS::OURS]
-#[case::same(1)]
-#[case::same(2)]
-fn f(#[case] a: u8, #[values(tcp::Mode::On, udp::Mode::On, 7, 7)] b: B) {}
+#[case::same(1)]
+#[case::same_2(2)]
+fn f(#[case] a: u8, #[values(tcp::Mode::On, on_2 = udp::Mode::On, 7, n7 = 7)] b: B) {}
-#[rstest]
+#[OURS::OURS]
 fn g(
-    #[values(StorageProvider::temporary_directory(), StorageProvider::in_memory_with_limit(9))] first_source: S,
-    #[values(StorageProvider::temporary_directory(), Null)] destination: S,
+    #[values(temporary_directory = StorageProvider::temporary_directory(), in_memory_with_limit_9 = StorageProvider::in_memory_with_limit(9))] first_source: S,
+    #[values(storage_provider = StorageProvider::temporary_directory(), Null)] destination: S,
 ) {}"#,
    );
}

#[test]
fn imports_that_are_still_used_stay() {
    check(
        r#"
 #[cfg(test)]
-use {rstest::rstest, test_case::test_matrix, zlib::Z};
+use OURS::OURS;
+#[cfg(test)]
+use {zlib::Z};
-#[rstest]
+#[OURS]
 fn f(#[values(1, 2)] a: u8) {}
 mod outer {
+    use OURS::OURS;
     use rstest::{fixture, rstest};
-    #[rstest]
+    #[OURS]
     fn f(#[values(1, 2)] a: u8) {}
     mod inner {
         use super::*;
         #[rstest]
         fn plain() {}
     }
 }"#,
    );
}

#[test]
fn what_cannot_be_moved_has_a_reason_and_a_count_if_the_source_tells() {
    for (text, tests, reason) in [
        (
            "#[rstest] fn f(#[values(1, 2)] a: u8, #[values(a + 1)] b: u8) {}",
            Some(2),
            "uses the parameter `a`",
        ),
        (
            "#[rstest] fn f(#[values(1, 2)] a: u8, #[with(a)] db: Db) {}",
            Some(2),
            "uses the parameter `a`",
        ),
        (
            "#[rstest] fn f(#[values(1, 2)] a: u8, #[files(\"*\")] p: P) {}",
            None,
            "on disk",
        ),
        (
            "#[rstest] fn f(#[values(1, 2)] a: u8, #[context] c: Context) {}",
            Some(2),
            "row_name",
        ),
        (
            "#[rstest] fn f(#[values(super::super::N)] a: u8) {}",
            Some(1),
            "`super::super`",
        ),
        (
            "#[rstest] fn f(#[values(1, 2)] a: u8) { insta::assert_debug_snapshot!(a); }",
            Some(2),
            "snapshots",
        ),
        (
            "#[rstest] #[timeout(T)] #[case(1)] #[case(2)] fn f(#[case] a: u8) {}",
            Some(2),
            "that case alone",
        ),
        (
            "#[rstest(a, b => [1], case(1))] fn f(a: u8, b: u8) {}",
            None,
            "older form",
        ),
        (
            "#[rstest] #[case(1)] #[case()] fn f(#[case(opt)] a: Option<u8>) {}",
            Some(2),
            "leave values out",
        ),
        (
            "#[cfg_attr(unix, rstest)] fn f(#[values(1, 2)] a: u8) {}",
            Some(2),
            "cfg_attr",
        ),
        (
            "#[template] #[rstest] fn t(#[values(1, 2, 3)] a: u8) {} #[apply(t)] fn f(a: u8) {}",
            Some(3),
            "template `t`",
        ),
        (
            "macro_rules! m { ($f:ident) => { #[rstest] fn $f(#[values(1)] a: u8) {} } }",
            None,
            "inside a macro",
        ),
        (
            "#[test_matrix([1, 2], 0..3)] #[case(9, 9)] fn f(a: u8, b: u8) {}",
            Some(7),
            "several",
        ),
        (
            "const N: [u8; 2] = [1, 2]; #[test_matrix(N, [1, 2])] fn f(a: L, b: u8) {}",
            Some(2),
            "value_list!",
        ),
        (
            "#[test_matrix(0..N)] fn f(a: u8) {}",
            None,
            "integer literals",
        ),
        (
            "#[test_matrix(0..99999999999)] fn f(a: u64) {}",
            None,
            "at most 10000",
        ),
        (
            "#[test_matrix([1, 2] => is less_than 3)] fn f(a: u8) -> u8 { a }",
            Some(2),
            "`=>`",
        ),
        (
            "#[test_matrix([1, 2] => 1)] fn f(a: u8) -> u8 { return a; }",
            Some(2),
            "`=>`",
        ),
        (
            "#[test_matrix([1, 2] => one())] fn f(one: u8) -> u8 { 1 }",
            Some(2),
            "`=>`",
        ),
    ] {
        let [matrix] = &matrices(text)[..] else {
            panic!("not one matrix in {text}");
        };
        assert_eq!(matrix.tests(), tests, "{text}");
        let given = matrix.action.as_ref().err();
        assert!(
            given.is_some_and(|it| it.contains(reason)),
            "{text}: {given:?}"
        );
    }
}
