//! Makes the moves, and keeps only those that are shown to have lost no test.
//!
//! 1. Build the tests as they are, and list them.
//! 2. Edit the files, and build again.
//! 3. Check each moved function against the first list.
//! 4. If any fails or does not compile, put it back and go to step 2 with the others.

mod check;
mod files;

use std::path::Path;

use anyhow::Result;

use self::check::MoveCheck;
use super::backup::Backup;
use super::matrix::ForeignMatrix;
use super::suite;
use crate::cargo::CargoArguments;
use crate::command_result::CommandResult;
use crate::terminal::output;

const NOT_BUILT: &str = "this build does not have it, so its move could not be checked. If a `mod` \
                         leads to it, run this again with the features or the target that it needs";

pub(super) fn write(
    all: &mut [ForeignMatrix],
    is_wanted: impl Fn(&ForeignMatrix) -> bool,
    arguments: &CargoArguments,
    root: &Path,
) -> Result<CommandResult> {
    let moving = all.iter_mut().filter(|it| is_wanted(it) && it.is_movable());
    let mut moving: Vec<&mut ForeignMatrix> = moving.collect();
    if moving.is_empty() {
        return Ok(CommandResult::Passed);
    }
    let backup = Backup::new()?;
    let build = suite::build_for(moving.iter().map(|it| &**it), arguments);
    output::status("Listing", "the tests as they are");
    let before = suite::list(&build)?;

    let mut result = CommandResult::Passed;
    while moving.iter().any(|matrix| matrix.is_movable()) {
        let matrices: Vec<&ForeignMatrix> = moving.iter().map(|it| &**it).collect();
        let placed = files::write(&matrices, &backup)?;
        output::status("Checking", "that no test went missing");
        let outcomes = match suite::try_list(&build)? {
            Ok(after) => check::tests(&placed, &before, &after, root)?,
            Err(errors) => check::blame(&placed, &errors, root),
        };

        let is_settled = outcomes
            .iter()
            .all(|(_, it)| matches!(it, MoveCheck::Whole { .. }));
        for (index, outcome) in outcomes {
            let matrix = &mut *moving[index];
            match outcome {
                MoveCheck::Whole { tests, rows } if is_settled => {
                    matrix.listed_tests = Some(tests);
                    matrix.rows = Some(rows);
                    matrix.is_moved = true;
                }
                MoveCheck::Whole { .. } => {}
                MoveCheck::NotBuilt => matrix.action = Err(NOT_BUILT.to_owned()),
                MoveCheck::Broken(reason) => {
                    output::status(
                        "Restoring",
                        format!("{}, at {}", matrix.name, matrix.place()),
                    );
                    matrix.action = Err(format!("it was moved and had to be put back: {reason}"));
                    result = CommandResult::Failed;
                }
            }
        }
        if is_settled {
            backup.keep_edits();
            break;
        }
    }
    files::update_lines(all)?;
    Ok(result)
}
