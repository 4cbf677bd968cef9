//! Running a command on each set.

use super::{ABCD, add_package, package};
use crate::run::Finished;

#[test]
fn a_failure_is_narrowed_to_its_features() {
    let folder = package(ABCD);
    let manifest = folder.read("Cargo.toml");
    folder
        .run("features --budget 2 -- check")
        .exits(0)
        .says("every set passed");

    folder.write(
        "src/lib.rs",
        "#[cfg(all(feature = \"b\", not(feature = \"d\")))]\ncompile_error!(\"no\");",
    );
    let run = folder
        .run("features --budget all --keep-going -- check")
        .exits(1);
    run.says("12 of 16 sets passed, covering 23 of 24 pairs")
        .says("smallest failing combination: b=on d=off\n")
        .says("to keep it in the plan: --pin-features b");
    folder
        .run("features --budget all --no-isolate -- check")
        .exits(1)
        .says("not run");
    assert_eq!(folder.read("Cargo.toml"), manifest);
}

#[test]
fn a_feature_that_a_dev_dependency_turns_on_is_never_counted_as_off() {
    let folder = package(&format!(
        "{ABCD}\n[dev-dependencies]\ndemo = {{ path = \".\", features = [\"a\"] }}"
    ));
    folder
        .run("features --budget 1 -- check --tests")
        .exits(0)
        .says("dev-dependency asks for them: a\n")
        .says("3 of 12 pairs");
    folder
        .run("features --budget 1 -- check")
        .exits(0)
        .says("6 of 24 pairs");
}

#[test]
fn each_package_is_built_alone_whatever_the_default_members() {
    let folder =
        package("default-members = [\"inner\"]\nmembers = [\"inner\"]\n[features]\na = []");
    add_package(&folder, "inner", "");
    folder.write(
        "src/lib.rs",
        "#[cfg(feature = \"a\")] compile_error!(\"no\");",
    );
    folder
        .run("features --workspace --keep-going -- check")
        .exits(1)
        .says("demo: 1 of 2 sets passed")
        .says("smallest failing combination: a=on\n")
        .says("inner: 1 set, since no feature varies\n  every set passed");
}

#[test]
fn a_dev_dependency_is_seen_through_a_patch_and_beside_another_feature() {
    let folder = package(
        "[features]\nx = []\ny = []\nz = ['helper/more']\n[dev-dependencies]\nhelper = '0.1'
        [patch.crates-io]\nhelper.path = 'helper'",
    );
    add_package(
        &folder,
        "helper",
        "[dependencies]\ndemo = { path = '..', features = ['x'] }\n[features]\nmore = ['demo/y']",
    );
    folder
        .run("features --budget all -- check --tests --offline")
        .exits(0)
        .says("dev-dependency asks for them: x\n")
        .says("[x,z] also turns on y")
        .says("3 of 4 pairs");
}

