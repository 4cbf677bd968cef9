//! The table with which `--all` and `--check` end: what each function gained, or would gain.

use combi_formats::text::wording;

use super::choice::Proposal;
use super::subject::TuneSubject;
use super::survey::Survey;

const HEADINGS: [&str; 8] = [
    "Function", "Rows", "Tried", "Regions", "Present", "Tuned", "Pairs", "",
];

pub(super) struct GainsTable {
    lines: Vec<[String; 8]>,
    /// The functions that have no figures, each with the reason.
    others: Vec<(String, String)>,
}

impl GainsTable {
    pub(super) fn new() -> Self {
        Self {
            lines: vec![HEADINGS.map(str::to_owned)],
            others: Vec::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        subject: &TuneSubject<'_>,
        survey: &Survey,
        tuned: &Proposal,
        result: &str,
    ) {
        // Show the plan that the test will run. Without a kept file, a proposal that is no better
        // is not written, so that is the present plan.
        let (mut rows, present) = (&tuned.rows[..], survey.planned_regions.count_ones(..));
        let mut regions = tuned.regions.len();
        if !tuned.is_better() && subject.table.is_none() {
            rows = subject.present_rows();
            regions = present;
        }
        let coverage = subject
            .ordinary
            .space
            .coverage(0, &survey.passed_among(rows));
        if coverage.strength != 2 {
            self.lines[0][6] = "Tuples".to_owned();
        }
        self.lines.push([
            subject.name.clone(),
            rows.len().to_string(),
            survey.findings().len().to_string(),
            survey.reachable().to_string(),
            present.to_string(),
            regions.to_string(),
            wording::percent(coverage.covered, coverage.feasible),
            result.to_owned(),
        ]);
    }

    pub(super) fn add_without_figures(&mut self, name: &str, reason: String) {
        self.others.push((name.to_owned(), reason));
    }

    pub(super) fn render(&self) -> String {
        let width = |column: usize| {
            let cells = self.lines.iter().map(|line| line[column].chars().count());
            cells.max().unwrap_or(0)
        };
        let names = self.others.iter().map(|(name, _)| name.chars().count());
        let name_width = names.fold(width(0), usize::max);
        let mut text = String::new();
        // The headings alone would say nothing.
        let skipped = usize::from(self.lines.len() == 1);
        for [name, figures @ .., result] in &self.lines[skipped..] {
            let mut line = format!("{name:name_width$}");
            for (column, figure) in (1..).zip(figures) {
                line += &format!("  {figure:>0$}", width(column));
            }
            text += format!("{line}  {result}").trim_end();
            text.push('\n');
        }
        for (name, reason) in &self.others {
            text += &format!("{name:name_width$}  {reason}\n");
        }
        text
    }
}
