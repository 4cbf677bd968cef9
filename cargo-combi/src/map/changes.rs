//! What differs between a file as it was mapped and as it is now.

use std::collections::HashMap;

use similar::{Algorithm, DiffTag};

use super::outline::{Lines, OutlinedItem};

/// One place where the source differs from the map.
#[derive(Debug, PartialEq)]
pub(crate) struct SourceChange {
    /// From the workspace's root.
    pub(crate) file: String,
    /// The line in the file as it is now, or in the old file if the item is gone.
    pub(crate) line: usize,
    /// The function or other item that it is in.
    pub(crate) item: String,
    pub(crate) kind: ChangeKind,
    /// It is in a test, whose own code the map does not measure.
    pub(crate) is_in_test: bool,
    /// The regions that it touches, by their numbers in the snapshot.
    pub(crate) regions: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeKind {
    /// Code was edited.
    Edited,
    /// An item is gone, or has another name. Whatever used it has changed too.
    Removed,
    NewFunction,
    /// A change that cannot be tied to any measured code: a type, a constant or a macro was edited
    /// or added, or a file cannot be parsed.
    Unplaced,
}

/// Compares the outlines of `file`. The regions of the `old` one are numbered from `first_region`.
pub(super) fn between(
    file: &str,
    old: &[OutlinedItem],
    new: &[OutlinedItem],
    first_region: usize,
) -> Vec<SourceChange> {
    let mut unmatched: HashMap<(&str, bool), Vec<&OutlinedItem>> = HashMap::new();
    for item in new {
        unmatched
            .entry((&item.name, item.is_function))
            .or_default()
            .push(item);
    }
    let mut changes = Vec::new();
    let mut add = |item: &OutlinedItem, line: usize, kind, regions| {
        changes.push(SourceChange {
            file: file.to_owned(),
            line: item.line + line,
            item: item.name.clone(),
            kind,
            is_in_test: item.is_test,
            regions,
        });
    };

    // Several items may have one name, as under different `cfg`s. Unchanged ones pair off first.
    let mut differing = Vec::new();
    let mut next_region = first_region;
    for item in old {
        let namesakes = unmatched.entry((&item.name, item.is_function)).or_default();
        match namesakes.iter().position(|it| hashes(it) == hashes(item)) {
            Some(same) => _ = namesakes.remove(same),
            None => differing.push((item, next_region)),
        }
        next_region += item.regions.len();
    }
    for (before, first) in differing {
        let numbered = |regions: Vec<usize>| regions.into_iter().map(|it| first + it).collect();
        let namesakes = unmatched
            .entry((&before.name, before.is_function))
            .or_default();
        if namesakes.is_empty() {
            add(
                before,
                0,
                ChangeKind::Removed,
                numbered((0..before.regions.len()).collect()),
            );
            continue;
        }
        let after = namesakes.remove(0);
        let kind = if before.is_function || !before.regions.is_empty() {
            ChangeKind::Edited
        } else {
            ChangeKind::Unplaced
        };
        for (old_lines, new_line) in edits(before, after) {
            add(
                after,
                new_line,
                kind,
                numbered(regions_at(before, old_lines)),
            );
        }
    }
    for item in unmatched.into_values().flatten() {
        let kind = if item.is_function {
            ChangeKind::NewFunction
        } else {
            ChangeKind::Unplaced
        };
        add(item, 0, kind, Vec::new());
    }
    changes.sort_by(|a, b| (a.line, &a.item).cmp(&(b.line, &b.item)));
    changes
}

fn hashes(item: &OutlinedItem) -> Vec<u32> {
    item.pieces.iter().map(|piece| piece.0).collect()
}

/// For each run of pieces that differ: its lines in the item as it was, and its first line now.
fn edits(before: &OutlinedItem, after: &OutlinedItem) -> Vec<(Lines, usize)> {
    let lines = |item: &OutlinedItem, piece: usize| item.pieces[piece.min(item.pieces.len() - 1)].1;
    let diff = similar::capture_diff_slices(Algorithm::Myers, &hashes(before), &hashes(after));
    let differences = diff.iter().filter(|it| it.tag() != DiffTag::Equal);
    let edit = |difference: &similar::DiffOp| {
        let (old, new) = (difference.old_range(), difference.new_range());
        let (first, last) = (
            lines(before, old.start),
            lines(before, old.end.saturating_sub(1)),
        );
        let old_lines = if old.is_empty() {
            // New code runs when the code on either side of it does.
            Lines(last.1.min(first.0), first.0)
        } else {
            Lines(first.0, last.1)
        };
        (old_lines, lines(after, new.start).0)
    };
    differences.map(edit).collect()
}

/// The item's regions on these lines, or all of them if none is there.
pub(super) fn regions_at(item: &OutlinedItem, lines: Lines) -> Vec<usize> {
    let all = 0..item.regions.len();
    let there: Vec<usize> = all
        .clone()
        .filter(|&it| item.regions[it].overlap(lines))
        .collect();
    if there.is_empty() {
        all.collect()
    } else {
        there
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::outline;

    const OLD: &str = "const LIMIT: u8 = 9;
        fn half(n: u8) -> u8 {
            if n > LIMIT {
                return LIMIT;
            }
            match n { 0 => call(1, |a| a + 1), _ => { n / 2 } }
        }
        impl From<u8> for Half { fn from(n: u8) -> Self { Self(half(n)) } }
        #[cfg(test)] mod tests { fn helper() { one(); } }";

    /// The changes from `OLD`, in which each line of `half` is a region, numbered from 0.
    fn changes(new: &str) -> Vec<(String, usize, ChangeKind, Vec<usize>)> {
        let outline = |text| outline::of(text).unwrap();
        let mut old = outline(OLD);
        old[1].regions = (0..5).map(|line| Lines(line, line)).collect();
        let changes = between("f.rs", &old, &outline(new), 0).into_iter();
        let changes = changes.filter(|it| !it.is_in_test);
        changes
            .map(|it| (it.item, it.line, it.kind, it.regions))
            .collect()
    }

    #[test]
    fn comments_layout_imports_and_order_change_nothing() {
        let new = "//! Halves.\r\nuse other::call;
            impl From<u8> for Half {
                /// Converts.
                fn from(n: u8,) -> Self { Self(half(n)) }
            }
            fn half(n: u8) -> u8 { // at most
                if n > LIMIT { return /* the */ LIMIT; }
                match n {
                    0 => {
                        call(1, |a| {
                            a + 1
                        },)
                    }
                    _ => n / 2,
                }
            }
            const LIMIT: u8 = 9;
            #[cfg(test)] mod tests { fn helper() { two(); } }";
        assert_eq!(changes(new), []);
    }

    #[test]
    fn a_byte_order_mark_or_the_first_line_of_a_script_changes_nothing() {
        for start in ["\u{feff}", "#!/usr/bin/env rust-script\n"] {
            assert_eq!(changes(&format!("{start}{OLD}")), []);
        }
    }

    #[test]
    fn the_commas_and_semicolons_that_rustfmt_adds_change_nothing() {
        let outline = |text| outline::of(text).unwrap();
        let narrow = "fn f<T,>(n: u8) where T: Copy, { match n { 0 => { return; } _ => g(), } }";
        let wide = "fn f<T>(n: u8) where T: Copy { match n { 0 => return, _ => g() } }";
        assert_eq!(between("f.rs", &outline(wide), &outline(narrow), 0), []);
    }

    #[test]
    fn an_edit_is_placed_on_the_regions_of_its_old_lines() {
        let edited = |regions: &[usize], line| {
            [(
                "half".to_owned(),
                line,
                ChangeKind::Edited,
                regions.to_vec(),
            )]
        };
        let moved_down = format!("\n\n{}", OLD.replace("return LIMIT", "return 0"));
        assert_eq!(changes(&moved_down), edited(&[2], 6));
        assert_eq!(changes(&OLD.replace("n / 2", "n % 2")), edited(&[4], 6));
        assert_eq!(
            changes(&OLD.replace("return", "log();\nreturn")),
            edited(&[1, 2], 4)
        );
        assert_eq!(changes(&OLD.replace("1, |a|", "|a|")), edited(&[4], 6));
    }

    #[test]
    fn what_cannot_be_placed_is_told_apart() {
        let new = OLD.replace("= 9", "= 8").replace("fn half", "fn halve");
        let kinds: Vec<_> = changes(&new)
            .into_iter()
            .map(|it| (it.0, it.2, it.3.len()))
            .collect();
        let expected = [
            ("LIMIT", ChangeKind::Unplaced, 0),
            ("half", ChangeKind::Removed, 5),
            ("halve", ChangeKind::NewFunction, 0),
        ];
        assert_eq!(
            kinds,
            expected.map(|(name, kind, regions)| (name.to_owned(), kind, regions))
        );
    }
}
