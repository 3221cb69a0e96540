//! Many multi-scalar multiplications at once, of any sizes, spread over lanes and threads.
//!
//! Short sums share a table, and then a lane each of Horner's rule. A long one is cut by its windows.

use super::bases::{Bases, Loader, Total};
use super::combination::LinearCombination;
use super::joint::JointPlan;
use super::windows::{BucketPlan, Signed, Window};
use crate::coordinates::{Coordinates, PointList, negate};
use crate::parallel;
use std::cmp::Reverse;

/// Windows share a table until they have about this many additions, or this many buckets: enough to share inversions
/// well, while the table stays in a core's own cache.
const TABLE_ADDITIONS: usize = 1 << 15;
const TABLE_BUCKETS: u32 = 1 << 11;
/// The most sums that the planner expects to share a table.
const MOST_NEIGHBOURS: usize = 32;

/// Multi-scalar multiplication in one group.
#[derive(Clone, Copy)]
pub(crate) struct Msm {
    pub wide: &'static dyn Loader,
    /// For Horner's rule on too few sums to fill the lanes.
    pub narrow: &'static dyn Loader,
    /// The words of p.
    pub modulus: &'static [u64],
    /// The power of the curve's Ψ that is the τ of [`LinearCombination::of_halves`].
    pub image_power: usize,
}

/// Sums that share their loaded points. They all have images, or none has.
#[derive(Default)]
struct Bundle<'a> {
    sums: Vec<&'a LinearCombination<'a>>,
    /// Of each sum in turn, lowest first.
    windows: Vec<Window<'a>>,
    elements: u32,
    additions: usize,
    buckets: u32,
}

impl<'a> Bundle<'a> {
    fn push(&mut self, sum: &'a LinearCombination<'a>, width: u32) {
        for window in Window::all(sum, self.elements, width) {
            self.additions += sum.scalars().len();
            self.buckets += window.buckets();
            self.windows.push(window);
        }
        self.elements += sum.scalars().len() as u32;
        self.sums.push(sum);
    }

    /// How many tables its windows fill.
    fn tables(&self) -> f64 {
        f64::max(self.additions as f64 / TABLE_ADDITIONS as f64, f64::from(self.buckets) / f64::from(TABLE_BUCKETS))
    }

    fn has_room_for(&self, sum: &LinearCombination<'_>, lanes: usize) -> bool {
        // A full table may grow further, to fill the last block of lanes.
        let limit = if self.sums.len().is_multiple_of(lanes) { 1.0 } else { 4.0 };
        self.tables() < limit && self.sums[0].has_images == sum.has_images
    }

    /// Cuts the bit sums of all windows into those of each sum.
    fn rows<'b>(&self, mut bit_sums: &'b [Option<Signed>]) -> Vec<&'b [Option<Signed>]> {
        let row = |sum: &&LinearCombination<'_>| bit_sums.split_off(..sum.bits as usize).expect("each bit has a sum");
        self.sums.iter().map(row).collect()
    }
}

