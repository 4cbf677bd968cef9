//! The constraint language, checked against rustc: the same tokens are also compiled as Rust and
//! evaluated on the whole product.

use budgeted_combinations::{Factor, budgeted_combinations, value_list};

use self::Codec::{Lz4, Raw, Zstd};

#[derive(Factor, Clone, Copy, Debug, PartialEq)]
enum Codec {
    Raw,
    Lz4,
    Zstd(#[values(1, 19)] i32),
}

/// Declares a function of every valid row, and a test that these are the rows that Rust accepts.
macro_rules! agree {
    ($name:ident($a:ident: $a_type:ty = $a_values:tt, $b:ident: $b_type:ty = $b_values:tt) $rule:expr) => {
        agree!($name($a: $a_type = $a_values, $b: $b_type = $b_values) $rule => $rule);
    };
    ($name:ident($a:ident: $a_type:ty = [$($a_value:expr),*], $b:ident: $b_type:ty = [$($b_value:expr),*]) $rule:expr => $in_rust:expr) => {
        mod $name {
            use super::*;

            #[budgeted_combinations(budget = 100, require($rule))]
            fn rows(#[values($($a_value),*)] $a: $a_type, #[values($($b_value),*)] $b: $b_type) {
                saw!($a, $b);
            }

            #[test]
            #[allow(clippy::all, reason = "the rules are spelt in every way on purpose")]
            fn agrees_with_rust() {
                let holds = |$a: $a_type, $b: $b_type| $in_rust;
                let product = [$($a_value),*].into_iter().flat_map(|a| [$($b_value),*].map(|b| (a, b)));
                let mut valid: Vec<_> = product.filter(|&(a, b)| holds(a, b)).map(|(a, b)| format!("{a:?} {b:?}")).collect();
                valid.sort();
                assert_eq!(rerun!("rows").passes().seen(), valid);
            }
        }
    };
}

agree!(precedence(a: bool = [true, false], n: u8 = [1, 2, 3]) !a && n == 1 || a && !(n < 3));
agree!(by_value(page: u32 = [512, 0x1000, 1 << 20], n: u32 = [1, 4_096]) page > 4096 || page == n);
agree!(literal_first(page: u32 = [512, 1 << 20], a: bool = [true, false]) 1_048_576 == page || a != true);
agree!(arithmetic(a: i32 = [-7, -1, 0, 5, 8], b: i32 = [-3, 2, 4]) (a + b) * 2 - a / b >= -a % b + (1 << 1));
agree!(arithmetic_equality(a: i32 = [1, 2, 3], b: i32 = [2, 4, 5]) a * 2 == b || a + b == 8);
agree!(implication(a: bool = [true, false], n: u8 = [1, 2]) if a { n == 2 } => !a || n == 2);
agree!(branches(a: u8 = [1, 2, 3], b: u8 = [1, 2]) if a == 1 { b == 2 } else if a == 2 { false } else { b <= 1 });
agree!(equivalence(a: bool = [true, false], n: u8 = [1, 2]) a == (n > 1));
agree!(two_flags(a: bool = [true, false], b: bool = [false, true]) a != b);
agree!(two_enums(from: Codec = [Raw, Codec::Lz4, Zstd(1)], to: Codec = [Zstd(19), Zstd(1), Lz4]) from != to);
agree!(paths(c: Codec = [Codec::Raw, Lz4, Zstd(1)], a: bool = [true, false]) c == Raw || a && c == Codec::Lz4);
agree!(payloads(c: Codec = [Raw, Zstd(1), Zstd(19)], a: bool = [true, false])
    if a { c == Zstd(_) } else { c != Zstd(19) } => if a { c != Raw } else { c != Zstd(19) });
agree!(alternatives(c: Codec = [Raw, Lz4, Zstd(1), Zstd(19)], n: u8 = [1, 2, 5, 9])
    matches!(c, | Raw | Zstd(2..)) && matches!(n, 1 | 3..=5) || matches!(c, Zstd(..) if n == 9));
agree!(strings(s: &str = ["a b", "", "c"], t: &str = ["c", "d"]) s == "" || s == t || matches!(t, "d" if s != "a b"));
agree!(options(o: Option<u8> = [None, Some(1), Some(2)], a: bool = [true, false]) o.is_none() == a || o == Some(2));
agree!(other_literals(x: f32 = [-0.5, 0.5], c: char = ['a', '\n']) x == -0.5 || c != '\n');
agree!(constants(n: u8 = [0, u8::MAX], a: bool = [true, false]) n == u8::MAX || a);

#[budgeted_combinations(
    budget = 100,
    require(page == huge || page < large || mode == fast),
    forbid(codec == Zstd(_) || codec == "Lz4" || unused),
)]
fn labels(
    #[values(1, large = 2, huge = 3)] page: u8,
    #[values("fast", "slow")] mode: &str,
    codec: Codec,
    _unused: bool,
) {
    saw!(page, mode.len(), mode == "fast", codec);
}

