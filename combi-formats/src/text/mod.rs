//! Text that people read and write: their files, their spellings, and the phrases of our messages.

pub(crate) mod input;
pub(crate) mod nearest;
pub mod shell;
pub(crate) mod spelling;
pub mod wording;
