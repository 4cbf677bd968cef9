//! What the tokens of a value or a pattern say about it.

use proc_macro2::TokenStream;
use quote::ToTokens;

/// A value or a pattern, taken apart as far as a macro can.
#[derive(Clone)]
pub(crate) struct Shape {
    /// Its label as a field of another value. There a string keeps its quotes: `Some("a")`.
    pub(crate) label: String,
    pub(crate) kind: Kind,
    pub(super) tokens: TokenStream,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// `label = value`.
    Labelled(Box<Shape>),
    Literal(Literal),
    Compound(Compound),
    /// The first and last value of a range of integers or characters, if the tokens tell them.
    Range(Option<(i128, i128)>),
    /// `a | b` in a pattern.
    Alternatives(Vec<Shape>),
    /// `_`.
    Wildcard,
    /// `..` among the fields of a pattern.
    Rest,
    /// Any other expression, such as a method call, whose value a macro cannot tell.
    Opaque,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Literal {
    Integer(i128),
    Float(f64),
    Bool(bool),
    Char(char),
    Text(String),
    /// A type, a byte string or an integer past `i128`, in one canonical spelling.
    Other(String),
}

/// A path, perhaps with fields. A tuple or an array is fields with an empty path.
#[derive(Clone)]
pub(crate) struct Compound {
    pub(super) path: Vec<String>,
    /// A variant, struct or tuple, whose value follows from its name and fields. The value of a
    /// constant or of a function's call does not.
    pub(super) is_constructor: bool,
    pub(super) fields: Fields,
}

#[derive(Clone)]
pub(crate) enum Fields {
    None,
    Positional(Vec<Shape>),
    Named(Vec<(String, Shape)>),
}

impl Kind {
    pub(super) fn compound(path: Vec<String>, is_constructor: bool, fields: Fields) -> Self {
        Self::Compound(Compound {
            path,
            is_constructor,
            fields,
        })
    }
}

impl Shape {
    pub(super) fn new(label: String, kind: Kind, tokens: TokenStream) -> Self {
        Self {
            label,
            kind,
            tokens,
        }
    }

    /// What it is called on its own: the contents of a string, or else its label.
    pub(crate) fn name(&self) -> &str {
        self.text().unwrap_or(&self.label)
    }

    /// The shape under any explicit label.
    pub(crate) fn bare(&self) -> &Self {
        match &self.kind {
            Kind::Labelled(inner) => inner.bare(),
            _ => self,
        }
    }

    pub(crate) fn is_labelled(&self) -> bool {
        matches!(self.kind, Kind::Labelled(_))
    }

    /// The contents, if this is a string literal.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Literal(Literal::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// The one word that this is, without any `r#`.
    pub(crate) fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Compound(it) => match (&it.path[..], &it.fields) {
                ([word], Fields::None) => Some(word),
                _ => None,
            },
            _ => None,
        }
    }

    /// The name of the variant that this is, without its path or generic arguments.
    pub(crate) fn variant(&self) -> Option<&str> {
        match &self.bare().kind {
            Kind::Compound(it) if it.is_constructor => it.path.last()?.split("::").next(),
            _ => None,
        }
    }

    pub(crate) fn integer(&self) -> Option<i128> {
        match self.bare().kind {
            Kind::Literal(Literal::Integer(number)) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        match self.bare().kind {
            Kind::Literal(Literal::Bool(truth)) => Some(truth),
            _ => None,
        }
    }

    /// A float, or an integer as one.
    pub(crate) fn number(&self) -> Option<f64> {
        match self.kind {
            Kind::Literal(Literal::Float(number)) => Some(number),
            _ => self.integer().map(|number| number as f64),
        }
    }

    /// The elements, if this is a tuple or an array.
    pub(crate) fn elements(&self) -> Option<&[Self]> {
        match &self.bare().kind {
            Kind::Compound(it) => match (&it.path[..], &it.fields) {
                ([], Fields::Positional(all)) => Some(all),
                _ => None,
            },
            _ => None,
        }
    }
}

impl ToTokens for Shape {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}
