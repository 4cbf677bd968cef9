use budgeted_combinations::{Factor, budgeted_combinations};

#[derive(Factor)]
enum Codec { Raw }

type Mode = Codec;

// It takes the question that was meant for the enum, and makes no test of it.
macro_rules! Mode { ($($any:tt)*) => {} }

#[budgeted_combinations]
fn rows(_mode: Mode) {}

fn main() {}
