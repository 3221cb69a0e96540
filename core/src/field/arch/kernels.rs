//! The routines of a field with one lane, as tables that are filled at run time.
#![allow(unsafe_code)]

use crate::field::integer;
use ark_ff::BigInt;
use num_bigint::BigUint;
use std::any::Any;

/// An element.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Words<const N: usize>(pub [u64; N]);

/// A double-width value, low half first.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Wide<const N: usize>(pub [[u64; N]; 2]);

/// The assembly reads this layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Modulus<const N: usize> {
    pub words: [u64; N],
    /// −1/p mod 2^64.
    pub minus_inverse: u64,
    /// What a result that needs no correction is corrected by.
    zeros: [u64; N],
}

/// The words of a [`Modulus`] of up to seven words, so that a tower can hold one without knowing its size. One more word
/// follows them: the reciprocal ⌊2^72 / (p's top word + 1)⌋, for estimating small quotients.
pub(super) type AnyModulus = [u64; 16];

impl<const N: usize> Modulus<N> {
    fn new(p: &BigUint) -> Self {
        assert!(p.bit(0) && p.bits().div_ceil(64) == N as u64, "{p:x} is not an odd modulus of {N} words");
        let words = integer::<BigInt<N>>(p).0;
        // Each Newton step doubles the correct bits; 1 is right mod 2.
        let inverse = (0..6).fold(1u64, |x, _| x.wrapping_mul(2u64.wrapping_sub(words[0].wrapping_mul(x))));
        Self { words, minus_inverse: inverse.wrapping_neg(), zeros: [0; N] }
    }

    /// Whether 4p < R, so that a product of two unreduced sums is a double-width value.
    #[inline(always)]
    pub fn has_two_spare_bits(&self) -> bool {
        self.words[N - 1] >> 62 == 0
    }

    /// Whether p = 2^256 − c with c < 2^33, like secp256k1's. A product's high half then comes down times c.
    #[inline(always)]
    pub fn folds(&self) -> bool {
        N == 4 && self.words[0].wrapping_neg() >> 33 == 0 && self.words[1..].iter().all(|word| *word == u64::MAX)
    }

    /// They also estimate quotients by p from its top word, which must hold 32 bits for that.
    fn suits_fp2_routines(&self) -> bool {
        self.has_two_spare_bits() && self.words[N - 1] >> 31 != 0
    }

    /// Their sums reach 38p², which must be a double-width value.
    fn suits_fp7_routines(&self) -> bool {
        self.words[N - 1] >> 58 == 0
    }

    fn erased(&self) -> AnyModulus {
        let mut erased = AnyModulus::default();
        assert!(2 * N + 1 < erased.len());
        erased[..N].copy_from_slice(&self.words);
        erased[N] = self.minus_inverse;
        erased[2 * N + 1] = ((1 << 72) / (u128::from(self.words[N - 1]) + 1)) as u64;
        erased
    }
}

/// A modulus with routines that this CPU can run.
#[derive(Clone)]
pub(crate) struct WordKernels<const N: usize> {
    modulus: Modulus<N>,
    table: WordTable<N>,
    fp2: Option<Fp2Table<[Words<N>; 2], [Wide<N>; 2]>>,
    fp7: Option<Fp7Table<[Words<N>; 7], [Wide<N>; 7]>>,
}

impl<const N: usize> WordKernels<N> {
    /// # Safety
    /// The CPU must have the instructions that the tables' routines use.
    pub(super) unsafe fn new(
        p: &BigUint,
        table: WordTable<N>,
        fp2: Option<Fp2Table<[Words<N>; 2], [Wide<N>; 2]>>,
        fp7: Option<Fp7Table<[Words<N>; 7], [Wide<N>; 7]>>,
    ) -> Self {
        let modulus = Modulus::new(p);
        let fp2 = fp2.filter(|_| modulus.suits_fp2_routines());
        Self { modulus, table, fp2, fp7: fp7.filter(|_| modulus.suits_fp7_routines()) }
    }

    /// For a modulus that [folds](Modulus::folds): the same, but nothing is divided by R.
    pub fn folding(self) -> Self {
        use super::portable::folding::{mul, reduce, square};
        Self { table: WordTable { mul, square, reduce, ..self.table }, ..self }
    }

