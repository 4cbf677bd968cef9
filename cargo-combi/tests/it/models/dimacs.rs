use cargo_combi::models::Format;

use super::{allowed, assert_refused, read, resaved};

pub(super) const SAMPLE: &str = "c 2 clauses follow
c 2 Tls
c 1 Net stack
p cnf 3 2
-2 1 0 2
c in the middle of a clause
  -3 0
";

#[test]
fn variables_are_factors_in_the_order_of_their_numbers() {
    let file = read(SAMPLE);
    assert_eq!(file.format, Format::Dimacs);
    assert_eq!(file.names.factors(), ["Net stack", "Tls", "x3"]);
    assert_eq!(allowed(&file), ["0 0 0", "1 0 0", "1 1 0", "1 1 1"]);
    assert_eq!(&SAMPLE[file.constraints[0].clone()], "-2 1");
    let satlib = read(&format!("{SAMPLE}%\n0\n"));
    for other in resaved(SAMPLE)
        .map(|text| read(&text))
        .iter()
        .chain([&satlib])
    {
        assert_eq!((&other.model, &other.names), (&file.model, &file.names));
    }
}

#[test]
fn a_type_is_no_part_of_a_name_and_a_remark_is_no_name() {
    for (comments, expected) in [
        ("c 1 NET bool\nc 2 variables and 1 clause", ["NET", "x2"]),
        ("c 1 HZ nonbool 250\nc 2 A choice_bool", ["HZ", "A"]),
        ("c 2 variables\nc 1 clause", ["x1", "x2"]),
        ("c 2 Variables, 1 Clause\nc 1 A tristate", ["A", "x2"]),
        ("c 2 boolean variables\nc 1 January 2020", ["x1", "x2"]),
        ("c 2 Boolean Variables", ["x1", "x2"]),
        ("c 1 A BOOL\nc 2 Query String", ["A", "Query String"]),
        ("c 1: A (bool)\nc 2 = B # a remark", ["A", "B"]),
        ("c 1 ------\nc 2 # a remark", ["x1", "x2"]),
        ("c 1 solution is known\nc 1 A", ["A", "x2"]),
        (
            "c 1 \"net stack\"\nc 2 Variables",
            ["net stack", "Variables"],
        ),
        ("c 1 net stack\nc 2 Level 2", ["net stack", "Level 2"]),
    ] {
        let file = read(&format!("{comments}\np cnf 2 1\n1 2 0"));
        assert_eq!(file.names.factors(), expected, "{comments}");
    }
}

#[test]
fn a_repeated_name_and_an_unfinished_clause_get_notes() {
    let file = read("c 1 A\nc 2$ A\np cnf 2 1\n1 2");
    assert_eq!(file.names.factors(), ["A", "A#2"]);
    assert_eq!((allowed(&file).len(), file.notes.len()), (3, 2));
}

#[test]
fn a_pict_parameter_may_be_called_c_or_p() {
    assert_eq!(read("c : 1, 2\np : cnf, dnf").format, Format::Pict);
}

#[test]
fn mistakes_are_refused_at_their_place() {
    for (text, expected) in [
        ("p cnf 2", "line 1, column 1: expected `p cnf` and"),
        ("p cnf 0 0", "must be at least 1"),
        (
            "p cnf 2 1\n1 -3 0",
            "line 2, column 3: expected a variable from 1 to 2",
        ),
        ("p cnf 2 1\n1 x 0", "found `x`"),
        ("p cnf 2 2\n1 0", "promises 2 clauses, but the file has 1"),
        (
            "p cnf 2 1\n1 0 2 0",
            "promises 1 clause, but the file has 2",
        ),
        ("p cnf 4000000000 0", "over the limit"),
    ] {
        assert_refused(text, expected);
    }
}
