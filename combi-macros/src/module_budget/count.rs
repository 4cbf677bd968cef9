//! Whether an item makes a test, as far as its tokens tell.
//!
//! `#[test]` makes one, and `#[derive(Debug)]` none. But an unknown macro may make any number, and a
//! familiar name may have been imported from some other crate. So a name is trusted only where the
//! module shows which crate it is from. Anything else is a *doubt*. A module with a doubt gains a
//! test that counts again at run time, from the binary's own list of tests.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Item, Meta, Path, Token, UseTree};

use crate::callback::{Conditional, conditionals};
use crate::parse::attributes::{self, MacroRole, PRELUDE, look_up};

/// The names that a module imports, each with its crate and its original name. For
/// `use tokio::test as async_test`, the name `async_test` has `("tokio", "test")`.
#[derive(Default)]
pub(super) struct Imports(HashMap<String, Vec<(String, String)>>);

impl Imports {
    pub(super) fn of(items: &[Item]) -> Self {
        let mut imports = Self::default();
        for item in items {
            if let Item::Use(import) = item {
                imports.add(&import.tree, None);
            }
        }
        imports
    }

    fn add(&mut self, tree: &UseTree, root: Option<&syn::Ident>) {
        let (original, name) = match tree {
            UseTree::Path(it) => return self.add(&it.tree, root.or(Some(&it.ident))),
            UseTree::Group(it) => return it.items.iter().for_each(|it| self.add(it, root)),
            UseTree::Glob(_) => return,
            UseTree::Name(it) => (&it.ident, &it.ident),
            UseTree::Rename(it) => (&it.ident, &it.rename),
        };
        let origin = (root.unwrap_or(original).to_string(), original.to_string());
        self.0.entry(name.to_string()).or_default().push(origin);
    }

    /// Whether `path` certainly names the macro of that name in one of the crates `homes`.
    ///
    /// A bare name that is not imported is trusted only if it is an attribute or a derive from the
    /// prelude. A glob import cannot shadow those, but any `macro_rules!` can shadow a call such as
    /// `thread_local!`.
    fn vouch_for(&self, path: &Path, homes: &[&str], is_call: bool) -> bool {
        let (root, name) = (attributes::root(path), attributes::name(path));
        if homes.is_empty() {
            return true;
        }
        if path.segments.len() > 1 {
            return homes.contains(&root.as_str());
        }
        match self.0.get(&name) {
            Some(origins) => origins
                .iter()
                .all(|(root, original)| homes.contains(&root.as_str()) && *original == name),
            None => !is_call && homes.contains(&PRELUDE),
        }
    }
}

/// What an item adds to the count of tests.
///
/// A macro cannot evaluate `cfg`, so each answer is a list of predicates for the compiler. Under
/// `#[cfg_attr(unix, test)]`, `is_one_test` holds `unix`. An `is_` field is true if any of its
/// predicates is.
#[derive(Default)]
pub(super) struct TestCount {
    /// All of these must hold for the item to exist.
    pub(super) exists: Vec<TokenStream>,
    pub(super) is_one_test: Vec<TokenStream>,
    /// It has `#[budgeted_combinations]`.
    pub(super) is_ours: Vec<TokenStream>,
    pub(super) is_doubtful: Vec<TokenStream>,
    /// The attribute or macro of another framework that makes tests here, and the `cfg` predicate
    /// under which it applies.
    pub(super) generator: Option<(Path, TokenStream)>,
}

impl TestCount {
    pub(super) fn of(attributes: &[Attribute], imports: &Imports) -> Self {
        let mut count = Self::default();
        let mut derives = false;
        for Conditional { conditions, meta } in conditionals(attributes) {
            let when = quote!(all(#(#conditions),*));
            match &meta {
                Meta::List(cfg) if cfg.path.is_ident("cfg") => {
                    let predicate = &cfg.tokens;
                    count.exists.push(quote!(any(not(#when), #predicate)));
                }
                Meta::List(list) if list.path.is_ident("derive") => {
                    derives = true;
                    let paths =
                        list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
                    paths
                        .iter()
                        .flatten()
                        .for_each(|it| count.add(it, &when, imports, false));
                }
                // These only configure the derive above them.
                _ if derives && attributes::is_any(&meta, &["serde", "error"]) => {}
                _ => count.add(meta.path(), &when, imports, false),
            }
        }
        count
    }

    /// Notes an attribute, a derive or, if `is_call`, a function-like macro.
    pub(super) fn add(
        &mut self,
        path: &Path,
        when: &TokenStream,
        imports: &Imports,
        is_call: bool,
    ) {
        let name = attributes::name(path);
        match name.as_str() {
            "budgeted_combinations" if !is_call => return self.is_ours.push(when.clone()),
            "assert_test_budget" => return self.is_one_test.push(when.clone()),
            "macro_rules" if is_call => return,
            _ => {}
        }
        let (role, homes) = look_up(path).unzip();
        let is_trusted = match role {
            Some(MacroRole::Code | MacroRole::Mark | MacroRole::Inert) => !is_call,
            // Our derive may come from a renamed dependency.
            Some(MacroRole::NoTests) if name == "Factor" => !is_call,
            Some(MacroRole::Runner | MacroRole::Lock | MacroRole::NoTests) => {
                imports.vouch_for(path, homes.unwrap_or_default(), is_call)
            }
            _ => false,
        };
        if !is_trusted {
            self.is_doubtful.push(when.clone());
        }
        match role {
            Some(MacroRole::Runner) if !is_call => {
                // A second test attribute may register the function again.
                self.is_doubtful
                    .extend(self.is_one_test.iter().map(|it| quote!(all(#it, #when))));
                self.is_one_test.push(when.clone());
            }
            Some(MacroRole::Generator | MacroRole::Multiplier) => {
                self.generator.get_or_insert((path.clone(), when.clone()));
            }
            _ => {}
        }
    }
}
