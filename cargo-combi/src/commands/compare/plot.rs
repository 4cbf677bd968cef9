//! Draws the results of `compare` as SVG box plots: a panel for each budget, and in it a box for
//! each algorithm.

use combi_core::{Algorithm, Budget};
use combi_formats::text::wording;
use maud::{Markup, html};

use super::study::{Measurement, Study, title};

const PANELS_ACROSS: usize = 3;
const PANEL_WIDTH: usize = 250;
const GAP: usize = 44;
const LABELS_WIDTH: usize = 100;
const LANE_HEIGHT: usize = 26;
const HEADER_HEIGHT: usize = 84;
/// Room for one panel's axis and the next one's title.
const AXIS_HEIGHT: usize = 72;

pub(super) fn render(name: &str, study: &Study) -> String {
    let across = study.budgets.len().min(PANELS_ACROSS);
    let pitch = study.entries.len() * LANE_HEIGHT + AXIS_HEIGHT;
    let width = LABELS_WIDTH + across.max(2) * (PANEL_WIDTH + GAP);
    let height = HEADER_HEIGHT + study.budgets.len().div_ceil(across) * pitch - LANE_HEIGHT;
    let heading = format!(
        "{}: {}",
        wording::quoted(name).trim_matches('`'),
        study.extent()
    );
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="12" fill="#1f2328" {
            title { (heading) }
            rect width="100%" height="100%" fill="white" {}
            text x="12" y="24" font-size="15" font-weight="bold" { (heading) }
            text x="12" y="43" fill="#59636e" {
                "A box spans the middle half of the runs, its bar is the median, and whiskers reach the extremes."
            }
            @for budget in 0..study.budgets.len() {
                @let left = LABELS_WIDTH + budget % across * (PANEL_WIDTH + GAP);
                @let top = HEADER_HEIGHT + budget / across * pitch;
                g transform={ "translate(" (left) " " (top) ")" } { (panel(study, budget, budget % across == 0)) }
            }
        }
    };
    svg.into_string() + "\n"
}

fn panel(study: &Study, budget: usize, is_labelled: bool) -> Markup {
    let (figure, caption): (fn(&Measurement) -> f64, _) = match study.budgets[budget] {
        Budget::Rows(_) => (
            |run| 100.0 * run.coverage.covered as f64 / run.coverage.feasible as f64,
            format!(
                "% of {} covered (more is better)",
                wording::tuples(study.whole.strength)
            ),
        ),
        Budget::Complete | Budget::All => {
            (|run| run.rows as f64, "rows (fewer is better)".to_owned())
        }
    };
    let spread = |runs: &[Measurement]| five_numbers(runs.iter().map(figure).collect());
    let spreads: Vec<_> = study
        .entries
        .iter()
        .map(|it| spread(&it.runs[budget]))
        .collect();
    let is_percent = matches!(study.budgets[budget], Budget::Rows(_));
    let axis = PlotAxis::around(&spreads, if is_percent { 0.001 } else { 1.0 });
    let height = spreads.len() * LANE_HEIGHT;
    html! {
        text x=(PANEL_WIDTH / 2) y="-10" text-anchor="middle" font-weight="bold" { (title(study.budgets[budget])) }
        rect x="-8" width=(PANEL_WIDTH + 16) height=(height) fill="#f6f8fa" {}
        @for tick in axis.ticks() {
            path d={ "M" (axis.place(tick)) " 0v" (height) } stroke="#d1d9e0" {}
            text x=(axis.place(tick)) y=(height + 15) text-anchor="middle" font-size="11" { (axis.label(tick)) }
        }
        text x=(PANEL_WIDTH / 2) y=(height + 33) text-anchor="middle" fill="#59636e" { (caption) }
        @for (lane, (entry, spread)) in study.entries.iter().zip(&spreads).enumerate() {
            g transform={ "translate(0 " (lane * LANE_HEIGHT + LANE_HEIGHT / 2) ")" } {
                @if is_labelled {
                    text x="-16" y="4" text-anchor="end" { (entry.algorithm) }
                }
                @match spread {
                    Some(numbers) => (whiskered_box(numbers.map(|it| axis.place(it)), entry.algorithm)),
                    None => text y="4" fill="#59636e" { "no plan" },
                }
            }
        }
    }
}

