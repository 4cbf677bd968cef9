//! The modules and functions that a file declares.

use syn::{Item, ItemFn};

use super::RustFile;

/// A file's top level, or a `mod name { … }` within it.
#[derive(Clone)]
pub(crate) struct InlineModule<'a> {
    /// From the file's top level, whose own path is empty.
    pub(crate) path: Vec<String>,
    pub(crate) items: &'a [Item],
}

impl RustFile {
    pub(crate) fn modules(&self) -> Vec<InlineModule<'_>> {
        let mut modules = vec![InlineModule {
            path: Vec::new(),
            items: &self.syntax.items,
        }];
        let mut next = 0;
        while let Some(parent) = modules.get(next).cloned() {
            for item in parent.items {
                if let Item::Mod(module) = item
                    && let Some((_, items)) = &module.content
                {
                    let path = [&parent.path[..], &[module.ident.to_string()]].concat();
                    modules.push(InlineModule { path, items });
                }
            }
            next += 1;
        }
        modules
    }

    /// The functions that stand directly in a module, as a test must.
    pub(crate) fn functions(&self) -> Vec<(InlineModule<'_>, &ItemFn)> {
        let mut functions = Vec::new();
        for module in self.modules() {
            for item in module.items {
                if let Item::Fn(function) = item {
                    functions.push((module.clone(), function));
                }
            }
        }
        functions
    }
}
