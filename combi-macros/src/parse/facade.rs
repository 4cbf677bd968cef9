//! The *facade*: the path by which generated code reaches `budgeted-combinations`. It is not fixed,
//! since users may rename the dependency.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Error, LitStr, Path, Result, Token};

pub(crate) fn default() -> TokenStream {
    quote!(::budgeted_combinations)
}

/// Reads `crate = path`. The path may be quoted, as serde has it.
pub(crate) fn parse(input: ParseStream) -> Result<TokenStream> {
    let keyword: Token![crate] = input.parse()?;
    let path = input
        .parse::<Token![=]>()
        .and_then(|_| match input.parse::<Option<LitStr>>()? {
            Some(quoted) => quoted.parse_with(Path::parse_mod_style),
            None => Path::parse_mod_style(input),
        });
    let message = "expected the path of the dependency, as in `crate = new_name`";
    path.map(Path::into_token_stream)
        .map_err(|_| Error::new(keyword.span, message))
}
