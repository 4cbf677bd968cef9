//! Tests of names, tables and model files.

#[cfg(feature = "command")]
mod coverage;
mod models;
mod names;
mod table;
