//! The names and literals that a workspace has under a `#[cfg]`.
//!
//! A value that `#[cfg]` removes leaves no trace in a build. A derive never sees such a variant, and
//! a run-time matrix never gets such an element. Only the source shows whether a missing value
//! was compiled out or deleted. It is read as tokens, since values are often inside a macro's call.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::calls::DECLARING;
use super::file::rust_files;
use super::tokens::{is_punct, is_word};
use crate::cargo;

/// Keywords that start an item. A `#[cfg]` on an item removes all of it, and not one value from a
/// list, so the words inside it are not collected.
const ITEMS: [&str; 9] = [
    "mod",
    "fn",
    "impl",
    "use",
    "trait",
    "struct",
    "enum",
    "type",
    "macro_rules",
];

/// The words under a `#[cfg]`, as a label would spell them.
pub(crate) struct ConditionalCode {
    /// Those in the test's own file.
    nearby: HashSet<String>,
    /// Those in all the workspace's sources, which are read only if they are needed.
    anywhere: OnceCell<HashSet<String>>,
    workspace: Option<Metadata>,
}

impl ConditionalCode {
    /// Prepares to search the workspace of the package in the directory `package`. `test_file` is
    /// relative to the workspace's root.
    ///
    /// A file that cannot be read, or is not Rust, is not part of any build, and is passed over.
    pub(crate) fn around(package: &Path, test_file: Option<&str>) -> Self {
        let workspace = cargo::metadata(Some(&package.join("Cargo.toml"))).ok();
        let file = workspace.as_ref().zip(test_file);
        let file = file.map(|(workspace, file)| workspace.workspace_root.join(file));
        Self {
            nearby: file
                .map(|it| words_of(it.as_std_path()))
                .unwrap_or_default(),
            anywhere: OnceCell::new(),
            workspace,
        }
    }

    /// Whether a factor of this name is declared under a `#[cfg]` in the test's file. For a name
    /// such as `options.tls`, it looks for the field `tls` in the whole workspace.
    pub(crate) fn declares(&self, name: &str) -> bool {
        match name.trim().rsplit_once('.') {
            Some((_, field)) => self.has_anywhere(&format!("{field}:")),
            None => self.nearby.contains(&format!("{}:", name.trim())),
        }
    }

    /// Whether the test's file has a constraint under a `#[cfg]` that may be about these factors.
    pub(crate) fn constrains(&self, factors: &[String]) -> bool {
        let has = |word: &str| self.nearby.contains(word);
        let mut names = factors.iter().flat_map(|name| split(name));
        (has("forbid") || has("require")) && names.any(has)
    }

    fn has_anywhere(&self, word: &str) -> bool {
        let read_all = || {
            let packages = self.workspace.iter().flat_map(|it| &it.packages);
            let files: HashSet<PathBuf> = packages.flat_map(rust_files).collect();
            files.iter().flat_map(|file| words_of(file)).collect()
        };
        self.nearby.contains(word) || self.anywhere.get_or_init(read_all).contains(word)
    }

    /// Whether a value with this label appears under a `#[cfg]`. `others` are the labels of the
    /// factor's other values.
    pub(crate) fn has_value(&self, label: &str, others: &[String]) -> bool {
        // Look for a number only in the test's file, since elsewhere it would match by chance. A
        // name may be declared anywhere.
        let has = |word: &str| {
            if word.starts_with(char::is_numeric) {
                self.nearby.contains(word)
            } else {
                self.has_anywhere(word)
            }
        };
        // In `Some(Zstd)` beside `Some(Raw)`, only `Zstd` has to be under the `#[cfg]`.
        let shared: HashSet<&str> = others.iter().flat_map(|other| split(other)).collect();
        let (common, own): (Vec<&str>, Vec<&str>) =
            split(label).partition(|it| shared.contains(it));
        match own.first() {
            _ if has(label) => true,
            Some(first) => has(first),
            None => !common.is_empty() && common.into_iter().all(has),
        }
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

fn words_of(file: &Path) -> HashSet<String> {
    let mut words = HashSet::new();
    let text = fs::read_to_string(file).unwrap_or_default();
    if text.contains("cfg") {
        search(text.parse().unwrap_or_default(), &mut words);
    }
    words
}

/// Adds the words that follow each condition in `tokens`, at any depth.
fn search(tokens: TokenStream, words: &mut HashSet<String>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        match token {
            // `cfg!(…)`, as in the head of an `if`.
            TokenTree::Ident(name) if name == "cfg" && is_any_of(rest.first(), "!") => {
                let statement = rest.split(|it| is_any_of(Some(it), ",;")).next();
                collect(statement.unwrap_or_default(), words);
            }
            TokenTree::Group(group) => {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                if group.delimiter() == Delimiter::Bracket
                    && let [TokenTree::Ident(name), TokenTree::Group(condition)] = &inside[..]
                    && condition.stream().to_string() != "test"
                {
                    if name == "cfg" {
                        collect(guarded(rest), words);
                    } else if name == "cfg_attr" && condition.to_string().contains("values") {
                        collect(&inside, words);
                    }
                }
                search(group.stream(), words);
            }
            _ => {}
        }
    }
}

/// Given the tokens after an attribute, returns those that it applies to: up to the first comma,
/// semicolon or block. Returns nothing if they are an item, unless it may be a list of values.
fn guarded(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_last = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is_any_of(Some(token), ",;"),
    };
    let guarded = tokens.split_inclusive(is_last).next().unwrap_or_default();
    let is_item = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if ITEMS.iter().any(|it| word == it));
    if guarded.iter().any(is_item) && !may_give_values(guarded) {
        &[]
    } else {
        guarded
    }
}

