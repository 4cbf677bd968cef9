use cargo_combi::models::{read_casa_constraints, read_levels};

use super::{allowed, assert_refused, read};

#[test]
fn values_are_numbered_across_factors_and_zero_has_a_sign() {
    let with = |text| allowed(&read_casa_constraints(read("2\n2\n2 3\n"), text).unwrap());
    assert_eq!(with("1 2 - 0 - 4"), ["0 0", "0 1", "1 0", "1 1", "1 2"]);
    assert_eq!(with("\u{feff}2\r\n1 -0\r\n2 + 2 +3\r\n"), ["1 0", "1 1"]);
}

#[test]
fn the_strength_comes_from_the_file() {
    assert_eq!(read("3 4 2 2 2 2").model.strength(), 3);
}

#[test]
fn counts_and_ranges_are_checked() {
    assert_refused("2 3 2 2", "expected the sizes of 3 factors, not of 2");
    assert_refused("2 2 2 2 2", "line 1, column 9: expected the file to end");
    assert_refused("2 2 2 0", "must be at least 1");
    assert_refused("7 2 2 2", "starts with its strength");
    assert_refused("2 99999999999 2 4000000000", "values in all");
    for (text, expected) in [
        (
            "1 1 - 4",
            "line 1, column 7: the model's values are numbered from 0 to 3",
        ),
        ("", "expected the number of clauses"),
        ("2 1 - 0", "expected 2 clauses, not 1"),
        ("1 99999999999999 - 0", "expected `+` or `-`"),
        (
            "1 1 - 0 1 - 1",
            "expected the file to end after its 1 clause",
        ),
    ] {
        let error = read_casa_constraints(read("2 2 2 2"), text)
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn levels_repeat_by_their_exponents() {
    assert_eq!(
        read_levels(" 2^3  5, 3^1").unwrap().model.levels(),
        [2, 2, 2, 5, 3]
    );
    for bad in [
        "",
        "0",
        "2^0",
        "2^",
        "^2",
        "-2",
        "2.5",
        "2^99999999999",
        "2^2^2",
    ] {
        assert!(read_levels(bad).is_err(), "{bad}");
    }
}
