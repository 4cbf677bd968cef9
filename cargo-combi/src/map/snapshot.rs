//! The source as one `tune` saw it, with the rows that reached each part of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use combi_formats::records::fingerprint;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::changes::{self, ChangeKind, SourceChange};
use super::outline::{self, Lines, OutlinedItem};
use super::pool::MappedPool;
use crate::reach::{InstrumentedBuild, MeasuredCode, Reach};
use crate::tables::relative_path;
use crate::terminal::output;

/// What one `tune` measured. Its regions are numbered in the order of its files and their items.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// Seconds since 1970.
    written: u64,
    /// The source folders that were scanned. A file that appears in one later counts as new code.
    /// All paths are relative to the workspace's root.
    folders: BTreeSet<String>,
    files: Vec<MappedFile>,
    /// One for each function that was measured.
    pub pools: Vec<MappedPool>,
}

#[derive(Serialize, Deserialize)]
struct MappedFile {
    path: String,
    /// A hash of its text, which saves parsing a file that has not changed.
    fingerprint: String,
    items: Vec<OutlinedItem>,
}

impl MappedFile {
    /// How many regions it has.
    fn regions(&self) -> usize {
        self.items.iter().map(|item| item.regions.len()).sum()
    }
}

/// A snapshot whose source has been read, and whose rows have yet to run.
pub(crate) struct SnapshotDraft {
    snapshot: Snapshot,
    /// For each of its regions, the index in [`MeasuredCode::regions`].
    measured: Vec<usize>,
}

impl SnapshotDraft {
    /// Reads the source of `build`. Call this right after building, so that the user has no time to
    /// edit the source.
    pub(crate) fn new(build: &InstrumentedBuild, code: &MeasuredCode) -> Self {
        let root = output::target(&build.workspace_root);
        let relative = |path: &Path| relative_path(&root, &output::target(path));
        let folders: BTreeSet<String> = build.source_folders().map(relative).collect();

        let mut regions: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        regions.extend(rust_files(&root, &folders).map(|path| (path, Vec::new())));
        let local_path = |file: &PathBuf| build.is_local(file).then(|| relative(file));
        let paths: Vec<_> = code
            .functions
            .iter()
            .map(|it| local_path(&it.file))
            .collect();
        for (index, region) in code.regions.iter().enumerate() {
            if let Some(path) = &paths[region.function] {
                regions.entry(path.clone()).or_default().push(index);
            }
        }

        let (mut files, mut measured) = (Vec::new(), Vec::new());
        for (path, mut regions) in regions {
            let text = fs::read_to_string(root.join(&path)).unwrap_or_default();
            let mut items = outline::of(&text).unwrap_or_default();
            regions.sort_by_key(|&it| *code.regions[it].lines.start());
            for item in &mut items {
                let extent = item.extent();
                let starts_before =
                    |line| move |it: &usize| *code.regions[*it].lines.start() < line;
                let first = regions.partition_point(starts_before(*extent.start()));
                let end = regions.partition_point(starts_before(extent.end() + 1));
                for &region in &regions[first..end] {
                    if let Some(lines) = item.share_of(&code.regions[region].lines) {
                        item.regions.push(lines);
                        measured.push(region);
                    }
                }
            }
            let fingerprint = fingerprint(&[&text]);
            files.push(MappedFile {
                path,
                fingerprint,
                items,
            });
        }
        let snapshot = Snapshot {
            written: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            folders,
            files,
            pools: Vec::new(),
        };
        Self { snapshot, measured }
    }

    pub(crate) fn finish(mut self, reaches: &[Reach<'_>]) -> Snapshot {
        let pools = reaches
            .iter()
            .map(|reach| MappedPool::new(reach, &self.measured));
        self.snapshot.pools = pools.collect();
        self.snapshot
    }
}

impl Snapshot {
    pub(crate) fn written(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.written)
    }

    /// Every place where the workspace at `root` now differs.
    pub(crate) fn changes(&self, root: &Path) -> Vec<SourceChange> {
        let mut new_files: BTreeSet<String> = rust_files(root, &self.folders).collect();
        let (mut changes, mut first_region) = (Vec::new(), 0);
        for file in &self.files {
            new_files.remove(&file.path);
            // A file that is gone is like an empty one.
            let text = fs::read_to_string(root.join(&file.path)).unwrap_or_default();
            if fingerprint(&[&text]) != file.fingerprint {
                changes.extend(compare(&file.path, &file.items, &text, first_region));
            }
            first_region += file.regions();
        }
        for path in new_files {
            let text = fs::read_to_string(root.join(&path)).unwrap_or_default();
            changes.extend(compare(&path, &[], &text, 0));
        }
        changes
    }

    /// All the regions of each file that holds one of `regions`.
    pub fn regions_near(&self, regions: &[usize]) -> Vec<usize> {
        let (mut near, mut first) = (Vec::new(), 0);
        for file in &self.files {
            let own = first..first + file.regions();
            first = own.end;
            if regions.iter().any(|region| own.contains(region)) {
                near.extend(own);
            }
        }
        near
    }

    /// The regions that an edit on these `lines` of the file at `path` would touch, and all the
    /// regions of the function that they are in.
    pub fn regions_of_edit(
        &self,
        path: &str,
        lines: RangeInclusive<usize>,
    ) -> Option<[Vec<usize>; 2]> {
        let mut first = 0;
        for file in &self.files {
            for item in &file.items {
                if let Some(lines) = item.share_of(&lines).filter(|_| file.path == path) {
                    let pieces = item
                        .pieces
                        .iter()
                        .map(|it| it.1)
                        .filter(|it| it.overlap(lines));
                    let edited = pieces.fold(lines, |a, b| Lines(a.0.min(b.0), a.1.max(b.1)));
                    let touched = changes::regions_at(item, edited)
                        .into_iter()
                        .map(|it| first + it);
                    return Some([
                        touched.collect(),
                        (first..first + item.regions.len()).collect(),
                    ]);
                }
                first += item.regions.len();
            }
        }
        None
    }
}

fn compare(path: &str, old: &[OutlinedItem], text: &str, first_region: usize) -> Vec<SourceChange> {
    match outline::of(text) {
        Ok(new) => changes::between(path, old, &new, first_region),
        Err(error) => vec![SourceChange {
            file: path.to_owned(),
            line: error.span().start().line,
            item: "the file does not parse".to_owned(),
            kind: ChangeKind::Unplaced,
            is_in_test: false,
            regions: Vec::new(),
        }],
    }
}

/// The Rust files in `folders`, but for those in hidden folders and in cargo's target directories.
fn rust_files(root: &Path, folders: &BTreeSet<String>) -> impl Iterator<Item = String> {
    let is_source = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_built = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(is_hidden || is_built)
    };
    let root = output::target(root);
    let entries = folders
        .iter()
        .map(|folder| WalkDir::new(output::target(&root.join(folder))));
    let entries = entries.flat_map(|walk| walk.into_iter().filter_entry(is_source).flatten());
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    let paths: Vec<_> = files
        .map(|entry| relative_path(&root, &output::target(entry.path())))
        .collect();
    paths.into_iter()
}