fn whiskered_box([least, lower, median, upper, most]: [f64; 5], algorithm: Algorithm) -> Markup {
    let (stroke, fill) = match algorithm {
        Algorithm::Auto => ("#953800", "#ffd8b5"),
        _ => ("#0550ae", "#b6e3ff"),
    };
    html! {
        g stroke=(stroke) fill=(fill) {
            path d=(format!("M{least} -4v8m0 -4H{most}m0 -4v8")) fill="none" {}
            path d=(format!("M{lower} -8H{upper}v16H{lower}z")) {}
            path d=(format!("M{median} -8v16")) stroke-width="2.5" {}
        }
    }
}

/// The least figure, the three quartiles and the greatest, if there are any figures.
fn five_numbers(mut figures: Vec<f64>) -> Option<[f64; 5]> {
    figures.sort_by(f64::total_cmp);
    let last = figures.len().checked_sub(1)?;
    Some([0.0, 0.25, 0.5, 0.75, 1.0].map(|quantile| {
        let rank = quantile * last as f64;
        let (below, above) = (figures[rank as usize], figures[rank.ceil() as usize]);
        below + (above - below) * rank.fract()
    }))
}

/// A scale from one round number to another, in whole steps.
struct PlotAxis {
    step: f64,
    first: i64,
    last: i64,
}

impl PlotAxis {
    const MOST_STEPS: f64 = 4.0;

    /// The scale that holds all of `spreads`, in steps no finer than `finest`.
    fn around(spreads: &[Option<[f64; 5]>], finest: f64) -> Self {
        let figures = || spreads.iter().flatten().flatten().copied();
        let least = figures().reduce(f64::min).unwrap_or(1.0);
        let most = figures().fold(least, f64::max);
        let rough = if most > least {
            (most - least) / Self::MOST_STEPS
        } else {
            1.0
        }
        .max(finest);
        let power = 10_f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|it| it * power);
        let step = steps
            .into_iter()
            .find(|&it| it >= rough)
            .unwrap_or(10.0 * power);
        // The 1e-6 keeps a rounding error from adding a step when a figure lies exactly on a tick.
        let last = (most / step - 1e-6).ceil() as i64;
        let first = ((least / step + 1e-6).floor() as i64).min(last - 1);
        Self { step, first, last }
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.first..=self.last).map(|it| it as f64 * self.step)
    }

    fn label(&self, tick: f64) -> String {
        format!("{tick:.0$}", (-self.step.log10()).ceil() as usize)
    }

    /// The x coordinate of `figure` in its panel, rounded to a tenth of a pixel.
    fn place(&self, figure: f64) -> f64 {
        let share = (figure / self.step - self.first as f64) / (self.last - self.first) as f64;
        (share * PANEL_WIDTH as f64 * 10.0).round() / 10.0
    }
}

#[cfg(test)]
mod tests {
    use super::{PlotAxis, five_numbers};

    #[test]
    fn quartiles_fall_between_ranks() {
        assert_eq!(
            five_numbers(vec![8.0, 0.0, 4.0, 20.0]),
            Some([0.0, 3.0, 6.0, 11.0, 20.0])
        );
        assert_eq!(five_numbers(Vec::new()), None);
    }

    #[test]
    fn an_axis_has_round_ends_that_hold_every_figure() {
        let labels = |least: f64, most: f64| {
            let axis = PlotAxis::around(&[None, Some([least, least, most, most, most])], 0.001);
            axis.ticks()
                .map(|it| axis.label(it))
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(labels(81.3, 95.9), "80 85 90 95 100");
        assert_eq!(labels(99.73, 100.0), "99.7 99.8 99.9 100.0");
        assert_eq!(labels(100.0, 100.0), "99 100");
    }
}
