//! The elliptic nets that Cai, Hu, Yao and Zhao compare in "The Elliptic Net Algorithm Revisited", with two products
//! to each minor as they count them. The library's own net is [`crate::pairing::net`].

use super::{Loop, generator};
use crate::Curve;
use crate::backend::{Cpu, OnPrime};
use crate::curve::record::Twist;
use crate::curve::{Affine, Digits, HalfField, Record, TwistElem, evaluate};
use crate::field::{Extension, Field, Prime, Ring, Small};
use crate::pairing::ate::{Ate, Fpk, PairState};
use crate::pairing::lines::RunningPoint;
use ark_ff::BigInteger;
use num_bigint::BigUint;

/// How the first vector steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// Stange's, with eight terms and binary digits.
    Original,
    /// Chen and Zhao's, with seven terms, and an inversion for each digit that is not zero.
    Improved,
    /// The same, with six multiplications in place of the inversion.
    InversionFree,
}

/// A row of the paper's Tables 3 and 4.
#[derive(Clone, Copy, Debug)]
pub struct NetVariant {
    /// The first vector's.
    pub recurrence: Recurrence,
    /// Otherwise Q is mapped to the curve, and both vectors lie in the field of degree k.
    pub is_on_twist: bool,
    /// Whether the two products of a minor share their reduction.
    pub is_lazy: bool,
}

/// (W(j)², W(j−1)·W(j+1)).
type Column<F> = [crate::field::Elem<F>; 2];

/// W(i−3), W(i−2) and so on, at one point.
struct FirstVector<'a, F: Field> {
    field: &'a F,
    variant: NetVariant,
    x: F::Elem,
    w2_inverse: F::Elem,
    w2_squared: F::Elem,
    w3: F::Elem,
    terms: Vec<F::Elem>,
}

impl<'a, F: Field> FirstVector<'a, F> {
    /// Centred on 1, for a curve with this coefficient `a`.
    fn new(f: &'a F, variant: NetVariant, a: i32, Affine { x, y }: &Affine<F>) -> Self {
        let tangent = f.add_scaled(&f.scale(&f.square(x), Small::integer(3)), &f.one(), Small::integer(a));
        let w2 = f.double(y);
        let w2_squared = f.square(&w2);
        let w3 = f.cross(&f.scale(x, Small::integer(3)), &w2_squared, &tangent, &tangent);
        let w4 = f.mul(&w2, &f.cross(&f.double(&tangent), &w3, &w2_squared, &w2_squared));
        let mut terms = vec![f.neg(&w2), f.neg(&f.one()), f.zero(), f.one(), w2, w3, w4];
        if variant.recurrence == Recurrence::Original {
            terms.push(f.cross(&w4, &f.mul(&w2, &w2_squared), &w3, &f.square(&w3)));
        }
        Self { field: f, variant, x: *x, w2_inverse: f.invert(&w2), w2_squared, w3, terms }
    }

    /// a·b − c·d.
    #[inline(never)]
    fn cross(&self, a: &F::Elem, b: &F::Elem, c: &F::Elem, d: &F::Elem) -> F::Elem {
        let f = self.field;
        if self.variant.is_lazy { f.cross(a, b, c, d) } else { f.sub(&f.mul(a, b), &f.mul(c, d)) }
    }

