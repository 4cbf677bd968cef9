//! Turns the pages in `docs/` into modules, so that `cargo doc` shows them.
//!
//! `include_str!` alone would not do: the pages link to each other by file name, and rustdoc knows
//! only paths of items.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A module for each page of the package that is being documented.
pub(crate) fn modules() -> io::Result<TokenStream> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut modules = TokenStream::new();
    for entry in fs::read_dir(package.join("docs"))? {
        let path = entry?.path();
        let Some(name) = module_of(&path) else {
            continue;
        };
        let name = format_ident!("{name}");
        let text = relink(&fs::read_to_string(&path)?);
        let path = path.to_string_lossy();
        modules.extend(quote! {
            #[doc = #text]
            pub mod #name {
                // This makes cargo document the page again when it changes.
                const _: &str = include_str!(#path);
            }
        });
    }
    Ok(modules)
}

/// `module_budgets` for `module-budgets.md`.
fn module_of(page: &Path) -> Option<String> {
    let name = page.file_name()?.to_str()?.strip_suffix(".md")?;
    Some(name.replace('-', "_"))
}

/// Points each link at the page's module. A link to any other file of the repository, or an image,
/// is left as its text, since the file is not among rustdoc's output.
fn relink(page: &str) -> String {
    let mut output = String::new();
    let mut rest = page;
    while let Some((before, after)) = rest.split_once("](")
        && let Some((target, after)) = after.split_once(')')
    {
        output += before;
        rest = after;
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        let is_file = file.contains(['.', '/']) && !file.contains([':', ' ']);
        match module_of(Path::new(file)) {
            _ if !is_file => output += &format!("]({target})"),
            _ if file == "../src/attribute.md" => {
                output += &format!("](macro@crate::budgeted_combinations{anchor})");
            }
            Some(name) if !file.contains('/') => {
                output += &format!("](crate::manual::{name}{anchor})")
            }
            _ => unlink(&mut output),
        }
    }
    output + rest
}

/// `output` ends with a link's text. This removes the `[` or `![` that opens that link.
fn unlink(output: &mut String) {
    let mut open_pairs = 0;
    let opening = output.rfind(|letter| {
        open_pairs += i32::from(letter == ']') - i32::from(letter == '[');
        open_pairs < 0
    });
    if let Some(bracket) = opening {
        let start = output[..bracket].trim_end_matches('!').len();
        output.replace_range(start..=bracket, "");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_to_items_or_become_text() {
        for (written, shown) in [
            (
                "[a](run-time-matrix.md#rows).",
                "[a](crate::manual::run_time_matrix#rows).",
            ),
            (
                "[a](../src/attribute.md)",
                "[a](macro@crate::budgeted_combinations)",
            ),
            (
                "[a](#b) [c](https://insta.rs/a.md)",
                "[a](#b) [c](https://insta.rs/a.md)",
            ),
            (
                "see [`#[a]`](../examples/a.rs), [b](../README.md)",
                "see `#[a]`, b",
            ),
            ("![A curve](images/curve.svg)", "A curve"),
            ("`checks[0](page)`", "`checks[0](page)`"),
        ] {
            assert_eq!(relink(written), shown);
        }
    }
}
