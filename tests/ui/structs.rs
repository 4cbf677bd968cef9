use budgeted_combinations::{Factor, budgeted_combinations, value_list};

#[derive(Factor)]
#[factor(forbid(pgae == 512), require(page > fast), pin(page = 512))]
struct Mistaken {
    #[values(512)]
    page: usize,
    fast: bool,
    unlisted: String,
    #[factor(default)]
    #[values(1)]
    both: u8,
    #[factor(defualt)]
    misspelt: u8,
}

#[derive(Factor)]
#[factor(forbid(a))]
enum Constrained { A }

#[derive(Factor)]
union Bits { a: u8 }

#[derive(Factor)]
#[factor(forbid(a && b))]
struct Config { a: bool, b: bool }

#[budgeted_combinations(forbid(config.c), forbid(config), forbid(a))]
fn names(#[except(true)] _config: Config) {}

#[budgeted_combinations(require(config.a), require(config.b))]
fn conflict(_config: Config) {}

#[derive(Factor)]
struct Wide { #[range(0..200)] _a: u8, #[range(0..200)] _b: u8 }

#[budgeted_combinations]
fn too_many(_wide: Option<Wide>) {}

#[budgeted_combinations]
fn variants(
    #[variants(Ordering::Less)] _a: std::cmp::Ordering,
    #[variants(.., Less)] _b: std::cmp::Ordering,
    #[variants(Less)] _c: &std::cmp::Ordering,
    #[variants(..)] _d: std::cmp::Ordering,
) {
}

value_list! {
    SMALL: u8 = [edge = 1];
    LARGE: u8 = [edge = 200];
}

#[budgeted_combinations]
fn lists(#[values_from(SMALL, LARGE)] _a: u8, #[values_from(1)] _b: u8) {}

fn main() {}
