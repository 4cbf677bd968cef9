//! What generated code refers to. None of it is a stable interface.

use std::any::type_name;
use std::marker::PhantomData;
use std::path::Path;
use std::pin::Pin;
pub use std::process::{ExitCode, Termination};
use std::str::FromStr;

pub use combi_macros::{gather, oversee, resume};
pub use combi_runtime::generated::*;
pub use combi_runtime::row_name;

pub use crate::{
    __combi_add_row_to_snapshot_suffix as add_row_to_snapshot_suffix,
    __combi_from_text as from_text, __combi_keep_snapshot_suffix as keep_snapshot_suffix,
};

/// What `#[derive(Factor)]` implements for an enum or a struct.
#[diagnostic::on_unimplemented(
    message = "the values of `{Self}` are not known",
    label = "this type is not a factor",
    note = "add `#[derive(Factor)]` to the type, or list the values with `#[values(…)]` or `#[variants(…)]`",
    note = "if another attribute fills this parameter, as rstest does a fixture, mark it `#[passthrough]`",
    note = "a `#[cfg_attr(test, derive(Factor))]` is not seen from other crates, those in `tests/` included"
)]
pub trait DerivedFactor {
    /// A hash of the derived values. A test compares it with that of the values that it was told of,
    /// to be sure that they are this type's.
    const FINGERPRINT: u32;

    /// Builds the value from the first indices of `row`, one for each factor that the type has.
    fn build(row: &[usize]) -> Self;
}

/// Gives every type `ANSWERED = false`. A macro that has received the values it asked for defines an
/// inherent constant of that name, which takes precedence. So a lost request fails an assertion.
pub trait Unanswered {
    const ANSWERED: bool = false;
}

impl<T> Unanswered for T {}

/// What `value_list!` declares.
pub struct ValueList<T> {
    /// As that of a [`DerivedFactor`].
    pub fingerprint: u32,
    pub build: fn(usize) -> T,
}

#[diagnostic::on_unimplemented(
    message = "`#[values_from]` takes a `value_list!`, not a `{Self}`",
    label = "a macro cannot see what this holds",
    note = "declare it as `value_list! {{ NAME: Type = [a, b]; }}`, or use the run-time `Matrix`"
)]
pub trait IsValueList {}

#[diagnostic::do_not_recommend]
impl<T> IsValueList for ValueList<T> {}

/// Fails to compile, with the advice above, unless it is given a list.
pub const fn expect_list(_: &impl IsValueList) {}

/// Passes on the body's last argument, and notes that all the values have been built.
pub fn then_body<T>(last: T) -> T {
    body_begins();
    last
}

#[track_caller]
pub fn no_such_value(index: usize) -> ! {
    panic!("this factor has no value number {index}")
}

#[track_caller]
pub fn not_compiled() -> ! {
    panic!("the test was not compiled for this combination of types and constants; pin it")
}

/// Makes a future in a stack frame of its own, and moves it to the heap.
pub fn boxed<F: Future>(make: impl FnOnce() -> F) -> Pin<Box<F>> {
    Box::pin(make())
}

/// Parses a string literal if the parameter's type is `FromStr`, and otherwise leaves it as it is.
///
/// The choice is made by method lookup. It finds [`ParseText::convert`] if the type has `FromStr`, and
/// only otherwise adds a reference and finds [`KeepText::convert`].
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_from_text {
    ($ty:ty, $text:expr) => {{
        use $crate::__private::{KeepText as _, ParseText as _};
        (&$crate::__private::Wanted::<$ty>::NEW).convert($text)
    }};
}

pub struct Wanted<T>(PhantomData<T>);

impl<T> Wanted<T> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait ParseText<T> {
    fn convert(&self, text: &str) -> T;
}

impl<T: FromStr> ParseText<T> for Wanted<T> {
    #[track_caller]
    fn convert(&self, text: &str) -> T {
        let Ok(value) = text.parse() else {
            bad_value(format!("{text:?} is not a valid `{}`", type_name::<T>()))
        };
        value
    }
}

pub trait KeepText {
    fn convert(&self, text: &'static str) -> &'static str {
        text
    }
}

impl<T> KeepText for &Wanted<T> {}

/// Wraps the closure of an `insta::glob!`, so that a snapshot's suffix is `ROW@FILE` and not `FILE`.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_keep_snapshot_suffix {
    ($visit:expr) => {{
        let outside = ::insta::Settings::clone_current();
        $crate::__private::in_scope_for_each_file($visit, move || {
            let mut inside = ::insta::Settings::clone_current();
            // insta gives no suffix to a file that is the only match.
            let both = [outside.snapshot_suffix(), inside.snapshot_suffix()];
            let suffix = both.iter().flatten().copied().collect::<Vec<_>>().join("@");
            inside.set_snapshot_suffix(suffix);
            inside.bind_to_scope()
        })
    }};
}

/// Gives a guard under which a snapshot's suffix is `ROW@SUFFIX`, if the body has set one of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_add_row_to_snapshot_suffix {
    () => {{
        let mut settings = ::insta::Settings::clone_current();
        if let ::core::option::Option::Some(suffix) =
            $crate::__private::suffix_with_row(settings.snapshot_suffix())
        {
            settings.set_snapshot_suffix(suffix);
        }
        settings.bind_to_scope()
    }};
}

/// Holds what `enter` gives while `visit` runs.
pub fn in_scope_for_each_file<Scope>(
    mut visit: impl FnMut(&Path),
    enter: impl Fn() -> Scope,
) -> impl FnMut(&Path) {
    move |file| {
        let _scope = enter();
        visit(file);
    }
}
