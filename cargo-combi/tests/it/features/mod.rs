//! `cargo combi features`.

mod commands;
mod other_tools;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::folder::Folder;

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n{rest}\n")
}

fn package(rest: &str) -> Folder {
    Folder::with(&[
        (
            "Cargo.toml",
            &manifest("demo", &format!("[workspace]\n{rest}")),
        ),
        ("src/lib.rs", ""),
    ])
}

fn add_package(folder: &Folder, name: &str, rest: &str) {
    folder.write(&format!("{name}/Cargo.toml"), &manifest(name, rest));
    folder.write(&format!("{name}/src/lib.rs"), "");
}

/// The packages `cli`, `net-a` and `net-b`, with more text for the root's manifest and for `cli`'s.
fn workspace(root: &str, cli: &str) -> Folder {
    let members = "[workspace]\nmembers = ['cli', 'net-a', 'net-b']\nresolver = '3'";
    let folder = Folder::with(&[("Cargo.toml", &format!("{members}\n{root}"))]);
    for (name, rest) in [("cli", cli), ("net-a", ""), ("net-b", "")] {
        add_package(&folder, name, rest);
    }
    folder
}

/// The lines of `features` with these flags, in order of their text.
fn sets(folder: &Folder, flags: &str) -> Vec<String> {
    let run = folder.run(&format!("features {flags}")).exits(0);
    let mut lines: Vec<String> = run.stdout.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

const ABCD: &str = "[features]\na = []\nb = []\nc = []\nd = []";

#[test]
fn eight_sets_cover_every_pair_of_twenty_features() {
    let features: Vec<String> = (0..20).map(|n| format!("f{n} = []")).collect();
    let sets = sets(
        &package(&format!("[features]\n{}", features.join("\n"))),
        "--budget 8",
    );
    let mut pairs = BTreeSet::new();
    for set in &sets {
        let is_on = |n: usize| set.split(',').any(|feature| feature == format!("f{n}"));
        pairs.extend((0..20).flat_map(|b| (0..b).map(move |a| (a, is_on(a), b, is_on(b)))));
    }
    assert_eq!((sets.len(), pairs.len()), (8, 190 * 4));
}

#[test]
fn sets_are_closed_under_what_cargo_would_turn_on() {
    let folder = package(
        r#"[dependencies]
        renamed = { package = "dep", path = "dep", optional = true }
        [features]
        strong = ["renamed/x"]
        weak = ["renamed?/x"]"#,
    );
    add_package(&folder, "dep", "[features]\nx = []");
    let all = [
        "",
        "renamed",
        "renamed,strong",
        "renamed,strong,weak",
        "renamed,weak",
        "weak",
    ];
    assert_eq!(sets(&folder, "--budget all"), all);
}

#[test]
fn exclusion_sees_through_implied_and_excluded_features() {
    let folder = package("[features]\nfast = [\"simd\"]\nsimd = []\nportable = []");
    let exclusive = "--budget all --mutually-exclusive-features simd,portable";
    assert_eq!(
        sets(&folder, exclusive),
        ["", "fast,simd", "portable", "simd"]
    );
    assert_eq!(
        sets(&folder, &format!("{exclusive} --skip simd")),
        ["", "fast", "portable"]
    );
    assert_eq!(
        sets(&folder, &format!("{exclusive} -F fast")),
        ["fast,simd"]
    );
}

#[test]
fn features_on_one_side_of_an_exclusion_still_meet() {
    let rules = r#"mutually-exclusive-features = [["a", "c"], ["a", "d"], ["b", "c"], ["b", "d"]]"#;
    let sets = sets(
        &package(&format!("{ABCD}\n[package.metadata.combi]\n{rules}")),
        "--seed 0",
    );
    assert!(
        sets.contains(&"a,b".to_owned()) && sets.contains(&"c,d".to_owned()),
        "{sets:?}"
    );
}

#[test]
fn groups_choices_and_pins() {
    let folder = package(ABCD);
    let flags = "--budget all --group-features a,b --at-least-one-of b,c --include-features a,b,c";
    assert_eq!(sets(&folder, flags), ["a,b", "a,b,c", "c"]);
    let pins = "--budget 2 --pin-no-features --pin-all-features";
    assert_eq!(sets(&folder, pins), ["", "a,b,c,d"]);
    let limited = sets(
        &folder,
        &format!("{pins} --mutually-exclusive-features a,b --at-least-one-of d"),
    );
    assert!(
        limited == ["a,c,d", "d"] || limited == ["b,c,d", "d"],
        "{limited:?}"
    );
}

#[test]
fn a_workspace_is_planned_package_by_package() {
    let folder = Folder::with(&[
        (
            "Cargo.toml",
            "[workspace]\nmembers = [\"one\", \"two\"]\nresolver = \"3\"",
        ),
        (
            "one/Cargo.toml",
            &manifest("one", "[features]\na = []\nb = []"),
        ),
        ("two/Cargo.toml", &manifest("two", "")),
        ("one/src/lib.rs", ""),
        ("two/src/lib.rs", ""),
    ]);
    assert_eq!(
        sets(&folder, "--workspace --skip b"),
        ["one\t", "one\ta", "two\t"]
    );
    assert_eq!(sets(&folder, "-p two"), [""]);
    let matrix: Value =
        serde_json::from_str(&sets(&folder, "--workspace --format github")[0]).unwrap();
    assert_eq!(
        matrix["include"][4],
        serde_json::json!({"package": "two", "features": ""})
    );
}

#[test]
fn mistakes_are_named() {
    let folder = package("[features]\nserde = []\nstd = []");
    folder
        .run("features --skip sedre")
        .exits(2)
        .says("did you mean `serde`?");
    folder
        .run("features -p dmeo")
        .exits(2)
        .says("did you mean `demo`?");
    folder
        .run("features -- check --all-features")
        .exits(2)
        .says("--pin-all-features");
    let contradiction = "features -F serde,std --mutually-exclusive-features serde,std";
    folder
        .run(contradiction)
        .exits(2)
        .says("serde, std are mutually exclusive");
    package("[package.metadata.combi]\nexclude = []")
        .run("features")
        .exits(2)
        .says("`exclude-features`");
}

#[test]
fn packages_are_named_as_cargo_names_them() {
    let folder = workspace("", "");
    assert_eq!(sets(&folder, "-p net-*"), ["net-a\t", "net-b\t"]);
    assert_eq!(
        sets(&folder, "-p cli@0.1 -p net-b@0.1.0"),
        ["cli\t", "net-b\t"]
    );
    folder
        .run("features --workspace --exclude net-*")
        .exits(0)
        .says("cli: 1 set");
    folder
        .run("features --workspace --exclude gone")
        .exits(0)
        .says("warning");
    folder
        .run("features -p cli@0.2")
        .exits(2)
        .says("its version is 0.1.0");
}

#[test]
fn default_is_a_factor_only_if_it_changes_a_build_or_a_rule_names_it() {
    let folder = package("[features]\ndefault = ['std']\nstd = []\na = []");
    assert_eq!(sets(&folder, "--budget all"), ["", "a", "a,std", "std"]);
    assert_eq!(
        sets(&folder, "-F default"),
        ["a,default,std", "default,std"]
    );
    assert_eq!(sets(&folder, "--include-features default"), ["", "default"]);
    assert_eq!(sets(&folder, "--pin-features default --budget 1"), ["std"]);
    assert_eq!(sets(&folder, "--skip default --budget all").len(), 4);
}

#[test]
fn each_feature_adds_the_least_valid_set_of_each() {
    let folder = package(&format!(
        "{ABCD}\ne = ['a']\n[package.metadata.combi]\nrequires.d = ['b|c', 'a']"
    ));
    let flags = "--budget 1 --pin-features a,b,c --each-feature --never-together d,b";
    assert_eq!(
        sets(&folder, flags),
        ["", "a", "a,b,c", "a,c,d", "a,e", "b", "c"]
    );
    assert!(
        !folder
            .run(&format!("features {flags}"))
            .stderr
            .contains("alone")
    );
    folder
        .run("features --budget 1 --pin-all-features")
        .says("no feature runs alone")
        .says("not tried: no features");
    folder
        .run("features --pin-features d")
        .exits(2)
        .says("d requires b or c");
}

#[test]
fn the_sets_of_each_feature_count_toward_the_pairs() {
    let features: Vec<String> = (0..20).map(|n| format!("f{n} = []")).collect();
    let folder = package(&format!("[features]\n{}", features.join("\n")));
    // No features, each of the 20 alone, and all of them together.
    let sizes = sets(&folder, "--each-feature").into_iter();
    let mut sizes: Vec<usize> = sizes.map(|set| set.matches('f').count()).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [&[0][..], &[1; 20], &[20]].concat());
}

