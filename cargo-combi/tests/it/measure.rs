//! `cargo combi measure`.

use crate::folder::Folder;
use crate::generate::MODEL;

#[test]
fn it_counts_and_names_what_is_missing() {
    let folder = Folder::with(&[("rows.tsv", "f1\tf0\n0\t0\n1\t0\n1\t1\n1\t1\n")]);
    let run = folder.run("measure --levels 2,2 rows.tsv").exits(0);
    assert_eq!(
        run.stdout,
        "4 rows cover 3 of 4 pairs (75%)\nmissing pairs:\n  f0=1 f1=0\n"
    );
    folder
        .run("measure --levels 2,2 rows.tsv --min-coverage 75")
        .exits(0);
    folder
        .run("measure --levels 2,2 rows.tsv --min-coverage 75.01")
        .exits(1);
}

#[test]
fn an_invalid_row_covers_nothing() {
    let folder = Folder::with(&[
        ("m.txt", MODEL),
        ("rows.csv", "Os,Db,Rust\nmac,pg,stable\nwindows,pg,1.70\n"),
    ]);
    let run = folder
        .run("measure m.txt --missing 0 rows.csv")
        .exits(0)
        .says("rows.csv:3:1")
        .says("m.txt:4:1");
    assert!(
        run.stdout.starts_with("1 valid row covers 3 of 15 pairs"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_star_earns_nothing_and_the_other_cells_count() {
    let model = "A: 1, 2\nB: x, y\nC: p, ~bad\nIF [A] = 2 THEN [B] = \"y\";";
    // The rows hold A-C of 2, A-B and then only the pairs of `bad`, and nothing valid.
    let rows = "A,B,C\n2,*,p\n1,x,*\n1,y,bad\n2,x,*\n";
    let folder = Folder::with(&[("m.txt", model), ("rows.csv", rows)]);
    let run = folder
        .run("measure m.txt rows.csv --min-coverage 50")
        .exits(1)
        .says("rows.csv:5:1");
    assert!(
        run.stdout.starts_with("3 valid rows cover 4 of 11 pairs"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("  B=y C=p\n") && run.stdout.contains("  A=1 B=y\n"));
}

#[test]
fn a_minimum_applies_to_each_group() {
    let model = "A: 0, 1\nB: 0, 1\nC: 0, 1\n{A, B, C} @ 3";
    let folder = Folder::with(&[
        ("m.txt", model),
        ("rows.csv", "A,B,C\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"),
    ]);
    let run = folder
        .run("measure m.txt rows.csv --min-coverage 100")
        .exits(1);
    assert!(
        run.stdout.contains("12 of 12 pairs")
            && run.stdout.contains("group A, B, C: 4 of 8 triples")
    );
}

#[test]
fn what_generate_writes_measures_as_complete() {
    let folder = Folder::with(&[(
        "m.txt",
        "A: =1+1 | -x, \"q\", ~bad | worse\nB: a;b, 1.1, 1.10\nC: 1, 2",
    )]);
    for file in ["plan.csv", "plan.tsv"] {
        folder
            .run(&format!("generate m.txt --output {file}"))
            .exits(0);
        folder
            .run(&format!("measure m.txt {file} --min-coverage 100"))
            .exits(0);
    }
}

#[test]
fn a_suite_with_no_rows_or_an_unknown_value_is_bad_input() {
    let folder = Folder::with(&[
        ("m.txt", MODEL),
        ("empty", ""),
        ("rows.csv", "Os,Db,Rust\nlinus,pg,stable"),
    ]);
    folder
        .run("measure m.txt empty")
        .exits(2)
        .says("holds no rows");
    folder
        .run("measure m.txt rows.csv")
        .exits(2)
        .says("rows.csv:2:1")
        .says("did you mean `linux`?");
}
