//! Reads a function of rstest's.
//!
//! `#[values]` and `#[case]` mean the same to combi, so they stay where they are. If the function
//! uses something that only rstest provides, such as fixtures or timeouts, `#[rstest]` stays below
//! our attribute, which copies it to each generated test (each "row").

use std::mem;

use proc_macro2::TokenStream;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprArray, Ident, Meta, PatType, Token};

use super::marker::Marker;
use crate::commands::migrate::rewrite::{
    Draft, DraftFactor, DraftValue, LabelPlace, MovedList, name_of,
};
use crate::source::Edit;
use crate::source::attribute::{first_word, last_word, named, unwrapped};
use crate::source::tokens::has_variable;

/// Attributes that neither create nor change a test, so it does not matter which case they are on.
const INERT: [&str; 9] = [
    "doc", "allow", "expect", "warn", "deny", "cfg", "rustfmt", "trace", "awt",
];

/// Fills in `draft` from the function. `marker` is its `#[rstest]` attribute, or `None` if it
/// applies a template instead.
pub(super) fn read<'a>(draft: &mut Draft<'a>, marker: Option<&Marker<'a>>) {
    let (file, function) = (draft.file, draft.function);
    draft.is_only_cases = true;
    let mut lists = marker.map_or(Vec::new(), |it| lists_in_attribute(draft, &it.meta));
    let mut cases = Some(cases(draft, marker)).filter(|cases| !cases.is_empty());

    let parameters = draft.parameters();
    let is_case = |parameter: &PatType| named(&parameter.attrs, "case").is_some();
    let mut passed = Vec::new();
    for (position, &parameter) in parameters.iter().enumerate() {
        refuse_unsupported(draft, parameter);
        let list = lists
            .iter()
            .position(|(name, _)| *name == name_of(parameter));
        if is_case(parameter) {
            let columns = parameters.iter().copied().filter(|it| is_case(it));
            draft.factors.extend(cases.take().map(|values| DraftFactor {
                parameters: columns.collect(),
                values,
            }));
        } else if let Some(list) = list {
            let (_, array) = lists.swap_remove(list);
            let brackets = file.range(&array);
            let list = MovedList::values(parameter, brackets.start + 1..brackets.end - 1);
            draft.moved_lists.push(list);
            draft.add_list(parameter, array.elems);
            draft.is_only_cases = false;
        } else if let Some(attribute) = named(&parameter.attrs, "values") {
            match attribute.parse_args_with(listed_values) {
                Ok(values) => draft.add_list(parameter, values),
                Err(_) => draft.refuse_uncounted("its `#[values]` is not a list of expressions"),
            }
            draft.is_only_cases = false;
        } else {
            passed.push(parameter);
        }
        refuse_dependent_values(draft, parameter, &parameters[..position]);
    }
    if cases.is_some() {
        draft.refuse_uncounted("no parameter is marked `#[case]`. Mark those that the cases fill");
    }

    // A parameter with `#[ignore]` is filled by another attribute, such as `#[sqlx::test]`.
    let has_fixtures = passed.iter().any(|it| named(&it.attrs, "ignore").is_none());
    let attributes = unwrapped(&function.attrs);
    let needs_rstest = has_fixtures || attributes.iter().any(|it| it.path().is_ident("timeout"));
    for &parameter in &parameters {
        if passed.iter().any(|it| std::ptr::eq(*it, parameter)) {
            pass_through(draft, parameter, needs_rstest);
        } else {
            prepare_values(draft, parameter);
        }
    }
    if let Some(awt) = named(&function.attrs, "awt").filter(|_| !has_fixtures) {
        draft.edits.push(file.removal(file.range(awt)));
    }
    unwrap_test_attribute(draft);
    if let Some(marker) = marker {
        marker.give_way(draft, needs_rstest);
    }
    // Before 0.26, rstest runs an async function that names no runtime on async-std.
    let names_runner = |it: &Meta| ["test", "test_attr"].contains(&&*last_word(it.path()));
    if function.sig.asyncness.is_some() && !attributes.iter().any(names_runner) {
        draft.below.push("#[async_std::test]".to_owned());
    }
}

