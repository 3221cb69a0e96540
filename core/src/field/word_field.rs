//! One element at a time: N words of 64 bits in Montgomery form, R = 2^(64N).
//!
//! Invariants: an element is below p, and a double-width value is below pR. Both hold for any odd p < R, so a
//! modulus may fill its top word. One that [folds](super::arch::kernels::Modulus::folds) has no Montgomery factor.

use super::arch::kernels::{Wide, WordKernels, Words};
use super::arch::portable;
use super::traits::{Accelerated, Cost, Field, Fused, LazyReduction, Packing, Prime, Ring, Septic};
use super::{MAX_LANES, Mask, Small, composed, gcd, integer};
use ark_ff::BigInt;
use num_bigint::BigUint;

#[derive(Clone)]
pub(crate) struct WordField<const N: usize> {
    kernels: WordKernels<N>,
    one: Words<N>,
    r_squared: Words<N>,
    p: BigUint,
}

impl<const N: usize> WordField<N> {
    #[inline(never)]
    pub(super) fn new(p: &BigUint, kernels: WordKernels<N>) -> Self {
        let (kernels, radix_bits) = if kernels.modulus().folds() { (kernels.folding(), 0) } else { (kernels, 64 * N) };
        let power_of_two = |bits: usize| Words(integer::<BigInt<N>>(&((BigUint::from(1u32) << bits) % p)).0);
        Self { kernels, one: power_of_two(radix_bits), r_squared: power_of_two(2 * radix_bits), p: p.clone() }
    }

    /// Of the Montgomery factor. Zero just if the modulus folds.
    #[cfg(x86_kernels)]
    pub(super) fn radix_bits(&self) -> usize {
        if self.kernels.modulus().folds() { 0 } else { 64 * N }
    }

    fn allows_unreduced_sums(&self) -> bool {
        self.kernels.modulus().has_two_spare_bits()
    }

    fn p_words(&self) -> BigInt<N> {
        BigInt(self.kernels.modulus().words)
    }

    /// `count` · a for count ≥ 2, by doubling and adding.
    fn multiple<T>(a: &T, count: u32, add: &impl Fn(&T, &T) -> T) -> T {
        match count {
            ..=2 => add(a, a),
            _ if count % 2 == 1 => add(&Self::multiple(a, count - 1, add), a),
            _ => {
                let half = Self::multiple(a, count / 2, add);
                add(&half, &half)
            }
        }
    }

    fn times(&self, a: &Words<N>, count: u32) -> Words<N> {
        Self::multiple(a, count, &|a, b| self.add(a, b))
    }

    fn times_wide(&self, a: &Wide<N>, count: u32) -> Wide<N> {
        Self::multiple(a, count, &|a, b| self.add_wide(a, b))
    }
}

impl<const N: usize> Packing for WordField<N> {
    type Elem = Words<N>;
    type Cell = Words<N>;

    const LANES: usize = 1;
    const BLANK: Words<N> = Words([0; N]);

    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a Words<N>) -> Words<N> {
        *cell(0)
    }

    fn scatter<S: ?Sized>(
        &self,
        a: &Words<N>,
        mask: Mask,
        store: &mut S,
        cell: impl Fn(&mut S, usize) -> &mut Words<N>,
    ) {
        if mask & 1 == 1 {
            *cell(store, 0) = *a;
        }
    }

    fn select(&self, mask: Mask, yes: &Words<N>, no: &Words<N>) -> Words<N> {
        *if mask & 1 == 1 { yes } else { no }
    }
}

impl<const N: usize> Ring for WordField<N> {
    fn zero(&self) -> Words<N> {
        Self::BLANK
    }

    fn one(&self) -> Words<N> {
        self.one
    }

    fn is_zero(&self, a: &Words<N>) -> Mask {
        Mask::from(a.0[0] == 0 && a.0 == [0; N])
    }

    #[inline]
    fn add(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.kernels.add(a, b)
    }

    fn sub(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.kernels.sub(a, b)
    }

    fn negate_where(&self, mask: Mask, a: &Words<N>) -> Words<N> {
        // Choosing operands, not results, keeps an unpredictable branch out of the bucket passes.
        let (left, right) = std::hint::select_unpredictable(mask & 1 == 1, (&Self::BLANK, a), (a, &Self::BLANK));
        self.sub(left, right)
    }

    fn half(&self, a: &Words<N>) -> Words<N> {
        portable::half(a, self.kernels.modulus())
    }

    #[inline(never)]
    fn scale(&self, a: &Words<N>, factor: Small) -> Words<N> {
        match factor.constant {
            1 => *a,
            2.. => self.times(a, factor.constant.unsigned_abs()),
            _ => self.add_scaled(&Self::BLANK, a, factor),
        }
    }

    #[inline(never)]
    fn add_scaled(&self, a: &Words<N>, b: &Words<N>, factor: Small) -> Words<N> {
        match factor.constant {
            0 => *a,
            1 => self.add(a, b),
            -1 => self.sub(a, b),
            2.. => self.add(a, &self.times(b, factor.constant.unsigned_abs())),
            _ => self.sub(a, &self.times(b, factor.constant.unsigned_abs())),
        }
    }

