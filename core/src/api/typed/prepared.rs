//! Points that a key uses again and again, with work done for them in advance.

use super::curves::{Fr, PairingCurve};
use super::point::{G1, G2, Point, automatic, combination, coordinates, evaluate};
use crate::PairingAlgorithm;
use crate::checkpoint::uninterrupted;
use crate::coordinates::Coordinates;
use crate::equations::Evaluator;
use crate::pairing::{Engine, LineCache, MillerValue, Pair};
use crate::points::Context;
use ark_ff::PrimeField;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A fixed base keeps one multiple for each so many bits of a scalar. Loading a multiple costs about as much as half
/// an addition, so narrower pieces would lose more than they save.
const PIECE_BITS: u32 = 16;

/// Points with some of their multiples, so that a sum over them alone needs few doublings.
#[derive(Clone, Debug)]
pub struct FixedBases<P> {
    points: Vec<P>,
    /// Entry \[j\]\[i\] is 2^(j·`PIECE_BITS`) times point i. It is made for the first sum that gains by it.
    multiples: OnceLock<Vec<Vec<P>>>,
}

impl<P: Point> FixedBases<P> {
    /// With room for the top piece's sign.
    const PIECES: usize = (Fr::<P::Curve>::MODULUS_BIT_SIZE + 1).div_ceil(PIECE_BITS) as usize;

    /// The bases, in the order of their scalars.
    pub fn new(points: &[P]) -> Self {
        Self { points: points.to_vec(), multiples: OnceLock::new() }
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The bytes that it comes to hold on the heap, for a cache's budget.
    pub fn memory(&self) -> usize {
        (Self::PIECES + 1) * size_of_val(&self.points[..])
    }

    pub(super) fn points(&self) -> &[P] {
        &self.points
    }

    fn multiples(&self) -> &[Vec<P>] {
        let step = Fr::<P::Curve>::from(1u64 << PIECE_BITS);
        let next = |row: &Vec<P>| {
            let sums: Vec<_> = row.iter().map(|point| combination([(step, point)].into_iter())).collect();
            Some(evaluate(automatic::<P::Curve>(), &sums))
        };
        let rows = || std::iter::successors(Some(self.points.clone()), next).take(Self::PIECES).collect();
        self.multiples.get_or_init(|| uninterrupted(rows))
    }

    /// Terms with short scalars that add up to Σ `scalars[i]`·base i.
    pub(super) fn short_terms(&self, scalars: &[Fr<P::Curve>]) -> Vec<([i128; 2], &Coordinates)> {
        let multiples = self.multiples();
        let mut terms = Vec::with_capacity(scalars.len() * Self::PIECES);
        for (base, scalar) in scalars.iter().enumerate() {
            let mut rest = scalar.into_bigint();
            let mut carry = 0;
            for row in multiples {
                // A piece in the upper half of its range counts as negative, and the next one makes up for it.
                let piece = i128::from(rest.as_ref()[0] % (1 << PIECE_BITS));
                let top_bit = piece >> (PIECE_BITS - 1);
                terms
                    .extend(coordinates(&row[base]).map(|point| ([piece + carry - (top_bit << PIECE_BITS), 0], point)));
                carry = top_bit;
                rest >>= PIECE_BITS;
            }
        }
        terms
    }
}

/// A point of G2 that keeps the lines of its Miller loop, from its first use in a short product on.
#[derive(Clone)]
pub struct PreparedG2<C: PairingCurve> {
    point: G2<C>,
    lines: Arc<LineCache>,
    partner: Option<Arc<Partner<C>>>,
}

/// A point of G1 that is often paired just as it is with one of G2, and the Miller value of that pairing.
pub(super) struct Partner<C: PairingCurve> {
    pub point: G1<C>,
    pub value: MillerValue,
}

impl<C: PairingCurve> PreparedG2<C> {
    /// Costs nothing yet.
    pub fn new(point: G2<C>) -> Self {
        Self { point, lines: Arc::default(), partner: None }
    }

    /// Runs the Miller loop of e(`partner`, `point`) now. A product then needs none for that pairing, where it is the
    /// only term with this point and has the scalar 1.
    pub fn with_partner(point: G2<C>, partner: G1<C>) -> Self {
        let evaluator = Evaluator::new(automatic::<C>(), PairingAlgorithm::Miller);
        let partner = coordinates(&partner).zip(coordinates(&point)).map(|(g1, g2)| {
            let pair = Pair { g1, g2, lines: None, witness: None };
            let value = uninterrupted(|| evaluator.miller_values(&[vec![pair]])).concat().remove(0);
            Arc::new(Partner { point: partner, value })
        });
        Self { partner, ..Self::new(point) }
    }

    /// The point itself.
    pub fn point(&self) -> G2<C> {
        self.point
    }

    /// The bytes that it comes to hold on the heap, for a cache's budget.
    pub fn memory(&self) -> usize {
        let engines = automatic::<C>().each().flat_map(Context::engines);
        let partner = self.partner.as_deref().map_or(0, |it| size_of_val(it) + size_of_val(&it.value[..]));
        engines.map(Engine::line_cache_bytes).max().unwrap_or(0) + partner
    }
}

impl<C: PairingCurve> fmt::Debug for PreparedG2<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("PreparedG2").field(&self.point).finish()
    }
}

/// The second argument of a pairing: a [`G2`], or a reference to a [`PreparedG2`].
#[derive(Clone, Copy)]
pub struct G2Operand<'a, C: PairingCurve> {
    pub(super) point: G2<C>,
    pub(super) lines: Option<&'a LineCache>,
    pub(super) partner: Option<&'a Partner<C>>,
}

impl<C: PairingCurve> fmt::Debug for G2Operand<'_, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("G2Operand").field(&self.point).finish()
    }
}

impl<C: PairingCurve> From<G2<C>> for G2Operand<'_, C> {
    fn from(point: G2<C>) -> Self {
        Self { point, lines: None, partner: None }
    }
}

impl<'a, C: PairingCurve> From<&'a PreparedG2<C>> for G2Operand<'a, C> {
    fn from(prepared: &'a PreparedG2<C>) -> Self {
        Self { point: prepared.point, lines: Some(&prepared.lines), partner: prepared.partner.as_deref() }
    }
}
