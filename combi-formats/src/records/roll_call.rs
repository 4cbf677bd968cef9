//! Which tests of a binary ran, as `cargo combi test` learns it from the test runner.

use super::line;

/// What the runner did with a test. When runs are merged, the variant that is declared last wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attendance {
    /// A filter left it out, or the run ended before its turn.
    LeftOut,
    /// It has `#[ignore]`, and did not run.
    Ignored,
    /// It ran, whether or not it passed.
    Ran,
}

impl Attendance {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::LeftOut, Self::Ignored, Self::Ran];

    /// Its spelling in records and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeftOut => "left_out",
            Self::Ignored => "ignored",
            Self::Ran => "ran",
        }
    }
}

/// The tests that may call a run-time matrix: all the tests of a binary that uses one, except the
/// rows that the attribute generated.
///
/// A matrix leaves no record unless its test runs, so only this list can show that one was left
/// out.
#[derive(Clone, Debug, PartialEq)]
pub struct RollCall {
    /// The binary's id, as nextest spells it.
    pub binary: String,
    /// Its tests, unless the runner never said which of them ran.
    pub tests: Option<Vec<(String, Attendance)>>,
}

impl RollCall {
    pub(super) fn write(&self, out: &mut String) {
        line::write(out, "x_roll_call", &[&self.binary, &self.tests.is_some()]);
        for (test, attendance) in self.tests.iter().flatten() {
            line::write(out, "x_attendance", &[test, &attendance.name()]);
        }
    }
}
