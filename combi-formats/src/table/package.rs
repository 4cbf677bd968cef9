//! The table that a test names with `keep` or `candidates`.

use std::path::{Path, PathBuf};
use std::{env, io};

use super::conflict::conflict_markers;
use super::read::read;
use super::rows::{Reading, Table};
use crate::{Names, ReadError, read_file, variables};

/// A table in the package that cargo is now compiling or testing.
#[derive(Debug)]
pub struct PackageTable {
    /// Its rows.
    pub table: Table,
    /// Where it is.
    pub file: PathBuf,
    /// The path as it was written, for messages.
    shown: String,
    text: String,
}

impl PackageTable {
    /// Reads the table at `path`, which is relative to the directory of the package's `Cargo.toml`.
    ///
    /// A file that is missing, or has a merge conflict, is a mistake. The exception is a file of kept
    /// rows that `cargo combi freeze` or `tune` is about to write: then there is `None`.
    ///
    /// # Errors
    /// A message that names the file.
    pub fn read(path: &Path, names: &Names, reading: Reading) -> Result<Option<Self>, String> {
        let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let (file, shown) = (package.join(path), path.display().to_string());
        let missing = "there is no such file, relative to the package's `Cargo.toml`";
        let will_be_written =
            reading == Reading::Kept && variables::get(variables::FREEZE).is_some();
        let cause = match read_file(&file) {
            Ok(text) if will_be_written && !conflict_markers(&text, names).is_empty() => {
                return Ok(None);
            }
            Ok(text) => {
                let table = read(&text, names, reading).map_err(|it| format!("{shown}, {it}"))?;
                let file = std::path::absolute(&file).unwrap_or(file);
                return Ok(Some(Self {
                    table,
                    file,
                    shown,
                    text,
                }));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => error.to_string(),
            Err(_) if reading != Reading::Kept => missing.to_owned(),
            Err(_) if will_be_written => return Ok(None),
            Err(_) => {
                format!("{missing}; to start one, run `cargo combi freeze TEST --output {shown}`")
            }
        };
        Err(format!("cannot read `{shown}`: {cause}"))
    }

    /// A message about one row, with the file and the line.
    pub fn about_row(&self, row: usize, message: &str) -> String {
        let mistake = ReadError::new(&self.text, self.table.spans[row].clone(), message);
        format!("{}, {mistake}", self.shown)
    }
}
