//! The file that holds a map: a line with its format, and then gzipped JSON.

use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::pool;
use super::snapshot::Snapshot;
use crate::cargo::{self, CargoArguments};
use crate::function::Function;
use crate::terminal::{output, shortened};

const MAGIC: &str = "combi map ";
const FORMAT: &str = "1";

/// Which rows reach which lines, as one or more runs of `tune` measured it.
#[derive(Default, Serialize, Deserialize)]
pub struct CodeMap {
    /// Tuning one function leaves the others with their earlier snapshots.
    pub snapshots: Vec<Snapshot>,
}

impl CodeMap {
    /// Reads a map.
    ///
    /// # Errors
    /// The file is missing, damaged or of another format. The message starts with "it".
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("it does not exist"),
            bytes => bytes.context("it cannot be read")?,
        };
        let rest = bytes
            .strip_prefix(MAGIC.as_bytes())
            .context("it is not a map")?;
        let line_end = memchr::memchr(b'\n', rest).context("it is damaged")?;
        let format = String::from_utf8_lossy(&rest[..line_end]);
        ensure!(
            format == FORMAT,
            "it has format {format:.8}, and this version of combi reads format {FORMAT}"
        );
        let mut json = Vec::new();
        let unpacked = GzDecoder::new(&rest[line_end + 1..]).read_to_end(&mut json);
        unpacked.context("it is damaged")?;
        serde_json::from_slice(&json).context("it is damaged")
    }

    /// The bytes of its file.
    ///
    /// # Errors
    /// Memory has run out.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let header = format!("{MAGIC}{FORMAT}\n").into_bytes();
        let mut packer = GzEncoder::new(header, Compression::default());
        packer.write_all(&serde_json::to_vec(self)?)?;
        Ok(packer.finish()?)
    }
}

/// Where the map is, unless `--map` says.
pub(crate) fn default_path(arguments: &CargoArguments) -> Result<PathBuf> {
    let target = match arguments.path("--target-dir") {
        Some(target) => path::absolute(target)?,
        None => cargo::metadata_for(arguments)?.target_directory.into(),
    };
    Ok(target.join("combi.map"))
}

/// A file that `tune` may write a map to.
pub(crate) struct MapTarget(PathBuf);

impl MapTarget {
    /// Refuses a `chosen` file that holds something else, before any work is done.
    pub(crate) fn new(chosen: Option<&Path>, arguments: &CargoArguments) -> Result<Self> {
        let Some(chosen) = chosen else {
            return default_path(arguments).map(Self);
        };
        let bytes = std::fs::read(chosen).unwrap_or_default();
        let is_map = bytes.iter().zip(MAGIC.bytes()).all(|(&a, b)| a == b);
        ensure!(
            is_map && !chosen.is_dir(),
            "refusing to replace {}, which is not a map; remove it or name another file",
            chosen.display()
        );
        Ok(Self(chosen.to_owned()))
    }

    /// Adds `snapshot` to the map, replacing older data on the same functions. `workspace`, if
    /// given, lists every function that now exists, and the map's data on any other function is
    /// dropped.
    pub(crate) fn update(&self, snapshot: Snapshot, workspace: Option<&[&Function]>) -> Result<()> {
        let mut map = CodeMap::read(&self.0).unwrap_or_default();
        let existing: Option<Vec<_>> =
            workspace.map(|all| all.iter().map(|it| pool::key(it)).collect());
        let stays = |function: &(String, String)| {
            !snapshot
                .pools
                .iter()
                .any(|it| it.functions.contains(function))
                && existing.as_ref().is_none_or(|all| all.contains(function))
        };
        for old in &mut map.snapshots {
            old.pools
                .iter_mut()
                .for_each(|it| it.functions.retain(stays));
            old.pools.retain(|it| !it.functions.is_empty());
        }
        map.snapshots.push(snapshot);
        map.snapshots.retain(|it| !it.pools.is_empty());
        output::save(&self.0, map.to_bytes()?)?;
        output::status(
            "Mapped",
            format!("the rows to their code in {}", shortened(&self.0).display()),
        );
        Ok(())
    }
}
