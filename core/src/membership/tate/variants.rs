//! The paper's other two forms of the test: Algorithm 2 and Theorem 3.

use super::schedule::{Schedule, Through, Walker};
use super::{FinalPowers, MillerLines, torsion_point};
use crate::TateVariant;
use crate::curve::record::{Family, Torsion};
use crate::curve::{Affine, Digits, Jacobian, Law, Record, Relation, Weierstrass, constant};
use crate::encoding::PointCodec;
use crate::field::{Exponent, Mask, Prime};
use num_bigint::BigUint;

/// [numerator, denominator].
type Fraction<P> = [crate::field::Elem<P>; 2];

/// Algorithm 2: the multiples of P in Jacobian coordinates, and each line evaluated at R and τ²R as it arises.
struct Evaluation<'a, P: Prime> {
    curve: &'a Weierstrass<P>,
    base: &'a Affine<P>,
    xs: [P::Elem; 2],
    y: P::Elem,
    fractions: [Fraction<P>; 2],
}

impl<P: Prime> Evaluation<'_, P> {
    /// Multiplies `side` of fraction i by value/scale. No final power removes a factor in Fp, so the scale stays.
    fn multiply(&mut self, i: usize, side: usize, value: &P::Elem, scale: &P::Elem) {
        let f = &self.curve.field;
        let fraction = &mut self.fractions[i];
        fraction[side] = f.mul(&fraction[side], value);
        fraction[1 - side] = f.mul(&fraction[1 - side], scale);
    }
}

impl<P: Prime> Walker for Evaluation<'_, P> {
    type Point = Jacobian<P>;

    fn base(&self) -> Jacobian<P> {
        self.curve.lift(self.base)
    }

    fn negate(&self, point: &Jacobian<P>) -> Jacobian<P> {
        Jacobian { y: self.curve.field.neg(&point.y), ..*point }
    }

    #[inline(never)]
    fn line(&mut self, side: usize, point: &Jacobian<P>, through: Through) -> Jacobian<P> {
        let curve = self.curve;
        let f = &self.curve.field;
        // The slope is `rise` over the sum's Z, and the line passes through minus the sum.
        let (sum, rise) = if through == Through::Itself {
            let xx = f.square(&point.x);
            (curve.double(point), f.add(&xx, &f.half(&xx)))
        } else {
            let other = if through == Through::Base { *self.base } else { curve.negate(self.base) };
            (curve.add_base(point, &other), f.sub(&f.mul(&other.y, &f.mul(&f.square(&point.z), &point.z)), &point.y))
        };
        let zz = f.square(&sum.z);
        let zzz = f.mul(&zz, &sum.z);
        let height = f.add(&f.mul(&self.y, &zzz), &sum.y);
        for i in 0..2 {
            let run = f.sub(&f.mul(&self.xs[i], &zz), &sum.x);
            self.multiply(i, side, &f.sub(&height, &f.mul(&rise, &run)), &zzz);
        }
        sum
    }

    #[inline(never)]
    fn vertical(&mut self, side: usize, at: &Jacobian<P>) {
        let f = &self.curve.field;
        let zz = f.square(&at.z);
        for i in 0..2 {
            self.multiply(i, side, &f.sub(&f.mul(&self.xs[i], &zz), &at.x), &zz);
        }
    }

    fn square(&mut self) {
        for value in self.fractions.as_flattened_mut() {
            *value = self.curve.field.square(value);
        }
    }
}

/// Theorem 3, for a point A that τ or τ² multiplies by −z: f_e₂ = f_−z^(1−z) · (f_−z at an image of R) · (y − y_A).
/// The paper prints z + 1 for that exponent, which rejects members.
struct Eigenvector<P: Prime> {
    y: P::Elem,
    lines: MillerLines<P>,
    exponent: Exponent,
}

impl<P: Prime> Eigenvector<P> {
    /// For a negative seed of this magnitude.
    fn new(curve: &Weierstrass<P>, point: &Jacobian<P>, seed: &BigUint) -> Self {
        let point = curve.to_affine(point).0;
        let lines = MillerLines::following(curve, &point, &Schedule::to_multiple(seed));
        Self { y: point.y, lines, exponent: Exponent::new(&(seed + 1u32)) }
    }

    fn combine(&self, f: &P, y: &P::Elem, own: &Fraction<P>, image: &Fraction<P>) -> Fraction<P> {
        let side = |side: usize| f.mul(&self.exponent.raise(f, &own[side]), &image[side]);
        [f.mul(&side(0), &f.sub(y, &self.y)), side(1)]
    }
}

pub(crate) struct TateVariants<P: Prime> {
    point: Affine<P>,
    schedule: Schedule,
    powers: FinalPowers,
    /// P₁ of order e₁ with τP₁ = [−z]P₁, and P₂ of order e₂ with τP₂ = [z − 1]P₂.
    eigenvectors: Option<[Eigenvector<P>; 2]>,
}

impl<P: Prime> TateVariants<P> {
    pub fn new(codec: &PointCodec<P>, record: &Record, torsion: &Torsion) -> Self {
        let (e2, point) = torsion_point(codec, record, torsion);
        let curve = &codec.curve;
        let seed = record.seed();
        let eigenvectors = (record.family == Family::BwOdd).then(|| {
            // Lemma 2 on 3P, whose two components have order e₁ because P is sound.
            let first = Relation::new(|z| vec![-3 * z + 3, constant(3)], &seed).apply(curve, &point);
            let order_three = curve.times(&curve.lift(&point), &Digits::new(&(&e2 / 3u32).into()));
            let second =
                curve.add(&Relation::new(|z| vec![3 * z, constant(3)], &seed).apply(curve, &point), &order_three);
            [Eigenvector::new(curve, &first, seed.magnitude()), Eigenvector::new(curve, &second, seed.magnitude())]
        });
        Self { point, schedule: Schedule::to_order(&e2), powers: FinalPowers::new(record, &e2), eigenvectors }
    }

    pub fn members(&self, curve: &Weierstrass<P>, variant: TateVariant, r: &Affine<P>) -> Mask {
        let f = &curve.field;
        let fractions = match variant {
            TateVariant::WithoutPrecomputation => {
                let xs = [r.x, curve.endomorphism(r, 2).x];
                let mut walk = Evaluation { curve, base: &self.point, xs, y: r.y, fractions: [[f.one(); 2]; 2] };
                self.schedule.run(&mut walk);
                walk.fractions
            }
            TateVariant::Eigenvectors => {
                let [first, second] = self.eigenvectors.as_ref().expect("offered only on BW13 and BW19");
                let [first_own, first_image] = first.lines.evaluate(curve, r);
                let [second_image, second_own] = second.lines.evaluate(curve, &curve.endomorphism(r, 1));
                [second.combine(f, &r.y, &second_own, &second_image), first.combine(f, &r.y, &first_own, &first_image)]
            }
        };
        self.powers.accept(f, &fractions)
    }
}
