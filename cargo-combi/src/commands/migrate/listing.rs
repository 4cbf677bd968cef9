//! The list of matrices, as a table with advice or as JSON.

use std::fmt::Write;
use std::path::Path;

use combi_formats::text::wording::count;
use serde_json::{Value, json};

use super::matrix::ForeignMatrix;
use super::prerequisites::missing_dependencies;

/// About what combi adds to a cold build, in CPU seconds, by the `build_cost` benchmark.
const BUILD_SECONDS: f64 = 20.0;

/// A move that saves fewer tests than this is worth `BUILD_SECONDS` only if they are slow.
const FEW_TESTS: usize = 100;

pub(super) fn json(matrices: &[ForeignMatrix], root: &Path) -> String {
    let entry = |matrix: &ForeignMatrix| {
        let file = matrix
            .file
            .path
            .strip_prefix(root)
            .unwrap_or(&matrix.file.path);
        let mut entry = json!({
            "name": matrix.name,
            "package": matrix.file.member.name,
            "file": file.to_string_lossy().replace('\\', "/"),
            "line": matrix.line,
            "tests": matrix.tests(),
            "rows": matrix.rows,
            "movable": matrix.is_movable(),
            "moved": matrix.is_moved,
        });
        if let Err(reason) = &matrix.action {
            entry["reason"] = json!(reason);
        }
        if let Some(seconds) = matrix.seconds {
            entry["seconds"] = json!(seconds);
            entry["seconds_after"] = json!(matrix.seconds_after());
        }
        entry
    };
    let entries: Vec<Value> = matrices.iter().map(entry).collect();
    format!("{:#}\n", json!({ "matrices": entries }))
}

