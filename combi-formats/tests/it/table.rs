//! Reading and writing row tables.

use combi_core::Cell;
use combi_formats::Names;
use combi_formats::table::{self, Reading};

use crate::names::names;

fn shop() -> Names {
    names(&[
        ("db", &["pg", "sqlite"]),
        ("tls", &["false", "true"]),
        ("pool", &["1", "8"]),
    ])
}

fn error(text: &str, reading: Reading) -> String {
    table::read(text, &shop(), reading).unwrap_err().to_string()
}

#[test]
fn a_conflict_is_refused_wherever_it_stands_and_a_label_like_its_marker_is_not() {
    let labels = |all: &[&str]| all.iter().map(ToString::to_string).collect();
    let names = Names::new(vec![
        ("a".into(), labels(&["x", "<<<<<<< HEAD"])),
        ("b".into(), labels(&["y", "z"])),
    ]);
    let read = |text: &str| table::read(text, &names, Reading::Kept);
    assert_eq!(
        read("a,b\n<<<<<<< HEAD,z\n").unwrap().whole_rows(),
        [[1, 1]]
    );
    for text in [
        "a,b\n<<<<<<< HEAD\nx,y\n=======\nx,z\n>>>>>>> topic\n",
        "<<<<<<< ours\r\na,b\r\nx,y\r\n=======\r\nb,a\r\nz,x\r\n>>>>>>> theirs\r\n",
    ] {
        let message = read(text).unwrap_err().message;
        assert!(message.contains("merge conflict"), "{message}");
    }
}

#[test]
fn rows_whose_labels_were_all_renamed_count_as_changed() {
    let names = Names::numbered(&[2, 2]);
    let table = table::read("f0,f1\nIn,0\nOut,1\nIn,gone\n", &names, Reading::Kept).unwrap();
    let unknown: Vec<_> = table
        .unknown_labels
        .iter()
        .map(|it| (it.0, &*it.1))
        .collect();
    assert_eq!(unknown, [(0, "In"), (0, "Out"), (1, "gone")]);
    let by_planner = combi_core::Kept {
        unchanged: 2,
        ..Default::default()
    };
    let kept = table.recount(by_planner);
    assert_eq!((kept.unchanged, kept.changed, kept.dropped), (0, 2, 1));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "db,tls,pool\npg,true,8\nsqlite,false,1\n",
        "db;tls;pool\r\npg;true;8\r\nsqlite;false;1",
        "\u{feff}db\ttls\tpool\rpg\ttrue\t8\rsqlite\tfalse\t1\r",
        "POOL, Db, TLS \n8, PG, TRUE \n1, \"sqlite\", FALSE\n",
        "Runs, by db\nsep=;\n;;\ndb;tls;pool\n\npg;true;8\n;;\nsqlite;false;1\n\n",
        ",id,db,tls,pool,\n0,a,pg,true,8.0,\n1,b,sqlite,false,1.0,\n",
        "\"db\",\"tls\",\"pool\"\n\"pg\",\"true\",\"8\"\ndb,tls,pool\nsqlite,false,1\n",
    ] {
        let table = table::read(text, &shop(), Reading::Whole).expect(text);
        assert_eq!(table.whole_rows(), [[0, 1, 1], [1, 0, 0]], "{text}");
    }
}

