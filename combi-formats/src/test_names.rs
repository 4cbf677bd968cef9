//! The names of the rows' tests, such as `codec_lz4_page_512`.
//!
//! A row's name follows from its own values, and not from the other rows, so a row that survives a
//! change of plan keeps its name and its history in CI. Two things can still change it: `ordered`,
//! which adds the row's rank, and another row whose values happen to spell the same name.

use std::collections::HashMap;

use combi_core::Row;

use crate::Names;
use crate::records::fingerprint;

/// How rows are named.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Names start with the row's rank.
    pub ordered: bool,
    /// Names leave out the factors' names, except those of `bool`s: `lz4_512_sync_true`.
    pub short: bool,
    /// Whether the compiler takes a word, unchanged, as an identifier.
    pub is_identifier: fn(&str) -> bool,
}

impl Default for Style {
    fn default() -> Self {
        let is_identifier = |word: &str| word.chars().all(char::is_alphanumeric);
        Self {
            ordered: false,
            short: false,
            is_identifier,
        }
    }
}

/// The longest name, in bytes. Some runners and snapshot tools make file names from tests' names.
const LONGEST: usize = 100;

/// Words for ASCII symbols, used where dropping them would lose a label's meaning.
#[rustfmt::skip]
const SYMBOLS: [(char, &str); 36] = [
    (' ', "space"), ('\t', "tab"), ('\n', "lf"), ('\r', "cr"), ('!', "not"), ('"', "quote"),
    ('#', "hash"), ('$', "dollar"), ('%', "percent"), ('&', "and"), ('\'', "apostrophe"),
    ('(', "open"), (')', "close"), ('*', "star"), ('+', "plus"), (',', "comma"), ('-', "minus"),
    ('.', "dot"), ('/', "slash"), (':', "colon"), (';', "semicolon"), ('<', "lt"), ('=', "eq"),
    ('>', "gt"), ('?', "question"), ('@', "at"), ('[', "lbracket"), ('\\', "backslash"),
    (']', "rbracket"), ('^', "caret"), ('_', "underscore"), ('`', "backtick"), ('{', "lbrace"),
    ('|', "pipe"), ('}', "rbrace"), ('~', "tilde"),
];

/// Words for the binary operators in a label such as `1 << 20`, which always has these spaces.
const OPERATORS: [(&str, &str); 6] = [
    (" << ", " shl "),
    (" >> ", " shr "),
    (" + ", " plus "),
    (" - ", " minus "),
    (" * ", " times "),
    (" / ", " over "),
];

/// A distinct name for each row, fit for a function and for a file.
pub fn of_rows(names: &Names, rows: &[Row], style: Style) -> Vec<String> {
    let factors = 0..names.factors().len();
    let words: Vec<_> = factors.map(|it| of_factor(names, it, style)).collect();
    let join = |row: &Row| {
        let cells: Vec<_> = row
            .iter()
            .zip(&words)
            .map(|(&value, words)| words[value].as_str())
            .collect();
        cells.join("_")
    };
    let mut row_names: Vec<_> = rows.iter().map(join).collect();
    let width = rows.len().to_string().len().max(2);
    let clashes = clashes(&row_names);
    for (index, name) in row_names.iter_mut().enumerate() {
        if style.ordered {
            *name = format!("r{:0width$}_{name}", index + 1);
        } else if name.starts_with(char::is_numeric) {
            // An identifier cannot start with a digit.
            name.insert(0, '_');
        } else if !name.contains('_') && !(style.is_identifier)(name) {
            // A lone value may be a keyword.
            name.push('_');
        }
        if clashes[index] || name.len() > LONGEST {
            *name = with_hash(name, &names.row(&rows[index]));
        }
    }
    number_repeats(&mut row_names);
    row_names
}

