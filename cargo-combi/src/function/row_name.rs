//! Reading a row's values back out of the name of its test.
//!
//! A row that a nightly run printed is seldom in the everyday plan, and that run's records may be on
//! another machine. But a name is only one word for each value, such as `codec_lz4` and `page_512`
//! in `codec_lz4_page_512`, so it can be matched one factor at a time.
//!
//! A name that was too long has been cut short, and ends in a hash of the row. For such a name we
//! try every combination of the values that were cut off, until the row has that hash.

use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::records::{PlanRecord, fingerprint};
use combi_formats::test_names::{self, Style};

const HASH_LENGTH: usize = 8;

/// The most rows whose hash is tried, which takes a few seconds.
const MOST_TRIES: usize = 2_000_000;

/// The valid row of `plan` that would have this name, if there is just one.
pub(super) fn row_called(plan: &PlanRecord, name: &str) -> Option<Row> {
    let names = &plan.names;
    if plan.matrix.is_some() {
        let cells = |factor| (0..names.labels(factor).len()).map(move |it| Cell::new(factor, it));
        let words = |factor| cells(factor).map(|cell| names.cell(cell)).collect();
        let words = (0..names.factors().len()).map(words).collect();
        return NameMatcher::new(plan, words, " ", None).only_row(name);
    }

    // The `ordered` option starts a name with a rank such as `r07_`, so try the name both with and
    // without that. Underscores at either end are trimmed, since one may have been added only to
    // make the name a valid identifier.
    let unranked = name.split_once('_').filter(|(rank, _)| is_rank(rank));
    let spellings = [Some(name), unranked.map(|(_, rest)| rest)];
    for name in spellings
        .into_iter()
        .flatten()
        .map(|it| it.trim_matches('_'))
    {
        let hashed = name.rsplit_once('_').filter(|(_, end)| is_hash(end));
        for short in [false, true] {
            let search = |hash| NameMatcher::new(plan, words(names, short), "_", hash);
            let row = search(None).only_row(name);
            let row =
                row.or_else(|| hashed.and_then(|(start, hash)| search(Some(hash)).only_row(start)));
            if row.is_some() {
                return row;
            }
        }
    }
    None
}

fn is_hash(word: &str) -> bool {
    word.len() == HASH_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `word` is like `r07`.
fn is_rank(word: &str) -> bool {
    word.strip_prefix('r')
        .is_some_and(|number| number.parse::<usize>().is_ok())
}

/// The word for each value of each factor, which is the name that it would have as a row by itself.
fn words(names: &Names, short: bool) -> Vec<Vec<String>> {
    let style = Style {
        short,
        ..Style::default()
    };
    let words_of = |(factor, name): (usize, &String)| {
        let labels = names.labels(factor);
        let rows: Vec<Row> = (0..labels.len()).map(|value| vec![value]).collect();
        let words = test_names::of_rows(
            &Names::new(vec![(name.clone(), labels.to_vec())]),
            &rows,
            style,
        );
        words
            .iter()
            .map(|word| word.trim_matches('_').to_owned())
            .collect()
    };
    names.factors().iter().enumerate().map(words_of).collect()
}

struct NameMatcher<'a> {
    plan: &'a PlanRecord,
    words: Vec<Vec<String>>,
    separator: &'a str,
    /// The hash at the end of a name that was cut short. If it is set, the name may stop in the
    /// middle of a word.
    hash: Option<&'a str>,
    tries: usize,
    found: Vec<Row>,
}

impl<'a> NameMatcher<'a> {
    fn new(
        plan: &'a PlanRecord,
        words: Vec<Vec<String>>,
        separator: &'a str,
        hash: Option<&'a str>,
    ) -> Self {
        Self {
            plan,
            words,
            separator,
            hash,
            tries: 0,
            found: Vec::new(),
        }
    }

    fn only_row(mut self, name: &str) -> Option<Row> {
        self.extend(&mut Vec::new(), name);
        self.found.pop().filter(|_| self.found.is_empty())
    }

    /// Tries each value for the next factor of `row`. `rest` is the part of the name not yet matched.
    fn extend(&mut self, row: &mut Row, rest: &str) {
        let factor = row.len();
        if factor == self.words.len() {
            self.tries += 1;
            let has_hash = |hash| fingerprint(&[&self.plan.names.row(row)]).ends_with(hash);
            if rest.is_empty() && self.hash.is_none_or(has_hash) && self.plan.model.allows(row) {
                self.found.push(row.clone());
            }
            return;
        }
        for value in 0..self.words[factor].len() {
            if self.tries >= MOST_TRIES || (self.hash.is_some() && !self.found.is_empty()) {
                return;
            }
            let word = &self.words[factor][value];
            let is_cut_here = self.hash.is_some() && word.starts_with(rest);
            let after = match rest.strip_prefix(word) {
                _ if is_cut_here || rest == word => Some(""),
                after => after.and_then(|it| it.strip_prefix(self.separator)),
            };
            if let Some(after) = after {
                row.push(value);
                self.extend(row, after);
                row.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use combi_core::Model;

    use super::*;

    #[test]
    fn every_name_that_a_row_can_have_leads_back_to_it() {
        let long = "a_value_whose_label_is_long_enough_to_be_cut_off";
        let short_labels = [["1", "1_2", "-1"], ["2_3", "3", "a b"], ["true", "fn", "+"]];
        let long_labels = [1, 2, 3].map(|_| ["x", "y", "z"].map(|end| format!("{long}_{end}")));
        let rows: Vec<Row> = (0..27).map(|n| vec![n / 9, n / 3 % 3, n % 3]).collect();
        for labels in [short_labels.map(|it| it.map(String::from)), long_labels] {
            let factors = ["r1", "page", "_on"].map(String::from).into_iter();
            let names = Names::new(factors.zip(labels.map(Vec::from)).collect());
            let plan = PlanRecord::without_rows(names, Model::new([3; 3]));
            for (short, ordered) in [(false, false), (true, false), (false, true), (true, true)] {
                let style = Style {
                    short,
                    ordered,
                    ..Style::default()
                };
                for (row, name) in rows
                    .iter()
                    .zip(test_names::of_rows(&plan.names, &rows, style))
                {
                    assert_eq!(row_called(&plan, &name).as_ref(), Some(row), "{name}");
                }
            }
            assert_eq!(row_called(&plan, "r1_1_page_3"), None);
        }
    }
}
