//! Finds the matrices in one file, and drafts the move of each.

mod expectation;
mod in_macro;
mod marker;
mod rstest;
mod test_case;

use std::sync::Arc;

use combi_core::Model;
use syn::{Item, ItemFn};

use self::marker::{MarkerKind, Markers};
use super::matrix::{ForeignMatrix, Member, OriginalFile};
use super::rewrite::{self, Draft};
use crate::source::RustFile;
use crate::source::attribute::last_word;

/// The matrices found in one or more files. An rstest_reuse template may be applied in another file
/// than the one that defines it, so templates are matched to their uses after all files are read.
#[derive(Default)]
pub(super) struct FoundMatrices {
    matrices: Vec<ForeignMatrix>,
    templates: Vec<ForeignMatrix>,
    /// The functions that have `#[apply(template)]`, each with that template's name.
    applications: Vec<(String, ForeignMatrix)>,
}

impl FoundMatrices {
    pub(super) fn extend(&mut self, other: Self) {
        self.matrices.extend(other.matrices);
        self.templates.extend(other.templates);
        self.applications.extend(other.applications);
    }

    pub(super) fn into_matrices(mut self) -> Vec<ForeignMatrix> {
        for (name, mut matrix) in self.applications {
            let candidates = self.templates.iter().filter(|it| it.name == name);
            // If several templates have this name, take the one whose file path, and then whose
            // module path, shares the longest prefix with the function's.
            let nearest = candidates.max_by_key(|template| {
                let folders = template.file.path.iter().zip(&matrix.file.path);
                let modules = template.modules.iter().zip(&matrix.modules);
                (
                    folders.take_while(|(a, b)| a == b).count(),
                    modules.take_while(|(a, b)| a == b).count(),
                )
            });
            let Some(template) = nearest else { continue };
            // A function's own values may add to the template's or replace them. So its number of
            // tests is known only if it has none of its own.
            let has_own_values = matrix.tests() != Some(1);
            matrix.models.clear();
            if !has_own_values {
                matrix.models.clone_from(&template.models);
            }
            matrix.is_only_cases &= template.is_only_cases;
            matrix.action = Err(format!(
                "its values come from the template `{name}`. Declare each list once with \
                 `value_list!`, and name it on the parameter with `#[values_from(…)]`"
            ));
            self.matrices.push(matrix);
        }
        self.matrices
    }
}

pub(super) fn findings(file: &RustFile, member: &Arc<Member>) -> FoundMatrices {
    let original = Arc::new(OriginalFile {
        path: file.path.clone(),
        text: file.text.clone(),
        member: Arc::clone(member),
    });
    let matrix = |modules: &[String], name: String, line, action| ForeignMatrix {
        file: Arc::clone(&original),
        modules: modules.to_vec(),
        name,
        line,
        position: None,
        is_only_cases: false,
        models: Vec::new(),
        listed_tests: None,
        rows: None,
        action,
        seconds: None,
        is_moved: false,
    };
    let markers = Markers::of(file);
    let our_crate = member.our_crate.as_deref();

    let mut findings = FoundMatrices::default();
    for (position, (module, function)) in file.functions().into_iter().enumerate() {
        let applied = applied_template(function);
        let mut draft = Draft::new(file, function, module.items);
        match &markers.on(function)[..] {
            all if all.iter().any(|it| it.kind == MarkerKind::Ours) => continue,
            [marker] if marker.kind == MarkerKind::Rstest => rstest::read(&mut draft, Some(marker)),
            [] if applied.is_some() => rstest::read(&mut draft, None),
            all if all.iter().any(|it| it.kind == MarkerKind::TestMatrix) => {
                test_case::read(&mut draft, all);
            }
            _ => continue,
        }
        let is_only_cases = draft.is_only_cases;
        if draft.factors.is_empty() && is_only_cases && applied.is_none() {
            continue;
        }

        let (models, action): (Vec<Model>, _) = rewrite::finish(draft, our_crate);
        let name = &function.sig.ident;
        let matrix = ForeignMatrix {
            position: Some(position),
            is_only_cases,
            models,
            ..matrix(
                &module.path,
                name.to_string(),
                name.span().start().line,
                action,
            )
        };
        if function
            .attrs
            .iter()
            .any(|it| last_word(it.path()) == "template")
        {
            findings.templates.push(matrix);
        } else if let Some(template) = applied {
            findings.applications.push((template, matrix));
        } else {
            findings.matrices.push(matrix);
        }
    }

    for module in file.modules() {
        for item in module.items {
            let Item::Macro(item) = item else { continue };
            for (name, line) in in_macro::matrices(&item.mac.tokens) {
                let reason = "it stands inside a macro, which only the compiler can read. Put \
                              `#[budgeted_combinations]` there by hand, with `#[values(…)]` on \
                              each parameter";
                let action = Err(reason.to_owned());
                findings
                    .matrices
                    .push(matrix(&module.path, name, line, action));
            }
        }
    }
    findings
}

/// The name in rstest_reuse's `#[apply(name)]`.
fn applied_template(function: &ItemFn) -> Option<String> {
    let mut attributes = function.attrs.iter();
    let apply = attributes.find(|it| last_word(it.path()) == "apply")?;
    Some(last_word(&apply.parse_args().ok()?))
}
