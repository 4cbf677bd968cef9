//! Tests of names, tables and coverage.

mod coverage;
mod names;
mod table;
mod test_plan;
