//! Arrays from linear algebra over a finite field of q elements (orthogonal arrays, and their
//! products).
//!
//! With t the strength, each column and each row is given a vector of length t, and a cell is their
//! dot product. Any t linearly independent columns then show every tuple exactly once. An array may
//! stack several such *blocks* of rows. Each column then has a vector for each block, and t columns
//! need only be independent in one block.

use super::field::FiniteField;
use super::{Array, digits};

/// A column's vector in each block.
pub(super) type ColumnVectors = Vec<Vec<usize>>;

pub(super) fn arrays(levels: &[usize], strength: usize, most_rows: usize) -> Vec<Array> {
    let least_rows = levels[0].checked_pow(strength as u32);
    if strength < 2 || levels.len() <= strength + 1 || least_rows.is_none_or(|it| it > most_rows) {
        return Vec::new();
    }
    let smallest = FiniteField::at_least(levels[0]);
    let mut arrays = Vec::new();
    if strength == 2 {
        let blocks = (1..).find(|&it| product_width(smallest.order, it) >= levels.len());
        // Also try one block fewer. That leaves some factors without a column, which is enough if
        // those are small.
        for blocks in (2..=blocks.unwrap_or(1)).rev().take(2) {
            arrays.extend(expand(
                &smallest,
                &product(smallest.order, blocks, levels.len()),
                most_rows,
            ));
        }
    }
    // The next field has more columns, and symbols to spare that the search can trim away.
    let next =
        (smallest.order + 1 < levels.len()).then(|| FiniteField::at_least(smallest.order + 1));
    for field in [Some(smallest), next].iter().flatten() {
        arrays.extend(expand(field, &bush(field, strength), most_rows));
    }
    arrays
}

/// Bush's construction, in which any t columns are independent. Each element x gives the vector (1,
/// x, x², …), and one or two unit vectors are added.
fn bush(field: &FiniteField, strength: usize) -> Vec<ColumnVectors> {
    let powers = |base: usize| {
        let powers = std::iter::successors(Some(1), move |&it| Some(field.multiply(it, base)));
        powers.take(strength).collect()
    };
    let axis = |one: usize| (0..strength).map(|it| usize::from(it == one)).collect();
    let mut vectors: Vec<_> = (0..field.order).map(powers).collect();
    vectors.push(axis(strength - 1));
    if strength == 3 && field.order.is_multiple_of(2) {
        vectors.push(axis(1));
    }
    vectors.into_iter().map(|vector| vec![vector]).collect()
}

/// The most columns that `product` can give with this many blocks.
fn product_width(order: usize, blocks: usize) -> usize {
    (order + blocks) * order.pow(blocks as u32 - 1)
}

/// Up to `wanted` columns for strength 2. In each block a column's vector is (1, s) for some
/// *slope* s, or in at most one block (0, 1). Two columns are independent in any block where they
/// differ.
fn product(order: usize, blocks: usize, wanted: usize) -> Vec<ColumnVectors> {
    let finite = |number, blocks| -> ColumnVectors {
        digits(number, order, blocks)
            .into_iter()
            .map(|slope| vec![1, slope])
            .collect()
    };
    let with_infinity = (0..blocks * order.pow(blocks as u32 - 1)).map(|number| {
        let mut column = finite(number / blocks, blocks - 1);
        column.insert(number % blocks, vec![0, 1]);
        column
    });
    let plain = (0..order.pow(blocks as u32)).map(|number| finite(number, blocks));
    plain.chain(with_infinity).take(wanted).collect()
}

/// The rows of all blocks, or `None` if there are more than `most_rows`. The first q rows of a
/// block depend only on each vector's first entry, so one copy of them serves all blocks.
pub(super) fn expand(
    field: &FiniteField,
    columns: &[ColumnVectors],
    most_rows: usize,
) -> Option<Array> {
    let (order, blocks, strength) = (field.order, columns[0].len(), columns[0][0].len());
    let block_rows = order.checked_pow(strength as u32)?;
    if blocks * (block_rows - order) + order > most_rows {
        return None;
    }
    let is_affine = |column: &ColumnVectors| column.iter().all(|vector| vector[0] == 1);
    let shared_row = |symbol| {
        columns
            .iter()
            .map(|it| if is_affine(it) { symbol } else { 0 })
            .collect()
    };
    let mut array: Array = (0..order).map(shared_row).collect();
    for block in 0..blocks {
        for number in order..block_rows {
            let row = digits(number, order, strength);
            array.push(
                columns
                    .iter()
                    .map(|column| field.dot(&row, &column[block]))
                    .collect(),
            );
        }
    }
    Some(array)
}
