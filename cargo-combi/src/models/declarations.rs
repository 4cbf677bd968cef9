//! The parameters that a PICT or ACTS file declares.

use std::collections::{HashMap, HashSet};

use combi_core::{Cell, Limits, Model};
use combi_formats::text::wording::{count, quoted};
use combi_formats::{Names, ReadError, nearest, suggestion};

use super::file::{Format, ModelFile};
use super::spanned::Spanned;

/// The most bytes in a value. PICT's `<Name>` copies values, so a small file could otherwise
/// stand for a great deal of text.
const LONGEST_VALUE: usize = 1000;

/// What East Asian and Arabic keyboards type for a comma, a colon and a semicolon.
pub(super) const LOOKALIKE_MARKS: [char; 6] = ['，', '、', '､', '،', '：', '；'];

const MOST_GROUPS: usize = 1000;

#[derive(Clone)]
pub(super) struct DeclaredValue<'a> {
    pub(super) name: &'a str,
    pub(super) aliases: Vec<&'a str>,
    pub(super) weight: Option<f64>,
    pub(super) is_negative: bool,
}

impl<'a> DeclaredValue<'a> {
    pub(super) fn plain(name: &'a str) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            weight: None,
            is_negative: false,
        }
    }
}

pub(super) struct DeclaredParameter<'a> {
    pub(super) name: &'a str,
    pub(super) values: Vec<DeclaredValue<'a>>,
}

