//! One curve's pairing on one back end, behind an interface free of field types.

use super::Pair;
use super::ate::{Ate, Counts, Full, Walk};
use super::windows::{Batch, WindowSum};
use crate::backend::{Cpu, OnTower, PerCurve};
use crate::curve::record::Pairing;
use crate::curve::{HalfField, Jacobian, Law, Summable, Weierstrass};
use crate::encoding::{Codec, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Extension, Field, Integer, MAX_LANES, Mask, Prime, mask_where};
use crate::membership::stock::{Stock, Tester};
use crate::membership::{Elements, Items, Profile, Subgroup};
use crate::{Curve, PairingAlgorithm, parallel};

/// A Miller value as the words of its coefficients, so that another back end can finish it.
pub(super) type Value = Vec<u64>;

pub(super) trait Engine: Send + Sync {
    /// Of G1 and G2.
    fn profiles(&self) -> [&Profile; 2];
    fn counts(&self, algorithm: PairingAlgorithm) -> Counts;
    fn decode(&self, layouts: &[Layout; 2], items: [Items<'_>; 2]) -> (Box<dyn Points + '_>, [Vec<Status>; 2]);
    /// The final power of each product of values, encoded back to back. At most one product per lane.
    fn finish(&self, layout: &Layout, products: &[Vec<Value>]) -> Vec<u8>;
    fn one(&self, layout: &Layout) -> Vec<u8>;
}

/// Points of G1 and G2, known by their indices.
pub(super) trait Pairs: Sync {
    /// The Miller value of each track. At most one track per lane, the longest first.
    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair]]) -> Vec<Value>;
}

/// Decoded points. After the n points of G1 come their n images under τ.
pub(super) trait Points: Pairs {
    fn elements(&self) -> [&dyn Elements; 2];
    /// The same points of G2, with the sums of all the batches in place of G1's; and which sums are the identity.
    fn sums(&self, batches: &[Batch<'_>]) -> (Box<dyn Pairs + '_>, Vec<bool>);
}

type Stored<F> = [<F as Field>::Cell; 2];

struct Tower<H: HalfField> {
    ate: Ate<H>,
    g1: Subgroup<PointCodec<H::Prime>>,
    g2: Subgroup<PointCodec<H::Twist>>,
    gt: TargetCodec<H>,
}

impl<H: HalfField> Ate<H> {
    /// The first `lanes` lanes.
    #[inline(never)]
    pub(super) fn export(&self, value: &Full<H>, lanes: usize) -> Vec<Value> {
        let mut values = vec![Value::new(); lanes];
        for coefficient in <Extension<H, 2>>::coefficients(value) {
            for (value, integer) in values.iter_mut().zip(&self.g1.field.export(coefficient)) {
                value.extend_from_slice(integer.as_ref());
            }
        }
        values
    }

    /// In each lane, that product's value number `factor`, or 1 if it has none.
    #[inline(never)]
    fn import(&self, products: &[Vec<Value>], factor: usize) -> Full<H> {
        self.gt.field.assemble(|index| {
            let mut integers = [Integer::<H>::default(); MAX_LANES];
            for (lane, integer) in integers[..H::LANES].iter_mut().enumerate() {
                let words = integer.as_mut();
                match products.get(lane).and_then(|product| product.get(factor)) {
                    Some(value) => words.copy_from_slice(&value[index * words.len()..][..words.len()]),
                    None => words[0] = u64::from(index == 0),
                }
            }
            self.g1.field.import(&integers)
        })
    }

    #[inline(never)]
    fn miller_of_stored(
        &self,
        g1: &[Stored<H::Prime>],
        g2: &[Stored<H::Twist>],
        algorithm: PairingAlgorithm,
        tracks: &[&[Pair]],
    ) -> Vec<Value> {
        let mut walks = Vec::with_capacity(tracks[0].len());
        for (row, first) in tracks[0].iter().enumerate() {
            let (mut in_g1, mut in_g2, mut live) = ([first.g1; MAX_LANES], [first.g2; MAX_LANES], 0);
            for (lane, track) in tracks.iter().enumerate() {
                // A track that has ended idles on a pair of its own, so that its value depends on no other track.
                let pair = &track[row.min(track.len() - 1)];
                (in_g1[lane], in_g2[lane]) = (pair.g1, pair.g2);
                live |= Mask::from(row < track.len()) << lane;
            }
            walks.push(Walk::new(self, &self.g1.pick(g1, &in_g1), &self.g2.pick(g2, &in_g2), live));
        }
        self.export(&self.miller(algorithm, &mut walks), tracks.len())
    }
}

impl<H: HalfField> Engine for Tower<H> {
    fn profiles(&self) -> [&Profile; 2] {
        [self.g1.profile(), self.g2.profile()]
    }

    fn counts(&self, algorithm: PairingAlgorithm) -> Counts {
        self.ate.counts(algorithm)
    }

