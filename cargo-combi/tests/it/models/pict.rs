use combi_core::{Cell, Limits, Model, Space};

use super::{allowed, assert_refused, read, resaved};

pub(super) const SAMPLE: &str = r#"# Volumes
Type: Primary | P, Mirror (3), ~None
Size: 10, 500, 5e3
Spare: <Size>, 0
Fs: FAT, FAT32, NTFS

{ Type, Size, Fs } @ 3

IF [Fs] LIKE "FAT*" AND NOT [Size] IN {10, 500}
# in the middle
  THEN [Type] = "mirror" ELSE [Spare] <= [Size];
([Size] + 2.5) / [Spare] > -0x1 * [Size] % 7 OR [Spare] = 0;
"#;

#[test]
fn each_form_of_constraint_allows_the_right_rows() {
    for (constraint, expected) in [
        (r#"[N] >= 2 AND [S] <> "AB";"#, "2 b, 10 b"),
        ("[n] < 10 and [n] > 1;", "2 ab, 2 b"),
        (
            r#"NOT [N] = 1 AND [S] = "b" OR [N] = 1 AND [S] = "ab";"#,
            "1 ab, 2 b, 10 b",
        ),
        (
            r#"IF [N] = 1 THEN [S] = "b" ELSE [S] = "ab";"#,
            "1 b, 2 ab, 10 ab",
        ),
        (r#"if[N]<>1then[S]>"ab";[N]NOT IN{2};"#, "1 ab, 1 b, 10 b"),
        (r#"[N] IN {1.0, 0xA}; [S] LIKE "?";"#, "1 b, 10 b"),
        (r#"[N] = 1; [S] NOT LIKE "*a*";"#, "1 b"),
        (r#"NOT ([N] = 1 OR [S] LIKE "**B");"#, ""),
    ] {
        let file = read(&format!("N: 1, 2, 10\nS: ab, b\n{constraint}"));
        assert_eq!(allowed(&file).join(", "), expected, "{constraint}");
    }
}

#[test]
fn parameters_compare_by_value_not_by_position() {
    assert_eq!(allowed(&read("A: 9, 10\nB: 10, 2\n[A] < [B];")), ["9 10"]);
    assert_eq!(allowed(&read("A: x, y\nB: Y, z\n[A] = [B];")), ["y Y"]);
}

#[test]
fn arithmetic_is_exact() {
    let rows = |constraint: &str| allowed(&read(&format!("W: 1, 2, 3\nH: 1, 2, 3\n{constraint}")));
    for (constraint, expected) in [
        ("[W] + [H] <= 4;", "1 1, 1 2, 1 3, 2 1, 2 2, 3 1"),
        ("2*[W]-1=[H];", "1 1, 2 3"),
        ("([W] + [H]) * 2 > 10 OR (([W] + [H] = 2));", "1 1, 3 3"),
        ("[W] / [H] = 1.5;", "3 2"),
        ("[W] * 0.1 + 0.2 = 0.3 AND [H] % 2 = 0;", "1 2"),
        ("[W] / ([H] - 2) < -2;", "3 1"),
        ("1 / (1 / ([H] - 2)) <= 0 AND -[W] = -1;", "1 1"),
        ("IF [W] > [H] - 3 THEN ([W] * [H]) IN {4, 9};", "2 2, 3 3"),
    ] {
        assert_eq!(rows(constraint).join(", "), expected, "{constraint}");
    }
    for (constraint, expected) in [
        ("[S] + 1 = 2;", "`[S]` holds text"),
        ("[N] / 0 = 2;", "divides by zero"),
        ("[N] * [N] * [N] > 0;", "too many steps or digits"),
        ("[N] + > 0;", "line 3, column 7: expected a parameter"),
        (&format!("{}1 > 0;", "[N] + ".repeat(10_000)), "100 deep"),
    ] {
        assert_refused(&format!("N: 1, 1e15\nS: a, b\n{constraint}"), expected);
    }
}

#[test]
fn numbers_and_letter_case_are_those_of_pict() {
    assert_eq!(allowed(&read("N: -0x10, 2\n[N] < -0xF;")), ["-0x10"]);
    assert_eq!(allowed(&read("S: ß, ss\n[S] = \"SS\";")), ["ss"]);
}

#[test]
fn what_may_not_have_been_meant_gets_a_note() {
    for (text, expected) in [
        (
            "py: 3.9, 3.10, 3.12\n[py] >= 3.9;",
            "`3.10` is less than `3.9`",
        ),
        (
            "py: 3.8, 3.9, 3.12\n[py] >= 3.9;",
            "`3.12` is less than `3.9`",
        ),
        ("py: 3.1, 3.10\n[py] = 3.1;", "`3.10` equals `3.1`"),
        ("py: 3.8, 3.9\n[py] < 3.10;", "not as versions"),
        (
            "v: 1.9.0, 1.10.0\n[v] > \"1.9.0\";",
            "as text, not as versions",
        ),
        ("色: 赤，青，緑", "`，`, a full-width"),
    ] {
        let notes = read(text).notes;
        assert!(notes.len() == 1 && notes[0].contains(expected), "{notes:?}");
    }
    for text in ["x: 0.25, 0.5, 0.75\n[x] >= 0.5;", "n: 9, 10\n[n] > 9.5;"] {
        assert_eq!(read(text).notes, [""; 0]);
    }
    assert_refused("色：赤，青", "ASCII marks in place of `：`");
}

#[test]
fn another_tools_format_is_named() {
    assert_refused("/* x */\nModel Tiny\nParameters:\n a : Boolean", "CTWedge");
    assert_refused("features\n  Root\n    optional", "UVL");
    assert_refused("{\"os\": [\"linux\"]}", "JSON");
}

#[test]
fn escapes_work_in_names_and_text() {
    assert_eq!(
        allowed(&read(
            "a]b: q\"r, s\\t, u\n[a\\]b] IN {\"q\\\"r\", \"s\\\\t\"};"
        )),
        ["q\"r", "s\\t"]
    );
}

#[test]
fn a_parameter_may_start_like_a_keyword() {
    let file = read("Iface: a[1], b\nNotes: x\nIF: y\n(z): w");
    assert_eq!(file.names.factors(), ["Iface", "Notes", "IF", "(z)"]);
}

#[test]
fn weights_reuse_and_repeats() {
    let file = read("A: a (3), b(0), c (x), a\nB: <a>, <none>");
    assert_eq!(file.names.labels(1), ["a", "b(0)", "c (x)", "<none>"]);
    let weighted = Model::new([3, 4])
        .weight(Cell::new(0, 0), 3.0)
        .weight(Cell::new(1, 0), 3.0);
    assert_eq!(file.model, weighted);
    assert_eq!(file.notes.len(), 2, "{:?}", file.notes);
}

#[test]
fn aliases_take_turns_and_are_read_back() {
    let file = read("A: x | y | | X | z, ~n | m");
    let (names, rows) = file.rotate_aliases(&[0, 0, 1, 0, 0, 1].map(|value| vec![value]));
    let shown: Vec<&str> = rows
        .iter()
        .map(|row| names.label(Cell::new(0, row[0])))
        .collect();
    assert_eq!(shown, ["x", "y", "~n", "z", "x", "~m"]);
    let found = ["z", "~m", "m", "n"].map(|label| file.names.find_value(0, label));
    assert_eq!(found, [Ok(0), Ok(1), Ok(1), Ok(1)]);
}

#[test]
fn a_row_holds_one_negative_and_earns_only_its_tuples() {
    let file = read("A: a, ~x\nB: b, ~y\nC: c, ~z");
    assert_eq!(allowed(&file), ["a b c", "a b ~z", "a ~y c", "~x b c"]);
    let space = Space::new(file.model, Limits::COMMAND).unwrap();
    let coverage = space.coverage(0, &[vec![1, 0, 0], vec![0, 1, 0], vec![0, 0, 1]]);
    assert_eq!((coverage.covered, coverage.feasible), (6, 9));
}

#[test]
fn constraints_see_negatives_without_their_mark() {
    let with = |constraint| allowed(&read(&format!("A: 1, ~-1\nB: 1, 2\n{constraint}")));
    assert_eq!(with("IF [A] < 0 THEN [B] = 2;"), ["1 1", "1 2", "~-1 2"]);
    assert_eq!(with("IsNegative(A) OR [B] = 1;"), ["1 1", "~-1 1", "~-1 2"]);
    assert_eq!(with("IsPositive();"), ["1 1", "1 2"]);
}

#[test]
fn a_sub_model_is_a_group_with_a_note() {
    let file = read(SAMPLE);
    let group = &file.model.groups()[0];
    assert_eq!(
        (group.strength, group.factors.as_slice()),
        (3, [0, 1, 3].as_slice())
    );
    assert!(file.notes[0].contains("sub-model"));
}

#[test]
fn a_resaved_file_is_the_same_model() {
    let clean = read(SAMPLE);
    for file in resaved(SAMPLE).map(|text| read(&text)) {
        assert_eq!((&file.model, &file.names), (&clean.model, &clean.names));
    }
}

#[test]
fn mistakes_are_refused_at_their_place() {
    for (line, expected) in [
        (
            r#"[Sise] = 1;"#,
            "line 3, column 1: there is no parameter `Sise`; did you mean `Size`?",
        ),
        (
            r#"[Fs] IN {"NTSF"};"#,
            "line 3, column 10: `Fs` has no value `NTSF`; did you mean `NTFS`?",
        ),
        ("[Size] <> 3;", "line 3, column 11: `Size` has no value `3`"),
        (r#"[Size] = "1";"#, "holds numbers"),
        ("[Fs] > [Size];", "holds text"),
        ("[Fs] = [Fs];", "with itself"),
        ("[Size] = 1", "line 3, column 11: expected `;`"),
        ("[Size] = 1 ELSE [Size] = 2;", "expected `;`, found `ELSE`"),
        ("[Size] = 1; # why", "a comment needs a line of its own"),
        (
            "IF Size IN {1, 2} THEN [Size] = 1;",
            "expected a parameter in square brackets",
        ),
        (
            "[Size] = 1;\nLate: a, b",
            "line 4, column 1: expected a constraint",
        ),
        (
            "{ Size, Fx } @ 2",
            "line 3, column 9: there is no parameter `Fx`; did you mean `Fs`?",
        ),
        ("{ Size, Fs } @ 3", "must be from 1 to 2"),
        ("More: <Sizes>", "did you mean `Size`?"),
        (
            "\x1b[32m# in colour, too",
            "line 3, column 1: a model is plain UTF-8 text",
        ),
        ("SIZE: 3", "declared twice"),
        ("Bad: ~a", "needs a value that is not negative"),
        ("$Result: ok, error", "result parameters"),
        ("Own @ 3: a, b", "own strength"),
    ] {
        assert_refused(&format!("Size: 1, 2\nFs: FAT, NTFS\n{line}"), expected);
    }
    assert_refused("# nothing\n", "no parameters");
}

#[test]
fn input_past_the_limits_is_refused() {
    assert_refused(
        &format!("A: 1\n{}[A] = 1;", "(".repeat(100_000)),
        "over the limit of 100 deep",
    );
    assert_refused(
        &format!("A: 1\n{}[A] = 1;", "NOT ".repeat(100_000)),
        "over the limit of 100 deep",
    );
    assert_refused(&format!("A: {}", "x".repeat(1001)), "1000 bytes");
    assert_refused(
        &format!("A: 1\n{}", "{A} @ 1\n".repeat(1001)),
        "line 1002, column 7: the model is over",
    );
    let values: Vec<String> = (0..1000).map(|n| n.to_string()).collect();
    assert_refused(
        &format!("A: {}\nB: {}", values.join(","), "<A>,".repeat(1000)),
        "values in all",
    );
}
