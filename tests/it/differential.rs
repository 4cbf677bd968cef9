//! Seeded constraints, each evaluated by the macro and by the compiler on every row.
//!
//! They must agree. A row in which Rust overflows or divides by zero has no right answer, and is
//! left out. The comparisons that the macro refuses are in `tests/ui/hidden_values.rs`.

use std::collections::BTreeSet;

use crate::package::Package;

const FUNCTIONS: usize = 120;

/// In the compiler's copy of a constraint, labels are constants.
const PRELUDE: &str = r#"
    #![cfg(test)] #![allow(warnings, arithmetic_overflow, unconditional_panic)]
    use budgeted_combinations::budgeted_combinations;
    use Codec::*;
    #[derive(Clone, Copy, Debug, PartialEq)] enum Codec { Raw, Lz4, Zstd(i32), Window { bits: u8, wide: bool } }
    struct Small; impl Small { const MAX: u64 = 15; }
    const ONE: u64 = 1; const LEVEL: i32 = 19;
    const small: u64 = 512; const large: u64 = 4096; const tiny: u64 = 64;
"#;

/// A type, two lists of its values, and patterns that match something in both.
struct Kind {
    ty: &'static str,
    lists: [&'static [&'static str]; 2],
    patterns: &'static [&'static str],
    /// Whether every value is an integer that the macro can see.
    is_ordered: bool,
}

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    Kind { ty: "bool", lists: [&["true", "false"], &["false", "true"]], patterns: &["true", "_"], is_ordered: false },
    Kind { ty: "i8", lists: [&["1 << 7", "-1", "0", "127"], &["i8::MIN", "0x00", "3", "i8::MAX"]], patterns: &["-128..0", "0 | 127", "(-128 | 0)", "i8::MIN..=0"], is_ordered: true },
    Kind { ty: "u8", lists: [&["b'a'", "0", "255u8 << 1", "u8::MAX"], &["97", "254", "0b1111_1111"]], patterns: &["b'a'..=b'z'", "254..", "255"], is_ordered: true },
    Kind { ty: "i64", lists: [&["i64::MIN", "-7", "2", "i64::MAX"], &["-9223372036854775808", "2", "5", "i64::MAX - 1"]], patterns: &["1..", "i64::MIN..=-1 | 2"], is_ordered: true },
    Kind { ty: "u64", lists: [&["small = 512", "large = 1 << 12", "0"], &["tiny = 64", "4096", "0"]], patterns: &["0", "1..5000"], is_ordered: true },
    Kind { ty: "u64", lists: [&["Small::MAX", "ONE", "2"], &["2", "Small::MAX"]], patterns: &["2", "_"], is_ordered: false },
    Kind { ty: "u128", lists: [&["u128::MAX", "1"], &["0xFFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF", "1"]], patterns: &["1", "u128::MAX"], is_ordered: false },
    Kind { ty: "f64", lists: [&["0.5", "-0.0", "1e3"], &["5e-1", "0.0", "1_000f64", "f64::NAN"]], patterns: &["0.5", "1000.0"], is_ordered: false },
    Kind { ty: "char", lists: [&["'a'", "'\\n'", "'Z'"], &["'\\x61'", "'\\u{a}'", "'q'"]], patterns: &["'a'..='z'", "'\\n'"], is_ordered: false },
    Kind { ty: "&str", lists: [&["\"a b\"", "one = \"x\"", "\"\""], &["r\"a b\"", "one = \"y\"", "two = \"x\""]], patterns: &["\"a b\"", "\"x\""], is_ordered: false },
    Kind { ty: "Option<u8>", lists: [&["None", "Some(1)", "Some(255)"], &["None::<u8>", "Option::Some(0x1)", "Some(u8::MAX)"]], patterns: &["None", "Some(_)", "Some(2..)", "Some(1 | 255)"], is_ordered: false },
    Kind { ty: "(u8, bool)", lists: [&["(1, true)", "(2, false)"], &["(0x1, true)", "(2, true)"]], patterns: &["(1, _)", "(.., true)", "(1 | 2, true)"], is_ordered: false },
    Kind {
        ty: "Codec",
        lists: [&["Raw", "Codec::Zstd(1)", "Zstd(19)", "Window { bits: 8, wide: true }"], &["Codec::Raw", "Lz4", "Zstd(2 - 1)", "Window { wide: true, bits: 0x8 }"]],
        patterns: &["Raw", "Zstd(..)", "Zstd(..=5) | Codec::Raw", "Window { bits: 1.., .. }"],
        is_ordered: false,
    },
    Kind { ty: "Codec", lists: [&["Raw", "Zstd(LEVEL)", "Zstd(3)"], &["Codec::Zstd(LEVEL)", "Raw", "Zstd(3)"]], patterns: &["Zstd(_)", "Zstd(3)"], is_ordered: false },
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }

    fn condition(&mut self, kind: &Kind, depth: usize) -> String {
        if depth == 0 {
            return self.atom(kind);
        }
        let [p, q, r] = [0, 1, 2].map(|_| self.condition(kind, depth - 1));
        match self.below(6) {
            0 => format!("{p} && {q}"),
            1 => format!("{p} || {q} && {r}"),
            2 => format!("!({p})"),
            3 => format!("({p}) != ({q})"),
            4 => format!("(if ({p}) {{ {q} }} else {{ {r} }})"),
            _ => p,
        }
    }

    fn atom(&mut self, kind: &Kind) -> String {
        let side = self.below(2);
        let (name, equality) = (["a", "b"][side], self.pick(&["==", "!="]));
        // Rust's NaN equals nothing, while a constraint can name it; and `one` labels two strings.
        let values = kind.lists[side]
            .iter()
            .filter(|it| !it.contains("NAN") && !it.contains("= \""));
        let value = self.pick(&values.copied().collect::<Vec<_>>());
        let value = value.split(" = ").next().unwrap();
        let order = self.pick(&["<", "<=", ">", ">=", "=="]);
        match self.below(if kind.is_ordered { 6 } else { 3 }) {
            0 => format!("a {equality} b"),
            1 => format!("{name} {equality} ({value})"),
            2 if kind.ty.starts_with("Option") && side == 0 => {
                format!("{}.is_some()", self.pick(&["a", "b"]))
            }
            2 => format!("matches!({name}, {})", self.pick(kind.patterns)),
            3 => format!("a {order} b"),
            4 => format!("{name} {} ({value})", self.pick(&["<", ">="])),
            _ => format!(
                "a {} b {order} {}",
                self.pick(&["+", "-", "*", "/", "%"]),
                self.pick(&["0", "2", "100"])
            ),
        }
    }
}

