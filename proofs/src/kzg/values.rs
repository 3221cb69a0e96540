//! The scalars of blobs and cells: their range check, and the polynomials that they define.
//!
//! A value's integer is taken as it stands for the Montgomery form of a field element, which is thus the value divided
//! by R = 2^256. All that is computed from the values is linear in them, so one product with R mends each result.

use super::domain::PAIR_INVERSES;
use super::limbs::{difference, sum, sum_of_products};
use super::{BLOB_SCALARS, CELL_SCALARS, Fr};
use crate::Reason;
use crate::scalar::SCALAR_BYTES;
use ark_ff::{AdditiveGroup, BigInt, Field, PrimeField};
use std::sync::LazyLock;

type Value = [u8; SCALAR_BYTES];

/// `COUNT` big-endian integers, each below r.
#[derive(Clone, Copy)]
pub(super) struct Values<'a, const COUNT: usize>(&'a [Value; COUNT]);

pub(super) type BlobValues<'a> = Values<'a, BLOB_SCALARS>;
pub(super) type CellValues<'a> = Values<'a, CELL_SCALARS>;

/// The coefficients of a polynomial of degree below 64, lowest first.
pub(super) type Coefficients = [Fr; CELL_SCALARS];

/// R/4096 and R/64: they mend the Montgomery factor and the doubling at each step of a fold.
static BLOB_SCALE: LazyLock<Fr> = LazyLock::new(|| Fr::new(Fr::R) / Fr::from(BLOB_SCALARS as u64));
static CELL_SCALE: LazyLock<Fr> = LazyLock::new(|| Fr::new(Fr::R) / Fr::from(CELL_SCALARS as u64));

impl<'a, const COUNT: usize> Values<'a, COUNT> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Reason> {
        let (values, []) = bytes.as_chunks() else { return Err(Reason::BadLength) };
        let values: &[Value; COUNT] = values.try_into().map_err(|_| Reason::BadLength)?;
        // The highest limb all but always decides.
        let in_range = |value| integer(value).0[3] < Fr::MODULUS.0[3] || integer(value) < Fr::MODULUS;
        if values.iter().all(in_range) { Ok(Self(values)) } else { Err(Reason::ScalarOutOfRange) }
    }
}

impl<'a> BlobValues<'a> {
    /// The first 64 cells of the extension.
    pub fn cells(self) -> impl Iterator<Item = CellValues<'a>> {
        self.0.as_chunks().0.iter().map(Values)
    }

    /// p(z), for the polynomial p of degree below 4,096 that has these values.
    ///
    /// Write p(X) = even(X²) + X·odd(X²). Then p(z) = q(z²) for q = even + z·odd, and the values a and b of p at ±x
    /// give q(x²) = z/2 · ((a + b)/z + (a − b)/x). Twelve such folds leave a constant. They divide by no z − x, so a z
    /// in the domain needs no care.
    pub fn evaluate(self, z: Fr) -> Fr {
        let Some(mut z_inverse) = z.inverse() else {
            return self.0.iter().map(unscaled).sum::<Fr>() * *BLOB_SCALE;
        };
        let x_inverses = PAIR_INVERSES.as_slice();
        let mut values: Vec<_> = self.0.iter().map(unscaled).collect();
        while values.len() > 1 {
            let pairs = values.len() / 2;
            for (pair, x_inverse) in x_inverses[..pairs].iter().enumerate() {
                let a = &values[2 * pair];
                let b = &values[2 * pair + 1];
                values[pair] = sum_of_products([(&sum(a, b), &z_inverse), (&difference(a, b), x_inverse)]);
            }
            values.truncate(pairs);
            z_inverse.square_in_place();
        }
        values[0] * z.pow([BLOB_SCALARS as u64 - 1]) * *BLOB_SCALE
    }
}

/// The polynomial of degree below 64 that has the values Σ weight·cell on the cell of this index.
pub(super) fn interpolate(index: usize, weighted_cells: &[(Fr, CellValues<'_>)]) -> Coefficients {
    let mut values = [Fr::ZERO; CELL_SCALARS];
    add_weighted(&mut values, weighted_cells, *CELL_SCALE);
    // The remainders a and b modulo X^width ∓ x make the remainder (a + b)/2 + X^width·(a − b)/2x modulo their product.
    for width in (0..CELL_SCALARS.ilog2()).map(|step| 1 << step) {
        let first_pair = index * CELL_SCALARS / (2 * width);
        for (block, x_inverse) in values.chunks_exact_mut(2 * width).zip(&PAIR_INVERSES[first_pair..]) {
            let (low, high) = block.split_at_mut(width);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (sum(a, b), sum_of_products([(&difference(a, b), x_inverse)]));
            }
        }
    }
    values
}

pub(super) fn added_up(polynomials: impl IntoIterator<Item = Coefficients>) -> Coefficients {
    let mut totals = [Fr::ZERO; CELL_SCALARS];
    for polynomial in polynomials {
        totals.iter_mut().zip(&polynomial).for_each(|(total, coefficient)| *total = sum(total, coefficient));
    }
    totals
}

/// Σ weight·blob, position by position.
pub(super) fn combined(weighted_blobs: &[(Fr, BlobValues<'_>)]) -> Vec<Fr> {
    let mut totals = vec![Fr::ZERO; BLOB_SCALARS];
    add_weighted(&mut totals, weighted_blobs, Fr::new(Fr::R));
    totals
}

/// Adds Σ weight·values·scale/R to the totals.
fn add_weighted<const COUNT: usize>(totals: &mut [Fr], weighted: &[(Fr, Values<'_, COUNT>)], scale: Fr) {
    let (pairs, last) = weighted.as_chunks();
    for &[(weight, values), (other_weight, others)] in pairs {
        let (weight, other_weight) = (weight * scale, other_weight * scale);
        for ((total, value), other) in totals.iter_mut().zip(values.0).zip(others.0) {
            *total = sum(total, &sum_of_products([(&unscaled(value), &weight), (&unscaled(other), &other_weight)]));
        }
    }
    for &(weight, values) in last {
        let weight = weight * scale;
        for (total, value) in totals.iter_mut().zip(values.0) {
            *total = sum(total, &sum_of_products([(&unscaled(value), &weight)]));
        }
    }
}

#[inline(always)]
fn integer(value: &Value) -> BigInt<4> {
    let words = value.as_chunks().0;
    BigInt([3, 2, 1, 0].map(|word| u64::from_be_bytes(words[word])))
}

/// The value divided by R.
#[inline(always)]
fn unscaled(value: &Value) -> Fr {
    Fr::new_unchecked(integer(value))
}
