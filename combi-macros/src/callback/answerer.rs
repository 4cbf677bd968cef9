//! Defines answerers, the hidden macros that tell what an item declares, and calls them in a chain.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Result, Visibility};

use crate::hash::unique_ident;

/// The most answerers in one chain. Each uses one level of the compiler's recursion limit, which is 128.
const LONGEST_CHAIN: usize = 24;

/// Defines an answerer with the name and visibility of the user's item. Macros have a namespace of
/// their own, so every `use` of the item imports the answerer too.
pub(crate) fn publish(
    visibility: &Visibility,
    name: &Ident,
    answer: &impl ToTokens,
) -> TokenStream {
    let hidden = unique_ident(&name.to_string());
    let definition = define(&hidden, &quote!([#answer]));
    // The user's item may be inside a function, where an exported macro would draw this lint.
    let export = matches!(visibility, Visibility::Public(_))
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    // The user's own spans here would draw `unused_imports` and `unreachable_pub`.
    let as_generated = |mut token: TokenTree| {
        token.set_span(Span::call_site());
        token
    };
    let import = quote!(#visibility use #hidden as #name;)
        .into_iter()
        .map(as_generated);
    quote!(#[doc(hidden)] #export #definition #[doc(hidden)] #(#import)*)
}

/// Defines a macro that appends `answers` to its input, and calls the macro that is named first in it.
pub(super) fn define(name: &Ident, answers: &TokenStream) -> TokenStream {
    quote! {
        macro_rules! #name {
            ({ $($next:tt)* } $($input:tt)*) => { $($next)*! { $($input)* #answers } };
        }
    }
}

/// Sends `request` through the answerers at `paths`, and then to `resume!`.
///
/// A long chain would pass the recursion limit. So it is cut into short ones, each of which gathers
/// its answers into one new answerer, and those are chained instead.
pub(super) fn call(
    mut paths: Vec<TokenStream>,
    private: &TokenStream,
    request: &TokenStream,
) -> TokenStream {
    let mut output = TokenStream::new();
    while paths.len() > LONGEST_CHAIN {
        let gather = |links| {
            let name = unique_ident("gathered").into_token_stream();
            output.extend(chain(links, &quote!(#private::gather), &name));
            name
        };
        paths = paths.chunks(LONGEST_CHAIN).map(gather).collect();
    }
    output.extend(chain(&paths, &quote!(#private::resume), request));
    output
}

fn chain(paths: &[TokenStream], last: &TokenStream, input: &TokenStream) -> TokenStream {
    match paths {
        [] => quote!(#last! { #input }),
        [first, rest @ ..] => quote!(#first! { #({#rest})* {#last} #input }),
    }
}

/// Expands `gather! { name answers }`, the end of a short chain, to an answerer of that name.
pub(crate) fn gather(tokens: TokenStream) -> Result<TokenStream> {
    (|input: ParseStream| Ok(define(&input.parse()?, &input.parse()?))).parse2(tokens)
}
