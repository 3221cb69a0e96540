//! The word-level routines in plain Rust. They have the assembly's calling convention so that one table holds either.
//!
//! Loops count by hand: in the test profile a range's `next` stays a call, which makes these ten times slower.

use super::kernels::{Modulus, Wide, WordKernels, WordTable, Words};
use num_bigint::BigUint;
use std::array::from_fn;

pub(super) fn table<const N: usize>() -> WordTable<N> {
    WordTable { add, sub, mul, square, mul_wide, square_wide, reduce, add_wide, sub_wide }
}

#[allow(unsafe_code)]
pub(super) fn kernels<const N: usize>(p: &BigUint) -> WordKernels<N> {
    // SAFETY: these routines are safe Rust.
    unsafe { WordKernels::new(p, table(), None, None) }
}

/// Portable Rust has no hint for the cache.
#[cfg(not(x86_kernels))]
pub(crate) fn prefetch<T>(_: &[T], _: usize) {}

#[inline(always)]
fn add_words<const N: usize>(a: &[u64; N], b: &[u64; N], mut carry: bool) -> ([u64; N], bool) {
    let mut sum = [0; N];
    let mut i = 0;
    while i < N {
        (sum[i], carry) = a[i].carrying_add(b[i], carry);
        i += 1;
    }
    (sum, carry)
}

#[inline(always)]
fn sub_words<const N: usize>(a: &[u64; N], b: &[u64; N], mut borrow: bool) -> ([u64; N], bool) {
    let mut difference = [0; N];
    let mut i = 0;
    while i < N {
        (difference[i], borrow) = a[i].borrowing_sub(b[i], borrow);
        i += 1;
    }
    (difference, borrow)
}

/// `words` + p if `condition` holds.
#[inline(always)]
fn add_modulus_if<const N: usize>(words: &[u64; N], condition: bool, modulus: &Modulus<N>) -> ([u64; N], bool) {
    add_words(words, std::hint::select_unpredictable(condition, &modulus.words, &[0; N]), false)
}

/// A sum below 2p, brought below p.
#[inline(always)]
fn finish_sum<const N: usize>((sum, carry): ([u64; N], bool), modulus: &Modulus<N>) -> [u64; N] {
    let (reduced, borrow) = sub_words(&sum, &modulus.words, false);
    add_modulus_if(&reduced, borrow && !carry, modulus).0
}

/// Adds `factor` · `words` to `window` and slides it up one word, returning the word that falls out.
#[inline(always)]
fn row<const N: usize>(window: &mut [u64; N], words: &[u64; N], factor: u64) -> u64 {
    let (lowest, mut carry) = words[0].carrying_mul(factor, window[0]);
    let mut j = 1;
    while j < N {
        (window[j - 1], carry) = words[j].carrying_mul_add(factor, window[j], carry);
        j += 1;
    }
    window[N - 1] = carry;
    lowest
}

extern "C" fn add<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    Words(finish_sum(add_words(&a.0, &b.0, false), modulus))
}

extern "C" fn sub<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    let (difference, borrow) = sub_words(&a.0, &b.0, false);
    Words(add_modulus_if(&difference, borrow, modulus).0)
}

/// a + b, not reduced. It must fit.
#[inline(always)]
pub(in crate::field) fn sum<const N: usize>(a: &Words<N>, b: &Words<N>) -> Words<N> {
    Words(add_words(&a.0, &b.0, false).0)
}

/// a + p − b, not reduced. It must fit.
#[inline(always)]
pub(in crate::field) fn difference<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    Words(sub_words(&add_words(&a.0, &modulus.words, false).0, &b.0, false).0)
}

/// `whole` less two of its parts, so not negative.
#[inline(always)]
pub(in crate::field) fn sub_both_wide<const N: usize>(whole: &Wide<N>, parts: [&Wide<N>; 2]) -> Wide<N> {
    let less = |a: &Wide<N>, b: &Wide<N>| {
        let (low, borrow) = sub_words(&a.0[0], &b.0[0], false);
        Wide([low, sub_words(&a.0[1], &b.0[1], borrow).0])
    };
    less(&less(whole, parts[0]), parts[1])
}

#[inline(never)]
pub(in crate::field) fn half<const N: usize>(a: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    let (even, carry) = add_modulus_if(&a.0, a.0[0] & 1 == 1, modulus);
    Words(from_fn(|i| even[i] >> 1 | even.get(i + 1).map_or(u64::from(carry), |word| *word) << 63))
}

extern "C" fn mul<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    reduce(&mul_wide(a, b), modulus)
}

extern "C" fn square<const N: usize>(a: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    mul(a, a, modulus)
}

#[inline(always)]
pub(super) extern "C" fn mul_wide<const N: usize>(a: &Words<N>, b: &Words<N>) -> Wide<N> {
    let mut low = [0; N];
    let mut window = [0; N];
    let mut i = 0;
    while i < N {
        low[i] = row(&mut window, &a.0, b.0[i]);
        i += 1;
    }
    Wide([low, window])
}

extern "C" fn square_wide<const N: usize>(a: &Words<N>) -> Wide<N> {
    mul_wide(a, a)
}

#[inline(always)]
pub(super) extern "C" fn reduce<const N: usize>(wide: &Wide<N>, modulus: &Modulus<N>) -> Words<N> {
    let mut window = wide.0[0];
    let mut i = 0;
    while i < N {
        let factor = window[0].wrapping_mul(modulus.minus_inverse);
        row(&mut window, &modulus.words, factor);
        i += 1;
    }
    Words(finish_sum(add_words(&window, &wide.0[1], false), modulus))
}

extern "C" fn add_wide<const N: usize>(a: &Wide<N>, b: &Wide<N>, modulus: &Modulus<N>) -> Wide<N> {
    let (low, carry) = add_words(&a.0[0], &b.0[0], false);
    Wide([low, finish_sum(add_words(&a.0[1], &b.0[1], carry), modulus)])
}

extern "C" fn sub_wide<const N: usize>(a: &Wide<N>, b: &Wide<N>, modulus: &Modulus<N>) -> Wide<N> {
    let (low, borrow) = sub_words(&a.0[0], &b.0[0], false);
    let (high, borrow) = sub_words(&a.0[1], &b.0[1], borrow);
    Wide([low, add_modulus_if(&high, borrow, modulus).0])
}

/// For p = R − c, where c has at most 33 bits.
pub(super) mod folding {
    use super::{Modulus, Wide, Words, add_words, mul_wide, row};
    use std::array::from_fn;

    pub extern "C" fn mul<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
        reduce(&mul_wide(a, b), modulus)
    }

    pub extern "C" fn square<const N: usize>(a: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
        reduce(&mul_wide(a, a), modulus)
    }

    /// The first fold leaves one word above R, of at most c. The second leaves less than R + c², which is below 2p.
    #[inline(always)]
    pub extern "C" fn reduce<const N: usize>(wide: &Wide<N>, modulus: &Modulus<N>) -> Words<N> {
        let c = modulus.words[0].wrapping_neg();
        let mut window = wide.0[0];
        let lowest = row(&mut window, &wide.0[1], c);
        let mut excess = [0; N];
        (excess[0], excess[1]) = window[N - 1].carrying_mul(c, 0);
        let (sum, carry) = add_words(&from_fn(|i| if i == 0 { lowest } else { window[i - 1] }), &excess, false);
        if carry || sum[N - 1] == u64::MAX {
            std::hint::cold_path();
            return Words(super::finish_sum((sum, carry), modulus));
        }
        Words(sum)
    }
}
