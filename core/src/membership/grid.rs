//! Three passes of a condensation that are worth more together than apart.
//!
//! Each element gets a secret cell of its own in a cube, and each axis is a pass whose buckets are the lines along it.
//! An outsider shows if it is alone on any of its three lines. So fewer than eight never hide, and eight hide only on
//! the corners of a box. `docs/soundness.md` proves that no larger number hides more often.

use crate::batch::Randomness;
use num_bigint::BigUint;
use std::ops::RangeInclusive;

/// A cube of side³ cells, for a group whose cofactor is odd.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub side: u32,
}

impl Grid {
    pub const AXES: usize = 3;
    /// The sides for which [`hiding`](Self::hiding) is a bound. A test computes that for each.
    pub const SIDES: RangeInclusive<u32> = 12..=128;

    /// The smallest with a cell for each of `count` elements.
    pub fn holding(count: usize) -> Option<Self> {
        Self::SIDES.map(|side| Self { side }).find(|grid| grid.cells() as usize >= count)
    }

    pub fn cells(self) -> u32 {
        self.side.pow(3)
    }

    /// Along each axis.
    pub fn lines(self) -> u32 {
        self.side.pow(2)
    }

    /// The numerator and the denominator of a bound on the probability that outsiders hide: eight fall on the corners
    /// of a box, in any of 8! orders, and their signs cancel on each of its twelve edges.
    pub fn hiding(self) -> [BigUint; 2] {
        let boxes = BigUint::from(self.side * (self.side - 1) / 2).pow(3);
        let orders: u32 = (1..=8).product();
        let placements: BigUint = (0..8).map(|taken| self.cells() - taken).product();
        [boxes * orders, placements << 12]
    }

    /// For each axis and each of `count` elements: twice its line, plus a sign bit.
    pub fn draw(self, count: usize, randomness: &mut Randomness) -> [Vec<i32>; Self::AXES] {
        let side = self.side;
        let mut cells: Vec<[u8; Self::AXES]> = Vec::with_capacity(self.cells() as usize);
        for x in 0..side as u8 {
            for y in 0..side as u8 {
                cells.extend((0..side as u8).map(|z| [x, y, z]));
            }
        }
        let chosen = randomness.choose(&mut cells, count);
        let signs = randomness.uniform(0..=(1 << Self::AXES) - 1, count);
        std::array::from_fn(|axis| {
            let [row, column] = [1, 2].map(|step| (axis + step) % Self::AXES);
            let line = |cell: &[u8; Self::AXES]| i32::from(cell[row]) * side as i32 + i32::from(cell[column]);
            chosen.iter().zip(&signs).map(|(cell, signs)| line(cell) << 1 | signs >> axis & 1).collect()
        })
    }
}
