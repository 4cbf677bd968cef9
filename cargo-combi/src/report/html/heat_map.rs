//! The map of pairs: value against value in a small model, and factor against factor in a large.

use std::collections::BTreeMap;

use combi_core::Cell;
use combi_formats::Names;
use combi_formats::coverage::CoverageReport;
use maud::{Markup, html};

use super::pairs::{self, PairState};
use crate::report::function::label;

/// Up to this many values, each has a line of its own.
const MOST_VALUES: usize = 48;

/// In pixels: the side that a map aims for, a line of text, and a character of it.
const SIDE: usize = 640;
const TEXT_HEIGHT: usize = 13;
const CHARACTER_WIDTH: usize = 7;
const LONGEST_LABEL: usize = 24;

/// A triangle of squares, with the same things along both axes.
struct Map {
    caption: &'static str,
    labels: Vec<String>,
    /// The index in `labels` at which each factor after the first begins. A dividing line is drawn
    /// there.
    dividers: Vec<usize>,
    squares: Vec<Square>,
    legend: &'static [(&'static str, &'static str)],
}

struct Square {
    column: usize,
    line: usize,
    class: &'static str,
    title: String,
}

pub(super) fn figure(coverage: &CoverageReport) -> Markup {
    let (names, states) = (&coverage.plan().names, pairs::states(coverage));
    if states.is_empty() {
        html! {}
    } else if names.levels().iter().sum::<usize>() <= MOST_VALUES {
        by_value(names, &states).draw()
    } else {
        by_factor(names, &states).draw()
    }
}

fn by_value(names: &Names, states: &[([Cell; 2], PairState)]) -> Map {
    let (mut labels, mut starts) = (Vec::new(), Vec::new());
    for (factor, level) in names.levels().into_iter().enumerate() {
        starts.push(labels.len());
        labels.extend((0..level).map(|value| names.cell(Cell::new(factor, value))));
    }
    let square = |&(pair, state): &([Cell; 2], PairState)| {
        let [column, line] = pair.map(|cell| starts[cell.factor] + cell.value);
        let class = match state {
            PairState::Passed => "passed",
            PairState::Failed => "failed",
            PairState::KnownToFail => "known_to_fail",
            PairState::Planned => "planned",
            PairState::Missing => "missing",
        };
        Square {
            column,
            line,
            class,
            title: format!("{}: {}", names.cells(&pair), label(class)),
        }
    };
    Map {
        caption: "Pairs of values",
        labels,
        squares: states.iter().map(square).collect(),
        dividers: starts.split_off(1),
        legend: &[
            ("passed", "passed"),
            ("failed", "only in failed rows"),
            ("known_to_fail", "known to fail"),
            ("planned", "planned, not run"),
            ("missing", "not planned"),
            ("impossible", "impossible"),
        ],
    }
}

fn by_factor(names: &Names, states: &[([Cell; 2], PairState)]) -> Map {
    let mut tallies: BTreeMap<[usize; 2], (usize, usize, bool)> = BTreeMap::new();
    for (pair, state) in states {
        let (passed, feasible, failed) = tallies.entry(pair.map(|cell| cell.factor)).or_default();
        *passed += usize::from(*state == PairState::Passed);
        *feasible += 1;
        *failed |= *state == PairState::Failed;
    }
    let square =
        |([column, line], (passed, feasible, failed)): ([usize; 2], (usize, usize, bool))| {
            let class = match passed * 4 / feasible {
                _ if failed => "failed",
                4 => "passed",
                3 => "most",
                2 => "half",
                _ => "missing",
            };
            let (first, second) = (names.factor(column), names.factor(line));
            Square {
                column,
                line,
                class,
                title: format!("{first}, {second}: {passed} of {feasible}"),
            }
        };
    Map {
        caption: "Pairs passed, for each two factors",
        labels: names.factors().to_vec(),
        dividers: Vec::new(),
        squares: tallies.into_iter().map(square).collect(),
        legend: &[
            ("passed", "all"),
            ("most", "75% or more"),
            ("half", "50% or more"),
            ("missing", "fewer"),
            ("failed", "some only in failed rows"),
        ],
    }
}

impl Map {
    fn draw(&self) -> Markup {
        // Nothing pairs with its own factor, so the first lines and last columns would be empty.
        let count = self.labels.len();
        let first_line = self.dividers.first().copied().unwrap_or(1);
        let columns = self.dividers.last().copied().unwrap_or(count - 1);
        let unit = (SIDE / count).clamp(2, 22);
        let every = TEXT_HEIGHT.div_ceil(unit);

        let longest = self
            .labels
            .iter()
            .map(|label| label.chars().count())
            .max()
            .unwrap_or(0);
        let margin = longest.min(LONGEST_LABEL) * CHARACTER_WIDTH + 10;
        let (right, top, bottom) = (columns * unit, first_line * unit, count * unit);
        let (width, height) = (margin + right + 8, bottom - top + margin + 8);
        let middle = |index: usize| index * unit + unit / 2;
        let view = format!("-{margin} {} {width} {height}", top as i64 - 8);
        html! {
            figure {
                figcaption { (self.caption) }
                svg.map role="img" aria-label=(self.caption) width=(width) height=(height) viewBox=(view) {
                    (self.squares(unit))
                    @for &at in &self.dividers {
                        path.divider d=(format!("M0 {0}H{0}V{bottom}", at * unit)) {}
                    }
                    @for line in (first_line..count).step_by(every) {
                        text.end x="-5" y=(middle(line)) { (self.label(line)) }
                    }
                    @for column in (0..columns).step_by(every) {
                        @let place = format!("translate({} {})", middle(column), bottom + 5);
                        text.end transform={ (place) " rotate(-90)" } { (self.label(column)) }
                    }
                }
                p.legend { @for (class, meaning) in self.legend.iter().filter(|it| self.shows(it.0)) { span { i.(class) {} (meaning) } " " } }
            }
        }
    }

    /// Whether the legend needs this class. An impossible pair has no square.
    fn shows(&self, class: &str) -> bool {
        class == "impossible" || self.squares.iter().any(|square| square.class == class)
    }

    /// Draws the squares. To keep the page small, a large map draws one background shape in the
    /// colour of "passed", and only the other squares on top of it.
    fn squares(&self, unit: usize) -> Markup {
        let is_large = unit < TEXT_HEIGHT;
        let side = if is_large { unit } else { unit - 1 };
        let drawn = self
            .squares
            .iter()
            .filter(|square| !is_large || square.class != "passed");
        let count = self.labels.len();
        let stairs = format!("h{unit}v{unit}").repeat(count - 1);
        html! {
            @if is_large { path.passed d={ "M0 " (unit) (stairs) "H0z" } {} }
            @for square in drawn {
                rect.(square.class) x=(square.column * unit) y=(square.line * unit)
                    width=(side) height=(side) { title { (square.title) } }
            }
        }
    }

    fn label(&self, index: usize) -> String {
        let label = &self.labels[index];
        match label.char_indices().nth(LONGEST_LABEL - 1) {
            Some((end, _)) => format!("{}…", &label[..end]),
            None => label.clone(),
        }
    }
}
