//! The factors in a function's signature, and how each parameter gets its value.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Expr, FnArg, GenericParam, Meta, Pat, PatType, Type};

use super::constraint::Translator;
use super::factor::{WrittenFactor, WrittenRule};
use super::namespace::Namespace;
use super::site::FactorSite;
use super::structs::Domain;
use super::{bindings, cases};
use crate::callback::Context;
use crate::parse::AnnotatedFunction;
use crate::parse::attributes::{self, SOURCES, is_about_code, is_about_values, is_any};
use crate::tokens::flatten;

#[derive(Default)]
/// What the attribute has learnt from the parameters.
pub(crate) struct Signature {
    pub(crate) factors: Vec<WrittenFactor>,
    pub(crate) generics: Vec<Generic>,
    pub(crate) arguments: Vec<BodyArgument>,
    /// The constraints that the parameters' structs bring with them.
    pub(super) rules: Vec<WrittenRule>,
}

/// A type or const parameter.
pub(crate) struct Generic {
    pub(crate) name: Ident,
    pub(crate) const_type: Option<Type>,
    /// `None` if the compiler infers the type from the arguments.
    pub(crate) factor: Option<usize>,
}

/// One argument in the call of the body.
pub(crate) struct BodyArgument {
    pub(crate) ty: Type,
    pub(crate) source: ArgumentSource,
}

pub(crate) enum ArgumentSource {
    /// The code that builds the argument for each value of the factor.
    Factor {
        factor: usize,
        builds: Vec<TokenStream>,
    },
    /// A struct whose fields are the factors from `first` on.
    Struct { first: usize },
    /// A parameter of each row, which another attribute fills.
    Passthrough { name: Ident, attributes: Vec<Meta> },
}

impl Signature {
    pub(crate) fn read(function: &AnnotatedFunction, cx: &mut Context) -> Self {
        let mut signature = Self::default();
        for parameter in &function.signature.generics.params {
            signature.add_generic(parameter, cx);
        }
        let parameters = parameters(function, cx);
        let columns = parameters.iter().filter(|it| it.has("case"));
        let columns: Vec<_> = columns.map(|it| (it.name.clone(), it.written)).collect();
        let mut cases = cases::factor(function, &columns, cx);
        // All `#[case]` parameters share one factor, which stands where the first of them does.
        let mut case_factor = 0;
        let mut column = 0;
        for parameter in &parameters {
            let source = if parameter.has("case") {
                parameter
                    .refuse_values("a `#[case]` parameter takes its values from the cases", cx);
                if let Some(mut factor) = cases.take() {
                    factor.name = signature.unused_name(&factor.name);
                    case_factor = signature.factors.len();
                    signature.factors.push(factor);
                }
                let part = &signature.factors[case_factor].parts[column];
                column += 1;
                ArgumentSource::of(case_factor, part)
            } else if parameter.has("passthrough") {
                parameter.passthrough(cx)
            } else {
                signature.add_parameter(parameter, cx)
            };
            let ty = (*parameter.written.ty).clone();
            signature.arguments.push(BodyArgument { ty, source });
        }
        if signature.factors.is_empty() {
            let message = "this function has no parameters to combine. If you wrote some, an attribute \
                           above `#[budgeted_combinations]` has removed them; move that attribute below";
            cx.report(&function.signature.ident, message);
        }
        signature
    }

    /// Whether `forbid(condition)` would be accepted on this function.
    pub(crate) fn can_forbid(&self, condition: &Expr) -> bool {
        let scope = Namespace::new(&self.factors, "");
        Translator::new(&scope).translate(condition).is_ok()
    }

    fn add_generic(&mut self, parameter: &GenericParam, cx: &mut Context) {
        let (attributes, ident, ty) = match parameter {
            GenericParam::Const(it) => (&it.attrs, &it.ident, Some(&it.ty)),
            GenericParam::Type(it) => (&it.attrs, &it.ident, None),
            GenericParam::Lifetime(_) => return,
        };
        let Some(attributes) = cx.facts.configure(attributes) else {
            return;
        };
        refuse_unknown(&attributes, cx);
        let is_factor = ty.is_some() || attributes.iter().any(is_about_values);
        let factor = is_factor.then_some(self.factors.len());
        if is_factor {
            let name = self.unused_name(&ident.unraw().to_string());
            let site = FactorSite::new(&name, &attributes, ty, ident);
            let values = site.values(cx).unwrap_or_default();
            self.factors.push(WrittenFactor::new(name, ty, values));
        }
        self.generics.push(Generic {
            name: ident.clone(),
            const_type: ty.cloned(),
            factor,
        });
    }

