//! Model files: PICT, ACTS, CASA and DIMACS, and the `2^18 3^3` notation for levels.
//!
//! ```
//! let file = cargo_combi::models::read(
//!     "Os: Linux, Mac
//!      Fs: ext4, apfs
//!      IF [Os] = \"Mac\" THEN [Fs] = \"apfs\";",
//! )?;
//! assert_eq!(file.names.row(&[1, 0]), "Os=Mac Fs=ext4");
//! assert!(!file.model.allows(&[1, 0]));
//! # Ok::<(), combi_formats::ReadError>(())
//! ```

mod acts;
mod casa;
mod declarations;
mod dimacs;
mod file;
mod foreign;
pub(crate) mod holders;
mod levels;
mod pict;
mod scanner;
mod spanned;

pub use casa::read_casa_constraints;
pub use file::{Format, ModelFile};
pub use levels::read_levels;

use combi_formats::{ReadError, SAVE_AS_UTF8};

use spanned::Spanned;

/// Reads a PICT, ACTS, CASA or DIMACS model, telling which from the text.
pub fn read(text: &str) -> Result<ModelFile, ReadError> {
    let whole = Spanned::whole(text).trim();
    let content = whole.as_str();
    if let Some(at) = content.find(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace()) {
        let message =
            format!("a model is plain UTF-8 text, and this is a control character; {SAVE_AS_UTF8}");
        Err(whole.skip(at).take(1).error(message))
    } else if is_xml(content) {
        acts::xml::read(whole)
    } else if dimacs::is_dimacs(whole) {
        dimacs::read(whole)
    } else if acts::text::is_acts(whole) {
        acts::text::read(whole)
    } else if content.starts_with(|c: char| c.is_ascii_digit()) && !content.contains([':', ',']) {
        casa::read(whole)
    } else {
        pict::read(whole).map_err(|error| foreign::recognise(whole).unwrap_or(error))
    }
}

/// Whether `content` is XML. A first `<` is not enough, since a PICT parameter may be called `<Os>`.
fn is_xml(content: &str) -> bool {
    let starts = ["<?xml", "<!", "<System"];
    starts.iter().any(|start| content.starts_with(start))
        || (content.starts_with('<') && content.contains("</"))
}
