//! The work of a macro, in a form that can travel as tokens and be resumed.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, LitStr, Result};

use super::answerer;
use super::context::Context;
use super::facts::{Facts, Keyed};
use crate::hash::unique_ident;

/// Which macro a request belongs to.
#[derive(Clone, Copy)]
pub(crate) enum MacroKind {
    Function,
    Derive,
    ValueList,
    ModuleBudget,
}

impl MacroKind {
    const ALL: [Self; 4] = [
        Self::Function,
        Self::Derive,
        Self::ValueList,
        Self::ModuleBudget,
    ];
}

pub(crate) struct Request {
    pub(crate) job: MacroKind,
    facade: TokenStream,
    input: TokenStream,
    known: Keyed,
    /// The type on which the next pass must define a constant. See [`Self::demand_receipt`].
    receipt: Option<Ident>,
}

impl Request {
    pub(crate) fn new(job: MacroKind, facade: TokenStream, input: TokenStream) -> Self {
        Self {
            job,
            facade,
            input,
            known: Keyed::new(),
            receipt: None,
        }
    }

    /// Makes one pass, and gives either the finished code or the questions that must come first.
    pub(crate) fn run(
        mut self,
        pass: fn(TokenStream, &mut Context) -> Result<TokenStream>,
    ) -> TokenStream {
        let receipt = self.receipt.take();
        let receipt = receipt.map(|it| quote!(impl #it { const ANSWERED: bool = true; }));
        let mut cx = Context {
            facade: self.facade.clone(),
            facts: Facts {
                known: self.known.clone(),
                ..Facts::default()
            },
            checks: TokenStream::new(),
            failed: false,
        };
        let output = pass(self.input.clone(), &mut cx);
        let output = cx.accept(output);
        let Context { facts, checks, .. } = cx;
        // The pass took these `cfg`s as true, so its output and even its errors may be wrong.
        if !facts.open_cfgs.is_empty() {
            let questions = self.ask_cfgs(facts.open_cfgs);
            return quote!(#receipt #questions);
        }
        let demand = self.demand_receipt(&facts.probes);
        let questions = (!facts.open_macros.is_empty()).then(|| self.ask(facts.open_macros));
        quote!(#receipt #checks #output #demand #questions)
    }

    /// A call that runs this request in test builds only.
    pub(crate) fn run_in_tests(&self) -> TokenStream {
        let call = self.ask(Keyed::new());
        quote!(#[cfg(test)] #call)
    }

    /// Has the compiler evaluate `cfg`s. For each predicate, two answerers with the same name are
    /// defined under opposite `#[cfg]`s. The one that survives answers `[true]` if the predicate
    /// holds, and `[]` if not.
    fn ask_cfgs(&self, predicates: Keyed) -> TokenStream {
        let mut output = TokenStream::new();
        let mut questions = Keyed::new();
        for (key, predicate) in predicates {
            let name = unique_ident(&key);
            let [yes, no] = [quote!([true]), quote!([])].map(|it| answerer::define(&name, &it));
            output.extend(quote!(#[cfg(#predicate)] #yes #[cfg(not(#predicate))] #no));
            questions.insert(key, name.into_token_stream());
        }
        output.extend(self.ask(questions));
        output
    }

    /// Makes the build fail if the request never comes back.
    ///
    /// An unrelated macro with a type's name could swallow the request, and the tests would
    /// silently vanish. So this declares a type (the *receipt*) and asserts its constant
    /// `ANSWERED`. The trait `Unanswered` makes that false, unless the next pass overrides it with
    /// an inherent constant. The probes come first: if one fails to compile, only its error is
    /// shown.
    fn demand_receipt(&mut self, probes: &Keyed) -> Option<TokenStream> {
        let names: Vec<_> = probes.keys().map(|name| format!("`{name}`")).collect();
        let message = format!(
            "the values of {} did not arrive; name a factor or a list by a path or a `use`, not by \
             a `type` alias, and give no macro its name",
            names.join(" or ")
        );
        let receipt = self.receipt.insert(unique_ident(names.first()?));
        let facade = &self.facade;
        let probes = probes.values();
        Some(quote! {
            struct #receipt;
            const _: () = {
                use #facade::__private::Unanswered as _;
                #(#probes)*
                ::core::assert!(#receipt::ANSWERED, #message);
            };
        })
    }

    /// Sends this request through the answerers of these questions.
    fn ask(&self, questions: Keyed) -> TokenStream {
        let facade = &self.facade;
        let input = &self.input;
        let receipt = &self.receipt;
        let job = self.job as u8;
        let answers = self.known.values();
        let keys = self.known.keys().chain(questions.keys());
        let request = quote!(#job (#facade) (#input) (#receipt) (#(#keys)*) #([#answers])*);
        let paths = questions.into_values().collect();
        answerer::call(paths, &quote!(#facade::__private), &request)
    }
}

/// Reads what [`Request::ask`] wrote, and the answers that were appended to it.
impl Parse for Request {
    fn parse(input: ParseStream) -> Result<Self> {
        let job = MacroKind::ALL[input.parse::<LitInt>()?.base10_parse::<usize>()?];
        let mut request = Self::new(job, enclosed(input)?, enclosed(input)?);
        request.receipt = syn::parse2(enclosed(input)?)?;
        for key in enclosed(input)? {
            let key: LitStr = syn::parse2(key.into())?;
            request.known.insert(key.value(), enclosed(input)?);
        }
        Ok(request)
    }
}

/// What is inside the next pair of brackets.
pub(crate) fn enclosed(input: ParseStream) -> Result<TokenStream> {
    Ok(input.parse::<Group>()?.stream())
}

/// The numbers inside the next pair of brackets.
pub(crate) fn numbers(input: ParseStream) -> Result<Vec<usize>> {
    let number = |token: TokenTree| syn::parse2::<LitInt>(token.into())?.base10_parse();
    enclosed(input)?.into_iter().map(number).collect()
}