#[test]
fn no_set_has_a_feature_that_it_could_do_without() {
    let features: Vec<String> = (0..9).map(|n| format!("f{n} = []")).collect();
    let folder = package(&format!("[features]\n{}", features.join("\n")));
    let is_on = |set: &String| (0..9).map(|n| set.contains(&format!("f{n}"))).collect();
    let rows: Vec<Vec<bool>> = sets(&folder, "--budget 10").iter().map(is_on).collect();
    let pairs = |rows: &[Vec<bool>]| {
        let of = |row: &Vec<bool>| {
            (0..9)
                .flat_map(|b| (0..b).map(move |a| (a, row[a], b, row[b])))
                .collect::<Vec<_>>()
        };
        rows.iter().flat_map(of).collect::<BTreeSet<_>>().len()
    };
    assert_eq!((rows.len(), pairs(&rows)), (10, 36 * 4));
    for (set, feature) in (0..10).flat_map(|set| (0..9).map(move |feature| (set, feature))) {
        let mut thinner = rows.clone();
        thinner[set][feature] = false;
        assert!(
            rows.contains(&thinner[set]) || pairs(&thinner) < 36 * 4,
            "{rows:?}"
        );
    }
}

#[test]
fn the_parts_of_a_partition_are_the_whole_and_count_only_themselves() {
    let folder = package(ABCD);
    let mut parts = ["1/3", "2/3", "3/3"]
        .map(|part| sets(&folder, &format!("--partition {part}")))
        .concat();
    parts.sort();
    assert_eq!(parts, sets(&folder, "--seed 0"));
    assert!(
        !folder
            .run("features --partition 1/3")
            .stderr
            .contains("100%")
    );
    folder.run("features --partition 4/3").exits(2);
}

#[test]
fn a_dependencys_features_are_fixed_or_vary_as_cargo_resolves_them() {
    let folder = package("[dependencies]\ndep.path = 'dep'\n[features]\na = ['dep/y']");
    add_package(
        &folder,
        "dep",
        "[features]\ndefault = ['w']\nw = []\ny = ['z']\nz = []",
    );
    assert_eq!(sets(&folder, "-F dep/z"), ["a,dep/z", "dep/z"]);
    let varied = sets(&folder, "--extra-features dep/w,dep/z --budget all");
    assert_eq!(varied, ["a,dep/w,dep/z", "dep/w", "dep/w,dep/z"]);
    folder
        .run("features -F dpe/z")
        .exits(2)
        .says("did you mean `dep`?");
}
