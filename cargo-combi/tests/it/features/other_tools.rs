//! The tables of cargo-all-features and cargo-feature-combinations, and the flags of cargo-hack.

use super::{ABCD, package, sets, workspace};

fn all_sets(table: &str, keys: &str) -> String {
    let folder = package(&format!("{ABCD}\n[package.metadata.{table}]\n{keys}"));
    sets(&folder, "--budget all").join(" ")
}

#[test]
fn each_key_of_cargo_all_features_is_followed() {
    for (keys, expected) in [
        (
            "skip_feature_sets = [['a', 'b', 'c'], ['d'], ['a', 'gone']]",
            " a a,b a,c b b,c c",
        ),
        (
            "denylist = ['a', 'b']\nalways_include_features = ['c']",
            "c c,d",
        ),
        ("allowlist = ['b', 'd']", " b b,d d"),
    ] {
        assert_eq!(all_sets("cargo-all-features", keys), expected, "{keys}");
    }
}

#[test]
fn each_key_of_cargo_feature_combinations_is_followed() {
    for (table, keys, expected) in [
        (
            "cargo-fc",
            "only_features = ['a', 'b']\nexclude_feature_sets = [['a', 'b'], []]",
            "a b",
        ),
        (
            "fc",
            "include_features = ['a']\nexclude_features = { add = ['b'] }\n\
             mutually_exclusive_features = [['c', 'd']]",
            "a a,c a,d",
        ),
        (
            "cargo-feature-combinations",
            "denylist = ['a', 'b', 'c']\ninclude_feature_sets = [['a', 'b']]",
            " a,b d",
        ),
        (
            "feature-combinations",
            "allow_feature_sets = [['a'], ['b', 'c']]",
            "a b,c",
        ),
        (
            "cargo-fc",
            "isolated_feature_sets = [['a', 'b'], ['c']]\nno_empty_feature_set = true",
            "a a,b b c",
        ),
    ] {
        assert_eq!(all_sets(table, keys), expected, "{keys}");
    }
}

#[test]
fn what_the_tool_never_lists_does_not_vary_and_what_is_not_followed_gets_a_note() {
    let folder = package(
        "[dependencies]\ndep = { path = 'dep', optional = true }
        [features]\ntls = ['__tls', 'base']\n__tls = []\nbase = []
        [package.metadata.cargo-all-features]
        skip_optional_dependencies = true\nmax_combination_size = 2\nnovel = 1
        skip_feature_sets = [['tls', 'base']]",
    );
    super::add_package(&folder, "dep", "");
    assert_eq!(sets(&folder, "--budget all"), ["", "base", "base,tls"]);
    folder
        .run("features")
        .says("but not `max_combination_size`")
        .says("`novel`")
        .says("left out by the rules: dep");
    assert_eq!(sets(&folder, "--include-features dep"), ["", "dep"]);
    assert_eq!(sets(&folder, "--budget all --ignore-other-tools").len(), 10);
}

#[test]
fn a_skipped_package_is_planned_only_by_its_name() {
    let folder = workspace(
        "[workspace.metadata.cargo-fc]\nexclude_packages = ['net-a']",
        "[package.metadata.cargo-all-features]\nskip_package = true",
    );
    folder
        .run("features --workspace")
        .exits(0)
        .says("net-a: left out")
        .says("cli: left out");
    assert_eq!(sets(&folder, "-p cli -p net-*"), ["cli\t", "net-b\t"]);
}

#[test]
fn overrides_for_a_target_and_a_subcommand_are_followed() {
    let folder = package(&format!(
        r#"{ABCD}
        [package.metadata.cargo-fc]
        denylist = ['a']
        exclude_feature_sets = [['b', 'c'], ['b', 'd']]
        subcommands.check.exclude_features = {{ add = ['d'] }}
        [package.metadata.cargo-fc.target]
        'cfg(not(target_os = "macos"))'.exclude_features = {{ add = ['b'] }}
        'cfg(target_os = "macos")'.exclude_feature_sets = {{ remove = [['c', 'b']] }}
        'cfg(all(cross, target_os = "wasi"))' = {{ inherit = false, only_features = ['a'] }}
        'cfg(all())'.subcommands.check.exclude_features = {{ add = ['b', 'c'], remove = ['a'] }}"#
    ));
    for (target, expected) in [
        ("x86_64-unknown-linux-gnu", " c c,d d"),
        ("aarch64-apple-darwin", " b b,c c c,d d"),
        ("wasm32-wasip1 --skip d", " a"),
    ] {
        let flags = format!("--budget all --target {target}");
        assert_eq!(sets(&folder, &flags).join(" "), expected, "{target}");
    }
    let run = folder.run("features -- c").exits(0);
    let run = run.says("2 of 2 values").says("by the rules: b, c, d");
    assert!(!run.stderr.contains("but not"), "{run:?}");
}

#[test]
fn a_package_can_be_left_out_for_one_target() {
    let folder = workspace(
        "[workspace.metadata.fc.target.'cfg(windows)']\nexclude_packages.add = ['net-a']",
        "publish = false",
    );
    let packages = |flags: &str| sets(&folder, &format!("--workspace {flags}")).concat();
    assert_eq!(packages("--target x86_64-pc-windows-gnu"), "cli\tnet-b\t");
    assert_eq!(
        packages("--config build.target='wasm32-wasip1' --ignore-private"),
        "net-a\tnet-b\t"
    );
    let private = folder.run("features --package cli --ignore-private");
    private.exits(2).says("every package is private");
}

#[test]
fn cargo_hack_s_flags_work_or_say_what_to_use() {
    let folder = package(ABCD);
    let harmless = "--no-dev-deps --optional-deps --ignore-unknown-features -F gone --features=";
    assert_eq!(sets(&folder, harmless), sets(&folder, "--seed 0"));
    for (flags, advice) in [
        ("--feature-powerset --depth 2", "`--budget all`"),
        ("--depth=2 -- check", "`--strength N`"),
        ("--rust-version -- check", "cargo +VERSION"),
        ("check --each-feature", "… -- check`"),
        (
            "check --each-feature --all-targets",
            "put it in the command",
        ),
        ("test -vv --bin a -- --nocapture", "`--bin` is cargo's"),
        ("--must-have-and-exclude-feature a", "`--never-together"),
        ("--no-dev-deps check", "put any command after `--`"),
        ("-- check --no-dev-deps", "put it before the `--`"),
        ("-- check --each-feature", "put it before the `--`"),
    ] {
        folder
            .run(&format!("features {flags}"))
            .exits(2)
            .says(advice);
    }
}
