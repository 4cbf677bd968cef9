//! The *outline* of a source file: a small summary of its code, which stays the same when only
//! comments or layout change.
//!
//! The file is divided into items, such as functions and types. Each item is divided into pieces,
//! which end at a `;` or a brace, or where a `match` arm begins. Only the hash of a piece's tokens
//! is kept, with its lines:
//!
//! ```text
//! fn half(n: u8) -> u8 { │ if n > 9 { │ return 9; │ } │ n / 2 │ }
//! ```

use std::collections::HashSet;
use std::ops::RangeInclusive;

use combi_formats::records::hash;
use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};
use quote::ToTokens;
use serde::{Deserialize, Serialize};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Meta, Stmt, TraitItem};

use crate::source::{last_word, unwrapped};

/// A function, or any other item, of a source file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct OutlinedItem {
    /// Its path within the file, by which it is found again after it has moved.
    pub(super) name: String,
    pub(super) is_function: bool,
    /// It is a test, or is compiled only for tests.
    pub(super) is_test: bool,
    /// Its first line, from 1.
    pub(super) line: usize,
    pub(super) pieces: Vec<Piece>,
    /// The lines of each region of code that was measured in it.
    pub(super) regions: Vec<Lines>,
}

/// The hash of some tokens, and their lines.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Piece(pub(super) u32, pub(super) Lines);

/// A first and a last line, as offsets from the item's first line. Such small numbers compress
/// well.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lines(pub(super) usize, pub(super) usize);

impl Lines {
    pub(super) fn overlap(self, other: Self) -> bool {
        self.0 <= other.1 && other.0 <= self.1
    }
}

impl OutlinedItem {
    /// Its lines in the file.
    pub(super) fn extent(&self) -> RangeInclusive<usize> {
        self.line..=self.line + self.pieces.last().map_or(0, |piece| piece.1.1)
    }

    /// The part of these lines of the file that lies in this item, if any does.
    pub(super) fn share_of(&self, lines: &RangeInclusive<usize>) -> Option<Lines> {
        let last = self.extent().end() - self.line;
        let first = lines.start().saturating_sub(self.line);
        let end = lines.end().checked_sub(self.line)?;
        (first <= last).then_some(Lines(first, end.min(last)))
    }
}

/// Parses one item at a time, and not with `syn::parse_file`, because the syntax tree of a large
/// generated file takes over a hundred times the memory of its text.
pub(super) fn of(text: &str) -> syn::Result<Vec<OutlinedItem>> {
    let mut outliner = Outliner::default();
    let read_items = |input: ParseStream<'_>| {
        let file = Enclosure::default().inside("", &Attribute::parse_inner(input)?);
        while !input.is_empty() {
            let item = input.parse()?;
            outliner.layout.visit_item(&item);
            outliner.add_all(&[item], &file);
        }
        Ok(())
    };
    // A script's first line, such as `#!/usr/bin/env rust-script`, is not Rust.
    let is_script = text.starts_with("#!/");
    read_items.parse_str(text.trim_start_matches(|it| is_script && it != '\n'))?;
    Ok(outliner.items)
}

/// The module, `impl` or trait that an item is in.
#[derive(Default)]
struct Enclosure {
    prefix: String,
    is_test: bool,
}

impl Enclosure {
    fn inside(&self, name: &str, attributes: &[Attribute]) -> Self {
        let is_for_tests = |meta: &Meta| match meta {
            Meta::List(cfg) if cfg.path.is_ident("cfg") => cfg.tokens.to_string() == "test",
            _ => matches!(&*last_word(meta.path()), "test" | "budgeted_combinations"),
        };
        let separator = if self.prefix.is_empty() { "" } else { "::" };
        Self {
            prefix: format!("{}{separator}{name}", self.prefix),
            is_test: self.is_test || unwrapped(attributes).iter().any(is_for_tests),
        }
    }
}

#[derive(Default)]
struct Outliner {
    layout: LayoutTokens,
    items: Vec<OutlinedItem>,
}

