//! Reading model files.

mod acts;
mod acts_xml;
mod arithmetic;
mod casa;
mod dimacs;
mod mutations;
mod pict;

use cargo_combi::models::{self, ModelFile};
use combi_core::Row;

/// Every row of the product that the model allows, as its labels joined with spaces.
fn allowed(file: &ModelFile) -> Vec<String> {
    let mut rows = vec![Row::new()];
    for &level in file.model.levels() {
        let extend = |row: &Row| {
            (0..level)
                .map(|value| [row.as_slice(), &[value]].concat())
                .collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(extend).collect();
    }
    let labels = |row: &Row| {
        let labels: Vec<&str> = row
            .iter()
            .enumerate()
            .map(|(f, &v)| file.names.labels(f)[v].as_str())
            .collect();
        labels.join(" ")
    };
    rows.iter()
        .filter(|row| file.model.allows(row))
        .map(labels)
        .collect()
}

#[track_caller]
fn read(text: &str) -> ModelFile {
    models::read(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let error = models::read(text).expect_err(text).to_string();
    assert!(error.contains(expected), "{error}\nin:\n{text}");
}

/// The same file with a byte order mark, other line endings, blank lines and trailing spaces.
fn resaved(text: &str) -> [String; 3] {
    [
        format!("\u{feff}{text}").replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
    ]
}
