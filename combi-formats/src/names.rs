//! The names of a model's factors, and the labels of their values.

use std::fmt;

use combi_core::Cell;

use crate::text::nearest::suggestion;
use crate::text::spelling::{folded, plain_number, possible_numbers};
use crate::text::wording::{self, quoted};

/// Translates between the user's words and the indices that the planner works with.
///
/// Look-ups take an exact match first. Failing that they forgive letter case, surrounding spaces
/// and the spelling of a number, as long as only one name fits.
///
/// ```
/// use combi_core::Cell;
/// use combi_formats::Names;
///
/// let names = Names::new(vec![("codec".into(), vec!["Raw".into(), "Lz4".into()])]);
/// assert_eq!(names.cell(Cell::new(0, 1)), "codec=Lz4");
/// assert_eq!(names.find_cell("codec=LZ4"), Ok(Cell::new(0, 1)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    factors: Vec<String>,
    labels: Vec<Vec<String>>,
    /// For each factor, other words by which a value can be looked up. They are never shown.
    aliases: Vec<Vec<(usize, String)>>,
}

impl Names {
    /// Takes each factor's name with the labels of its values.
    pub fn new(factors: Vec<(String, Vec<String>)>) -> Self {
        let aliases = vec![Vec::new(); factors.len()];
        let (factors, labels) = factors.into_iter().unzip();
        Self {
            factors,
            labels,
            aliases,
        }
    }

    /// Factors `f0`, `f1`, … with values `0`, `1`, …, for a model that has no names of its own.
    pub fn numbered(levels: &[usize]) -> Self {
        let labels = |level| (0..level).map(|value: usize| value.to_string()).collect();
        let factors = levels.iter().enumerate();
        Self::new(
            factors
                .map(|(f, &n)| (format!("f{f}"), labels(n)))
                .collect(),
        )
    }

    /// Lets look-ups find the value `cell` by one more word.
    pub fn add_alias(&mut self, cell: Cell, alias: String) {
        self.aliases[cell.factor].push((cell.value, alias));
    }

    /// The names of all factors.
    pub fn factors(&self) -> &[String] {
        &self.factors
    }

    /// The name of one factor.
    pub fn factor(&self, factor: usize) -> &str {
        &self.factors[factor]
    }

    /// The labels of a factor's values.
    pub fn labels(&self, factor: usize) -> &[String] {
        &self.labels[factor]
    }

    /// The label of one value.
    pub fn label(&self, cell: Cell) -> &str {
        &self.labels[cell.factor][cell.value]
    }

    /// How many values each factor has.
    pub fn levels(&self) -> Vec<usize> {
        self.labels.iter().map(Vec::len).collect()
    }

    /// `factor=label`. A label that would not read as one word is in quotation marks.
    pub fn cell(&self, cell: Cell) -> String {
        let (factor, label) = (self.factor(cell.factor), self.label(cell));
        if label.is_empty() || label.contains(|c: char| c.is_whitespace() || c.is_control()) {
            format!("{factor}={label:?}")
        } else {
            format!("{factor}={label}")
        }
    }

    /// A tuple or a partial row, as `factor=label` words.
    pub fn cells(&self, cells: &[Cell]) -> String {
        let words: Vec<_> = cells.iter().map(|&cell| self.cell(cell)).collect();
        words.join(" ")
    }

    /// A whole row, as `factor=label` words.
    pub fn row(&self, row: &[usize]) -> String {
        self.cells(&Cell::of_row(row))
    }

    /// The index of the factor called `name`.
    pub fn find_factor(&self, name: &str) -> Result<usize, Unknown> {
        let factors = self.factors.iter().map(String::as_str);
        let words: Vec<_> = factors.enumerate().collect();
        find(name, &words).ok_or_else(|| Unknown {
            message: format!(
                "there is no factor {}; {}",
                quoted(name),
                hint(name, &words)
            ),
        })
    }

