//! Running rows again before acting on them, so that nothing is decided by chance.
//!
//! Among thousands of rows, some will take a branch that depends on timing, such as the retry after
//! a busy lock. And rows that share a file or a port may fail only because they ran at once.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::slice;

use anyhow::Result;
use combi_core::Row;
use combi_formats::text::wording::count;

use super::choice::Proposal;
use super::subject::TuneSubject;
use super::survey::Survey;
use super::trial::{Bench, RowTrial};
use crate::reach::{Meter, RegionSet};
use crate::terminal::output;

/// Once this many rows have failed again when run alone, and none has passed, the remaining
/// failures are accepted without a re-run.
const FAILURES_TO_CONFIRM: usize = 3;

/// A row is taken to reach the regions that it reaches in most of this many more runs.
const VOTES: usize = 3;

/// `--check` reports a missed region only if the proposed row reaches it in every one of this many
/// more runs. Fewer are made once the time limit has passed.
const PROOFS: usize = 20;

/// Runs failing rows again, alone and with more time, and lets that run count.
pub(super) fn retry_failures(
    subject: &TuneSubject<'_>,
    survey: &mut Survey,
    bench: &Bench<'_>,
) -> Result<()> {
    // A row that has already failed alone gets no second chance, unless it only ran out of time.
    let doubtful = survey
        .failures()
        .filter(|(_, it)| it.has_hung || bench.processes > 1);
    let mut failed: Vec<_> = doubtful
        .map(|(row, it)| (row.clone(), it.has_hung))
        .collect();
    failed.sort_by_key(|(row, _)| !subject.plans(row));

    let (mut meter, patience) = (Meter::new(bench.code)?, subject.patience.lengthened());
    let (mut cleared, mut confirmed, mut really_hangs) = (Vec::new(), 0, false);
    for (row, has_hung) in &failed {
        let is_believed = confirmed >= FAILURES_TO_CONFIRM && cleared.is_empty();
        // It takes minutes to confirm a hang, so one is enough.
        if is_believed || (*has_hung && really_hangs) {
            continue;
        }
        if !cleared.is_empty() && bench.must_stop() && !subject.plans(row) {
            survey.forget_failure(row);
        } else if let Some(trial) = bench.try_row_with(&patience, subject, row, &mut meter)? {
            if let RowTrial::Failed(failure) = &trial {
                confirmed += 1;
                really_hangs |= failure.has_hung;
            } else {
                cleared.push(row);
            }
            survey.record(row, trial, bench.code);
        }
    }
    if let Some(first) = cleared.first() {
        output::warn(format!(
            "{} of `{}` failed or ran out of time at first, but passed alone, such as {}. If rows \
             share a file or a port, give `--processes 1`; if they are slow, raise `--timeout`; \
             otherwise the test is flaky",
            count(cleared.len(), "row"),
            subject.name,
            subject.function().plan.names.row(first)
        ));
    }
    Ok(())
}

/// Proposes rows, ignoring regions that are reached only by chance. With `must_prove`, a region
/// counts as a gain only if it is reached in every re-run, and never by the present plan.
pub(super) fn steady_proposal(
    subject: &TuneSubject<'_>,
    survey: &mut Survey,
    bench: &Bench<'_>,
    fresh: bool,
    must_prove: bool,
) -> Result<Proposal> {
    let mut voted_on = BTreeSet::new();
    // The regions that the present plan has reached in any of the later runs.
    let mut sometimes_planned = RegionSet::new();
    // This ends, because every pass that continues has either dropped a region or re-run a row that
    // had not been re-run before.
    loop {
        let proposal = Proposal::new(subject, survey, fresh)?;
        if !proposal.is_better() && !fresh {
            return Ok(proposal);
        }
        let mut rows = survey.passed_among(&[&proposal.rows, subject.present_rows()].concat());
        rows.retain(|row| voted_on.insert(row.clone()));
        let runs = Reruns::of(&rows, 0..VOTES, subject, bench)?;
        for (_, regions) in runs
            .all()
            .filter(|(row, _)| is_planned_by_all(subject, row))
        {
            sometimes_planned.union_with(regions);
        }
        if runs.correct(subject, survey) {
            continue;
        }
        if !must_prove || !proposal.reaches_more() {
            return Ok(proposal);
        }

        let mut added = survey.passed_among(&proposal.rows);
        let gained = RegionSet::from_iter(proposal.new_regions(survey));
        let gains_of = |row: &Row| {
            let regions = survey.profiles.reached_by(slice::from_ref(row));
            Vec::from_iter(regions.into_iter().filter(|&it| gained.contains(it)))
        };
        added.retain(|row| !gains_of(row).is_empty());
        let mut unsure = Vec::from_iter(gained.intersection(&sometimes_planned));
        for (row, regions) in Reruns::of(&added, VOTES..PROOFS, subject, bench)?.all() {
            unsure.extend(
                gains_of(row)
                    .into_iter()
                    .filter(|&it| !regions.contains(it)),
            );
        }
        if unsure.is_empty() {
            return Ok(proposal);
        }
        unsure.into_iter().for_each(|it| survey.forget_region(it));
    }
}

fn is_planned_by_all(subject: &TuneSubject<'_>, row: &Row) -> bool {
    let mut callers = subject.callers.iter();
    callers.all(|caller| subject.rows_of(caller).contains(row))
}

/// The regions that some rows reached, each time that they ran again and passed.
struct Reruns<'a>(Vec<(&'a Row, Vec<RegionSet>)>);

impl<'a> Reruns<'a> {
    /// Runs each row `times.end` times, or as few as `times.start` if the time limit has passed.
    fn of(
        rows: &'a [Row],
        times: Range<usize>,
        subject: &TuneSubject<'_>,
        bench: &Bench<'_>,
    ) -> Result<Self> {
        let mut runs: Vec<_> = rows.iter().map(|row| (row, Vec::new())).collect();
        for _ in (0..times.end).take_while(|&time| time < times.start || !bench.must_stop()) {
            for (place, regions) in bench.regions_of(subject, rows)? {
                runs[place].1.push(regions);
            }
        }
        Ok(Self(runs))
    }

    fn all(&self) -> impl Iterator<Item = (&Row, &RegionSet)> {
        let rows = self.0.iter();
        rows.flat_map(|(row, runs)| runs.iter().map(move |regions| (*row, regions)))
    }

    /// Corrects the survey wherever most of a row's runs disagree with it, and says whether any did.
    fn correct(&self, subject: &TuneSubject<'_>, survey: &mut Survey) -> bool {
        let (mut missing, mut chance) = (Vec::new(), Vec::new());
        for &(row, ref runs) in &self.0 {
            let first = RegionSet::from_iter(survey.profiles.reached_by(slice::from_ref(row)));
            let mut dissent: HashMap<usize, usize> = HashMap::new();
            for region in runs.iter().flat_map(|run| run.symmetric_difference(&first)) {
                *dissent.entry(region).or_default() += 1;
            }
            for (region, _) in dissent.into_iter().filter(|it| 2 * it.1 > runs.len()) {
                if first.contains(region) {
                    chance.push(region);
                } else {
                    missing.push((row, region));
                }
            }
        }
        for &(row, region) in &missing {
            survey.add_region(row, region, is_planned_by_all(subject, row));
        }
        // Other rows may have reached such a region by chance too, so remove it from every row.
        chance.iter().for_each(|&it| survey.forget_region(it));
        !missing.is_empty() || !chance.is_empty()
    }
}
