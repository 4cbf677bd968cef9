//! What generated code calls. None of it is a stable interface.

pub use crate::listing::{assert_listed_under, register_module};
pub use crate::row::{
    BudgetedFunction, bad_value, body_begins, check_begins, goes_on, returns_early, skip_row,
    suffix_with_row, values_begin, watch_guards,
};
pub use crate::session::register_package;
pub use crate::{
    __combi_assert_listed as assert_listed, __combi_function as function,
    __combi_module_budget as module_budget,
};

/// Declares the static that runs a function's rows. The enclosing module names the function.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_function {
    ($name:ident, $plan:expr, $should_panic:expr $(,)?) => {
        // `cargo combi` finds the plan by searching the binary for `Declared::MARK`, so this text
        // must have the layout that is described there.
        static $name: $crate::generated::BudgetedFunction =
            $crate::generated::BudgetedFunction::new(
                ::core::concat!(
                    "\0combi function ",
                    ::core::module_path!(),
                    "\n",
                    $plan,
                    "\0"
                ),
                ::core::module_path!(),
                $should_panic,
            );
        $crate::__combi_at_start!($name.register());

        // Reading an environment variable with `option_env!` makes cargo rebuild the tests when it
        // changes.
        const _: [::core::option::Option<&str>; 3] = [
            ::core::option_env!("COMBI_BUDGET"),
            ::core::option_env!("COMBI_ROUND"),
            ::core::option_env!("COMBI_STRENGTH"),
        ];
    };
}

/// Reports the enclosing module's use of its budget.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_module_budget {
    ($limit:expr, $used:expr $(,)?) => {
        $crate::__combi_at_start!($crate::generated::register_module(
            ::core::module_path!(),
            $limit,
            $used,
            ::core::option_env!("COMBI_BUDGET"),
            ::core::option_env!("COMBI_STRENGTH"),
        ));
    };
}

/// Panics if the binary lists more than `$limit` tests under this module, besides `$test`.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_assert_listed {
    ($limit:expr, $test:expr $(,)?) => {
        $crate::generated::assert_listed_under(
            ::core::module_path!(),
            $limit,
            $test,
            ::core::option_env!("COMBI_BUDGET"),
            ::core::option_env!("COMBI_STRENGTH"),
        )
    };
}

/// Makes the loader run `$call` before `main`, so that a function is known even if a filter
/// leaves out all its rows. On other platforms it becomes known when its first row runs.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_at_start {
    ($call:expr) => {
        const _: () = {
            extern "C" fn __combi_start() {
                $crate::generated::register_package(::core::option_env!("CARGO_MANIFEST_DIR"));
                $call
            }

    $crate::__combi_constructor!(#[used] static __COMBI_START = __combi_start);
        };
    };
}

/// Declares a static that the loader calls before `main`, on the platforms that have such a list.
#[doc(hidden)]
#[macro_export]
macro_rules! __combi_constructor {
    ($(#[$attribute:meta])* static $name:ident = $function:path) => {
        $(#[$attribute])*
        #[cfg_attr(
            any(
                target_os = "linux",
                target_os = "android",
                target_os = "freebsd",
                target_os = "netbsd",
                target_os = "openbsd",
                target_os = "illumos",
            ),
            unsafe(link_section = ".init_array")
        )]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        static $name: extern "C" fn() = $function;
    };
}
