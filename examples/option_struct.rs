//! The csv crate's options as one struct, with a snapshot of each row's output and a known failure.
//!
//! Run it with `cargo test --example option_struct`.

#![cfg(test)]

use budgeted_combinations::{Factor, budgeted_combinations};
use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};

/// What a writer and its reader must agree on. Each field is a factor of both tests below.
#[derive(Factor)]
#[factor(forbid(quoting == Never && !double_quote))]
struct Dialect {
    #[values(b',', b'\t')]
    delimiter: u8,
    #[variants(Always, Necessary, NonNumeric, Never, ..)]
    quoting: QuoteStyle,
    #[variants(crlf = CRLF, lf = Any(b'\n'), ..)]
    terminator: Terminator,
    /// Whether a quotation mark is written twice, rather than after a backslash.
    double_quote: bool,
}

impl Dialect {
    fn write(&self, record: [&str; 2]) -> String {
        let mut writer = WriterBuilder::new()
            .delimiter(self.delimiter)
            .quote_style(self.quoting)
            .terminator(self.terminator)
            .double_quote(self.double_quote)
            .from_writer(Vec::new());
        writer.write_record(record).unwrap();
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    }

    fn read(&self, text: &str) -> Vec<String> {
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .delimiter(self.delimiter)
            .terminator(self.terminator)
            .double_quote(self.double_quote)
            .escape((!self.double_quote).then_some(b'\\'))
            .from_reader(text.as_bytes());
        let record = reader.records().next().unwrap().unwrap();
        record.iter().map(str::to_owned).collect()
    }
}

/// The kept plan holds the rows, and so the snapshots' names, still.
#[budgeted_combinations(
    snapshots,
    budget = 4,
    names = "values",
    keep = "examples/option_struct.csv"
)]
fn writes(dialect: Dialect) {
    insta::assert_debug_snapshot!(dialect.write(["say \"hi\"", "7"]));
}

#[budgeted_combinations(
    forbid(dialect.quoting == Never && field == line_break),
    xfail(!dialect.double_quote && field == backslash, "csv does not escape the escape character"),
)]
fn round_trips(
    dialect: Dialect,
    #[values("plain", quote = "a\"b", line_break = "a\nb", backslash = "a\\b")] field: &str,
) {
    assert_eq!(dialect.read(&dialect.write([field, "7"])), [field, "7"]);
}
