//! Walks a budgeted module. It lists the tests in a table, and adds the hidden items through which
//! the functions and the module will exchange demands and shares.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Item, ItemMod, Result, Signature, parse_quote};

use super::count::{Imports, TestCount};
use super::limit::Limit;
use super::member::Membership;
use super::table::{BudgetTable, ModuleLimit, TestEntry};
use crate::callback::{MacroKind, Request, conditionals};
use crate::hash::unique_ident;
use crate::parse::AnnotatedFunction;
use crate::parse::attributes::{self, MEMBER};

const LISTING_TEST: &str = "test_budget_by_listing";

/// Rewrites the outermost budgeted module. One scan handles all the budgets inside it too, and
/// removes their attributes.
pub(super) fn rewrite(module: &mut ItemMod, limit: Limit) -> Result<()> {
    let facade = limit.facade.clone();
    let mut scan = Scan::default();
    let count = TestCount::of(&module.attrs, &Imports::default());
    scan.visit_module(module, &count, Some(limit), Place::default())?;
    let request = Request::new(
        MacroKind::ModuleBudget,
        facade,
        scan.table.into_token_stream(),
    );
    items_of(module).push(Item::Verbatim(request.run_in_tests()));
    Ok(())
}

fn items_of(module: &mut ItemMod) -> &mut Vec<Item> {
    &mut module.content.get_or_insert_default().1
}

/// Where the scan is, within the outermost budgeted module.
#[derive(Clone, Default)]
struct Place {
    path: Vec<String>,
    /// The `cfg` predicates on the way here.
    conditions: Vec<TokenStream>,
    /// The limits around it, as indices into the table's, innermost last.
    limits: Vec<usize>,
}

