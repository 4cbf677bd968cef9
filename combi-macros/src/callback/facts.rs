//! The questions that one pass of a macro has asked about `cfg`s and other items, and the answers
//! so far. `callback/mod.rs` explains passes and answerers.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Meta, Token};

use crate::tokens::spacing;

/// A map whose keys are questions as text, such as `cfg(unix)` or `crate::Codec`.
pub(super) type Keyed = BTreeMap<String, TokenStream>;

#[derive(Default)]
pub(crate) struct Facts {
    /// The answers so far.
    pub(super) known: Keyed,
    /// The `cfg` predicates that have yet to be evaluated.
    pub(super) open_cfgs: Keyed,
    /// The paths of the macros that have yet to answer.
    pub(super) open_macros: Keyed,
    /// For each open path that the user wrote, a statement that fails to compile, with good advice,
    /// if the path names no factor or list.
    pub(super) probes: Keyed,
}

impl Facts {
    /// Whether every question of this pass had its answer.
    pub(crate) fn is_settled(&self) -> bool {
        self.open_cfgs.is_empty() && self.open_macros.is_empty()
    }

    /// What the answerer at `path` said, if it has been asked.
    pub(crate) fn answer(&self, path: &impl ToTokens) -> Option<TokenStream> {
        self.known.get(&spacing::of_expression(path)).cloned()
    }

    /// Like [`Self::answer`], but if there is no answer yet, also queues the question so that the
    /// next pass has one.
    pub(crate) fn ask(&mut self, path: &impl ToTokens) -> Option<TokenStream> {
        let answer = self.answer(path);
        if answer.is_none() {
            let key = spacing::of_expression(path);
            self.open_macros.entry(key).or_insert(quote!(#path));
        }
        answer
    }

    /// Like [`Self::ask`], for a path that the user wrote and that may have no answerer. `probe` is
    /// a statement that then fails to compile with a helpful error.
    pub(crate) fn ask_users(
        &mut self,
        path: &impl ToTokens,
        probe: TokenStream,
    ) -> Option<TokenStream> {
        let answer = self.ask(path);
        if answer.is_none() {
            let key = spacing::of_expression(path);
            self.probes.entry(key).or_insert(probe);
        }
        answer
    }

    /// Whether a `cfg` predicate holds. One that is not yet known is asked about, and taken as true
    /// for this pass. That way the pass also finds any `cfg` nested inside, and asks for all at once.
    pub(crate) fn holds(&mut self, predicate: &TokenStream) -> bool {
        let key = spacing::of_expression(&quote!(cfg(#predicate)));
        if let Some(answer) = self.known.get(&key) {
            return !answer.is_empty();
        }
        self.open_cfgs.insert(key, predicate.clone());
        true
    }

    /// The attributes as the compiler would leave them, or `None` if `cfg` removes their item.
    pub(crate) fn configure(&mut self, attributes: &[Attribute]) -> Option<Vec<Meta>> {
        let mut active = Vec::new();
        for Conditional { conditions, meta } in conditionals(attributes) {
            match &meta {
                _ if !conditions.iter().all(|condition| self.holds(condition)) => {}
                Meta::List(cfg) if cfg.path.is_ident("cfg") => {
                    self.holds(&cfg.tokens).then_some(())?
                }
                _ => active.push(meta),
            }
        }
        Some(active)
    }
}

/// An attribute, with the conditions of the `cfg_attr`s around it.
pub(crate) struct Conditional {
    pub(crate) conditions: Vec<TokenStream>,
    pub(crate) meta: Meta,
}

/// The attributes, with every `cfg_attr` taken apart.
pub(crate) fn conditionals(attributes: &[Attribute]) -> Vec<Conditional> {
    let unfolded = |it: &Attribute| unfold(Vec::new(), it.meta.clone());
    attributes.iter().flat_map(unfolded).collect()
}

fn unfold(mut conditions: Vec<TokenStream>, meta: Meta) -> Vec<Conditional> {
    let arguments = |input: ParseStream| {
        let mut condition = TokenStream::new();
        while input.parse::<Option<Token![,]>>()?.is_none() {
            condition.extend([input.parse::<TokenTree>()?]);
        }
        Ok((condition, input.parse_terminated(Meta::parse, Token![,])?))
    };
    if let Meta::List(list) = &meta
        && list.path.is_ident("cfg_attr")
        && let Ok((condition, inner)) = list.parse_args_with(arguments)
    {
        conditions.push(condition);
        let within = |meta| unfold(conditions.clone(), meta);
        return inner.into_iter().flat_map(within).collect();
    }
    vec![Conditional { conditions, meta }]
}
