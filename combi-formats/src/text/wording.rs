//! The phrases in which the macro, the runtime and the command all speak of coverage.

use combi_core::{Coverage, Cycle, Kept};

/// `73 of 192 pairs (38%)`.
pub fn coverage(coverage: Coverage) -> String {
    let (covered, feasible) = (coverage.covered, coverage.feasible);
    let (tuples, percent) = (tuples(coverage.strength), percent(covered, feasible));
    format!("{covered} of {feasible} {tuples} ({percent})")
}

/// A percentage to one decimal, rounded down, so that only a complete plan reads `100%`.
///
/// ```
/// use combi_formats::text::wording::percent;
///
/// assert_eq!(percent(99_999, 100_000), "99.9%");
/// assert_eq!(percent(3, 4), "75%");
/// ```
pub fn percent(covered: u64, feasible: u64) -> String {
    let tenths = (u128::from(covered) * 1000).checked_div(u128::from(feasible));
    match tenths.unwrap_or(1000) {
        tenths if tenths % 10 == 0 => format!("{}%", tenths / 10),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

/// Checks a minimum of coverage, which is a percentage. A number between 0 and 1 is refused, since
/// it was probably meant as a fraction.
pub fn minimum(number: Option<f64>) -> Result<f64, &'static str> {
    match number {
        Some(percent @ (0.0 | 1.0..=100.0)) => Ok(percent),
        Some(0.0..1.0) => Err("expected a percentage, such as 90, and not a fraction"),
        _ => Err("expected a percentage from 0 to 100"),
    }
}

/// What tuples of this strength are called: `values`, `pairs`, `triples`, `4-tuples` and so on.
pub fn tuples(strength: usize) -> String {
    match strength {
        1 => "values".to_owned(),
        2 => "pairs".to_owned(),
        3 => "triples".to_owned(),
        _ => format!("{strength}-tuples"),
    }
}

/// How a plan that covers `covered` tuples stands against the upper bound for its size.
pub fn bound(covered: u64, most_possible: u64) -> String {
    if covered >= most_possible {
        "the most possible".to_owned()
    } else {
        format!("no plan of this size covers more than {most_possible}")
    }
}

/// `144 rows would be complete`.
pub fn complete_budget(rows: usize, noun: &str) -> String {
    format!("{} would be complete", count(rows, noun))
}

/// What became of the kept rows: `kept 22 rows, changed 3, added 1`.
pub fn kept(kept: &Kept) -> String {
    let mut text = format!("kept {}", count(kept.unchanged, "row"));
    text += &format!(", changed {}", kept.changed);
    for (verb, rows) in [("added", kept.added), ("dropped", kept.dropped)] {
        if rows > 0 {
            text += &format!(", {verb} {rows}");
        }
    }
    text
}

/// Where a round stands in its cycle: `round 11 is step 4 of 8 in its cycle`.
pub fn cycle(round: u64, cycle: &Cycle) -> String {
    let (place, length) = (cycle.position + 1, cycle.length);
    format!("round {round} is step {place} of {length} in its cycle")
}

/// A number with a noun whose plural ends in `s`: `1 row`, `3 rows`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// `a, b, c`, or `a, b and 4 more` if there are more than `at_most` items.
pub fn list(items: &[String], at_most: usize) -> String {
    if items.len() <= at_most {
        return items.join(", ");
    }
    let more = items.len() - at_most;
    format!("{} and {more} more", items[..at_most].join(", "))
}

/// A user's text in backticks, cut short if it is long, and safe to show on a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from('`');
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST {
            shown.push('…');
            break;
        } else if character.is_control() || is_easily_missed(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + "`"
}

/// Accents stored apart from their letter, and spaces of no width, make two words look the same.
fn is_easily_missed(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{200b}' | '\u{feff}')
}