#[test]
fn errors_give_the_place_and_the_nearest_name() {
    for (text, expected) in [
        (
            "db,tls,pool\r\n\r\npg,ture,8",
            "line 3, column 4: `tls` has no value `ture`; did you mean `true`?",
        ),
        (
            "db,tsl,pool\n",
            "line 1, column 4: there is no factor `tsl`; did you mean `tls`?",
        ),
        (
            "db,pool\n",
            "line 1, column 1: the header has no column for `tls`",
        ),
        (
            "db,tls,DB,pool\n",
            "line 1, column 8: the column `DB` is there twice",
        ),
        (
            "db,tls,pool\npg,true\n",
            "line 2, column 8: this row has no value for `pool`",
        ),
        (
            "db,tls,pool\npg,true,8,9\n",
            "line 2, column 11: this cell has no column",
        ),
        (
            "pg,true,8\n",
            "line 1, column 1: expected a header that names `db`, `tls`, `pool`",
        ),
    ] {
        let error = error(text, Reading::Whole);
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn partial_rows_leave_factors_open_but_allow_no_stray_column() {
    let table = table::read("pool\tdb\n8\t\n*\tpg\n1\n", &shop(), Reading::Partial).unwrap();
    assert_eq!(
        table.rows,
        [[Cell::new(2, 1)], [Cell::new(0, 0)], [Cell::new(2, 0)]]
    );
    assert!(error("db,security\npg,true\n", Reading::Partial).contains("no factor `security`"));
}

#[test]
fn kept_rows_lose_only_what_the_model_lost() {
    let table = table::read(
        "db,os,pool\nmysql,mac,8\npg,mac,1\n",
        &shop(),
        Reading::Kept,
    )
    .unwrap();
    assert_eq!(
        table.rows,
        [
            vec![Cell::new(2, 1)],
            vec![Cell::new(0, 0), Cell::new(2, 0)]
        ]
    );
    assert_eq!(
        (table.ignored_columns, table.dropped_values),
        (vec!["os".to_owned()], 1)
    );
}

#[test]
fn a_stray_quotation_mark_swallows_no_rows() {
    let unclosed = "this quotation mark is not closed";
    assert!(error("db,pool\n\"pg,1\nsqlite,8\n", Reading::Kept).contains(unclosed));
    let in_a_note = "db,tls,pool,note\npg,true,8,\"slow\nsqlite,false,1,\n";
    assert!(error(in_a_note, Reading::Whole).contains(unclosed));
}

#[test]
fn a_suite_may_leave_a_value_open_with_a_star_only() {
    let table = table::read("db,tls,pool\npg,*,8\n", &shop(), Reading::Suite).unwrap();
    assert_eq!(table.rows, [[Cell::new(0, 0), Cell::new(2, 1)]]);
    assert!(error("db,tls,pool\npg,,8\n", Reading::Suite).contains("no value for `tls`"));
    assert!(error("db,pool\npg,8\n", Reading::Suite).contains("no column for `tls`"));
}

#[test]
fn an_ambiguous_number_is_an_error_even_in_kept_rows() {
    let names = names(&[("n", &["1", "1000"])]);
    for reading in [Reading::Whole, Reading::Kept] {
        let error = table::read("n\n1.000\n", &names, reading).unwrap_err();
        assert!(error.message.contains("any of `1`, `1000`"), "{error}");
    }
}

#[test]
fn between_tabs_a_label_in_quotation_marks_may_be_quoted_or_not() {
    let names = names(&[("a", &["\"q\"", "\"open"]), ("b", &["q", "\"q\""])]);
    let text = "a\tb\r\n\"open\t\"q\"\r\n\"\"\"q\"\"\"\tq\r\n\"q\"\t\"q\"";
    let table = table::read(text, &names, Reading::Whole).unwrap();
    assert_eq!(table.whole_rows(), [[1, 1], [0, 0], [0, 1]]);
}

#[test]
fn utf16_without_its_mark_is_told_the_remedy() {
    let text: String = "db,tls,pool\n".chars().flat_map(|c| [c, '\0']).collect();
    assert!(error(&text, Reading::Whole).contains("save the file as UTF-8"));
}

#[test]
fn no_cell_of_another_column_is_forgotten() {
    let text = "db,note,pool\npg,fast,1\n,to do,\nmysql,old,8\n";
    let table = table::read(text, &shop(), Reading::Kept).unwrap();
    let note = &table.layout.other_columns[0];
    assert_eq!(note.cells, [(0, "fast".to_owned()), (1, "old".to_owned())]);
    assert_eq!((note.position, table.outdated_rows), (1, vec![1]));
    assert_eq!(table.layout.stray_cells, ["to do"]);
}

#[test]
fn a_file_that_is_not_utf8_gets_its_line_and_the_remedy() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("latin-1.csv");
    std::fs::write(&path, b"db\r\ncaf\xe9\r\n").unwrap();
    let error = combi_formats::read_file(&path).unwrap_err().to_string();
    assert!(
        error.starts_with("line 2 ") && error.contains("save the file as UTF-8"),
        "{error}"
    );
}
