//! Compares two texts with each of similar's algorithms, and shows the result in each way.

use similar::{Algorithm, TextDiff};

const LIST: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

matrix!(compare {
    old: [
        "",
        LIST,
        "a\nb\na\nb\nc\n",
        "if x {\n  y\n}\n\nif z {\n  y\n}",
        "one 2\r\nsíx\r\n"
    ],
    new: [
        "",
        LIST,
        "one\n2\nthree\nfour\nfive\nsix\n",
        "b\na\nc\nb\nb\n",
        "if z {\n  y\n}\n"
    ],
    algorithm: [
        Algorithm::Myers,
        Algorithm::Patience,
        Algorithm::Lcs,
        Algorithm::Hunt,
        Algorithm::Histogram,
    ],
    unit: [Unit::Lines, Unit::Words, Unit::Characters],
    view: [View::Operations, View::Unified, View::Inline],
    context: [0, 2],
});

enum Unit {
    Lines,
    Words,
    Characters,
}

enum View {
    Operations,
    Unified,
    Inline,
}

fn compare(
    old: &str,
    new: &str,
    algorithm: Algorithm,
    unit: Unit,
    view: View,
    context: usize,
) -> String {
    let mut config = TextDiff::configure();
    config.algorithm(algorithm);
    let diff = match unit {
        Unit::Lines => config.diff_lines(old, new),
        Unit::Words => config.diff_words(old, new),
        Unit::Characters => config.diff_chars(old, new),
    };
    let groups = diff.grouped_ops(context);
    match view {
        View::Operations => format!("{groups:?} {}", diff.ratio()),
        View::Unified => diff
            .unified_diff()
            .context_radius(context)
            .header("a", "b")
            .to_string(),
        View::Inline => {
            let operations = groups.iter().flatten();
            let changes = operations.flat_map(|it| diff.iter_inline_changes_deadline(it, None));
            changes.map(|it| format!("{}{it}", it.tag())).collect()
        }
    }
}
