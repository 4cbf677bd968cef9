//! The HTML report, as a browser understands it.
#![cfg(unix)]

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::large;
use crate::project::Project;
use crate::report::AWKWARD;
use crate::run::Finished;

const OFFLINE: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                       --disable-background-networking --disable-component-update";

/// The document that Chromium builds from a page. `CHROMIUM` may name the program.
fn document(directory: &Path, page: &str) -> String {
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    let is_root = fs::metadata(directory).unwrap().uid() == 0;
    chromium
        .args(OFFLINE.split(' '))
        .args(is_root.then_some("--no-sandbox"));
    chromium.arg(format!(
        "--user-data-dir={}",
        directory.join("profile").display()
    ));
    chromium
        .arg("--dump-dom")
        .arg(format!("file://{}", directory.join(page).display()));
    Finished::of(&mut chromium).exits(0).stdout
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_maps_small_and_large_models_and_keeps_labels_as_text() {
    let flags: String = (0..199)
        .map(|number| format!("_f{number}: bool, "))
        .collect();
    let wide = format!("#[budgeted_combinations(budget = 8)] fn wide({flags}) {{}}");
    let project = Project::new("browser", &format!("{AWKWARD}{wide}"));
    project.run("FAULT=1 cargo combi test").exits(1);
    project
        .run("cargo combi report --format html --output report.html")
        .exits(1);
    assert!(project.read("report.html").len() < 1 << 20);

    let page = document(&project.root, "report.html");
    let [_, labels, wide] = page.split("<section").collect::<Vec<_>>()[..] else {
        panic!("not two sections in:\n{page}");
    };
    assert_eq!(
        labels.matches("<rect").count(),
        25,
        "a square for each feasible pair"
    );
    assert!(labels.contains("\">&lt;/td&gt;&lt;script&gt;alert(1)&lt;/script&gt;</td>"));
    assert!(wide.contains("for each two factors") && wide.contains("<rect"));
    assert_eq!(page.matches("<polyline").count(), 4);
    assert_eq!(page.matches("<script").count(), 1);
    assert!(!page.contains("<img") && !page.contains("://"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_opens_with_its_problems_and_filters_200_functions() {
    let records = large::run_of(200, 198);
    let page = large::report(&records, "--format html").exits(1).stdout;
    // The functions on show, each with its number of rows on show, after typing into the fields.
    let shown = |[function, values, outcome]: [&str; 3]| -> Vec<(String, usize)> {
        let typing = format!(
            "<script>const form = document.forms[0], fields = form.elements;
             fields.function.value = '{function}'; fields.values.value = '{values}';
             fields.outcome.value = '{outcome}'; form.dispatchEvent(new Event('input'));</script>"
        );
        fs::write(records.path().join("page.html"), format!("{page}{typing}")).unwrap();
        let document = document(records.path(), "page.html");
        let is_shown = |tag: &&str| !tag.split('>').next().unwrap().contains("hidden");
        let describe = |section: &str| {
            let name = section.split_once("::f").unwrap().1[..3].to_owned();
            (
                name,
                section.split("<tr title").skip(1).filter(is_shown).count(),
            )
        };
        let sections = document.split("<section").skip(1);
        sections.filter(is_shown).map(describe).collect()
    };

    let all = shown(["", "", ""]);
    assert_eq!((all.len(), &all[0]), (200, &("198".to_owned(), 16)));
    assert_eq!(shown(["M3 f031", "a=v2", ""]), [("031".to_owned(), 4)]);
    assert_eq!(
        shown(["", "v0", "row:failed"]),
        [("198".to_owned(), 6), ("199".to_owned(), 6)]
    );
    assert_eq!(page.matches("<code>b=v3</code>").count(), 198 + 5);
}
