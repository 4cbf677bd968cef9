//! Where `generate` writes its rows, and in what format.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use combi_core::Row;
use combi_formats::table::Table;

use crate::models::ModelFile;
use crate::tables::json_rows;
use crate::tables::{self, Additions, Dialect};
use crate::terminal::output;

#[derive(clap::Args)]
pub(super) struct Destination {
    /// How to write the rows [default: tsv, or what the name of the output file says]
    #[arg(long)]
    format: Option<Format>,
    /// Write the rows to this file
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Tsv,
    Csv,
    Json,
    Github,
}

impl Destination {
    fn format(&self) -> Format {
        let of_path = || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(of_path).unwrap_or(Format::Tsv)
    }

    fn replaces(&self, file: &Path) -> bool {
        self.output
            .as_ref()
            .is_some_and(|output| output::is_same_file(output, file))
    }

    /// Refuses to turn the `kept` file into something that is not a table.
    pub(super) fn check(&self, kept: Option<&Path>) -> Result<()> {
        ensure!(
            matches!(self.format(), Format::Tsv | Format::Csv)
                || !kept.is_some_and(|it| self.replaces(it)),
            "refusing to replace the file of `--keep` with JSON, which it cannot read; name another"
        );
        Ok(())
    }

    /// Writes `rows`. A file gets what the user added to the `kept` table as well.
    pub(super) fn write(
        &self,
        model: &ModelFile,
        rows: &[Row],
        kept: Option<(&Path, &Table)>,
    ) -> Result<()> {
        let path = self.output.as_deref();
        let (names, shown) = model.rotate_aliases(rows);
        let mut dialect = match self.format() {
            Format::Json => return output::deliver(path, &json_rows::array(&names, &shown)),
            Format::Github => {
                return output::deliver(path, &json_rows::github_matrix(&names, &shown)?);
            }
            Format::Csv => Dialect::Csv,
            Format::Tsv => Dialect::Tsv,
        };
        let Some((path, (kept_path, old))) = path.zip(kept) else {
            return output::deliver(path, &tables::render(&names, &shown, dialect));
        };
        if self.replaces(kept_path) {
            let present = Dialect::of_table(old).unwrap_or(dialect);
            dialect = if self.format.is_some() {
                dialect
            } else {
                present
            };
            if dialect == present && tables::holds_exactly(old, rows) {
                return Ok(());
            }
        }
        let additions = Additions::carry(old, rows);
        output::save(
            path,
            &tables::render_with(&names, &shown, dialect, &additions),
        )
    }
}
