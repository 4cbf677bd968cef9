//! Finding a table's header and separator, and the factor that each column holds.

use std::collections::{HashMap, HashSet};

use super::guard;
use super::records::{self, Field, Records};
use super::rows::Reading;
use crate::names::Names;
use crate::text::input::ReadError;
use crate::text::nearest::{nearest, suggestion};
use crate::text::spelling::folded;
use crate::text::wording::{self, quoted};

const SEPARATORS: [u8; 4] = *b"\t,;|";

/// How many lines of title and notes may stand above the header.
const MOST_TITLE_LINES: usize = 20;

/// Enough for a note or an expected result beside each of a table's factors.
const MOST_OTHER_COLUMNS: usize = 1000;

pub(super) struct Header {
    pub(super) fields: Vec<Field>,
    /// The factor in each column, if it holds one.
    pub(super) factors: Vec<Option<usize>>,
}

/// Finds the header, and returns it with the records after it. Each separator is tried on the first
/// few lines, and the line that names the most factors wins. `None` if the text is blank.
pub(super) fn find<'a>(text: &'a str, names: &'a Names) -> Option<(Vec<Field>, Records<'a>)> {
    let known: HashSet<_> = names.factors().iter().map(|name| key(name)).collect();
    let is_known = |field: &&Field| known.contains(&key(&field.text));

    let mut best = None;
    for separator in SEPARATORS {
        let early = Records::new(text, separator, names).take(MOST_TITLE_LINES + 1);
        for (line, record) in early.enumerate() {
            // If no line names a factor, take the one with the most fields, which gives the most
            // helpful error.
            let named = record.iter().filter(is_known).count();
            let score = (named, if named == 0 { record.len() } else { 0 });
            if best.is_none_or(|(best_score, _, _)| score > best_score) {
                best = Some((score, separator, line));
            }
        }
    }
    let (_, separator, line) = best?;
    let mut records = Records::new(text, separator, names);
    let header = records.nth(line)?;
    // If the first name is quoted without need, assume that the file uses CSV quoting throughout.
    if text[header[0].span.clone()].starts_with('"') && !header[0].text.starts_with('"') {
        records.expect_quoting();
    }
    Some((header, records))
}

fn key(name: &str) -> String {
    folded(name.trim_start_matches('\''))
}

impl Header {
    pub(super) fn new(
        text: &str,
        fields: Vec<Field>,
        names: &Names,
        reading: Reading,
    ) -> Result<Self, ReadError> {
        if fields.len() > names.factors().len() + MOST_OTHER_COLUMNS {
            let message = format!("over {MOST_OTHER_COLUMNS} columns are not factors");
            return Err(ReadError::new(text, records::span(&fields), message));
        }
        // Try an exact match first. `find_factor` scans every name, which is slow among thousands.
        let exact: HashMap<&str, usize> = names
            .factors()
            .iter()
            .map(String::as_str)
            .zip(0..)
            .collect();
        let (mut factors, mut seen) = (Vec::new(), HashSet::new());
        for field in &fields {
            let name = guard::undo(&field.text, names.factors());
            let factor = exact
                .get(name)
                .copied()
                .or_else(|| names.find_factor(name).ok());
            if factor.is_some() && !seen.insert(factor) {
                let message = format!("the column {} is there twice", quoted(&field.text));
                return Err(ReadError::new(text, field.span.clone(), message));
            }
            factors.push(factor);
        }
        let header = Self { fields, factors };
        header.check_absent_factors(text, names, reading)?;
        Ok(header)
    }

    /// The named columns that hold no factor.
    pub(super) fn other_columns(&self) -> impl Iterator<Item = &Field> {
        let columns = self.fields.iter().zip(&self.factors);
        columns
            .filter_map(|(field, factor)| (factor.is_none() && !field.is_blank()).then_some(field))
    }

    /// Checks that any factor without a column is allowed to lack one. Extra columns are harmless
    /// if every factor has a column, but otherwise one of them may be a factor's name misspelt.
    fn check_absent_factors(
        &self,
        text: &str,
        names: &Names,
        reading: Reading,
    ) -> Result<(), ReadError> {
        let all = 0..names.factors().len();
        let present: HashSet<_> = self.factors.iter().copied().collect();
        let absent = all.filter(|factor| !present.contains(&Some(*factor)));
        let absent: Vec<_> = absent.map(|factor| names.factor(factor)).collect();
        let is_headless = absent.len() == names.factors().len();
        if absent.is_empty() || (reading == Reading::Kept && !is_headless) {
            return Ok(());
        }

        let is_misspelt = |field: &&Field| nearest(&field.text, &absent).is_some();
        let is_stray = |_: &&Field| reading == Reading::Partial && !is_headless;
        let misspelt = self.other_columns().find(is_misspelt);
        if let Some(field) = misspelt.or_else(|| self.other_columns().find(is_stray)) {
            let hint = suggestion(&field.text, absent);
            let message = format!("there is no factor {}; {hint}", quoted(&field.text));
            return Err(ReadError::new(text, field.span.clone(), message));
        }

        let absent: Vec<_> = absent.into_iter().map(quoted).collect();
        let absent = wording::list(&absent, 8);
        let message = if is_headless {
            format!(
                "expected a header that names {absent}, with commas, semicolons or tabs between"
            )
        } else if matches!(reading, Reading::Whole | Reading::Suite) {
            format!("the header has no column for {absent}")
        } else {
            return Ok(());
        };
        Err(ReadError::new(text, records::span(&self.fields), message))
    }
}