/// A function of every valid row, and a test that prints what Rust makes of every row.
fn function(number: usize, kind: &Kind, condition: &str) -> String {
    let ty = kind.ty;
    let [a, b] = kind.lists.map(|list| list.join(", "));
    let unlabelled = |list: &[&'static str]| {
        list.iter()
            .map(|it| it.rsplit(" = ").next().unwrap())
            .collect::<Vec<_>>()
    };
    let [plain_a, plain_b] = kind.lists.map(|list| unlabelled(list).join(", "));
    format!(
        r#"
        #[budgeted_combinations(budget = 99, require(spare || {condition}))]
        fn f{number}(#[values({a})] a: {ty}, #[values({b})] b: {ty}, spare: bool) {{
            if !spare {{ println!("\nran {number}: {{a:?}} {{b:?}}") }}
        }}
        #[test]
        fn rust{number}() {{
            for a in [{plain_a}] {{ for b in [{plain_b}] {{
                let (a, b): ({ty}, {ty}) = (a, b);
                let truth = std::panic::catch_unwind(|| {condition}).ok();
                println!("\n{{truth:?}} {number}: {{a:?}} {{b:?}}");
            }} }}
        }}"#
    )
}

#[test]
fn a_constraint_means_what_rust_does() {
    let mut random = Random(14);
    let cases: Vec<_> = KINDS
        .iter()
        .cycle()
        .take(FUNCTIONS)
        .map(|kind| (kind, random.condition(kind, 2)))
        .collect();
    let functions = cases
        .iter()
        .enumerate()
        .map(|(number, (kind, condition))| function(number, kind, condition));
    let library = PRELUDE.to_owned() + &functions.collect::<String>();
    let run = Package::new("differential", &library).test(&[]).passes();

    let mut excluded = 0;
    for (number, (kind, condition)) in cases.iter().enumerate() {
        let rows = |verdict: &str| -> BTreeSet<_> {
            let prefix = format!("{verdict} {number}: ");
            run.text
                .lines()
                .filter_map(|line| line.strip_prefix(&prefix))
                .collect()
        };
        let ran = &rows("ran") - &rows("None");
        assert_eq!(ran, rows("Some(true)"), "{condition} over {:?}", kind.lists);
        excluded += rows("Some(false)").len();
    }
    assert!(excluded > FUNCTIONS, "only {excluded} rows were excluded");
}
