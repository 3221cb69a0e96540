//! Decodes lists of elements into a back end's own form, across lanes and threads, and writes them again.

use crate::coordinates::{PointList, export_points};
use crate::curve::{HalfField, Summable};
use crate::encoding::{Codec, Decoded, EncodedList, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Field, Mask};
use crate::membership::{Elements, ExactTests, Filter, Profile, StoredElements, Strategy, Subgroup};
use crate::parallel;

/// G1, G2 or GT on one back end.
pub(crate) trait Decoder: Send + Sync {
    fn profile(&self) -> &Profile;
    /// Elements whose status is not `OnCurve` are stored too, and mean nothing.
    fn decode(&self, layout: &Layout, items: EncodedList<'_>) -> (Box<dyn DecodedList + '_>, Vec<Status>) {
        self.decode_for(Strategy::CurveEquation, layout, items)
    }
    /// The same, with whatever else `strategy` needs to learn on the way.
    fn decode_for(
        &self,
        strategy: Strategy,
        layout: &Layout,
        items: EncodedList<'_>,
    ) -> (Box<dyn DecodedList + '_>, Vec<Status>);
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

/// A job that also finds triples takes one block's time more, so it is long.
const BLOCKS_WITH_TRIPLES: usize = 128;

pub(crate) fn decode<'a, C: Codec>(
    subgroup: &'a Subgroup<C>,
    strategy: Strategy,
    layout: &Layout,
    items: EncodedList<'_>,
) -> (StoredElements<'a, Subgroup<C>>, Vec<Status>) {
    let profile = ExactTests::profile(subgroup);
    let mut stored = parallel::filled(&C::Law::BLANK, items.count);
    let cubic = (strategy == Strategy::Batch(Filter::CubicOfPoints)).then(|| subgroup.cubic());
    let job = match cubic {
        Some(_) => {
            profile.lanes * items.count.div_ceil(profile.lanes * parallel::threads()).clamp(1, BLOCKS_WITH_TRIPLES)
        }
        None => parallel::job_size(profile.lanes, profile.decoding[usize::from(layout.compressed)]),
    };
    let jobs = parallel::map_chunks(&mut stored, job, &|start, stored| {
        if let Some(cubic) = cubic {
            return cubic.decompress(&subgroup.codec, layout, items, start, stored);
        }
        let mut status = Vec::with_capacity(stored.len());
        items.blocks(start, stored.len(), profile.lanes, &mut |place, block| {
            let (elements, found) = &subgroup.codec.decode(layout, block);
            subgroup.codec.law().store(elements, &mut stored[place]);
            status.extend_from_slice(&found[..block.len()]);
        });
        (status, Vec::new())
    });
    let (status, triples) = concatenated(jobs);
    (StoredElements { tests: subgroup, stored, triples }, status)
}

fn concatenated(jobs: Vec<(Vec<Status>, Vec<bool>)>) -> (Vec<Status>, Vec<bool>) {
    let (status, triples): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
    (status.concat(), triples.concat())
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
        Box::new(StoredElements::new(self.tests, sums.table.slots))
    }
}

impl<C: Export> Decoder for Subgroup<C> {
    fn profile(&self) -> &Profile {
        ExactTests::profile(self)
    }

    fn decode_for(
        &self,
        strategy: Strategy,
        layout: &Layout,
        items: EncodedList<'_>,
    ) -> (Box<dyn DecodedList + '_>, Vec<Status>) {
        let (elements, status) = decode(self, strategy, layout, items);
        (Box::new(elements), status)
    }

    fn test_without_roots(&self, layout: &Layout, items: EncodedList<'_>) -> Vec<(Status, bool)> {
        test_blocks(items, ExactTests::profile(self).lanes, &|block| Subgroup::test_without_roots(self, layout, block))
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        self.codec.identity(layout)
    }
}
