//! Formulas over Fp2 whose independent steps run side by side, each in a lane of its own.
//!
//! Elsewhere a lane holds one of eight unrelated items. Here the lanes share one item, such as the six coefficients of
//! an element of Fp12, so values must cross between them. A formula is written once with a [`Builder`], as stages of
//! up to eight sums or up to eight products. The [`Circuit`] that results holds only lane indices and small factors.

use super::{MAX_LANES, Mask, Prime, Small};
use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

/// The most that the magnitudes of the factors in one coefficient of a sum may add up to.
pub(super) const MAX_SUM_WEIGHT: u32 = 256;
/// The most that 1 + |β| times the number of products in a lane may be.
pub(super) const MAX_PRODUCT_WEIGHT: u32 = 48;

/// A prime field that can run circuits over its quadratic extension.
pub(crate) trait CrossLane: Prime {
    fn fp2_lanes(&self, parts: &[Self::Elem; 2]) -> Fp2Lanes<Self::Elem>;
    /// Reads register 0 and the operands, and leaves the last stage in register 0. The others stay in their registers.
    fn run(&self, circuit: &Circuit, registers: &mut [Fp2Lanes<Self::Elem>], operands: &[Fp2Lanes<Self::Elem>]);
}

/// Work to do with such a field, whatever its type.
pub(crate) trait OnCrossLane {
    type Output;
    fn run<P: CrossLane>(self, prime: P) -> Self::Output;
}

/// An element of Fp2 in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Fp2Lanes<E> {
    /// The two coefficients, then their sum, not reduced, for Karatsuba's third product.
    pub(super) vectors: [E; 3],
}

impl<E> Fp2Lanes<E> {
    pub fn parts(&self) -> &[E; 2] {
        self.vectors.first_chunk().expect("two of three")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Register(usize),
    Operand(usize),
}

/// One element of Fp2 in a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wire {
    pub place: Place,
    pub lane: usize,
}

impl Wire {
    /// The first N lanes of `place`.
    pub fn lanes_of<const N: usize>(place: Place) -> [Self; N] {
        from_fn(|lane| Self { place, lane })
    }
}

/// Small multiples of wires, added up.
#[derive(Clone, Default)]
pub(crate) struct Sum(Vec<(Small, Wire)>);

/// Products of two wires, added up.
#[derive(Clone, Default)]
pub(crate) struct Products(Vec<[Wire; 2]>);

impl From<Wire> for Sum {
    fn from(wire: Wire) -> Self {
        wire * 1
    }
}

impl Mul<Small> for Wire {
    type Output = Sum;

    fn mul(self, factor: Small) -> Sum {
        Sum(vec![(factor, self)])
    }
}

impl Mul<i32> for Wire {
    type Output = Sum;

    fn mul(self, factor: i32) -> Sum {
        self * Small::integer(factor)
    }
}

impl Mul<i32> for Sum {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self(self.0.into_iter().map(|(own, wire)| (own.times(factor), wire)).collect())
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self([self.0, other.into().0].concat())
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + other.into() * -1
    }
}

impl<T: Into<Sum>> Add<T> for Wire {
    type Output = Sum;

    fn add(self, other: T) -> Sum {
        Sum::from(self) + other
    }
}

impl<T: Into<Sum>> Sub<T> for Wire {
    type Output = Sum;

    fn sub(self, other: T) -> Sum {
        Sum::from(self) - other
    }
}

impl Mul for Wire {
    type Output = Products;

    fn mul(self, other: Self) -> Products {
        Products(vec![[self, other]])
    }
}

impl FromIterator<Products> for Products {
    fn from_iter<I: IntoIterator<Item = Self>>(terms: I) -> Self {
        Self(terms.into_iter().flat_map(|term| term.0).collect())
    }
}

/// An integer for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct PerLane(pub [i64; MAX_LANES]);

/// Gives lane i `factors[i]` times lane `lanes[i]` of one coefficient of `place`.
pub(super) struct Multiple {
    pub place: Place,
    pub part: usize,
    pub lanes: PerLane,
    pub factors: PerLane,
}

/// Gives lane i of `present` lane `lanes[i]` of the sixteen in `places`, and the other lanes zero.
pub(super) struct Selection {
    pub places: [Place; 2],
    pub lanes: PerLane,
    pub present: Mask,
}

pub(super) enum Stage {
    /// The terms of each coefficient.
    Sums([Vec<Multiple>; 2]),
    /// The two factors of each term.
    Products(Vec<[Selection; 2]>),
}

