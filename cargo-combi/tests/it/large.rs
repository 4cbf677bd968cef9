//! Reports on hundreds of functions, from records that are written directly.

use std::fs;
use std::path::Path;
use std::time::Duration;

use combi_core::Model;
use combi_formats::Names;
use combi_formats::records::store::{Destination, Recorder};
use combi_formats::records::{Declared, Event, Manifest, Outcome, PlanRecord, RowKey, RowResult};
use tempfile::TempDir;

use crate::run::{Finished, combi};

/// A run of `functions` with 16 rows each. Those from `first_failing` on fail in all but one row.
pub(crate) fn run_of(functions: usize, first_failing: usize) -> TempDir {
    let directory = TempDir::new().unwrap();
    let mut recorder = Recorder::open(&Destination {
        directory: directory.path().to_owned(),
        name: Some("large".to_owned()),
        package: None,
    })
    .unwrap();
    let labels = || (0..4).map(|value| format!("v{value}")).collect();
    let names = Names::new(vec![("a".into(), labels()), ("b".into(), labels())]);
    let mut plan = PlanRecord::without_rows(names, Model::new([4, 4]));
    plan.rows = (0..16).map(|row| vec![row / 4, row % 4]).collect();
    plan.row_names = (0..16).map(|row| format!("r{row}")).collect();
    let text = plan.to_string();

    for number in 0..functions {
        let path = format!("big::m{}::f{number:03}", number / 10);
        let declared = Declared {
            path: &path,
            plan: &text,
        };
        recorder
            .declare(&Manifest::new(&[declared], Vec::new()))
            .unwrap();
        for (place, values) in plan.rows.iter().enumerate() {
            let key = RowKey {
                path: path.clone(),
                fingerprint: declared.fingerprint().to_owned(),
                values: values.clone(),
            };
            let mut result = match number >= first_failing && place > 0 {
                true => RowResult::new(key, Outcome::Failed, &"a <long> one ".repeat(30)),
                false => RowResult::new(key, Outcome::Passed, ""),
            };
            result.duration = Some(Duration::from_millis(if values[1] == 3 { 250 } else { 10 }));
            recorder.append(&Event::Finished(result)).unwrap();
        }
    }
    recorder.append(&Event::Whole).unwrap();
    recorder.close().unwrap();
    directory
}

pub(crate) fn report(records: impl AsRef<Path>, arguments: &str) -> Finished {
    let mut command = combi();
    command.arg("report").arg(records.as_ref());
    Finished::of(command.args(arguments.split_whitespace()))
}

#[test]
fn a_green_report_is_a_few_lines_and_a_red_one_shows_its_failures() {
    let green = run_of(200, 200);
    let short = report(&green, "").exits(0).prints("200 complete");
    assert_eq!(short.stdout.lines().count(), 3, "{}", short.stdout);
    let full = report(&green, "--full").exits(0).stdout;
    assert_eq!(full.matches("complete big::").count(), 200);

    let red = report(run_of(200, 199), "")
        .exits(1)
        .prints("failed big::m19::f199");
    assert!(!red.stdout.contains("f198"), "{}", red.stdout);
}

#[test]
fn markdown_is_cut_to_what_github_takes_with_the_failures_first() {
    let page = report(run_of(400, 100), "--format markdown")
        .exits(1)
        .stdout;
    assert!((900_000..1 << 20).contains(&page.len()), "{}", page.len());
    assert_eq!(page.matches("**failed**").count(), 300);
    assert!(page.find("f100") < page.find("f000").or(Some(usize::MAX)));
    let left_out = 300 - page.matches("\n### ").count();
    let last = page.lines().last().unwrap();
    assert!(
        last.contains(&format!("the details of {left_out} failing")),
        "{last}"
    );
}

#[test]
fn every_format_names_its_run_and_the_age() {
    let records = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/records");
    let fresh = run_of(1, 1);
    for format in ["text", "json", "markdown", "html"] {
        let format = format!("--format {format}");
        report(records, &format).prints("run-format-1, written ");
        report(&fresh, &format)
            .prints("run-large-")
            .prints(" ago (");
    }
    let json = report(&fresh, "--format json").json();
    assert!(json["runs"][0]["age_seconds"].is_u64());
    assert_eq!(json["tests"][0]["rows"][3]["seconds"], 0.25);
}

#[test]
fn lacking_records_fail_even_without_a_minimum() {
    let (records, empty) = (run_of(1, 1), TempDir::new().unwrap());
    let both = Finished::of(combi().arg("report").args([records.path(), empty.path()]));
    both.exits(1).prints("holds no run records");

    let run = fs::read_dir(&records)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut files = fs::read_dir(run)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let journal = files
        .find(|file| file.extension().unwrap() == "journal")
        .unwrap();
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, text.replace("whole\nend\n", "")).unwrap();
    report(&records, "").exits(1).prints("was killed");
}

#[test]
fn a_report_replaces_an_earlier_one_but_no_model() {
    let records = run_of(2, 2);
    let file = records.path().join("out.txt");
    let write = || {
        Finished::of(
            combi()
                .arg("report")
                .arg(records.path())
                .arg("--output")
                .arg(&file),
        )
    };
    write().exits(0);
    write().exits(0);
    fs::write(&file, "os: linux, mac\narch: x86, arm\n").unwrap();
    write().exits(2).says("the model");
}
