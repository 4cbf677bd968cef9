//! Finds a function's marker: its `#[rstest]`, `#[test_matrix]` or `#[test_case]` attribute, which
//! may be renamed by an import or wrapped in another attribute.

use std::slice;

use syn::{Attribute, Item, ItemFn, Meta, Path};

use crate::commands::migrate::rewrite::{Draft, OURS, imports};
use crate::source::attribute::{last_word, unwrapped};
use crate::source::{Edit, RustFile};

/// The attributes of the serial_test crate, which control whether tests may run at the same time.
const LOCKS: [&str; 4] = ["serial", "parallel", "file_serial", "file_parallel"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MarkerKind {
    Rstest,
    TestMatrix,
    TestCase,
    /// Our own attribute. A function that has it is moved already, even if `#[rstest]` stayed.
    Ours,
}

pub(super) struct Marker<'a> {
    pub(super) kind: MarkerKind,
    pub(super) attribute: &'a Attribute,
    /// `test_matrix(…)`, without any wrapper.
    pub(super) meta: Meta,
    /// `test_log::test` in `#[test_log::test(test_matrix(…))]`.
    wrapper: Option<Path>,
}

/// The names that markers have in one file.
pub(super) struct Markers(Vec<(String, MarkerKind)>);

impl Markers {
    pub(super) fn of(file: &RustFile) -> Self {
        let usual = [
            ("rstest", MarkerKind::Rstest),
            ("test_matrix", MarkerKind::TestMatrix),
            ("test_case", MarkerKind::TestCase),
            (OURS, MarkerKind::Ours),
        ];
        let mut names = usual.map(|(name, kind)| (name.to_owned(), kind)).to_vec();
        for item in file.modules().iter().flat_map(|module| module.items) {
            let Item::Use(item) = item else { continue };
            for import in imports::of(item) {
                match (import.root.as_str(), import.name.as_str()) {
                    ("rstest", "rstest") => names.push((import.alias, MarkerKind::Rstest)),
                    ("test_case", "test_matrix") => {
                        names.push((import.alias, MarkerKind::TestMatrix))
                    }
                    ("test_case", "test_case") => names.push((import.alias, MarkerKind::TestCase)),
                    (_, OURS) => names.push((import.alias, MarkerKind::Ours)),
                    _ => {}
                }
            }
        }
        Self(names)
    }

    pub(super) fn on<'a>(&self, function: &'a ItemFn) -> Vec<Marker<'a>> {
        let mut markers = Vec::new();
        for attribute in &function.attrs {
            for outer in unwrapped(slice::from_ref(attribute)) {
                let inner = match &outer {
                    Meta::List(list) if last_word(&list.path) == "test" => list.parse_args().ok(),
                    _ => None,
                };
                let wrapper = inner.is_some().then(|| outer.path().clone());
                let meta: Meta = inner.unwrap_or(outer);
                let name = last_word(meta.path());
                let known = self.0.iter().find(|(known, _)| *known == name);
                let mut kind = known.map(|&(_, kind)| kind);
                // test-case also reads `#[case(…)]`, below one of its own attributes.
                if name == "case"
                    && markers
                        .iter()
                        .any(|it: &Marker| it.kind != MarkerKind::Rstest)
                {
                    kind = Some(MarkerKind::TestCase);
                }
                markers.extend(kind.map(|kind| Marker {
                    kind,
                    attribute,
                    meta,
                    wrapper,
                }));
            }
        }
        markers
    }
}

impl<'a> Marker<'a> {
    /// Records that our attribute replaces this one. If this one is still `needed`, as `#[rstest]`
    /// is for fixtures, it is added again below ours.
    pub(super) fn give_way(&self, draft: &mut Draft<'a>, needed: bool) {
        let (file, attributes) = (draft.file, &draft.function.attrs);
        draft.replaced = file.range(self.attribute);
        draft.is_imported = self.meta.path().get_ident().is_some();
        if self.attribute.path().is_ident("cfg_attr") {
            draft.refuse(
                "its attribute stands inside `#[cfg_attr]`. Put `budgeted_combinations` there by \
                 hand, with `#[values(…)]` on each parameter",
            );
        }

        let own = file.text_of(self.meta.path());
        let wrapper = self.wrapper.as_ref().map(|path| file.text_of(path));
        let mut others = attributes
            .iter()
            .filter(|it| file.range(it) != draft.replaced);
        let runner = others.find(|it| last_word(it.path()) == "test");
        match (wrapper, runner) {
            (None, _) if needed => draft.below.push(format!("#[{own}]")),
            (None, _) => {}
            (Some(wrapper), _) if needed => draft.below.push(format!("#[{wrapper}({own})]")),
            (Some(wrapper), None) => draft.below.push(format!("#[{wrapper}]")),
            // As separate attributes, the wrapper and the runner (such as `#[tokio::test]`) would
            // each register the test. So nest the runner inside the wrapper.
            (Some(wrapper), Some(runner)) => {
                let wrapped = format!("{wrapper}({})", file.text_of(&runner.meta));
                draft
                    .edits
                    .push(Edit::replace(file.range(&runner.meta), wrapped));
            }
        }

        // A runner such as `#[tokio::test]`, and serial_test's attributes, must apply to each
        // generated test. Move any that stand above our attribute to below it.
        for attribute in attributes {
            let (name, range) = (last_word(attribute.path()), file.range(attribute));
            let is_for_rows =
                LOCKS.contains(&name.as_str()) || (name == "test" && wrapper.is_none());
            if is_for_rows && range.start < draft.replaced.start {
                draft.below.push(file.text_of(attribute).to_owned());
                draft.edits.push(file.removal(range));
            }
        }
    }
}
