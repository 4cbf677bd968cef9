//! A matrix over a folder of files, with each row a test of its own under libtest-mimic.
//!
//! Run it with `cargo test --example custom_harness`, or with nextest. Its entry in `Cargo.toml`
//! has `harness = false`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::{fs, io};

use budgeted_combinations::Matrix;
use libtest_mimic::{Arguments, Trial};

/// The code under test: counts the lines of a text that arrives a chunk at a time.
fn count_lines(text: &[u8], chunk: usize) -> usize {
    let feeds = |chunk: &[u8]| chunk.iter().filter(|&&byte| byte == b'\n').count();
    let is_open = text.last().is_some_and(|&last| last != b'\n');
    text.chunks(chunk).map(feeds).sum::<usize>() + usize::from(is_open)
}

/// Each page of the manual with its name, sorted: the same values in the same order give the same
/// rows, which matters since nextest plans the matrix anew for each test.
fn corpus() -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs"))? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if path.is_file() {
            files.push((name.to_string_lossy().into_owned(), path));
        }
    }
    files.sort();
    Ok(files)
}

fn main() -> io::Result<ExitCode> {
    let mut matrix = Matrix::new();
    let axes = Arc::new((
        matrix.labelled("file", corpus()?),
        matrix.labelled("ending", [("lf", "\n"), ("crlf", "\r\n")]),
        matrix.factor("chunk", [1, 64, 4096]),
    ));

    let mut trials = Vec::new();
    for test in matrix.name("counts_lines").tests() {
        let axes = Arc::clone(&axes);
        trials.push(Trial::test(test.name(), move || {
            let (file, ending, chunk) = &*axes;
            test.run(|row| -> io::Result<()> {
                let (file, ending) = (row.get(file), row.get(ending));
                let text = fs::read_to_string(file)?.replace('\n', ending);
                let counted = count_lines(text.as_bytes(), *row.get(chunk));
                assert_eq!(counted, text.lines().count());
                Ok(())
            })?;
            Ok(())
        }));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