    pub fn modulus(&self) -> &Modulus<N> {
        &self.modulus
    }

    /// `None` unless D = 2.
    pub fn fp2<const D: usize>(&self) -> Option<Fp2Kernels<[Words<N>; D], [Wide<N>; D]>> {
        let table: &dyn Any = self.fp2.as_ref()?;
        Some(Fp2Kernels { table: *table.downcast_ref()?, modulus: self.modulus.erased() })
    }

    /// `None` unless D = 7.
    pub fn fp7<const D: usize>(&self) -> Option<Fp7Kernels<[Words<N>; D], [Wide<N>; D]>> {
        let table: &dyn Any = self.fp7.as_ref()?;
        Some(Fp7Kernels { table: *table.downcast_ref()?, modulus: self.modulus.erased() })
    }
}

macro_rules! word_routines {
    ($($name:ident($($argument:ident: $type:ty),* $(; $modulus:ident)?) -> $result:ty;)*) => {
        #[derive(Clone, Copy)]
        pub(super) struct WordTable<const N: usize> {
            $(pub $name: unsafe extern "C" fn($($type),* $(, $modulus: &Modulus<N>)?) -> $result,)*
        }

        impl<const N: usize> WordKernels<N> {
            $(#[inline(always)]
            pub fn $name(&self, $($argument: $type),*) -> $result {
                // SAFETY: the caller of `new` vouched for the CPU. The routines touch only their arguments and their
                // result.
                unsafe { (self.table.$name)($($argument),* $(, &self.$modulus)?) }
            })*
        }
    };
}

word_routines! {
    add(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    sub(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    mul(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    square(a: &Words<N>; modulus) -> Words<N>;
    mul_wide(a: &Words<N>, b: &Words<N>) -> Wide<N>;
    square_wide(a: &Words<N>) -> Wide<N>;
    reduce(wide: &Wide<N>; modulus) -> Words<N>;
    add_wide(a: &Wide<N>, b: &Wide<N>; modulus) -> Wide<N>;
    sub_wide(a: &Wide<N>, b: &Wide<N>; modulus) -> Wide<N>;
}

macro_rules! extension_routines {
    ($(#[$about:meta])* $kernels:ident, $table:ident: $($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        /// A modulus with routines for whole elements `E` of an extension, and their double-width values `W`.
        $(#[$about])*
        #[derive(Clone)]
        pub(crate) struct $kernels<E, W> {
            modulus: AnyModulus,
            table: $table<E, W>,
        }

        #[derive(Clone, Copy)]
        pub(super) struct $table<E, W> {
            $(pub $name: unsafe extern "C" fn($($type,)* &AnyModulus) -> $result,)*
        }

        impl<E, W> $kernels<E, W> {
            $($(#[$doc])*
            #[inline(always)]
            pub fn $name(&self, $($argument: $type),*) -> $result {
                // SAFETY: the table and the modulus come from one `WordKernels`, so the CPU is vouched for and their
                // sizes agree. The routines touch only their arguments and their result.
                unsafe { (self.table.$name)($($argument,)* &self.modulus) }
            })*
        }
    };
}

extension_routines! {
    /// Fp[u]/(u² + 1). Composed from the prime field's routines, a tower spends a quarter of its time between them.
    Fp2Kernels, Fp2Table:
    add(a: &E, b: &E) -> E;
    sub(a: &E, b: &E) -> E;
    mul_wide(a: &E, b: &E) -> W;
    square_wide(a: &E) -> W;
    reduce(wide: &W) -> E;
    add_wide(a: &W, b: &W) -> W;
    sub_wide(a: &W, b: &W) -> W;
    /// (1 + u)·a.
    times_one_plus_u(a: &E) -> E;
    /// a + (1 + u)·b.
    add_times_one_plus_u(a: &W, b: &W) -> W;
    /// (9 + u)·a.
    times_nine_plus_u(a: &E) -> E;
    /// a + (9 + u)·b.
    add_times_nine_plus_u(a: &W, b: &W) -> W;
}

extension_routines! {
    /// Fp[X]/(X⁷ − 2). Composed, a product spends half of its time on additions.
    Fp7Kernels, Fp7Table:
    mul_wide(a: &E, b: &E) -> W;
    square_wide(a: &E) -> W;
}
