//! Decodes lists of elements into a back end's own form, across lanes and threads, and writes them again.

use crate::coordinates::{PointList, export_points};
use crate::curve::{HalfField, Summable};
use crate::encoding::{Codec, Decoded, EncodedList, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Field, Mask};
use crate::membership::{Elements, ExactTests, Profile, StoredElements, Subgroup};
use crate::parallel;

/// G1, G2 or GT on one back end.
pub(crate) trait Decoder: Send + Sync {
    fn profile(&self) -> &Profile;
    /// Elements whose status is not `OnCurve` are stored too, and mean nothing.
    fn decode(&self, layout: &Layout, items: EncodedList<'_>) -> (Box<dyn DecodedList + '_>, Vec<Status>);
    /// Where the profile has `without_roots`: each compressed item's status short of its y, and whether it is a member.
    fn test_without_roots(&self, layout: &Layout, items: EncodedList<'_>) -> Vec<(Status, bool)>;
    fn identity(&self, layout: &Layout) -> Vec<u8>;
}

/// Decoded elements that can leave their back end again.
pub(crate) trait DecodedList: Elements + Send {
    /// The elements at `indices`, back to back.
    fn encode(&self, layout: &Layout, indices: &[u32]) -> Vec<u8>;
    /// All of them, for G1 and G2.
    fn export(&self) -> PointList;
    /// The sum of each pair of elements, none of which may cancel.
    #[cfg(feature = "measure")]
    fn sums(&self, pairs: &[[u32; 2]]) -> Box<dyn DecodedList + '_>;
}

/// The indices whose status is `wanted`.
pub(crate) fn with_status(status: &[Status], wanted: Status) -> Vec<u32> {
    (0..).zip(status).filter(|(_, status)| **status == wanted).map(|(index, _)| index).collect()
}

pub(crate) fn decode<'a, C: Codec>(
    subgroup: &'a Subgroup<C>,
    layout: &Layout,
    items: EncodedList<'_>,
) -> (StoredElements<'a, Subgroup<C>>, Vec<Status>) {
    let profile = ExactTests::profile(subgroup);
    let mut stored = parallel::filled(&C::Law::BLANK, items.count);
    let job = parallel::job_size(profile.lanes, profile.decoding[usize::from(layout.compressed)]);
    let status = parallel::map_chunks(&mut stored, job, &|start, stored| {
        let mut status = Vec::with_capacity(stored.len());
        items.blocks(start, stored.len(), profile.lanes, &mut |place, block| {
            let (elements, found) = &subgroup.codec.decode(layout, block);
            subgroup.codec.law().store(elements, &mut stored[place]);
            status.extend_from_slice(&found[..block.len()]);
        });
        status
    });
    (StoredElements { tests: subgroup, stored }, status.concat())
}

fn test_blocks(
    items: EncodedList<'_>,
    lanes: usize,
    test: &(dyn Fn(&[&[u8]]) -> Decoded<Mask> + Sync),
) -> Vec<(Status, bool)> {
    let verdicts = parallel::map((0..items.count).step_by(lanes), |first| {
        let mut verdicts = Vec::with_capacity(lanes);
        items.blocks(first, lanes.min(items.count - first), lanes, &mut |_, block| {
            let (members, status) = test(block);
            verdicts.extend((0..block.len()).map(|lane| (status[lane], members >> lane & 1 == 1)));
        });
        verdicts
    });
    verdicts.concat()
}

/// Blocks of `indices` that `encode` writes to their stretch of the output.
fn encode_blocks(
    profile: &Profile,
    width: usize,
    indices: &[u32],
    encode: &(dyn Fn(&[u32], &mut [u8]) + Sync),
) -> Vec<u8> {
    let mut out = vec![0; indices.len() * width];
    let job = parallel::job_size(profile.lanes, profile.decoding[0]);
    parallel::map(indices.chunks(job).zip(out.chunks_mut(job * width)), |(indices, out)| {
        for (block, out) in indices.chunks(profile.lanes).zip(out.chunks_mut(profile.lanes * width)) {
            encode(block, out);
        }
    });
    out
}

/// A codec whose elements may be points.
pub(super) trait Export: Codec {
    fn export(&self, stored: &[<Self::Law as Summable>::Stored]) -> PointList;
}

impl<F: Field> Export for PointCodec<F> {
    fn export(&self, stored: &[[F::Cell; 2]]) -> PointList {
        let mut points = PointList::blank::<F>(stored.len());
        for (block, out) in stored.chunks(F::LANES).zip(points.chunks_mut(F::LANES)) {
            let affine = self.curve.gather(|lane| &block[lane.min(block.len() - 1)]);
            export_points(&self.curve.field, &affine, out);
        }
        points
    }
}

impl<H: HalfField> Export for TargetCodec<H> {
    fn export(&self, _: &[[H::Cell; 2]]) -> PointList {
        unreachable!("lists of points are never of GT")
    }
}

impl<C: Export> DecodedList for StoredElements<'_, Subgroup<C>> {
    fn encode(&self, layout: &Layout, indices: &[u32]) -> Vec<u8> {
        let codec = &self.tests.codec;
        let encode = |block: &[u32], out: &mut [u8]| codec.encode(layout, &codec.law().pick(&self.stored, block), out);
        encode_blocks(self.profile(), layout.width(), indices, &encode)
    }

    fn export(&self) -> PointList {
        self.tests.codec.export(&self.stored)
    }

    #[cfg(feature = "measure")]
    fn sums(&self, pairs: &[[u32; 2]]) -> Box<dyn DecodedList + '_> {
        use crate::{curve::Addition, msm::Accumulator, msm::Table};
        let mut sums = self.slots(pairs.len());
        let terms =
            (0..).zip(pairs).flat_map(|(slot, pair)| pair.map(|source| Addition { slot, source, negate: false }));
        Accumulator::<dyn Table>::new(&mut sums, pairs.len()).add_elements(terms);
        Box::new(StoredElements { tests: self.tests, stored: sums.table.slots })
    }
}

impl<C: Export> Decoder for Subgroup<C> {
    fn profile(&self) -> &Profile {
        ExactTests::profile(self)
    }

    fn decode(&self, layout: &Layout, items: EncodedList<'_>) -> (Box<dyn DecodedList + '_>, Vec<Status>) {
        let (elements, status) = decode(self, layout, items);
        (Box::new(elements), status)
    }

    fn test_without_roots(&self, layout: &Layout, items: EncodedList<'_>) -> Vec<(Status, bool)> {
        test_blocks(items, ExactTests::profile(self).lanes, &|block| Subgroup::test_without_roots(self, layout, block))
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        self.codec.identity(layout)
    }
}
