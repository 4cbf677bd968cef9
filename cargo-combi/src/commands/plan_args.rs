//! The arguments that steer the planner, and running it with a progress bar and Ctrl-C handling.

use std::num::NonZero;
use std::str::FromStr;
use std::thread;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use combi_core::{
    Algorithm, Budget, Effort, Error, Monitor, Options, ParseOptionError, Plan, Progress, Space,
};
use combi_formats::text::wording;
use indicatif::ProgressBar;

use crate::terminal::{interrupt, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Planning")]
pub(crate) struct PlanArgs {
    /// How many rows: a number, `complete` (as few as cover everything) or `all` [default: complete]
    #[arg(long, value_name = "N")]
    pub(crate) budget: Option<Budget>,
    /// The planning method
    #[arg(long, default_value = "auto", value_parser = choice::<Algorithm>(Algorithm::NAMES))]
    algorithm: Algorithm,
    /// How long to search; `thorough` uses up to 8 cores
    #[arg(long, default_value = "normal", value_parser = choice::<Effort>(Effort::NAMES))]
    effort: Effort,
    /// Another seed gives another plan of about the same coverage
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Cover what the plans of rounds 0 to R-1 missed; give CI's run number, and coverage adds up
    #[arg(long, value_name = "R")]
    round: Option<u64>,
}

/// Lets help and completions list the `names` that `T` parses.
pub(crate) fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = ParseOptionError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

impl PlanArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::new(self.budget.unwrap_or_default());
        options.algorithm = self.algorithm;
        options.effort = self.effort;
        options.seed = self.seed;
        options.round = self.round;
        options
    }
}

/// Plans, with a progress bar if it takes a while. An interrupt gives the best plan so far.
pub(crate) fn plan(space: &Space, options: &Options) -> Result<Plan, Error> {
    let bar = progress::bar(Watcher::STEPS, "");
    let tuples = wording::tuples(space.model().strength());
    let bar = (!bar.is_hidden()).then_some(bar);
    space.plan_with(options, &Watcher { bar, tuples })
}

struct Watcher {
    bar: Option<ProgressBar>,
    tuples: String,
}

impl Watcher {
    const STEPS: u64 = 1000;
    /// The bar appears only after this long, so that it does not flash up for a quick plan.
    const PATIENCE: Duration = Duration::from_millis(250);
}

impl Monitor for Watcher {
    fn progress(&self, progress: Progress) {
        if let Some(bar) = self
            .bar
            .as_ref()
            .filter(|bar| bar.elapsed() > Self::PATIENCE)
        {
            let (rows, missing) = (wording::count(progress.rows, "row"), progress.missing);
            bar.set_position((progress.done * Self::STEPS as f64) as u64);
            bar.set_message(format!("{rows}, {missing} {} missing", self.tuples));
        }
    }

    fn cancelled(&self) -> bool {
        interrupt::is_interrupted()
    }

    fn run_all(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|scope| {
            for first in 0..threads.min(jobs) {
                scope.spawn(move || (first..jobs).step_by(threads).for_each(job));
            }
        });
    }
}