    fn add_parameter(&mut self, parameter: &Parameter, cx: &mut Context) -> ArgumentSource {
        let (PatType { pat, ty, .. }, attributes) = (parameter.written, &parameter.attributes);
        let name = self.unused_name(&parameter.name);
        let first = self.factors.len();
        let site = FactorSite::new(&name, attributes, Some(ty), pat);
        let is_understood = refuse_unknown(attributes, cx);
        let domain = if attributes.iter().any(|meta| is_any(meta, &SOURCES)) {
            site.domain(cx)
        } else if is_understood && self.is_generic(ty) {
            cx.accept(Err(site.needs_values(ty)))
        } else {
            is_understood.then(|| site.domain(cx)).flatten()
        };
        let values = match domain {
            Some(Domain::Struct(mut fields, _)) => {
                fields.nest_under(&name);
                self.factors.append(&mut fields.factors);
                self.rules.append(&mut fields.rules);
                return ArgumentSource::Struct { first };
            }
            Some(Domain::Values(values)) => values,
            None => Vec::new(),
        };
        let parts = bindings::parts(pat, &values);
        self.factors
            .push(WrittenFactor::new(name, Some(ty), values));
        self.factors[first].parts = parts;
        ArgumentSource::of(first, &self.factors[first])
    }

    fn is_generic(&self, ty: &Type) -> bool {
        let first = flatten(quote::quote!(#ty))[0].to_string();
        self.generics.iter().any(|generic| generic.name == first)
    }

    /// `name`, or `name_2` if that is taken. Two parameters from a `macro_rules!` can have one name,
    /// but reports must tell them apart.
    fn unused_name(&self, name: &str) -> String {
        let used = self.factors.iter().map(|it| it.name.split('.').next());
        let mut unused = name.to_owned();
        let mut number = 1;
        while used.clone().any(|it| it == Some(&unused)) {
            number += 1;
            unused = format!("{name}_{number}");
        }
        unused
    }
}

impl ArgumentSource {
    fn of(index: usize, factor: &WrittenFactor) -> Self {
        let builds = factor.values.iter().map(|value| value.build.clone());
        Self::Factor {
            factor: index,
            builds: builds.collect(),
        }
    }
}

/// A parameter that `#[cfg]` leaves in.
struct Parameter<'a> {
    name: String,
    written: &'a PatType,
    attributes: Vec<Meta>,
}

fn parameters<'a>(function: &'a AnnotatedFunction, cx: &mut Context) -> Vec<Parameter<'a>> {
    let mut parameters = Vec::new();
    for input in &function.signature.inputs {
        let FnArg::Typed(written) = input else {
            cx.report(
                input,
                "expected `name: Type`; a test is a free function, without `self`",
            );
            continue;
        };
        let name = match &bindings::names(&written.pat)[..] {
            [] => format!("arg{}", parameters.len() + 1),
            names => names.join("_"),
        };
        let attributes = cx.facts.configure(&written.attrs);
        parameters.extend(attributes.map(|attributes| Parameter {
            name,
            written,
            attributes,
        }));
    }
    parameters
}

impl Parameter<'_> {
    fn has(&self, attribute: &str) -> bool {
        !attributes::named(&self.attributes, &[attribute]).is_empty()
    }

    fn refuse_values(&self, message: &str, cx: &mut Context) {
        if let Some(list) = self.attributes.iter().find(|meta| is_about_values(meta)) {
            cx.report(list, message);
        }
    }

    fn passthrough(&self, cx: &mut Context) -> ArgumentSource {
        self.refuse_values(
            "a `#[passthrough]` parameter is no factor, so it takes no values",
            cx,
        );
        let mut attributes = self.attributes.clone();
        attributes.retain(|meta| !meta.path().is_ident("passthrough") && !is_about_code(meta));
        // Fixtures are found by their parameter's name.
        let name = match &*self.written.pat {
            Pat::Ident(it) => it.ident.clone(),
            _ => format_ident!("{}", self.name),
        };
        ArgumentSource::Passthrough { name, attributes }
    }
}

/// Reports the attributes that mean nothing on a factor, and tells whether there were none.
fn refuse_unknown(all: &[Meta], cx: &mut Context) -> bool {
    let mut is_understood = true;
    for meta in all {
        if let Some(advice) = attributes::advice_on_parameter(meta) {
            let name = attributes::name(meta.path());
            let message = format!("`#[{name}]` has no meaning on a factor; {advice}");
            cx.report(meta.path(), message);
            is_understood = false;
        }
    }
    is_understood
}
