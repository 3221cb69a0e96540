//! `hash_to_curve` (§3) for lists of messages, in lanes and across threads.

use super::Expander;
use super::svdw::SvdwMap;
use super::swu::SwuMap;
use super::to_field::{self, FieldHasher};
use crate::coordinates::{MemberList, PointList, export_points, point_words};
use crate::curve::record::Hashing;
use crate::curve::{Jacobian, Law, Record};
use crate::encoding::{PointCodec, Status};
use crate::field::{Field, Integer, Mask};
use crate::ops::Clearing;
use crate::{Group, Reason, parallel};
use ark_ff::BigInteger;

/// The blocks of lanes that share their inversions. More would save under 1%.
const JOB_BLOCKS: usize = 4;

/// Hashing to G1 or G2 on one back end. Clearing the cofactor is what makes each result a member.
pub(crate) trait Hasher: Send + Sync {
    fn hash(&self, messages: &[&[u8]], expander: &Expander) -> MemberList;
    /// `map_to_curve`, then `clear_cofactor`, of each element, given as big-endian coefficients, lowest first.
    fn map(&self, elements: &[&[u8]]) -> Result<MemberList, Reason>;
}

/// `map_to_curve`.
pub(super) trait Map<F: Field>: Send + Sync + 'static {
    fn point(&self, codec: &PointCodec<F>, u: &F::Elem) -> Jacobian<F>;
}

struct Suite<F: Field, M> {
    codec: &'static PointCodec<F>,
    to_field: FieldHasher<F>,
    map: M,
    clearing: Clearing,
}

/// For a curve that offers hashing, and a back end of one lane unless its map is the simplified SWU.
pub(crate) fn hasher<F: Field>(codec: &'static PointCodec<F>, record: &Record, group: Group) -> Box<dyn Hasher> {
    let to_field = FieldHasher::new(&codec.curve.field);
    let clearing = Clearing::new(record, group);
    // The constant conditions keep each map from being compiled for fields that never use it.
    match record.hashing {
        Some(Hashing::Swu(isogenies)) if const { F::DEGREE <= 2 && Integer::<F>::NUM_LIMBS == 6 } => {
            Box::new(Suite { codec, to_field, map: SwuMap::new(codec, isogenies[group as usize]), clearing })
        }
        Some(Hashing::Svdw) if const { F::LANES == 1 } => {
            Box::new(Suite { codec, to_field, map: SvdwMap::new(codec), clearing })
        }
        _ => unreachable!("no record hashes over this field"),
    }
}

impl<F: Field, M: Map<F>> Suite<F, M> {
    /// Clears the cofactor of each block, writes the images to `out` as far as it goes, and returns the lanes of each
    /// block that hold the identity.
    fn finish(&self, blocks: &[Jacobian<F>], out: &mut [u64]) -> Vec<Mask> {
        let curve = &self.codec.curve;
        let mut blocks = curve.all_to_affine(blocks);
        self.clearing.apply(curve, &mut blocks);
        for ((points, _), out) in blocks.iter().zip(out.chunks_mut(F::LANES * point_words::<F>())) {
            export_points(&curve.field, points, out);
        }
        blocks.iter().map(|(_, identities)| *identities).collect()
    }

    /// The members that come from the points which `block` gives for each block of lanes of `inputs`.
    fn members(&self, inputs: &[&[u8]], block: &(dyn Fn(&[&[u8]]) -> Jacobian<F> + Sync)) -> MemberList {
        let job = F::LANES * (inputs.len() / (F::LANES * parallel::threads())).clamp(1, JOB_BLOCKS);
        let mut points = PointList::blank::<F>(inputs.len());
        let identities = parallel::map(inputs.chunks(job).zip(points.chunks_mut(job)), |(inputs, out)| {
            self.finish(&Vec::from_iter(inputs.chunks(F::LANES).map(block)), out)
        })
        .concat();
        let status = |index: usize| match identities[index / F::LANES] >> (index % F::LANES) & 1 {
            1 => Status::Identity,
            _ => Status::OnCurve,
        };
        MemberList { points, status: (0..inputs.len()).map(status).collect() }
    }
}

impl<F: Field, M: Map<F>> Hasher for Suite<F, M> {
    fn hash(&self, messages: &[&[u8]], expander: &Expander) -> MemberList {
        let curve = &self.codec.curve;
        self.members(messages, &|block| {
            let [first, second] = self.to_field.hash(&curve.field, expander, block);
            curve.add(&self.map.point(self.codec, &first), &self.map.point(self.codec, &second))
        })
    }

    fn map(&self, elements: &[&[u8]]) -> Result<MemberList, Reason> {
        let field = &self.codec.curve.field;
        elements.iter().try_for_each(|element| to_field::check(field, element))?;
        Ok(self.members(elements, &|block| self.map.point(self.codec, &to_field::read(field, block))))
    }
}
