//! Each row is a property test: combi chooses the CSV dialects, and proptest the data to write in
//! each. The 36 dialects take 9 rows, and a failure names both its dialect and its smallest input.
//!
//! Run it with `cargo test --example property_rows`. test-strategy's `#[proptest]` works alike.
#![cfg(test)]

use budgeted_combinations::budgeted_combinations;
use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::property_test;
use proptest::test_runner::RngSeed;

/// A few inputs for each row, and the same ones in every run.
fn quick() -> ProptestConfig {
    ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

#[budgeted_combinations]
#[property_test(config = quick())]
fn any_record_reads_back(
    #[values(b',', b';', b'\t')] delimiter: u8,
    #[variants(Always, Necessary, NonNumeric, ..)] style: QuoteStyle,
    #[values(b'"', b'\'')] quote: u8,
    #[variants(CRLF, Any(b'\n'), ..)] terminator: Terminator,
    // This is no factor: proptest fills it anew for each case of each row.
    #[passthrough]
    #[strategy = vec("[a1 ,;\t\n\"']{0,6}", 0..5)]
    fields: Vec<String>,
) {
    prop_assume!(!fields.is_empty());

    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(style)
        .quote(quote)
        .terminator(terminator)
        .from_writer(Vec::new());
    writer.write_record(&fields)?;
    let written = writer.into_inner()?;

    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .quote(quote)
        .from_reader(&written[..]);
    let records = reader.records().collect::<Result<Vec<_>, _>>()?;
    prop_assert_eq!(records, [fields]);
}