impl Place {
    /// The predicate that an item here exists and that one of `cases` holds.
    fn when(&self, cases: &[TokenStream]) -> TokenStream {
        let conditions = &self.conditions;
        quote!(all(test, #(#conditions,)* any(#(#cases),*)))
    }

    /// The path from here to an item of the outermost module.
    fn to_top(&self, item: &Ident) -> TokenStream {
        let steps = self.path.iter().map(|_| quote!(super::));
        quote!(self:: #(#steps)* #item)
    }

    fn entry(&self, name: &str, condition: TokenStream) -> TestEntry {
        let name = [&self.path[..], &[name.to_owned()]].concat().join("::");
        TestEntry {
            name,
            condition,
            limits: self.limits.clone(),
            member: None,
        }
    }
}

#[derive(Default)]
struct Scan {
    table: BudgetTable,
    /// The conditions under which the module holds something that cannot be counted.
    doubts: Vec<TokenStream>,
}

impl Scan {
    fn visit_module(
        &mut self,
        module: &mut ItemMod,
        own: &TestCount,
        limit: Option<Limit>,
        mut place: Place,
    ) -> Result<()> {
        let index = self.table.limits.len();
        let earlier_doubts = self.doubts.len();
        if let Some(limit) = &limit {
            place.limits.push(index);
            let own = ModuleLimit::new(&module.ident, limit);
            self.table.limits.push(own);
        }
        // An attribute that has yet to expand may multiply the tests inside.
        self.doubt(own, &place);
        let items = items_of(module);
        let imports = Imports::of(items);
        let mut additions = TokenStream::new();
        for item in items.iter_mut() {
            additions.extend(self.visit_item(item, &imports, &place)?);
        }
        if let Some(limit) = &limit {
            let used = place.to_top(&self.table.limits[index].used);
            let doubts = &self.doubts[earlier_doubts..];
            let Limit { tests, facade, .. } = limit;
            let listing = limit.listing_test(LISTING_TEST);
            // A doubt is something whose tests the macro cannot count (see `count.rs`). Without
            // one, the summary reports the count made while compiling. With one, the module gains a
            // test that counts at run time.
            additions.extend(quote! {
                #[cfg(all(test, not(any(#(#doubts),*))))]
                #facade::__private::module_budget!(#tests, #used);
                #[cfg(any(#(#doubts),*))]
                #listing
            });
            // To the budgets around this one, its listing test is a test like any other.
            place.limits.pop();
            if !doubts.is_empty() && !place.limits.is_empty() {
                let entry = place.entry(LISTING_TEST, place.when(doubts));
                self.table.entries.push(entry);
            }
        }
        items.push(Item::Verbatim(additions));
        Ok(())
    }

    /// Gives the items that must be added beside this one.
    fn visit_item(
        &mut self,
        item: &mut Item,
        imports: &Imports,
        outer: &Place,
    ) -> Result<TokenStream> {
        let attributes = match &*item {
            Item::Mod(module) => module.attrs.clone(),
            // Any other item begins with its attributes.
            other => leading_attributes.parse2(other.to_token_stream())?,
        };
        let mut count = TestCount::of(&attributes, imports);
        let mut place = outer.clone();
        let mut additions = TokenStream::new();
        place.conditions.extend(count.exists.iter().cloned());
        match item {
            // `parse::module` leaves functions as tokens, so that their bodies are not parsed.
            Item::Verbatim(tokens) => {
                if let Ok(mut function) = syn::parse2::<AnnotatedFunction>(tokens.clone()) {
                    let Signature { ident, inputs, .. } = &function.signature;
                    self.count_plain(&ident.to_string(), !inputs.is_empty(), &count, &place);
                    self.enrol(&mut function, &count, &place)?;
                    *tokens = function.into_token_stream();
                }
            }
            Item::Mod(module) if module.content.is_some() => {
                additions = self.visit_child(module, &count, &place)?
            }
            Item::Macro(call) => {
                count.add(&call.mac.path, &quote!(all()), imports, true);
                self.count_plain(&attributes::name(&call.mac.path), false, &count, &place);
            }
            // Its items are in another file.
            Item::Mod(_) => count.is_doubtful.push(quote!(all())),
            _ => {}
        }
        self.doubt(&count, &place);
        additions.extend(self.refuse_generator(&count, &place));
        Ok(additions)
    }

    fn doubt(&mut self, count: &TestCount, place: &Place) {
        if !count.is_doubtful.is_empty() {
            self.doubts.push(place.when(&count.is_doubtful));
        }
    }

    /// Lists the item if it is a test of any other kind than ours.
    fn count_plain(&mut self, name: &str, has_parameters: bool, count: &TestCount, place: &Place) {
        if count.is_one_test.is_empty() {
            return;
        }
        let test = place.when(&count.is_one_test);
        let ours = &count.is_ours;
        let plain = if ours.is_empty() {
            test
        } else {
            quote!(all(#test, not(any(#(#ours),*))))
        };
        // An attribute that supplies a test's parameters may generate several tests, so the count
        // is in doubt.
        if has_parameters {
            self.doubts.push(plain.clone());
        }
        self.table.entries.push(place.entry(name, plain));
    }

    /// If the function has `#[budgeted_combinations]`, adds the hidden attribute that tells it
    /// about the budget, and lists it in the table.
    fn enrol(
        &mut self,
        function: &mut AnnotatedFunction,
        count: &TestCount,
        place: &Place,
    ) -> Result<()> {
        // If the function is already a member, an outer scan has been here and did not recognise
        // this budget's attribute. A function can report to only one scan.
        let attributes = conditionals(&function.attributes);
        if attributes.iter().any(|it| it.meta.path().is_ident(MEMBER)) {
            let message = "a budget inside another must be written as a plain `#[test_budget(…)]`, on a module of its own";
            return Err(Error::new(Span::call_site(), message));
        }
        let name = function.signature.ident.to_string();
        let ours = &count.is_ours;
        if !ours.is_empty()
            && let Some(&nearest) = place.limits.last()
        {
            let demand = unique_ident(&name);
            let share = unique_ident(&name);
            let nearest = &self.table.limits[nearest];
            let shared = (nearest.tests, place.to_top(&share));
            let member = Membership::attribute(&demand, nearest.shares.then_some(shared));
            let member = parse_quote!(#[cfg_attr(any(#(#ours),*), #member)]);
            function.attributes.push(member);
            self.table.entries.push(TestEntry {
                member: Some((demand, share)),
                ..place.entry(&name, place.when(ours))
            });
        }
        Ok(())
    }

    /// Scans a module inside this one. The outermost module must be able to name each function's
    /// demand macro, even in a private module. So this returns `use` items that re-export the
    /// child's demand macros from this module.
    fn visit_child(
        &mut self,
        child: &mut ItemMod,
        count: &TestCount,
        place: &Place,
    ) -> Result<TokenStream> {
        let is_budget = |it: &Attribute| attributes::name(it.path()) == "test_budget";
        let own_budget = child.attrs.iter().position(is_budget);
        let limit = match own_budget.map(|it| child.attrs.remove(it).meta) {
            Some(budget) => Some(Limit::read(budget.require_list()?.tokens.clone())?),
            None => None,
        };
        let earlier = self.table.entries.len();
        let mut inside = place.clone();
        inside.path.push(child.ident.to_string());
        self.visit_module(child, count, limit, inside)?;

        let name = &child.ident;
        let imports = self.table.entries[earlier..].iter().filter_map(|entry| {
            let (demand, _share) = entry.member.as_ref()?;
            let condition = &entry.condition;
            Some(quote!(#[cfg(#condition)] pub(crate) use self::#name::#demand;))
        });
        Ok(imports.collect())
    }

    /// An error for another framework's tests, such as `#[rstest]`'s, in a module that shares its
    /// budget. They cannot be counted, so the shares would spend the whole budget and they would
    /// overdraw it. On one of our own functions such an attribute only supplies fixtures, and is fine.
    fn refuse_generator(&self, count: &TestCount, place: &Place) -> Option<TokenStream> {
        let shares = place.limits.iter().any(|&it| self.table.limits[it].shares);
        let (generator, when) = count.generator.as_ref()?;
        if !shares || !count.is_ours.is_empty() {
            return None;
        }
        let name = attributes::name(generator);
        let message = format!(
            "the tests of `{name}` cannot be counted while compiling, so what is left to share is \
             unknown; move them out of this module, or drop `share` and use `assert_test_budget!`"
        );
        let error = Error::new_spanned(generator, message).into_compile_error();
        let when = place.when(std::slice::from_ref(when));
        Some(quote!(#[cfg(#when)] #error))
    }
}

fn leading_attributes(input: ParseStream) -> Result<Vec<Attribute>> {
    let attributes = Attribute::parse_outer(input)?;
    input.parse::<TokenStream>().and(Ok(attributes))
}
