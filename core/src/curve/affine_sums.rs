//! Many affine additions for one inversion: six multiplications each.
//!
//! Complete: senders can repeat points and their negatives, so doublings and cancellations are ordinary cases.

use super::law::{block_masks, operands, room_in};
use super::{Addition, Affine, Summable, Weierstrass};
use crate::field::{Field, MAX_LANES, Mask, Small, lanes_of, prefetch};

/// A block of additions between the two sweeps. Its slope is `numerator` over the product of all runs up to its own.
#[derive(Clone)]
pub(crate) struct Pending<F: Field> {
    left: Affine<F>,
    right_x: F::Elem,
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

    /// The forward sweep. Returns the product of all runs.
    #[inline(always)]
    fn start_additions(
        &self,
        table: &[[F::Cell; 2]],
        inputs: Option<&[[F::Cell; 2]]>,
        additions: &[Addition],
        pending: &mut [Pending<F>],
        cancelled: &mut Vec<u32>,
    ) -> F::Elem {
        let f = &self.field;
        let mut upcoming = additions.get(MAX_LANES..).unwrap_or_default().chunks(F::LANES);
        let sources = inputs.unwrap_or(table);
        let mut product = f.one();
        for (block, Pending { left, right_x, run, numerator }) in additions.chunks(F::LANES).zip(pending) {
            for addition in upcoming.next().unwrap_or_default() {
                prefetch(table, addition.slot as usize);
                prefetch(sources, addition.source as usize);
            }
            let (live, negated) = block_masks(block);
            let [own, other] = operands::<F, _>(table, inputs, block);
            left.x = self.coordinate(&own, 0);
            *right_x = self.coordinate(&other, 0);
            *run = f.sub(right_x, &left.x);
            left.y = self.coordinate(&own, 1);
            let mut rise = f.sub_from_signed(negated, &self.coordinate(&other, 1), &left.y);
            let same_x = f.is_zero(run);
            if same_x != 0 {
                let at_infinity = self.patch_slopes(same_x, left, &mut rise, run);
                cancelled.extend(lanes_of(at_infinity & live).map(|lane| block[lane].slot));
            }
            let next = f.mul(&product, run);
            *numerator = f.mul(&rise, &product);
            product = next;
        }
        product
    }

    /// The backward sweep. Neighbouring steps are independent where they can be, so that the CPU overlaps them.
    #[inline(always)]
    fn finish_additions(
        &self,
        table: &mut [[F::Cell; 2]],
        additions: &[Addition],
        pending: &mut [Pending<F>],
        mut inverse: F::Elem,
    ) {
        let f = &self.field;
        for Pending { run, numerator, .. } in pending.iter_mut().rev() {
            let next = f.mul(&inverse, run);
            *numerator = f.mul(numerator, &inverse);
            inverse = next;
        }
        let Some(first) = pending.first() else { return };
        let mut square = f.square(&first.numerator);
        for (i, (block, Pending { left, right_x, numerator: slope, .. })) in
            additions.chunks(F::LANES).zip(&*pending).enumerate()
        {
            let x = f.sub_both(&square, &left.x, right_x);
            let drop = f.sub(&left.x, &x);
            if let Some(next) = pending.get(i + 1) {
                square = f.square(&next.numerator);
            }
            let live = block_masks(block).0;
            let rise = f.mul(slope, &drop);
            f.scatter(&x, live, table, |table, lane| &mut table[block[lane].slot as usize][0]);
            f.scatter(&f.sub(&rise, &left.y), live, table, |table, lane| &mut table[block[lane].slot as usize][1]);
        }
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
        let f = &self.field;
        let zero = self.field.zero();
        let blocks = additions.len().div_ceil(F::LANES);
        if pending.len() < blocks {
            pending.resize(
                blocks,
                Pending { left: Affine { x: zero, y: zero }, right_x: zero, run: zero, numerator: zero },
            );
        }
        let pending = &mut pending[..blocks];
        let product = f.inlined(
            #[inline(always)]
            || self.start_additions(table, inputs, additions, pending, cancelled),
        );
        let inverse = f.invert(&product);
        f.inlined(
            #[inline(always)]
            || self.finish_additions(table, additions, pending, inverse),
        );
    }

    fn addition_cost(&self) -> (f64, bool) {
        (6.0 * F::MUL_COST, true)
    }
}
