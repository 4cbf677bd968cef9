//! The *dispatcher*: a function that takes the index of each factor's value, builds those values
//! and calls the body.
//!
//! It is declared beside the body, so that names in the values mean what they did where they were
//! written. It takes any indices, so that `cargo combi isolate` can try rows that were not planned.

use combi_core::{Cell, Row, Space};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ReturnType, Type};

use super::body::allowances;
use super::instances::{Instances, is_nameable};
use super::values::{build, choose, indices};
use crate::body::Guard;
use crate::model::{ArgumentSource, BodyArgument, Signature};
use crate::parse::AnnotatedFunction;
use crate::tokens::{generated_at, local, spacing};
use crate::value::peel;

pub(crate) struct Dispatcher<'a> {
    function: &'a AnnotatedFunction,
    signature: &'a Signature,
    guards: &'a [Guard],
    instances: Instances<'a>,
}

impl<'a> Dispatcher<'a> {
    pub(crate) fn new(
        function: &'a AnnotatedFunction,
        signature: &'a Signature,
        guards: &'a [Guard],
        space: &Space,
        rows: &[Row],
    ) -> Self {
        let instances = Instances::new(signature, &function.signature.generics, space, rows);
        Self {
            function,
            signature,
            guards,
            instances,
        }
    }

    /// The factors that decide the body's generic arguments, if the body was compiled only for the
    /// planned combinations of them. `cargo combi` must not try others. Empty if every valid
    /// combination was compiled.
    pub(super) fn incomplete_factors(&self) -> Vec<usize> {
        if self.instances.is_complete {
            Vec::new()
        } else {
            self.instances.factors.clone()
        }
    }