    /// Moves the centre from i to 2i + `digit`. Returns the columns from i − 2 on.
    fn step(&mut self, digit: i8) -> Vec<Column<F>> {
        let f = self.field;
        let columns = Vec::from_iter(self.terms.windows(3).map(|w| [f.square(&w[1]), f.mul(&w[0], &w[2])]));
        let needs_edge = digit != 0 && self.variant.recurrence != Recurrence::Original;
        let place = |distance: isize| (3 + (distance - 1) * isize::from(digit)) as usize;
        for target in (0..self.terms.len()).filter(|target| !needs_edge || *target != place(4)) {
            // The term is W(2i − 3 + n).
            let n = target.wrapping_add_signed(digit.into());
            let [low, high] = [&columns[n / 2], &columns[n.div_ceil(2) + 1]];
            let minor = self.cross(&low[0], &high[1], &high[0], &low[1]);
            self.terms[target] = if n % 2 == 1 { f.mul(&minor, &self.w2_inverse) } else { minor };
        }
        if needs_edge {
            // The recurrence gives W(2i ± 4) only times W(2i).
            let [factor, first, second, third] = [0, 1, 2, 3].map(|distance| self.terms[place(distance)]);
            let mut edge = self.cross(&f.mul(&third, &first), &self.w2_squared, &f.square(&second), &self.w3);
            if self.variant.recurrence == Recurrence::Improved {
                edge = f.mul(&edge, &f.invert(&factor));
            } else {
                (-2..4).for_each(|distance| self.terms[place(distance)] = f.mul(&self.terms[place(distance)], &factor));
            }
            self.terms[place(4)] = edge;
        }
        columns
    }

    /// The centre times the point.
    fn multiple(&self) -> Affine<F> {
        let (f, w) = (self.field, &self.terms);
        let inverse = f.invert(&w[3]);
        let inverse_squared = f.square(&inverse);
        let y = f.half(&f.mul(&f.cross(&f.square(&w[2]), &w[5], &f.square(&w[4]), &w[1]), &self.w2_inverse));
        Affine {
            x: f.sub(&self.x, &f.mul(&f.mul(&w[2], &w[4]), &inverse_squared)),
            y: f.mul(&y, &f.mul(&inverse, &inverse_squared)),
        }
    }
}

/// Highest first, without the leading 1.
fn digits(n: &BigUint, recurrence: Recurrence) -> Vec<i8> {
    match recurrence {
        Recurrence::Original => (0..n.bits() - 1).rev().map(|bit| n.bit(bit).into()).collect(),
        _ => Digits::new(&n.clone().into()).tail,
    }
}

type Point<H> = Affine<Extension<H, 2>>;

