use budgeted_combinations::{Factor, budgeted_combinations};

const MAX_LEVEL: i32 = 22;

#[derive(Factor)]
enum Codec { Raw, Zstd(#[values(1, 19, MAX_LEVEL)] i32) }

#[budgeted_combinations(
    forbid(matches!(codec, Zstd(10..))),
    forbid(matches!(a, ..LIMIT)),
    forbid(a * b > 0xFFFF_FFFF_FFFF_FFFF),
    forbid(mode == "fast"),
    forbid(a < edge + b),
    forbid(matches!(a)),
    forbid(((((((((((a > 1) == x) == (a > 1)) == (a > 1)) == (a > 1)) == (a > 1)) == (a > 1)) == (a > 1)) == (a > 1)) == (a > 1))),
    forbid(a == ),
    forbid(a == 1,, ),
)]
fn rows(
    _codec: Codec,
    #[values(edge = 1, 0xFFFF_FFFF_FFFF_FFFF)] _a: u128,
    #[values(edge = 2, 0xFFFF_FFFF_FFFF_FFFF)] _b: u128,
    #[values(fast = "quick", slow = "fast")] _mode: &str,
    _x: bool,
) {
}

fn main() {}
