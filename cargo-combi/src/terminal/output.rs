//! Results go to stdout or a file; everything else goes to stderr.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

/// Writes to stdout, byte for byte.
pub(crate) fn print(text: &str) -> Result<()> {
    write_out(&mut io::stdout().lock(), text)
}

/// Writes to stdout, without the colours in `text` unless a terminal wants them.
pub(crate) fn print_styled(text: &str) -> Result<()> {
    write_out(&mut anstream::stdout().lock(), text)
}

fn write_out(stdout: &mut dyn Write, text: &str) -> Result<()> {
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // The reader, such as `head`, has all that it wants. The verdict still stands.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

/// Writes to the file at `path`, or to stdout if there is none.
pub(crate) fn deliver(path: Option<&Path>, text: &str) -> Result<()> {
    match path {
        Some(path) => save(path, text),
        None => print(text),
    }
}

/// Replaces a file in one step, so that it is never half written. Makes its directory if need be.
pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device such as /dev/stdout must stay what it is.
        return fs::write(path, text);
    }
    // Through a symbolic link, it is the target that changes.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if let Some(directory) = path.parent() {
        fs::create_dir_all(directory)?;
    }
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let written = fs::write(&draft, text)
        .and_then(|()| old.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions())))
        .and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// A line on stderr.
pub(crate) fn summary(line: impl Display) {
    // There is nowhere left to report a failure to write here.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A step of the work, in the manner of cargo's `Compiling`.
pub(crate) fn status(verb: &str, message: impl Display) {
    let style = bold(AnsiColor::Green);
    summary(format_args!("{style}{verb:>12}{style:#} {message}"));
}

pub(crate) fn note(message: impl Display) {
    labelled("note", AnsiColor::Cyan, &message);
}

pub(crate) fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, &message);
}

pub(crate) fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, &message);
}

fn labelled(label: &str, color: AnsiColor, message: &dyn Display) {
    let style = bold(color);
    summary(format_args!("{style}{label}{style:#}: {message}"));
}

fn bold(color: AnsiColor) -> Style {
    color.on_default().bold()
}
