//! A module, with the bodies of its functions left as tokens, so that a half-typed one does no harm.

use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Attribute, Block, Item, ItemFn, ItemMod, Result, Stmt, Token, braced, token};

pub(crate) fn item(input: ParseStream) -> Result<Item> {
    let ahead = input.fork();
    let (mut attrs, vis) = (Attribute::parse_outer(&ahead)?, ahead.parse()?);
    let content;
    let item = if ahead.peek(Token![mod]) && ahead.peek3(token::Brace) {
        let mut module: ItemMod = syn::parse_quote! { mod unnamed {} };
        (module.mod_token, module.ident) = (ahead.parse()?, ahead.parse()?);
        let (brace, mut items) = (braced!(content in ahead), Vec::new());
        attrs.extend(Attribute::parse_inner(&content)?);
        while !content.is_empty() {
            items.push(item(&content)?);
        }
        (module.attrs, module.vis, module.content) = (attrs, vis, Some((brace, items)));
        Item::Mod(module)
    } else if let Ok(sig) = ahead.parse() {
        let brace_token = braced!(content in ahead);
        let stmts = vec![Stmt::Item(Item::Verbatim(content.parse()?))];
        let (modifiers, block) = (Default::default(), Box::new(Block { brace_token, stmts }));
        Item::Fn(ItemFn {
            attrs,
            vis,
            modifiers,
            sig,
            block,
        })
    } else {
        return input.parse();
    };
    input.advance_to(&ahead);
    Ok(item)
}
