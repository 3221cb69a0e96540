//! Between eight cells in memory and one vector: 8 × 8 transposes in registers.

use super::instructions::*;
use super::limbs::{Cell, Vector, ZERO};

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f"))]
fn transpose(rows: [__m512i; 8]) -> [__m512i; 8] {
    let mut pairs = rows;
    let mut quads = rows;
    let mut columns = rows;
    for i in [0, 2, 4, 6] {
        pairs[i] = _mm512_unpacklo_epi64(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_epi64(rows[i], rows[i + 1]);
    }
    for i in [0, 1, 4, 5] {
        quads[i] = _mm512_shuffle_i64x2::<0x88>(pairs[i], pairs[i + 2]);
        quads[i + 2] = _mm512_shuffle_i64x2::<0xdd>(pairs[i], pairs[i + 2]);
    }
    for i in [0, 1, 2, 3] {
        columns[i] = _mm512_shuffle_i64x2::<0x88>(quads[i], quads[i + 4]);
        columns[i + 4] = _mm512_shuffle_i64x2::<0xdd>(quads[i], quads[i + 4]);
    }
    columns
}

/// The limbs that cache line `line` of a cell holds.
const fn limbs_in_line<const L: usize>(line: usize) -> u8 {
    ((1u32 << L) - 1).wrapping_shr(8 * line as u32) as u8
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f"))]
pub(super) fn gather<const L: usize>(cells: &[&Cell<L>; 8]) -> Vector<L> {
    let mut limbs = [ZERO; L];
    unroll!(LINE < L.div_ceil(8) => {
        let mut rows = [ZERO; 8];
        for (row, cell) in rows.iter_mut().zip(cells) {
            // SAFETY: the mask covers only limbs of the slice.
            *row = unsafe { _mm512_maskz_loadu_epi64(limbs_in_line::<L>(LINE), cell.0[8 * LINE..].as_ptr()) };
        }
        let columns = transpose(rows);
        unroll!(I < 8 => { if const { 8 * LINE + I < L } { limbs[8 * LINE + I] = columns[I]; } });
    });
    Vector(limbs)
}

/// Cache line `LINE` of each lane's cell.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f"))]
fn rows<const L: usize, const LINE: usize>(a: &Vector<L>) -> [__m512i; 8] {
    let mut columns = [ZERO; 8];
    unroll!(I < 8 => { if const { 8 * LINE + I < L } { columns[I] = a.0[8 * LINE + I]; } });
    transpose(columns)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f"))]
pub(super) fn scatter<const L: usize, S: ?Sized>(
    a: &Vector<L>,
    mask: u8,
    store: &mut S,
    cell: impl Fn(&mut S, usize) -> &mut Cell<L>,
) {
    let first = rows::<L, 0>(a);
    let second = rows::<L, 1>(a);
    for lane in 0..8 {
        if mask >> lane & 1 == 1 {
            let limbs = cell(store, lane).0.as_mut_ptr();
            // SAFETY: the masks cover only the cell's L ≤ 16 limbs.
            unsafe {
                _mm512_mask_storeu_epi64(limbs, limbs_in_line::<L>(0), first[lane]);
                if L > 8 {
                    _mm512_mask_storeu_epi64(limbs.add(8), limbs_in_line::<L>(1), second[lane]);
                }
            }
        }
    }
}
