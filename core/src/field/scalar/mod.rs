//! One element at a time: N words of 64 bits in Montgomery form, R = 2^(64N).
//!
//! Invariants: an element is below p, and a double-width value is below pR. Both hold for any odd p < R, so a
//! modulus may fill its top word.

#[cfg(x86_kernels)]
mod adx;
mod complex;
mod kernels;
mod portable;

#[cfg(x86_kernels)]
pub(crate) use adx::Adx;
pub(crate) use complex::Complex;
pub(crate) use kernels::Words;
use kernels::{Modulus, Montgomery, Wide};

use super::{Field, MAX_LANES, Mask, Prime, Small, composed, gcd, integer};
use ark_ff::BigInt;
use num_bigint::BigUint;

#[derive(Clone)]
pub(crate) struct Scalar<const N: usize> {
    montgomery: Montgomery<N>,
    one: Words<N>,
    r_squared: Words<N>,
    p: BigUint,
    /// Whether 4p < R, so that a product of two unreduced sums is a double-width value.
    roomy: bool,
    #[cfg(x86_kernels)]
    assembly: Option<Adx>,
}

impl<const N: usize> Scalar<N> {
    pub fn portable(p: &BigUint) -> Self {
        let power_of_r = |power: usize| Words(integer::<BigInt<N>>(&((BigUint::from(1u32) << (64 * N * power)) % p)).0);
        let montgomery = Montgomery::portable(Modulus::new(integer::<BigInt<N>>(p).0));
        Self {
            montgomery,
            one: power_of_r(1),
            r_squared: power_of_r(2),
            p: p.clone(),
            roomy: p.bits() as usize + 2 <= 64 * N,
            #[cfg(x86_kernels)]
            assembly: None,
        }
    }

    /// Fields wider than the assembly's nine words keep the portable kernels.
    #[cfg(x86_kernels)]
    pub fn adx(p: &BigUint, cpu: Adx) -> Self {
        let mut field = Self::portable(p);
        field.montgomery.use_assembly(cpu);
        Self { assembly: Some(cpu), ..field }
    }

    fn p_words(&self) -> BigInt<N> {
        BigInt(self.montgomery.modulus().words)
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

impl<const N: usize> Field for Scalar<N> {
    type Prime = Self;
    type Elem = Words<N>;
    type Cell = Words<N>;
    type Wide = Wide<N>;

    const LANES: usize = 1;
    const DEGREE: usize = 1;
    const BLANK: Words<N> = Words([0; N]);

    fn prime(&self) -> &Self {
        self
    }

    fn flatten(elems: &[Words<N>]) -> &[Words<N>] {
        elems
    }

    fn flatten_mut(elems: &mut [Words<N>]) -> &mut [Words<N>] {
        elems
    }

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

    fn zero(&self) -> Words<N> {
        Self::BLANK
    }

    fn one(&self) -> Words<N> {
        self.one
    }

    fn is_zero(&self, a: &Words<N>) -> Mask {
        Mask::from(a.0[0] == 0 && a.0 == [0; N])
    }

    fn select(&self, mask: Mask, yes: &Words<N>, no: &Words<N>) -> Words<N> {
        *if mask & 1 == 1 { yes } else { no }
    }

    #[inline]
    fn add(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.montgomery.add(a, b)
    }

    fn sub(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.montgomery.sub(a, b)
    }

    fn negate_where(&self, mask: Mask, a: &Words<N>) -> Words<N> {
        // Choosing operands, not results, keeps an unpredictable branch out of the bucket passes.
        let (left, right) = std::hint::select_unpredictable(mask & 1 == 1, (&Self::BLANK, a), (a, &Self::BLANK));
        self.sub(left, right)
    }

    fn half(&self, a: &Words<N>) -> Words<N> {
        portable::half(a, self.montgomery.modulus())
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
        self.montgomery.mul(a, b)
    }

    fn square(&self, a: &Words<N>) -> Words<N> {
        self.montgomery.square(a)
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

    fn mul_prime(&self, a: &Words<N>, b: &Words<N>) -> Words<N> {
        self.mul(a, b)
    }

    fn invert(&self, a: &Words<N>) -> Words<N> {
        let minus_inverse = self.montgomery.modulus().minus_inverse;
        Words(gcd::divide(&BigInt(self.r_squared.0), &BigInt(a.0), &self.p_words(), minus_inverse).0)
    }

    fn conjugate(&self, a: &Words<N>, _: usize) -> Words<N> {
        *a
    }

    fn mul_wide(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        self.montgomery.mul_wide(a, b)
    }

    fn square_wide(&self, a: &Words<N>) -> Wide<N> {
        self.montgomery.square_wide(a)
    }

    fn add_wide(&self, a: &Wide<N>, b: &Wide<N>) -> Wide<N> {
        self.montgomery.add_wide(a, b)
    }

    fn sub_wide(&self, a: &Wide<N>, b: &Wide<N>) -> Wide<N> {
        self.montgomery.sub_wide(a, b)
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
        self.montgomery.reduce(wide)
    }

    #[cfg(x86_kernels)]
    fn complex<const D: usize>(&self) -> Option<super::Fused<Self, D>> {
        self.assembly.filter(|_| self.roomy)?.complex(self.montgomery.modulus())
    }

    #[inline(never)]
    fn mixed_terms(&self, a: [&Words<N>; 2], b: [&Words<N>; 2], diagonal: [&Wide<N>; 2]) -> Wide<N> {
        if !self.roomy {
            return composed::mixed_terms(self, a, b, diagonal);
        }
        portable::excess(&self.mul_wide(&portable::sum(a[0], a[1]), &portable::sum(b[0], b[1])), diagonal)
    }

    #[inline(never)]
    fn squares_difference(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        if !self.roomy {
            return composed::squares_difference(self, a, b);
        }
        self.mul_wide(&portable::sum(a, b), &portable::difference(a, b, self.montgomery.modulus()))
    }

    #[inline(never)]
    fn twice_product(&self, a: &Words<N>, b: &Words<N>) -> Wide<N> {
        if self.roomy { self.mul_wide(&portable::sum(a, a), b) } else { composed::twice_product(self, a, b) }
    }
}

impl<const N: usize> Prime for Scalar<N> {
    type Integer = BigInt<N>;

    fn modulus(&self) -> &BigUint {
        &self.p
    }

    fn import(&self, integers: &[BigInt<N>; MAX_LANES]) -> Words<N> {
        self.mul(&Words(integers[0].0), &self.r_squared)
    }

    fn export(&self, a: &Words<N>) -> [BigInt<N>; MAX_LANES] {
        [BigInt(self.reduce(&Wide([a.0, [0; N]])).0); MAX_LANES]
    }

    fn is_residue(&self, a: &Words<N>, mask: Mask) -> Mask {
        // R is a square, so the Montgomery form has the same symbol.
        Mask::from(mask & 1 == 1 && gcd::is_residue(&BigInt(a.0), &self.p_words()))
    }
}
