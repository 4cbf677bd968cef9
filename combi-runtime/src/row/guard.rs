//! Noticing that a row returned from its body before it had checked anything.
//!
//! The macro finds the guards in a body, such as `if a && b { return; }`, and adds these calls.

use super::running::{Guards, RunningRow};

/// Gives the running row a message for each guard in its body. Until this is called `returns_early`
/// records no guard, which is right when another test calls the body as an ordinary function.
pub fn watch_guards(reasons: &'static [&'static str]) {
    update(|guards| guards.reasons = reasons);
}

/// Says that the body returns at the guard with this index.
pub fn returns_early(guard: usize) {
    update(|guards| guards.taken = guards.reasons.get(guard).copied());
}

/// Says that the body has got to a statement that may check something.
pub fn check_begins() {
    update(|guards| guards.has_checked = true);
}

fn update(change: impl FnOnce(&mut Guards)) {
    if let Some(row) = RunningRow::current() {
        change(&mut row.state().guards);
    }
}