    /// Defines `dispatch` as a method of a type in the rows' module.
    ///
    /// A free function would have to be called through `super`, which does not work if the user's
    /// function is inside another function. That is a mistake anyway, but it should give only the
    /// one error that explains it.
    pub(super) fn emit(&self, module: &Ident, private: &TokenStream) -> TokenStream {
        let row = local("row");
        let instances = &self.instances;
        let mut parameters = Vec::new();
        let mut shared = Vec::new();
        for (position, argument) in self.signature.arguments.iter().enumerate() {
            if let ArgumentSource::Passthrough { .. } = argument.source {
                let name = local(position);
                let ty = instances.specialise(&argument.ty, &[]);
                parameters.push(quote!(#name: #ty));
            } else if !self.depends_on_generics(argument) {
                shared.extend(self.binding(position, &[], private));
            }
        }
        let calls = instances.compiled.iter().map(|it| self.call(it, private));
        let body = if instances.factors.is_empty() {
            quote!(#(#calls)*)
        } else {
            let factors = indices(instances.factors.clone());
            let patterns = instances.compiled.iter().map(|instance| {
                let values = indices(instance.iter().map(|cell| cell.value));
                quote!([#(#values),*])
            });
            quote!(match [#(#row[#factors]),*] { #(#patterns => #calls,)* _ => #private::not_compiled() })
        };
        let output = match self.varying_output() {
            Some(_) => quote!(-> #private::ExitCode),
            None => instances.specialise(&self.function.signature.output, &[]),
        };
        let reasons = self.guards.iter().map(|guard| self.reason_to_skip(guard));
        let guards =
            (!self.guards.is_empty()).then(|| quote!(#private::watch_guards(&[#(#reasons),*]);));
        let allowances = allowances(self.function);
        let asyncness = self.function.is_async().then(|| quote!(async));
        quote! {
            #allowances
            impl #module::__Combi {
                #asyncness fn dispatch(#row: &'static [usize], #(#parameters),*) #output {
                    #guards
                    #private::values_begin();
                    #(#shared)*
                    #body
                }
            }
        }
    }

    /// What the reports say of a row that returns at this guard.
    fn reason_to_skip(&self, guard: &Guard) -> String {
        let place = guard.keyword.span.unwrap();
        let file = place.file().replace('\\', "/");
        let line = place.line();
        let reason = format!("returned early at {file}:{line}, before it checked anything");
        match &guard.condition {
            Some(condition) if self.signature.can_forbid(condition) => {
                let condition = spacing::of_expression(condition);
                format!("{reason}; add `forbid({condition})` so that no row is spent on this")
            }
            _ => reason,
        }
    }

    /// The body's return type, if it depends on the generic parameters. The dispatcher then returns an
    /// exit code. Otherwise it has the body's return type, so that values can use `?`.
    pub(super) fn varying_output(&self) -> Option<&Type> {
        let ReturnType::Type(_, ty) = &self.function.signature.output else {
            return None;
        };
        (self.instances.mention_generics(ty) || !is_nameable(ty, &self.signature.generics))
            .then_some(ty)
    }

    /// Calls the body for one instance.
    fn call(&self, instance: &[Cell], private: &TokenStream) -> TokenStream {
        let mut bindings = Vec::new();
        let mut arguments = Vec::new();
        for (position, argument) in self.signature.arguments.iter().enumerate() {
            if let ArgumentSource::Factor { factor, builds } = &argument.source
                && let Some(cell) = instance.iter().find(|cell| cell.factor == *factor)
            {
                arguments.push(self.instances.specialise(&builds[cell.value], instance));
                continue;
            }
            if self.depends_on_generics(argument) {
                bindings.extend(self.binding(position, instance, private));
            }
            arguments.push(local(position).into_token_stream());
        }
        // The runtime must learn when the values are built and the body begins, so the last argument
        // is passed through `then_body`. A closure is not: its parameters' types could no longer be
        // inferred, and building it cannot fail anyway.
        let can_fail =
            |code: &TokenStream| !syn::parse2(code.clone()).is_ok_and(|it| is_closure(&it));
        match arguments.iter_mut().rfind(|it| can_fail(it)) {
            Some(last) => *last = quote!(#private::then_body(#last)),
            None => bindings.push(quote!(#private::then_body(());)),
        }
        let (constants, generics) = self.generic_arguments(instance);
        let body = &self.function.signature.ident;
        let wait = self.function.is_async().then(|| quote!(.await));
        let mut call = quote!(#body::<#(#generics),*>(#(#arguments),*) #wait);
        if let Some(ty) = self.varying_output() {
            call = quote_spanned!(generated_at(ty)=> #private::Termination::report(#call));
        }
        let block = quote!({ #constants #(#bindings)* #call });
        if wait.is_some() && self.instances.compiled.len() > 1 {
            // Box each instance's future. In an unoptimised build they would otherwise all take up
            // stack space at once.
            return quote!(#private::boxed(|| async #block).await);
        }
        block
    }

    /// The const parameters as items that values can name, and what goes in the turbofish.
    fn generic_arguments(&self, instance: &[Cell]) -> (TokenStream, Vec<TokenStream>) {
        let mut constants = TokenStream::new();
        let mut arguments = Vec::new();
        for generic in &self.signature.generics {
            let mut name = generic.name.clone();
            name.set_span(generated_at(&name));
            let choice = self.instances.choice(generic, instance);
            arguments.push(match (choice, &generic.const_type) {
                (None, _) => quote!(_),
                (Some(ty), None) => self.instances.specialise(ty, &[]),
                (Some(value), Some(ty)) => {
                    constants.extend(quote!(const #name: #ty = #value;));
                    quote!(#name)
                }
            });
        }
        (constants, arguments)
    }

    /// `let argument: Type = match row[factor] { … };`, for an argument that is chosen at run time.
    fn binding(
        &self,
        position: usize,
        instance: &[Cell],
        private: &TokenStream,
    ) -> Option<TokenStream> {
        let BodyArgument { ty, source } = &self.signature.arguments[position];
        let name = local(position);
        let row = local("row");
        let value = match source {
            ArgumentSource::Factor { factor, builds }
                if !self.instances.factors.contains(factor) =>
            {
                let builds = builds
                    .iter()
                    .map(|it| self.instances.specialise(&build(it, ty, private), instance));
                let factor = Literal::usize_unsuffixed(*factor);
                choose(&quote!(#row[#factor]), builds, private)
            }
            ArgumentSource::Struct { first } => {
                quote!(<#ty as #private::DerivedFactor>::build(&#row[#first..]))
            }
            _ => return None,
        };
        let ty = self.instances.specialise(ty, instance);
        Some(quote!(let #name: #ty = #value;))
    }

    fn depends_on_generics(&self, BodyArgument { ty, source }: &BodyArgument) -> bool {
        matches!(source, ArgumentSource::Factor { builds, .. } if self.instances.mention_generics(&quote!(#ty #(#builds)*)))
    }
}

/// A closure, alone or inside `&…`, `Box::new(…)` or the like.
fn is_closure(expression: &Expr) -> bool {
    match peel(expression) {
        Expr::Reference(it) => is_closure(&it.expr),
        Expr::Call(it) => it.args.len() == 1 && is_closure(&it.args[0]),
        Expr::Tuple(it) => it.elems.iter().any(is_closure),
        other => matches!(other, Expr::Closure(_)),
    }
}