impl Outliner {
    fn add_all(&mut self, items: &[syn::Item], enclosure: &Enclosure) {
        for item in items {
            match item {
                syn::Item::Fn(it) => self.add_function(it, &it.sig, &it.attrs, enclosure),
                syn::Item::Mod(it) if it.content.is_some() => {
                    let inner = self.add_header(it, &it.ident.to_string(), &it.attrs, enclosure);
                    it.content
                        .iter()
                        .for_each(|(_, items)| self.add_all(items, &inner));
                }
                syn::Item::Impl(it) => {
                    let inner = self.add_header(it, &impl_name(it), &it.attrs, enclosure);
                    for member in &it.items {
                        match member {
                            ImplItem::Fn(it) => self.add_function(it, &it.sig, &it.attrs, &inner),
                            other => self.add_other(other, &inner),
                        }
                    }
                }
                syn::Item::Trait(it) => {
                    let inner = self.add_header(it, &it.ident.to_string(), &it.attrs, enclosure);
                    for member in &it.items {
                        match member {
                            TraitItem::Fn(it) if it.default.is_some() => {
                                self.add_function(it, &it.sig, &it.attrs, &inner);
                            }
                            other => self.add_other(other, &inner),
                        }
                    }
                }
                // An import does nothing until some code uses it, and rustfmt reorders them.
                syn::Item::Use(_) | syn::Item::Mod(_) => {}
                other => self.add_other(other, enclosure),
            }
        }
    }

    fn add_function(
        &mut self,
        function: &dyn ToTokens,
        signature: &syn::Signature,
        attributes: &[Attribute],
        enclosure: &Enclosure,
    ) {
        let enclosure = enclosure.inside(&signature.ident.to_string(), attributes);
        self.add(function.to_token_stream(), &enclosure, true);
    }

    /// Adds all of a module, `impl` or trait but its body, and gives the enclosure of that body.
    fn add_header(
        &mut self,
        item: &dyn ToTokens,
        name: &str,
        attributes: &[Attribute],
        enclosure: &Enclosure,
    ) -> Enclosure {
        let mut tokens = Vec::from_iter(item.to_token_stream());
        tokens.pop();
        let inner = enclosure.inside(name, attributes);
        self.add(tokens.into_iter().collect(), &inner, false);
        inner
    }

    /// Adds a type, a constant, a macro or the like.
    fn add_other(&mut self, item: &dyn ToTokens, enclosure: &Enclosure) {
        const KEYWORDS: &str =
            "pub const static mut struct enum union type fn extern unsafe async macro_rules";
        let tokens = item.to_token_stream();
        let words = tokens.clone().into_iter().filter_map(|token| match token {
            TokenTree::Ident(word) => Some(word.to_string()),
            _ => None,
        });
        let mut names = words.filter(|word| !KEYWORDS.split(' ').any(|keyword| keyword == word));
        self.add(
            tokens,
            &enclosure.inside(&names.next().unwrap_or_default(), &[]),
            false,
        );
    }

    fn add(&mut self, tokens: TokenStream, enclosure: &Enclosure, is_function: bool) {
        let mut cutter = Cutter {
            layout: &self.layout,
            open: None,
            pieces: Vec::new(),
        };
        cutter.read(tokens);
        cutter.cut();
        let line = cutter.pieces.iter().map(|it| it.1.0).min().unwrap_or(1);
        let relative =
            |Piece(hash, Lines(first, last))| Piece(hash, Lines(first - line, last - line));
        self.items.push(OutlinedItem {
            name: enclosure.prefix.clone(),
            is_function,
            is_test: enclosure.is_test,
            line,
            pieces: cutter.pieces.into_iter().map(relative).collect(),
            regions: Vec::new(),
        });
    }
}

/// `Reader`, or `<Reader as From<u8>>`.
fn impl_name(block: &syn::ItemImpl) -> String {
    let compact = |syntax: &dyn ToTokens| syntax.to_token_stream().to_string().replace(' ', "");
    let owner = match &*block.self_ty {
        syn::Type::Path(it) => last_word(&it.path),
        other => compact(other),
    };
    match &block.trait_ {
        Some((path, _)) => format!("<{owner} as {}>", compact(path)),
        None => owner,
    }
}

