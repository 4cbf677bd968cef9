//! Whose code is measured: programs and libraries that a row starts, and nothing of the toolchain's.
//!
//! It needs `fork`, `dlopen` and a shell script, which Windows lacks.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::holds;
use crate::project::Project;

/// Each place that code can run in has a branch that only one row takes.
const TESTS: &str = r#"
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CString, c_char, c_void};
use std::process::Command;

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(process: i32, status: *mut i32, options: i32) -> i32;
    fn dlopen(path: *const c_char, mode: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> extern "C" fn(u8) -> u8;
}

#[budgeted_combinations(budget = 5)]
fn parse(#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] c: u8) {
    let row = 100 * a + 10 * b + c;
    parser::parse(row);

    let mut program = Command::new(env!("CARGO_BIN_EXE_tune_measured"));
    assert!(program.arg(row.to_string()).status().unwrap().success());
    for folder in [".", "src"] {
        program.env_clear().current_dir(folder).status().unwrap();
    }

    let plugin = std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}plugin{DLL_SUFFIX}"));
    let plugin = CString::new(plugin.to_str().unwrap()).unwrap();
    unsafe {
        dlsym(dlopen(plugin.as_ptr(), 2), c"plug".as_ptr())(row);
        match fork() {
            0 => std::process::exit(parser::forked(row).into()),
            child => waitpid(child, &mut 0, 0),
        };
    }

    // What a child leaves that is killed while it writes.
    let file = std::path::PathBuf::from(std::env::var("LLVM_PROFILE_FILE").unwrap());
    let whole = std::fs::read_dir(file.parent().unwrap()).unwrap().next().unwrap().unwrap().path();
    let bytes = std::fs::read(whole).unwrap();
    std::fs::write(file, &bytes[..bytes.len() * usize::from(row) / 223]).unwrap();
}"#;

fn branch(signature: &str, row: u8) -> String {
    format!("pub {signature}(row: u8) -> u8 {{ if row == {row} {{ 1 }} else {{ 0 }} }}\n")
}

#[test]
fn all_of_the_workspace_counts_in_every_process_and_nothing_is_left() {
    let project = Project::new("tune_measured", "");
    project.write_tests("tests/parser.rs", TESTS);
    let main = "fn main() { run(std::env::args().nth(1).unwrap().parse().unwrap()); }";
    project.write("src/main.rs", &(branch("fn run", 12) + main));
    let parser = branch("fn parse", 120) + &branch("fn forked", 201);
    let plugin = "#[unsafe(no_mangle)] ".to_owned() + &branch("extern \"C\" fn plug", 222);
    let mut manifest = project.read("Cargo.toml") + "[dependencies]\n";
    for (name, kinds, code) in [
        ("parser", "'lib'", parser),
        ("plugin", "'lib', 'cdylib'", plugin),
    ] {
        let package =
            format!("[package]\nname = '{name}'\nedition = '2024'\n[lib]\ncrate-type = [{kinds}]");
        project.write(&format!("{name}/Cargo.toml"), &package);
        project.write(&format!("{name}/src/lib.rs"), &code);
        manifest += &format!("{name}.path = '{name}'\n");
    }
    project.write("Cargo.toml", &manifest);

    // It stands for sccache. It also shows the flag that overrules one in the rustflags.
    let wrapper = "#!/bin/sh\necho \"$CARGO_PKG_NAME $*\" >> \"$0.log\"\nexec \"$@\"";
    project.write("tools/wrap", wrapper);
    fs::set_permissions(
        project.root.join("tools/wrap"),
        Permissions::from_mode(0o755),
    )
    .unwrap();
    project.write(".cargo/config.toml", "build.rustc-wrapper = 'tools/wrap'");
    project.write("default_of_mine.profraw", "");
    let before = (project.list("."), project.list("src"));

    let mut tune = project.command("cargo combi tune parse --test parser");
    let tuned = crate::run::Finished::of(tune.env_remove("RUSTC_WRAPPER"))
        .exits(0)
        .says("with a cleared environment");
    for row in ["0,1,2", "1,2,0", "2,0,1", "2,2,2"] {
        assert!(holds(&tuned.stdout, row), "{row} in {}", tuned.stdout);
    }
    assert!(!tuned.stderr.contains("panicked"), "{}", tuned.stderr);
    assert_eq!((project.list("."), project.list("src")), before);

    let log = project.read("tools/wrap.log");
    let is_measured = |line: &&str| line.ends_with("-Cinstrument-coverage");
    assert!(
        log.lines()
            .filter(is_measured)
            .any(|it| it.starts_with("plugin "))
    );
    let mut others = log.lines().filter(|line| !is_measured(line));
    assert!(
        others.all(|line| line.ends_with("-Cinstrument-coverage=no")),
        "{log}"
    );
}
