//! Polynomials that are given by their values at roots of unity, as blobs and cells are.

use super::curves::{Fr, PairingCurve};
use super::verification::Verification;
use crate::backend::PerBackend;
use crate::polynomials::{BuildPolynomials, Polynomials, Value, WeightedLists, Words, words};
use crate::{Reason, parallel};
use ark_ff::{AdditiveGroup, FftField, PrimeField};
use std::fmt;
use std::marker::PhantomData;

/// `COUNT` big-endian scalars of 32 bytes, each below r. `COUNT` is a power of two, from 16.
#[derive(Clone, Copy, Debug)]
pub struct Values<'a, C, const COUNT: usize>(&'a [Value; COUNT], PhantomData<C>);

impl<'a, C: PairingCurve, const COUNT: usize> Values<'a, C, COUNT> {
    const IS_USABLE: () = assert!(COUNT.is_power_of_two() && COUNT >= 16);

    /// Nothing is reduced.
    ///
    /// # Errors
    /// If the length is wrong, or a scalar is r or more.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Reason> {
        let () = Self::IS_USABLE;
        let (values, []) = bytes.as_chunks() else { return Err(Reason::BadLength) };
        let values: &[Value; COUNT] = values.try_into().map_err(|_| Reason::BadLength)?;
        if are_below(values, Fr::<C>::MODULUS.as_ref()) {
            Ok(Self(values, PhantomData))
        } else {
            Err(Reason::ScalarOutOfRange)
        }
    }

    /// Its blocks of `SIZE` values, in order.
    pub fn blocks<const SIZE: usize>(self) -> impl Iterator<Item = Values<'a, C, SIZE>> {
        let () = Values::<C, SIZE>::IS_USABLE;
        self.0.as_chunks().0.iter().map(|block| Values(block, PhantomData))
    }

    /// As they were given.
    pub fn bytes(self) -> &'a [u8] {
        self.0.as_flattened()
    }

    /// The scalars, for a sum.
    pub fn scalars(self) -> Scalars<C> {
        Scalars(self.0.iter().map(words).collect(), PhantomData)
    }
}

/// A list of scalars in the form that [`Verification::table_sums`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalars<C>(pub(super) Vec<Words>, PhantomData<C>);

impl<C: PairingCurve> FromIterator<Fr<C>> for Scalars<C> {
    fn from_iter<I: IntoIterator<Item = Fr<C>>>(scalars: I) -> Self {
        Self(scalars.into_iter().map(|scalar| super::glv::words(&scalar)).collect(), PhantomData)
    }
}

fn are_below(values: &[Value], modulus: &[u64]) -> bool {
    // The highest word all but always decides.
    values.iter().all(|value| words(value)[3] < modulus[3] || words(value).iter().rev().lt(modulus.iter().rev()))
}

fn scalar<F: PrimeField>(words: Words) -> F {
    let mut integer = F::BigInt::default();
    integer.as_mut().copy_from_slice(&words);
    F::from_bigint(integer).expect("the field's results are below r")
}

fn weighted<'a, C: PairingCurve, const COUNT: usize>(lists: &[(Fr<C>, Values<'a, C, COUNT>)]) -> WeightedLists<'a> {
    lists.iter().map(|(weight, values)| (super::glv::words(weight), &values.0[..])).collect()
}

/// The roots of unity of one order 2ᵏ, from arkworks' generator, in bit-reversed order. Its block j of n positions holds
/// the roots of Xⁿ − xⱼ, where xⱼ is the root at position j.
pub struct Domain<C> {
    size: usize,
    polynomials: PerBackend<Box<dyn Polynomials>>,
    curve: PhantomData<C>,
}

impl<C> fmt::Debug for Domain<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Domain").field(&self.size).finish()
    }
}

impl<C: PairingCurve> Domain<C> {
    /// Costs nothing yet. Its methods panic if they are given values that lie beyond its `size`.
    ///
    /// # Panics
    /// Unless `size` is a power of two that divides r − 1, from 16.
    pub const fn new(size: usize) -> Self {
        assert!(size.is_power_of_two() && size >= 16 && size.ilog2() <= <Fr<C> as FftField>::TWO_ADICITY);
        Self { size, polynomials: PerBackend::new(), curve: PhantomData }
    }

    fn on(&self, verification: &Verification) -> &dyn Polynomials {
        let cpu = verification.backends::<C>().wide.cpu;
        let root = || super::glv::words(&Fr::<C>::get_root_of_unity(self.size as u64).expect("the size divides r − 1"));
        &**self
            .polynomials
            .get(cpu, || cpu.on_scalars(C::CURVE.record(), BuildPolynomials { root: root(), size: self.size }))
    }

    /// p(z), for the polynomial p of degree below `COUNT` that has these values on block 0.
    pub fn evaluate<const COUNT: usize>(
        &self,
        verification: &Verification,
        values: Values<'_, C, COUNT>,
        z: Fr<C>,
    ) -> Fr<C> {
        scalar(self.on(verification).evaluate(values.0, super::glv::words(&z)))
    }

    /// Σ weight·values, position by position.
    pub fn weighted_sum<const COUNT: usize>(
        &self,
        verification: &Verification,
        lists: &[(Fr<C>, Values<'_, C, COUNT>)],
    ) -> Scalars<C> {
        Scalars(self.on(verification).weighted_sum(COUNT, &weighted(lists)), PhantomData)
    }

    /// The coefficients, lowest first, of ΣIⱼ, where Iⱼ has degree below `COUNT` and on block j the values Σ weight·values
    /// of `blocks[j]`.
    pub fn interpolate<const COUNT: usize>(
        &self,
        verification: &Verification,
        blocks: &[Vec<(Fr<C>, Values<'_, C, COUNT>)>],
    ) -> Vec<Fr<C>> {
        const LEAST_JOB: usize = 16;
        let used = blocks.iter().enumerate().filter(|(_, lists)| !lists.is_empty());
        let mut used = Vec::from_iter(used.map(|(number, lists)| (number, weighted(lists))));
        // Blocks that share the lanes should have equally many lists.
        used.sort_by_key(|(_, lists)| lists.len());
        let polynomials = self.on(verification);
        let job = used.len().div_ceil(parallel::threads()).next_multiple_of(LEAST_JOB).max(LEAST_JOB);
        let mut totals = vec![Fr::<C>::ZERO; COUNT];
        for part in parallel::map(used.chunks(job), |blocks| polynomials.interpolate(COUNT, blocks)) {
            totals.iter_mut().zip(part).for_each(|(total, words)| *total += scalar::<Fr<C>>(words));
        }
        totals
    }
}