/// W(n, 1) for the points S and T, where `first` is the net of S and ends at n. `minor` applies one of its columns to
/// the second vector's own.
fn second_vector<H: HalfField, F: Field>(
    f: &Extension<H, 2>,
    first: &mut FirstVector<'_, F>,
    [s, t]: &[Point<H>; 2],
    digits: &[i8],
    minor: impl Fn(&FirstVector<'_, F>, &Column<F>, &[Fpk<H>; 2]) -> Fpk<H>,
) -> Fpk<H> {
    let half = f.base();
    let run = f.sub(&s.x, &t.x);
    let near = half.invert(&run[0]);
    let over_run = |value: Fpk<H>| [half.mul(&value[0], &near), half.mul(&value[1], &near)];
    let sum = f.add(&f.double(&s.x), &t.x);
    let mut terms = [f.one(), f.one(), f.sub(&sum, &f.square(&over_run(f.sub(&s.y, &t.y))))];
    // Of W(2, 1) and −W(2, −1).
    let far = [f.invert(&terms[2]), f.invert(&f.sub(&f.mul(&sum, &f.square(&run)), &f.square(&f.add(&s.y, &t.y))))];
    for &digit in digits {
        let columns = first.step(digit);
        let own = [f.square(&terms[1]), f.mul(&terms[0], &terms[2])];
        for (column, term) in ((digit + 1) as usize..).zip(&mut terms) {
            *term = minor(first, &columns[column], &own);
            match column {
                0 | 4 => *term = f.mul(term, &far[column / 4]),
                3 => *term = over_run(*term),
                _ => {}
            }
        }
    }
    terms[1]
}

/// The Miller value of one pair. The first vector's terms are multiples of powers of w by elements of Fq, so the final
/// exponentiation removes them.
pub(super) fn prepare<H: HalfField>(
    ate: &Ate<H>,
    record: &Record,
    variant: NetVariant,
    p: Affine<H::Prime>,
    q: Affine<H::Twist>,
) -> Loop<H> {
    let (f, fq, half) = (&ate.gt.field, &ate.g2.field, ate.gt.field.base());
    let lift = |a: &TwistElem<H>| [H::from_parts(|i| if i == 0 { *a } else { fq.zero() }), half.zero()];
    let scaled = |f: &Extension<H, 2>, Affine { x, y }: &Point<H>, by: &Fpk<H>| -> Point<H> {
        Affine { x: f.mul(x, &f.square(by)), y: f.mul(y, &f.mul(by, &f.square(by))) }
    };
    let w = [half.zero(), half.one()];
    let [to_curve, to_twist] = if ate.twist == Twist::D { [w, f.invert(&w)] } else { [f.invert(&w), w] };
    let base = PairState::new(ate, &p, &q, H::ALL).signed[0];
    let s = Affine { x: lift(&base.x), y: lift(&base.y) };
    let t = Affine { x: f.mul_prime(&f.one(), &p.x), y: f.mul_prime(&f.one(), &p.y) };
    let points = if variant.is_on_twist { [s, scaled(f, &t, &to_twist)] } else { [scaled(f, &s, &to_curve), t] };
    let digits = digits(evaluate(ate.formula.length, &record.seed()).magnitude(), variant.recurrence);

    Box::new(move |ate, _| {
        let (f, fq) = (&ate.gt.field, &ate.g2.field);
        let (mut value, end) = if variant.is_on_twist {
            let mut first = FirstVector::new(fq, variant, 0, &base);
            let value = second_vector(f, &mut first, &points, &digits, |first, column, own| {
                let part = |which: usize, parity: usize, i: usize| &H::parts(&own[which][parity])[i];
                [0, 1].map(|parity| {
                    H::from_parts(|i| first.cross(&column[0], part(1, parity, i), &column[1], part(0, parity, i)))
                })
            });
            (value, first.multiple())
        } else {
            let mut first = FirstVector::new(f, variant, 0, &points[0]);
            let value = second_vector(f, &mut first, &points, &digits, |first, column, own| {
                first.cross(&column[0], &own[1], &column[1], &own[0])
            });
            let Affine { x, y } = scaled(f, &first.multiple(), &to_twist);
            (value, Affine { x: H::parts(&x[0])[0], y: H::parts(&y[0])[0] })
        };
        ate.close(
            &mut value,
            &mut [PairState { running: RunningPoint::at(fq, &end), ..PairState::new(ate, &p, &q, H::ALL) }],
        );
        value
    })
}

/// What gives the x of \[`scalar`\]G on p-384 or p-521, by the original net on one lane.
pub fn multiplication_by_net(curve: Curve, scalar: &BigUint, is_lazy: bool) -> Box<dyn Fn() -> BigUint> {
    struct Prepare(&'static Record, NetVariant, Vec<i8>);
    impl OnPrime for Prepare {
        type Output = Box<dyn Fn() -> BigUint>;

        fn run<P: Prime>(self, prime: P) -> Self::Output {
            let Self(record, variant, digits) = self;
            if const { P::LANES != 1 || !matches!(P::Integer::NUM_LIMBS, 6 | 9) } {
                unreachable!("no other shape is compiled");
            }
            let point = generator(&prime, record, record.g1.generator);
            Box::new(move || {
                let mut net = FirstVector::new(&prime, variant, record.a, &point);
                digits.iter().for_each(|digit| drop(net.step(*digit)));
                prime.export(&net.multiple().x)[0].into()
            })
        }
    }
    let variant = NetVariant { recurrence: Recurrence::Original, is_on_twist: false, is_lazy };
    Cpu::scalar().on_prime(curve.record(), Prepare(curve.record(), variant, digits(scalar, variant.recurrence)))
}
