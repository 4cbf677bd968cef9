//! The means of a study, in aligned columns.

use combi_core::Budget;

use super::study::{Measurement, Study, title};

pub(super) fn render(study: &Study) -> String {
    let mut lines = vec![vec![String::new()], vec!["algorithm".to_owned()]];
    for &budget in &study.budgets {
        let figure = if matches!(budget, Budget::Rows(_)) {
            "missing"
        } else {
            "rows"
        };
        lines[0].extend([title(budget), String::new()]);
        lines[1].extend([figure, "ms"].map(str::to_owned));
    }
    for entry in &study.entries {
        let mut line = vec![entry.algorithm.to_string()];
        for (runs, budget) in entry.runs.iter().zip(&study.budgets) {
            line.push(match budget {
                Budget::Rows(_) => mean(runs, |run| run.coverage.missing() as f64),
                Budget::Complete | Budget::All => mean(runs, |run| run.rows as f64),
            });
            line.push(mean(runs, |run| run.time.as_secs_f64() * 1000.0));
        }
        lines.push(line);
    }
    format!("{}, means\n\n{}", study.extent(), aligned(&lines))
}

/// Only a mean of exactly 0 reads `0.0`, so that an incomplete plan never looks complete.
fn mean(runs: &[Measurement], figure: fn(&Measurement) -> f64) -> String {
    if runs.is_empty() {
        return "-".to_owned();
    }
    match runs.iter().map(figure).sum::<f64>() / runs.len() as f64 {
        mean if 0.0 < mean && mean < 0.05 => "<0.1".to_owned(),
        mean => format!("{mean:.1}"),
    }
}

/// Names to the left and figures to the right, with a wider gap before each budget.
fn aligned(lines: &[Vec<String>]) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max();
    let widths: Vec<usize> = (0..lines[0].len()).filter_map(width).collect();
    let mut text = String::new();
    for line in lines {
        let mut shown = format!("{:<1$}", line[0], widths[0]);
        for (column, cell) in line.iter().enumerate().skip(1) {
            shown += &format!("{cell:>0$}", widths[column] + 2 + 2 * (column % 2));
        }
        text += shown.trim_end();
        text.push('\n');
    }
    text
}
