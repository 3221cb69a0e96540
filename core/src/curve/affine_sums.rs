//! Many affine additions for one inversion: six multiplications each.
//!
//! Complete: senders can repeat points and their negatives, so doublings and cancellations are ordinary cases.

use super::law::{block_masks, operands, room_in};
use super::{Addition, Affine, Summable, Weierstrass};
use crate::field::{Field, MAX_LANES, Mask, Small, lanes_of, prefetch};

/// A block of additions between the two sweeps. Its slope is `numerator` over the product of all runs up to its own.
pub(crate) struct Pending<F: Field> {
    run: F::Elem,
    numerator: F::Elem,
}

impl<F: Field> Weierstrass<F> {
    #[inline(always)]
    fn coordinate(&self, points: &[&[F::Cell; 2]; MAX_LANES], axis: usize) -> F::Elem {
        self.field.gather(|lane| &points[lane][axis])
    }

    /// Turns the lanes of `same_x` into tangents, and returns those whose sum is at infinity; their run becomes 1.
    #[cold]
    fn patch_slopes(&self, same_x: Mask, Affine { x, y }: &Affine<F>, rise: &mut F::Elem, run: &mut F::Elem) -> Mask {
        let f = &self.field;
        let doubled = same_x & f.is_zero(rise) & !f.is_zero(y);
        *run = f.select(same_x, &f.one(), run);
        if doubled != 0 {
            let tangent = f.add_scaled(self.a.as_ref().unwrap_or(&f.zero()), &f.square(x), Small::integer(3));
            *rise = f.select(doubled, &tangent, rise);
            *run = f.select(doubled, &f.double(y), run);
        }
        same_x & !doubled
    }
}

impl<F: Field> Summable for Weierstrass<F> {
    type Field = F;
    type Base = Affine<F>;
    type Stored = [F::Cell; 2];
    type Scratch = Vec<Pending<F>>;

    const BLANK: [F::Cell; 2] = [F::BLANK; 2];

    fn field(&self) -> &F {
        &self.field
    }

    fn gather<'a>(&self, stored: impl Fn(usize) -> &'a [F::Cell; 2]) -> Affine<F> {
        Affine { x: self.field.gather(|lane| &stored(lane)[0]), y: self.field.gather(|lane| &stored(lane)[1]) }
    }

    #[inline(never)]
    fn store(&self, point: &Affine<F>, stored: &mut [[F::Cell; 2]]) {
        for (axis, coordinate) in [&point.x, &point.y].into_iter().enumerate() {
            self.field.scatter(coordinate, room_in::<F, _>(stored), stored, |stored, lane| &mut stored[lane][axis]);
        }
    }

    fn add_all(
        &self,
        table: &mut [[F::Cell; 2]],
        inputs: Option<&[[F::Cell; 2]]>,
        additions: &[Addition],
        pending: &mut Vec<Pending<F>>,
        cancelled: &mut Vec<u32>,
    ) {
        const PREFETCH_DISTANCE: usize = 8;
        let f = &self.field;

        pending.clear();
        let mut product = f.one();
        let mut upcoming = additions.iter().skip(PREFETCH_DISTANCE);
        for block in additions.chunks(F::LANES) {
            for addition in upcoming.by_ref().take(F::LANES) {
                prefetch(&table[addition.slot as usize]);
                prefetch(&inputs.unwrap_or(table)[addition.source as usize]);
            }
            let ((live, negated), [own, other]) = (block_masks(block), operands::<F, _>(table, inputs, block));
            let left = Affine { x: self.coordinate(&own, 0), y: self.coordinate(&own, 1) };
            let mut run = f.sub(&self.coordinate(&other, 0), &left.x);
            let mut rise = f.sub(&f.negate_where(negated, &self.coordinate(&other, 1)), &left.y);
            let same_x = f.is_zero(&run);
            if same_x != 0 {
                let at_infinity = self.patch_slopes(same_x, &left, &mut rise, &mut run);
                cancelled.extend(lanes_of(at_infinity & live).map(|lane| block[lane].slot));
            }
            pending.push(Pending { numerator: f.mul(&rise, &product), run });
            product = f.mul(&product, &run);
        }

        let mut inverse = f.invert(&product);
        for (block, Pending { run, numerator }) in additions.chunks(F::LANES).zip(pending.iter()).rev() {
            let slope = f.mul(numerator, &inverse);
            inverse = f.mul(&inverse, run);
            let [own, other] = operands::<F, _>(table, inputs, block);
            let left_x = self.coordinate(&own, 0);
            let x = f.sub(&f.square(&slope), &f.add(&left_x, &self.coordinate(&other, 0)));
            let y = f.sub(&f.mul(&slope, &f.sub(&left_x, &x)), &self.coordinate(&own, 1));
            let live = block_masks(block).0;
            for (axis, coordinate) in [&x, &y].into_iter().enumerate() {
                f.scatter(coordinate, live, table, |table, lane| &mut table[block[lane].slot as usize][axis]);
            }
        }
    }

    fn addition_cost(&self) -> (f64, bool) {
        (6.0 * F::MUL_COST, true)
    }
}
