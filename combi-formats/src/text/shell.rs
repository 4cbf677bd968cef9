//! Commands that users can paste into their shell.

use std::env;
use std::ffi::OsStr;

/// `words` as the user's shell must be given them to pass them on unchanged.
pub fn join(words: &[impl AsRef<OsStr>]) -> String {
    Shell::of_user().join(words)
}

/// A line that runs `command` with these variables, and does not leave them set.
pub fn with_variables(variables: &[(&str, String)], command: &str) -> String {
    Shell::of_user().with_variables(variables, command)
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    Pwsh,
}

impl Shell {
    /// PowerShell on Windows, except under Git Bash and MSYS2, which set `MSYSTEM`.
    fn of_user() -> Self {
        if cfg!(windows) && env::var_os("MSYSTEM").is_none() {
            Self::Pwsh
        } else {
            Self::Posix
        }
    }

    fn join(self, words: &[impl AsRef<OsStr>]) -> String {
        let words = words.iter().map(|word| word.as_ref().to_string_lossy());
        let words: Vec<String> = words.map(|word| self.word(&word)).collect();
        words.join(" ")
    }

    fn with_variables(self, variables: &[(&str, String)], command: &str) -> String {
        let (mut before, mut after) = (String::new(), String::new());
        for (name, value) in variables {
            match self {
                Self::Posix => before += &format!("{name}={} ", self.word(value)),
                // PowerShell cannot set a variable for only one command.
                Self::Pwsh => {
                    before += &format!("$env:{name}={}; ", self.quote(value));
                    after += &format!("; $env:{name}=$null");
                }
            }
        }
        format!("{before}{command}{after}")
    }

    fn word(self, word: &str) -> String {
        if self.leaves_alone(word) {
            word.to_owned()
        } else {
            self.quote(word)
        }
    }

    fn leaves_alone(self, word: &str) -> bool {
        let has_only = |signs: &str| {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || signs.contains(c);
            !word.is_empty() && word.chars().all(is_plain)
        };
        match self {
            // zsh replaces `=name` with the path of that program.
            Self::Posix => has_only("_-+=.:/,@") && !word.starts_with('='),
            // PowerShell takes such a word for a parameter, and cuts it in two at a `.` or a `:`.
            Self::Pwsh if word.starts_with('-') && !word.starts_with("--") => has_only("_-+=/"),
            // It makes a list at a comma, and expands a variable at an `@`.
            Self::Pwsh => has_only("_-+=.:/\\"),
        }
    }

    fn quote(self, text: &str) -> String {
        let mut quoted = String::from("'");
        for c in text.chars() {
            match (self, c) {
                (Self::Posix, '\'') => quoted += r"'\''",
                // Typographic apostrophes end a PowerShell string too. Doubling escapes each.
                (Self::Pwsh, '\'' | '‘' | '’' | '‚' | '‛') => quoted.extend([c, c]),
                _ => quoted.push(c),
            }
        }
        quoted + "'"
    }
}

#[cfg(test)]
mod tests {
    use super::Shell;

    #[test]
    #[cfg(unix)]
    fn a_posix_shell_gives_back_the_same_words_and_variables() {
        let words = ["page=512", "", "it's $HOME", "a\nb", "*", "Zstd(1)", "~"];
        let script = r#"printf '%s|' "$0" "$@" "$ROUND""#;
        let command = Shell::Posix.join(&[&["sh", "-c", script][..], &words].concat());
        let line = Shell::Posix.with_variables(&[("ROUND", "3 'x'".to_owned())], &command);
        let mut shell = std::process::Command::new("sh");
        let printed = shell.args(["-c", &line]).output().unwrap();
        assert_eq!(printed.stdout, (words.join("|") + "|3 'x'|").as_bytes());
        assert!(line.contains(" page=512 "));
    }

    #[test]
    fn powershell_gets_quotes_where_it_would_change_a_word() {
        let words = [
            "a::b", "--x=1.5", "a,b", "@a", "-Fa.b", "it's", "it’s", "$x",
        ];
        assert_eq!(
            Shell::Pwsh.join(&words),
            "a::b --x=1.5 'a,b' '@a' '-Fa.b' 'it''s' 'it’’s' '$x'"
        );
    }

    #[test]
    fn powershell_sets_variables_before_the_command_and_unsets_them_after() {
        let variables = [("A", "3".to_owned()), ("B", "all".to_owned())];
        assert_eq!(
            Shell::Pwsh.with_variables(&variables, "cargo test"),
            "$env:A='3'; $env:B='all'; cargo test; $env:A=$null; $env:B=$null"
        );
        assert_eq!(Shell::Pwsh.with_variables(&[], "cargo test"), "cargo test");
    }
}
