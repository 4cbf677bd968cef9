use budgeted_combinations::budgeted_combinations;

pub enum Join { Inner, Left, Full }

#[budgeted_combinations]
fn rows(#[variants(Inner, Left)] _join: Join) {}

fn main() {}
