use cargo_combi::models::Format;
use combi_core::Cell;

use super::{allowed, assert_refused, read, resaved};

pub(super) const SAMPLE: &str = r#"[System]
Name: Cache

[Parameter]
-- where it lives
Store (enum) : [memory], disk ; nowhere
Shards (int) : -1, 4, 16
Warm (boolean) : TRUE, FALSE

[Relation]
R1 : (Store, Shards, Warm, 3)

[Constraint]
Store = "disk" => (Shards * 2 + 1 > 8 || !Warm)

[Test Set]
Warm,Store,Shards
true,memory,*
-- and another
false,disk,16
"#;

const HEAD: &str =
    "[Parameter]\nE (enum): a, b\nN (int): -2, 3\nB (boolean): true, false\n[Constraint]\n";

#[test]
fn every_section_is_read() {
    let file = read(SAMPLE);
    assert_eq!(file.format, Format::Acts);
    assert_eq!(file.names.labels(0), ["memory", "disk", "nowhere"]);
    assert_eq!(file.model.groups()[0].strength, 3);
    assert!(!file.model.allows(&[1, 0, 0]) && file.model.allows(&[1, 1, 0]));
    let cells = |pairs: &[(usize, usize)]| {
        pairs
            .iter()
            .map(|&(f, v)| Cell::new(f, v))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        file.test_set.rows,
        [cells(&[(0, 0), (2, 0)]), cells(&[(0, 1), (1, 2), (2, 1)])]
    );
    assert_eq!(&SAMPLE[file.test_set.spans[1].clone()], "false,disk,16");
    for other in resaved(SAMPLE).map(|text| read(&text)) {
        assert_eq!(
            (&other.model, &other.test_set.rows),
            (&file.model, &file.test_set.rows)
        );
    }
}

#[test]
fn exporters_spellings_are_read() {
    let file = read("[Parameter]\np(int):0,1,2,\nq(bool):true,false,\n[Constraint]\nq && p > 0");
    assert_eq!(allowed(&file), ["1 true", "2 true"]);
    assert_refused("[Parameter]\np(int):0,,2", "expected a value");
}

#[test]
fn a_test_set_needs_no_header() {
    let file = read(&format!("{HEAD}[Test Set]\nb,*,false\n"));
    assert_eq!(file.test_set.rows, [[Cell::new(0, 1), Cell::new(2, 1)]]);
}

#[test]
fn each_form_of_constraint_allows_the_right_rows() {
    for (constraint, expected) in [
        (r#"E = "a" && N == -2 && B"#, "a -2 true"),
        ("C1: E != a && 3 = N && False = B", "b 3 false"),
        (
            r#"E = "a" && !B || E = "b" && N > 0 && (B)"#,
            "a -2 false, a 3 false, b 3 true",
        ),
        ("B || N < 0 => E = b && false", "a 3 false, b 3 false"),
        (
            "1 + N * 2 - 3 = 4 && 7 / N % 2 = 0 && B && (E) = (\"a\")",
            "a 3 true",
        ),
        ("-N >= 2 && (E = a) = B", "a -2 true, b -2 false"),
        ("E = a && B && 6 / (N - 3) != 0", "a -2 true"),
    ] {
        assert_eq!(
            allowed(&read(&format!("{HEAD}{constraint}"))).join(", "),
            expected,
            "{constraint}"
        );
    }
    let two_enums = "[Parameter]\nA (enum): x, y\nB (enum): y, z\n[Constraint]\nA = B";
    assert_eq!(allowed(&read(two_enums)), ["y y"]);
}

#[test]
fn mistakes_are_refused_at_their_place() {
    for (line, expected) in [
        (
            r#"Ee = "a""#,
            "line 6, column 1: there is no parameter `Ee`; did you mean `E`?",
        ),
        (
            r#"B => E = "aa""#,
            "line 6, column 10: `E` has no value `aa`; did you mean `a`?",
        ),
        ("B => B => B", "line 6, column 8: tools disagree"),
        ("E < 3", "expected something that is an integer, found `E`"),
        (
            "N && B",
            "expected something that is true or false, found `N`",
        ),
        ("b || N = 3", "did you mean `B`?"),
        ("[Parameter]\nM (int): 1, 2 ; 2", "both valid and invalid"),
        ("(B", "line 6, column 3: expected `)`"),
        ("B & B", "expected an operator or the end of the line"),
        ("[Relation]\nR : (E, N, 3)", "must be from 1 to 2"),
        ("[Tset Set]", "did you mean `Test Set`?"),
        (
            "[Test Set]\nE,N\na,4",
            "line 8, column 3: `N` has no value `4`",
        ),
        (
            "[Parameter]\nM (int): 1, two",
            "line 7, column 13: expected an integer",
        ),
        ("[Parameter]\nM (enmu): x", "did you mean `enum`?"),
    ] {
        assert_refused(&format!("{HEAD}{line}"), expected);
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let check = || {
        for deep in ["(", "!", "- ", "N + "] {
            assert_refused(
                &format!("{HEAD}{}N", deep.repeat(100_000)),
                "over the limit of 100 deep",
            );
        }
        assert_refused(
            &format!("{HEAD}{}B{}", "B = (".repeat(60), ")".repeat(60)),
            "at most 8 times",
        );
    };
    // Unoptimised frames are large, and a test's stack is a quarter of a main thread's.
    let thread = std::thread::Builder::new().stack_size(4 << 20).spawn(check);
    thread.unwrap().join().unwrap();
}
