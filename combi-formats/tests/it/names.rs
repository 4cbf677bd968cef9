//! Looking up names, and suggesting the nearest.

use combi_core::{Cell, Coverage};
use combi_formats::text::wording;
use combi_formats::{Names, nearest};

pub(crate) fn names(factors: &[(&str, &[&str])]) -> Names {
    let owned = |labels: &[&str]| labels.iter().map(ToString::to_string).collect();
    Names::new(
        factors
            .iter()
            .map(|(name, labels)| (name.to_string(), owned(labels)))
            .collect(),
    )
}

#[test]
fn an_exact_label_wins_and_a_loose_one_must_be_unique() {
    let names = names(&[("mode", &["ab", "AB", "Fast"])]);
    assert_eq!(names.find_value(0, "AB"), Ok(1));
    assert_eq!(names.find_value(0, " AB "), Ok(1));
    assert_eq!(names.find_value(0, "FAST"), Ok(2));
    let error = names.find_value(0, "Ab").unwrap_err().to_string();
    assert_eq!(
        error,
        "`mode` has no value `Ab`; it is ambiguous, and could be any of `ab`, `AB`"
    );
}

#[test]
fn numbers_are_found_however_a_spreadsheet_spelt_them() {
    let names = names(&[(
        "n",
        &["1.70", "007", "4096", "1", "1000", "18446744073709551615"],
    )]);
    for (written, value) in [
        ("1.7", 0),
        ("1,70", 0),
        ("7", 1),
        ("4,096", 2),
        ("4096.0", 2),
        ("4.096", 2),
        ("4.096,00", 2),
        ("4\u{a0}096", 2),
        ("4.096E+03", 2),
    ] {
        assert_eq!(names.find_value(0, written), Ok(value), "{written}");
    }
    assert!(names.find_value(0, "1,000").is_err(), "it may be 1 or 1000");
    assert!(names.find_value(0, "18446744073709551614").is_err());
    assert!(names.find_value(0, "1.000").is_err(), "it may be 1 or 1000");
    assert!(names.find_value(0, "0.007").is_err());
    assert!(names.find_value(0, "-7").is_err());
}

#[test]
fn a_difference_that_cannot_be_seen_is_spelt_out() {
    let error = names(&[("who", &["Zoë"])])
        .find_value(0, "Zoe\u{308}")
        .unwrap_err();
    assert!(
        error.to_string().contains(r"no value `Zoe\u{308}`"),
        "{error}"
    );
}

#[test]
fn a_label_that_is_not_one_word_is_quoted() {
    let names = names(&[("a", &["x y"]), ("b", &[""]), ("c", &["k=v"])]);
    assert_eq!(names.row(&[0, 0, 0]), r#"a="x y" b="" c=k=v"#);
    for (factor, word) in [r#"a="x y""#, r#"b="""#, "c=k=v"].into_iter().enumerate() {
        assert_eq!(names.find_cell(word), Ok(Cell::new(factor, 0)));
    }
}

#[test]
fn the_nearest_name_is_close_or_absent() {
    let known = ["codec", "dictionary", "page", "x"];
    assert_eq!(nearest("pgae", &known), Some("page"));
    assert_eq!(nearest("dict", &known), Some("dictionary"));
    assert_eq!(nearest("CODEC", &known), Some("codec"));
    assert_eq!(nearest("y", &known), None);
    assert_eq!(nearest("", &known), None);
}

#[test]
fn coverage_rounds_down() {
    let words = |strength, covered, feasible| {
        wording::coverage(Coverage {
            strength,
            covered,
            feasible,
        })
    };
    assert_eq!(words(2, 82_769, 82_770), "82769 of 82770 pairs (99.9%)");
    assert_eq!(words(1, 2, 3), "2 of 3 values (66.6%)");
    assert_eq!(words(4, 16, 16), "16 of 16 4-tuples (100%)");
}
