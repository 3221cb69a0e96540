//! Long sums over points that never change. With a multiple of each for every window, all windows share one set of
//! buckets, which can then be wider, and hardly a doubling is left.

use super::bases::{Bases, Loader, Total};
use super::combination::Half;
use super::windows::{BucketPlan, Signed, digit};
use crate::coordinates::Coordinates;

/// Best for some thousands of points. One bit more saves nothing there, and its buckets leave the cache.
const WIDTH: u32 = 13;
/// Enough for half a scalar and its sign.
pub(crate) const WINDOWS: usize = 129u32.div_ceil(WIDTH) as usize;
/// The points whose multiples are made at once.
const BLOCK: usize = 256;

/// For each point, for each window: the point's multiple for that window, then the image of that.
pub(crate) struct Multiples(Box<dyn Bases>);

impl Multiples {
    /// For points of odd order. `image_power` is the power of the curve's Ψ that the second halves weigh.
    pub fn new(loader: &'static dyn Loader, points: &[&Coordinates], image_power: usize) -> Self {
        let shifted =
            |slot| Vec::from_iter((0..=WIDTH).map(|bit| (bit == WIDTH).then_some(Signed { slot, negate: false })));
        let rows = Vec::from_iter((0..BLOCK as u32).map(shifted));
        let rows = Vec::from_iter(rows.iter().map(Vec::as_slice));
        let mut multiples = Vec::with_capacity(points.len() * WINDOWS);
        for block in points.chunks(BLOCK) {
            let mut windows = vec![Vec::from_iter(block.iter().map(|point| point.to_vec()))];
            for lower in 0..WINDOWS - 1 {
                let bases = loader.load(&Vec::from_iter(windows[lower].iter().map(Vec::as_slice)), None);
                windows.push(
                    bases
                        .horner(&rows[..block.len()])
                        .into_iter()
                        .map(|total| total.expect("the order is odd"))
                        .collect(),
                );
            }
            for point in 0..block.len() {
                multiples.extend(windows.iter_mut().map(|window| std::mem::take(&mut window[point])));
            }
        }
        Self(loader.load(&Vec::from_iter(multiples.iter().map(Vec::as_slice)), Some(image_power)))
    }

    /// Σ (a + bτ)·point over the terms (index of the point, \[a, b\]), on this thread.
    pub fn sum(&self, terms: &[(usize, [Half; 2])]) -> Total {
        assert!(terms.iter().flat_map(|(_, halves)| halves).all(|half| half.bits() <= WINDOWS as u32 * WIDTH));
        let mut digits = Vec::with_capacity(2 * WINDOWS * terms.len());
        for (point, halves) in terms {
            for window in 0..WINDOWS {
                let first_element = 2 * (point * WINDOWS + window) as u32;
                let [own, of_image] = halves.each_ref().map(|half| digit(&half.0, window as u32 * WIDTH, WIDTH));
                digits.extend([(own, first_element), (of_image, first_element + 1)]);
            }
        }
        let (table, bit_sums) = self.0.fill_table(&mut BucketPlan::of_digits(WIDTH, digits));
        table.horner(&[&bit_sums]).remove(0)
    }
}
