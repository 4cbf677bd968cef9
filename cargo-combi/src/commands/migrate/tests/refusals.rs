//! What is left to be moved by hand.

use super::matrices;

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
