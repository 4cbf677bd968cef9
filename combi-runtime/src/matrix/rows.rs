//! A matrix's rows as an iterator, for `for` loops.

use std::any::type_name;
use std::convert::identity;
use std::fmt;
use std::iter::FusedIterator;
use std::panic::Location;

use super::axis::Row;
use super::call::Call;
use super::consumer::{self, Consumer};
use super::cursor::Cursor;
use super::loop_row::Untested;

/// The rows of a matrix, from [`Matrix::rows`](super::Matrix::rows), after any [`map`](Self::map).
///
/// A row earns coverage once a loop's body has got past it, and its test has passed. So the row at
/// which a loop ends early earns nothing, nor does one that `filter`, `step_by` or `count` drops.
/// A [`Row`] that is collected or sent to another thread earns when it has been read and dropped.
#[must_use = "no row runs until the iterator is advanced"]
pub struct Rows<F = fn(Row) -> Row> {
    cursor: Cursor,
    consumer: Consumer,
    convert: F,
}

impl Rows {
    pub(super) fn new(call: Call) -> Self {
        Self {
            cursor: Cursor::new(call),
            consumer: Consumer::default(),
            convert: identity,
        }
    }
}

impl<T, F: FnMut(Row) -> T> Rows<F> {
    /// The same as [`Iterator::map`], but the result still sees which rows a later adapter drops,
    /// even when a helper returns it as `impl Iterator`.
    pub fn map<U>(self, mut then: impl FnMut(T) -> U) -> Rows<impl FnMut(Row) -> U> {
        let Self {
            cursor,
            consumer,
            mut convert,
        } = self;
        Rows {
            cursor,
            consumer,
            convert: move |row| then(convert(row)),
        }
    }

    fn advance(&mut self, doubt: Option<Untested>) -> Option<T> {
        self.cursor.advance(doubt).map(&mut self.convert)
    }
}

/// The standard adapters discard items through the methods after `next`, so those are overridden to
/// notice it. Their default versions call `next`, which would look as if a loop had run each row.
impl<T, F: FnMut(Row) -> T> Iterator for Rows<F> {
    type Item = T;

    #[track_caller]
    fn next(&mut self) -> Option<T> {
        let doubt = self.consumer.at(Location::caller(), file!());
        self.advance(doubt)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        // A `for` loop never calls `size_hint`, but `Vec` does after taking its first item, even
        // through adapters. So a call in the middle of a row means that the rows are being
        // collected.
        if self.cursor.is_in_a_row() {
            self.cursor.note_collected();
        }
        (self.len(), Some(self.len()))
    }

    fn collect<B: FromIterator<T>>(self) -> B {
        self.cursor.note_collected();
        B::from_iter(self)
    }

    /// Serves `filter_map`.
    fn find_map<B, P: FnMut(T) -> Option<B>>(&mut self, mut keep: P) -> Option<B> {
        loop {
            match keep(self.advance(None)?) {
                None => self.cursor.end_row(Some(Untested::Dropped)),
                kept => return kept,
            }
        }
    }

    /// Serves `filter` and `skip_while`.
    fn find<P: FnMut(&T) -> bool>(&mut self, mut keep: P) -> Option<T> {
        self.find_map(|item| keep(&item).then_some(item))
    }

    /// Serves `skip` and `step_by`.
    fn nth(&mut self, dropped: usize) -> Option<T> {
        let mut places = 0..;
        self.find(|_| places.next() == Some(dropped))
    }

    fn last(mut self) -> Option<T> {
        self.nth(self.len().checked_sub(1)?)
    }

    fn count(mut self) -> usize {
        let rows = self.len();
        self.find(|_| false);
        rows
    }

    /// Serves `for_each` and `sum`, which do run each row. But a later `count` or `filter` also
    /// calls this, with its own logic wrapped around `step`, and may discard rows. The only way to
    /// detect that is the name of the closure's type.
    fn fold<B, G: FnMut(B, T) -> B>(mut self, start: B, mut step: G) -> B {
        let doubt = consumer::named(type_name::<G>());
        let mut result = start;
        while let Some(item) = self.advance(doubt) {
            result = step(result, item);
        }
        result
    }
}

impl<T, F: FnMut(Row) -> T> ExactSizeIterator for Rows<F> {
    fn len(&self) -> usize {
        self.cursor.remaining()
    }
}

impl<T, F: FnMut(Row) -> T> FusedIterator for Rows<F> {}

impl<F> fmt::Debug for Rows<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rows").field(&self.cursor).finish()
    }
}