pub(super) struct Declarations<'a> {
    format: Format,
    pub(super) parameters: Vec<DeclaredParameter<'a>>,
    pub(super) notes: Vec<String>,
    by_name: HashMap<String, usize>,
    /// How many values and aliases have been declared.
    words: usize,
    /// How many more times `guess` may search for a misspelt name.
    guesses_left: usize,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(format: Format) -> Self {
        Self {
            format,
            parameters: Vec::new(),
            notes: Vec::new(),
            by_name: HashMap::new(),
            words: 0,
            guesses_left: 100,
        }
    }

    /// The index of the parameter called `name`.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&self.key(name)).copied()
    }

    /// Like [`find`](Self::find), but an unknown name is an error that points `at` it.
    pub(super) fn look_up(&self, name: &str, at: Spanned<'_>) -> Result<usize, ReadError> {
        self.find(name).ok_or_else(|| {
            let hint = suggestion(name, self.parameters.iter().map(|parameter| parameter.name));
            at.error(format!("there is no parameter {}; {hint}", quoted(name)))
        })
    }

    /// The parameter that `name` may be a misspelling of. Each guess looks at every parameter, so
    /// only the first few are made.
    pub(super) fn guess(&mut self, name: &str) -> Option<&'a str> {
        self.guesses_left = self.guesses_left.checked_sub(1)?;
        let known: Vec<&str> = self.parameters.iter().map(|it| it.name).collect();
        nearest(name, &known)
    }

    fn key(&self, name: &str) -> String {
        match self.format {
            Format::Pict => upper_case(name),
            _ => name.to_owned(),
        }
    }

    /// Counts a value against the limits. An error points `at` it.
    pub(super) fn count(
        &mut self,
        value: &DeclaredValue<'_>,
        at: Spanned<'_>,
    ) -> Result<(), ReadError> {
        if value
            .aliases
            .iter()
            .chain([&value.name])
            .any(|name| name.len() > LONGEST_VALUE)
        {
            return Err(at.error(format!(
                "this value is over the limit of {LONGEST_VALUE} bytes"
            )));
        }
        self.words += 1 + value.aliases.len();
        check_size(self.words, at)
    }

    pub(super) fn add(
        &mut self,
        name: Spanned<'a>,
        mut values: Vec<DeclaredValue<'a>>,
    ) -> Result<&DeclaredParameter<'a>, ReadError> {
        let shown = quoted(name.as_str());
        if name.is_empty() {
            return Err(name.error("expected a parameter's name"));
        }
        if self
            .by_name
            .insert(self.key(name.as_str()), self.parameters.len())
            .is_some()
        {
            return Err(name.error(format!("{shown} is declared twice")));
        }
        if values.iter().all(|value| value.is_negative) {
            return Err(name.error(format!("{shown} needs a value that is not negative")));
        }

        let written = values.len();
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert((value.name, value.is_negative)));
        if values.len() < written {
            self.notes
                .push(format!("{shown} repeats a value, which counts once"));
        }
        let mut texts = values.iter().map(|value| value.name).chain([name.as_str()]);
        if let Some(mark) = texts.find_map(|text| text.matches(LOOKALIKE_MARKS).next()) {
            self.notes.push(format!(
                "{shown} holds `{mark}`, a full-width or other non-ASCII mark; only the ASCII colon and comma separate values"
            ));
        }
        let name = name.as_str();
        self.parameters.push(DeclaredParameter { name, values });
        Ok(&self.parameters[self.parameters.len() - 1])
    }

    /// The model of these parameters, so far without constraints.
    pub(super) fn to_file(&self, whole: Spanned<'_>) -> Result<ModelFile, ReadError> {
        if self.parameters.is_empty() {
            return Err(whole.take(0).error("the model declares no parameters"));
        }
        let factor = |parameter: &DeclaredParameter<'_>| {
            let labels = parameter
                .values
                .iter()
                .map(|value| self.label(value, value.name));
            (parameter.name.to_owned(), labels.collect())
        };
        let names = Names::new(self.parameters.iter().map(factor).collect());
        let mut file = ModelFile::new(self.format, names);
        file.notes.clone_from(&self.notes);
        for (factor, parameter) in self.parameters.iter().enumerate() {
            for (index, value) in parameter.values.iter().enumerate() {
                let cell = Cell::new(factor, index);
                if let Some(weight) = value.weight {
                    file.model = file.model.weight(cell, weight);
                }
                if value.is_negative {
                    file.negatives.push(cell);
                }
            }
            self.add_aliases(factor, &mut file);
        }
        Ok(file)
    }

    /// Covers the factors called `members` at the `strength` that is written for them, if any.
    pub(super) fn add_group(
        &self,
        mut file: ModelFile,
        members: &[Spanned<'_>],
        strength: Option<Spanned<'_>>,
    ) -> Result<ModelFile, ReadError> {
        let find = |name: &Spanned<'_>| self.look_up(name.as_str(), *name);
        let mut factors = members.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        factors.sort_unstable();
        factors.dedup();
        // A group with no strength has the model's, so the model already covers all of it.
        let Some(written) = strength else {
            return Ok(file);
        };
        if file.model.groups().len() == MOST_GROUPS {
            return Err(written.error(format!(
                "the model is over the limit of {MOST_GROUPS} groups"
            )));
        }
        let most = factors.len().min(Model::MAX_STRENGTH);
        let strength = written.number("a strength")?;
        if !(1..=most).contains(&strength) {
            let (size, found) = (count(factors.len(), "parameter"), quoted(written.as_str()));
            let message = format!("the strength of {size} must be from 1 to {most}, not {found}");
            return Err(written.error(message));
        }
        file.model = file.model.group(strength, factors);
        Ok(file)
    }

    fn label(&self, value: &DeclaredValue<'_>, name: &str) -> String {
        let is_marked = value.is_negative && self.format == Format::Pict;
        format!("{}{name}", if is_marked { "~" } else { "" })
    }

    /// Lets tables name a factor's values by their aliases, and negative values without their mark.
    ///
    /// An alias that equals another value, ignoring letter case, is never used in output, since
    /// PICT would read it back as that value.
    fn add_aliases(&self, factor: usize, file: &mut ModelFile) {
        let values = self.parameters[factor].values.iter().enumerate();
        let values = values.map(|(index, value)| (Cell::new(factor, index), value));
        let mut taken: HashSet<String> = file.names.labels(factor).iter().cloned().collect();
        let mut shown: HashSet<String> = taken.iter().map(|label| self.key(label)).collect();
        for (cell, value) in values.clone() {
            for alias in &value.aliases {
                let label = self.label(value, alias);
                if taken.insert(label.clone()) {
                    file.names.add_alias(cell, label.clone());
                }
                if !alias.is_empty() && shown.insert(self.key(&label)) {
                    file.aliases.push((cell, label));
                }
            }
        }
        for (cell, value) in values {
            for &bare in [value.name].iter().chain(&value.aliases) {
                if !bare.is_empty() && !taken.contains(bare) {
                    file.names.add_alias(cell, bare.to_owned());
                }
            }
        }
    }
}

/// Refuses a model with too many values. The error points `at` what took it past the limit.
pub(super) fn check_size(values: usize, at: Spanned<'_>) -> Result<(), ReadError> {
    if values > Limits::VALUES {
        let limit = Limits::VALUES;
        return Err(at.error(format!(
            "the model is over the limit of {limit} values in all"
        )));
    }
    Ok(())
}

/// Upper case as PICT makes it, letter by letter, so that `ß` does not become `SS`.
pub(super) fn upper_case(text: &str) -> String {
    let upper = |letter: char| match letter.to_uppercase() {
        mut upper if upper.len() == 1 => upper.next().unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(upper).collect()
}
