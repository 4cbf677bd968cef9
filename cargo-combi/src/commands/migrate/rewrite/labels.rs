//! Labels for values that would otherwise give rows long or equal names.
//!
//! Each combination that runs (a "row") becomes a test, named after its values. A name over 100
//! bytes is cut and ends in a hash. A label, as in `small = 1024`, replaces a value in the name.
//! Long values get labels only if a name would not fit, and repeated values always do.

use std::collections::HashSet;

use combi_formats::Names;
use combi_formats::test_names::{self, Style};
use quote::ToTokens;
use syn::{Expr, ExprLit, Ident, Lit};

use super::{Draft, DraftFactor, DraftValue, LabelPlace, name_of};
use crate::source::Edit;
use crate::source::attribute::last_word;

/// A name this long or longer may have been cut.
const CUT: usize = 99;

/// Settings to try in order until the names fit. Each gives the length above which a value gets a
/// label, and whether to leave the parameters' names out.
const STEPS: [(usize, bool); 6] = [
    (usize::MAX, false),
    (24, false),
    (40, true),
    (24, true),
    (16, true),
    (10, true),
];

pub(super) fn shorten(draft: &mut Draft) {
    let at_step = |&(longest, only_values): &(usize, bool)| {
        let factors = draft.factors.iter();
        let labels: Vec<_> = factors.map(|it| new_labels(it, longest)).collect();
        (labels, only_values)
    };
    let fits = |(labels, only_values): &(Vec<Vec<Option<String>>>, bool)| {
        let parts = draft.factors.iter().zip(labels);
        let lengths = parts.map(|(factor, new)| longest_part(factor, new, *only_values) + 1);
        lengths.sum::<usize>() <= CUT
    };
    let shortest = || at_step(&STEPS[STEPS.len() - 1]);
    let (labels, only_values) = STEPS
        .iter()
        .map(at_step)
        .find(fits)
        .unwrap_or_else(shortest);

    if only_values {
        draft.options.push(r#"names = "values""#.to_owned());
    }
    let values = draft.factors.iter().flat_map(|it| &it.values);
    for (value, label) in values.zip(labels.into_iter().flatten()) {
        let Some(label) = label else { continue };
        // First in the list, so that it comes before any `&` that is inserted at the same byte.
        draft.edits.insert(
            0,
            match &value.label_place {
                LabelPlace::Before(at) => Edit::insert(*at, format!("{label} = ")),
                LabelPlace::CasePath(path) => Edit::replace(path.clone(), format!("case::{label}")),
            },
        );
    }
}

/// The most bytes that a factor adds to a row's name, given the new labels of some values.
fn longest_part(factor: &DraftFactor, new: &[Option<String>], only_values: bool) -> usize {
    let labels = factor.values.iter().zip(new);
    let labels = labels.map(|(value, new)| new.clone().unwrap_or_else(|| label(value)));
    let name: Vec<String> = factor.parameters.iter().map(|it| name_of(it)).collect();
    let parts = in_names(name.join("_"), labels.collect(), only_values);
    parts.iter().map(String::len).max().unwrap_or(0)
}

/// How each label of a factor reads in the name of a row.
fn in_names(factor: String, labels: Vec<String>, only_values: bool) -> Vec<String> {
    let rows: Vec<_> = (0..labels.len()).map(|value| vec![value]).collect();
    let style = Style {
        short: only_values,
        ..Style::default()
    };
    test_names::of_rows(&Names::new(vec![(factor, labels)]), &rows, style)
}

/// For each value, a new label if its text in a test's name is longer than `longest`, or if it
/// repeats an earlier value. Otherwise `None`.
fn new_labels(factor: &DraftFactor, longest: usize) -> Vec<Option<String>> {
    let old: Vec<String> = factor.values.iter().map(label).collect();
    let alone = |label: &String| in_names(String::new(), vec![label.clone()], true).remove(0);
    let names: Vec<String> = old.iter().map(alone).collect();
    let mut taken: HashSet<String> = old.iter().chain(&names).cloned().collect();
    let mut seen = HashSet::new();
    let mut new = Vec::new();
    for (index, value) in factor.values.iter().enumerate() {
        let is_repeat = !seen.insert(&old[index]);
        let is_long = value.label.is_none() && names[index].len() > longest;
        new.push((is_repeat || is_long).then(|| {
            let short = telling_words(&names[index], &names, longest);
            let mut unused = short.clone();
            let mut number = 1;
            while syn::parse_str::<Ident>(&unused).is_err() || !taken.insert(unused.clone()) {
                number += 1;
                unused = format!("{short}_{number}");
            }
            unused
        }));
    }
    new
}

/// Shortens `name` to about `longest` bytes, dropping the words that all the `others` have too. For
/// example, `temp_storage_default` beside `memory_storage` becomes `temp_default`.
fn telling_words(name: &str, others: &[String], longest: usize) -> String {
    let is_shared = |word: &str| others.iter().all(|it| it.split('_').any(|own| own == word));
    let is_plain = |word: &&str| !word.is_empty() && word.is_ascii();
    let all: Vec<&str> = name.split('_').filter(is_plain).collect();
    let own: Vec<&str> = all.iter().copied().filter(|it| !is_shared(it)).collect();
    let mut text = String::new();
    for word in if own.is_empty() { all } else { own } {
        if text.is_empty() {
            text += &word[..word.len().min(longest)];
        } else if text.len() + 1 + word.len() <= longest {
            text = format!("{text}_{word}");
        } else {
            break;
        }
    }
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        text.insert(0, 'n');
    }
    text
}

/// The label that our attribute will give this value, apart from whitespace.
fn label(value: &DraftValue) -> String {
    match (&value.label, &value.parts[..]) {
        (Some(label), _) => label.clone(),
        (
            None,
            [
                Expr::Lit(ExprLit {
                    lit: Lit::Str(text),
                    ..
                }),
            ],
        ) => text.value(),
        (None, [only]) => spelling(only),
        (None, parts) => quote::quote!((#(#parts),*)).to_string(),
    }
}

/// A variant loses its path, so that `Codec::Zstd(Level::High)` is `Zstd(High)`.
fn spelling(expression: &Expr) -> String {
    let variant = |expression: &Expr| match expression {
        Expr::Path(it) if it.path.segments.iter().all(|it| it.arguments.is_none()) => {
            Some(last_word(&it.path)).filter(|name| name.starts_with(char::is_uppercase))
        }
        _ => None,
    };
    if let Expr::Call(call) = expression
        && let Some(name) = variant(&call.func)
    {
        let fields: Vec<String> = call.args.iter().map(spelling).collect();
        return format!("{name}({})", fields.join(", "));
    }
    // `u8::MAX` keeps its path.
    let text = expression.to_token_stream().to_string();
    let is_limit = text.ends_with(":: MAX") || text.ends_with(":: MIN");
    match variant(expression) {
        Some(name) if !is_limit || text.starts_with(char::is_uppercase) => name,
        _ => text.replace("- ", "-").replace(" -", " - "),
    }
}