    /// The index of the value of `factor` that is called `label`.
    pub fn find_value(&self, factor: usize, label: &str) -> Result<usize, Unknown> {
        self.value_called(factor, label)
            .ok_or_else(|| self.unknown_value(factor, label))
    }

    /// [`Self::find_value`], without the cost of a suggestion.
    pub(crate) fn value_called(&self, factor: usize, label: &str) -> Option<usize> {
        let exact = self.labels[factor].iter().position(|known| known == label);
        exact.or_else(|| find(label, &self.words_for(factor)))
    }

    /// Whether `label` fits several values of `factor` equally well.
    pub(crate) fn is_ambiguous(&self, factor: usize, label: &str) -> bool {
        let found = closest(label, &self.words_for(factor));
        found.iter().any(|word| word.0 != found[0].0)
    }

    /// Every name, label and alias.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases.iter().flatten().map(|(_, alias)| alias);
        let words = self.factors.iter().chain(self.labels.iter().flatten());
        words.chain(aliases).map(String::as_str)
    }

    pub(crate) fn unknown_value(&self, factor: usize, label: &str) -> Unknown {
        let hint = hint(label, &self.words_for(factor));
        let (factor, label) = (quoted(self.factor(factor)), quoted(label));
        Unknown {
            message: format!("{factor} has no value {label}; {hint}"),
        }
    }

    fn words_for(&self, factor: usize) -> Vec<(usize, &str)> {
        let labels = self.labels[factor].iter().map(String::as_str);
        let mut words: Vec<_> = labels.enumerate().collect();
        for (value, alias) in &self.aliases[factor] {
            words.push((*value, alias));
        }
        words
    }

    /// The value that a `factor=label` word names.
    pub fn find_cell(&self, word: &str) -> Result<Cell, Unknown> {
        let (name, label) = word.split_once('=').ok_or_else(|| Unknown {
            message: format!("{} is not of the form `factor=value`", quoted(word)),
        })?;
        let factor = self.find_factor(name)?;
        Ok(Cell::new(factor, self.find_value(factor, label)?))
    }
}

/// The index that `wanted` stands for among `words`, if there is just one.
fn find(wanted: &str, words: &[(usize, &str)]) -> Option<usize> {
    let found = closest(wanted, words);
    let &(index, _) = found.first()?;
    found.iter().all(|word| word.0 == index).then_some(index)
}

/// Why [`find`] found nothing: the word fits several, or else here is the nearest spelling.
fn hint(wanted: &str, words: &[(usize, &str)]) -> String {
    let found = closest(wanted, words);
    if found.is_empty() {
        return suggestion(wanted, words.iter().map(|word| word.1));
    }
    let found: Vec<_> = found.iter().map(|word| quoted(word.1)).collect();
    format!(
        "it is ambiguous, and could be any of {}",
        wording::list(&found, 8)
    )
}

/// The words that `wanted` matches. It is compared exactly, then trimmed, then in any letter case,
/// and last as a number (a spreadsheet may save `0.50` as `0.5`), until one of these finds some.
fn closest<'a>(wanted: &str, words: &[(usize, &'a str)]) -> Vec<(usize, &'a str)> {
    let mut found = matching(words, |word| word == wanted);
    if found.is_empty() {
        found = matching(words, |word| word == wanted.trim());
    }
    if found.is_empty() {
        let wanted = folded(wanted);
        found = matching(words, |word| folded(word) == wanted);
    }
    if found.is_empty() {
        let numbers = possible_numbers(wanted);
        found = matching(words, |word| {
            plain_number(word).is_some_and(|n| numbers.contains(&n))
        });
    }
    found
}

fn matching<'a>(words: &[(usize, &'a str)], fits: impl Fn(&str) -> bool) -> Vec<(usize, &'a str)> {
    words.iter().copied().filter(|word| fits(word.1)).collect()
}

/// A name or label that the model lacks. Its text suggests the nearest one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    message: String,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Unknown {}
