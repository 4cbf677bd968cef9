//! When a run was last written to, and by whom.

use std::fmt;
use std::str::FromStr;

use super::line::{self, FORMAT, Line, Unreadable};

/// A process, told from later ones with the same id by when it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Process {
    /// Its id.
    pub id: u32,
    /// Its start, in the platform's own unit; 0 where that is unknown.
    pub started: u64,
}

/// The file that marks a directory as a run, and dates it.
///
/// File times would not do, as they do not survive a trip through CI artifacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Nanoseconds since 1970.
    pub written: u64,
    /// The process that wrote last.
    pub writer: Process,
    /// Its parent: cargo, nextest or a shell.
    pub parent: Process,
}

impl Stamp {
    /// The name of its file.
    pub const FILE: &'static str = "run.stamp";
}

/// Always of one length, so that processes can overwrite it in place without ever emptying it.
impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "combi_stamp\t{FORMAT}\nwritten\t{:020}", self.written)?;
        for (role, Process { id, started }) in [("writer", self.writer), ("parent", self.parent)] {
            writeln!(f, "{role}\t{id:010}\t{started:020}")?;
        }
        writeln!(f, "end")
    }
}

impl FromStr for Stamp {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let process = |line: Line<'_>| {
            Ok(Process {
                id: line.parse(0)?,
                started: line.parse(1)?,
            })
        };
        let mut stamp = Self::default();
        for line in line::enclosed(text, "combi_stamp")? {
            match line.keyword() {
                "written" => stamp.written = line.parse(0)?,
                "writer" => stamp.writer = process(line)?,
                "parent" => stamp.parent = process(line)?,
                _ => line.skip()?,
            }
        }
        Ok(stamp)
    }
}
