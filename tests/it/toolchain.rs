//! Editions, crate boundaries, lints, and building without cargo.

use std::process::Command;

use crate::package::Package;
use crate::rerun::Run;

const EVERY_MACRO: &str = r#"
    #![forbid(unsafe_code, non_snake_case, non_ascii_idents)]
    #![deny(warnings, missing_docs, unreachable_pub, unused_qualifications, unused_results, clippy::pedantic)]
    //! A library.
    use combi::{Factor, budgeted_combinations};

    /// A factor.
    #[derive(Factor)]
    #[factor(crate = combi)]
    pub enum Mode { #[doc = "A"] A, #[doc = "B"] B(bool) }

    /// Declares a factor where an exported macro would be non-local.
    pub fn inside() { #[allow(unreachable_pub, dead_code)] #[derive(Factor)] #[factor(crate = combi)] pub enum Local { A } }

    /// A struct of factors.
    #[derive(Factor)]
    #[factor(crate = combi, forbid(mode == A && order == Less))]
    pub struct Config { #[doc = "A"] pub mode: Mode, #[doc = "B"] #[variants(Less, Equal, Greater)] pub order: std::cmp::Ordering }

    #[cfg_attr(test, derive(Factor), factor(crate = combi))]
    #[cfg(test)]
    enum OnlyInTests { C }

    combi::value_list! { crate = combi; #[doc = "A list."] pub WORDS: &str = ["ß", "x"]; }

    #[budgeted_combinations(budget = 4, crate = combi)]
    fn wide(mode: Mode, only: OnlyInTests, #[values("ß")] text: String, aa: bool, bb: bool, cc: bool, dd: bool, ee: bool) {
        if aa && bb { return; }
        let _number = match text.parse::<u8>() { Ok(0) => return, Ok(number) => { number }, Err(_) if cc => 1, Err(_) if !cc => 2, Err(_) => unreachable!() };
        assert!(matches!((&mode, &only), (Mode::A | Mode::B(_), OnlyInTests::C)));
        assert!([aa, bb, cc, dd, ee].len() > text.len());
    }

    #[cfg(test)]
    #[combi::test_budget(3, share, crate = combi)]
    mod tests {
        #[combi::budgeted_combinations(crate = combi)]
        #[test]
        fn rows<#[types(u8, u16)] T: Default + PartialEq>(#[values_from(super::WORDS)] word: &str) -> Result<(), String> {
            if word == "x" { return Ok(()); }
            if word.is_empty() || T::default() != T::default() { Err(word.to_owned()) } else { Ok(()) }
        }
    }

    combi::assert_test_budget!(7, crate = combi);
"#;

const RENAMED: &str =
    "[dependencies]\ncombi = { package = 'budgeted-combinations', path = 'COMBI' }";

#[test]
fn every_edition_builds_without_a_warning_under_another_name() {
    for edition in ["2018", "2021", "2024"] {
        let package =
            Package::with_manifest(&format!("edition_{edition}"), edition, RENAMED, EVERY_MACRO);
        package.test(&[]).passes().says("8 passed");
    }
}

#[test]
fn pedantic_clippy_finds_nothing_in_generated_code() {
    Package::with_manifest("pedantic", "2024", RENAMED, EVERY_MACRO)
        .cargo(&["clippy", "--all-targets"], &[])
        .passes();
}

#[test]
fn factors_cross_from_a_no_std_crate_and_edits_replan() {
    let library = |variants: &str| {
        format!(
            "#![no_std]
            macro_rules! twice {{ ($($name:ident)*) => {{ $(
                pub mod $name {{ #[derive(budgeted_combinations::Factor)] pub enum Mode {{ {variants} }} }}
            )* }} }}
            twice!(one two);
            budgeted_combinations::value_list! {{ pub SIZES: u8 = [1, most = u8::MAX]; }}
            #[cfg_attr(test, derive(budgeted_combinations::Factor))] pub enum Own {{ A }}
            #[budgeted_combinations::budgeted_combinations] fn own(_own: Own) {{}}"
        )
    };
    let dependency = "[dependencies]\nbudgeted-combinations.path = 'COMBI'";
    let package = Package::with_manifest("embedded", "2021", dependency, &library("A, B"));
    package.write(
        "tests/outside.rs",
        "use embedded::*;
        #[budgeted_combinations::budgeted_combinations(budget = 99, require(size == most))]
        fn rows(_a: one::Mode, _b: embedded::two::Mode, #[values_from(SIZES)] size: u8) { assert_eq!(size, 255) }",
    );
    assert_eq!(package.test(&[]).passes().count_under("rows"), 4);
    package.write("src/lib.rs", &library("A, B, C"));
    assert_eq!(package.test(&[]).passes().count_under("rows"), 9);
}

#[test]
fn bare_rustc_expands_and_runs() {
    let library = "#[budgeted_combinations::budgeted_combinations] fn rows(_a: bool, _b: Mode) {}
        #[derive(budgeted_combinations::Factor)] pub enum Mode { A, B }";
    let package = Package::with_manifest(
        "bare",
        "2024",
        "[dependencies]\nbudgeted-combinations.path = 'COMBI'",
        library,
    );
    package
        .cargo(&["build", "--package", "budgeted-combinations"], &[])
        .passes();

    let (built, binary) = (
        package.root.join("../target/debug"),
        package.root.join("bare.exe"),
    );
    let mut rustc = Command::new("rustc");
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO"))
    {
        rustc.env_remove(name);
    }
    rustc
        .args([
            "--test",
            "--edition=2024",
            "--extern=budgeted_combinations",
            "-L",
        ])
        .arg(&built);
    rustc
        .arg("-L")
        .arg(format!("dependency={}", built.join("deps").display()));
    Run::of(
        rustc
            .arg(package.root.join("src/lib.rs"))
            .arg("-o")
            .arg(&binary),
    )
    .passes();
    Run::of(&mut Command::new(binary))
        .passes()
        .says("4 of 4 pairs");
}

#[test]
fn where_a_panic_aborts_a_row_that_must_panic_is_ignored() {
    let library = r#"#![cfg(test)] #![deny(warnings)]
        #[budgeted_combinations::budgeted_combinations(xfail(n == 1, "a bug"))]
        fn rows(#[values(0, 1, #[should_panic] 2, #[ignore] #[should_panic] 3)] n: u8) { assert_eq!(n, 0); }"#;
    let package = Package::new("aborting", library);
    // Stable Rust cannot build tests that abort, so only the condition is set.
    let build = ["rustc", "--profile=test", "--message-format=json", "--"];
    let flags = ["--cfg=panic=\"abort\"", "-Aexplicit_builtin_cfgs_in_flags"];
    let built = package.cargo(&[&build[..], &flags].concat(), &[]).passes();
    let (_, rest) = built.text.rsplit_once(r#""executable":""#).unwrap();
    let binary = rest.split('"').next().unwrap().replace(r"\\", r"\");
    Run::of(package.enter(&mut Command::new(binary)))
        .passes()
        .says("n_1 ... ignored, it is expected to panic")
        .says("1 passed; 0 failed; 3 ignored");
}

#[test]
fn where_a_panic_aborts_the_reason_for_leaving_a_row_is_printed() {
    // The file needs only std. Building it alone spares a second build of the whole runtime.
    let unwind = combi_scratch::checkout().join("combi-runtime/src/row/unwind.rs");
    let program = format!(
        "#[path = {unwind:?}] mod unwind; fn main() {{ unwind::unwind((), \"no device\") }}"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.rs"), program).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "-Cpanic=abort",
        "main.rs",
        "-o",
        "main.exe",
    ]);
    Run::of(rustc.current_dir(&folder)).passes();
    Run::of(Command::new(folder.path().join("main.exe")).current_dir(&folder))
        .fails()
        .says("combi: no device");
}
