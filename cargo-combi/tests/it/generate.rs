//! `cargo combi generate`.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::folder::Folder;

pub(crate) const MODEL: &str = r#"Os: linux, mac, windows
Db: pg, sqlite
Rust: 1.70, stable
IF [Os] = "windows" THEN [Db] = "sqlite";
"#;

fn rows(tsv: &str) -> Vec<Vec<&str>> {
    tsv.lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect()
}

/// Counts pairs from the printed text alone.
fn pairs(rows: &[Vec<&str>]) -> usize {
    let mut pairs = BTreeSet::new();
    for row in rows {
        for second in 0..row.len() {
            pairs.extend((0..second).map(|first| (first, row[first], second, row[second])));
        }
    }
    pairs.len()
}

#[test]
fn levels_give_numbered_rows_and_a_true_summary() {
    let run = Folder::with(&[]).run("generate --levels 3^4").exits(0);
    assert!(run.stdout.starts_with("f0\tf1\tf2\tf3\n"));
    assert_eq!(
        (rows(&run.stdout).len(), pairs(&rows(&run.stdout))),
        (9, 54)
    );
    run.says("9 rows cover 54 of 54 pairs (100%)")
        .says("also 36 of 108 triples");
}

#[test]
fn a_shortfall_gives_the_bound_and_the_complete_budget() {
    let folder = Folder::with(&[]);
    let run = folder.run("generate --levels 12,12,2 --budget 25").exits(0);
    assert_eq!(pairs(&rows(&run.stdout)), 73);
    run.says("73 of 192 pairs (38%); the most possible")
        .says("144 rows would be complete");
    folder
        .run("generate --levels 32,6 --budget 31")
        .says("never used: f0=");
}

#[test]
fn casa_constraints_apply_only_when_named() {
    let folder = Folder::with(&[
        ("m.model", "2 3 2 2 2"),
        ("m.constraints", "2  2 - 0 - 4  2 - 3 - 5"),
    ]);
    let run = folder
        .run("generate m.model --constraints m.constraints")
        .exits(0);
    assert_eq!(pairs(&rows(&run.stdout)), 9);
    run.says("9 of 9 pairs");
    folder
        .run("generate m.model")
        .says("12 of 12 pairs")
        .says("m.constraints applies only if");
}

#[test]
fn rounds_add_up() {
    let folder = Folder::with(&[]);
    let round = |round| {
        folder
            .run(&format!(
                "generate --levels 6,6,2 --budget 10 --round {round}"
            ))
            .stdout
    };
    let outputs = [0, 1, 2, 3].map(round);
    assert_eq!(
        pairs(&outputs.iter().flat_map(|tsv| rows(tsv)).collect::<Vec<_>>()),
        60
    );
}

#[test]
fn negative_values_leave_the_positive_pairs_to_positive_rows() {
    let folder = Folder::with(&[("m.txt", "A: 1, 2, ~x\nB: 1, 2, ~y\nC: 1, 2, 3")]);
    let run = folder.run("generate m.txt").exits(0);
    let negatives = |row: &Vec<&str>| row.iter().filter(|value| value.starts_with('~')).count();
    let mut rows = rows(&run.stdout);
    assert_eq!(
        (rows.iter().map(negatives).max(), pairs(&rows)),
        (Some(1), 26)
    );
    rows.retain(|row| negatives(row) == 0);
    assert_eq!(pairs(&rows), 16);
}

#[test]
fn pins_run_and_a_forbidden_one_is_shown_with_its_constraint() {
    let folder = Folder::with(&[("m.txt", MODEL), ("pins.csv", "os;rust\nMac;1,7\n")]);
    let run = folder
        .run("generate m.txt --budget 1 --pin pins.csv")
        .exits(0);
    assert!(matches!(rows(&run.stdout)[0][..], ["mac", _, "1.70"]));
    folder.write("pins.csv", "Os,Db\nmac,pg\nwindows,pg\n");
    folder
        .run("generate m.txt --pin pins.csv")
        .exits(2)
        .says("pins.csv:3:1")
        .says("m.txt:4:1");
}

#[test]
fn an_acts_test_set_is_pinned() {
    let model = "[Parameter]\nA (int): 1, 2, 3\nB (int): 1, 2, 3\n[Test Set]\n3,2\n";
    assert_eq!(
        Folder::with(&[("m", model)])
            .run("generate m --budget 1")
            .stdout,
        "A\tB\n3\t2\n"
    );
}

