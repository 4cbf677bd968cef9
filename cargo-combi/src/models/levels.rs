//! The notation of the literature for unconstrained models.

use combi_formats::{Names, ReadError};

use super::declarations::check_size;
use super::file::{Format, ModelFile};
use super::spanned::Spanned;

/// Reads levels such as `2^18 3^3 4 5`: eighteen factors of two values, three of three, one of four
/// and one of five.
pub fn read_levels(text: &str) -> Result<ModelFile, ReadError> {
    let whole = Spanned::whole(text);
    let terms = whole.split(|c| c.is_whitespace() || c == ',');
    let (mut levels, mut values) = (Vec::new(), 0_usize);
    for term in terms.filter(|term| !term.is_empty()) {
        let (level, factors) = match term.split_once('^') {
            Some((level, factors)) => (level, factors.positive("a number of factors")?),
            None => (term, 1),
        };
        let level = level.positive("a number of values")?;
        values = values.saturating_add(level.saturating_mul(factors));
        check_size(values, term)?;
        levels.resize(levels.len() + factors, level);
    }
    if levels.is_empty() {
        return Err(whole.error("expected levels such as `2^18 3^3 4 5`"));
    }
    Ok(ModelFile::new(Format::Levels, Names::numbered(&levels)))
}
