//! Arithmetic in a finite field, by look-up tables.
//!
//! A finite field is a set of q numbers, here `0..q`, with an addition and a multiplication under
//! which every number but 0 can be divided by. One exists exactly when q, its *order*, is a power
//! of a prime. For a prime q, it is ordinary arithmetic modulo q.

use super::digits;

pub(super) struct FiniteField {
    pub(super) order: usize,
    sums: Vec<usize>,
    /// `powers[i]` is gⁱ for a generator g, and `logarithms[gⁱ]` is i. A generator is an element
    /// whose powers give every element but 0, so multiplying is adding logarithms.
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

impl FiniteField {
    /// The smallest field with at least `order` elements.
    pub(super) fn at_least(order: usize) -> Self {
        let mut order = order.max(2);
        loop {
            let prime = (2..order)
                .find(|&it| order.is_multiple_of(it))
                .unwrap_or(order);
            let degree = order.ilog(prime);
            if prime.pow(degree) == order {
                return Self::new(prime, degree as usize);
            }
            order += 1;
        }
    }

    /// The field of `prime` to the power `degree` elements.
    ///
    /// An element stands for a polynomial in x: its digits in base `prime` are the coefficients.
    /// Multiplying by x can give a term in x^degree, which has no digit, so it is replaced by a
    /// fixed element. This tries each element in that role, and takes the first that makes x a
    /// generator.
    fn new(prime: usize, degree: usize) -> Self {
        let order = prime.pow(degree as u32);
        // Computes `a + times * b`, digit by digit, modulo `prime`.
        let combine = |a: usize, times: usize, b: usize| {
            let places = digits(a, prime, degree)
                .into_iter()
                .zip(digits(b, prime, degree));
            places
                .rev()
                .fold(0, |number, (a, b)| number * prime + (a + times * b) % prime)
        };
        // The powers of x when x^degree equals `x_to_the_degree`, if they reach every element but
        // 0. Multiplying by x shifts the digits up, and the top digit overflows.
        let powers_if_primitive = |x_to_the_degree: usize| {
            let times_x = |&it: &usize| {
                Some(combine(
                    it * prime % order,
                    it * prime / order,
                    x_to_the_degree,
                ))
            };
            let powers: Vec<_> = std::iter::successors(Some(1), times_x)
                .take(order)
                .collect();
            (powers[order - 1] == 1 && !powers[1..order - 1].contains(&1)).then_some(powers)
        };
        let powers = (1..order)
            .find_map(powers_if_primitive)
            .expect("every field has a generator");
        let mut logarithms = vec![0; order];
        for (exponent, &power) in powers[..order - 1].iter().enumerate() {
            logarithms[power] = exponent;
        }
        let sums: Vec<_> = (0..order * order)
            .map(|it| combine(it / order, 1, it % order))
            .collect();
        Self {
            order,
            sums,
            powers,
            logarithms,
        }
    }

    pub(super) fn add(&self, a: usize, b: usize) -> usize {
        self.sums[a * self.order + b]
    }

    pub(super) fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 {
            return 0;
        }
        self.powers[(self.logarithms[a] + self.logarithms[b]) % (self.order - 1)]
    }

    pub(super) fn dot(&self, a: &[usize], b: &[usize]) -> usize {
        a.iter()
            .zip(b)
            .fold(0, |sum, (&a, &b)| self.add(sum, self.multiply(a, b)))
    }
}