#[test]
fn only_candidates_are_chosen() {
    let candidates = "Os,Db,Rust\nlinux,pg,stable\nlinux,pg,1.70\nmac,sqlite,1.70\n";
    let folder = Folder::with(&[("m.txt", MODEL), ("c.csv", candidates)]);
    let run = folder
        .run("generate m.txt --candidates c.csv --budget 2 --format csv")
        .exits(0);
    assert!(run.stdout.lines().all(|line| candidates.contains(line)));
    run.says("6 of 15 pairs");
}

#[test]
fn kept_rows_survive_a_new_factor() {
    let folder = Folder::with(&[("m.txt", MODEL)]);
    folder
        .run("generate m.txt --budget 8 --output plan.csv")
        .exits(0);
    let before = folder.read("plan.csv");
    folder.write("m.txt", &MODEL.replace("IF", "Tls: on, off\nIF"));
    folder
        .run("generate m.txt --budget 8 --keep plan.csv --output plan.csv")
        .says("kept 8 rows, changed 0");
    let after = folder.read("plan.csv");
    assert!(
        after
            .lines()
            .map(|line| line.rsplit_once(',').unwrap().0)
            .eq(before.lines())
    );
}

#[test]
fn a_kept_file_keeps_its_title_and_other_columns() {
    let plan =
        "Nightly\r\nId;Os;Owner;Db;Rust\r\n1;mac;\"a;b\";sqlite;stable\r\n2;linux;cy;pg;1,7\r\n";
    let folder = Folder::with(&[("m.txt", MODEL), ("plan.csv", plan)]);
    let command = "generate m.txt --budget 2 --keep plan.csv --output ./plan.csv";
    folder.run(command).exits(0);
    assert_eq!(folder.read("plan.csv"), plan);

    folder.write("m.txt", &MODEL.replace("linux", "bsd"));
    folder
        .run(command)
        .exits(0)
        .says("their rows change or go: `2`, `cy`");
    let after = folder.read("plan.csv");
    let staying = "Nightly\nId;Os;Owner;Db;Rust\n1;mac;\"a;b\";sqlite;stable\n;";
    assert!(
        after.starts_with(staying) && !after.contains("cy"),
        "{after}"
    );
}

#[test]
fn no_output_overwrites_a_model_or_an_input() {
    let files = [
        ("m.txt", MODEL),
        ("other.txt", MODEL),
        ("rows.csv", "Os,Db,Rust\nmac,pg,stable\n"),
        ("c", "0"),
    ];
    let folder = Folder::with(&files);
    std::fs::hard_link(folder.path("rows.csv"), folder.path("hard")).unwrap();
    let mut commands = vec![
        "generate m.txt --output m.txt",
        "generate m.txt --output new/../m.txt",
        "generate m.txt --output other.txt",
        "generate m.txt --pin rows.csv --output hard",
        "generate m.txt --candidates rows.csv --output rows.csv",
        "generate m.txt --keep rows.csv --output rows.csv --format json",
        "generate --levels 2,2 --constraints c --output c",
        "compare m.txt --output m.txt",
    ];
    // Making a symbolic link takes a privilege on Windows.
    if cfg!(unix) {
        #[cfg(unix)]
        std::os::unix::fs::symlink("rows.csv", folder.path("soft")).unwrap();
        commands.push("generate m.txt --pin soft --output rows.csv");
    }
    for command in commands {
        folder.run(command).exits(2).says("refusing to");
    }
    for (name, text) in files {
        assert_eq!(folder.read(name), text);
    }
    folder.run("generate m.txt --output rows.csv").exits(0);
}

#[test]
fn a_byte_order_mark_is_honoured_and_a_bad_byte_has_its_line() {
    let folder = Folder::with(&[]);
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let write = |name, bytes: &[u8]| std::fs::write(folder.path(name), bytes).unwrap();
    write("m.txt", &utf16("Größe: ä, 日本\r\n", u16::to_le_bytes));
    write("pins.txt", &utf16("Größe\r\n日本\r\n", u16::to_be_bytes));
    let run = folder
        .run("generate m.txt --pin pins.txt --budget 1")
        .exits(0);
    assert_eq!(run.stdout, "Größe\n日本\n");
    write("m.txt", b"A: 1\nB: caf\xe9");
    folder
        .run("generate m.txt")
        .exits(2)
        .says("m.txt:2:7")
        .says("save the file as UTF-8");
}