impl Msm {
    /// The value of each sum, or `None` for the point at infinity.
    pub fn evaluate(&self, sums: &[LinearCombination<'_>]) -> Vec<Total> {
        let mut totals: Vec<Total> = vec![None; sums.len()];
        let mut order = Vec::new();
        for (index, sum) in sums.iter().enumerate().filter(|(_, sum)| !sum.points.is_empty()) {
            match sum.as_signed_point() {
                Some((point, negated)) => totals[index] = Some(self.signed(point, negated)),
                None => order.push(index),
            }
        }
        order.sort_by_key(|&index| (sums[index].has_images, Reverse(sums[index].total_bits)));
        let bundles = self.bundle(order.iter().map(|&index| &sums[index]));
        let values = parallel::map(bundles.iter(), |bundle| self.evaluate_bundle(bundle));
        for (index, total) in order.into_iter().zip(values.into_iter().flatten()) {
            totals[index] = total;
        }
        totals
    }

    /// The nominal nanoseconds of `count` sums, each of `scalars` scalars of `bits` bits.
    pub fn time(&self, count: usize, scalars: usize, bits: u32) -> f64 {
        if count == 0 || scalars == 0 {
            return 0.0;
        }
        let buckets = self.wide.timing().best_width(scalars as f64, bits, count.min(MOST_NEIGHBOURS)).1;
        count as f64 * buckets + f64::from(bits) * horner_step(self.wide, count).min(horner_step(self.narrow, count))
    }

    fn signed(&self, point: &Coordinates, negated: bool) -> Vec<u64> {
        let mut point = point.to_vec();
        if negated {
            negate(&mut point, self.modulus);
        }
        point
    }

    fn bundle<'a>(&self, sums: impl ExactSizeIterator<Item = &'a LinearCombination<'a>>) -> Vec<Bundle<'a>> {
        let timing = self.wide.timing();
        let neighbours = sums.len().min(MOST_NEIGHBOURS);
        let mut bundles: Vec<Bundle<'a>> = Vec::new();
        let mut shape = None;
        let mut width = 0;
        for sum in sums {
            // Sums come sorted, and many have the same shape.
            let scalars = sum.total_bits.div_ceil(sum.bits as usize);
            if shape.replace((scalars, sum.bits)) != Some((scalars, sum.bits)) {
                width = timing.best_width(scalars as f64, sum.bits, neighbours).0;
            }
            if !bundles.last().is_some_and(|bundle| bundle.has_room_for(sum, timing.lanes)) {
                bundles.push(Bundle::default());
            }
            bundles.last_mut().expect("one was just added").push(sum, width);
        }
        bundles
    }

    fn evaluate_bundle(&self, bundle: &Bundle<'_>) -> Vec<Total> {
        let points: Vec<&Coordinates> = bundle.sums.iter().flat_map(|sum| &sum.points).copied().collect();
        let bases = self.wide.load(&points, bundle.sums[0].has_images.then_some(self.image_power));
        let count = bundle.sums.len();
        let is_wide = horner_step(self.wide, count) <= horner_step(self.narrow, count);
        if is_wide && bundle.tables() < 2.0 {
            let (table, bit_sums) = match JointPlan::new(&bundle.sums) {
                Some(mut plan) => bases.fill_table(&mut plan),
                None => bases.fill_table(&mut BucketPlan::new(&bundle.windows)),
            };
            return table.horner(&bundle.rows(&bit_sums));
        }

        let tables = match bundle.tables() {
            ..0.25 => 1,
            tables => (tables.ceil() as usize).next_multiple_of(parallel::threads()),
        };
        let parts = parallel::map(bundle.windows.chunks(bundle.windows.len().div_ceil(tables)), |windows| {
            exported_bit_sums(&*bases, windows)
        });
        let points: Vec<&Coordinates> = parts.iter().flat_map(|(points, _)| points.iter()).collect();
        let mut slots = 0..;
        let mut renumber = |term: Signed| Some(Signed { slot: slots.next()?, ..term });
        let bit_sums: Vec<_> = parts.iter().flat_map(|(_, sums)| sums).map(|sum| sum.and_then(&mut renumber)).collect();
        let finisher = if is_wide { self.wide } else { self.narrow };
        finisher.load(&points, None).horner(&bundle.rows(&bit_sums))
    }
}

/// The nanoseconds of one step of Horner's rule on `count` sums.
fn horner_step(loader: &dyn Loader, count: usize) -> f64 {
    let timing = loader.timing();
    count.div_ceil(timing.lanes) as f64 * timing.horner_step
}

/// The bit sums of `windows`, and in their order those that are not the identity.
fn exported_bit_sums(bases: &dyn Bases, windows: &[Window<'_>]) -> (PointList, Vec<Option<Signed>>) {
    let (table, bit_sums) = bases.fill_table(&mut BucketPlan::new(windows));
    let slots: Vec<u32> = bit_sums.iter().flatten().map(|sum| sum.slot).collect();
    (table.export(&slots), bit_sums)
}
