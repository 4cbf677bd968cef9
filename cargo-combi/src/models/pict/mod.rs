//! The model language of PICT: parameters, then sub-models, then constraints.

mod arithmetic;
mod comparison;
mod constraint;
mod expression;
mod parameter;
mod pattern;
mod versions;

use combi_formats::ReadError;

use super::declarations::Declarations;
use super::file::{Format, ModelFile};
use super::spanned::Spanned;

const SUB_MODELS_DIFFER: &str = "a sub-model is read as a group: its parameters are covered at its \
    own strength as well as the model's. PICT instead combines a sub-model's rows as the values of \
    one parameter, so its row count and coverage differ";

pub(super) fn read(text: Spanned<'_>) -> Result<ModelFile, ReadError> {
    let mut lines = text.lines_without("#").peekable();
    let mut declarations = Declarations::new(Format::Pict);
    while let Some(line) = lines.next_if(|&line| !is_sub_model(line) && !constraint::opens(line)) {
        parameter::declare(line, &mut declarations)?;
    }
    let mut file = declarations.to_file(text)?;

    if lines.peek().copied().is_some_and(is_sub_model) {
        file.notes.push(SUB_MODELS_DIFFER.to_owned());
    }
    while let Some(line) = lines.next_if(|&line| is_sub_model(line)) {
        file = add_sub_model(file, &declarations, line)?;
    }
    if let Some(first) = lines.next() {
        file = constraint::add_all(file, &declarations, first.to(text))?;
    }
    Ok(file.isolate_negatives())
}

fn is_sub_model(line: Spanned<'_>) -> bool {
    line.as_str().starts_with('{')
}

/// `{ A, B, C } @ 2`, where the strength may be left out.
fn add_sub_model(
    file: ModelFile,
    declarations: &Declarations<'_>,
    line: Spanned<'_>,
) -> Result<ModelFile, ReadError> {
    let Some((members, after)) = line.skip(1).split_once('}') else {
        return Err(line.end().error("expected `}` to close the sub-model"));
    };
    if members.is_empty() {
        return Err(line.error("this sub-model has no parameters"));
    }
    let strength = match after.as_str().chars().next() {
        None => None,
        Some('@') => Some(after.skip(1).trim()),
        Some(_) => return Err(after.error("expected `@` and a strength")),
    };
    declarations.add_group(file, &members.items().collect::<Vec<_>>(), strength)
}
