//! Eight elements at a time: limb i of all eight in one AVX-512 register, L limbs of 52 bits, R = 2^(52L).
//!
//! Invariant of an element: every limb is below 2^52 (the multipliers drop or round higher bits without a trace)
//! and the value is below 2p. R > 16p, so a sum of four products reduces to less than p + 16p²/R < 2p with no
//! subtraction. For a modulus that [`fold`] suits, R is 1.
//! A double-width value is 2L signed columns that carry nothing until it is reduced; see [`Bound`].
//!
//! The unit tests run all this on any x86-64 CPU. Where they are built on one without IFMA, no function here enables a
//! CPU feature, and `instructions` is a model in plain Rust.
#![cfg_attr(
    all(test, not(host_ifma)),
    allow(unused_unsafe, clippy::redundant_closure, reason = "the model needs no CPU feature")
)]

mod circuit;
mod fold;
mod limbs;
mod linear;
#[cfg(all(test, not(host_ifma)))]
mod model;
mod product;
mod transpose;

use super::adx::Adx;
use crate::field::arch::kernels::{WordKernels, Words};
use crate::field::arch::{AVX512_IS_MODELLED, portable};
use crate::field::circuit::{Circuit, CrossLane, Fp2Lanes};
use crate::field::traits::{Accelerated, Cost, Field, LazyReduction, Packing, Prime, Ring};
use crate::field::{MAX_LANES, MAX_PRODUCTS, Mask, Product, Small, WordField, integer, mask_where};
use ark_ff::BigInt;
use limbs::{Cell, LIMB_BITS, Modulus, Vector, Wide};
#[cfg(all(test, not(host_ifma)))]
use model as instructions;
use num_bigint::BigUint;
use product::ProductTable;
#[cfg(any(not(test), host_ifma))]
use std::arch::x86_64 as instructions;

/// Proof that the CPU has AVX-512 F and DQ, and IFMA if `ifma` is set.
#[derive(Clone, Copy)]
pub(crate) struct Avx512 {
    ifma: bool,
    adx: Option<Adx>,
}

impl Avx512 {
    pub fn detect(ifma: bool) -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && (!ifma || is_x86_feature_detected!("avx512ifma"));
        (present || AVX512_IS_MODELLED).then(|| Self { ifma, adx: Adx::detect() })
    }

    pub fn has_ifma(self) -> bool {
        self.ifma
    }

    /// The fastest routines of one lane.
    pub fn word_kernels<const N: usize>(self, p: &BigUint) -> WordKernels<N> {
        self.adx.map_or_else(|| portable::kernels(p), |adx| adx.kernels(p))
    }
}

/// A field whose modulus has N words and fits L limbs with four bits to spare.
#[derive(Clone)]
pub(crate) struct Avx512Field<const N: usize, const L: usize> {
    modulus: Modulus<L>,
    products: ProductTable<L>,
    cpu: Avx512,
    one: Vector<L>,
    r_squared: Vector<L>,
    /// For the binary GCD, which has no use for lanes.
    one_lane: WordField<N>,
    /// R³ over the square of `one_lane`'s R: takes its inverse of a lane back to our Montgomery form.
    inverse_scale: Vector<L>,
}

/// Calls a kernel from a method of [`Avx512Field`].
macro_rules! kernel {
    ($call:expr) => {
        // SAFETY: an `Avx512Field` is made only from an `Avx512`, which proves the features that its kernels enable.
        unsafe { $call }
    };
}

impl<const N: usize, const L: usize> Avx512Field<N, L> {
    /// Panics if the kernels' bounds do not hold for `p`.
    #[inline(never)]
    pub fn new(p: &BigUint, cpu: Avx512) -> Self {
        const { assert!(3 <= L && L <= 14 && N <= L, "the kernels are unrolled for these sizes") };
        let power_of_two = |bits: usize| {
            let cell = Cell::from_words(&integer::<BigInt<N>>(&((BigUint::from(1u32) << bits) % p)).0);
            kernel!(transpose::gather(&[&cell; MAX_LANES]))
        };
        let one_lane = WordField::new(p, cpu.word_kernels(p));
        let (products, radix_bits) = match cpu.ifma {
            true if const { N == 4 && L == fold::LIMBS } && one_lane.radix_bits() == 0 => (ProductTable::FOLDING, 0),
            true => (ProductTable::IFMA, LIMB_BITS * L),
            false => (ProductTable::FLOAT, LIMB_BITS * L),
        };
        Self {
            modulus: Modulus::new(p),
            products,
            cpu,
            one: power_of_two(radix_bits),
            r_squared: power_of_two(2 * radix_bits),
            inverse_scale: power_of_two(3 * radix_bits - 2 * one_lane.radix_bits()),
            one_lane,
        }
    }

