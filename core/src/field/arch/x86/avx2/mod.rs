//! Four elements at a time: limb i of all four in one AVX register, L signed limbs of 48 bits, each held in a double.
//!
//! Invariant of an element: every limb is an integer of at most one unit, 2^47 + 2^6, in magnitude, and the value lies
//! strictly between −p and p. There is no Montgomery factor. A double-width value is 2L such columns, which are carried
//! only when their [`Bound`](limbs::Bound) demands it.
//!
//! AVX2 cannot choose a rounding mode in the instruction, so everything here rounds to nearest, as Rust assumes.
//! `docs/kernels.md` proves that no limb is ever rounded.

mod limbs;
mod linear;
mod product;

use super::adx::Adx;
use crate::field::arch::kernels::{WordKernels, Words};
use crate::field::arch::portable;
use crate::field::traits::{Accelerated, Cost, Field, LazyReduction, Packing, Prime, Ring};
use crate::field::{Degree, MAX_LANES, Mask, Product, Small, Unrolled, WordField, integer, mask_where};
use ark_ff::{BigInt, BigInteger};
use limbs::{Cell, LANES, Modulus, Vector, Wide};
use num_bigint::BigUint;
use std::array::from_fn;

/// Proof that the CPU has AVX2 and FMA.
#[derive(Clone, Copy)]
pub(crate) struct Avx2 {
    /// Haswell lacks it, and so does the CPU that valgrind shows.
    adx: Option<Adx>,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then(|| Self { adx: Adx::detect() })
    }

    /// The fastest routines of one lane.
    pub fn word_kernels<const N: usize>(self, p: &BigUint) -> WordKernels<N> {
        self.adx.map_or_else(|| portable::kernels(p), |adx| adx.kernels(p))
    }
}

/// A field whose modulus has N words and [suits](Self::suits) L limbs.
#[derive(Clone)]
pub(crate) struct Avx2Field<const N: usize, const L: usize> {
    modulus: Modulus<N, L>,
    /// For the binary GCD, which has no use for lanes.
    one_lane: WordField<N>,
    p: BigInt<N>,
    /// One over the square of `one_lane`'s R: takes its inverse of a lane back to a plain value.
    inverse_scale: Vector<L>,
}

/// Calls a kernel from a method of [`Avx2Field`].
macro_rules! kernel {
    ($call:expr) => {
        // SAFETY: an `Avx2Field` is made only from an `Avx2`, which proves the features that its kernels enable.
        unsafe { $call }
    };
}

/// Calls a kernel that ends in a reduction, in the form that suits the modulus.
macro_rules! reducing {
    ($field:ident, $name:ident($($argument:expr),*)) => {
        if const { N == 4 } && $field.modulus.is_sparse {
            kernel!(product::$name::<N, L, true>(&$field.modulus, $($argument),*))
        } else {
            kernel!(product::$name::<N, L, false>(&$field.modulus, $($argument),*))
        }
    };
}

impl<const N: usize, const L: usize> Avx2Field<N, L> {
    /// Whether the kernels' bounds hold for `p`.
    pub fn suits(p: &BigUint) -> bool {
        Modulus::<N, L>::suits(p.bits())
    }

    /// Panics if they do not.
    #[inline(never)]
    pub fn new(p: &BigUint, cpu: Avx2) -> Self {
        let one_lane = WordField::new(p, cpu.word_kernels(p));
        let inverse_scale = (BigUint::from(1u32) << (2 * one_lane.radix_bits())).modinv(p).expect("the modulus is odd");
        Self {
            modulus: Modulus::new(p),
            one_lane,
            p: integer(p),
            inverse_scale: Vector::of_integer(&inverse_scale.into()),
        }
    }

    /// Each lane as an integer below p.
    fn words(&self, a: &Vector<L>) -> [Words<N>; LANES] {
        let mut cells = [Self::BLANK; LANES];
        self.scatter(a, Self::ALL, &mut cells, |cells, lane| &mut cells[lane]);
        cells.map(|cell| {
            let (words, is_negative) = cell.to_words();
            let mut value = BigInt(words);
            value.add_with_carry(std::hint::select_unpredictable(is_negative, &self.p, &BigInt([0; N])));
            Words(value.0)
        })
    }

    /// From integers below p.
    fn vector(&self, words: [&[u64; N]; LANES]) -> Vector<L> {
        let cells = words.map(Cell::from_words);
        kernel!(linear::normalize(&self.modulus, linear::gather(cells.each_ref()).0))
    }
}

impl<const N: usize, const L: usize> Packing for Avx2Field<N, L> {
    type Elem = Vector<L>;
    type Cell = Cell<L>;

    const LANES: usize = LANES;
    const BLANK: Cell<L> = Cell([0.0; L]);

    #[inline]
    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a Cell<L>) -> Vector<L> {
        kernel!(linear::gather([cell(0), cell(1), cell(2), cell(3)]))
    }

    fn scatter<S: ?Sized>(
        &self,
        a: &Vector<L>,
        mask: Mask,
        store: &mut S,
        cell: impl Fn(&mut S, usize) -> &mut Cell<L>,
    ) {
        kernel!(linear::scatter(a, mask, store, cell));
    }

    fn select(&self, mask: Mask, yes: &Vector<L>, no: &Vector<L>) -> Vector<L> {
        kernel!(linear::select(mask, yes, no))
    }
}

