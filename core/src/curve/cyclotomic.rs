//! The subgroup of order Φ_k(p) in the field of degree k, which contains GT.
//!
//! The field is Fq(w) with w^t = ξ, built as a quadratic extension of its half: `[even, odd]` powers of w.
//! The [`Law`] holds only for elements that [`Cyclotomic::contains`]: it squares and inverts by shortcuts.

use super::constant::Constant;
use super::law::{double_and_add, multiply_all, room_in};
use super::{Addition, Digits, Law, Summable};
use crate::field::{Cost, Degree, Elem, Exponent, Extension, Field, Mask, Packing, Prime, Ring, Small, Unrolled};
use std::{iter::successors, slice};

pub(crate) type TwistElem<H> = Elem<<H as HalfField>::Twist>;

/// The field of degree k/2: a cubic extension of the twist's field Fq, or Fq itself.
pub(crate) trait HalfField: Field {
    type Twist: Field<Prime = Self::Prime>;
    const TWIST_DEGREE: usize;

    fn over(twist: Self::Twist, xi: Small) -> Self;
    fn twist(&self) -> &Self::Twist;
    /// The coefficients of 1, w², w⁴ and so on.
    fn parts(a: &Self::Elem) -> &[TwistElem<Self>];
    fn parts_mut(a: &mut Self::Elem) -> &mut [TwistElem<Self>];
    fn from_parts(part: impl Fn(usize) -> TwistElem<Self>) -> Self::Elem;

    /// The square of a cyclotomic element. By default it uses only that the norm is 1: a² = 1 + w²b².
    fn cyclotomic_square(&self, [a, b]: &[Self::Elem; 2]) -> [Self::Elem; 2] {
        let b_squared = self.square(b);
        let shifted = self.scale(&b_squared, Small::GENERATOR);
        let a_squared = self.add(&self.one(), &shifted);
        [self.add(&a_squared, &shifted), self.sub(&self.square(&self.add(a, b)), &self.add(&a_squared, &b_squared))]
    }
}

impl<Q: Field> HalfField for Extension<Q, 3> {
    type Twist = Q;
    const TWIST_DEGREE: usize = 6;

    fn over(twist: Q, xi: Small) -> Self {
        Self::new(twist, xi)
    }

    fn twist(&self) -> &Q {
        self.base()
    }

    fn parts(a: &[Q::Elem; 3]) -> &[Q::Elem] {
        a
    }

    fn parts_mut(a: &mut [Q::Elem; 3]) -> &mut [Q::Elem] {
        a
    }

    #[inline(always)]
    fn from_parts(part: impl Fn(usize) -> Q::Elem) -> [Q::Elem; 3] {
        Degree::<3>::each(part)
    }

    /// Granger and Scott: three squarings in Fq(w³).
    fn cyclotomic_square(&self, [even, odd]: &[[Q::Elem; 3]; 2]) -> [[Q::Elem; 3]; 2] {
        let q = self.base();
        let xi = self.non_residue();
        let first = square_pair(q, xi, &even[0], &odd[1]);
        let second = square_pair(q, xi, &odd[0], &even[2]);
        let third = square_pair(q, xi, &even[1], &odd[2]);
        [
            [minus(q, &first[0], &even[0]), minus(q, &second[0], &even[1]), minus(q, &third[0], &even[2])],
            [plus(q, &q.scale(&third[1], xi), &odd[0]), plus(q, &first[1], &odd[1]), plus(q, &second[1], &odd[2])],
        ]
    }
}

/// (a + b·w³)², with two reductions.
#[inline(never)]
pub(super) fn square_pair<Q: Field>(q: &Q, xi: Small, a: &Q::Elem, b: &Q::Elem) -> [Q::Elem; 2] {
    let a_squared = q.square_wide(a);
    let b_squared = q.square_wide(b);
    [
        q.reduce(&q.add_scaled_wide(&a_squared, &b_squared, xi)),
        q.reduce(&q.sub_wide(&q.square_wide(&q.add(a, b)), &q.add_wide(&a_squared, &b_squared))),
    ]
}

/// 3·square − 2·old.
pub(super) fn minus<Q: Field>(q: &Q, square: &Q::Elem, old: &Q::Elem) -> Q::Elem {
    q.add(square, &q.double(&q.sub(square, old)))
}

/// 3·square + 2·old.
pub(super) fn plus<Q: Field>(q: &Q, square: &Q::Elem, old: &Q::Elem) -> Q::Elem {
    q.add(square, &q.double(&q.add(square, old)))
}

macro_rules! quadratic_twists {
    ($($degree:literal)*) => {$(
        impl<P: Prime> HalfField for Extension<P, $degree> {
            type Twist = Self;
            const TWIST_DEGREE: usize = 2;

            fn over(twist: Self, xi: Small) -> Self {
                debug_assert_eq!(xi, Small::GENERATOR);
                twist
            }

            fn twist(&self) -> &Self {
                self
            }

            fn parts(a: &Self::Elem) -> &[Self::Elem] {
                slice::from_ref(a)
            }

            fn parts_mut(a: &mut Self::Elem) -> &mut [Self::Elem] {
                slice::from_mut(a)
            }

            #[inline(always)]
            fn from_parts(part: impl Fn(usize) -> Self::Elem) -> Self::Elem {
                part(0)
            }
        }
    )*};
}

quadratic_twists!(5 7);

