use budgeted_combinations::budgeted_combinations;

#[budgeted_combinations]
fn parameters(#[future] _a: u8, #[by_ref] _b: &u8, #[from(other)] _c: u8) {}

#[budgeted_combinations]
#[case(1)]
#[timeout(LIMIT)]
#[case(2, 3)]
fn cases(#[case] _n: u8) {}

#[budgeted_combinations]
fn no_lines(#[case] _n: u8) {}

#[budgeted_combinations]
#[case(1)]
fn no_columns(_a: bool) {}

#[budgeted_combinations]
#[test_case(1)]
fn multiplied(_a: bool) {}

#[budgeted_combinations]
#[case(1)]
fn case_with_values(#[case] #[values(2)] _n: u8) {}

const SIZES: [u8; 2] = [1, 2];

#[budgeted_combinations]
fn from_a_constant(#[values_from(SIZES)] _n: u8) {}

#[budgeted_combinations]
#[quickcheck]
fn a_property(a: bool) -> bool { a }

fn main() {}
