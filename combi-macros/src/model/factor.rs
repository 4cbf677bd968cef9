//! A factor, and a constraint as it was written.

use syn::Type;

use crate::parse::Setting;
use crate::value::Value;

#[derive(Clone)]
pub(crate) struct WrittenFactor {
    /// A field of a struct is named `config.page`.
    pub(crate) name: String,
    /// `None` for a type parameter, or where the values come from several parameters.
    pub(crate) ty: Option<Type>,
    /// Empty after an error, which has then been reported.
    pub(crate) values: Vec<Value>,
    /// For a tuple pattern or cases: each name in it, with its part of every value.
    pub(crate) parts: Vec<WrittenFactor>,
}

impl WrittenFactor {
    pub(crate) fn new(name: String, ty: Option<&Type>, mut values: Vec<Value>) -> Self {
        if let Some(ty) = ty {
            values.iter_mut().for_each(|value| value.set_type(ty));
        }
        Self {
            name,
            ty: ty.cloned(),
            values,
            parts: Vec::new(),
        }
    }
}

/// An option that names factors, such as `forbid(…)`.
#[derive(Clone)]
pub(crate) struct WrittenRule {
    pub(crate) setting: Setting,
    /// The prefix that turns the names in the rule into the names of factors. It is `config.` for a
    /// rule written on the struct that is the type of the parameter `config`, and empty for a rule
    /// on the function.
    pub(crate) prefix: String,
}

impl WrittenRule {
    pub(crate) fn new(setting: Setting) -> Self {
        Self {
            setting,
            prefix: String::new(),
        }
    }
}
