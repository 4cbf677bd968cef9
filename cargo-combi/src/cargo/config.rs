//! The few settings of cargo's configuration that combi needs.
//!
//! Stable cargo cannot be asked for a setting, so we read its files. They are read as plain TOML,
//! and only the wanted key is looked at. No other setting can then stop combi, whatever forms a
//! later cargo allows for it. A file that cannot be read is passed over, since cargo itself reports
//! that better as soon as it runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use super::arguments::CargoArguments;

/// Cargo's configuration, as a run of cargo in the current directory sees it.
pub(crate) struct CargoConfig {
    /// Every source of settings. An earlier one overrides a later one.
    layers: Vec<Layer>,
}

struct Layer {
    source: LayerSource,
    /// The directory that its relative paths start from.
    root: PathBuf,
}

enum LayerSource {
    Toml(Table),
    /// Variables such as `CARGO_BUILD_TARGET`, which stands for `build.target`.
    Variables,
}

impl CargoConfig {
    /// The configuration of a run with these arguments, of which each `--config` counts.
    pub(crate) fn load(arguments: &CargoArguments) -> Self {
        let here = env::current_dir().unwrap_or_default();
        Self::load_in(&here, &arguments.values("--config"))
    }

    fn load_in(directory: &Path, overrides: &[String]) -> Self {
        let mut this = Self { layers: Vec::new() };
        for text in overrides.iter().rev() {
            let file = directory.join(text);
            if file.is_file() {
                this.add_file(&file, &[]);
            } else if let Ok(table) = text.parse() {
                this.add(LayerSource::Toml(table), directory);
            }
        }
        this.add(LayerSource::Variables, directory);
        for file in cargo_config2::Walk::new(directory) {
            this.add_file(&file, &[]);
        }
        this
    }

    fn add(&mut self, source: LayerSource, root: &Path) {
        let root = root.to_owned();
        self.layers.push(Layer { source, root });
    }

    /// Adds a file, and then, at a lower priority, the files that it includes. `includers` is the
    /// chain of files that included this one, which is used to stop a cycle of includes.
    fn add_file(&mut self, file: &Path, includers: &[PathBuf]) -> Option<()> {
        let identity = file.canonicalize().ok()?;
        if includers.contains(&identity) {
            return None;
        }
        let table: Table = fs::read_to_string(file).ok()?.parse().ok()?;
        let included = table.get("include").and_then(Value::as_array).cloned();
        let folder = file.parent()?;
        // Paths start from the directory that holds `.cargo`.
        self.add(LayerSource::Toml(table), folder.parent().unwrap_or(folder));

        let includers = [includers, &[identity]].concat();
        for entry in included?.iter().rev() {
            if let Some(path) = entry.get("path").unwrap_or(entry).as_str() {
                self.add_file(&folder.join(path), &includers);
            }
        }
        Some(())
    }

    /// Each value that is given for `key`, from the highest priority down, with the directory that
    /// its relative paths start from.
    fn values(&self, key: &[&str]) -> impl Iterator<Item = (Value, &Path)> {
        self.layers.iter().filter_map(move |layer| {
            let value = match &layer.source {
                LayerSource::Toml(table) => {
                    let section = table.get(key[0])?;
                    let found = key[1..].iter().try_fold(section, |at, name| at.get(name));
                    found?.clone()
                }
                LayerSource::Variables => {
                    let name = key.join("_").replace('-', "_").to_uppercase();
                    Value::String(env::var(format!("CARGO_{name}")).ok()?)
                }
            };
            Some((value, layer.root.as_path()))
        })
    }