/// After `--write`, the table holds only the matrices that were moved.
pub(super) fn text(matrices: &[ForeignMatrix], has_written: bool) -> String {
    if matrices.is_empty() {
        return "No source file has a matrix of rstest's or test-case's.\n".to_owned();
    }
    let is_shown = |it: &&ForeignMatrix| {
        if has_written {
            it.is_moved
        } else {
            it.is_movable()
        }
    };
    let shown: Vec<&ForeignMatrix> = matrices.iter().filter(is_shown).collect();
    let mut paragraphs = vec![table(&shown), by_hand(matrices), early_returns(&shown)];
    paragraphs.push(if has_written {
        after_writing(&shown)
    } else {
        advice(&shown)
    });
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

fn table(matrices: &[&ForeignMatrix]) -> String {
    if matrices.is_empty() {
        return String::new();
    }
    let is_timed = matrices.iter().any(|it| it.seconds.is_some());
    let longest = matrices.iter().map(|it| it.name.chars().count()).max();
    let width = longest.unwrap_or(0).max("function".len());
    let mut text = String::new();
    let mut line = |counts: [String; 2], times: [String; 2], name: &str, place: &str| {
        let mut line = format!("{:>6} {:>6}", counts[0], counts[1]);
        if is_timed {
            line += &format!(" {:>8} {:>7}", times[0], times[1]);
        }
        line += &format!("  {name:width$}  {place}");
        let _ = writeln!(text, "{}", line.trim_end());
    };
    let time = |seconds: Option<f64>| seconds.map_or("-".to_owned(), |it| format!("{it:.2}"));

    line(
        ["tests", "rows"].map(str::to_owned),
        ["seconds", "after"].map(str::to_owned),
        "function",
        "where",
    );
    for matrix in matrices {
        let counts = [matrix.tests(), matrix.rows].map(|it| it.unwrap_or(0).to_string());
        let times = [matrix.seconds, matrix.seconds_after()].map(time);
        line(counts, times, &matrix.name, &matrix.place());
    }
    let total = Total::of(matrices);
    let counts = [total.tests, total.rows].map(|it| it.to_string());
    line(
        counts,
        [total.seconds, total.seconds_after].map(time),
        "in all",
        "",
    );
    text
}

struct Total {
    tests: usize,
    rows: usize,
    seconds: Option<f64>,
    seconds_after: Option<f64>,
}

impl Total {
    fn of(matrices: &[&ForeignMatrix]) -> Self {
        let all = matrices.iter();
        Self {
            tests: all
                .clone()
                .filter_map(|it| it.tests())
                .fold(0, usize::saturating_add),
            rows: all.clone().filter_map(|it| it.rows).sum(),
            seconds: all.clone().filter_map(|it| it.seconds).reduce(|a, b| a + b),
            seconds_after: all.filter_map(|it| it.seconds_after()).reduce(|a, b| a + b),
        }
    }
}

/// Lists the matrices that cannot be moved automatically, grouped by the reason.
fn by_hand(matrices: &[ForeignMatrix]) -> String {
    let mut reasons: Vec<(&str, String)> = Vec::new();
    for matrix in matrices {
        let Err(reason) = &matrix.action else {
            continue;
        };
        let size = match matrix.tests().zip(matrix.rows) {
            Some((tests, rows)) => format!(" ({}, {})", count(tests, "test"), count(rows, "row")),
            None => String::new(),
        };
        let line = format!("  {}, at {}{size}\n", matrix.name, matrix.place());
        match reasons.iter_mut().find(|(known, _)| known == reason) {
            Some((_, lines)) => *lines += &line,
            None => reasons.push((reason, line)),
        }
    }
    let paragraph = |(reason, lines)| format!("Not movable, since {reason}:\n{lines}");
    let paragraphs: Vec<String> = reasons.into_iter().map(paragraph).collect();
    paragraphs.join("\n")
}

fn early_returns(matrices: &[&ForeignMatrix]) -> String {
    let mut text = String::new();
    for matrix in matrices
        .iter()
        .filter(|it| it.is_moved || it.gets_smaller())
    {
        if matrix.action.as_ref().is_ok_and(|it| it.returns_early) {
            let _ = writeln!(text, "  {}, at {}", matrix.name, matrix.place());
        }
    }
    if !text.is_empty() {
        let heading = "These return early, on a condition that could not be read for certain. A row \
                       that returns\ntests none of its pairs, so write that condition as a \
                       `forbid(…)`:\n";
        text.insert_str(0, heading);
    }
    text
}

fn advice(matrices: &[&ForeignMatrix]) -> String {
    let smaller: Vec<_> = matrices
        .iter()
        .copied()
        .filter(|it| it.gets_smaller())
        .collect();
    if matrices.is_empty() {
        return String::new();
    }
    if smaller.is_empty() {
        return "A move is not worth combi's build time: each of these needs all its tests to cover \
                every pair.\n"
            .to_owned();
    }
    let total = Total::of(&smaller);
    let saved = total.tests - total.rows;
    let mut text = format!(
        "Moving the {} that would get smaller saves {}, and every pair of values still runs.\n",
        count(smaller.len(), "function"),
        count(saved, "test"),
    );
    let cost = format!("combi adds about {BUILD_SECONDS} s of CPU to a cold build");
    match total.seconds.zip(total.seconds_after) {
        Some((now, after)) if now - after < BUILD_SECONDS => {
            let saved = now - after;
            let _ = writeln!(
                text,
                "That is about {saved:.1} s a run, and {cost}.\nUnless builds are cached, the move \
                 is not worth it."
            );
        }
        Some((now, after)) => {
            let _ = writeln!(text, "That is about {:.0} s a run; {cost}.", now - after);
        }
        None if saved < FEW_TESTS => {
            let _ = writeln!(
                text,
                "Unless they are slow, that is not worth it: {cost}.\n`--time` measures them."
            );
        }
        None => {}
    }
    text += "To move them:\n";
    for line in missing_dependencies(smaller.into_iter()).lines() {
        let _ = writeln!(text, "{line}");
    }
    text + "  cargo combi migrate --write\n"
}

fn after_writing(moved: &[&ForeignMatrix]) -> String {
    if moved.is_empty() {
        return "Nothing was moved. Without `--write`, this lists every matrix.\n".to_owned();
    }
    let total = Total::of(moved);
    format!(
        "Moved {}: {} became {}, which cover every pair of values.\nTheir names have changed, so \
         mend any filter that names one. To run them:\n  cargo combi test\n",
        count(moved.len(), "function"),
        count(total.tests, "test"),
        count(total.rows, "row"),
    )
}