    /// The lanes' own values, reduced but still in Montgomery form.
    fn raw_words(&self, a: &Vector<L>) -> [Words<N>; MAX_LANES] {
        let mut cells = [Self::BLANK; MAX_LANES];
        self.scatter(&kernel!(linear::canonical(&self.modulus, a)), Self::ALL, &mut cells, |cells, i| &mut cells[i]);
        cells.map(|cell| Words(cell.to_words()))
    }

    fn raw_vector(&self, words: impl Fn(usize) -> [u64; N]) -> Vector<L> {
        let mut cells = [Self::BLANK; MAX_LANES];
        for (lane, cell) in cells.iter_mut().enumerate() {
            *cell = Cell::from_words(&words(lane));
        }
        self.gather(|lane| &cells[lane])
    }
}

impl<const N: usize, const L: usize> Packing for Avx512Field<N, L> {
    type Elem = Vector<L>;
    type Cell = Cell<L>;

    const LANES: usize = MAX_LANES;
    const BLANK: Cell<L> = Cell([0; L]);

    #[inline]
    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a Cell<L>) -> Vector<L> {
        kernel!(transpose::gather(&[cell(0), cell(1), cell(2), cell(3), cell(4), cell(5), cell(6), cell(7)]))
    }

    fn scatter<S: ?Sized>(
        &self,
        a: &Vector<L>,
        mask: Mask,
        store: &mut S,
        cell: impl Fn(&mut S, usize) -> &mut Cell<L>,
    ) {
        kernel!(transpose::scatter(a, mask, store, cell));
    }

    fn select(&self, mask: Mask, yes: &Vector<L>, no: &Vector<L>) -> Vector<L> {
        kernel!(linear::select(mask, yes, no))
    }
}

impl<const N: usize, const L: usize> Ring for Avx512Field<N, L> {
    fn zero(&self) -> Vector<L> {
        Vector::ZERO
    }

    fn one(&self) -> Vector<L> {
        self.one
    }

    fn is_zero(&self, a: &Vector<L>) -> Mask {
        kernel!(linear::is_zero(&self.modulus, a))
    }

    fn add(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::add(&self.modulus, a, b))
    }

    fn sub(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub(&self.modulus, a, b))
    }

    fn negate_where(&self, mask: Mask, a: &Vector<L>) -> Vector<L> {
        kernel!(linear::negate_where(&self.modulus, mask, a))
    }

    fn half(&self, a: &Vector<L>) -> Vector<L> {
        kernel!(linear::half(&self.modulus, a))
    }

    #[inline(never)]
    fn scale(&self, a: &Vector<L>, factor: Small) -> Vector<L> {
        if factor.constant == 1 { *a } else { self.add_scaled(&Vector::ZERO, a, factor) }
    }

    #[inline(never)]
    fn add_scaled(&self, a: &Vector<L>, b: &Vector<L>, factor: Small) -> Vector<L> {
        match factor.constant {
            1 => self.add(a, b),
            -1 => self.sub(a, b),
            factor => kernel!(linear::add_scaled(&self.modulus, a, b, factor)),
        }
    }

    fn mul(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!((self.products.mul)(&self.modulus, a, b))
    }

    fn square(&self, a: &Vector<L>) -> Vector<L> {
        self.square_times(a, 1)
    }

    fn square_times(&self, a: &Vector<L>, times: usize) -> Vector<L> {
        kernel!((self.products.square_times)(&self.modulus, a, times))
    }

    fn sub_both(&self, a: &Vector<L>, b: &Vector<L>, c: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub_both(&self.modulus, a, b, c))
    }

    fn sub_from_signed(&self, mask: Mask, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub_from_signed(&self.modulus, mask, a, b))
    }
}

impl<const N: usize, const L: usize> LazyReduction for Avx512Field<N, L> {
    type Wide = Wide<L>;

    fn mul_wide(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!((self.products.mul_wide)(a, b))
    }

    fn square_wide(&self, a: &Vector<L>) -> Wide<L> {
        kernel!((self.products.square_wide)(a))
    }

    fn add_wide(&self, a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
        kernel!(linear::add_wide(a, b))
    }

    fn sub_wide(&self, a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
        kernel!(linear::sub_wide(a, b))
    }

