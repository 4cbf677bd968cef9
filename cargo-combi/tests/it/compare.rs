//! `cargo combi compare`.

use combi_core::Algorithm;

use crate::folder::Folder;

/// The figures on an algorithm's line of the table.
fn figures<'a>(table: &'a str, algorithm: &str) -> Vec<&'a str> {
    let mut lines = table
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines
        .find(|words| words.first() == Some(&algorithm))
        .unwrap()
        .split_off(1)
}

#[test]
fn every_algorithm_gets_a_line_and_a_box_at_every_budget() {
    // Of the signs that SVG must escape, Windows allows only `&` in the name of a file.
    let folder = Folder::with(&[("a&b.txt", "os: linux, mac\ncpu: x86, arm\ntls: on, off\n")]);
    let finished = folder.run("compare a&b.txt --budgets 1,complete --runs 3");
    let finished = finished.exits(0).says("combi-compare.svg");
    assert!(finished.stdout.starts_with("12 pairs, 3 runs"));

    let plot = folder.read("combi-compare.svg");
    assert!(plot.contains("<title>a&amp;b.txt: 12 pairs, 3 runs</title>"));
    assert_eq!(
        plot.matches("<g stroke=").count(),
        2 * Algorithm::NAMES.len()
    );
    for name in Algorithm::NAMES {
        // Any one row holds 3 of the 12 pairs.
        assert_eq!(figures(&finished.stdout, name)[0], "9.0");
        assert!(plot.contains(&format!(">{name}</text>")));
    }
    assert_eq!(figures(&finished.stdout, "auto")[2], "4.0");
}

#[test]
fn the_pool_can_be_set() {
    let missing = |pool: &str| {
        let command =
            format!("compare --levels 3^4 --budgets 9 --algorithms greedy_bca --no-plot {pool}");
        figures(&Folder::with(&[]).run(&command).stdout, "greedy_bca")[0]
            .parse::<f64>()
            .unwrap()
    };
    assert_eq!(missing("--pool 1"), 48.0);
    assert!(missing("--delta 1e-300") < 10.0);
}

#[test]
fn an_algorithm_that_refuses_leaves_the_others_standing() {
    let folder = Folder::with(&[]);
    let command = "compare --levels 2^3 --budgets 2 --pool 999999999999 -o out/plot.svg --algorithms greedy_bca";
    folder.run(command).exits(2).says("no algorithm could plan");

    let finished = folder.run(&format!("{command},dda"));
    let finished = finished
        .exits(0)
        .says("greedy_bca at budget 2: this algorithm would take");
    assert_eq!(figures(&finished.stdout, "greedy_bca"), ["-", "-"]);
    assert_eq!(figures(&finished.stdout, "dda")[0], "6.0");
    assert!(folder.read("out/plot.svg").contains("no plan"));
}

#[test]
fn bad_arguments_say_what_is_expected() {
    for (arguments, advice) in [
        ("--budgets 10,0", "from 1 up"),
        ("--runs 0", "--runs"),
        ("--algorithms atg", "aetg"),
        ("--delta 1", "between 0 and 1"),
        ("--delta NaN", "between 0 and 1"),
        ("--pool 0", "from 1 up"),
        ("--pool 9 --delta 0.5", "cannot be used with"),
    ] {
        let command = format!("compare --levels 2^3 {arguments}");
        Folder::with(&[]).run(&command).exits(2).says(advice);
    }
}
