//! How long a row may run before it is taken to have hung.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use combi_formats::records::Outcome;

use super::folder::LaunchFolder;
use super::launch::{Launch, Launched};
use crate::terminal::first_line;

pub(super) const FIRST_TIMEOUT: Duration = Duration::from_secs(30);

/// For a row that ran out of time once, and may only have been slow.
const SECOND_TIMEOUT: Duration = Duration::from_secs(180);

/// Once one row has hung, many others are likely to. So the timeout then drops to this multiple of
/// the time of the slowest row that finished.
const SLOWNESS_ALLOWED: u32 = 5;
const LEAST_TIMEOUT: Duration = Duration::from_secs(2);

/// The timeout of a series of launches: the user's, or else one that shrinks once a row has hung.
pub(crate) struct Patience {
    chosen: Option<Duration>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// The time of the slowest launch that did not hang, once there is one.
    slowest: Option<Duration>,
    has_hung: bool,
}

impl Patience {
    pub(crate) fn new(chosen: Option<Duration>) -> Self {
        Self {
            chosen,
            seen: Mutex::default(),
        }
    }

    /// The timeout for a second try: the user's if they chose one, or else `SECOND_TIMEOUT`.
    pub(crate) fn lengthened(&self) -> Self {
        Self::new(self.chosen.or(Some(SECOND_TIMEOUT)))
    }

    /// Runs a launch with its output hidden. If it fails, also says how, in one line.
    pub(crate) fn run(&self, launch: Launch<'_>) -> Result<(Launched, Option<String>)> {
        self.run_in(launch, &mut LaunchFolder::new()?)
    }

    /// The same, in a folder that other launches have used, which is quicker.
    pub(crate) fn run_in(
        &self,
        launch: Launch<'_>,
        folder: &mut LaunchFolder,
    ) -> Result<(Launched, Option<String>)> {
        let timeout = self.timeout();
        let launched = launch.timeout(timeout).hidden(folder)?;
        let mut seen = self.seen();
        if launched.timed_out {
            seen.has_hung = true;
        } else {
            seen.slowest = seen.slowest.max(Some(launched.elapsed));
        }
        let failure = match launched.outcome {
            _ if launched.timed_out => Some(format!(
                "it hangs: no end after {:.1} s, which --timeout can raise",
                timeout.as_secs_f64()
            )),
            Outcome::Crashed => Some("its process crashes".to_owned()),
            outcome => outcome.is_failure().then(|| first_line(&launched.note)),
        };
        Ok((launched, failure))
    }

    fn timeout(&self) -> Duration {
        let seen = self.seen();
        let slowest = seen.slowest.filter(|_| seen.has_hung);
        let learned = slowest.map(|it| (it * SLOWNESS_ALLOWED).clamp(LEAST_TIMEOUT, FIRST_TIMEOUT));
        self.chosen.or(learned).unwrap_or(FIRST_TIMEOUT)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads the value of `--timeout`.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds @ 0.001..=1e6) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give from 0.001 to 1000000 seconds".into()),
    }
}
