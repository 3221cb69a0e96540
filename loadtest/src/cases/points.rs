//! Batches of points with forgeries planted in them.

use super::{
    Case, Forgeries, Input,
    groups::{Group, encoded, members, off_curve},
};
use crate::verdict::Verdict;
use ark_ec::{AffineRepr, CurveGroup, short_weierstrass::Affine};
use ark_std::rand::{Rng, rngs::StdRng, seq::SliceRandom};

/// As the first byte of a point in any of the encodings used, this leaves the flags legal and puts x above p.
const OUT_OF_RANGE: u8 = 0x9f;

/// What a workload makes of the identity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    Illegal,
    Legal,
    /// Legal, and a quarter of the points.
    Common,
}

/// `count` distinct points, but for identities.
pub fn distinct<G: Group>(count: usize, identity: Identity, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    let mut points = members::<G>(count, rng);
    if identity == Identity::Common {
        points.iter_mut().filter(|_| rng.gen_bool(0.25)).for_each(|point| *point = Affine::zero());
    }
    plant(points, identity, forgeries, rng)
}

/// Data columns back to back: each has the same `blobs` commitments, then its own `blobs` proofs.
pub fn columns<G: Group>(columns: usize, blobs: usize, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    let points = members::<G>((1 + columns) * blobs, rng);
    let (commitments, proofs) = points.split_at(blobs);
    let points = proofs.chunks(blobs).flat_map(|proofs| [commitments, proofs].concat()).collect();
    plant(points, Identity::Legal, forgeries, rng)
}

/// Points that cost nothing to refuse, so that the answer is as long as it can be for the work.
pub fn junk<G: Group>(count: usize) -> Case {
    let mut point = encoded(&G::GENERATOR);
    point[0] = OUT_OF_RANGE;
    let reasons = vec![Some("coordinate_out_of_range"); count];
    case::<G>(point.repeat(count), Identity::Legal, Verdict::expected(&reasons, 0))
}

fn plant<G: Group>(mut points: Vec<Affine<G>>, identity: Identity, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    let mut reasons = vec![None; points.len()];
    let mut out_of_range = Vec::new();
    // Torsion added to one point is taken off the next, so that the pair cancels in a plain sum.
    let mut owed: Option<Affine<G>> = None;
    for place in forgeries.places(points.len(), rng) {
        reasons[place] = match (rng.gen_range(0..10), G::torsion().choose(rng)) {
            (0, _) => {
                points[place] = Affine::zero();
                (identity == Identity::Illegal).then_some("identity")
            }
            (1, _) => {
                points[place] = G::GENERATOR;
                out_of_range.push(place);
                Some("coordinate_out_of_range")
            }
            (2, _) | (_, None) => {
                points[place] = off_curve(rng);
                Some("not_on_curve")
            }
            (_, Some(&torsion)) => {
                let offset = owed.take().unwrap_or_else(|| {
                    owed = Some(-torsion);
                    torsion
                });
                points[place] = (points[place] + offset).into_affine();
                Some("not_in_subgroup")
            }
        };
    }
    let mut packed = Vec::new();
    points.iter().for_each(|point| G::encode(point, &mut packed));
    let width = packed.len() / points.len();
    out_of_range.iter().for_each(|place| packed[place * width] = OUT_OF_RANGE);
    let identities = points.iter().filter(|point| point.is_zero()).count();
    case::<G>(packed, identity, Verdict::expected(&reasons, identities))
}

fn case<G: Group>(packed: Vec<u8>, identity: Identity, expected: Verdict) -> Case {
    let width = packed.len() / expected.count as usize;
    let reject_identity = identity == Identity::Illegal;
    let input = Input::Points { group: G::NAME, width, packed: packed.into(), reject_identity };
    Case { curve: G::CURVE, input, expected }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::groups::{BlsG1, BlsG2};
    use ark_std::rand::SeedableRng;
    use blst::{BLST_ERROR, min_pk, min_sig};
    use std::collections::HashSet;

    fn points_of(case: &Case) -> Vec<&[u8]> {
        let Input::Points { packed, width, .. } = &case.input else { panic!("not points") };
        packed.chunks(*width).collect()
    }

    fn assert_blst_agrees<G: Group>(blst_refusal: fn(&[u8]) -> Option<BLST_ERROR>) {
        let case = distinct::<G>(120, Identity::Illegal, Forgeries::Dense, &mut StdRng::seed_from_u64(1));
        let reasons: Vec<_> = points_of(&case)
            .into_iter()
            .map(|point| {
                blst_refusal(point).map(|error| match error {
                    BLST_ERROR::BLST_BAD_ENCODING => "coordinate_out_of_range",
                    BLST_ERROR::BLST_POINT_NOT_ON_CURVE => "not_on_curve",
                    BLST_ERROR::BLST_POINT_NOT_IN_GROUP => "not_in_subgroup",
                    BLST_ERROR::BLST_PK_IS_INFINITY => "identity",
                    other => panic!("{other:?}"),
                })
            })
            .collect();
        assert_eq!(reasons.iter().collect::<HashSet<_>>().len(), 5, "good points and all four kinds of forgery");
        let identities = reasons.iter().filter(|&&reason| reason == Some("identity")).count();
        assert_eq!(case.expected, Verdict::expected(&reasons, identities));
    }

    #[test]
    fn blst_gives_the_expected_verdicts() {
        assert_blst_agrees::<BlsG1>(|point| min_pk::PublicKey::key_validate(point).err());
        assert_blst_agrees::<BlsG2>(|point| min_sig::PublicKey::key_validate(point).err());
    }

    #[test]
    fn a_block_repeats_its_commitments_and_nothing_else() {
        let case = columns::<BlsG1>(128, 21, Forgeries::None, &mut StdRng::seed_from_u64(1));
        let points = points_of(&case);
        assert_eq!((points.len(), points.iter().collect::<HashSet<_>>().len()), (5376, 2709));
    }
}
