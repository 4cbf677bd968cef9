//! `cargo combi replay`, and the way in which all subcommands start a row.

use crate::isolate::FAULTY;
use crate::project::Project;

#[test]
fn replay_runs_any_valid_combination() {
    let project = Project::new("isolate_replay", FAULTY);
    for looped in 1..=3 {
        let values = format!("codec=Lz4 page=512 name=plain sync=false loop={looped}");
        let line = format!("FAULT=pair cargo combi replay stores {values} --lib");
        project
            .run(&line)
            .exits(1)
            .says("planted")
            .prints(&format!("failed: {values}\n"));
    }
    project
        .run("FAULT=pair cargo combi replay stores codec=Lz4 --lib page=huge")
        .exits(0)
        .prints("passed: codec=Lz4 page=huge ");

    let refused = |words: &str| project.run(&format!("cargo combi replay {words}")).exits(2);
    refused("stores codec=Raw sync=true").says("constraints rule out");
    refused("stores codec=Lz5").says("did you mean `Lz4`");
    refused("stores page=512 page=4096").says("two values");
    refused("--lib stores").says("the function comes first");
    refused("stors").says("did you mean `stores`");
    refused("twin")
        .says("isolate_replay::other::twin")
        .says("isolate_replay::twin");
    project.run("cargo combi replay other::twin").exits(0);
    assert!(!project.root.join("records").exists());
}

#[test]
fn a_row_is_replayed_by_the_name_that_the_runner_printed() {
    let tests = "#[budgeted_combinations]
        fn r#match(#[range(1..=3)] a: u8, #[range(1..=3)] b: u8) { assert!(a + b < 6); }
        mod inner {
            #[budgeted_combinations::budgeted_combinations]
            fn r#match(#[range(1..=3)] _a: u8, #[range(1..=3)] _b: u8) {}
        }";
    let project = Project::new("replay_names", tests);
    let run = project.run("cargo test").exits(101);
    let printed = run.after("---- ").trim_end_matches(" stdout ----");
    let replay = |words: &str| project.run(&format!("cargo combi replay {words}"));
    for words in [
        printed,
        &format!("{printed} -v -- --exact --ignored"),
        &format!("replay_names {printed}"),
        "replay_names::match::a_3_b_3",
        "match::a_3_b_1 b=3",
    ] {
        replay(words).exits(1).prints("failed: a=3 b=3\n");
    }
    replay("inner::match::a_3_b_3")
        .exits(0)
        .prints("passed: _a=3 _b=3\n");
    replay("a_3_b_3").exits(2).says("ambiguous");
    replay("inner::match::a_4_b_3")
        .exits(2)
        .says("no row called");
}

#[test]
#[cfg(unix)]
fn a_row_gets_the_variables_and_the_runner_that_cargo_would_give_it() {
    let tests = r#"#[budgeted_combinations]
        fn sees(_a: bool) {
            let seen = ["CONFIGURED", "CARGO_PKG_NAME", "WRAPPED"].map(|name| std::env::var(name).ok());
            println!("{}.", seen.map(Option::unwrap_or_default).join(","));
        }"#;
    let project = Project::new("replay_environment", tests);
    let variables = "[env]\nCONFIGURED = 'yes'\n";
    let runner = "[target.'cfg(unix)']\nrunner = ['env', 'WRAPPED=too']\n";
    for (config, seen) in [
        (variables, "yes,replay_environment,."),
        (
            &format!("{variables}{runner}"),
            "yes,replay_environment,too.",
        ),
    ] {
        project.write(".cargo/config.toml", config);
        project.run("cargo combi replay sees").exits(0).prints(seen);
    }
}

#[test]
#[cfg(unix)]
fn the_hints_paste_and_run() {
    let project = Project::new("replay_hints", "");
    let manifest = project.read("Cargo.toml") + "members = ['net']\n";
    project.write("Cargo.toml", &manifest);
    project.add_package("net", "replay_net", "");
    let manifest = project.read("net/Cargo.toml") + "[features]\nx = []\n";
    project.write("net/Cargo.toml", &manifest);
    let tests = r#"#[cfg(feature = "x")] #[budgeted_combinations]
        fn sends(#[values("it's", "a b")] text: &str, _flag: bool) { assert_ne!(text, "it's"); }"#;
    project.write_tests("net/tests/options.rs", tests);

    let arguments = "--test options -p replay_net --features x";
    let line = format!("COMBI_ROUND=1 cargo combi test {arguments} --no-fail-fast sends");
    let tested = project.run(&line).exits(1);
    let hint = tested.after("to find the cause: ");
    assert_eq!(
        hint,
        format!("COMBI_ROUND=1 cargo combi isolate options::sends {arguments}")
    );
    let later = project.run("cargo combi report");
    assert_eq!(later.after("to find the cause: "), hint);
    let isolated = project.paste(hint);
    let replayed = project.paste(isolated.exits(1).after("run it:  "));
    replayed.exits(1).prints("failed: text=it's");

    // Two packages with a function of one path, of which only one fails.
    let passing = "#[budgeted_combinations] fn sends(_flag: bool) {}";
    project.write_tests("tests/options.rs", passing);
    let tested = project.run("cargo combi test --workspace --all-features");
    let isolated = project.paste(tested.exits(1).after("to find the cause: "));
    isolated.exits(1).prints("\ntext=it's\n");
}
