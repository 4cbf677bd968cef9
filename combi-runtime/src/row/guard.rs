//! Noticing that a row returned from its body before it had checked anything.
//!
//! The macro finds the guards in a body, such as `if a && b { return; }`, and adds these calls.

use super::running::{Guards, RunningRow};

/// Gives the running row a message for each guard in its body. Until this is called `returns_early`
/// records no guard, which is right when another test calls the body as an ordinary function.
pub fn watch_guards(reasons: &'static [&'static str]) {
    if let Some(row) = RunningRow::current() {
        row.state().guards.reasons = reasons;
    }
}

/// Says that the body returns at the guard with this index.
pub fn returns_early(guard: usize) {
    update(|guards| guards.taken = guards.reasons.get(guard).copied());
}

/// Says that the body did not return after all. The guard was a macro that might have.
pub fn goes_on() {
    update(|guards| guards.taken = None);
}

/// Says that the body has got to a statement that may check something.
pub fn check_begins() {
    update(|guards| guards.has_checked = true);
}

fn update(change: impl FnOnce(&mut Guards)) {
    // In a loop over a matrix, the innermost row is the matrix's, which has no guards.
    let mut rows = RunningRow::all_entered().into_iter();
    if let Some(row) = rows.rfind(|row| !row.state().guards.reasons.is_empty()) {
        change(&mut row.state().guards);
    }
}
