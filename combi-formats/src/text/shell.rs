//! Commands that users can paste into a shell: PowerShell on Windows, and a POSIX one elsewhere.

use std::ffi::OsStr;

/// How a shell writes an apostrophe between apostrophes.
const APOSTROPHE: &str = if cfg!(windows) { "''" } else { r"'\''" };

/// The signs that a shell leaves alone. PowerShell makes a list at a comma and splats at an `@`.
const PLAIN: &str = if cfg!(windows) {
    "_-+=.:/"
} else {
    "_-+=.:/,@"
};

/// `words` as a shell must be given them to pass them on unchanged.
pub fn join(words: &[impl AsRef<OsStr>]) -> String {
    let quoted = words.iter().map(|w| quote(&w.as_ref().to_string_lossy()));
    quoted.collect::<Vec<_>>().join(" ")
}

fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || PLAIN.contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', APOSTROPHE))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::join;

    #[test]
    fn a_shell_gives_back_the_same_words() {
        let words = ["page=512", "", "it's $HOME", "a\nb", "*", "Zstd(1)", "~"];
        let line = format!("printf '%s|' {}", join(&words));
        let printed = Command::new("sh").args(["-c", &line]).output().unwrap();
        assert_eq!(printed.stdout, (words.join("|") + "|").as_bytes());
        assert!(line.contains(" page=512 "));
    }
}
