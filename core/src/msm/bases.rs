//! The steps of a multi-scalar multiplication that know the field.

use super::table::SumTable;
use super::windows::{Plan, Signed, Timing};
use crate::coordinates::{Coordinates, PointList, export_points, import_points};
use crate::curve::{Jacobian, Law, Summable, Weierstrass};
use crate::field::{Field, MAX_LANES, Mask};

/// A sum's value, or `None` for the point at infinity.
pub(super) type Total = Option<Vec<u64>>;

/// A curve on one back end.
pub(crate) trait Loader: Sync {
    fn timing(&self) -> Timing;
    /// As [`load`].
    fn load(&self, points: &[&Coordinates], image_power: Option<usize>) -> Box<dyn Bases + '_>;
}

/// Points in a back end's own form, known by their indices.
pub(crate) trait Bases: Send + Sync {
    /// The table that the plan fills from these points, and what [`Plan::run`] says of it.
    fn fill_table(&self, plan: &mut dyn Plan) -> (Box<dyn Bases + '_>, Vec<Option<Signed>>);
    fn export(&self, indices: &[u32]) -> PointList;
    /// Σ 2^i·row\[i\] for each row.
    fn horner(&self, rows: &[&[Option<Signed>]]) -> Vec<Total>;
}

struct Loaded<'a, F: Field> {
    curve: &'a Weierstrass<F>,
    stored: Vec<[F::Cell; 2]>,
}

/// The points in order. With `image_power`, each is followed by its image under that power of the curve's Ψ.
pub(crate) fn load<'a, F: Field>(
    curve: &'a Weierstrass<F>,
    points: &[&Coordinates],
    image_power: Option<usize>,
) -> Box<dyn Bases + 'a> {
    Box::new(Loaded { curve, stored: stored_points(curve, points, image_power) })
}

/// As [`load`] has them.
pub(super) fn stored_points<F: Field>(
    curve: &Weierstrass<F>,
    points: &[&Coordinates],
    image_power: Option<usize>,
) -> Vec<[F::Cell; 2]> {
    let mut stored = Vec::with_capacity(points.len() * (1 + usize::from(image_power.is_some())));
    let mut own = vec![[F::BLANK; 2]; F::LANES];
    let mut images = own.clone();
    for block in points.chunks(F::LANES) {
        let affine = import_points(&curve.field, block);
        curve.store(&affine, &mut own);
        match image_power {
            None => stored.extend_from_slice(&own[..block.len()]),
            Some(power) => {
                curve.store(&curve.endomorphism(&affine, power), &mut images);
                for lane in 0..block.len() {
                    stored.extend([own[lane], images[lane]]);
                }
            }
        }
    }
    stored
}

fn longest(rows: &[&[Option<Signed>]]) -> usize {
    rows.iter().map(|row| row.len()).max().unwrap_or(0)
}

/// The terms at one place in a block of rows, a row to a lane.
#[derive(Default)]
struct Column {
    slots: [u32; MAX_LANES],
    present: Mask,
    negated: Mask,
}

impl Column {
    fn of(rows: &[&[Option<Signed>]], place: usize) -> Self {
        let mut column = Self::default();
        for (lane, row) in rows.iter().enumerate() {
            if let Some(Some(term)) = row.get(place) {
                column.slots[lane] = term.slot;
                column.present |= 1 << lane;
                column.negated |= Mask::from(term.negate) << lane;
            }
        }
        column
    }
}

/// One row in each lane. Doublings are many and in sequence, so they are projective.
#[inline(never)]
fn horner_in_lanes<F: Field>(
    curve: &Weierstrass<F>,
    stored: &[[F::Cell; 2]],
    rows: &[&[Option<Signed>]],
    step: usize,
) -> Jacobian<F> {
    let field = &curve.field;
    let mut sum = Jacobian { x: field.one(), y: field.one(), z: field.zero() };
    let mut last_added = None;
    for place in (0..longest(rows)).rev() {
        let (bit, Column { slots, present, negated }) = (place * step, Column::of(rows, place));
        if present == 0 {
            continue;
        }
        let mut points = curve.pick(stored, &slots);
        points.y = field.negate_where(negated, &points.y);
        let added = match last_added.replace(bit) {
            None => curve.lift(&points),
            Some(higher) => {
                curve.double_times(&mut sum, higher - bit);
                curve.add_base(&sum, &points)
            }
        };
        sum = if present == F::ALL { added } else { curve.select(present, &added, &sum) };
    }
    curve.double_times(&mut sum, last_added.unwrap_or(0));
    sum
}

/// Σ 2^(`step`·i)·row\[i\] for each row.
pub(super) fn horner<F: Field>(
    curve: &Weierstrass<F>,
    stored: &[[F::Cell; 2]],
    rows: &[&[Option<Signed>]],
    step: usize,
) -> Vec<Total> {
    let field = &curve.field;
    let mut sums = Vec::new();
    let mut inverses = Vec::new();
    for block in rows.chunks(F::LANES) {
        let sum = horner_in_lanes(curve, stored, block, step);
        inverses.push(sum.z);
        sums.push(sum);
    }
    field.invert_all(&mut inverses);

    let mut points = PointList::blank::<F>(rows.len());
    let mut at_infinity = Vec::with_capacity(sums.len());
    for (block, out) in points.chunks_mut(F::LANES).enumerate() {
        export_points(field, &curve.rescaled(&sums[block], &inverses[block]), out);
        at_infinity.push(curve.is_identity(&sums[block]));
    }
    totals(&points, &at_infinity, F::LANES)
}

impl<F: Field> Bases for Loaded<'_, F> {
    fn fill_table(&self, plan: &mut dyn Plan) -> (Box<dyn Bases + '_>, Vec<Option<Signed>>) {
        let mut table = SumTable::new(self.curve, &self.stored, plan.slots());
        let bit_sums = plan.run(&mut table);
        (Box::new(Loaded { curve: self.curve, stored: table.slots }), bit_sums)
    }

    fn export(&self, indices: &[u32]) -> PointList {
        let mut points = PointList::blank::<F>(indices.len());
        for (block, out) in indices.chunks(F::LANES).zip(points.chunks_mut(F::LANES)) {
            export_points(&self.curve.field, &self.curve.pick(&self.stored, block), out);
        }
        points
    }

    fn horner(&self, rows: &[&[Option<Signed>]]) -> Vec<Total> {
        horner(self.curve, &self.stored, rows, 1)
    }
}

fn totals(points: &PointList, at_infinity: &[Mask], lanes: usize) -> Vec<Total> {
    let is_finite = |row: usize| at_infinity[row / lanes] >> (row % lanes) & 1 == 0;
    points.iter().enumerate().map(|(row, point)| is_finite(row).then(|| point.to_vec())).collect()
}
