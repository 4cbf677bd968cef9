//! What a test binary can learn of how libtest or nextest started it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use combi_formats::records::control::{self, LIBTEST_OPTIONS};
use combi_formats::variables;

/// Whether there are files, processes and exit hooks. Under Miri and on WebAssembly rows just run.
pub(crate) const IS_HOSTED: bool = cfg!(all(any(unix, windows), not(miri)));

/// The exit code of libtest, and of harnesses like it, after a test has failed.
pub(crate) const TESTS_FAILED: i32 = 101;

/// Whether the binary is to run tests, and was not only asked what it holds.
pub(crate) fn runs_tests() -> bool {
    !has_argument(&["--list", "--help", "-h", "--bench"])
}

/// Whether nextest started this process for one test.
pub(crate) fn is_one_test_of_nextest() -> bool {
    env::var_os("NEXTEST_RUN_ID").is_some() && has_argument(&["--exact"])
}

/// Whether rusty-fork or test-fork started this process, to run one test of its parent's.
pub(crate) fn is_forked() -> bool {
    let markers = ["RUSTY_FORK_OCCURS", "TEST_FORK_OCCURS"];
    IS_HOSTED && markers.iter().any(|name| env::var_os(name).is_some())
}

/// Whether nextest will run this test again if it fails.
pub(crate) fn will_be_retried() -> bool {
    variables::get("NEXTEST_ATTEMPT") != variables::get("NEXTEST_TOTAL_ATTEMPTS")
}

/// The test that this process runs, if it was told to run exactly one, as nextest tells it.
pub(crate) fn sole_test() -> Option<String> {
    let arguments = env::args_os().skip(1);
    sole_filter(arguments.map(|word| word.to_string_lossy().into_owned()))
}

fn sole_filter(mut arguments: impl Iterator<Item = String>) -> Option<String> {
    let (mut is_exact, mut filters) = (false, Vec::new());
    while let Some(word) = arguments.next() {
        if LIBTEST_OPTIONS.split(' ').any(|option| option == word) {
            arguments.next();
        } else if word.starts_with('-') {
            is_exact |= word == "--exact";
        } else {
            filters.push(word);
        }
    }
    filters.pop().filter(|_| is_exact && filters.is_empty())
}

/// The name of the crate under test. Cargo calls its binary `CRATE-HASH`.
pub(crate) fn crate_name() -> String {
    let stem = binary_stem();
    let name = stem.rsplit_once('-').map_or(&*stem, |(name, _)| name);
    name.replace('-', "_")
}

/// Whether this program has a hash in its name, as tests do and the programs that cargo runs do not.
pub(crate) fn is_test_binary() -> bool {
    let is_hash = |word: &str| word.len() >= 16 && word.bytes().all(|it| it.is_ascii_hexdigit());
    binary_stem().rsplit('-').next().is_some_and(is_hash)
}

/// The file name of this program, without its extension.
pub(crate) fn binary_stem() -> String {
    // Not `current_exe`, which names the dynamic loader if cargo runs the tests through that.
    let binary = PathBuf::from(env::args_os().next().unwrap_or_default());
    let stem = binary.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// Whether the package under test may lie below its workspace's root. The exit hook asks this, so
/// cargo cannot be started to find out.
pub(crate) fn is_in_member_package() -> bool {
    env::var_os("CARGO_MANIFEST_DIR").is_some_and(|it| is_below_a_workspace(it.as_ref()))
}

fn is_below_a_workspace(package: &Path) -> bool {
    let is_root = |folder: &&Path| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let mut lines = manifest.lines().map(str::trim_start);
        lines.any(|line| line.starts_with("[workspace"))
    };
    package
        .ancestors()
        .find(is_root)
        .is_some_and(|root| root != package)
}

/// The names of this binary's tests, which it starts itself again to list.
pub(crate) fn list_tests() -> io::Result<Vec<String>> {
    // If cargo's runner is the dynamic loader, `current_exe` names the loader and the listing
    // fails. Then fall back to the program's first argument.
    let as_started = |error| env::args_os().next().map_or(Err(error), list_tests_of);
    env::current_exe()
        .and_then(list_tests_of)
        .or_else(as_started)
}

fn list_tests_of(binary: impl AsRef<std::ffi::OsStr>) -> io::Result<Vec<String>> {
    let mut command = Command::new(binary);
    control::release(&mut command);
    command.args(["--list", "--format", "terse"]);
    let output = command.stdin(Stdio::null()).output()?;
    if !output.status.success() {
        let status = output.status;
        return Err(io::Error::other(format!("`--list` ended with {status}")));
    }
    let listing = String::from_utf8_lossy(&output.stdout);
    let tests = listing.lines().filter_map(|it| it.strip_suffix(": test"));
    Ok(tests.map(str::to_owned).collect())
}

fn has_argument(flags: &[&str]) -> bool {
    env::args_os().any(|argument| flags.iter().any(|flag| argument == *flag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_told_from_its_workspace_s_root() {
        let member = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert!(is_below_a_workspace(member));
        assert!(!is_below_a_workspace(member.parent().unwrap()));
    }

    #[test]
    fn only_one_exact_filter_names_the_test() {
        let sole = |line: &str| sole_filter(line.split(' ').map(str::to_owned));
        assert_eq!(sole("--exact m::t --nocapture").as_deref(), Some("m::t"));
        assert_eq!(sole("t --test-threads 1 --exact").as_deref(), Some("t"));
        assert_eq!(sole("t"), None);
        assert_eq!(sole("--exact t u"), None);
        assert_eq!(sole("--exact --skip t"), None);
    }
}
