//! Sums of ± powers of two times a few elements, with one shared chain of doublings.

use crate::curve::{Digits, Law};
use num_bigint::BigInt;
use num_traits::Zero;
use std::cmp::Reverse;

/// ±2^`bit` times element `source`.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub bit: usize,
    pub source: usize,
    pub negate: bool,
}

/// The terms of Σ `scalars[i]` · element i, highest bit first.
pub(crate) fn signed_digits(scalars: &[BigInt]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (source, scalar) in scalars.iter().enumerate().filter(|(_, scalar)| !scalar.is_zero()) {
        let Digits { negative, tail } = Digits::new(scalar);
        let digits = tail.into_iter().rev().chain([1]).enumerate().filter(|(_, digit)| *digit != 0);
        terms.extend(digits.map(|(bit, digit)| Term { bit, source, negate: (digit < 0) != negative }));
    }
    terms.sort_by_key(|term| Reverse(term.bit));
    terms
}

/// Horner's rule on terms whose highest bit comes first; `None` if there are none.
#[inline(never)]
pub(crate) fn evaluate<G: Law>(law: &G, terms: &[Term], element: &dyn Fn(usize) -> G::Base) -> Option<G::Sum> {
    let mut total = None;
    for (i, term) in terms.iter().enumerate() {
        let mut base = element(term.source);
        if term.negate {
            base = law.negate(&base);
        }
        let mut sum = match &total {
            Some(total) => law.add_base(total, &base),
            None => law.lift(&base),
        };
        for _ in terms.get(i + 1).map_or(0, |next| next.bit)..term.bit {
            sum = law.double(&sum);
        }
        total = Some(sum);
    }
    total
}