#[test]
fn what_may_surprise_gets_a_note() {
    let folder = Folder::with(&[("m.txt", "Tls: true, false"), ("c.csv", "Tls\ntrue\n")]);
    folder
        .run("generate m.txt --format github")
        .says("`if: matrix.Tls != 'false'`");
    folder
        .run("generate m.txt --candidates c.csv --algorithm ipog")
        .says("`--algorithm ipog` is ignored");
}

#[test]
fn json_and_github_keep_values_as_text() {
    let folder = Folder::with(&[("m.txt", "Rust version: 1.70\nQuote: \"q\\\n")]);
    let parsed = |format| {
        let run = folder
            .run(&format!("generate m.txt --format {format}"))
            .exits(0);
        serde_json::from_str::<Value>(&run.stdout).unwrap()
    };
    assert_eq!(
        parsed("json"),
        json!([{"Rust version": "1.70", "Quote": "\"q\\"}])
    );
    assert_eq!(
        parsed("github"),
        json!({"include": [{"Rust_version": "1.70", "Quote": "\"q\\"}]})
    );
}

#[test]
fn a_matrix_that_github_would_refuse_is_refused() {
    let folder = Folder::with(&[("m.txt", "a b: 1\nA_B: 2")]);
    folder
        .run("generate --levels 16,16 --format github")
        .exits(0);
    let run = folder
        .run("generate --levels 257 --format github")
        .exits(2)
        .says("256");
    assert_eq!(run.stdout, "");
    folder
        .run("generate m.txt --format github")
        .exits(2)
        .says("rename one");
}

#[test]
fn errors_show_the_file_line_and_column() {
    let misspelt = format!(
        "\u{feff}{}",
        MODEL
            .replace("\"sqlite\"", "\"sqlit\"")
            .replace('\n', "\r\n")
    );
    let folder = Folder::with(&[
        ("m.txt", &misspelt),
        ("none.txt", "A: 1, 2\n[A] = 1;\n[A] > 0;\n[A] = 2;"),
    ]);
    folder
        .run("generate m.txt")
        .exits(2)
        .says("m.txt:4:33")
        .says("did you mean `sqlite`?");
    let run = folder
        .run("generate none.txt")
        .exits(2)
        .says("none.txt:2:1")
        .says("none.txt:4:1");
    assert!(!run.stderr.contains("none.txt:3"));
    folder
        .run("generate absent.txt")
        .exits(2)
        .says("cannot read absent.txt");
    folder
        .run("generate m.txt --levels 2")
        .exits(2)
        .says("not both");
    folder
        .run("generate --levels 9^900 --strength 6")
        .exits(2)
        .says("lower the strength");
    folder.write("huge.txt", &"#".repeat(17 << 20));
    folder.run("generate huge.txt").exits(2).says("16 MiB");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_plan_so_far() {
    use std::process::Command;
    use std::time::Duration;

    let folder = Folder::with(&[]);
    let interrupt_after = |wait| {
        let mut command = folder.command("generate --levels 6^12 --effort thorough");
        let child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(wait));
        Command::new("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap();
        // On a busy machine the signal may come before the command listens for it.
        Some(child.wait_with_output().unwrap()).filter(|output| output.status.success())
    };
    let output = [300, 1000, 3000]
        .into_iter()
        .find_map(interrupt_after)
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(stderr.contains("interrupted"), "{stderr}");
    assert!(
        stderr.contains(&format!("cover {} of 2376 pairs", pairs(&rows(&stdout)))),
        "{stderr}"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("generate --levels 2^3");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        command
            .stdout(writer)
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
}

/// Windows gives the main thread 1 MB. Here `ulimit` gives it less still, as Windows's frames are larger.
#[test]
#[cfg(unix)]
fn the_deepest_constraints_are_read_whatever_the_main_thread_s_stack() {
    let nested = |inner: &str| format!("{}{inner}{}", "(".repeat(97), ")".repeat(97));
    let acts = "[Parameter]\nA (int) : 1, 2\nB (int) : 1, 2\n[Constraint]\n";
    let pict = "A: 1, 2\nB: 1, 2\n";
    for model in [
        format!("{acts}{}", nested("A = 1")),
        format!("{pict}{};", nested("[A] = 1")),
        format!("{pict}{} = 1;", nested("[A]")),
    ] {
        let folder = Folder::with(&[("model.txt", &model)]);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"ulimit -s 256 && exec "$0" generate "$1""#]);
        shell.arg(env!("CARGO_BIN_EXE_cargo-combi"));
        crate::run::Finished::of(shell.arg(folder.path("model.txt")))
            .exits(0)
            .says("2 of 2 pairs");
    }
}
