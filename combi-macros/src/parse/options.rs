//! The options of `#[budgeted_combinations(…)]`.

use std::fmt::{self, Display};
use std::str::FromStr;

use combi_core::{Algorithm, Effort};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, LitBool, LitStr, Meta, Path, Result, Token};

use super::{facade, list, number};
use crate::callback::Context;
use crate::tokens::{is_punct, spacing};

/// The options that name factors. They may be repeated.
const RULES: [&str; 6] = ["forbid", "require", "avoid", "xfail", "pin", "group"];

#[rustfmt::skip]
const OTHERS: [&str; 15] = [
    "budget", "strength", "min_coverage", "ordered", "candidates", "keep", "algorithm", "seed",
    "effort", "name", "names", "fixed", "snapshots", "test", "crate",
];

#[derive(Default)]
pub(crate) struct AttributeOptions {
    pub(crate) budget: Option<usize>,
    pub(crate) strength: Option<usize>,
    pub(crate) min_coverage: Option<f64>,
    pub(crate) ordered: bool,
    pub(crate) candidates: Option<LitStr>,
    pub(crate) keep: Option<LitStr>,
    pub(crate) algorithm: Algorithm,
    pub(crate) seed: u64,
    pub(crate) effort: Effort,
    pub(crate) name: Option<Ident>,
    /// `names = "values"`.
    pub(crate) short_names: bool,
    /// Also set by `snapshots`.
    pub(crate) fixed: bool,
    pub(crate) snapshots: bool,
    /// The attribute that registers each row in place of `#[test]`.
    pub(crate) test: Option<Path>,
    /// The options that name factors, with their arguments still unread.
    pub(crate) rules: Vec<Setting>,
    /// The other options as they were written, so that errors can point at them.
    others: Vec<Setting>,
}

impl AttributeOptions {
    pub(crate) fn read(tokens: TokenStream, cx: &mut Context) -> Self {
        let mut options = Self::default();
        for setting in Setting::list(tokens, cx) {
            let added = options.add(setting);
            cx.accept(added);
        }
        options.fixed |= options.snapshots;
        if let (Some(_), Some(algorithm)) = (&options.candidates, options.setting("algorithm"))
            && options.algorithm != Algorithm::Auto
        {
            let message = "`algorithm` has no effect with `candidates`, where the planner always takes the row \
                 that adds most pairs; remove one of the two";
            cx.report(algorithm, message);
        }
        options
    }

    /// Where an option was written, to point an error at it.
    pub(crate) fn setting(&self, name: &str) -> Option<&Setting> {
        self.others.iter().find(|setting| setting.name == name)
    }

    fn add(&mut self, setting: Setting) -> Result<()> {
        let name = setting.name.to_string();
        if RULES.contains(&name.as_str()) {
            setting.arguments()?;
            self.rules.push(setting);
            return Ok(());
        }
        if self.setting(&name).is_some() {
            bail!(setting, "`{name}` is given twice; keep one");
        }
        match name.as_str() {
            "budget" => self.budget = Some(number::budget(&setting.value("25")?)?),
            "strength" => self.strength = Some(number::strength(&setting.value("3")?)?),
            "min_coverage" => self.min_coverage = Some(number::percentage(&setting.value("90")?)?),
            "seed" => self.seed = number::whole(&setting.value("7")?)?,
            "ordered" => self.ordered = setting.flag()?,
            "fixed" => self.fixed = setting.flag()?,
            "snapshots" => self.snapshots = setting.flag()?,
            "candidates" => self.candidates = Some(setting.value("\"configs.csv\"")?),
            "keep" => self.keep = Some(setting.value("\"plans/rows.csv\"")?),
            "algorithm" => {
                self.algorithm = choice(&setting.value("\"greedy_bca\"")?, Algorithm::NAMES)?
            }
            "effort" => self.effort = choice(&setting.value("\"thorough\"")?, Effort::NAMES)?,
            "name" => self.name = Some(setting.value("rows")?),
            "names" => {
                choice::<String>(&setting.value("\"values\"")?, &["values"])?;
                self.short_names = true;
            }
            "test" => self.test = Some(setting.value("harness::case")?),
            "crate" => drop(facade::parse.parse2(setting.to_token_stream())?),
            _ => return Err(setting.unknown(OTHERS.into_iter().chain(RULES))),
        }
        self.others.push(setting);
        Ok(())
    }