#[test]
fn labels_name_values() {
    assert_eq!(
        rerun!("labels").passes().seen(),
        [
            "1 4 false Raw",
            "1 4 true Raw",
            "2 4 true Raw",
            "3 4 false Raw",
            "3 4 true Raw"
        ],
    );
}

#[budgeted_combinations(forbid(a == 0 && c == 0), forbid(b == 1 && c == 1))]
fn implied(#[range(0..2)] a: u8, #[range(0..2)] b: u8, #[range(0..2)] c: u8) {
    saw!(a, b, c);
}

#[test]
fn a_pair_that_is_excluded_by_implication_is_not_missing() {
    let run = rerun!("implied").passes().says("9 of 9 pairs");
    assert_eq!((run.seen().len(), run.pairs()), (4, 9));
}

#[budgeted_combinations(require(n < 3))]
fn never(#[range(1..=3)] n: u8, a: bool) {
    saw!(n, a);
}

#[test]
fn a_value_that_can_never_appear_is_reported() {
    rerun!("never").passes().says("4 of 4 pairs").says("n=3");
}

#[budgeted_combinations(budget = 1, pin(type = static), forbid(type == async))]
fn keywords(
    #[values(async = 1, static = 2, dyn = 3, 4)]
    #[except(dyn)]
    #[weights(async = 2)]
    r#type: u8,
) {
    saw!(r#type);
}

#[test]
fn a_keyword_can_be_a_factor_or_a_label() {
    assert_eq!(
        rerun!("keywords").passes().says("1 of 2 values").seen(),
        ["2"]
    );
}

#[budgeted_combinations(budget = 1, pin(size = 8, text = "a"))]
fn equal_values(#[values(1 << 3, 8)] size: u8, #[values(again = "a", "a")] text: &str) {
    saw!(size, text);
}

#[test]
fn a_pin_tells_equal_values_apart_by_their_labels() {
    rerun!("equal_values").passes().says("size_8_text_a ");
}

const PAGE: usize = 4096;

value_list! { SIZES: usize = [small = PAGE / 8, PAGE, 7]; }

#[derive(Factor)]
struct Source {
    #[values_from(SIZES)]
    size: usize,
}

#[budgeted_combinations(budget = 9, require(source.size == to))]
fn one_list(
    source: Source,
    #[values_from(self::SIZES)]
    #[except(7)]
    to: usize,
) {
    saw!(source.size, to);
}

#[budgeted_combinations(budget = 9, forbid(from == to))]
fn one_list_written_twice(
    #[values(PAGE, "22".len())] from: usize,
    #[values(two = "22".len(), PAGE)] to: usize,
) {
    saw!(from, to);
}

#[budgeted_combinations(budget = 9, forbid(read == write))]
fn same_label(
    #[values(small = 512, large = 4096)] read: usize,
    #[values(small = 64, huge = 4096)] write: usize,
) {
    saw!(read, write);
}

#[test]
fn two_factors_compare_by_value_or_as_entries_of_one_list() {
    assert_eq!(rerun!("one_list").passes().seen(), ["4096 4096", "512 512"]);
    assert_eq!(
        rerun!("one_list_written_twice").passes().seen(),
        ["2 4096", "4096 2"]
    );
    assert_eq!(
        rerun!("same_label").passes().seen(),
        ["4096 64", "512 4096", "512 64"]
    );
}

const USUAL: Codec = Lz4;

#[budgeted_combinations(budget = 9, forbid(first == USUAL || second == Raw))]
fn constant_variant(#[values(USUAL, Raw)] first: Codec, #[values(USUAL, Raw)] second: Codec) {
    saw!(first, second);
}

#[test]
fn a_constraint_can_name_one_entry_beside_a_constant() {
    assert_eq!(rerun!("constant_variant").passes().seen(), ["Raw Lz4"]);
}
