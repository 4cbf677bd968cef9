//! A function's side of a module budget.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Attribute, LitInt, Result, parse_quote};

use super::demand::RowDemand;
use crate::callback::{self, Context, numbers};
use crate::parse::attributes::MEMBER;

/// What the scan told a function, through an attribute.
pub(crate) struct Membership {
    /// The name under which the module expects this function's demand, until it has been given.
    demand: Option<Ident>,
    /// If the nearest budget is shared: its limit, and the answerer that will give the share.
    shared: Option<(usize, TokenStream)>,
}

impl Membership {
    pub(super) fn attribute(demand: &Ident, shared: Option<(usize, TokenStream)>) -> TokenStream {
        let (name, (limit, share)) = (format_ident!("{MEMBER}"), shared.unzip());
        quote!(#name(#demand [#limit] #share))
    }

    pub(crate) fn find(attributes: &[Attribute]) -> Result<Option<Self>> {
        let parser = |input: ParseStream| {
            let (demand, limit, share) = (input.parse()?, numbers(input)?.pop(), input.parse()?);
            Ok(Self {
                demand,
                shared: limit.map(|limit| (limit, share)),
            })
        };
        let attribute = attributes.iter().find(|it| it.path().is_ident(MEMBER));
        attribute.map(|it| it.parse_args_with(parser)).transpose()
    }

    pub(crate) fn shared_limit(&self) -> Option<usize> {
        self.shared.as_ref().map(|(limit, _)| *limit)
    }

    /// This function's rows. The first pass that calls this publishes the demand and asks for them.
    pub(crate) fn share(
        &mut self,
        demand: impl FnOnce() -> Result<RowDemand>,
        cx: &mut Context,
    ) -> Option<usize> {
        let (_, path) = self.shared.clone()?;
        if let Some(answer) = cx.facts.answer(&path) {
            self.demand = None;
            return cx.accept(syn::parse2::<LitInt>(answer).and_then(|it| it.base10_parse()));
        }
        self.tell(&cx.accept(demand())?, cx);
        cx.facts.ask(&path);
        None
    }

    /// Publishes the function's demand, unless that has been done.
    pub(crate) fn tell(&mut self, demand: &RowDemand, cx: &mut Context) {
        if let Some(name) = self.demand.take() {
            cx.check(publish(&name, demand));
        }
    }
}

pub(super) fn publish(name: &Ident, answer: &impl ToTokens) -> TokenStream {
    callback::publish(&parse_quote!(pub(crate)), name, answer)
}
