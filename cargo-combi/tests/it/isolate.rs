//! `cargo combi isolate`.

use crate::project::{Project, function};

pub(crate) const FAULTY: &str = r#"
#[derive(Factor, PartialEq)]
enum Codec { Raw, Lz4, Zstd }

#[budgeted_combinations(budget = 14, forbid(codec == Raw && sync), pin(codec = Lz4, page = 512, sync = true))]
fn stores(
    codec: Codec,
    #[values(512, 4096, huge = 1 << 20)] page: usize,
    #[values("a b", "it's", "plain")] name: &str,
    sync: bool,
    #[range(1..=3)] r#loop: u8,
) {
    assert!(std::path::Path::new("Cargo.toml").exists() && !(codec == Codec::Raw && sync));
    let pair = codec == Codec::Lz4 && page == 512;
    match std::env::var("FAULT").unwrap_or_default().as_str() {
        "pair" => assert!(!pair, "planted"),
        "triple" => assert!(!(pair && sync)),
        "two" => assert!(!pair && !(name == "it's" && r#loop == 2)),
        "abort" if pair => std::process::abort(),
        "hang" if pair => std::thread::sleep(std::time::Duration::from_secs(600)),
        "once" => assert!(std::fs::File::create_new("seen").is_err()),
        "abort-once" if std::fs::File::create_new("aborted").is_ok() => std::process::abort(),
        "poison" => {
            let _guard = SHARED.lock().unwrap();
            assert!(!pair);
        }
        "shared" => assert!(!std::mem::replace(&mut *SHARED.lock().unwrap(), true), "used twice"),
        "core" => assert!(!(pair && (name != "plain" || sync))),
        "rare" => assert!(!(page == 4096 && name == "plain" && sync && r#loop == 3 && codec == Codec::Zstd)),
        _ => {}
    }
}

static SHARED: std::sync::Mutex<bool> = std::sync::Mutex::new(false);

mod other {
    #[budgeted_combinations::budgeted_combinations]
    fn twin(_a: bool) {}
}

#[budgeted_combinations]
fn twin(_a: bool) {}
"#;

#[test]
fn the_smallest_failing_combination_is_named() {
    let project = Project::new("isolate_faults", FAULTY);
    project.run("cargo test twin").exits(0);
    project
        .run("cargo combi isolate stores")
        .exits(0)
        .prints("nothing to isolate");
    project
        .run("FAULT=pair cargo combi isolate stores")
        .exits(1)
        .prints("\ncodec=Lz4 page=512\n  failure: planted\n")
        .prints("pin(codec = Lz4, page = 512)\n");
    project
        .run("FAULT=triple cargo combi isolate stores")
        .prints("\ncodec=Lz4 page=512 sync=true\n");
    let run = project
        .run("FAULT=once cargo combi isolate stores")
        .exits(1)
        .prints("flaky");
    assert!(!run.stdout.contains("pin("), "{}", run.stdout);
    assert_eq!(function(&project.report(), "stores")["status"], "not_run");
}

#[test]
fn evidence_comes_from_rows_that_ran_alone() {
    let project = Project::new("isolate_alone", FAULTY);
    let run = project.run("FAULT=poison cargo combi isolate stores -v -- --exact");
    let run = run.exits(1).prints("\ncodec=Lz4 page=512\n");
    assert_eq!(run.stdout.matches("Smallest").count(), 1, "{}", run.stdout);
    assert!(!run.stdout.contains("flaky"), "{}", run.stdout);
    project
        .run("FAULT=shared cargo combi isolate stores")
        .exits(1)
        .prints("fails alone, but they fail in one process");

    let run = project
        .run("FAULT=core cargo combi isolate stores")
        .exits(1);
    let (first, rest) = run.stdout.split_once('\n').unwrap();
    assert!(first.starts_with("Common to"), "{}", run.stdout);
    assert!(rest.starts_with("codec=Lz4 page=512\n  with "), "{rest}");

    let rare = "codec=Zstd page=4096 name=plain sync=true loop=3";
    project
        .run(&format!("FAULT=rare cargo combi isolate stores {rare}"))
        .exits(1)
        .prints(&format!("\n{rare}\n"));
}

#[test]
fn crashes_and_hangs_are_failures_too() {
    let project = Project::new("isolate_crashes", FAULTY);
    project
        .run("FAULT=abort cargo combi isolate stores")
        .exits(1)
        .prints("\ncodec=Lz4 page=512\n  failure: its process crashes\n");
    project
        .run("FAULT=abort-once cargo combi isolate stores")
        .exits(1)
        .prints("flaky");
    project
        .run("FAULT=hang cargo combi isolate stores --lib --timeout 0.5")
        .exits(1)
        .prints("\ncodec=Lz4 page=512\n  failure: it hangs");
}

#[test]
fn each_of_two_faults_gets_a_pin_that_compiles() {
    let project = Project::new("isolate_pins", FAULTY);
    let run = project.run("FAULT=two cargo combi isolate stores").exits(1);
    let run = run
        .prints("\ncodec=Lz4 page=512\n")
        .prints("\nname=it's loop=2\n");
    let run = run.prints(if cfg!(windows) {
        "'name=it''s'"
    } else {
        r"'name=it'\''s'"
    });

    let pins: Vec<&str> = run
        .stdout
        .lines()
        .filter_map(|l| l.strip_prefix("  keep it: "))
        .collect();
    assert_eq!(pins.len(), 2);
    project.write_tests(
        "src/lib.rs",
        &FAULTY.replace("budget = 14", &pins.join(", ")),
    );
    project.run("cargo test").exits(0);
}

#[test]
fn types_are_isolated_among_those_that_were_compiled() {
    let tests = "#[budgeted_combinations(budget = 12)]
        fn sized<#[types(u8, u16, u32)] T, #[range(0..30)] const N: usize>(a: bool) {
            assert!(!(size_of::<T>() == 2 && a), \"{N}\");
        }";
    let project = Project::new("isolate_types", tests);
    project
        .run("cargo combi isolate sized")
        .exits(1)
        .prints("\nT=u16 a=true\n");
}

#[test]
fn a_nightly_failure_is_replayed_isolated_and_pinned_without_its_variables() {
    let tests = r#"
        #[budgeted_combinations(budget = 2)] // two rows
        fn wide(#[range(0..4)] a: u8, #[range(0..4)] b: u8, #[range(0..4)] c: u8, d: bool) {
            let log = std::fs::File::options().append(true).create(true).open("calls");
            std::io::Write::write_all(&mut log.unwrap(), b".").unwrap();
            assert!(std::env::var("NO_DATABASE").is_err());
            let is_half_fixed = std::env::var("HALF_FIXED").is_ok();
            assert!(!(a == 3 && b == 1 && c == 2 && (d || !is_half_fixed)), "planted");
        }"#;
    let project = Project::new("isolate_nightly", tests);
    let nightly = project
        .run("COMBI_BUDGET=all cargo combi test --lib")
        .exits(1);
    assert_eq!(nightly.after("suspects: "), "(a=3 b=1 c=2)");

    nightly.prints("failed: 2 rows with a=3 b=1 c=2 (planted)");

    // As on another machine, which has no records of the run.
    let replay = "COMBI_DIR=elsewhere cargo combi replay wide::a_3_b_1_c_2_d_false --lib";
    project
        .run(replay)
        .exits(1)
        .prints("failed: a=3 b=1 c=2 d=false");
    project
        .run("HALF_FIXED=1 cargo combi isolate wide --lib")
        .says("starts afresh")
        .prints("\na=3 b=1 c=2 d=true\n");
    project.write(
        ".config/nextest.toml",
        "experimental = [\"setup-scripts\"]\n",
    );
    project
        .run("NO_DATABASE=1 cargo combi isolate wide --lib")
        .prints("Every row that was tried fails")
        .says("126 rows passed in the latest run")
        .says("nextest setup scripts");

    project.write("calls", "");
    project
        .run("cargo combi isolate wide --lib --pin")
        .exits(1)
        .says("re-run 2 ")
        .prints("\na=3 b=1 c=2\n  failure: planted\n");
    assert!(project.read("calls").len() <= 30);
    let pinned = "(budget = 2, pin(a = 3, b = 1, c = 2))] // two rows";
    assert!(project.read("src/lib.rs").contains(pinned));
    let everyday = project.run("cargo combi test --lib").exits(1);
    assert_eq!(everyday.after("suspects: "), "(a=3 b=1 c=2)");
    project
        .run("cargo combi isolate wide --lib --pin")
        .says("pinned already");

    // With this pin, the function needs a fifth row to cover its pairs.
    let full = "#[test_budget(4)] mod full {
            #[budgeted_combinations::budgeted_combinations(pin(a = true, b = true, c = true))]
            fn cube(a: bool, b: bool, c: bool) { assert!(!(a && b && !c)); }
        }";
    project.write_tests("src/lib.rs", full);
    let before = project.read("src/lib.rs");
    project
        .run("COMBI_BUDGET=all cargo combi isolate cube --lib --pin")
        .exits(1)
        .says("nothing was pinned")
        .says("over its budget of 4");
    assert_eq!(project.read("src/lib.rs"), before);
}
