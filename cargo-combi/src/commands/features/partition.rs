//! Sharing the sets out among several jobs.

use std::fmt;
use std::str::FromStr;

/// The `part`th of `parts` shares, counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    part: usize,
    parts: usize,
}

impl Partition {
    /// Whether the set at `index` among all is in this part. Sets are dealt in turn, so that each
    /// part gets its share of the large ones.
    pub(super) fn holds(self, index: usize) -> bool {
        index % self.parts == self.part - 1
    }
}

impl FromStr for Partition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .map(|(part, parts)| (part.parse(), parts.parse()));
        match numbers {
            Some((Ok(part), Ok(parts))) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            _ => Err("expected M/N with M from 1 to N, such as 1/4"),
        }
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part {} of {}", self.part, self.parts)
    }
}