    /// Each path to our package that `crate = …` may give, as a pair of the `cfg` predicate under
    /// which it applies and the path. The last pair has the default path.
    ///
    /// Other options have their `cfg` evaluated by a call to `resume!`. This one cannot, because
    /// that call already needs the path.
    pub(crate) fn facades(tokens: TokenStream) -> Vec<(TokenStream, TokenStream)> {
        let mut facades = Vec::new();
        let mut earlier = Vec::new();
        let option =
            |input: ParseStream| Ok((Attribute::parse_outer(input)?, facade::parse(input)?));
        for (attributes, facade) in split(tokens)
            .into_iter()
            .filter_map(|it| option.parse2(it).ok())
        {
            let own = attributes
                .iter()
                .filter_map(|attribute| match &attribute.meta {
                    Meta::List(cfg) if cfg.path.is_ident("cfg") => Some(&cfg.tokens),
                    _ => None,
                });
            let own = quote!(all(#(#own),*));
            facades.push((quote!(all(#own, not(any(#(#earlier),*)))), facade));
            earlier.push(own);
        }
        facades.push((quote!(not(any(#(#earlier),*))), facade::default()));
        facades
    }
}

/// One option as it was written: `name`, `name = value` or `name(arguments)`.
#[derive(Clone)]
pub(crate) struct Setting {
    pub(crate) name: Ident,
    rest: TokenStream,
}

impl Setting {
    /// The settings that `#[cfg]` leaves in. A mistake in one does not hide the others.
    pub(crate) fn list(tokens: TokenStream, cx: &mut Context) -> Vec<Self> {
        let read = |tokens: TokenStream| {
            let parser = |input: ParseStream| Ok((Attribute::parse_outer(input)?, input.parse()?));
            let message = "expected an option, such as `budget = 25`";
            let parsed = parser.parse2(tokens.clone());
            let (attributes, setting) =
                cx.accept(parsed.map_err(|_| Error::new_spanned(tokens, message)))?;
            let attributes = cx.facts.configure(&attributes)?;
            cx.accept(list::refuse_attributes(&attributes))
                .and(Some(setting))
        };
        split(tokens).into_iter().filter_map(read).collect()
    }

    /// What stands between the parentheses.
    pub(crate) fn arguments(&self) -> Result<TokenStream> {
        match syn::parse2(self.rest.clone()) {
            Ok(TokenTree::Group(group))
                if group.delimiter() == Delimiter::Parenthesis && !group.stream().is_empty() =>
            {
                Ok(group.stream())
            }
            _ => {
                bail!(
                    self,
                    "expected `{}(…)`, with something between the parentheses",
                    self.name
                )
            }
        }
    }

    /// Reads `name` as true, and also `name = true` or `name = false`.
    pub(crate) fn flag(&self) -> Result<bool> {
        Ok(self.rest.is_empty() || self.value::<LitBool>("true")?.value)
    }

    pub(crate) fn unknown<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> Error {
        let hint = combi_formats::suggestion(&self.name.to_string(), known);
        error!(&self.name, "unknown option `{}`; {hint}", self.name)
    }

    /// Reads `name = value`. An error shows `example` as such a value.
    fn value<T: Parse>(&self, example: &str) -> Result<T> {
        let parser = |input: ParseStream| input.parse::<Token![=]>().and_then(|_| input.parse());
        parser
            .parse2(self.rest.clone())
            .map_err(|_| error!(self, "expected something like `{} = {example}`", self.name))
    }
}

impl Parse for Setting {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self {
            name: Ident::parse_any(input)?,
            rest: input.parse()?,
        })
    }
}

impl ToTokens for Setting {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.rest.to_tokens(tokens);
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spacing::of_expression(self))
    }
}

/// The pieces between the commas. Those inside brackets do not count.
fn split(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let pieces = tokens
        .split(|token| is_punct(token, ','))
        .filter(|piece| !piece.is_empty());
    pieces
        .map(|piece| piece.iter().cloned().collect())
        .collect()
}

/// Reads an option whose value is one of a few quoted names.
fn choice<T: FromStr>(text: &LitStr, names: &[&str]) -> Result<T> {
    let name = text.value();
    if names.contains(&name.as_str())
        && let Ok(chosen) = name.parse()
    {
        return Ok(chosen);
    }
    let hint = match combi_formats::nearest(&name, names) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of `{}`", names.join("`, `")),
    };
    bail!(text, "this option has no choice `{name}`; {hint}")
}
