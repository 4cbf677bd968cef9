//! Fills, refills and indents text under textwrap's options.

use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

matrix!(wrap {
    text: [
        "A plan is a short list of rows, and each row is a test.",
        "well-known can-be-split incomprehensibilities --flag a-b",
        "naïve café 日本語のテキスト 😀😀 soft\u{ad}hyphen",
        "\x1b[31mred words\x1b[0m and \x1b]8;;url\x1b\\a link\x1b]8;;\x1b\\ here",
        "  first line  \n\n    second one\r\n  third\n",
        "",
    ],
    width: [0, 4, 11, 24, 80],
    indents: [("", ""), ("* ", "  "), ("", "> > ")],
    operation: [
        Operation::Fill,
        Operation::Refill,
        Operation::InPlace,
        Operation::Dedent
    ],
    algorithm: [WrapAlgorithm::FirstFit, WrapAlgorithm::new_optimal_fit()],
    splitter: [WordSplitter::NoHyphenation, WordSplitter::HyphenSplitter],
    break_words: [false, true],
});

enum Operation {
    Fill,
    Refill,
    InPlace,
    Dedent,
}

fn wrap(
    text: &str,
    width: usize,
    (first, rest): (&str, &str),
    operation: Operation,
    algorithm: WrapAlgorithm,
    splitter: WordSplitter,
    break_words: bool,
) -> String {
    let options = Options::new(width)
        .initial_indent(first)
        .subsequent_indent(rest)
        .word_separator(WordSeparator::AsciiSpace)
        .wrap_algorithm(algorithm)
        .word_splitter(splitter)
        .break_words(break_words);
    match operation {
        Operation::Fill => textwrap::fill(text, options),
        Operation::Refill => textwrap::refill(&textwrap::fill(text, options.clone()), width + 7),
        Operation::InPlace => {
            let mut text = text.to_owned();
            textwrap::fill_inplace(&mut text, width);
            text
        }
        Operation::Dedent => {
            textwrap::dedent(&textwrap::indent(&textwrap::fill(text, options), rest))
        }
    }
}
