//! A function's side of a module budget: it states its demand for rows, and may wait for a share.

use combi_formats::test_plan::RowDemand;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Attribute, LitInt, Result, parse_quote};

use crate::callback::{self, Context, numbers};
use crate::parse::attributes::MEMBER;

/// What the module's scan told a function, through a hidden attribute.
pub(crate) struct Membership {
    /// The name of the hidden macro from which the module expects this function's demand. `None`
    /// once that has been published, which must happen exactly once.
    demand: Option<Ident>,
    /// If the nearest budget is shared: its limit, and the path of the hidden macro that will give
    /// this function's share.
    shared: Option<(usize, TokenStream)>,
}

impl Membership {
    /// The hidden attribute, which [`Self::find`] reads.
    pub(super) fn attribute(demand: &Ident, shared: Option<(usize, TokenStream)>) -> TokenStream {
        let name = format_ident!("{MEMBER}");
        let (limit, share) = shared.unzip();
        quote!(#name(#demand [#limit] #share))
    }

    pub(crate) fn find(attributes: &[Attribute]) -> Result<Option<Self>> {
        let parser = |input: ParseStream| {
            let demand = input.parse()?;
            let limit = numbers(input)?.pop();
            let share = input.parse()?;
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

    /// This function's share, once the module has answered.
    pub(crate) fn share(&mut self, cx: &mut Context) -> Option<usize> {
        let answer = cx.facts.answer(&self.shared.as_ref()?.1)?;
        // An earlier pass published the demand.
        self.demand = None;
        syn::parse2::<LitInt>(answer).ok()?.base10_parse().ok()
    }

    /// Publishes the demand, and has this function expanded again once its share is known.
    pub(crate) fn ask_for_share(&mut self, demand: &RowDemand, cx: &mut Context) {
        self.tell(demand, cx);
        if let Some((_, path)) = &self.shared {
            cx.facts.ask(path);
        }
    }

    /// Publishes the function's demand, unless that has been done.
    pub(crate) fn tell(&mut self, demand: &RowDemand, cx: &mut Context) {
        let RowDemand {
            least,
            every_value,
            most,
            gains,
            overridden,
        } = demand;
        if let Some(name) = self.demand.take() {
            cx.check(publish(
                &name,
                &quote!([#least #every_value #most] [#(#gains)*] [#overridden]),
            ));
        }
    }
}

/// Reads what [`Membership::tell`] published.
pub(super) fn read_demand(input: ParseStream) -> Result<RowDemand> {
    let counts = numbers(input)?;
    let gains = numbers(input)?;
    let overridden = numbers(input)?.pop();
    Ok(RowDemand {
        least: counts[0],
        every_value: counts[1],
        most: counts[2],
        gains,
        overridden,
    })
}

/// A hidden macro called `name` that gives `answer` to whoever asks.
pub(super) fn publish(name: &Ident, answer: &impl ToTokens) -> TokenStream {
    callback::publish(&parse_quote!(pub(crate)), name, answer)
}
