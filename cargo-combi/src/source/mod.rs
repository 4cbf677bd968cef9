//! Finding and editing attributes in users' Rust files.
//!
//! syn says where each piece of syntax lies, in bytes, and an [`Edit`] replaces only those bytes.
//! Nothing is printed back from the syntax tree, so comments, layout and line endings stay.

pub(crate) mod attribute;
mod calls;
mod conditional;
mod edit;
mod editor;
mod file;
mod items;
mod named_tables;
mod options;
pub(crate) mod tokens;

pub(crate) use attribute::{last_word, unwrapped};
pub(crate) use conditional::ConditionalCode;
pub(crate) use edit::Edit;
pub(crate) use editor::AttributeEditor;
pub(crate) use file::RustFile;
pub(crate) use named_tables::NamedTable;
