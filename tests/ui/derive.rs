use budgeted_combinations::{Factor, budgeted_combinations, value_list};

#[derive(Factor)]
struct Settings;

#[derive(Factor)]
enum Empty {}

#[derive(Factor)]
enum Generic<T> { Only(T) }

#[derive(Factor)]
enum Payloads { Unlisted(u8), #[values(1)] Misplaced(bool) }

#[derive(Factor)]
enum Huge { Product(#[range(0..200)] u8, #[range(0..200)] u8) }

value_list! {
    NOTHING: u8 = [];
    TWICE: u8 = [1, 1];
}

value_list! { UNTYPED = [1]; }

// Their users have nothing to add.
#[budgeted_combinations(forbid(_payloads == Unlisted(1)))]
fn quiet(_payloads: Payloads, #[values_from(TWICE)] _n: u8) {}

fn main() {}