    fn mul(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.kernels.mul(a, b)
    }

    fn square(&self, a: &Words<N>) -> Words<N> {
        self.kernels.square(a)
    }

    fn square_times(&self, a: &Words<N>, times: usize) -> Words<N> {
        // In pairs, so that no result is copied while its words are still in the store buffer.
        let mut power = if times % 2 == 1 { self.square(a) } else { *a };
        for _ in 0..times / 2 {
            let square = self.square(&power);
            power = self.square(&square);
        }
        power
    }
}

impl<const N: usize> LazyReduction for WordField<N> {
    type Wide = Wide<N>;

    fn mul_wide(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        self.kernels.mul_wide(a, b)
    }

    fn square_wide(&self, a: &Words<N>) -> Wide<N> {
        self.kernels.square_wide(a)
    }

    fn add_wide(&self, a: &Wide<N>, b: &Wide<N>) -> Wide<N> {
        self.kernels.add_wide(a, b)
    }

    fn sub_wide(&self, a: &Wide<N>, b: &Wide<N>) -> Wide<N> {
        self.kernels.sub_wide(a, b)
    }

    #[inline(never)]
    fn add_scaled_wide(&self, a: &Wide<N>, b: &Wide<N>, factor: Small) -> Wide<N> {
        match factor.constant {
            0 => *a,
            1 => self.add_wide(a, b),
            -1 => self.sub_wide(a, b),
            2.. => self.add_wide(a, &self.times_wide(b, factor.constant.unsigned_abs())),
            _ => self.sub_wide(a, &self.times_wide(b, factor.constant.unsigned_abs())),
        }
    }

    fn reduce(&self, wide: &Wide<N>) -> Words<N> {
        self.kernels.reduce(wide)
    }

    #[inline(never)]
    fn mixed_terms(&self, a: [&Words<N>; 2], b: [&Words<N>; 2], diagonal: [&Wide<N>; 2]) -> Wide<N> {
        if !self.allows_unreduced_sums() {
            return composed::mixed_terms(self, a, b, diagonal);
        }
        portable::sub_both_wide(&self.mul_wide(&portable::sum(a[0], a[1]), &portable::sum(b[0], b[1])), diagonal)
    }

    #[inline(never)]
    fn squares_difference(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        if !self.allows_unreduced_sums() {
            return composed::squares_difference(self, a, b);
        }
        self.mul_wide(&portable::sum(a, b), &portable::difference(a, b, self.kernels.modulus()))
    }

    #[inline(never)]
    fn twice_product(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        if self.allows_unreduced_sums() {
            self.mul_wide(&portable::sum(a, a), b)
        } else {
            composed::twice_product(self, a, b)
        }
    }
}

impl<const N: usize> Cost for WordField<N> {}

impl<const N: usize> Accelerated for WordField<N> {
    fn fused<const D: usize>(&self) -> Option<Fused<Self, D>> {
        self.kernels.fp2()
    }

    fn septic<const D: usize>(&self) -> Option<Septic<Self, D>> {
        self.kernels.fp7()
    }
}

impl<const N: usize> Field for WordField<N> {
    type Prime = Self;

    const DEGREE: usize = 1;

    fn prime(&self) -> &Self {
        self
    }

    fn flatten(elems: &[Words<N>]) -> &[Words<N>] {
        elems
    }

    fn flatten_mut(elems: &mut [Words<N>]) -> &mut [Words<N>] {
        elems
    }

    fn mul_prime(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.mul(a, b)
    }

    #[inline(never)]
    fn invert(&self, a: &Words<N>) -> Words<N> {
        let minus_inverse = self.kernels.modulus().minus_inverse;
        Words(gcd::divide(&BigInt(self.r_squared.0), &BigInt(a.0), &self.p_words(), minus_inverse).0)
    }

    fn conjugate(&self, a: &Words<N>, _: usize) -> Words<N> {
        *a
    }
}

impl<const N: usize> Prime for WordField<N> {
    type Integer = BigInt<N>;

    fn modulus(&self) -> &BigUint {
        &self.p
    }

    fn import(&self, integers: &[BigInt<N>; MAX_LANES]) -> Words<N> {
        self.mul(&Words(integers[0].0), &self.r_squared)
    }

    fn import_scaled(&self, integers: &[BigInt<N>; MAX_LANES]) -> Words<N> {
        Words(integers[0].0)
    }

    fn export(&self, a: &Words<N>) -> [BigInt<N>; MAX_LANES] {
        [BigInt(self.reduce(&Wide([a.0, [0; N]])).0); MAX_LANES]
    }

    #[inline(never)]
    fn is_residue(&self, a: &Words<N>, mask: Mask) -> Mask {
        // R is a square, so the Montgomery form has the same symbol.
        Mask::from(mask & 1 == 1 && gcd::is_residue(&BigInt(a.0), &self.p_words()))
    }
}
