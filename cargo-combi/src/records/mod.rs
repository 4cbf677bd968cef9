//! Finding a run's records, and reading them. A damaged file is an error that names it.

mod location;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use combi_formats::records::store;
use combi_formats::records::{Journal, Manifest, Outcome, RowKey, Stamp, Unreadable};

use crate::cargo::CargoArguments;
pub(crate) use location::destination;

/// The directory of runs, and the latest run in it of the workspace that cargo would take, given
/// these arguments. Other workspaces may share the directory.
pub(crate) fn latest(arguments: &CargoArguments) -> Result<(PathBuf, Option<RunRecords>)> {
    let (directory, workspace) = location::locate(arguments)?;
    let is_foreign = |run: &Path| {
        workspace
            .as_ref()
            .is_some_and(|it| location::is_foreign(run, it))
    };
    let run = RunRecords::latest_where(&directory, |run| !is_foreign(run))?;
    Ok((directory, run))
}

/// The files of one run. A *manifest* holds plans, and a *journal* holds the outcomes that one
/// process recorded.
pub(crate) struct RunRecords {
    /// The run's own directory.
    pub(crate) path: PathBuf,
    pub(crate) written: SystemTime,
    pub(crate) manifests: Vec<(PathBuf, Manifest)>,
    pub(crate) journals: Vec<(PathBuf, Journal)>,
}

impl RunRecords {
    /// The run in a `COMBI_DIR` that was written to last. A run's own directory will do too.
    pub(crate) fn latest(directory: &Path) -> Result<Option<Self>> {
        Self::latest_where(directory, |_| true)
    }

    fn latest_where(directory: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Option<Self>> {
        let mut runs = match store::runs_in(directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            runs => runs.with_context(|| format!("cannot read {}", directory.display()))?,
        };
        if directory.join(Stamp::FILE).exists() {
            runs.push(directory.to_owned());
        }
        let mut dated = Vec::new();
        for run in runs {
            let stamp = run.join(Stamp::FILE);
            if stamp.exists() || !files(&run, Journal::EXTENSION)?.is_empty() {
                dated.push((written(&run), run));
            }
        }
        dated.sort_unstable();
        let latest = dated.into_iter().rfind(|(_, run)| is_wanted(run));
        latest.map(|(_, run)| Self::read(&run)).transpose()
    }

    pub(crate) fn read(run: &Path) -> Result<Self> {
        read::<Stamp>(&run.join(Stamp::FILE))?;
        let mut records = Self {
            path: run.to_owned(),
            written: written(run),
            manifests: read_all(run, Manifest::EXTENSION)?,
            journals: read_all(run, Journal::EXTENSION)?,
        };
        for name in records.journals.iter().flat_map(|(_, it)| &it.manifests) {
            ensure!(
                records.manifest(name).is_some(),
                "the record {} is missing",
                run.join(name).display()
            );
        }
        records.apply_verdicts();
        Ok(records)
    }

    /// Applies the test runner's verdicts. If it passed a test whose row was recorded as failed or
    /// crashed, the row becomes `Unconfirmed`. An unfinished journal that the verdicts excuse
    /// counts as closed.
    fn apply_verdicts(&mut self) {
        let journals = || self.journals.iter().map(|(_, journal)| journal);
        let overruled: HashSet<RowKey> = journals().flat_map(|it| it.overruled.clone()).collect();
        let excused: Vec<String> = journals().flat_map(|it| it.excused.clone()).collect();
        for (file, journal) in &mut self.journals {
            journal.closed |= excused.iter().any(|name| file.ends_with(name));
            for row in journal
                .rows
                .iter_mut()
                .filter(|row| overruled.contains(&row.key))
            {
                row.note = match row.outcome {
                    Outcome::Crashed => "its test passed, but the row never ended".to_owned(),
                    _ => format!("its test passed, but the row failed: {}", row.note),
                };
                row.outcome = Outcome::Unconfirmed;
            }
        }
    }

    /// Signs that this is not the run that the user made last.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let directory = self.path.parent().unwrap_or(&self.path);
        let unrecorded = store::last_unrecorded(directory).filter(|&it| it > self.written);
        let gap = |_| {
            format!(
                "a later run could not write its records to {}",
                directory.display()
            )
        };
        unrecorded.into_iter().map(gap).collect()
    }

    /// All the manifests of the processes whose journals refer to the manifest in `file`.
    pub(crate) fn beside(&self, file: &Path) -> impl Iterator<Item = &Manifest> {
        let needs = self.journals.iter().map(|(_, journal)| &journal.manifests);
        let sharing = needs.filter(move |names| names.iter().any(|name| file.ends_with(name)));
        sharing.flatten().filter_map(|name| self.manifest(name))
    }

    /// The manifest with this file name.
    pub(crate) fn manifest(&self, name: &str) -> Option<&Manifest> {
        let found = self
            .manifests
            .binary_search_by_key(&Some(name.as_ref()), |(path, _)| path.file_name());
        Some(&self.manifests[found.ok()?].1)
    }
}

/// When a run was last written to, according to its stamp file. If the stamp is damaged, its
/// modification time is used. The damage is then reported while that run is the latest, and stops
/// mattering once there is a newer run.
fn written(run: &Path) -> SystemTime {
    let path = run.join(Stamp::FILE);
    match read::<Stamp>(&path) {
        Ok(stamp) => UNIX_EPOCH + Duration::from_nanos(stamp.written),
        Err(_) => {
            let file = fs::metadata(path).or_else(|_| fs::metadata(run));
            file.and_then(|file| file.modified())
                .unwrap_or_else(|_| SystemTime::now())
        }
    }
}

fn read_all<T: FromStr<Err = Unreadable>>(
    run: &Path,
    extension: &str,
) -> Result<Vec<(PathBuf, T)>> {
    let paths = files(run, extension)?.into_iter();
    paths
        .map(|path| read(&path).map(|record| (path, record)))
        .collect()
}

fn read<T: FromStr<Err = Unreadable>>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).with_context(|| unreadable(path))?;
    text.parse().with_context(|| unreadable(path))
}

pub(crate) fn unreadable(path: &Path) -> String {
    format!("the record {} is damaged or unreadable", path.display())
}

/// The files with this extension, in order.
fn files(run: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(run).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read {}", run.display()))?;
    paths.retain(|path| path.extension().is_some_and(|other| other == extension));
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}
