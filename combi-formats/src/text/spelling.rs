//! Recognising a name that a person or a spreadsheet has spelt differently, such as `LZ4` for `lz4`.

/// `text` without the spaces and quotation marks around it, and in lower case.
pub(crate) fn folded(text: &str) -> String {
    let text = text.trim();
    let unquoted = text.strip_prefix('"').and_then(|t| t.strip_suffix('"'));
    unquoted.unwrap_or(text).to_lowercase()
}

/// A canonical spelling of the number in `text`, or `None` if it is not a number. `+07.50` and
/// `75e-1` both give `7.5`, since a spreadsheet treats them as the same.
///
/// It stays text, because floats would confuse neighbouring 64-bit integers.
pub(crate) fn plain_number(text: &str) -> Option<String> {
    if text.contains(['e', 'E']) {
        return plain_number(&text.parse::<f64>().ok()?.to_string());
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    if digits.peek().is_none() || !digits.all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let (whole, fraction) = (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    );
    Some(format!("{sign}{whole}.{fraction}"))
}

/// The numbers that `text` may stand for. A comma and a point each mark the decimals in some
/// countries and separate thousands in others, so there can be two.
pub(crate) fn possible_numbers(text: &str) -> Vec<String> {
    let text = folded(text).replace('−', "-");
    let reading = |(decimal_mark, group_mark): (char, char)| {
        let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole
            .split([group_mark, ' ', '\u{a0}', '\u{202f}', '’'])
            .collect();
        let first = groups[0].trim_start_matches(['+', '-']);
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let point = if fraction.is_empty() { "" } else { "." };
        let number = format!("{}{point}{fraction}", groups.concat());
        if groups.len() > 1 && !is_grouped {
            return None;
        }
        plain_number(&number)
    };
    [('.', ','), (',', '.')]
        .into_iter()
        .filter_map(reading)
        .collect()
}
