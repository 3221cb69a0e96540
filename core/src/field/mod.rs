//! Field arithmetic, written once for every back end.
//!
//! A field is a value that holds its modulus, so code is compiled once per limb count and not once per curve. Its
//! [`Packing::Elem`] holds [`Packing::LANES`] independent elements: one in a [`WordField`], four on AVX2 and eight on
//! AVX-512. Everything here runs in variable time: for public inputs only.

mod arch;
#[cfg_attr(not(x86_kernels), allow(dead_code, reason = "only the IFMA kernels run circuits"))]
pub(crate) mod circuit;
mod composed;
mod extension;
mod gcd;
mod in_place;
mod power;
mod sqrt;
#[cfg(test)]
mod tests;
mod traits;
mod word_field;

#[cfg(feature = "measure")]
pub use arch::counting::Counts;
pub(crate) use arch::{AVX512_IS_MODELLED, InstructionSet, prefetch, sha256_pair};
pub(crate) use extension::Extension;
pub(crate) use in_place::{Degree, Unrolled};
pub(crate) use power::Exponent;
pub(crate) use sqrt::SquareRoots;
pub(crate) use traits::*;
pub(crate) use word_field::WordField;

use ark_ff::BigInteger;
use num_bigint::BigUint;

/// One bit per lane.
pub(crate) type Mask = u8;
pub(crate) const MAX_LANES: usize = 8;

/// The lanes whose bit is set.
pub(crate) fn lanes_of(mask: Mask) -> impl Iterator<Item = usize> {
    (0..MAX_LANES).filter(move |lane| mask >> lane & 1 == 1)
}

/// The mask of the first `count` lanes that satisfy `test`.
pub(crate) fn mask_where(count: usize, mut test: impl FnMut(usize) -> bool) -> Mask {
    let mut mask = 0;
    for lane in 0..count {
        mask |= Mask::from(test(lane)) << lane;
    }
    mask
}

/// `constant + linear · g`, where g generates the field over the one below it. Every non-residue has this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Small {
    pub constant: i32,
    pub linear: i32,
}

impl Small {
    pub const GENERATOR: Self = Self { constant: 0, linear: 1 };

    pub const fn integer(constant: i32) -> Self {
        Self { constant, linear: 0 }
    }

    pub const fn times(self, factor: i32) -> Self {
        Self { constant: self.constant * factor, linear: self.linear * factor }
    }
}

/// A term of [`LazyReduction::dot`].
#[derive(Clone, Copy)]
pub(crate) struct Product<'a, E> {
    pub factors: [&'a E; 2],
    pub subtracted: bool,
}

/// The terms that a prime field's [`LazyReduction::dot`] takes, to serve its quadratic extension.
const MAX_PRODUCTS: usize = 4;

impl<'a, E> Product<'a, E> {
    pub fn of(a: &'a E, b: &'a E) -> Self {
        Self { factors: [a, b], subtracted: false }
    }
}

/// The low words of `value`.
#[inline(never)]
pub(crate) fn integer<I: BigInteger>(value: &BigUint) -> I {
    let mut integer = I::default();
    integer.as_mut().iter_mut().zip(value.iter_u64_digits()).for_each(|(word, digit)| *word = digit);
    integer
}
