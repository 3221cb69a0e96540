//! The first vector of an elliptic net: seven consecutive division polynomials W(i−3) … W(i+3) at one point, all to
//! one unknown scale. It follows the inversion-free algorithm of Cai, Hu and Zhao, "The Elliptic Net Algorithm
//! Revisited", with a step for the digit −1 added.
//!
//! The point must have an odd prime order above the multiplier. A point of small order can turn all terms to zero.

use super::{Affine, Digits, Jacobian, Law, Weierstrass};
use crate::field::{Field, Prime, Small};

/// (W(j)², W(j−1)·W(j+1)). Every new term of a net is a minor of two such columns.
pub(crate) struct Column<F: Field> {
    square: F::Elem,
    neighbours: F::Elem,
    /// The product of the two, which leaves one multiplication to each minor.
    product: F::Wide,
}

impl<F: Field> Column<F> {
    pub fn new(field: &F, square: &F::Elem, neighbours: &F::Elem) -> Self {
        Self { square: *square, neighbours: *neighbours, product: field.mul_wide(square, neighbours) }
    }

    /// This square times the other's neighbours, less the other's square times these neighbours.
    #[inline(never)]
    pub fn minor(&self, f: &F, other: &Self) -> F::Elem {
        let mixed = f.mul_wide(&f.add(&self.square, &other.square), &f.sub(&other.neighbours, &self.neighbours));
        f.reduce(&f.add_wide(&mixed, &f.sub_wide(&self.product, &other.product)))
    }
}

pub(crate) struct Net<'a, F: Field> {
    field: &'a F,
    x: F::Elem,
    w2_inverse: F::Elem,
    w2_squared: F::Elem,
    w3: F::Elem,
    terms: [F::Elem; 7],
    columns: Vec<Column<F>>,
}

impl<'a, F: Field> Net<'a, F> {
    /// Centred on 1.
    #[inline(never)]
    pub fn new(curve: &'a Weierstrass<F>, Affine { x, y }: &Affine<F>) -> Self {
        let f = &curve.field;
        let tangent = f.add_scaled(curve.a.as_ref().unwrap_or(&f.zero()), &f.square(x), Small::integer(3));
        let w2 = f.double(y);
        let w2_squared = f.square(&w2);
        let w3 = f.cross(&f.scale(x, Small::integer(3)), &w2_squared, &tangent, &tangent);
        let w4 = f.mul(&w2, &f.cross(&f.double(&tangent), &w3, &w2_squared, &w2_squared));
        let terms = [f.neg(&w2), f.neg(&f.one()), f.zero(), f.one(), w2, w3, w4];
        Self { field: f, x: *x, w2_inverse: f.invert(&w2), w2_squared, w3, terms, columns: Vec::with_capacity(5) }
    }

    /// Moves the centre from i to 2i + `digit`. Returns the columns of i−2 … i+2, which a second vector needs.
    #[inline(never)]
    pub fn step(&mut self, digit: i8) -> &[Column<F>] {
        let f = self.field;
        let terms = &mut self.terms;
        self.columns.clear();
        for j in 1..6 {
            self.columns.push(Column::new(f, &f.square(&terms[j]), &f.mul(&terms[j - 1], &terms[j + 1])));
        }
        // Term n is W(2i − 3 + n) before the shift by `digit`, which drops one of them.
        for n in 0..7usize {
            let Some(term) = terms.get_mut(n.wrapping_add_signed(-isize::from(digit))) else { continue };
            *term = self.columns[n / 2].minor(f, &self.columns[n.div_ceil(2) + 1]);
            if n % 2 == 1 {
                *term = f.mul(term, &self.w2_inverse);
            }
        }
        if digit != 0 {
            // The recurrence gives W(2i ± 4) only times W(2i), so the other terms take that factor too.
            let outward = |distance: isize| (3 + (distance - 1) * isize::from(digit)) as usize;
            let outer = f.mul(&terms[outward(3)], &terms[outward(1)]);
            let middle = f.square(&terms[outward(2)]);
            let factor = terms[outward(0)];
            for distance in -2..4 {
                terms[outward(distance)] = f.mul(&terms[outward(distance)], &factor);
            }
            terms[outward(4)] = f.cross(&outer, &self.w2_squared, &middle, &self.w3);
        }
        &self.columns
    }

    /// The centre times the point.
    #[inline(never)]
    pub fn multiple(&self) -> Jacobian<F> {
        let f = self.field;
        let [_, second_before, before, centre, after, second_after, _] = &self.terms;
        let y = f.cross(&f.square(before), second_after, &f.square(after), second_before);
        Jacobian {
            x: f.cross(&self.x, &f.square(centre), before, after),
            y: f.half(&f.mul(&y, &self.w2_inverse)),
            z: *centre,
        }
    }
}

impl<P: Prime> Weierstrass<P> {
    /// [n]`point`, for a point of order r and 0 < |n| < r.
    ///
    /// The paper also rescales the net of P-384 so that W(2) = 1. That takes a cube root, which P-521 may not have;
    /// both curves run the same code here.
    #[inline(never)]
    pub(crate) fn times_by_net(&self, point: &Affine<P>, n: &Digits) -> Jacobian<P> {
        let mut net = Net::new(self, &if n.negative { self.negate(point) } else { *point });
        for &digit in &n.tail {
            net.step(digit);
        }
        net.multiple()
    }
}