/// Stages within [`MAX_SUM_WEIGHT`] and [`MAX_PRODUCT_WEIGHT`]. Stage i writes register i + 1, and the last writes 0.
pub(crate) struct Circuit {
    /// u², which is not zero.
    pub(super) beta: i32,
    pub(super) stages: Vec<Stage>,
}

impl Circuit {
    pub fn registers(&self) -> usize {
        self.stages.len()
    }
}

/// Writes a circuit. Its methods panic on a formula that the kernels cannot run, whatever the data.
pub(crate) struct Builder {
    circuit: Circuit,
    width: usize,
}

impl Builder {
    /// For u² = `beta`. The formula uses `width` lanes, and is repeated on each further group of so many.
    pub fn new(beta: i32, width: usize) -> Self {
        assert!(beta != 0 && MAX_LANES.is_multiple_of(width));
        Self { circuit: Circuit { beta, stages: Vec::new() }, width }
    }

    pub fn finish(self) -> Circuit {
        self.circuit
    }

    pub fn sums<const N: usize>(&mut self, sums: [Sum; N]) -> [Wire; N] {
        self.push(Stage::Sums([0, 1].map(|part| self.multiples(&sums, part))))
    }

    /// The k-th terms of all lanes must take their left factors from at most two places, and so their right ones.
    pub fn products<const N: usize>(&mut self, products: [Products; N]) -> [Wire; N] {
        let terms = products.iter().map(|lane| lane.0.len()).max().unwrap_or(0);
        assert!((1 + self.circuit.beta.unsigned_abs()) * terms as u32 <= MAX_PRODUCT_WEIGHT, "too many products");
        let factors = |term: usize, side: usize| products.each_ref().map(|lane| Some(lane.0.get(term)?[side]));
        let term = |term: usize| [0, 1].map(|side| self.selection(&factors(term, side)));
        self.push(Stage::Products((0..terms).map(term).collect()))
    }

    fn push<const N: usize>(&mut self, stage: Stage) -> [Wire; N] {
        assert!(N <= self.width);
        self.circuit.stages.push(stage);
        Wire::lanes_of(Place::Register(self.circuit.stages.len()))
    }

    /// The first lane of each repetition of the formula.
    fn offsets(&self) -> impl Iterator<Item = usize> {
        (0..MAX_LANES).step_by(self.width)
    }

    /// One coefficient of the sums. Each term of a lane joins the first multiple of its source that has room for it.
    fn multiples(&self, sums: &[Sum], part: usize) -> Vec<Multiple> {
        let mut multiples: Vec<Multiple> = Vec::new();
        for (lane, sum) in sums.iter().enumerate() {
            // (c + du)(a₀ + a₁u) = (ca₀ + βda₁) + (ca₁ + da₀)u.
            let crossing = if part == 0 { self.circuit.beta } else { 1 };
            let terms = sum.0.iter().flat_map(|&(factor, wire)| {
                [(wire, part, factor.constant), (wire, 1 - part, crossing * factor.linear)]
            });
            assert!(terms.clone().map(|term| term.2.unsigned_abs()).sum::<u32>() <= MAX_SUM_WEIGHT, "too large a sum");
            for (wire, part, factor) in terms.filter(|term| term.2 != 0) {
                let has_room = |multiple: &Multiple| {
                    let is_free = multiple.factors.0[lane] == 0 || multiple.lanes.0[lane] == wire.lane as i64;
                    multiple.place == wire.place && multiple.part == part && is_free
                };
                let index = multiples.iter().position(has_room).unwrap_or_else(|| {
                    let blank = PerLane::default();
                    multiples.push(Multiple { place: wire.place, part, lanes: blank, factors: blank });
                    multiples.len() - 1
                });
                for offset in self.offsets() {
                    multiples[index].lanes.0[offset + lane] = (offset + wire.lane) as i64;
                    multiples[index].factors.0[offset + lane] += i64::from(factor);
                }
            }
        }
        multiples
    }

    fn selection(&self, wires: &[Option<Wire>]) -> Selection {
        let mut places = wires.iter().flatten().map(|wire| wire.place);
        let first = places.next().expect("some lane has this term");
        let second = places.find(|place| *place != first).unwrap_or(first);
        let mut selection = Selection { places: [first, second], lanes: PerLane::default(), present: 0 };
        for (lane, wire) in wires.iter().enumerate() {
            let Some(wire) = wire else { continue };
            let half = selection.places.iter().position(|place| *place == wire.place).expect("at most two places");
            for offset in self.offsets() {
                selection.lanes.0[offset + lane] = (MAX_LANES * half + offset + wire.lane) as i64;
                selection.present |= 1 << (offset + lane);
            }
        }
        selection
    }
}
