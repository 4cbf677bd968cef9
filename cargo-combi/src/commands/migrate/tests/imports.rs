//! Which imports are added and removed.

use super::check;

#[test]
fn imports_that_are_still_used_stay() {
    check(
        r#"
 #[cfg(test)]
-use {rstest::rstest, test_case::test_matrix, zlib::Z};
+use OURS::OURS;
+#[cfg(test)]
+use zlib::Z;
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
fn an_import_stays_for_a_template_or_a_macro_from_another_file() {
    for user in ["#[apply(sizes)] fn g(size: u8) {}", "helpers::suite!(g);"] {
        check(&format!(
            "
+use OURS::OURS;
 use rstest::rstest;
-#[rstest]
+#[OURS]
 fn f(#[values(1, 2)] a: u8) {{}}
 {user}"
        ));
    }
}

#[test]
fn a_conditional_function_gets_no_import() {
    check(
        r#"
-use rstest::{self, rstest};
+use rstest::{self};
 other!();
 #[cfg(unix)]
-#[rstest]
+#[OURS::OURS]
 fn f(#[values(1, 2)] a: u8) {}"#,
    );
}
