//! Shorthands for errors that underline the user's tokens.

/// An error at `place`, with a message as `format!` takes it.
macro_rules! error {
    ($place:expr, $($message:tt)+) => { syn::Error::new_spanned($place, format_args!($($message)+)) };
}

/// Returns such an error.
macro_rules! bail {
    ($($error:tt)+) => { return Err(error!($($error)+)) };
}