#[test]
fn the_flags_reach_cargo_and_not_the_program() {
    let folder = package("[features]\na = []");
    folder.write("src/main.rs", r#"fn main() { eprintln!("a={} {:?}", cfg!(feature = "a"), Vec::from_iter(std::env::args().skip(1))) }"#);
    folder.write(
        ".cargo/config.toml",
        "[alias]\ngo = 'run -- in.txt'\nfull = 'check --all-features'",
    );
    for command in ["-q run --color never in.txt -p", "go -p"] {
        folder
            .run(&format!("features -- {command}"))
            .exits(0)
            .says(r#"a=true ["in.txt", "-p"]"#)
            .says(r#"a=false ["in.txt", "-p"]"#);
    }
    for command in [
        "full",
        "check -qFa",
        "check --help",
        "--version",
        "help check",
    ] {
        folder.run(&format!("features -- {command}")).exits(2);
    }
}

#[test]
fn each_feature_finds_one_that_builds_only_beside_others() {
    let folder = package(ABCD);
    folder.write(
        "src/lib.rs",
        r#"#[cfg(all(feature = "a", not(any(feature = "b", feature = "c", feature = "d"))))]
        compile_error!("no");"#,
    );
    let command = "features --budget 1 --pin-all-features";
    folder
        .run(&format!("{command} -- check"))
        .exits(0)
        .says("no feature ran alone");
    folder
        .run(&format!("{command} --each-feature --no-isolate -- check"))
        .exits(1)
        .says("smallest set seen to fail: [a]\n    to keep it in the plan: --pin-features a");
}

#[test]
fn a_set_with_which_cargo_skips_every_target_covers_nothing() {
    let folder =
        package("[features]\ncli = []\n[[bin]]\nname = 'demo'\nrequired-features = ['cli']");
    std::fs::remove_file(folder.path("src/lib.rs")).unwrap();
    folder.write("src/main.rs", "fn main() {}");
    folder
        .run("features -- check")
        .exits(0)
        .says("1 set not counted: nothing is built")
        .says("1 of 2 values");
}

#[test]
fn a_set_covers_nothing_if_the_targets_that_the_command_picks_are_skipped() {
    let folder = package(
        "[features]\ncli = []\n[[bin]]\nname = 'demo'\nrequired-features = ['cli']
        [[example]]\nname = 'show'\nrequired-features = ['cli']",
    );
    folder.write("src/main.rs", "fn main() {}");
    folder.write("examples/show.rs", "fn main() {}");
    for targets in ["--bins", "--examples"] {
        let run = folder.run(&format!("features -- check {targets}")).exits(0);
        let run = run.says("1 of 2 values").says("1 set not counted");
        assert!(!run.stderr.contains("every set passed"), "{run:?}");
    }
    for targets in ["--bins --lib", "--tests"] {
        let run = folder.run(&format!("features -- check {targets}"));
        run.exits(0).says("2 of 2 values").says("every set passed");
    }
}

#[test]
fn a_dev_dependency_does_not_hide_a_feature_that_is_broken() {
    let folder = package(
        "[features]\na = ['helper/full']\nb = []\n[dependencies]\nhelper.path = 'helper'
        [dev-dependencies]\nhelper = { path = 'helper', features = ['extra'] }",
    );
    add_package(
        &folder,
        "helper",
        "[features]\nextra = []\nfull = ['extra']",
    );
    folder.write(
        "helper/src/lib.rs",
        "#[cfg(feature = \"extra\")] pub fn f() {}",
    );
    folder.write("src/lib.rs", "#[cfg(feature = \"b\")] pub use helper::f;");
    folder
        .run("features --keep-going -- check --all-targets")
        .exits(1)
        .says("3 of 4 sets passed")
        .says("failed: cargo check --no-default-features --features b --lib\n")
        .says("builds only with the dev-dependencies")
        .says("smallest failing combination: a=off b=on");

    // With resolver 1 no build lacks `helper/extra`, so only the sets that ask for it count.
    folder.write(
        "Cargo.toml",
        &folder.read("Cargo.toml").replace("2024", "2018"),
    );
    let run = folder.run("features -- check").exits(0);
    let run = run.says("2 of 4 pairs").says("2 sets not counted");
    let run = run.says("also turns on helper/extra, which");
    assert!(!run.stderr.contains("every set passed"), "{run:?}");
    let run = folder.run("features -F a -- check").exits(0);
    run.says("every set passed");
}

#[test]
fn cargo_s_settings_and_options_are_accepted_in_every_form() {
    let folder = package("[features]\na = []");
    folder.write(
        ".cargo/config.toml",
        "build.jobs = 'default'\nterm.color = 'always'
        alias.lint = ['c', '--config', 'build.rustflags = [\"--cfg\", \"linted\"]']",
    );
    folder.write("src/lib.rs", "#[cfg(not(linted))] compile_error!(\"no\");");
    let mut command = folder.command("features --offline -m Cargo.toml -- lint");
    command
        .env_remove("RUSTFLAGS")
        .env("CARGO_NET_OFFLINE", "1");
    Finished::of(&mut command)
        .exits(0)
        .says("--offline")
        .says("every set passed");
}
