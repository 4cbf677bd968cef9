//! Parses a module only as far as its structure. The bodies of its functions stay as tokens, so that
//! an editor can still work in one that is half typed.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Attribute, Item, ItemMod, Result, Signature, Token, braced, token};

/// Any item but a module, an import or a macro call becomes [`Item::Verbatim`].
pub(crate) fn item(input: ParseStream) -> Result<Item> {
    let mut ahead = input.fork();
    let mut attrs = Attribute::parse_outer(&ahead)?;
    let vis = ahead.parse()?;
    if ahead.peek(Token![mod]) && ahead.peek3(token::Brace) {
        input.advance_to(&ahead);
        let mut module: ItemMod = syn::parse_quote! { mod unnamed {} };
        (module.mod_token, module.ident) = (input.parse()?, input.parse()?);
        let content;
        let brace = braced!(content in input);
        let mut items = Vec::new();
        attrs.extend(Attribute::parse_inner(&content)?);
        while !content.is_empty() {
            items.push(item(&content)?);
        }
        (module.attrs, module.vis, module.content) = (attrs, vis, Some((brace, items)));
        return Ok(Item::Mod(module));
    }
    if ahead.parse::<Signature>().is_ok() {
        ahead.parse::<TokenTree>()?;
    } else {
        ahead = input.fork();
        if let Item::Mod(_) | Item::Use(_) | Item::Macro(_) = ahead.parse()? {
            return input.parse();
        }
    }
    let mut tokens = TokenStream::new();
    while input.cursor() < ahead.cursor() {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(Item::Verbatim(tokens))
}
