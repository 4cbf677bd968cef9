//! The instances of a generic body: which to compile, and how to write their types.
//!
//! `fn f<#[types(u8, u16)] T>(a: bool)` has two instances, `f::<u8>` and `f::<u16>`. The value of `a`
//! is chosen at run time, but each instance needs a call of its own.

use std::collections::HashSet;

use combi_core::{Cell, Row, Space};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Generics;

use crate::model::{ArgumentSource, BodyArgument, Generic, Signature};
use crate::tokens::{flatten, is_punct, protect, refill, words};

/// If the body has at most this many valid instances, all are compiled, so that `cargo combi` can
/// replay any row. Otherwise only those that the planned rows need are.
const MAX_SPARE: usize = 64;

/// A value for each factor that decides the body's types. A body that is not generic has a single
/// instance, which is empty.
pub(super) type GenericInstance = Vec<Cell>;

pub(super) struct Instances<'a> {
    signature: &'a Signature,
    generics: &'a Generics,
    /// The factors that decide the body's types, and so cannot be chosen at run time.
    pub(super) factors: Vec<usize>,
    pub(super) compiled: Vec<GenericInstance>,
    /// Whether `compiled` holds every valid instance.
    pub(super) is_complete: bool,
}

impl<'a> Instances<'a> {
    pub(super) fn new(
        signature: &'a Signature,
        generics: &'a Generics,
        space: &Space,
        rows: &[Row],
    ) -> Self {
        let decides_types = |&factor: &usize| {
            let varies = |BodyArgument { ty, source }: &BodyArgument| {
                matches!(source, ArgumentSource::Factor { factor: own, .. } if *own == factor)
                    && !is_nameable(ty, &signature.generics)
            };
            signature
                .generics
                .iter()
                .any(|it| it.factor == Some(factor))
                || signature.arguments.iter().any(varies)
        };
        let factors: Vec<_> = (0..signature.factors.len()).filter(decides_types).collect();
        let valid = valid(&factors, space);
        let is_complete = valid.is_some();
        let compiled = valid.unwrap_or_else(|| match rows {
            // There are no rows. Compile any one instance, so that the body is not reported as
            // unused.
            [] => planned(
                &factors,
                space
                    .nearest_valid(&[], &vec![0; signature.factors.len()])
                    .unwrap_or_default()
                    .as_slice(),
            ),
            rows => planned(&factors, rows),
        });
        Self {
            signature,
            generics,
            factors,
            compiled,
            is_complete,
        }
    }

    /// Whether the tokens name a type or const parameter.
    pub(super) fn mention_generics(&self, tokens: &impl ToTokens) -> bool {
        let generics = &self.signature.generics;
        !generics.is_empty()
            && words(tokens)
                .iter()
                .any(|word| generics.iter().any(|it| it.name == *word))
    }

    /// The type or value that a generic parameter has in this instance.
    pub(super) fn choice(&self, generic: &Generic, instance: &[Cell]) -> Option<&TokenStream> {
        let cell = instance
            .iter()
            .find(|cell| Some(cell.factor) == generic.factor)?;
        Some(&self.signature.factors[cell.factor].values[cell.value].build)
    }

    /// Puts this instance's types in place of their parameters, and `'_` in place of lifetimes.
    ///
    /// It works on tokens, to reach into a macro call such as `vec![T::default()]`.
    pub(super) fn specialise(&self, code: &impl ToTokens, instance: &[Cell]) -> TokenStream {
        let tokens = code.to_token_stream();
        if self.generics.params.is_empty() {
            tokens
        } else {
            protect(self.substitute(tokens, instance))
        }
    }

    fn substitute(&self, tokens: TokenStream, instance: &[Cell]) -> TokenStream {
        let mut output = Vec::new();
        for token in tokens {
            let is_lifetime = |name: &Ident| {
                self.generics
                    .lifetimes()
                    .any(|it| it.lifetime.ident == *name)
            };
            output.push(match &token {
                TokenTree::Group(group) => refill(group, self.substitute(group.stream(), instance)),
                TokenTree::Ident(name) if ends_with(&output, "'") && is_lifetime(name) => {
                    Ident::new("_", Span::call_site()).into()
                }
                TokenTree::Ident(name) if !ends_with(&output, "::") => {
                    let generic = self
                        .signature
                        .generics
                        .iter()
                        .find(|it| it.name == *name && it.const_type.is_none());
                    match generic.and_then(|it| self.choice(it, instance)) {
                        Some(ty) => {
                            Group::new(Delimiter::None, self.substitute(ty.clone(), &[])).into()
                        }
                        None => token,
                    }
                }
                _ => token,
            });
        }
        output.into_iter().collect()
    }
}

/// The distinct instances that these rows need.
fn planned(factors: &[usize], rows: &[Row]) -> Vec<GenericInstance> {
    let mut seen = HashSet::new();
    let instances = rows
        .iter()
        .map(|row| factors.iter().map(|&it| Cell::new(it, row[it])).collect());
    instances
        .filter(|instance: &GenericInstance| seen.insert(instance.clone()))
        .collect()
}

/// Every instance that some valid row holds, unless there are too many.
///
/// A forbidden one is left out, since it may be forbidden because it does not compile.
fn valid(factors: &[usize], space: &Space) -> Option<Vec<GenericInstance>> {
    let levels = space.model().levels();
    let (anywhere, mut instances) = (vec![0; levels.len()], vec![GenericInstance::new()]);
    for &factor in factors {
        for start in std::mem::take(&mut instances) {
            for value in 0..levels[factor] {
                let cells = [&start[..], &[Cell::new(factor, value)]].concat();
                instances.extend(space.nearest_valid(&cells, &anywhere).ok()?.map(|_| cells));
                if instances.len() > MAX_SPARE {
                    return None;
                }
            }
        }
    }
    Some(instances)
}

/// Whether the type can be written in a `let` once the listed types are filled in. `impl Trait`,
/// an inferred parameter and `T::Item` cannot.
pub(super) fn is_nameable(ty: &impl ToTokens, generics: &[Generic]) -> bool {
    let tokens = flatten(ty.to_token_stream());
    tokens.iter().enumerate().all(|(index, token)| match token {
        TokenTree::Group(group) => is_nameable(&group.stream(), generics),
        TokenTree::Ident(name) => match generics.iter().find(|it| it.name == *name) {
            Some(it) => {
                it.factor.is_some() && !ends_with(&tokens[..tokens.len().min(index + 3)], "::")
            }
            None => name != "impl",
        },
        _ => true,
    })
}

fn ends_with(tokens: &[TokenTree], symbols: &str) -> bool {
    let mut tokens = tokens.iter().rev();
    symbols
        .chars()
        .rev()
        .all(|symbol| tokens.next().is_some_and(|it| is_punct(it, symbol)))
}