#[derive(Clone)]
pub(crate) struct Cyclotomic<H: HalfField> {
    pub field: Extension<H, 2>,
    pub xi: Small,
    /// Entry [n][j] is w^(j(p^n − 1)), for n below k.
    frobenius: Vec<Vec<Constant<H::Twist>>>,
}

impl<H: HalfField> Cyclotomic<H> {
    const EMBEDDING_DEGREE: usize = 2 * H::DEGREE;

    pub fn new(twist: H::Twist, xi: Small) -> Self {
        let exponent = Exponent::new(&((twist.prime().modulus() - 1u32) / H::TWIST_DEGREE));
        let gamma = exponent.raise(&twist, &twist.scale(&twist.one(), xi));
        let powers = |gamma: TwistElem<H>| {
            let powers = successors(Some(twist.one()), |power| Some(twist.mul(power, &gamma)));
            powers.take(H::TWIST_DEGREE).map(|power| Constant::new(&twist, &power)).collect()
        };
        let gammas = successors(Some(twist.one()), |last| Some(twist.mul(&gamma, &twist.conjugate(last, 1))));
        let frobenius = gammas.take(Self::EMBEDDING_DEGREE).map(powers).collect();
        Self { field: Extension::new(H::over(twist, xi), Small::GENERATOR), xi, frobenius }
    }

    /// a^(p^power), for any element of the field.
    #[inline(never)]
    pub fn frobenius(&self, a: &[H::Elem; 2], power: usize) -> [H::Elem; 2] {
        let twist = self.field.base().twist();
        let factors = &self.frobenius[power % Self::EMBEDDING_DEGREE];
        Degree::<2>::each(|parity| {
            H::from_parts(|i| factors[2 * i + parity].times(twist, &twist.conjugate(&H::parts(&a[parity])[i], power)))
        })
    }

    /// The lanes that are not zero and satisfy a^Φ_k(p) = 1. Zero would satisfy the equation as it is arranged here.
    pub fn contains(&self, a: &[H::Elem; 2]) -> Mask {
        let f = &self.field;
        let k = Self::EMBEDDING_DEGREE;
        // Φ_k(p) = (1 + p^(2s) + … + p^(2ns)) − p^s·(1 + p^(2s) + … + p^(2(n−1)s)).
        let (s, n) = if H::TWIST_DEGREE == 6 { (k / 6, 1) } else { (1, k / 4) };
        let shorter = (1..n).fold(*a, |product, i| f.mul(&product, &self.frobenius(a, 2 * i * s)));
        !f.is_zero(a) & f.equal(&f.mul(&shorter, &self.frobenius(a, 2 * n * s)), &self.frobenius(&shorter, s))
    }
}

impl<H: HalfField> Summable for Cyclotomic<H> {
    type Field = Extension<H, 2>;
    type Base = [H::Elem; 2];
    type Stored = [H::Cell; 2];
    type Scratch = ();

    const BLANK: [H::Cell; 2] = [H::BLANK; 2];

    fn field(&self) -> &Extension<H, 2> {
        &self.field
    }

    fn gather<'a>(&self, stored: impl Fn(usize) -> &'a [H::Cell; 2]) -> [H::Elem; 2] {
        self.field.gather(stored)
    }

    fn store(&self, base: &[H::Elem; 2], stored: &mut [[H::Cell; 2]]) {
        self.field.scatter(base, room_in::<H, _>(stored), stored, |stored, lane| &mut stored[lane]);
    }

    fn add_all(
        &self,
        table: &mut [[H::Cell; 2]],
        inputs: Option<&[[H::Cell; 2]]>,
        additions: &[Addition],
        _: &mut (),
        _: &mut Vec<u32>,
    ) {
        let invert_where =
            |mask, factor: &mut [H::Elem; 2]| factor[1] = self.field.base().negate_where(mask, &factor[1]);
        multiply_all(&self.field, table, inputs, additions, invert_where);
    }

    fn addition_cost(&self) -> (f64, bool) {
        (self.step_costs().1, false)
    }
}

impl<H: HalfField> Law for Cyclotomic<H> {
    type Sum = [H::Elem; 2];

    fn lift(&self, a: &Self::Base) -> Self::Sum {
        *a
    }

    fn is_identity(&self, a: &Self::Sum) -> Mask {
        self.field.is_one(a)
    }

    fn negate(&self, a: &Self::Base) -> Self::Base {
        self.field.conjugate(a, 1)
    }

    fn endomorphism(&self, a: &Self::Base, power: usize) -> Self::Base {
        self.frobenius(a, power)
    }

    #[inline(never)]
    fn double(&self, a: &Self::Sum) -> Self::Sum {
        self.field.base().cyclotomic_square(a)
    }

    fn add_base(&self, a: &Self::Sum, b: &Self::Base) -> Self::Sum {
        self.field.mul(a, b)
    }

    fn add(&self, a: &Self::Sum, b: &Self::Sum) -> Self::Sum {
        self.field.mul(a, b)
    }

    #[inline(never)]
    fn times(&self, a: &Self::Sum, digits: &Digits) -> Self::Sum {
        let inverse = self.negate(a);
        let signed = if digits.negative { [&inverse, a] } else { [a, &inverse] };
        let square_times = |power: &mut Self::Sum, times| (0..times).for_each(|_| *power = self.double(power));
        double_and_add(*signed[0], signed, digits, square_times, |power, factor| self.add(power, factor))
    }

    fn step_costs(&self) -> (f64, f64) {
        let product = <Extension<H, 2>>::MUL_COST;
        (product / 2.0, product)
    }
}
