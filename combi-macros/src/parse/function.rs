//! A function, parsed only as far as its signature, so that a half-typed body does no harm.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Meta, Result, ReturnType, Signature, Type, Visibility};

use super::attributes::{MEMBER, is_about_code, is_any, is_case};
use crate::tokens::protect;

#[derive(Clone)]
pub(crate) struct AnnotatedFunction {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) visibility: Visibility,
    pub(crate) signature: Signature,
    pub(crate) body: TokenStream,
}

impl AnnotatedFunction {
    /// Parses the user's item. Its body is passed on untouched.
    pub(crate) fn read(item: TokenStream) -> Result<Self> {
        let mut head: Vec<_> = item.into_iter().collect();
        let body = head.pop();
        let head = protect(head.into_iter().collect());
        syn::parse2(quote!(#head #body))
    }

    /// Sorts the attributes into two lists. The first has the `#[case]` lines, each after any
    /// `#[should_panic]`, `#[ignore]` or `#[timeout]` that stands above it, and so applies to it alone
    /// as in rstest. The second has the attributes that go on every row.
    pub(crate) fn cases_and_test_attributes(&self) -> (Vec<&Meta>, Vec<&Meta>) {
        let all = self.attributes.iter().map(|attribute| &attribute.meta);
        let last_case = all.clone().rposition(is_case).unwrap_or(0);
        let mut cases = Vec::new();
        let mut others = Vec::new();
        for (position, meta) in all.enumerate() {
            if is_case(meta)
                || (position < last_case && is_any(meta, &["should_panic", "ignore", "timeout"]))
            {
                cases.push(meta);
            // rstest's `#[trace]` is dropped, since a failing row prints its values anyway.
            } else if !is_about_code(meta) && !is_any(meta, &[MEMBER, "trace"]) {
                others.push(meta);
            }
        }
        (cases, others)
    }

    /// The return type, unless it is `()`.
    pub(crate) fn output(&self) -> Option<&Type> {
        match &self.signature.output {
            ReturnType::Default => None,
            ReturnType::Type(_, ty) => match &**ty {
                Type::Tuple(tuple) if tuple.elems.is_empty() => None,
                other => Some(other),
            },
        }
    }

    pub(crate) fn is_async(&self) -> bool {
        self.signature.asyncness.is_some()
    }
}

impl Parse for AnnotatedFunction {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self {
            attributes: Attribute::parse_outer(input)?,
            visibility: input.parse()?,
            signature: input.parse()?,
            body: input.parse()?,
        })
    }
}

impl ToTokens for AnnotatedFunction {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            signature,
            body,
        } = self;
        tokens.extend(quote!(#(#attributes)* #visibility #signature #body));
    }
}