/// The content of `#[values(…)]`. A doc comment, by which rstest names a value, is no part of it.
fn listed_values(input: ParseStream) -> syn::Result<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated_with(input, |input| {
        Attribute::parse_outer(input)?;
        input.parse()
    })
}

/// The lists of the older form, `#[rstest(size => [1, 2])]`.
fn lists_in_attribute(draft: &mut Draft, marker: &Meta) -> Vec<(String, ExprArray)> {
    let Meta::List(arguments) = marker else {
        return Vec::new();
    };
    let lists = arguments.parse_args_with(|input: ParseStream| {
        let mut lists = Vec::new();
        while input.peek2(Token![=>]) {
            let name: Ident = input.parse()?;
            input.parse::<Token![=>]>()?;
            lists.push((name.to_string(), input.parse()?));
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(lists)
    });
    lists.unwrap_or_else(|_| {
        draft.is_only_cases = !arguments.tokens.to_string().contains("=> [");
        draft.refuse_uncounted(
            "it has cases or fixtures inside `#[rstest(…)]`, the older form. Rewrite them as \
             `#[case(…)]` lines and `#[with(…)]`, and run this again",
        );
        Vec::new()
    })
}

/// Reads the `#[case(…)]` lines. In rstest, the attributes between two cases apply only to the
/// second. combi supports that only for `#[should_panic]` and `#[ignore]`.
fn cases(draft: &mut Draft, marker: Option<&Marker>) -> Vec<DraftValue> {
    let (file, attributes) = (draft.file, &draft.function.attrs);
    let is_marker =
        |it: &Attribute| marker.is_some_and(|marker| std::ptr::eq(marker.attribute, it));
    let below = attributes.iter().position(is_marker).map_or(0, |at| at + 1);
    let (mut cases, mut pending) = (Vec::new(), Vec::<String>::new());
    for meta in unwrapped(&attributes[below..]) {
        let word = first_word(meta.path());
        if word != "case" {
            if !INERT.contains(&word.as_str()) {
                pending.push(file.text_of(meta.path()).to_owned());
            }
            continue;
        }
        let own = mem::take(&mut pending);
        if let Some(other) = own
            .iter()
            .find(|it| *it != "should_panic" && *it != "ignore")
        {
            draft.refuse(format!(
                "`#[{other}]` stands above a `#[case]`, so it applies to that case alone. Move it \
                 below the last case, or give that case a function of its own"
            ));
        }
        let parser = Punctuated::<Expr, Token![,]>::parse_terminated;
        let Ok(parts) = meta
            .require_list()
            .and_then(|it| it.parse_args_with(parser))
        else {
            draft.refuse_uncounted("one `#[case]` is not a list of expressions");
            continue;
        };
        let path = meta.path();
        cases.push(DraftValue {
            parts: parts.into_iter().collect(),
            label: (path.segments.len() > 1).then(|| last_word(path)),
            label_place: LabelPlace::CasePath(file.range(path)),
            is_marked: !own.is_empty(),
        });
    }
    cases
}

fn refuse_unsupported(draft: &mut Draft, parameter: &PatType) {
    let has = |name| named(&parameter.attrs, name).is_some();
    if has("files") {
        draft.refuse_uncounted(
            "`#[files]` finds its values on disk. Combine the files with a run-time `Matrix`, or \
             mark the parameter `#[passthrough]` to run every row on each file",
        );
    } else if has("context") {
        draft.refuse(
            "`#[context]` describes rstest's test, which a row is not. Use \
             `budgeted_combinations::row_name()` in its place, and run this again",
        );
    } else if named(&parameter.attrs, "case").is_some_and(|it| it.meta.require_list().is_ok()) {
        draft.refuse(
            "its cases may leave values out. Write each value in every `#[case(…)]`, mark the \
             parameters with a bare `#[case]`, and run this again",
        );
    } else if has("cfg") || has("cfg_attr") {
        draft.refuse(
            "a parameter depends on `cfg`, and one build cannot check every configuration. Put \
             `#[budgeted_combinations]` in place of `#[rstest]` by hand",
        );
    }
}

/// Refuses a parameter whose values use an earlier parameter. rstest allows that, and combi does
/// not.
fn refuse_dependent_values(draft: &mut Draft, parameter: &PatType, earlier: &[&PatType]) {
    let lists = parameter
        .attrs
        .iter()
        .filter_map(|it| it.meta.require_list().ok());
    let lists = lists.filter(|it| it.path.is_ident("values") || it.path.is_ident("with"));
    let mut tokens: TokenStream = lists.map(|it| it.tokens.clone()).collect();
    for value in draft.values_of(parameter) {
        quote::ToTokens::to_tokens(value, &mut tokens);
    }
    let mut names = earlier.iter().map(|it| name_of(it));
    if let Some(used) = names.find(|name| has_variable(&tokens, name)) {
        draft.refuse(format!(
            "a value of `{}` uses the parameter `{used}`. Compute it in the body, and run this \
             again",
            name_of(parameter)
        ));
    }
}

/// Marks a parameter `#[passthrough]`, so that another attribute, such as `#[rstest]`, fills it.
fn pass_through(draft: &mut Draft, parameter: &PatType, has_rstest: bool) {
    let file = draft.file;
    let start = file.range(parameter).start;
    draft.edits.push(Edit::insert(start, "#[passthrough] "));
    if let Some(ignore) = named(&parameter.attrs, "ignore").filter(|_| !has_rstest) {
        draft.edits.push(file.removal(file.range(ignore)));
    }
    if let Some(future) = named(&parameter.attrs, "future")
        && !is_awaited(draft, future)
    {
        spell_out_future(draft, parameter, future);
    }
}

/// Replaces rstest's `#[future]` and `#[by_ref]` with plain Rust: `.await` or `&` on each value, or
/// an `impl Future` type.
fn prepare_values(draft: &mut Draft, parameter: &PatType) {
    let file = draft.file;
    let (mut before, mut after) = ("", "");
    if let Some(future) = named(&parameter.attrs, "future") {
        if is_awaited(draft, future) {
            draft.edits.push(file.removal(file.range(future)));
            after = ".await";
        } else {
            spell_out_future(draft, parameter, future);
        }
    }
    if let Some(by_ref) = named(&parameter.attrs, "by_ref") {
        draft.edits.push(file.removal(file.range(by_ref)));
        before = "&";
    }
    if before.is_empty() && after.is_empty() {
        return;
    }
    let mut edits = Vec::new();
    for value in draft.values_of(parameter) {
        let binds_loosely = matches!(
            value,
            Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Unary(_) | Expr::Closure(_)
        );
        let (open, close) = if binds_loosely { ("(", ")") } else { ("", "") };
        let range = file.range(value);
        edits.push(Edit::insert(range.start, format!("{before}{open}")));
        edits.push(Edit::insert(range.end, format!("{close}{after}")));
    }
    draft.edits.extend(edits);
}

/// Whether rstest awaits the parameter before the body runs, as with `#[future(awt)]` or `#[awt]`.
fn is_awaited(draft: &Draft, future: &Attribute) -> bool {
    matches!(future.meta, Meta::List(_)) || named(&draft.function.attrs, "awt").is_some()
}

/// `#[future] db: Db` is short for `db: impl Future<Output = Db>`.
fn spell_out_future(draft: &mut Draft, parameter: &PatType, future: &Attribute) {
    let file = draft.file;
    let ty = file.range(&parameter.ty);
    draft.edits.extend([
        file.removal(file.range(future)),
        Edit::insert(ty.start, "impl core::future::Future<Output = "),
        Edit::insert(ty.end, ">"),
    ]);
}

/// Replaces rstest's `#[test_attr(x)]`, which names the attribute that registers each test, with
/// `#[x]`. Unless `x` ends in `test`, our attribute also needs the option `test = x`.
fn unwrap_test_attribute(draft: &mut Draft) {
    let (file, function) = (draft.file, draft.function);
    let attribute = named(&function.attrs, "test_attr");
    let inner = attribute.and_then(|it| it.parse_args::<Meta>().ok());
    if let Some((attribute, inner)) = attribute.zip(inner) {
        let edit = Edit::replace(file.range(&attribute.meta), file.text_of(&inner));
        draft.edits.push(edit);
        if last_word(inner.path()) != "test" {
            let path = file.text_of(inner.path());
            draft.options.push(format!("test = {path}"));
        }
    }
}
