//! Where records go, and that a report finds the run that was just made.

use std::fs;
use std::process::Command;

use crate::project::Project;
use crate::run::Finished;
use crate::runs::NINE_ROWS;

#[test]
fn records_go_to_the_build_directory_whatever_lies_between() {
    let project = Project::new("location_layouts", NINE_ROWS);
    let (built, target) = (project.binary(), project.root.join("target"));
    let tag = "# This file is a cache directory tag created by cargo.";
    for (folder, markers) in [
        ("debug/deps", &[".rustc_info.json"][..]),
        ("debug/build/nine/0123abcd/out", &["CACHEDIR.TAG"]),
        (
            "triple/debug/deps",
            &["CACHEDIR.TAG", "triple/CACHEDIR.TAG"],
        ),
        (
            "triple/debug/build/nine/0123abcd/out",
            &[".rustc_info.json", "triple/CACHEDIR.TAG"],
        ),
    ] {
        let _ = fs::remove_dir_all(&target);
        for marker in markers {
            project.write(&format!("target/{marker}"), tag);
        }
        let binary = target.join(folder).join("nine-0123abcd.exe");
        fs::create_dir_all(target.join(folder)).unwrap();
        fs::hard_link(&built, &binary).unwrap();

        let mut test = Command::new(binary);
        Finished::of(project.prepare(&mut test).env_remove("COMBI_DIR")).exits(0);
        let mut report = project.command("COMBI_DIR= cargo combi report");
        Finished::of(report.env("CARGO_TARGET_DIR", &target))
            .exits(0)
            .prints("9 rows passed");
    }
}

#[test]
fn workspaces_that_share_a_target_directory_keep_their_own_runs() {
    let failing = Project::new("location_failing", NINE_ROWS);
    let passing = Project::new("location_passing", NINE_ROWS);
    failing.run("COMBI_DIR= FAULT=fail cargo test").exits(101);
    for _ in 0..7 {
        passing.run("COMBI_DIR= cargo test").exits(0);
    }
    failing
        .run("COMBI_DIR= cargo combi report")
        .exits(1)
        .prints("planted");

    let away = passing.root.with_extension("away");
    fs::rename(&passing.root, &away).unwrap();
    let report = failing.run("COMBI_DIR= cargo combi report");
    fs::rename(&away, &passing.root).unwrap();
    report.exits(1).prints("planted");

    failing.write_tests("src/lib.rs", "no Rust");
    failing.run("COMBI_DIR= cargo combi test").exits(2);
    passing
        .run("COMBI_DIR= cargo combi report --min-coverage 100")
        .exits(0);
}

#[test]
fn the_command_heeds_cargo_s_env_table() {
    let project = Project::new("location_env", NINE_ROWS);
    let run = |line: &str, inherits: bool| {
        let mut command = project.command(line);
        if !inherits {
            command.env_remove("COMBI_DIR");
        }
        Finished::of(&mut command)
    };
    for (entry, inherits, directory) in [
        ("'plain'", false, "plain"),
        ("'loses'", true, "records"),
        (
            "{ value = 'forced', force = true, relative = true }",
            true,
            "forced",
        ),
    ] {
        project.write(
            ".cargo/config.toml",
            &format!("build.jobs = 'default'\n[env]\nCOMBI_DIR = {entry}\n"),
        );
        run("cargo combi test --min-coverage 100", inherits).exits(0);
        run("FAULT=fail cargo test", inherits).exits(101);
        run("cargo combi report", inherits)
            .exits(1)
            .prints("planted");
        assert_eq!(project.list(directory).len(), 2);
    }
}

#[test]
fn an_older_run_does_not_pass_for_one_that_could_not_be_recorded() {
    let project = Project::new("location_unrecorded", NINE_ROWS);
    let [records, aside] = ["records", "aside"].map(|name| project.root.join(name));
    project.run("cargo test").exits(0);

    // A file in the directory's place stops even root from writing.
    fs::rename(&records, &aside).unwrap();
    project.write("records", "");
    project
        .run("FAULT=fail cargo test")
        .exits(101)
        .says("cannot write");
    fs::remove_file(&records).unwrap();
    fs::rename(&aside, &records).unwrap();

    project
        .run("cargo combi report records --min-coverage 100")
        .exits(1)
        .prints("a later run could not write its records");
    project.run("cargo test").exits(0);
    project
        .run("cargo combi report --min-coverage 100")
        .exits(0);
}
