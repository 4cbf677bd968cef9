//! Arithmetic in the finite field of q elements, by tables.

use super::digits;

pub(super) struct FiniteField {
    pub(super) order: usize,
    sums: Vec<usize>,
    /// The powers of a generator, and their inverse.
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

    /// An element is a polynomial in x over the integers modulo `prime`, with its coefficients as
    /// digits. The modulus is the first under which the powers of x run through all elements.
    fn new(prime: usize, degree: usize) -> Self {
        let order = prime.pow(degree as u32);
        let combine = |a: usize, times: usize, b: usize| {
            let places = digits(a, prime, degree)
                .into_iter()
                .zip(digits(b, prime, degree));
            places
                .rev()
                .fold(0, |number, (a, b)| number * prime + (a + times * b) % prime)
        };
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
