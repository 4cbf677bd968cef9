//! A plan as the lines of a record, and back.

use std::fmt::{self, Display};

use combi_core::{Cell, Cycle, Kept, Model};

use super::line::{self, FORMAT, Line, Unreadable, fingerprint, write_indices};
use super::plan::{KnownFailure, Mark, MatrixCall, PlanRecord, SourceLine};
use crate::Names;

impl Display for PlanRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = String::new();
        self.write_rows(&mut body);
        self.write_facts(&mut body);
        self.write_options(&mut body);
        let lines: Vec<_> = body.lines().collect();
        write!(f, "plan\t{FORMAT}\t{}\n{body}", fingerprint(&lines))
    }
}

impl PlanRecord {
    fn write_rows(&self, out: &mut String) {
        line::write(out, "model", &[&self.model]);
        for (factor, name) in self.names.factors().iter().enumerate() {
            let words = [name].into_iter().chain(self.names.labels(factor));
            let fields: Vec<_> = words.map(|word| word as &dyn Display).collect();
            line::write(out, "factor", &fields);
        }
        for (row, name) in self.rows.iter().zip(&self.row_names) {
            line::write(out, "row", &[name, &write_indices(row)]);
        }
    }

    fn write_facts(&self, out: &mut String) {
        line::write(out, "origin", &[&self.origin]);
        line::write_each(out, "most_possible", self.most_possible);
        line::write_each(out, "x_fewest_rows", self.fewest_rows);
        line::write_each(out, "complete_budget", self.complete_budget);
        if let Some(kept) = self.kept {
            let (changed, added) = (kept.changed, kept.added);
            line::write(
                out,
                "kept",
                &[&kept.unchanged, &changed, &added, &kept.dropped],
            );
        }
        line::write_each(out, "ignored_column", &self.ignored_columns);
        if let Some(Cycle { position, length }) = self.cycle {
            line::write(out, "cycle", &[&position, &length]);
        }
        line::write_each(out, "budget", self.overrides.budget);
        line::write_each(out, "round", self.overrides.round);
        line::write_each(out, "x_strength", self.overrides.strength);
        if !self.compiled_in.is_empty() {
            line::write(out, "compiled_in", &[&write_indices(&self.compiled_in)]);
        }
        if let Some(MatrixCall { helper, test }) = &self.matrix {
            line::write(out, "run_time", &[]);
            line::write(out, "x_helper", &[helper]);
            line::write_each(out, "x_test", test);
        }
    }

    fn write_options(&self, out: &mut String) {
        if let Some(source) = &self.source {
            line::write(out, "x_source", &[&source.file, &source.line]);
        }
        line::write_each(out, "x_written_budget", self.budget);
        line::write_each(out, "x_keep", &self.keep);
        line::write_each(out, "x_equated", &self.equated);
        line::write_each(out, "x_distinguished", &self.distinguished);
        for pin in &self.pins {
            let pairs: Vec<_> = pin.iter().flat_map(|it| [it.factor, it.value]).collect();
            line::write(out, "x_pin", &[&write_indices(&pairs)]);
        }
        for (is_set, keyword) in [
            (self.has_candidates, "x_candidates"),
            (self.fixed, "x_fixed"),
            (self.ignored, "x_ignored"),
        ] {
            if is_set {
                line::write(out, keyword, &[]);
            }
        }
        // These come last, where `sets_rows_apart` looks for them.
        for KnownFailure { when, why } in &self.xfail {
            // A constraint has a text form only as part of a model.
            let model = Model::new(self.names.levels()).require(when.clone());
            line::write(out, "x_expect_failure", &[&model, why]);
        }
        for (Cell { factor, value }, mark) in &self.marks {
            match mark {
                Mark::ShouldPanic(text) => {
                    line::write(out, "x_expect_panic", &[factor, value, text])
                }
                Mark::Ignore => line::write(out, "x_expect_ignored", &[factor, value]),
            }
        }
    }

    /// Whether the text of a plan has any `xfail` or marked value, which spares parsing most plans.
    pub fn sets_rows_apart(text: &str) -> bool {
        let last_line = text.lines().next_back().unwrap_or_default();
        last_line.starts_with("x_expect_")
    }