    /// A variable as the compiler and the tests see it. Cargo gives them its `[env]` table, which
    /// this program does not inherit.
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        let field = |field| self.values(&["env", name, field]).next();
        let is_set = |flag| field(flag).is_some_and(|(value, _)| value.as_bool() == Some(true));
        let inherited = env::var_os(name);
        if inherited.is_some() && !is_set("force") {
            return inherited;
        }
        let (value, root) = field("value").or_else(|| self.values(&["env", name]).next())?;
        if is_set("relative") {
            return Some(root.join(value.as_str()?).into());
        }
        Some(value.as_str()?.into())
    }

    /// The program through which cargo starts the compiler, such as sccache.
    pub(crate) fn rustc_wrapper(&self) -> Option<PathBuf> {
        self.program("RUSTC_WRAPPER", "rustc-wrapper")
    }

    pub(super) fn rustc(&self) -> PathBuf {
        self.program("RUSTC", "rustc").unwrap_or("rustc".into())
    }

    /// The program that `variable` names, or else `build.KEY`. An empty name means none.
    fn program(&self, variable: &str, key: &str) -> Option<PathBuf> {
        let (name, root): (PathBuf, PathBuf) = match env::var_os(variable) {
            Some(name) => (name.into(), env::current_dir().ok()?),
            None => {
                let (value, root) = self.values(&["build", key]).next()?;
                (value.as_str()?.into(), root.to_owned())
            }
        };
        match name.components().count() {
            0 => None,
            // A bare name is looked up in `PATH`.
            1 => Some(name),
            _ => Some(root.join(name)),
        }
    }

    /// The targets that cargo builds for when it is given no `--target`.
    pub(super) fn build_targets(&self) -> Vec<String> {
        self.list(&["build", "target"], |text| vec![text.to_owned()])
    }

    /// The words that an alias stands for.
    pub(crate) fn alias(&self, name: &str) -> Option<Vec<String>> {
        let split = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let words = self.list(&["alias", name], split);
        (!words.is_empty()).then_some(words)
    }

    /// Reads a setting that may be a string or a list. A string replaces the values of lower
    /// priority, and `split` turns it into a list. Lists are joined, with the lowest priority
    /// first.
    fn list(&self, key: &[&str], split: fn(&str) -> Vec<String>) -> Vec<String> {
        let mut list = Vec::new();
        for (value, _) in self.values(key) {
            match value {
                Value::String(text) if list.is_empty() => return split(&text),
                Value::Array(items) => {
                    let items = items.iter().filter_map(Value::as_str);
                    list.splice(0..0, items.map(str::to_owned));
                }
                _ => {}
            }
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn folder(files: &[(&str, &str)]) -> TempDir {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn settings_that_are_not_asked_for_may_have_any_form() {
        let text = "\u{feff}[build]\r\njobs = 'default'\r\nnovel = [1]\r\n[net]\r\noffline = 7\r\n\
                    [env]\r\nOTHER = 3\r\nCOMBI_PROBE = 'found'";
        let folder = folder(&[(".cargo/config.toml", text)]);
        let config = CargoConfig::load_in(folder.path(), &[]);
        assert_eq!(config.variable("COMBI_PROBE"), Some("found".into()));
        assert_eq!(config.variable("COMBI_ABSENT"), None);
    }

    #[test]
    fn arguments_override_near_files_and_those_their_includes_and_far_files() {
        let folder = folder(&[
            (".cargo/config.toml", "[alias]\nA='far'\nB='far'\nE='far'"),
            (
                "in/.cargo/config.toml",
                "include = ['one.toml', { path = 'two.toml' }]\nalias.A = 'near'",
            ),
            ("in/.cargo/one.toml", "[alias]\nA='one'\nB='one'\nC='one'"),
            (
                "in/.cargo/two.toml",
                "include=['config.toml']\nalias.C='two'",
            ),
            ("in/extra.toml", "alias.D = 'file'"),
        ]);
        let words = |overrides: &[&str]| {
            let overrides: Vec<String> = overrides.iter().map(|it| it.to_string()).collect();
            let config = CargoConfig::load_in(&folder.path().join("in"), &overrides);
            let alias = |name| config.alias(name).unwrap_or_default().concat();
            ["A", "B", "C", "D", "E"].map(alias).join(" ")
        };
        assert_eq!(words(&[]), "near one two  far");
        assert_eq!(
            words(&["alias.A='x'", "alias.D='x'", "extra.toml"]),
            "x one two file far"
        );
    }

    #[test]
    fn paths_start_beside_the_cargo_folder() {
        let text = "build.probe = 'tools/wrap'\nbuild.bare = 'sccache'\nbuild.none = ''\n\
                    env.COMBI_PROBE = { value = 'runs', relative = true }";
        let folder = folder(&[(".cargo/config.toml", text)]);
        let config = CargoConfig::load_in(&folder.path().join("member"), &[]);
        let program = |key| config.program("COMBI_ABSENT", key);
        assert_eq!(program("probe"), Some(folder.path().join("tools/wrap")));
        assert_eq!(program("bare"), Some("sccache".into()));
        assert_eq!(program("none"), None);
        let runs = folder.path().join("runs");
        assert_eq!(config.variable("COMBI_PROBE"), Some(runs.into()));
    }
}
