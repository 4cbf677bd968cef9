//! A function's plan record, parsed on first use and shared by its rows.

use std::borrow::Cow;

use combi_formats::records::{Declared, Expectations, PlanRecord, control};
use combi_formats::test_names;
use once_cell::sync::OnceCell;

use super::file_name;

/// A plan's path and text, and the plan itself once something needs it. Most rows never do.
#[derive(Debug)]
pub(crate) struct SharedPlan {
    path: Cow<'static, str>,
    text: Cow<'static, str>,
    record: OnceCell<PlanRecord>,
}

impl SharedPlan {
    pub(crate) fn embedded(declared: Declared<'static>) -> Self {
        Self {
            path: declared.path.into(),
            text: declared.plan.into(),
            record: OnceCell::new(),
        }
    }

    pub(crate) fn planned(path: String, record: PlanRecord) -> Self {
        Self {
            path: path.into(),
            text: record.to_string().into(),
            record: record.into(),
        }
    }

    pub(crate) fn declared(&self) -> Declared<'_> {
        Declared {
            path: &self.path,
            plan: &self.text,
        }
    }

    pub(crate) fn record(&self) -> &PlanRecord {
        let read = || self.declared().read().expect("the macro wrote this plan");
        self.record.get_or_init(read)
    }

    /// The plan's `xfail`s and marked values, if it has any.
    pub(crate) fn expectations(&self) -> Option<&Expectations> {
        PlanRecord::has_expectations(&self.text).then(|| &self.record().expectations)
    }

    /// Whether the row holds the values that `--where` asks for. `None` if it asks for none of this
    /// plan's factors: the others belong to a row around this one, or to a matrix inside it.
    pub(crate) fn meets_conditions(&self, values: &[usize]) -> Option<bool> {
        let meets = |(factor, label): (String, String)| {
            let names = &self.record().names;
            let factor = names.find_factor(&factor).ok()?;
            Some(names.find_value(factor, &label).ok() == Some(values[factor]))
        };
        let conditions = control::conditions().into_iter();
        conditions
            .filter_map(meets)
            .reduce(|one, other| one && other)
    }

    /// A name for the row that is safe as a file name. A planned row of a function uses the name of
    /// its test. For any other row, the name is built from the labels of its values.
    pub(crate) fn row_name(&self, values: &[usize]) -> String {
        let record = self.record();
        if record.matrix.is_some() {
            return file_name::of_row(&record.names, values);
        }
        match record.rows.iter().position(|row| row == values) {
            Some(row) => record.row_names[row].clone(),
            None => {
                test_names::of_rows(&record.names, &[values.to_vec()], Default::default()).remove(0)
            }
        }
    }
}
