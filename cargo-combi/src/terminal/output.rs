//! Results go to stdout or a file; everything else goes to stderr.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, bail};

/// Writes to stdout, byte for byte.
pub(crate) fn print(text: &str) -> Result<()> {
    write_out(&mut io::stdout().lock(), text)
}

/// Writes to stdout, without the colours in `text` unless a terminal wants them.
pub(crate) fn print_styled(text: &str) -> Result<()> {
    write_out(&mut anstream::stdout().lock(), text)
}

fn write_out(stdout: &mut impl Write, text: &str) -> Result<()> {
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // A reader such as `head` has closed the pipe early. That is no error, and must not change
        // the exit code.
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
pub(crate) fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Write straight to a pipe or a device such as /dev/stdout, since a rename would replace it
        // with a regular file.
        return fs::write(path, contents);
    }
    let path = target(path);
    let directory = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default. This one gets what `File::create` would give it.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".combi").tempfile_in(directory)?;
    file.write_all(contents)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(&path)?;
    Ok(())
}

/// Refuses to write to `path` if it is one of `inputs`, by any name or link.
pub(crate) fn check_not_an_input(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    match inputs
        .into_iter()
        .find(|input| is_same_file(path, input.as_ref()))
    {
        None => Ok(()),
        Some(input) => bail!(
            "refusing to write {}, which would overwrite the input {}; name another file",
            path.display(),
            input.as_ref().display()
        ),
    }
}

/// Whether [`save`] at `output` would replace the regular file `other`.
pub(crate) fn is_same_file(output: &Path, other: &Path) -> bool {
    // Opening a pipe to compare it would block.
    let output = target(output);
    output.is_file() && other.is_file() && same_file::is_same_file(output, other).unwrap_or(false)
}

/// The file that `path` will mean once its directories exist. For a link, that is its target.
///
/// The part that exists is resolved even if the file does not, so that all results can be compared.
/// Resolving changes every path on Windows, and those under `/tmp` and `/var` on macOS.
pub(crate) fn target(path: &Path) -> PathBuf {
    let mut target = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component == Component::ParentDir && !target.exists() {
            target.pop();
        } else {
            target.push(component);
        }
    }
    let resolve = |known: &Path| {
        let mut resolved = fs::canonicalize(known).ok()?;
        resolved.extend(target.strip_prefix(known).ok()?);
        Some(resolved)
    };
    target.ancestors().find_map(resolve).unwrap_or(target)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_yet_to_be_written_is_spelled_as_its_folder_is() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("member")).unwrap();
        let expected = target(folder.path()).join("plans").join("t.csv");
        for way in [
            "plans/t.csv",
            "member/../plans/t.csv",
            "absent/../plans/t.csv",
        ] {
            assert_eq!(target(&folder.path().join(way)), expected);
        }
    }
}
