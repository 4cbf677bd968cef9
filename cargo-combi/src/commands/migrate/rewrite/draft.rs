//! A draft of the edits that move one function to our attribute, whether from rstest or test-case.

use std::ops::Range;

use combi_core::Model;
use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::{Expr, FnArg, Item, ItemFn, Pat, PatType};

use super::lists::MovedList;
use crate::source::tokens::{flatten, is_punct, is_word};
use crate::source::{Edit, RustFile};

pub(crate) struct Draft<'a> {
    pub(crate) file: &'a RustFile,
    pub(crate) function: &'a ItemFn,
    /// The items of the function's module.
    pub(crate) siblings: &'a [Item],
    /// The things that vary, in the order of the parameters.
    pub(crate) factors: Vec<DraftFactor<'a>>,
    pub(crate) is_only_cases: bool,

    /// The bytes of the attribute that ours replaces.
    pub(crate) replaced: Range<usize>,
    /// Whether that attribute is written without a crate path, and so relies on a `use`.
    pub(crate) is_imported: bool,
    /// A description, to keep as a comment above our attribute.
    pub(crate) above: Option<String>,
    /// The options of our attribute.
    pub(crate) options: Vec<String>,
    /// The attributes to add below ours.
    pub(crate) below: Vec<String>,
    /// The lists that move from the replaced attribute to their parameters.
    pub(crate) moved_lists: Vec<MovedList<'a>>,
    /// Every other edit.
    pub(crate) edits: Vec<Edit>,

    /// The first reason why it cannot be moved.
    pub(crate) obstacle: Option<String>,
    /// The models from which to count its tests, when `factors` is incomplete because the function
    /// was refused. An empty list means that the count is unknown.
    pub(crate) models_override: Option<Vec<Model>>,
}

/// A parameter's values, or the cases that fill several parameters at once.
pub(crate) struct DraftFactor<'a> {
    pub(crate) parameters: Vec<&'a PatType>,
    pub(crate) values: Vec<DraftValue>,
}

pub(crate) struct DraftValue {
    /// An expression for each of the factor's parameters.
    pub(crate) parts: Vec<Expr>,
    /// The name that the user gave a case.
    pub(crate) label: Option<String>,
    pub(crate) label_place: LabelPlace,
    /// It has a `#[should_panic]` or an `#[ignore]` of its own.
    pub(crate) is_marked: bool,
}

/// Where a value's label is written.
pub(crate) enum LabelPlace {
    /// As `label = ` before this byte.
    Before(usize),
    /// As `case::label` in place of these bytes.
    CasePath(Range<usize>),
}

impl<'a> Draft<'a> {
    pub(crate) fn new(file: &'a RustFile, function: &'a ItemFn, siblings: &'a [Item]) -> Self {
        Self {
            file,
            function,
            siblings,
            factors: Vec::new(),
            is_only_cases: false,
            replaced: 0..0,
            is_imported: false,
            above: None,
            options: Vec::new(),
            below: Vec::new(),
            moved_lists: Vec::new(),
            edits: Vec::new(),
            obstacle: None,
            models_override: None,
        }
    }

    pub(crate) fn parameters(&self) -> Vec<&'a PatType> {
        let typed = |input: &'a FnArg| match input {
            FnArg::Typed(parameter) => Some(parameter),
            FnArg::Receiver(_) => None,
        };
        self.function.sig.inputs.iter().filter_map(typed).collect()
    }

    /// Makes a parameter a factor of its own.
    pub(crate) fn add_list(
        &mut self,
        parameter: &'a PatType,
        list: impl IntoIterator<Item = Expr>,
    ) {
        let value = |expression: Expr| DraftValue {
            label_place: LabelPlace::Before(self.file.range(&expression).start),
            parts: vec![expression],
            label: None,
            is_marked: false,
        };
        let values = list.into_iter().map(value).collect();
        let parameters = vec![parameter];
        self.factors.push(DraftFactor { parameters, values });
    }

    /// The index of the factor that fills `parameter`, and the parameter's index in the `parts` of
    /// that factor's values.
    pub(crate) fn factor_of(&self, parameter: &PatType) -> Option<(usize, usize)> {
        self.factors.iter().enumerate().find_map(|(index, factor)| {
            let mut parameters = factor.parameters.iter();
            Some((
                index,
                parameters.position(|it| std::ptr::eq(*it, parameter))?,
            ))
        })
    }

    /// The expressions that a parameter is given. A fixture has none.
    pub(crate) fn values_of(&self, parameter: &PatType) -> Vec<&Expr> {
        let Some((factor, part)) = self.factor_of(parameter) else {
            return Vec::new();
        };
        let values = self.factors[factor].values.iter();
        values.filter_map(|value| value.parts.get(part)).collect()
    }

    /// Whether other code in the file may call the function, and so depend on its body.
    pub(crate) fn may_be_called(&self) -> bool {
        let name = self.function.sig.ident.to_string();
        flatten(&self.file.syntax).windows(3).any(|tokens| {
            let is_declaration = is_word(&tokens[0], "fn");
            let is_method = is_punct(&tokens[0], '.');
            is_word(&tokens[1], &name)
                && matches!(tokens[2], TokenTree::Group(_))
                && !is_declaration
                && !is_method
        })
    }

    /// Gives up the move. `reason` also says what to do by hand.
    pub(crate) fn refuse(&mut self, reason: impl Into<String>) {
        self.obstacle.get_or_insert(reason.into());
    }

    /// Like `refuse`, but also records that the number of tests is unknown.
    pub(crate) fn refuse_uncounted(&mut self, reason: impl Into<String>) {
        self.models_override = Some(Vec::new());
        self.refuse(reason);
    }
}

/// The parameter's name, or the text of its pattern.
pub(crate) fn name_of(parameter: &PatType) -> String {
    match &*parameter.pat {
        Pat::Ident(variable) => variable.ident.unraw().to_string(),
        pattern => quote::ToTokens::to_token_stream(pattern).to_string(),
    }
}
