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
pub(super) struct RowsDestination {
    /// How to write the rows [default: tsv, or what the name of the output file says]
    #[arg(long)]
    format: Option<RowsFormat>,
    /// Write the rows to this file
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RowsFormat {
    Tsv,
    Csv,
    Json,
    Github,
}

impl RowsDestination {
    fn format(&self) -> RowsFormat {
        let of_path =
            || RowsFormat::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(of_path).unwrap_or(RowsFormat::Tsv)
    }

    fn replaces(&self, file: &Path) -> bool {
        self.output
            .as_ref()
            .is_some_and(|output| output::is_same_file(output, file))
    }

    /// Refuses to turn the `kept` file into something that is not a table.
    pub(super) fn check(&self, kept: Option<&Path>) -> Result<()> {
        ensure!(
            matches!(self.format(), RowsFormat::Tsv | RowsFormat::Csv)
                || !kept.is_some_and(|it| self.replaces(it)),
            "refusing to replace the file of `--keep` with JSON, which it cannot read; name another"
        );
        Ok(())
    }

    /// Writes `rows`. An output file also gets the title and the notes of the `kept` table.
    pub(super) fn write(
        &self,
        model: &ModelFile,
        rows: &[Row],
        kept: Option<(&Path, &Table)>,
    ) -> Result<()> {
        let path = self.output.as_deref();
        let (names, shown) = model.rotate_aliases(rows);
        let mut dialect = match self.format() {
            RowsFormat::Json => return output::deliver(path, &json_rows::array(&names, &shown)),
            RowsFormat::Github => {
                return output::deliver(path, &json_rows::github_matrix(&names, &shown)?);
            }
            RowsFormat::Csv => Dialect::Csv,
            RowsFormat::Tsv => Dialect::Tsv,
        };
        let Some((path, (kept_path, old))) = path.zip(kept) else {
            return output::deliver(path, &tables::render(&names, &shown, dialect));
        };
        if self.replaces(kept_path) {
            let present = Dialect::of_table(old).unwrap_or(dialect);
            if self.format.is_none() {
                dialect = present;
            }
            // A file that is already right is not touched, so its layout stays as the user left it.
            if dialect == present && tables::holds_exactly(old, rows) {
                return Ok(());
            }
        }
        let additions = Additions::carry(old, rows);
        output::save(
            path,
            tables::render_with(&names, &shown, dialect, &additions),
        )
    }
}
