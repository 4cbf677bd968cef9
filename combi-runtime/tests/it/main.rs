//! The runtime, as a test calls it. Records and the summary are tested through `cargo combi`.

mod callers;
mod matrix;
