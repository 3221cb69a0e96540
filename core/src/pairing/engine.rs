//! One curve's pairing on one back end, behind an interface free of field types.

use super::affine::FEWEST_PAIRS;
use super::ate::{Ate, Fpk, LineSource, MonicLine, PairState, PairingCost};
use super::lines::Line;
use super::witness::{self, Witness};
use crate::backend::{Cpu, OnTower};
use crate::coordinates::{Coordinates, element_words, export, import, import_points};
use crate::curve::HalfField;
use crate::curve::record::Pairing;
use crate::field::{Extension, Field, MAX_LANES, Mask, Ring, mask_where};
use crate::{Curve, PairingAlgorithm};
use std::any::Any;
use std::cell::LazyCell;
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
    /// Where `g2` is only known to be on the twist: the pair's value counts only once it proves a member. That needs
    /// Miller's algorithm, a formula with an `end`, and no `lines`.
    pub witness: Option<&'a Witness>,
}

/// The lines of one point of G2, recorded by the first loop that can replay them. The back ends of one lane keep them in
/// one form and the [`spread`](super::spread) engine in another; a loop that finds the wrong form computes its own.
#[derive(Default)]
pub(crate) struct LineCache(OnceLock<Arc<dyn Any + Send + Sync>>);

impl LineCache {
    pub(super) fn is_empty(&self) -> bool {
        self.0.get().is_none()
    }

    /// `None` if the lines are missing, or in another form.
    pub(super) fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.get()?.clone().downcast().ok()
    }

    /// Does nothing if another loop came first.
    pub(super) fn fill<T: Any + Send + Sync>(&self, lines: Arc<T>) {
        self.0.get_or_init(|| lines);
    }
}

/// A track is a run of pairs that share one Miller loop, and so its squarings.
pub(crate) trait Engine: Send + Sync {
    /// The tracks or products that one call takes.
    fn lanes(&self) -> usize;
    fn cost(&self, algorithm: PairingAlgorithm) -> PairingCost;
    /// The Miller value of each track's product. At most one track per lane, the longest first, and none empty.
    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair<'_>]]) -> Vec<MillerValue>;
    /// The words of the final power of each product of values. At most one product per lane.
    fn finish(&self, products: &[Vec<MillerValue>]) -> Vec<Vec<u64>>;
    /// The product of two elements of GT, as [`finish`](Self::finish) gives them.
    fn multiply(&self, left: &[u64], right: &[u64]) -> Vec<u64>;
    /// What a [`LineCache`] comes to hold, at most.
    fn line_cache_bytes(&self) -> usize;
}

pub(super) const NEEDS_AN_END: &str = "a pair has a witness only where the formula has an end";

