//! What attributes, values and expected results become.

use super::check;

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
fn the_runtime_that_older_rstest_implies_is_named() {
    check(
        r#"
-#[rstest]
+#[OURS::OURS]
+#[async_std::test]
 async fn f(#[values(1, 2)] a: u8) {}"#,
    );
}

#[test]
fn an_inline_snapshot_is_no_obstacle() {
    check(
        r#"
-#[rstest]
+#[OURS::OURS]
 fn f(#[values(1, 2)] a: u8) { allow_duplicates! { assert_snapshot!(sign(a), @"+"); } }"#,
    );
}
