//! The names that constraints, pins and groups may use.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Error, Expr, Result};

use super::factor::WrittenFactor;
use crate::tokens::{spacing, words};
use crate::value::integer::Primitive;
use crate::value::{OddNames, Value, peel};

/// What a name in a constraint stands for: a factor, or one part of a factor such as `(text, radix)`.
/// A part has one entry in `values` for each value of the whole factor.
#[derive(Clone, Copy)]
pub(super) struct NamedFactor<'a> {
    /// Its name as constraints in this namespace write it, without the namespace's prefix.
    pub(super) name: &'a str,
    pub(super) factor: usize,
    pub(super) values: &'a [Value],
    pub(super) integer_type: Option<Primitive>,
}

pub(super) struct Namespace<'a> {
    /// The factors in their order, and then their parts.
    subjects: Vec<NamedFactor<'a>>,
}

impl<'a> Namespace<'a> {
    /// A rule on a struct says `page` for the factor `config.page`. So this takes the factors whose
    /// names begin with `prefix`, and knows them by the rest of their names.
    pub(super) fn new(factors: &'a [WrittenFactor], prefix: &str) -> Self {
        let wholes = factors.iter().enumerate();
        let parts = wholes
            .clone()
            .flat_map(|(index, whole)| whole.parts.iter().map(move |it| (index, it)));
        let subject = |(factor, own): (usize, &'a WrittenFactor)| {
            Some(NamedFactor {
                name: own.name.strip_prefix(prefix)?,
                factor,
                values: &own.values,
                integer_type: Primitive::named(&spacing::of_type(&own.ty)),
            })
        };
        Self {
            subjects: wholes.chain(parts).filter_map(subject).collect(),
        }
    }

    /// The arguments of a rule, with keywords and type names escaped so that syn can parse them.
    /// `None` if they name a factor whose values are unknown because of another error.
    pub(super) fn prepare(&self, arguments: TokenStream) -> Option<TokenStream> {
        let is_broken = |word: &syn::Ident| {
            self.named(&word.unraw().to_string())
                .is_some_and(|it| it.values.is_empty())
        };
        if words(&arguments).iter().any(is_broken) {
            return None;
        }
        let mut odd = OddNames::default();
        for subject in &self.subjects {
            odd.add(subject.name, subject.values);
        }
        Some(odd.escape(arguments))
    }

    /// The factor, or part of one, that the expression names. A parameter called `_page` may also
    /// be named `page`.
    pub(super) fn find(&self, expression: &Expr) -> Option<NamedFactor<'a>> {
        self.named(&name_of(expression)?)
    }

    pub(super) fn require(&self, expression: &Expr) -> Result<NamedFactor<'a>> {
        self.find(expression)
            .ok_or_else(|| self.unknown(expression))
    }

    /// The factors that are the fields of a struct, if the expression names one.
    pub(super) fn fields_of(&self, expression: &Expr) -> Vec<NamedFactor<'a>> {
        let prefix = spacing::of_expression(expression) + ".";
        let prefix = prefix.trim_start_matches('_');
        let is_field = |it: &NamedFactor| it.name.trim_start_matches('_').starts_with(prefix);
        self.subjects.iter().copied().filter(is_field).collect()
    }

    pub(super) fn unknown(&self, expression: &Expr) -> Error {
        let name = spacing::of_expression(expression);
        let message = match self.fields_of(expression).first() {
            Some(field) => format!(
                "`{name}` is a struct; name one of its fields, such as `{}`",
                field.name
            ),
            None => {
                let hint = combi_formats::suggestion(&name, self.subjects.iter().map(|it| it.name));
                format!("there is no factor `{name}`; {hint}")
            }
        };
        Error::new_spanned(expression, message)
    }

    /// The "no such factor" error, if the name looks more like a misspelt factor than like any
    /// value's label.
    pub(super) fn misspelt(&self, expression: &Expr) -> Option<Error> {
        let values = self.subjects.iter().flat_map(|it| it.values);
        let mut candidates: Vec<_> = values.map(|it| it.label.as_str()).collect();
        candidates.extend(self.subjects.iter().map(|it| it.name));
        let nearest = combi_formats::nearest(&name_of(expression)?, &candidates)?;
        self.named(nearest).map(|_| self.unknown(expression))
    }

    fn named(&self, name: &str) -> Option<NamedFactor<'a>> {
        let exactly = |name: &str| self.subjects.iter().find(|it| it.name == name).copied();
        exactly(name).or_else(|| exactly(&format!("_{name}")))
    }
}

/// `page` or `config.page`, if the expression is such a name.
pub(super) fn name_of(expression: &Expr) -> Option<String> {
    match peel(expression) {
        Expr::Path(it) => Some(it.path.get_ident()?.unraw().to_string()),
        Expr::Field(it) => Some(format!(
            "{}.{}",
            name_of(&it.base)?,
            spacing::of_expression(&it.member)
        )),
        _ => None,
    }
}