/// Gives the witnesses of pair number `row` of each track the verdict of its lane.
fn record(tracks: &[&[Pair<'_>]], row: usize, members: &dyn Fn() -> Mask) {
    let members = LazyCell::new(members);
    for (lane, track) in tracks.iter().enumerate() {
        if let Some(Pair { witness: Some(witness), .. }) = track.get(row) {
            witness.record(*members >> lane & 1 == 1);
        }
    }
}

impl<H: HalfField> Ate<H> {
    /// The first `lanes` lanes.
    pub(super) fn export(&self, value: &Fpk<H>, lanes: usize) -> Vec<MillerValue> {
        let words = element_words::<Extension<H, 2>>();
        let mut values = vec![0; lanes * words];
        export(&self.gt.field, value, &mut values, words, 0);
        values.chunks(words).map(<[u64]>::to_vec).collect()
    }

    /// In each lane, that product's value number `factor`, or 1 if it has none.
    #[inline(never)]
    fn import(&self, products: &[Vec<MillerValue>], factor: usize) -> Fpk<H> {
        let mut one = vec![0; element_words::<Extension<H, 2>>()];
        one[0] = 1;
        let values: Vec<&[u64]> = products.iter().map(|product| &product.get(factor).unwrap_or(&one)[..]).collect();
        import(&self.gt.field, &values, 0)
    }

    /// The starting state of pair number `row` of each track.
    #[inline(never)]
    fn pair_state(&self, tracks: &[&[Pair<'_>]], row: usize) -> PairState<H> {
        // A track that has ended idles on a pair of its own, so that its value depends on no other track.
        let pairs: [&Pair<'_>; MAX_LANES] = std::array::from_fn(|lane| {
            let track = tracks.get(lane).unwrap_or(&tracks[0]);
            &track[row.min(track.len() - 1)]
        });
        let live = mask_where(tracks.len(), |lane| row < tracks[lane].len());
        let p = import_points(&self.g1.field, &pairs.map(|pair| pair.g1));
        let q = import_points(&self.g2.field, &pairs.map(|pair| pair.g2));
        PairState::new(self, &p, &q, live)
    }

    /// [`Ate::miller_loop`] on one lane, replaying the lines of prepared points, and recording those that have none yet.
    fn miller_with_caches(&self, pairs: &[Pair<'_>], states: &mut [PairState<H>]) -> Fpk<H> {
        for (state, pair) in states.iter_mut().zip(pairs) {
            state.lines = match pair.lines {
                None => LineSource::Computed,
                Some(cache) if cache.is_empty() => LineSource::Recorded(Vec::new()),
                Some(cache) => cache.get().map_or(LineSource::Computed, |lines| {
                    let inverse = self.g1.field.invert(&state.mirrored.y);
                    let scales = [self.g1.field.mul(&state.mirrored.x, &inverse), inverse];
                    LineSource::Replayed { lines, used: 0, scales }
                }),
            };
        }
        let value = self.miller_loop(PairingAlgorithm::Miller, states);
        for (state, pair) in states.iter_mut().zip(pairs) {
            if let (LineSource::Recorded(lines), Some(cache)) = (&state.lines, pair.lines) {
                cache.fill(Arc::new(self.monic(lines)));
            }
        }
        value
    }

    /// For the lines of a member, none of which is vertical.
    fn monic(&self, lines: &[Line<H::Twist>]) -> Vec<MonicLine<H>> {
        let q = &self.g2.field;
        let mut inverses = Vec::from_iter(lines.iter().map(|line| line.y));
        q.invert_all(&mut inverses);
        lines.iter().zip(&inverses).map(|(line, it)| [q.mul(&line.x, it), q.mul(&line.constant, it)]).collect()
    }
}

impl<H: HalfField> Engine for Ate<H> {
    fn lanes(&self) -> usize {
        H::LANES
    }

    fn cost(&self, algorithm: PairingAlgorithm) -> PairingCost {
        self.count_multiplications(algorithm)
    }

    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair<'_>]]) -> Vec<MillerValue> {
        let mut states = Vec::with_capacity(tracks[0].len());
        for row in 0..tracks[0].len() {
            states.push(self.pair_state(tracks, row));
        }
        let is_projective = algorithm == PairingAlgorithm::Miller && states.len() < FEWEST_PAIRS;
        let value = if const { H::LANES == 1 && H::TWIST_DEGREE == 6 } && is_projective {
            self.miller_with_caches(tracks[0], &mut states)
        } else {
            self.miller_loop(algorithm, &mut states)
        };
        for (row, state) in states.iter().enumerate() {
            let members =
                || witness::members(&self.g2, self.formula.end.expect(NEEDS_AN_END), &state.q, &state.running);
            if const { H::TWIST_DEGREE == 6 } {
                record(tracks, row, &members);
            }
        }
        self.export(&value, tracks.len())
    }

    fn finish(&self, products: &[Vec<MillerValue>]) -> Vec<Vec<u64>> {
        let mut value = self.import(products, 0);
        for factor in 1..products.iter().map(Vec::len).max().unwrap_or(0) {
            value = self.gt.field.mul(&value, &self.import(products, factor));
        }
        self.export(&self.final_power.raise(&self.gt, &value), products.len())
    }

    fn multiply(&self, left: &[u64], right: &[u64]) -> Vec<u64> {
        let factors = [vec![left.to_vec(), right.to_vec()]];
        self.export(&self.gt.field.mul(&self.import(&factors, 0), &self.import(&factors, 1)), 1).remove(0)
    }

    fn line_cache_bytes(&self) -> usize {
        let lines = self.length.tail.len() + self.length.additions() + self.formula.closing.len();
        if H::LANES == 1 { lines * size_of::<MonicLine<H>>() } else { 0 }
    }
}

struct Build {
    curve: Curve,
    pairing: &'static Pairing,
}

impl OnTower for Build {
    type Output = Box<dyn Engine>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Engine> {
        Box::new(Ate::<H>::new(twist, self.curve, self.pairing))
    }
}

/// For a curve that has a G2.
pub(crate) fn build_engine(curve: Curve, cpu: Cpu) -> Box<dyn Engine> {
    let record = curve.record();
    let pairing = record.pairing.as_ref().expect("the options were checked");
    cpu.on_tower(record, pairing, Build { curve, pairing })
}
