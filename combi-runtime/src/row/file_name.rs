//! The values of a matrix's row, as a name that every file system takes.

use combi_core::Cell;
use combi_formats::Names;
use combi_formats::records::fingerprint;

/// File systems allow 255 bytes. This leaves room for a prefix and an extension.
const MOST_BYTES: usize = 200;

/// The row's `factor=label` words, made safe as a file name. A hash is appended if they had to be
/// changed, or if a file system could confuse them with another row's.
pub(super) fn of_row(names: &Names, row: &[usize]) -> String {
    let words = names.row(row);
    let mut name = String::new();
    for c in words.chars() {
        let is_refused = c.is_control() || r#"<>:"/\|?*"#.contains(c);
        if name.len() + c.len_utf8() > MOST_BYTES {
            break;
        }
        name.push(if is_refused { '_' } else { c });
    }
    // Windows drops a trailing dot, and both Windows and macOS ignore case. A "twin" is another
    // label of the same factor that differs only in case.
    let has_twin = |cell: Cell| {
        let label = names.label(cell).to_lowercase();
        let labels = names.labels(cell.factor).iter();
        labels.filter(|other| other.to_lowercase() == label).count() > 1
    };
    if name != words || name.ends_with('.') || Cell::of_row(row).into_iter().any(has_twin) {
        name = format!("{name}-{}", &fingerprint(&[&words])[8..]);
    }
    name
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_label_gives_a_safe_name_of_its_own() {
        let long = ["é".repeat(300), "é".repeat(301)];
        let labels = [
            "Lz4", "b c", "b/c", "b:c", "b_c", "", "x.", "A", "a", "\n", &long[0], &long[1],
        ];
        let names = Names::new(vec![("f".to_owned(), labels.map(String::from).to_vec())]);
        let all: Vec<String> = (0..labels.len()).map(|it| of_row(&names, &[it])).collect();
        assert_eq!([&all[0], &all[4]], ["f=Lz4", "f=b_c"]);
        let distinct: HashSet<String> = all.iter().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), labels.len());
        for name in all {
            assert!(!name.contains(['"', '/', ':', '\\', '\n']), "{name}");
            assert!(name.len() < 220 && !name.ends_with(['.', ' ']), "{name}");
        }
    }
}