    #[inline(never)]
    fn add_scaled_wide(&self, a: &Wide<L>, b: &Wide<L>, factor: Small) -> Wide<L> {
        match factor.constant {
            1 => self.add_wide(a, b),
            -1 => self.sub_wide(a, b),
            factor => kernel!(linear::add_scaled_wide(&self.modulus, a, b, factor)),
        }
    }

    fn reduce(&self, wide: &Wide<L>) -> Vector<L> {
        assert!(wide.bound.can_be_reduced(&self.modulus), "a formula may overflow a column");
        kernel!((self.products.reduce)(&self.modulus, wide))
    }

    fn dot(&self, products: &[Product<'_, Vector<L>>]) -> Vector<L> {
        assert!(products.len() <= MAX_PRODUCTS);
        kernel!((self.products.dot)(&self.modulus, products))
    }

    fn mixed_terms(&self, a: [&Vector<L>; 2], b: [&Vector<L>; 2], diagonal: [&Wide<L>; 2]) -> Wide<L> {
        kernel!((self.products.mixed_terms)(a, b, diagonal))
    }

    fn squares_difference(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!((self.products.squares_difference)(a, b))
    }

    fn twice_product(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!((self.products.twice_product)(a, b))
    }
}

impl<const N: usize, const L: usize> Cost for Avx512Field<N, L> {
    const PREFERS_COMPLEX_DOT: bool = true;
}

impl<const N: usize, const L: usize> Accelerated for Avx512Field<N, L> {
    #[inline(always)]
    fn inlined<R>(&self, work: impl FnOnce() -> R) -> R {
        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        kernel!(enter(work))
    }
}

impl<const N: usize, const L: usize> Field for Avx512Field<N, L> {
    type Prime = Self;

    const DEGREE: usize = 1;

    fn prime(&self) -> &Self {
        self
    }

    fn flatten(elems: &[Vector<L>]) -> &[Vector<L>] {
        elems
    }

    fn flatten_mut(elems: &mut [Vector<L>]) -> &mut [Vector<L>] {
        elems
    }

    fn mul_prime(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        self.mul(a, b)
    }

    #[inline(never)]
    fn invert(&self, a: &Vector<L>) -> Vector<L> {
        let mut words = self.raw_words(a);
        self.one_lane.invert_all(&mut words);
        self.mul(&self.raw_vector(|lane| words[lane].0), &self.inverse_scale)
    }

    fn conjugate(&self, a: &Vector<L>, _: usize) -> Vector<L> {
        *a
    }
}

impl<const N: usize, const L: usize> Prime for Avx512Field<N, L> {
    type Integer = BigInt<N>;

    fn modulus(&self) -> &BigUint {
        self.one_lane.modulus()
    }

    #[inline(never)]
    fn import(&self, integers: &[BigInt<N>; MAX_LANES]) -> Vector<L> {
        self.mul(&self.raw_vector(|lane| integers[lane].0), &self.r_squared)
    }

    #[inline(always)]
    fn import_scaled(&self, integers: &[BigInt<N>; MAX_LANES]) -> Vector<L> {
        self.raw_vector(|lane| integers[lane].0)
    }

    #[inline(never)]
    fn export(&self, a: &Vector<L>) -> [BigInt<N>; MAX_LANES] {
        let one = Cell::from_words(&[1]);
        let unit = self.gather(|_| &one);
        self.raw_words(&self.mul(a, &unit)).map(|words| BigInt(words.0))
    }

    #[inline(never)]
    fn is_residue(&self, a: &Vector<L>, mask: Mask) -> Mask {
        // R is a square. A binary GCD per lane costs less than an exponentiation of all eight.
        let words = self.raw_words(a);
        mask_where(MAX_LANES, |lane| self.one_lane.is_residue(&words[lane], mask >> lane) == 1)
    }
}

impl<const N: usize, const L: usize> CrossLane for Avx512Field<N, L> {
    fn fp2_lanes(&self, [real, imaginary]: &[Vector<L>; 2]) -> Fp2Lanes<Vector<L>> {
        kernel!(circuit::with_sum(real, imaginary))
    }

    fn run(&self, circuit: &Circuit, registers: &mut [Fp2Lanes<Vector<L>>], operands: &[Fp2Lanes<Vector<L>>]) {
        assert!(self.cpu.ifma && self.one_lane.radix_bits() > 0, "circuits need IFMA and the Montgomery form");
        // SAFETY: the token proves AVX-512 F, DQ and IFMA.
        unsafe { circuit::run(&self.modulus, circuit, registers, operands) }
    }
}
