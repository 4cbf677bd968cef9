//! Which run a report is about, and how old it is.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use indicatif::HumanDuration;

use crate::records::RunRecords;
use crate::terminal::shortened;

pub(super) struct RunInfo {
    /// The directory of its records, from the current one if it lies inside that.
    pub(super) path: PathBuf,
    written: SystemTime,
    /// There is none if the machine that wrote it has a clock ahead of this one's.
    pub(super) age: Option<Duration>,
}

impl RunInfo {
    pub(super) fn of(records: &RunRecords) -> Self {
        Self {
            path: shortened(&records.path).to_owned(),
            written: records.written,
            age: records.written.elapsed().ok(),
        }
    }

    /// When it was last written to, in UTC. A saved report needs this, since the age that it shows
    /// goes out of date.
    pub(super) fn time(&self) -> String {
        humantime::format_rfc3339_seconds(self.written).to_string()
    }
}

impl fmt::Display for RunInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, written ", self.path.display())?;
        match self.age {
            Some(age) => write!(f, "{} ago", HumanDuration(age))?,
            None => write!(f, "by a clock that is ahead")?,
        }
        write!(f, " ({})", self.time())
    }
}