/// Whether the item is a function like `fn codecs() -> Vec<Codec>`, and not a test or a part of one.
fn may_give_values(item: &[TokenTree]) -> bool {
    let starts_signature = |tokens: &[TokenTree]| match tokens {
        [keyword, _, TokenTree::Group(parameters), arrow] => {
            is_word(keyword, "fn") && parameters.stream().is_empty() && is_punct(arrow, '-')
        }
        _ => false,
    };
    item.windows(4).any(starts_signature) && !item.iter().any(|it| is_word(it, "Result"))
}

/// Adds every name and literal in `tokens`. The name of a parameter, a field or a matrix's factor is
/// also added with a colon after it.
fn collect(tokens: &[TokenTree], words: &mut HashSet<String>) {
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => collect(&Vec::from_iter(group.stream()), words),
            TokenTree::Ident(name) => {
                let name = name.to_string().trim_start_matches("r#").to_owned();
                if is_any_of(tokens.get(index + 1), ":") && !is_any_of(tokens.get(index + 2), ":") {
                    words.insert(format!("{name}:"));
                }
                if DECLARING.contains(&name.as_str())
                    && let Some(TokenTree::Group(arguments)) = tokens.get(index + 1)
                    && let Some(first) = arguments.stream().into_iter().next()
                {
                    words.insert(format!("{}:", first.to_string().trim_matches('"')));
                }
                words.insert(name);
            }
            TokenTree::Literal(literal) => {
                let text = match syn::Lit::new(literal.clone()) {
                    syn::Lit::Str(text) => text.value(),
                    syn::Lit::Int(number) => number.base10_digits().to_owned(),
                    _ => literal.to_string(),
                };
                words.extend(
                    split(&text)
                        .chain(split(&literal.to_string()))
                        .map(str::to_owned),
                );
                words.insert(text);
            }
            TokenTree::Punct(_) => {}
        }
    }
}

fn is_any_of(token: Option<&TokenTree>, signs: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(sign)) if signs.contains(sign.as_char()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_condition_guards_is_found() {
        let source = r#"
            #[cfg(test)] const IN_TESTS: u8 = 1;
            #[cfg(unix)] mod whole { const InModule: u8 = 2; }
            enum Codec { Raw, #[cfg(feature = "z")] #[doc = ""] Zstd { level: u8 }, Lz4 }
            fn f(#[values(80, #[cfg(unix)] 1 << 15, #[cfg(unix)] "a b")] port: u16, #[cfg(unix)] tls: bool) {
                let mut sizes = vec![512, #[cfg(unix)] 4_096usize, 64];
                if cfg!(windows) { sizes.push(7); }
                #[cfg(unix)] let window = matrix.factor("window size", 0..3);
                #[cfg(unix)] matrix.forbid(|row| row.get(&level) > 3);
            }
            #[cfg(unix)] pub fn codecs() -> Vec<Codec> { vec![Snappy] }
            #[cfg(unix)] fn test() -> io::Result<()> { run(Gone) }"#;
        let mut code = ConditionalCode {
            nearby: HashSet::new(),
            anywhere: OnceCell::new(),
            workspace: None,
        };
        search(source.parse().unwrap(), &mut code.nearby);
        let others = ["Some(Raw)".to_owned()];
        for label in [
            "Zstd { level: 3 }",
            "Some(Zstd)",
            "1 << 15",
            "a b",
            "\"a b\"",
            "4096",
            "7",
            "Snappy",
        ] {
            assert!(code.has_value(label, &others), "{label}");
        }
        for label in [
            "Lz4",
            "Some(Lz4)",
            "80",
            "64",
            "InModule",
            "IN_TESTS",
            "Gone",
        ] {
            assert!(!code.has_value(label, &others), "{label}");
        }
        assert!(code.declares("tls") && !code.declares("port"));
        assert!(code.declares("window size") && !code.declares("matrix"));
        assert!(code.constrains(&["level".to_owned()]) && !code.constrains(&["page".to_owned()]));
    }
}
