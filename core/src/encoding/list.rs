//! Lists of encoded elements, however the caller holds them.

use crate::field::MAX_LANES;
use std::ops::Range;

/// Encoded elements, by index.
#[derive(Clone, Copy)]
pub(crate) struct EncodedList<'a> {
    pub count: usize,
    pub bytes: &'a (dyn Fn(usize) -> &'a [u8] + Sync),
}

type OnBlock<'work, 'a> = dyn FnMut(Range<usize>, &[&'a [u8]]) + 'work;

impl<'a> EncodedList<'a> {
    /// Calls `work` with each block of `lanes` elements from `first`, and its place among the `count` taken.
    pub fn blocks(&self, first: usize, count: usize, lanes: usize, work: &mut OnBlock<'_, 'a>) {
        let mut block: [&[u8]; MAX_LANES] = [&[]; MAX_LANES];
        for start in (0..count).step_by(lanes) {
            let place = start..count.min(start + lanes);
            block.iter_mut().zip(place.clone()).for_each(|(item, index)| *item = (self.bytes)(first + index));
            work(place.clone(), &block[..place.len()]);
        }
    }
}
