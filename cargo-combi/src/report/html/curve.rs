//! A chart of how coverage grows with each row.

use combi_core::Row;
use combi_formats::coverage::CoverageReport;
use combi_formats::records::{Outcome, RowKind};
use combi_formats::text::wording;
use maud::{Markup, html};

/// The plot's area. The axes' labels lie outside it.
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 200.0;

pub(super) fn figure(coverage: &CoverageReport) -> Markup {
    let whole = coverage.scopes()[0].passed;
    let rows = coverage.outcomes().len();
    if rows == 0 {
        return html! {};
    }
    let planned = curve(coverage, |_| true);
    let x = |row: usize| WIDTH * row as f64 / rows as f64;
    let y = |share: f64| HEIGHT * (1.0 - share);
    let points = |curve: &[u64]| -> String {
        let point = |(row, &covered): (usize, &u64)| {
            format!(
                " {:.1},{:.1}",
                x(row + 1),
                y(covered as f64 / whole.feasible as f64)
            )
        };
        format!(
            "0,{HEIGHT}{}",
            curve.iter().enumerate().map(point).collect::<String>()
        )
    };
    let caption = format!(
        "Share of {} after each row",
        wording::tuples(whole.strength)
    );
    html! {
        figure {
            figcaption { (caption) }
            svg role="img" aria-label=(caption) width="400" height="245" viewBox="-45 -10 400 245" {
                @for percent in [0, 25, 50, 75, 100] {
                    @let level = y(f64::from(percent) / 100.0);
                    line.grid x1="0" x2=(WIDTH) y1=(level) y2=(level) {}
                    text.end x="-6" y=(level) { (percent) "%" }
                }
                @for row in (0..=rows).step_by(tick_step(rows)) {
                    text.middle x=(format!("{:.1}", x(row))) y=(HEIGHT + 12.0) { (row) }
                }
                text.middle x=(WIDTH / 2.0) y=(HEIGHT + 27.0) { "rows" }
                polyline.planned points=(points(&planned)) {}
                polyline.passed points=(points(&curve(coverage, |it| it == Outcome::Passed))) {}
            }
            p.legend { span { i.passed {} "passed" } " " span { i.planned {} "planned" } }
        }
    }
}

/// For each row, how many tuples are covered by it and the rows before it. Only rows whose outcome
/// `counts` accepts add to the number.
fn curve(coverage: &CoverageReport, counts: impl Fn(Outcome) -> bool) -> Vec<u64> {
    let plan = coverage.plan();
    let is_ordinary = |row: &Row| plan.expectations.kind(row) == RowKind::Ordinary;
    let counted = coverage.rows_where(&counts).into_iter();
    let ordinary: Vec<Row> = counted.filter(is_ordinary).collect();
    let mut steps = coverage.space().curve(0, &ordinary).into_iter();
    let (mut by_ordinary, mut by_marked, mut marked) = (0, 0, Vec::new());
    let mut curve = Vec::new();
    for (row, &outcome) in plan.rows.iter().zip(coverage.outcomes()) {
        if counts(outcome) && !is_ordinary(row) {
            // A row with a `#[should_panic]` or `#[ignore]` value covers only tuples that no
            // ordinary row can hold. So the two counts never overlap, and can be added.
            marked.push(row.clone());
            by_marked = coverage.earned(0, &marked).covered;
        } else if counts(outcome) {
            by_ordinary = steps.next().unwrap_or(by_ordinary);
        }
        curve.push(by_ordinary + by_marked);
    }
    curve
}

/// A round number that gives an axis of this length at most seven ticks.
fn tick_step(length: usize) -> usize {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.find(|step| length / step < 7).unwrap_or(1)
}
