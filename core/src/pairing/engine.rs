//! One curve's pairing on one back end, behind an interface free of field types.

use super::affine::FEWEST_WALKS;
use super::ate::{Ate, Counts, Full, Lines, Walk};
use super::lines::Line;
use crate::backend::{Cpu, OnTower};
use crate::coordinates::{Coordinates, element_words, export, import, import_points};
use crate::curve::HalfField;
use crate::curve::record::Pairing;
use crate::encoding::{Codec, Layout, TargetCodec};
use crate::field::{Extension, Field, MAX_LANES, Ring, mask_where};
use crate::{Curve, PairingAlgorithm};
use std::any::Any;
use std::sync::{Arc, OnceLock};

/// The words of a Miller value's coefficients, so that another back end can finish it.
pub(crate) type MillerValue = Vec<u64>;

/// A member of G1 and a member of G2. Neither is the identity.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub g1: &'a Coordinates,
    pub g2: &'a Coordinates,
    /// Where `g2` is prepared.
    pub lines: Option<&'a LineCache>,
}

/// The lines of one point of G2, recorded by the first loop that can replay them. All back ends of one lane keep them in
/// the same form; a loop of any other type computes its own.
#[derive(Default)]
pub(crate) struct LineCache(OnceLock<Arc<dyn Any + Send + Sync>>);

pub(crate) trait Engine: Send + Sync {
    fn counts(&self, algorithm: PairingAlgorithm) -> Counts;
    /// The Miller value of each track's product. At most one track per lane, the longest first, and none empty.
    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair<'_>]]) -> Vec<MillerValue>;
    /// The final power of each product of values, encoded back to back. At most one product per lane.
    fn finish(&self, layout: &Layout, products: &[Vec<MillerValue>]) -> Vec<u8>;
    fn one(&self, layout: &Layout) -> Vec<u8>;
    /// What a [`LineCache`] comes to hold, at most.
    fn line_cache_bytes(&self) -> usize;
}

struct Tower<H: HalfField> {
    ate: Ate<H>,
    gt: TargetCodec<H>,
}

impl<H: HalfField> Ate<H> {
    /// The first `lanes` lanes, back to back.
    pub(super) fn export(&self, value: &Full<H>, lanes: usize) -> Vec<u64> {
        let words = element_words::<Extension<H, 2>>();
        let mut values = vec![0; lanes * words];
        export(&self.gt.field, value, &mut values, words, 0);
        values
    }

    /// In each lane, that product's value number `factor`, or 1 if it has none.
    #[inline(never)]
    fn import(&self, products: &[Vec<MillerValue>], factor: usize) -> Full<H> {
        let mut one = vec![0; element_words::<Extension<H, 2>>()];
        one[0] = 1;
        let values: Vec<&[u64]> = products.iter().map(|product| &product.get(factor).unwrap_or(&one)[..]).collect();
        import(&self.gt.field, &values, 0)
    }

    /// The walk of pair number `row` of each track.
    #[inline(never)]
    fn walk(&self, tracks: &[&[Pair<'_>]], row: usize) -> Walk<H> {
        // A track that has ended idles on a pair of its own, so that its value depends on no other track.
        let pairs: [&Pair<'_>; MAX_LANES] = std::array::from_fn(|lane| {
            let track = tracks.get(lane).unwrap_or(&tracks[0]);
            &track[row.min(track.len() - 1)]
        });
        let live = mask_where(tracks.len(), |lane| row < tracks[lane].len());
        let p = import_points(&self.g1.field, &pairs.map(|pair| pair.g1));
        let q = import_points(&self.g2.field, &pairs.map(|pair| pair.g2));
        Walk::new(self, &p, &q, live)
    }

    /// [`Ate::miller`] on one lane, replaying the lines of prepared points, and recording those that have none yet.
    fn miller_with_caches(&self, pairs: &[Pair<'_>], walks: &mut [Walk<H>]) -> Full<H> {
        for (walk, pair) in walks.iter_mut().zip(pairs) {
            walk.lines = match pair.lines.map(|cache| cache.0.get()) {
                None => Lines::Computed,
                Some(None) => Lines::Recorded(Vec::new()),
                Some(Some(lines)) => {
                    lines.clone().downcast().map_or(Lines::Computed, |lines| Lines::Replayed(lines, 0))
                }
            };
        }
        let value = self.miller(PairingAlgorithm::Miller, walks);
        for (walk, pair) in walks.iter_mut().zip(pairs) {
            if let (Lines::Recorded(lines), Some(cache)) = (&walk.lines, pair.lines) {
                cache.0.get_or_init(|| Arc::new(lines.clone()));
            }
        }
        value
    }
}

impl<H: HalfField> Engine for Tower<H> {
    fn counts(&self, algorithm: PairingAlgorithm) -> Counts {
        self.ate.counts(algorithm)
    }

    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair<'_>]]) -> Vec<MillerValue> {
        let ate = &self.ate;
        let mut walks = Vec::with_capacity(tracks[0].len());
        for row in 0..tracks[0].len() {
            walks.push(ate.walk(tracks, row));
        }
        let is_projective = algorithm == PairingAlgorithm::Miller && walks.len() < FEWEST_WALKS;
        let value = if const { H::LANES == 1 && H::TWIST_DEGREE == 6 } && is_projective {
            ate.miller_with_caches(tracks[0], &mut walks)
        } else {
            ate.miller(algorithm, &mut walks)
        };
        ate.export(&value, tracks.len()).chunks(element_words::<Extension<H, 2>>()).map(<[u64]>::to_vec).collect()
    }

    fn finish(&self, layout: &Layout, products: &[Vec<MillerValue>]) -> Vec<u8> {
        let ate = &self.ate;
        let mut value = ate.import(products, 0);
        for factor in 1..products.iter().map(Vec::len).max().unwrap_or(0) {
            value = ate.gt.field.mul(&value, &ate.import(products, factor));
        }
        let mut encoded = vec![0; products.len() * layout.width()];
        self.gt.encode(layout, &ate.final_power.raise(&ate.gt, &value), &mut encoded);
        encoded
    }

    fn one(&self, layout: &Layout) -> Vec<u8> {
        self.gt.identity(layout)
    }

    fn line_cache_bytes(&self) -> usize {
        let ate = &self.ate;
        (ate.length.tail.len() + ate.length.additions() + ate.formula.closing.len()) * size_of::<Line<H::Twist>>()
    }
}

struct Build {
    curve: Curve,
    pairing: &'static Pairing,
}

impl OnTower for Build {
    type Output = Box<dyn Engine>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Engine> {
        let ate = Ate::<H>::new(twist, self.curve, self.pairing);
        Box::new(Tower { gt: TargetCodec::new(ate.gt.clone(), self.curve.record()), ate })
    }
}

/// For a curve that has a G2.
pub(crate) fn build_engine(curve: Curve, cpu: Cpu) -> Box<dyn Engine> {
    let record = curve.record();
    let pairing = record.pairing.as_ref().expect("the options were checked");
    cpu.on_tower(record, pairing, Build { curve, pairing })
}
