//! Writes records and reads them back, under the options that csv's writer and reader share.

use csv::{QuoteStyle, ReaderBuilder, Terminator, Trim, WriterBuilder};

type Records = &'static [&'static [&'static str]];

const PLAIN: Records = &[&["name", "size"], &["one", "1"], &["two", "2.5"]];
const SPECIAL: Records = &[&["a,b", "say \"hi\""], &["two\nlines", "back\\slash\r"]];
const SPACED: Records = &[
    &["\u{feff} key ", "\tnaïve\u{a0}"],
    &["#note", " "],
    &[" x", "y "],
];
const RAGGED: Records = &[&[""], &["a", "", ""], &["", "b"]];

matrix!(round_trip {
    records: [PLAIN, SPECIAL, SPACED, RAGGED],
    style: [
        QuoteStyle::Always,
        QuoteStyle::Necessary,
        QuoteStyle::NonNumeric,
        QuoteStyle::Never
    ],
    terminator: [
        Terminator::CRLF,
        Terminator::Any(b'\n'),
        Terminator::Any(b';')
    ],
    trim: [Trim::None, Trim::Headers, Trim::All],
    buffer: [2, 4096],
    double_quote: [true, false],
    comment: [None, Some(b'#')],
    headers: [true, false],
});

fn round_trip(
    records: Records,
    style: QuoteStyle,
    terminator: Terminator,
    trim: Trim,
    buffer: usize,
    double_quote: bool,
    comment: Option<u8>,
    headers: bool,
) -> String {
    let mut writer = WriterBuilder::new()
        .quote_style(style)
        .terminator(terminator)
        .buffer_capacity(buffer)
        .double_quote(double_quote)
        .flexible(true)
        .from_writer(Vec::new());
    let written = records.iter().try_for_each(|it| writer.write_record(*it));
    let bytes = writer.into_inner().unwrap();

    let mut reader = ReaderBuilder::new()
        .terminator(terminator)
        .trim(trim)
        .buffer_capacity(buffer)
        .double_quote(double_quote)
        .escape((!double_quote).then_some(b'\\'))
        .comment(comment)
        .has_headers(headers)
        .flexible(true)
        .from_reader(&bytes[..]);
    let read: Vec<_> = reader.records().take(20).collect();
    let end = reader.position().clone();
    format!(
        "{written:?} {bytes:?} {:?} {read:?} {end:?}",
        reader.headers()
    )
}