impl<const N: usize, const L: usize> Ring for Avx2Field<N, L> {
    fn zero(&self) -> Vector<L> {
        Vector::ZERO
    }

    fn one(&self) -> Vector<L> {
        Vector::ONE
    }

    fn is_zero(&self, a: &Vector<L>) -> Mask {
        kernel!(linear::is_zero(a))
    }

    fn add(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::add(&self.modulus, a, b))
    }

    fn sub(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub(&self.modulus, a, b))
    }

    fn negate_where(&self, mask: Mask, a: &Vector<L>) -> Vector<L> {
        kernel!(linear::negate_where(mask, a))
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
        const STEP: i32 = linear::MAX_FACTOR as i32;
        if factor.constant.unsigned_abs() <= linear::MAX_FACTOR {
            return kernel!(linear::add_scaled(&self.modulus, a, b, factor.constant));
        }
        let with_remainder = self.add_scaled(a, b, Small::integer(factor.constant % STEP));
        self.add_scaled(&with_remainder, &self.scale(b, Small::integer(STEP)), Small::integer(factor.constant / STEP))
    }

    fn mul(&self, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        reducing!(self, mul(a, b))
    }

    fn square(&self, a: &Vector<L>) -> Vector<L> {
        reducing!(self, square(a))
    }

    fn square_times(&self, a: &Vector<L>, times: usize) -> Vector<L> {
        reducing!(self, square_times(a, times))
    }

    fn sub_both(&self, a: &Vector<L>, b: &Vector<L>, c: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub_both(&self.modulus, a, b, c))
    }

    fn sub_from_signed(&self, mask: Mask, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
        kernel!(linear::sub_from_signed(&self.modulus, mask, a, b))
    }
}

impl<const N: usize, const L: usize> LazyReduction for Avx2Field<N, L> {
    type Wide = Wide<L>;

    fn mul_wide(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!(product::mul_wide(a, b))
    }

    fn square_wide(&self, a: &Vector<L>) -> Wide<L> {
        kernel!(product::square_wide(a))
    }

    fn add_wide(&self, a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
        self.add_scaled_wide(a, b, Small::integer(1))
    }

    fn sub_wide(&self, a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
        self.add_scaled_wide(a, b, Small::integer(-1))
    }

    fn add_scaled_wide(&self, a: &Wide<L>, b: &Wide<L>, factor: Small) -> Wide<L> {
        kernel!(linear::add_scaled_wide::<N, L>(a, b, factor.constant))
    }

    fn reduce(&self, wide: &Wide<L>) -> Vector<L> {
        reducing!(self, reduce(wide))
    }

    fn dot(&self, products: &[Product<'_, Vector<L>>]) -> Vector<L> {
        reducing!(self, dot(products))
    }

    fn mixed_terms(&self, a: [&Vector<L>; 2], b: [&Vector<L>; 2], diagonal: [&Wide<L>; 2]) -> Wide<L> {
        kernel!(product::mixed_terms(a, b, diagonal))
    }

    fn squares_difference(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!(product::squares_difference(a, b))
    }

    fn twice_product(&self, a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
        kernel!(product::twice_product(a, b))
    }
}

impl<const N: usize, const L: usize> Cost for Avx2Field<N, L> {
    const PREFERS_COMPLEX_DOT: bool = true;
}

impl<const N: usize, const L: usize> Accelerated for Avx2Field<N, L> {
    fn complex_dot<const D: usize>(&self, products: &[Product<'_, [Vector<L>; D]>]) -> [Vector<L>; D]
    where
        Degree<D>: Unrolled<D>,
    {
        kernel!(product::complex_dot::<N, L, D>(&self.modulus, products))
    }

    fn complex_square(&self, a: &Vector<L>, b: &Vector<L>, index: usize) -> Vector<L> {
        kernel!(product::complex_square(&self.modulus, a, b, index))
    }

    #[inline(always)]
    fn inlined<R>(&self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        kernel!(enter(work))
    }
}

impl<const N: usize, const L: usize> Field for Avx2Field<N, L> {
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
        let mut words = self.words(a);
        self.one_lane.invert_all(&mut words);
        self.mul(&self.vector(words.each_ref().map(|words| &words.0)), &self.inverse_scale)
    }

    fn conjugate(&self, a: &Vector<L>, _: usize) -> Vector<L> {
        *a
    }
}

impl<const N: usize, const L: usize> Prime for Avx2Field<N, L> {
    type Integer = BigInt<N>;

    fn modulus(&self) -> &BigUint {
        self.one_lane.modulus()
    }

    #[inline(never)]
    fn import(&self, integers: &[BigInt<N>; MAX_LANES]) -> Vector<L> {
        self.vector(from_fn(|lane| &integers[lane].0))
    }

    #[inline(never)]
    fn export(&self, a: &Vector<L>) -> [BigInt<N>; MAX_LANES] {
        let words = self.words(a);
        from_fn(|lane| BigInt(words[lane % LANES].0))
    }

    #[inline(never)]
    fn is_residue(&self, a: &Vector<L>, mask: Mask) -> Mask {
        // `one_lane` reads the words as a Montgomery form, which has the same symbol.
        let words = self.words(a);
        mask_where(LANES, |lane| self.one_lane.is_residue(&words[lane], mask >> lane) == 1)
    }
}
