//! A plan as the lines of a record, and back. `docs/records.md` lists the keywords.
//!
//! The format may only grow. A new fact gets a keyword that starts with `x_`, since an older reader
//! skips those and takes any other unknown line for damage.

use std::fmt::{self, Display};

use combi_core::{Cell, Cycle, Kept, Model};

use super::expectations::{KnownFailure, Mark};
use super::line::{self, FORMAT, Line, Unreadable, fingerprint, write_indices};
use super::origin::Origin;
use super::plan::{MatrixCall, PlanRecord, SourceLine};
use crate::Names;

impl Display for PlanRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = String::new();
        self.write_rows(&mut body);
        self.write_facts(&mut body);
        self.write_place(&mut body);
        self.write_options(&mut body);
        self.write_kept_file(&mut body);
        // These come last, where `has_expectations` looks for them.
        self.write_expectations(&mut body);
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
        if !self.compiled_in.is_empty() {
            line::write(out, "compiled_in", &[&write_indices(&self.compiled_in)]);
        }
    }

    fn write_facts(&self, out: &mut String) {
        let facts = &self.facts;
        line::write_each(out, "most_possible", facts.most_possible);
        line::write_each(out, "x_fewest_rows", facts.fewest_rows);
        line::write_each(out, "complete_budget", facts.complete_budget);
        if let Some(it) = facts.kept {
            let counts: [&dyn Display; 4] = [&it.unchanged, &it.changed, &it.added, &it.dropped];
            line::write(out, "kept", &counts);
        }
        if let Some(Cycle { position, length }) = facts.cycle {
            line::write(out, "cycle", &[&position, &length]);
        }
        line::write_each(out, "x_equated", &self.guesses.equated);
        line::write_each(out, "x_distinguished", &self.guesses.distinguished);
    }

    fn write_place(&self, out: &mut String) {
        line::write(out, "origin", &[&self.origin]);
        if let Some(source) = &self.source {
            line::write(out, "x_source", &[&source.file, &source.line]);
        }
        if let Some(MatrixCall { helper, test }) = &self.matrix {
            line::write(out, "run_time", &[]);
            line::write(out, "x_helper", &[helper]);
            line::write_each(out, "x_test", test);
        }
    }

    fn write_options(&self, out: &mut String) {
        line::write_each(out, "budget", self.overrides.budget);
        line::write_each(out, "round", self.overrides.round);
        line::write_each(out, "x_strength", self.overrides.strength);

        let written = &self.written;
        line::write_each(out, "x_written_budget", written.budget);
        line::write_each(out, "x_min_coverage", written.min_coverage);
        for pin in &written.pins {
            let pairs: Vec<_> = pin.iter().flat_map(|it| [it.factor, it.value]).collect();
            line::write(out, "x_pin", &[&write_indices(&pairs)]);
        }
        line::write_each(out, "x_candidates_file", &written.candidates);
        for (is_set, keyword) in [
            (written.has_candidates, "x_candidates"),
            (written.fixed, "x_fixed"),
            (written.ignored, "x_ignored"),
        ] {
            if is_set {
                line::write(out, keyword, &[]);
            }
        }
    }

    fn write_kept_file(&self, out: &mut String) {
        line::write_each(out, "x_keep", &self.written.keep);
        line::write_each(out, "x_kept_fingerprint", &self.kept_file.fingerprint);
        line::write_each(out, "ignored_column", &self.kept_file.ignored_columns);
        for (factor, label) in &self.kept_file.unknown_labels {
            line::write(out, "x_unknown_label", &[factor, label]);
        }
    }

    fn write_expectations(&self, out: &mut String) {
        for KnownFailure { when, why } in &self.expectations.xfail {
            // Only a model can be written as text, so wrap the constraint in one.
            let model = Model::new(self.names.levels()).require(when.clone());
            line::write(out, "x_expect_failure", &[&model, why]);
        }
        for (Cell { factor, value }, mark) in &self.expectations.marks {
            match mark {
                Mark::ShouldPanic(text) => {
                    line::write(out, "x_expect_panic", &[factor, value, text])
                }
                Mark::Ignore => line::write(out, "x_expect_ignored", &[factor, value]),
            }
        }
    }

    /// Whether the text of a plan has any `xfail` or marked value. Every row asks this as it ends,
    /// so the answer comes from the last line alone, without parsing the plan.
    pub fn has_expectations(text: &str) -> bool {
        let last_line = text.lines().next_back().unwrap_or_default();
        last_line.starts_with("x_expect_")
    }

    /// Reads the lines of one plan: its header, its model, its factors, and the rest in any order.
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

    /// The arms are grouped as the `write_` methods are.
    fn read_line(&mut self, line: Line<'_>) -> Result<(), Unreadable> {
        let levels = self.model.levels();
        let cell = |factor: usize, value| match levels.get(factor) {
            Some(&level) if value < level => Ok(Cell::new(factor, value)),
            _ => Err(line.malformed()),
        };
        match line.keyword() {
            "row" => {
                let row = line.indices(1)?;
                if row.len() != levels.len() || row.iter().zip(levels).any(|(v, l)| v >= l) {
                    return Err(line.malformed());
                }
                self.row_names.push(line.field(0)?);
                self.rows.push(row);
            }
            "compiled_in" => self.compiled_in = line.indices(0)?,

            "most_possible" => self.facts.most_possible = Some(line.parse(0)?),
            "x_fewest_rows" => self.facts.fewest_rows = Some(line.parse(0)?),
            "complete_budget" => self.facts.complete_budget = Some(line.parse(0)?),
            "kept" => {
                self.facts.kept = Some(Kept {
                    unchanged: line.parse(0)?,
                    changed: line.parse(1)?,
                    added: line.parse(2)?,
                    dropped: line.parse(3)?,
                });
            }
            "cycle" => {
                self.facts.cycle = Some(Cycle {
                    position: line.parse(0)?,
                    length: line.parse(1)?,
                });
            }
            "x_equated" => self.guesses.equated.push(line.field(0)?),
            "x_distinguished" => self.guesses.distinguished.push(line.field(0)?),

            "origin" => self.origin = Origin::read(&line.field(0)?),
            "x_source" => {
                self.source = Some(SourceLine {
                    file: line.field(0)?,
                    line: line.parse(1)?,
                });
            }
            "run_time" => self.matrix = Some(MatrixCall::default()),
            "x_helper" => self.matrix.get_or_insert_default().helper = line.field(0)?,
            "x_test" => self.matrix.get_or_insert_default().test = Some(line.field(0)?),

            "budget" => self.overrides.budget = Some(line.parse(0)?),
            "round" => self.overrides.round = Some(line.parse(0)?),
            "x_strength" => self.overrides.strength = Some(line.parse(0)?),
            "x_written_budget" => self.written.budget = Some(line.parse(0)?),
            "x_min_coverage" => self.written.min_coverage = Some(line.parse(0)?),
            "x_pin" => {
                // A pin may name no factor at all.
                let pairs = line.indices(0).unwrap_or_default();
                let cells = pairs.chunks_exact(2).map(|pair| cell(pair[0], pair[1]));
                self.written.pins.push(cells.collect::<Result<_, _>>()?);
            }
            "x_candidates_file" => self.written.candidates = Some(line.field(0)?),
            "x_candidates" => self.written.has_candidates = true,
            "x_fixed" => self.written.fixed = true,
            "x_ignored" => self.written.ignored = true,

            "x_keep" => self.written.keep = Some(line.field(0)?),
            "x_kept_fingerprint" => self.kept_file.fingerprint = Some(line.field(0)?),
            "ignored_column" => self.kept_file.ignored_columns.push(line.field(0)?),
            "x_unknown_label" => {
                let factor = cell(line.parse(0)?, 0)?.factor;
                self.kept_file.unknown_labels.push((factor, line.field(1)?));
            }

            "x_expect_failure" => {
                let model: Model = line.parse(0)?;
                let when = model.constraints().first();
                self.expectations.xfail.push(KnownFailure {
                    when: when.ok_or_else(|| line.malformed())?.clone(),
                    why: line.field(1)?,
                });
            }
            "x_expect_panic" => {
                let marked = cell(line.parse(0)?, line.parse(1)?)?;
                let mark = Mark::ShouldPanic(line.field(2)?);
                self.expectations.marks.push((marked, mark));
            }
            "x_expect_ignored" => {
                let marked = cell(line.parse(0)?, line.parse(1)?)?;
                self.expectations.marks.push((marked, Mark::Ignore));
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
