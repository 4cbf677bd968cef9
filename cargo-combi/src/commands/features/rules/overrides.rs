//! Applying cargo-feature-combinations' overrides for a target or a subcommand.
//!
//! That tool reads its table in four layers, of which each overrides those before it:
//!
//! 1. the table itself;
//! 2. `subcommands.NAME`;
//! 3. every `target.'cfg(…)'` that matches;
//! 4. `subcommands.NAME` within each of those.
//!
//! An array replaces the list that a layer inherits, and `{ add = […], remove = […] }` edits it.
//! With `inherit = false`, a layer starts from nothing.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};
use cargo_metadata::cargo_platform::Platform;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cargo::{CargoArguments, TargetPlatform};

/// Keys that the tool has renamed. It adds what they list to the key of the new name.
const OLDER_NAMES: [(&str, &str); 3] = [
    ("denylist", "exclude_features"),
    ("skip_feature_sets", "exclude_feature_sets"),
    ("exact_combinations", "include_feature_sets"),
];

/// What decides which overrides apply: the command that will run, and its targets.
pub(crate) struct RunContext<'a> {
    /// The subcommand as it was typed, and then what each alias stands for.
    subcommands: Vec<String>,
    arguments: &'a CargoArguments,
    platforms: OnceCell<Vec<TargetPlatform>>,
}

/// What a layer does to a list.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ListEdit {
    r#override: Option<Vec<Value>>,
    add: Vec<Value>,
    remove: Vec<Value>,
}

impl<'a> RunContext<'a> {
    pub(crate) fn new(subcommands: Vec<String>, arguments: &'a CargoArguments) -> Self {
        Self {
            subcommands,
            arguments,
            platforms: OnceCell::new(),
        }
    }

    /// The keys of `table` with the overrides applied. Each list in the result is a plain array.
    pub(super) fn resolve(&self, table: &Value) -> Result<Value> {
        let mut for_targets = Vec::new();
        for (condition, section) in table["target"].as_object().into_iter().flatten() {
            if self.matches(condition)? {
                for_targets.push(section);
            }
        }
        let layers = [
            vec![table],
            self.for_subcommand(&[table]),
            for_targets.clone(),
            self.for_subcommand(&for_targets),
        ];
        let mut resolved = Map::new();
        for sections in layers {
            apply(&sections, &mut resolved)?;
        }
        Ok(Value::Object(resolved))
    }

    fn for_subcommand<'t>(&self, tables: &[&'t Value]) -> Vec<&'t Value> {
        let section = |table: &&'t Value| {
            let mut names = self.subcommands.iter();
            names.find_map(|name| table["subcommands"].get(name))
        };
        tables.iter().filter_map(section).collect()
    }

    /// Whether a condition such as `cfg(unix)` holds for any target that the command builds for.
    fn matches(&self, condition: &str) -> Result<bool> {
        let parsed = condition.parse::<Platform>();
        let parsed = parsed.with_context(|| format!("cannot read the target `{condition}`"))?;
        // rustc is asked only once a table needs it.
        if self.platforms.get().is_none() {
            let _ = self.platforms.set(TargetPlatform::all_of(self.arguments)?);
        }
        Ok(self.platforms.get().into_iter().flatten().any(|platform| {
            let mut cfg = platform.cfg.clone();
            // The tool adds this condition to rustc's.
            if !platform.is_host {
                cfg.extend("cross".parse());
            }
            parsed.matches(&platform.triple, &cfg)
        }))
    }
}

/// Applies one layer. Its sections have no order, so their edits to a list are joined first.
fn apply(sections: &[&Value], resolved: &mut Map<String, Value>) -> Result<()> {
    if sections.iter().any(|section| section["inherit"] == false) {
        resolved.clear();
    }
    let mut edits: Vec<(&str, ListEdit)> = Vec::new();
    for (key, value) in sections.iter().filter_map(|it| it.as_object()).flatten() {
        if ["target", "subcommands", "inherit"].contains(&key.as_str()) {
            continue;
        }
        let Some(mut edit) = ListEdit::read(value) else {
            resolved.insert(key.clone(), value.clone());
            continue;
        };
        let mut key = key.as_str();
        if let Some((_, newer)) = OLDER_NAMES.iter().find(|(older, _)| *older == key) {
            key = newer;
            edit.add.extend(edit.r#override.take().unwrap_or_default());
        }
        match edits.iter_mut().find(|(known, _)| *known == key) {
            Some((_, joined)) => joined.join(edit, key)?,
            None => edits.push((key, edit)),
        }
    }
    for (key, edit) in edits {
        let inherited = resolved.get(key).and_then(Value::as_array).cloned();
        let mut list = edit.r#override.or(inherited).unwrap_or_default();
        list.retain(|item| !edit.remove.iter().any(|it| is_same_set(it, item)));
        list.extend(edit.add);
        resolved.insert(key.to_owned(), Value::Array(list));
    }
    Ok(())
}

impl ListEdit {
    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Array(list) => Some(Self {
                r#override: Some(list.clone()),
                ..Self::default()
            }),
            other => Self::deserialize(other).ok(),
        }
    }

    fn join(&mut self, other: Self, key: &str) -> Result<()> {
        if let (Some(one), Some(another)) = (&self.r#override, &other.r#override) {
            ensure!(
                is_same_set(&one.clone().into(), &another.clone().into()),
                "two sections that match this target replace `{key}` with different lists; \
                 write `{key} = {{ add = […] }}` in them"
            );
        }
        self.r#override = self.r#override.take().or(other.r#override);
        self.add.extend(other.add);
        self.remove.extend(other.remove);
        Ok(())
    }
}

/// Whether two names are equal, or two lists have the same items in any order.
fn is_same_set(one: &Value, another: &Value) -> bool {
    let (Value::Array(one), Value::Array(another)) = (one, another) else {
        return one == another;
    };
    let holds_all = |outer: &[Value], inner: &[Value]| {
        let holds = |item| outer.iter().any(|it| is_same_set(it, item));
        inner.iter().all(holds)
    };
    holds_all(one, another) && holds_all(another, one)
}
