//! Telling the comments that name a variable from remarks that happen to start with a number.
//!
//! The format has no names. By custom `c 12 Name` names variable 12, but `c 12 variables in all` is
//! just as good a comment.

use crate::models::spanned::Spanned;

/// What translators of Kconfig put after a name, as in `c 1 NET bool` or `c 2 HZ nonbool 250`.
const KCONFIG_TYPES: [&str; 7] = [
    "bool", "boolean", "tristate", "nonbool", "string", "int", "hex",
];

/// The nouns, in the singular, that appear in a remark on the file's size such as `c 12 variables`.
const COUNTED: [&str; 6] = [
    "variable",
    "var",
    "clause",
    "literal",
    "feature",
    "constraint",
];

/// How sure it is that a comment gives a name. The surest comment on a variable wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likelihood {
    /// Words that read on from the number, such as `c 3 solutions are known`.
    Sentence,
    /// Other words, such as `c 3 Net stack`.
    Phrase,
    /// One word, or text in quotation marks.
    Name,
}

/// The name of each variable, where a comment gives one.
pub(super) fn names(text: Spanned<'_>, variables: usize, clauses: usize) -> Vec<Option<&str>> {
    let mut best: Vec<Option<(Likelihood, &str)>> = vec![None; variables];
    for (number, rest) in text.lines().filter_map(|line| numbered(line.as_str())) {
        let is_a_total = number == variables || number == clauses;
        if let Some(known) = number.checked_sub(1).and_then(|index| best.get_mut(index))
            && let Some(found) = name_in(rest, is_a_total)
            && known.is_none_or(|known| known.0 < found.0)
        {
            *known = Some(found);
        }
    }
    // Where every variable has a comment, the comments are a list of names, whatever they look like.
    let is_list = variables > 1 && best.iter().all(Option::is_some);
    let accepted =
        |(likelihood, name)| (is_list || likelihood > Likelihood::Sentence).then_some(name);
    best.into_iter().map(|it| it.and_then(accepted)).collect()
}

/// The number and the rest of `c 12 Name`, `c 12: Name` or `c 12 = Name`. Kconfig translators write
/// `12$` for a variable of their own.
fn numbered(line: &str) -> Option<(usize, &str)> {
    let comment = line.strip_prefix(['c', 'C'])?.trim_start();
    let (number, rest) = comment.split_once(char::is_whitespace)?;
    let rest = match rest.trim().split_once(char::is_whitespace) {
        Some(("=" | ":" | "-" | "->", name)) => name,
        _ => rest,
    };
    let number = number.trim_end_matches(['$', ':']).parse().ok()?;
    Some((number, rest.trim()))
}

/// The name in `rest`, the text after a comment's number, and how likely it is to be one.
/// `is_a_total` says that the number equals the file's count of variables or of clauses.
fn name_in(rest: &str, is_a_total: bool) -> Option<(Likelihood, &str)> {
    if let Some((name, _)) = rest.strip_prefix('"').and_then(|it| it.split_once('"')) {
        return (!name.is_empty()).then_some((Likelihood::Name, name));
    }
    let starts_remark = |word: &&str| ["#", "//"].contains(word);
    let words = rest.split_whitespace().take_while(|it| !starts_remark(it));
    let words: Vec<&str> = words.collect();
    let is_number = |word: &&str| word.parse::<usize>().is_ok();
    let is_sentence = rest.starts_with(char::is_lowercase) || words.iter().any(is_number);
    // `c 2 variables` and `c 2 boolean variables, 1 clause` tell the size of the file.
    let may_tell_size = is_a_total && words.iter().any(|word| is_counted(word));
    match words[..] {
        _ if may_tell_size && is_sentence => None,
        _ if !words.concat().contains(char::is_alphanumeric) => None,
        [name] => Some((Likelihood::Name, name)),
        [name, kind, ..] if is_kconfig_type(kind) => Some((Likelihood::Name, name)),
        _ if is_sentence || may_tell_size => Some((Likelihood::Sentence, rest)),
        _ => Some((Likelihood::Phrase, rest)),
    }
}

fn is_counted(word: &str) -> bool {
    let word = word.trim_end_matches([',', '.', ';', ':']).to_lowercase();
    COUNTED.contains(&word.strip_suffix('s').unwrap_or(&word))
}

/// Some translators qualify the type, as in `choice_bool`, or write it as `BOOL` or `(bool)`. But
/// `Query String` is a name.
fn is_kconfig_type(word: &str) -> bool {
    let mut word = word.trim_matches(['(', ')', '[', ']']).to_owned();
    if !word.contains(char::is_lowercase) {
        word.make_ascii_lowercase();
    }
    KCONFIG_TYPES.contains(&word.rsplit('_').next().unwrap_or(&word))
}
