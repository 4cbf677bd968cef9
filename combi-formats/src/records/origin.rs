//! Which package and target a test belongs to.

use std::fmt::{self, Display};

/// Tells apart tests that have the same path, such as `parse::round_trips` in two packages.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The package's name. It is empty if the test was built without cargo.
    pub package: String,
    /// Where in the package the test is.
    pub target: OriginTarget,
}

/// As much as is known of a test's place in its package.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OriginTarget {
    /// The library's own unit tests.
    #[default]
    Library,
    /// The unit tests of the binary or example with this name.
    Binary(String),
    /// An integration test, whose crate may have the same name as the library.
    IntegrationTest,
    /// The source file of a run-time matrix. Cargo does not tell a running test its target.
    File(String),
}

impl Origin {
    /// Reads what [`Display`] wrote. Any text is some origin, and displays as it was read.
    pub(super) fn read(text: &str) -> Self {
        let (package, target) = match text.split_once(", ") {
            None => (text, OriginTarget::Library),
            Some((package, "test")) => (package, OriginTarget::IntegrationTest),
            Some((package, place)) => match place.strip_prefix("bin ") {
                Some(name) => (package, OriginTarget::Binary(name.to_owned())),
                None => (package, OriginTarget::File(place.to_owned())),
            },
        };
        Self {
            package: package.to_owned(),
            target,
        }
    }
}

/// `codec`, `codec, bin cli`, `codec, test` or `codec, tests/it.rs`, in records and in reports.
impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.package)?;
        match &self.target {
            OriginTarget::Library => Ok(()),
            OriginTarget::Binary(name) => write!(f, ", bin {name}"),
            OriginTarget::IntegrationTest => f.write_str(", test"),
            OriginTarget::File(file) => write!(f, ", {file}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_reads_back_as_it_was_written() {
        for (text, target) in [
            ("codec", OriginTarget::Library),
            ("codec, bin cli", OriginTarget::Binary("cli".to_owned())),
            ("codec, test", OriginTarget::IntegrationTest),
            ("codec, a, b.rs", OriginTarget::File("a, b.rs".to_owned())),
        ] {
            let origin = Origin::read(text);
            assert_eq!((&*origin.package, &origin.target), ("codec", &target));
            assert_eq!(origin.to_string(), text);
        }
    }
}