/// The places in a file where rustfmt adds or removes tokens as lines grow longer or shorter.
#[derive(Default)]
struct LayoutTokens {
    /// The braces around a closure's or an arm's only expression, and the `;` that a `return` gets
    /// along with them.
    optional: HashSet<LineColumn>,
    /// Where each `match` arm begins. rustfmt drops the comma after an arm when it adds braces, so
    /// a comma just before an arm is ignored.
    arms: HashSet<LineColumn>,
}

impl LayoutTokens {
    fn note_body(&mut self, body: &Expr) {
        let Expr::Block(body) = body else { return };
        match &body.block.stmts[..] {
            [Stmt::Expr(_, None) | Stmt::Macro(_)] => {}
            [Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), Some(semicolon))] => {
                self.optional.insert(semicolon.span.start());
            }
            _ => return,
        }
        self.optional
            .insert(body.block.brace_token.span.open().start());
    }
}

impl Visit<'_> for LayoutTokens {
    fn visit_arm(&mut self, arm: &syn::Arm) {
        let start = arm
            .attrs
            .first()
            .map_or_else(|| arm.pat.span(), Spanned::span);
        self.arms.insert(start.start());
        self.note_body(&arm.body);
        visit::visit_arm(self, arm);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        self.note_body(&closure.body);
        visit::visit_expr_closure(self, closure);
    }
}

/// Cuts tokens into pieces, whose lines are still those of the file.
struct Cutter<'a> {
    layout: &'a LayoutTokens,
    /// The text of the piece that is being read, and its lines so far.
    open: Option<(String, Lines)>,
    pieces: Vec<Piece>,
}

impl Cutter<'_> {
    fn read(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let starts_arm = |token: &TokenTree| self.layout.arms.contains(&token.span().start());
        // What can follow a trailing comma: the end of generics, of a `where` clause or of an arm.
        let ends_list = |next: &TokenTree| {
            let is_block =
                matches!(next, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
            is_punct(next, '>') || is_punct(next, ';') || is_block || starts_arm(next)
        };
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            if let Some(after) = after_doc_comment(rest) {
                rest = after;
                continue;
            }
            rest = after;
            if starts_arm(token) {
                self.cut();
            }
            match token {
                TokenTree::Group(group) => self.read_group(group),
                _ if is_punct(token, ',') && after.first().is_none_or(ends_list) => {}
                _ if self.layout.optional.contains(&token.span().start()) => continue,
                _ => self.push(&token.to_string().replace("\r\n", "\n"), token.span()),
            }
            if is_punct(token, ';') {
                self.cut();
            }
        }
    }

    fn read_group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            _ if self.layout.optional.contains(&group.span_open().start()) => {
                return self.read(group.stream());
            }
            Delimiter::None => return self.read(group.stream()),
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
        };
        let is_block = group.delimiter() == Delimiter::Brace;
        let cut = |this: &mut Self| is_block.then(|| this.cut());
        self.push(open, group.span_open());
        cut(self);
        self.read(group.stream());
        cut(self);
        self.push(close, group.span_close());
        cut(self);
    }

    fn push(&mut self, word: &str, span: Span) {
        let (first, last) = (span.start().line, span.end().line);
        let (text, lines) = self.open.get_or_insert((String::new(), Lines(first, last)));
        text.extend([word, " "]);
        *lines = Lines(lines.0.min(first), lines.1.max(last));
    }

    fn cut(&mut self) {
        if let Some((text, lines)) = self.open.take() {
            self.pieces.push(Piece(hash(&[&text]) as u32, lines));
        }
    }
}

/// If `tokens` start with a doc comment, returns the tokens after it. The lexer turns a doc comment
/// into `#[doc = "…"]`.
fn after_doc_comment(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (inside, after) = match tokens {
        [hash, TokenTree::Group(inside), after @ ..] if is_punct(hash, '#') => (inside, after),
        [hash, bang, TokenTree::Group(inside), after @ ..]
            if is_punct(hash, '#') && is_punct(bang, '!') =>
        {
            (inside, after)
        }
        _ => return None,
    };
    let first = inside.stream().into_iter().next();
    matches!(first, Some(TokenTree::Ident(word)) if word == "doc").then_some(after)
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}