/// Each value's part of a row's name: `factor_value`, or in the short style just `value`.
fn of_factor(names: &Names, factor: usize, style: Style) -> Vec<String> {
    let labels = names.labels(factor);
    let words = distinct_words(labels, style);
    let is_bool = labels.iter().all(|it| it == "true" || it == "false");
    if style.short && !is_bool {
        return words;
    }
    let mut name = slug(names.factor(factor), Symbols::Dropped, style);
    if name.is_empty() {
        name = "arg".to_owned();
    }
    words.iter().map(|word| format!("{name}_{word}")).collect()
}

/// A word for each label, made distinct from the others in the most readable way that works.
///
/// A label that is already a plain word always stays as it is. The labels that clash with it are
/// the ones that change.
fn distinct_words(labels: &[String], style: Style) -> Vec<String> {
    let texts: Vec<_> = labels.iter().map(|label| unquote(label)).collect();
    // First drop the symbols: `a-b` becomes `a_b`.
    let plain = texts.iter().map(|text| slug(text, Symbols::Dropped, style));
    let mut words: Vec<_> = plain.collect();
    // Where that leaves two the same, or nothing at all, spell them out: `a_minus_b`.
    for (index, clash) in clashes(&words).into_iter().enumerate() {
        if labels[index].is_empty() {
            words[index] = "empty".to_owned();
        } else if (clash || words[index].is_empty()) && words[index] != texts[index] {
            words[index] = slug(texts[index], Symbols::Spelt, style);
        }
    }
    // Labels that differ only in case, such as `get` and `GET`, need a hash.
    for (index, clash) in clashes(&words).into_iter().enumerate() {
        if clash && words[index] != texts[index] {
            words[index] = with_hash(&words[index], &labels[index]);
        }
    }
    words
}

/// A character or byte literal is named after its character, as a string is after its contents.
fn unquote(label: &str) -> &str {
    let quoted = label.strip_prefix('b').unwrap_or(label).strip_prefix('\'');
    match quoted.and_then(|rest| rest.strip_suffix('\'')) {
        Some(r"\t") => "\t",
        Some(r"\n") => "\n",
        Some(r"\r") => "\r",
        Some(inner) if !inner.is_empty() => inner.strip_prefix('\\').unwrap_or(inner),
        _ => label,
    }
}

/// What [`slug`] does with ASCII symbols.
#[derive(Clone, Copy, PartialEq)]
enum Symbols {
    /// They only separate words. Minus signs and binary operators still get a word.
    Dropped,
    Spelt,
}

/// The label in snake case: `ReadOnly` is `read_only`, and `Some(-1)` is `some_neg1`.
fn slug(label: &str, symbols: Symbols, style: Style) -> String {
    let mut label = label.to_owned();
    if symbols == Symbols::Dropped {
        for (operator, word) in OPERATORS {
            label = label.replace(operator, word);
        }
    }
    // Words are separated by spaces here, and joined by `_` at the end.
    let letters: Vec<_> = label.chars().collect();
    let mut text = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = if index == 0 { ' ' } else { letters[index - 1] };
        let after = letters.get(index + 1).copied().unwrap_or(' ');
        let in_exponent = matches!(letters[..index], [.., '0'..='9', 'e' | 'E']);
        // As in `-7` and `1e-3`, but not in `utf-8`.
        let is_sign =
            letter == '-' && (in_exponent || !before.is_alphanumeric()) && after.is_alphanumeric();
        if is_sign {
            text += if after.is_numeric() { " neg" } else { " neg " };
        } else if let Some(lower) = in_identifier(letter, style) {
            // A word starts at the `O` of `ReadOnly`, and at the `S` of `HTTPServer`.
            let ends_acronym =
                (before.is_uppercase() || before.is_numeric()) && after.is_lowercase();
            if letter.is_uppercase() && (before.is_lowercase() || ends_acronym) {
                text.push(' ');
            }
            text += &lower;
        } else {
            match SYMBOLS.iter().find(|(symbol, _)| *symbol == letter) {
                Some((_, word)) if symbols == Symbols::Spelt => text += &format!(" {word} "),
                Some(_) => text.push(' '),
                None => text += &format!(" u{:04x} ", u32::from(letter)),
            }
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join("_")
}

/// The letter or digit in lower case, if an identifier can hold it unchanged.
fn in_identifier(letter: char, style: Style) -> Option<String> {
    let lower = letter.to_lowercase().to_string();
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric().then_some(lower);
    }
    // A combining accent is not alphabetic. The compiler would merge it into the letter before.
    (lower.chars().all(char::is_alphabetic) && (style.is_identifier)(&lower)).then_some(lower)
}

