//! The row tables behind `candidates` and `keep`.

use std::path::PathBuf;
use std::{env, io};

use combi_formats::table::{self, Reading, Table};
use combi_formats::variables::FREEZE;
use combi_formats::{Names, ReadError};
use quote::quote;
use syn::{Error, LitStr};

use crate::callback::Context;
use crate::parse::Options;

pub(crate) struct Files {
    pub(super) candidates: Option<RowFile>,
    pub(super) kept: Option<RowFile>,
}

impl Files {
    pub(crate) fn read(options: &Options, names: &Names, cx: &mut Context) -> Self {
        Self {
            candidates: options
                .candidates
                .as_ref()
                .and_then(|it| RowFile::candidates(it, names, cx)),
            kept: options
                .keep
                .as_ref()
                .and_then(|it| RowFile::kept(it, names, cx)),
        }
    }
}

pub(super) struct RowFile {
    pub(super) table: Table,
    pub(super) path: LitStr,
    text: String,
}

impl RowFile {
    fn candidates(path: &LitStr, names: &Names, cx: &mut Context) -> Option<Self> {
        let text = read(path, cx).map_err(|cause| unreadable(path, &cause, ""));
        Self::parse(path, cx.accept(text)?, names, Reading::Whole, cx)
    }

    /// A missing file is a mistake, except to `cargo combi freeze`, which is about to write it.
    fn kept(path: &LitStr, names: &Names, cx: &mut Context) -> Option<Self> {
        let text = match read(path, cx) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                if env::var_os(FREEZE).is_some() {
                    // Naming the variable makes cargo build again once it is unset.
                    cx.check(quote!(
                        const _: &str = ::core::env!(#FREEZE);
                    ));
                    return None;
                }
                let advice = format!(
                    "; to start one, run `cargo combi freeze TEST --output {}`",
                    path.value()
                );
                Err(unreadable(path, &cause, &advice))
            }
            other => other.map_err(|cause| unreadable(path, &cause, "")),
        };
        Self::parse(path, cx.accept(text)?, names, Reading::Kept, cx)
    }

    fn parse(
        path: &LitStr,
        text: String,
        names: &Names,
        reading: Reading,
        cx: &mut Context,
    ) -> Option<Self> {
        let table = table::read(&text, names, reading).map_err(|mistake| within(path, &mistake));
        Some(Self {
            table: cx.accept(table)?,
            path: path.clone(),
            text,
        })
    }

    pub(super) fn error_in_row(&self, row: usize, message: String) -> Error {
        within(
            &self.path,
            &ReadError::new(&self.text, self.table.spans[row].clone(), message),
        )
    }
}

/// Reads a file beside the package's manifest, and has cargo rebuild when it changes.
fn read(path: &LitStr, cx: &mut Context) -> io::Result<String> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let path = std::path::absolute(package.join(path.value()))?;
    let text = combi_formats::read_file(&path)?;
    let path = path.to_string_lossy();
    cx.check(quote!(
        const _: &[u8] = ::core::include_bytes!(#path);
    ));
    Ok(text)
}

fn unreadable(path: &LitStr, cause: &io::Error, advice: &str) -> Error {
    let cause = match cause.kind() {
        io::ErrorKind::NotFound => {
            "there is no such file, relative to the package's `Cargo.toml`".to_owned()
        }
        _ => cause.to_string(),
    };
    Error::new_spanned(
        path,
        format!("cannot read `{}`: {cause}{advice}", path.value()),
    )
}

fn within(path: &LitStr, mistake: &ReadError) -> Error {
    Error::new_spanned(path, format!("{}, {mistake}", path.value()))
}