    /// Reads the lines of one plan, its header first.
    pub(super) fn read(lines: &[Line<'_>]) -> Result<Self, Unreadable> {
        let [header, model, rest @ ..] = lines else {
            return Err(Unreadable::cut_short());
        };
        header.expect_header("plan")?;
        let body: Vec<_> = lines[1..].iter().map(|line| line.text).collect();
        if header.field(1)? != fingerprint(&body) {
            return Err(Unreadable::new(
                "a plan in it does not match its fingerprint",
            ));
        }

        let model: Model = model.parse(0)?;
        let (factors, details) = rest
            .split_at_checked(model.levels().len())
            .ok_or_else(Unreadable::cut_short)?;
        let mut record = Self::without_rows(read_names(factors, model.levels())?, model);
        for &line in details {
            record.read_line(line)?;
        }
        Ok(record)
    }

    fn read_line(&mut self, line: Line<'_>) -> Result<(), Unreadable> {
        match line.keyword() {
            "row" => {
                let (row, levels) = (line.indices(1)?, self.model.levels());
                if row.len() != levels.len() || row.iter().zip(levels).any(|(v, l)| v >= l) {
                    return Err(line.malformed());
                }
                self.row_names.push(line.field(0)?);
                self.rows.push(row);
            }
            "origin" => self.origin = line.field(0)?,
            "most_possible" => self.most_possible = Some(line.parse(0)?),
            "x_fewest_rows" => self.fewest_rows = Some(line.parse(0)?),
            "complete_budget" => self.complete_budget = Some(line.parse(0)?),
            "kept" => {
                self.kept = Some(Kept {
                    unchanged: line.parse(0)?,
                    changed: line.parse(1)?,
                    added: line.parse(2)?,
                    dropped: line.parse(3)?,
                });
            }
            "ignored_column" => self.ignored_columns.push(line.field(0)?),
            "cycle" => {
                self.cycle = Some(Cycle {
                    position: line.parse(0)?,
                    length: line.parse(1)?,
                });
            }
            "budget" => self.overrides.budget = Some(line.parse(0)?),
            "round" => self.overrides.round = Some(line.parse(0)?),
            "x_strength" => self.overrides.strength = Some(line.parse(0)?),
            "compiled_in" => self.compiled_in = line.indices(0)?,
            "run_time" => self.matrix = Some(MatrixCall::default()),
            "x_helper" => self.matrix.get_or_insert_default().helper = line.field(0)?,
            "x_test" => self.matrix.get_or_insert_default().test = Some(line.field(0)?),
            _ => self.read_option(line)?,
        }
        Ok(())
    }

    fn read_option(&mut self, line: Line<'_>) -> Result<(), Unreadable> {
        let cell = |factor: usize, value| match self.model.levels().get(factor) {
            Some(&level) if value < level => Ok(Cell::new(factor, value)),
            _ => Err(line.malformed()),
        };
        let marked = || cell(line.parse(0)?, line.parse(1)?);
        match line.keyword() {
            "x_source" => {
                self.source = Some(SourceLine {
                    file: line.field(0)?,
                    line: line.parse(1)?,
                });
            }
            "x_written_budget" => self.budget = Some(line.parse(0)?),
            "x_keep" => self.keep = Some(line.field(0)?),
            "x_equated" => self.equated.push(line.field(0)?),
            "x_distinguished" => self.distinguished.push(line.field(0)?),
            "x_pin" => {
                // A pin may name no factor at all.
                let pairs = line.indices(0).unwrap_or_default();
                let cells = pairs.chunks_exact(2).map(|pair| cell(pair[0], pair[1]));
                self.pins.push(cells.collect::<Result<_, _>>()?);
            }
            "x_candidates" => self.has_candidates = true,
            "x_fixed" => self.fixed = true,
            "x_ignored" => self.ignored = true,
            "x_expect_failure" => self.xfail.push(KnownFailure {
                when: (line.parse::<Model>(0)?.constraints().first().cloned())
                    .ok_or_else(|| line.malformed())?,
                why: line.field(1)?,
            }),
            "x_expect_panic" => {
                let mark = (marked()?, Mark::ShouldPanic(line.field(2)?));
                self.marks.push(mark);
            }
            "x_expect_ignored" => {
                let mark = (marked()?, Mark::Ignore);
                self.marks.push(mark);
            }
            _ => line.skip()?,
        }
        Ok(())
    }
}

fn read_names(lines: &[Line<'_>], levels: &[usize]) -> Result<Names, Unreadable> {
    let mut factors = Vec::new();
    for (line, &level) in lines.iter().zip(levels) {
        let mut labels = line.fields();
        if line.keyword() != "factor" || labels.len() != level + 1 {
            return Err(line.malformed());
        }
        factors.push((labels.remove(0), labels));
    }
    Ok(Names::new(factors))
}