/// For each name, whether another equals it.
fn clashes(names: &[String]) -> Vec<bool> {
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(name).or_insert(0) += 1;
    }
    names.iter().map(|name| counts[name] > 1).collect()
}

/// `name`, cut to fit if need be, and then eight hex digits that follow from `identity`.
fn with_hash(name: &str, identity: &str) -> String {
    let hash = fingerprint(&[identity]).split_off(8);
    let room = LONGEST - hash.len() - 1;
    let end = (0..=room.min(name.len()))
        .rfind(|&end| name.is_char_boundary(end))
        .unwrap_or(0);
    format!("{}_{hash}", name[..end].trim_end_matches('_'))
}

/// The last resort, for when even the hashes agree.
fn number_repeats(names: &mut [String]) {
    for (index, clash) in clashes(names).into_iter().enumerate() {
        if clash {
            names[index] += &format!("_{index}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_of(labels: &[&str]) -> Vec<String> {
        let names = Names::new(vec![(
            "x".to_owned(),
            labels.iter().map(|&label| label.to_owned()).collect(),
        )]);
        of_rows(
            &names,
            &(0..labels.len())
                .map(|value| vec![value])
                .collect::<Vec<_>>(),
            Style::default(),
        )
    }

    #[test]
    fn signs_and_operators_stay_visible() {
        assert_eq!(
            names_of(&["-7", "7", "-0.5", "0.5", "5.0", "1 << 20", "Some(-1)"]),
            [
                "x_neg7",
                "x_7",
                "x_neg0_5",
                "x_0_5",
                "x_5_0",
                "x_1_shl_20",
                "x_some_neg1"
            ],
        );
    }

    #[test]
    fn camel_case_becomes_snake_case() {
        assert_eq!(
            names_of(&["Lz4", "ReadOnly", "HTTPServer", "Utf8View", "u8::MAX"]),
            [
                "x_lz4",
                "x_read_only",
                "x_http_server",
                "x_utf8_view",
                "x_u8_max"
            ],
        );
    }

    #[test]
    fn symbols_are_spelt_out_only_where_they_tell_values_apart() {
        assert_eq!(
            names_of(&["a b", "a-b", "A_B", "a_b", "", ";", "c-d"]),
            [
                "x_a_space_b",
                "x_a_minus_b",
                "x_a_underscore_b",
                "x_a_b",
                "x_empty",
                "x_semicolon",
                "x_c_d"
            ],
        );
    }

    #[test]
    fn characters_and_exponents_read_as_they_are_meant() {
        assert_eq!(
            names_of(&["'a'", "b','", r"b'\t'", r"'\\'", "1e-3", "1e3"]),
            [
                "x_a",
                "x_comma",
                "x_tab",
                "x_backslash",
                "x_1e_neg3",
                "x_1e3"
            ]
        );
    }

    #[test]
    fn letters_of_any_script_are_kept() {
        assert_eq!(
            names_of(&["ß", "日本", "m²", "e\u{301}"]),
            ["x_ß", "x_日本", "x_m_u00b2", "x_e_u0301"]
        );
    }

    #[test]
    fn hashes_are_the_same_in_every_release() {
        assert_eq!(names_of(&["get", "GET"]), ["x_get", "x_get_53084b47"]);
    }

    #[test]
    fn long_names_are_cut_between_characters_and_stay_distinct() {
        let long = "日".repeat(60);
        let names = names_of(&[&format!("{long}1"), &format!("{long}2")]);
        assert_ne!(names[0], names[1]);
        assert!(
            names
                .iter()
                .all(|name| (90..=LONGEST).contains(&name.len())),
            "{names:?}"
        );
    }
}