    fn decode(&self, layouts: &[Layout; 2], items: [Items<'_>; 2]) -> (Box<dyn Points + '_>, [Vec<Status>; 2]) {
        let (mut g1, g1_status) = self.g1.decode(&layouts[0], items[0]);
        let (g2, g2_status) = self.g2.decode(&layouts[1], items[1]);
        append_images(&self.ate.g1, &mut g1.stored);
        (Box::new(Decoded { ate: &self.ate, g1, g2 }), [g1_status, g2_status])
    }

    fn finish(&self, layout: &Layout, products: &[Vec<Value>]) -> Vec<u8> {
        let (ate, mut factor) = (&self.ate, 1);
        let mut value = ate.import(products, 0);
        while products.iter().any(|product| factor < product.len()) {
            value = ate.gt.field.mul(&value, &ate.import(products, factor));
            factor += 1;
        }
        let mut encoded = vec![0; products.len() * layout.width()];
        self.gt.encode(layout, &ate.final_power.raise(&ate.gt, &value), &mut encoded);
        encoded
    }

    fn one(&self, layout: &Layout) -> Vec<u8> {
        self.gt.identity(layout)
    }
}

#[inline(never)]
fn append_images<P: Prime>(curve: &Weierstrass<P>, stored: &mut Vec<Stored<P>>) {
    let count = stored.len();
    stored.extend_from_within(..);
    for block in stored[count..].chunks_mut(P::LANES) {
        let points = curve.gather(|lane| &block[lane.min(block.len() - 1)]);
        curve.store(&curve.endomorphism(&points, 1), block);
    }
}

struct Decoded<'a, H: HalfField> {
    ate: &'a Ate<H>,
    g1: Stock<'a, Subgroup<PointCodec<H::Prime>>>,
    g2: Stock<'a, Subgroup<PointCodec<H::Twist>>>,
}

impl<H: HalfField> Pairs for Decoded<'_, H> {
    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair]]) -> Vec<Value> {
        self.ate.miller_of_stored(&self.g1.stored, &self.g2.stored, algorithm, tracks)
    }
}

impl<H: HalfField> Points for Decoded<'_, H> {
    fn elements(&self) -> [&dyn Elements; 2] {
        [&self.g1, &self.g2]
    }

    fn sums(&self, batches: &[Batch<'_>]) -> (Box<dyn Pairs + '_>, Vec<bool>) {
        let (sums, vanished) = all_sums(&self.g1, batches);
        (Box::new(Merged { decoded: self, sums }), vanished)
    }
}

struct Merged<'a, H: HalfField> {
    decoded: &'a Decoded<'a, H>,
    sums: Vec<Stored<H::Prime>>,
}

impl<H: HalfField> Pairs for Merged<'_, H> {
    fn miller(&self, algorithm: PairingAlgorithm, tracks: &[&[Pair]]) -> Vec<Value> {
        self.decoded.ate.miller_of_stored(&self.sums, &self.decoded.g2.stored, algorithm, tracks)
    }
}

#[inline(never)]
fn all_sums<P: Prime>(
    stock: &Stock<'_, Subgroup<PointCodec<P>>>,
    batches: &[Batch<'_>],
) -> (Vec<Stored<P>>, Vec<bool>) {
    let results = parallel::map(batches.iter(), |batch| {
        let mut table = stock.slots(batch.slots());
        let window_sums = batch.window_sums(&mut table);
        join_windows(stock.tester.group(), &table.stored, &window_sums, batch)
    });
    let (mut sums, mut vanished) = (Vec::new(), Vec::new());
    for result in &results {
        sums.extend_from_slice(&result.0);
        vanished.extend_from_slice(&result.1);
    }
    (sums, vanished)
}

/// Horner's rule over the windows, one sum in each lane. Doublings are many and in sequence, so they are projective.
#[inline(never)]
fn join_windows<P: Prime>(
    curve: &Weierstrass<P>,
    table: &[Stored<P>],
    window_sums: &[WindowSum],
    batch: &Batch<'_>,
) -> (Vec<Stored<P>>, Vec<bool>) {
    let (f, windows) = (&curve.field, batch.windows());
    let (mut blocks, mut inverses) = (Vec::new(), Vec::new());
    for block in window_sums.chunks(P::LANES * windows) {
        let (mut sum, lanes) = (Jacobian { x: f.one(), y: f.one(), z: f.zero() }, block.len() / windows);
        for window in (0..windows).rev() {
            let term = |lane: usize| &block[lane.min(lanes - 1) * windows + window];
            let present = mask_where(P::LANES, |lane| term(lane).sign.is_some());
            if present != 0 {
                let mut point = curve.gather(|lane| &table[term(lane).slot as usize]);
                point.y = f.negate_where(mask_where(P::LANES, |lane| term(lane).sign == Some(true)), &point.y);
                sum = curve.select(present, &curve.add_base(&sum, &point), &sum);
            }
            for _ in 0..if window > 0 { batch.width } else { 0 } {
                sum = curve.double(&sum);
            }
        }
        inverses.push(sum.z);
        blocks.push(sum);
    }
    f.invert_all(&mut inverses);
    let (mut sums, mut vanished) = (vec![[P::BLANK; 2]; window_sums.len() / windows], Vec::new());
    for (i, stored) in sums.chunks_mut(P::LANES).enumerate() {
        curve.store(&curve.rescaled(&blocks[i], &inverses[i]), stored);
        let at_infinity = curve.is_identity(&blocks[i]);
        for lane in 0..stored.len() {
            vanished.push(at_infinity >> lane & 1 == 1);
        }
    }
    (sums, vanished)
}

struct Build(Curve, &'static Pairing, Cpu);

impl OnTower for Build {
    type Output = Box<dyn Engine>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Engine> {
        let Self(curve, pairing, cpu) = self;
        let (record, ate) = (curve.record(), Ate::<H>::new(twist.clone(), curve, pairing));
        Box::new(Tower {
            g1: Subgroup::g1(twist.prime().clone(), record, cpu),
            g2: Subgroup::g2(twist, record, pairing, cpu),
            gt: TargetCodec::new(ate.gt.clone(), record),
            ate,
        })
    }
}

/// For a curve that has a G2.
pub(super) fn engine(curve: Curve, cpu: Cpu) -> &'static dyn Engine {
    static ENGINES: PerCurve<Box<dyn Engine>> = PerCurve::new();
    let record = curve.record();
    let pairing = record.pairing.as_ref().expect("the options were checked");
    ENGINES.get(curve, cpu, || cpu.on_tower(record, pairing, Build(curve, pairing, cpu))).as_ref()
}
