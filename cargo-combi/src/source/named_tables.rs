//! The tables that a workspace's source names, with `keep` or `candidates`.
//!
//! A build knows nothing of the targets that it leaves out, and a run nothing of the matrices in
//! tests that it does not start. The source shows those too.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::file::rust_files;
use crate::cargo;

/// One `keep = "…"`, `candidates = "…"` or `.keep(…)`.
pub(crate) struct NamedTable {
    /// The path as it is written. `None` if it is computed.
    pub(crate) path: Option<String>,
    pub(crate) is_of_matrix: bool,
    pub(crate) package_dir: PathBuf,
    pub(crate) source: PathBuf,
}

impl NamedTable {
    /// All those in the workspace of the package in the directory `package`.
    pub(crate) fn all_around(package: &Path) -> Result<Vec<Self>> {
        let mut tables = Vec::new();
        for package in cargo::metadata(Some(&package.join("Cargo.toml")))?.packages {
            for source in rust_files(&package) {
                let text = fs::read_to_string(&source).unwrap_or_default();
                if !text.contains("keep") && !text.contains("candidates") {
                    continue;
                }
                let found = search(text.parse().unwrap_or_default()).into_iter();
                tables.extend(found.map(|(path, is_of_matrix)| Self {
                    path,
                    is_of_matrix,
                    package_dir: package.manifest_path.with_file_name("").into(),
                    source: source.clone(),
                }));
            }
        }
        Ok(tables)
    }
}

/// Each path in `tokens`, at any depth, and whether it is given to a matrix.
fn search(tokens: TokenStream) -> Vec<(Option<String>, bool)> {
    use TokenTree::{Group, Ident, Literal, Punct};

    let text = |tokens| syn::parse2(tokens).ok().map(|it: syn::LitStr| it.value());
    let tokens = Vec::from_iter(tokens);
    let mut found = Vec::new();
    for start in 0..tokens.len() {
        match &tokens[start..] {
            [Group(group), ..] => found.extend(search(group.stream())),
            [Punct(dot), Ident(name), Group(path), ..]
                if dot.as_char() == '.'
                    && name == "keep"
                    && path.delimiter() == Delimiter::Parenthesis
                    && !path.stream().is_empty() =>
            {
                found.push((text(path.stream()), true));
            }
            [Ident(name), Punct(sign), path @ Literal(_), ..]
                if sign.as_char() == '=' && (name == "keep" || name == "candidates") =>
            {
                found.extend(text(path.clone().into()).map(|path| (Some(path), false)));
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_and_calls_are_found_and_nothing_else() {
        let source = r#"#[rows(candidates = "c.csv", keep = r"k.csv")] fn f() {
            matrix.keep("m.csv").keep(format!("{name}.csv"));
            let keep = 1; folder.keep(); // keep = "old.csv"
        }"#;
        let paths = [Some("c.csv"), Some("k.csv"), Some("m.csv"), None];
        let expected = paths.map(|it| it.map(str::to_owned)).into_iter();
        let expected = Vec::from_iter(expected.zip([false, false, true, true]));
        assert_eq!(search(source.parse().unwrap()), expected);
    }
}
