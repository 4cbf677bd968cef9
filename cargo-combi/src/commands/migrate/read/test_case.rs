//! Reads a function of test-case's. Each list of its `#[test_matrix]` moves to a parameter.

use std::ops::Range;

use combi_core::Model;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprLit, ExprRange, Item, Lit, LitStr, PatType, RangeLimits, Token, Type};

use super::expectation::Expectation;
use super::marker::{Marker, MarkerKind};
use crate::commands::migrate::rewrite::{Draft, MovedList};
use crate::source::RustFile;
use crate::source::attribute::last_word;

/// The most values that one parameter may have.
const MAX_VALUES: u32 = 10_000;

/// The arguments of `#[test_matrix]`: `[1, 2], 0..4, "one value" => expected; "description"`.
struct Arguments {
    lists: Vec<Expr>,
    expectation: Option<Expectation>,
    description: Option<LitStr>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut lists = vec![input.parse()?];
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            lists.push(input.parse()?);
        }
        let arrow: Option<Token![=>]> = input.parse()?;
        let expectation = arrow.map(|_| input.parse()).transpose()?;
        let semicolon: Option<Token![;]> = input.parse()?;
        Ok(Self {
            lists,
            expectation,
            description: semicolon.map(|_| input.parse()).transpose()?,
        })
    }
}

pub(super) fn read<'a>(draft: &mut Draft<'a>, markers: &[Marker<'a>]) {
    let [marker] = markers else {
        return refuse_stack(draft, markers);
    };
    let (file, parameters) = (draft.file, draft.parameters());
    let Some(arguments) = arguments(marker) else {
        return draft
            .refuse_uncounted("its `#[test_matrix]` is not in a form that test-case reads");
    };
    if arguments.lists.len() != parameters.len() {
        return draft.refuse_uncounted(
            "it has not one list for each parameter. Move each list to `#[values(…)]` by hand, and \
             mark the parameters that another attribute fills `#[passthrough]`",
        );
    }
    for (list, parameter) in arguments.lists.iter().zip(parameters) {
        let Some(values) = values(list) else {
            return draft.refuse_uncounted(format!(
                "`{}` is not a range of at most {MAX_VALUES} values between integer literals. \
                 List the values that matter, and run this again",
                file.text_of(list)
            ));
        };
        if let Some(constant) = constant_list(file, list, &parameter.ty) {
            draft.refuse(format!(
                "`{constant}` is a list in a constant, and a macro cannot see into it. Declare it \
                 with `value_list!`, and give the parameter `#[values_from({constant})]` and the \
                 type of one value"
            ));
        }
        draft.add_list(parameter, values);
        draft.moved_lists.push(moved(file, list, parameter));
    }

    marker.give_way(draft, false);
    if let Some(description) = arguments.description {
        draft.above = Some(description.value());
    }
    if let Some(expectation) = arguments.expectation {
        expectation.write_out(draft);
    }
}

fn arguments(marker: &Marker) -> Option<Arguments> {
    marker.meta.require_list().ok()?.parse_args().ok()
}

/// Refuses a function with several of test-case's attributes. Each adds its own tests, so they do
/// not form one matrix. The tests are still counted, for the listing.
fn refuse_stack(draft: &mut Draft, markers: &[Marker]) {
    let model = |marker: &Marker| match marker.kind {
        MarkerKind::TestMatrix => {
            let levels = arguments(marker)?.lists.into_iter();
            let levels: Option<Vec<_>> = levels.map(|it| Some(values(&it)?.len())).collect();
            levels.map(Model::new)
        }
        _ => Some(Model::new([1])),
    };
    let models: Option<Vec<Model>> = markers.iter().map(model).collect();
    draft.models_override = Some(models.unwrap_or_default());
    draft.refuse(
        "it has several `#[test_matrix]` or `#[test_case]` attributes. Give each matrix a function \
         of its own that calls this one, and run this again",
    );
}

/// An array or a tuple lists values, a range counts them, and anything else is one value.
fn values(list: &Expr) -> Option<Vec<Expr>> {
    Some(match list {
        Expr::Array(array) => array.elems.iter().cloned().collect(),
        Expr::Tuple(tuple) => tuple.elems.iter().cloned().collect(),
        Expr::Range(range) => {
            let numbers = numbers(range).filter(|it| it.end - it.start <= MAX_VALUES.into())?;
            let literals = numbers.map(proc_macro2::Literal::u64_unsuffixed);
            literals.map(|it| syn::parse_quote!(#it)).collect()
        }
        single => vec![single.clone()],
    })
}

fn numbers(range: &ExprRange) -> Option<Range<u64>> {
    let number = |end: &Option<Box<Expr>>| match end.as_deref()? {
        Expr::Lit(ExprLit {
            lit: Lit::Int(number),
            ..
        }) => number.base10_parse::<u64>().ok(),
        _ => None,
    };
    let is_closed = matches!(range.limits, RangeLimits::Closed(_));
    let (start, end) = (number(&range.start)?, number(&range.end)?);
    Some(start..end.checked_add(is_closed.into())?.max(start))
}

fn moved<'a>(file: &RustFile, list: &Expr, parameter: &'a PatType) -> MovedList<'a> {
    let range = file.range(list);
    match list {
        Expr::Array(_) | Expr::Tuple(_) => {
            MovedList::values(parameter, range.start + 1..range.end - 1)
        }
        Expr::Range(_) => MovedList::range(parameter, range),
        _ => MovedList::values(parameter, range),
    }
}

/// If `list` names a constant array or slice, returns that name. test-case treats it as one value,
/// which the body then loops over. Moving it as it is would hide its values from the planner.
fn constant_list(file: &RustFile, list: &Expr, parameter: &Type) -> Option<String> {
    let Expr::Path(path) = list else { return None };
    let name = last_word(&path.path);
    let modules = file.modules();
    let mut items = modules.iter().flat_map(|module| module.items);
    let declared = items.find_map(|item| match item {
        Item::Const(constant) if constant.ident == name => Some(&*constant.ty),
        _ => None,
    });
    is_list(declared.unwrap_or(parameter)).then_some(name)
}

fn is_list(ty: &Type) -> bool {
    match ty {
        Type::Reference(reference) => is_list(&reference.elem),
        other => matches!(other, Type::Array(_) | Type::Slice(_)),
    }
}
