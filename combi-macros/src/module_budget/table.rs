//! Checks and divides a module's budget, once every function has stated its demand: how many rows
//! it has or could use.
//!
//! `#[test_budget]` lists the module's limits and tests (see `scan`), and passes that table to a
//! later macro call as tokens. This file also writes and parses those tokens.

use std::cmp::Reverse;

use combi_formats::records::Overrides;
use combi_formats::test_plan::{self, RowDemand};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, LitBool, LitStr, Result};

use super::limit::Limit;
use super::member::{publish, read_demand};
use crate::callback::{Context, enclosed, numbers};
use crate::hash::unique_ident;

#[derive(Default)]
pub(super) struct BudgetTable {
    /// The `#[test_budget]`s. Each comes before those inside it.
    pub(super) limits: Vec<ModuleLimit>,
    pub(super) entries: Vec<TestEntry>,
}

/// One `#[test_budget]`.
pub(super) struct ModuleLimit {
    module: Ident,
    pub(super) tests: usize,
    /// The number as the user wrote it, for errors to point at.
    written: TokenStream,
    pub(super) shares: bool,
    /// The name of a constant that will hold how many tests the module has, for the summary.
    pub(super) used: Ident,
}

/// One plain test, or one of our functions.
pub(super) struct TestEntry {
    pub(super) name: String,
    /// The `cfg` predicate under which it exists.
    pub(super) condition: TokenStream,
    /// The limits that it counts toward, innermost last.
    pub(super) limits: Vec<usize>,
    /// For one of ours: the names of the hidden macros that give its demand and its share.
    pub(super) member: Option<(Ident, Ident)>,
}

/// An entry that `cfg` has left in, with the tests that it has been granted so far.
struct Grant<'a> {
    entry: &'a TestEntry,
    demand: RowDemand,
    tests: usize,
}

/// Enforces every limit, and publishes the shares and the totals.
pub(crate) fn settle(input: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let table: BudgetTable = syn::parse2(input)?;
    let grants = table.entries.iter().filter_map(|entry| grant(entry, cx));
    let mut grants: Vec<_> = grants.collect();
    let mut output = TokenStream::new();
    if !cx.facts.is_settled() {
        return Ok(output);
    }
    let overrides = cx
        .accept(Overrides::from_env().map_err(|it| Error::new(proc_macro2::Span::call_site(), it)));
    // Under `COMBI_BUDGET` or `COMBI_STRENGTH`, being over budget is no error.
    let is_lifted = overrides.is_none_or(Overrides::resizes);

    // Inner budgets go first, since what they share out counts toward the budgets around them.
    for (index, limit) in table.limits.iter().enumerate().rev() {
        let is_own = |grant: &Grant| grant.entry.limits.contains(&index);
        let mut own: Vec<_> = grants.iter_mut().filter(|it| is_own(it)).collect();
        let balance = limit.balance(index, &mut own);
        if !is_lifted {
            cx.accept(balance);
        }
        let counts = own
            .iter()
            .map(|it| it.demand.overridden.unwrap_or(it.tests));
        let (used, total) = (&limit.used, counts.sum::<usize>());
        output.extend(quote!(const #used: usize = #total;));
    }
    for Grant { entry, tests, .. } in grants.iter().filter(|it| it.demand.takes_share()) {
        output.extend(entry.member.iter().map(|(_, share)| publish(share, tests)));
    }
    Ok(output)
}

/// An entry's initial grant, which is the fewest tests that it must have. `None` if `cfg` removes
/// it, or its demand has yet to arrive.
fn grant<'a>(entry: &'a TestEntry, cx: &mut Context) -> Option<Grant<'a>> {
    if !cx.facts.holds(&entry.condition) {
        return None;
    }
    let demand = match &entry.member {
        Some((name, _)) => {
            let answer = cx.facts.ask(&quote!(self::#name))?;
            cx.accept(read_demand.parse2(answer))?
        }
        None => RowDemand::exactly(1),
    };
    Some(Grant {
        entry,
        tests: demand.least,
        demand,
    })
}

impl ModuleLimit {
    pub(super) fn new(module: &Ident, limit: &Limit) -> Self {
        Self {
            module: module.clone(),
            tests: limit.tests,
            written: limit.written.to_token_stream(),
            shares: limit.share.is_some(),
            used: unique_ident(&module.to_string()),
        }
    }

    /// Gives what is left of the budget to the functions that share it, or says that it is overdrawn.
    fn balance(&self, index: usize, grants: &mut [&mut Grant]) -> Result<()> {
        // A function takes its share only from the nearest budget.
        let is_open =
            |grant: &Grant| grant.demand.takes_share() && grant.entry.limits.last() == Some(&index);
        let Self { module, tests, .. } = self;
        let total = grants.iter().map(|it| it.tests).sum();
        if let Some(spare) = tests.checked_sub(total) {
            let open: Vec<_> = grants.iter_mut().filter(|it| is_open(it)).collect();
            let demands: Vec<_> = open
                .iter()
                .map(|it| (it.entry.name.as_str(), &it.demand))
                .collect();
            let shares = test_plan::divide(&demands, spare);
            for (grant, share) in open.into_iter().zip(shares) {
                grant.tests = share;
            }
            return Ok(());
        }
        let mut message = if grants.iter().any(|it| is_open(it)) {
            format!(
                "a budget of {tests} is too small to share in `{module}`; the least that would do is {total}:"
            )
        } else {
            format!(
                "`{module}` holds {total} tests, over its budget of {tests}; lower a function's budget, or raise this one:"
            )
        };
        grants.sort_by_key(|it| Reverse(it.tests));
        for grant in grants {
            let note = if is_open(grant) { " (at least)" } else { "" };
            message += &format!("\n{:>5}  {}{note}", grant.tests, grant.entry.name);
        }
        Err(Error::new_spanned(&self.written, message))
    }
}

impl ToTokens for BudgetTable {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for ModuleLimit {
            module,
            tests,
            written,
            shares,
            used,
        } in &self.limits
        {
            tokens.extend(quote!(#module [#tests] (#written) #shares #used));
        }
        for TestEntry {
            name,
            condition,
            limits,
            member,
        } in &self.entries
        {
            let (demand, share) = member.clone().unzip();
            tokens.extend(quote!(#name (#condition) [#(#limits)*] #demand #share));
        }
    }
}

impl Parse for BudgetTable {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut table = Self::default();
        while let Some(module) = input.parse()? {
            table.limits.push(ModuleLimit {
                module,
                tests: numbers(input)?[0],
                written: enclosed(input)?,
                shares: input.parse::<LitBool>()?.value,
                used: input.parse()?,
            });
        }
        while let Some(name) = input.parse::<Option<LitStr>>()? {
            table.entries.push(TestEntry {
                name: name.value(),
                condition: enclosed(input)?,
                limits: numbers(input)?,
                member: Option::zip(input.parse()?, input.parse()?),
            });
        }
        Ok(table)
    }
}
