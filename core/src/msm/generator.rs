//! Many sums aG + bP, where G is the curve's generator: the arithmetic of ECDSA.
//!
//! Scalars are cut into signed windows, and each digit picks an entry of a table of multiples: G's is kept, and each
//! P's is made on the spot. The entries of one window are added in affine form, sharing their inversions with the
//! other sums. Horner's rule is then left one projective addition for each window.

use super::accumulator::Accumulator;
use super::bases::{Total, horner, stored_points};
use super::combination::Half;
use super::table::SumTable;
use super::windows::{Signed, digit};
use crate::backend::OnPrime;
use crate::coordinates::Coordinates;
use crate::curve::{Addition, Law, Record, Summable, Weierstrass};
use crate::field::Prime;
use std::mem::take;
use std::ops::Range;

const POINT_WIDTH: u32 = 5;
/// A multiple of the other, so that G's digits fall on windows of P.
const GENERATOR_WIDTH: u32 = 2 * POINT_WIDTH;
/// Room for 256 bits and a sign, or for two halves with theirs, in whole windows.
const SCALAR_BITS: u32 = 260;
/// More would leave the cache, and fewer would share their inversions worse.
const SUMS_AT_ONCE: usize = 64;

/// One scalar in two's complement, lowest word first. Where the curve has an automorphism τ, it is the two halves of
/// a + bτ.
pub(crate) type Scalar = [u64; 2 * Half::WORDS];

/// `of_generator`·G + `of_point`·`point`.
pub(crate) struct GeneratorSum<'a> {
    pub of_generator: Scalar,
    pub of_point: Scalar,
    pub point: &'a Coordinates,
}

/// A curve of prime order on one back end.
pub(crate) trait GeneratorSums: Send + Sync {
    /// On this thread.
    fn evaluate(&self, sums: &[GeneratorSum<'_>]) -> Vec<Total>;
}

/// Makes the [`GeneratorSums`] of a curve.
pub(crate) struct BuildGeneratorSums<'a> {
    pub record: &'a Record,
    pub generator: &'a Coordinates,
    /// The power of the curve's Ψ that is τ, if scalars come in halves.
    pub image_power: Option<usize>,
}

impl OnPrime for BuildGeneratorSums<'_> {
    type Output = Box<dyn GeneratorSums>;

    fn run<P: Prime>(self, prime: P) -> Self::Output {
        let curve = Weierstrass::base(prime, self.record);
        let mut sums = Sums { curve, image_power: self.image_power, generator_multiples: Vec::new() };
        let mut memory = Memory::new();
        sums.fill_multiples(&[self.generator], GENERATOR_WIDTH, &mut memory);
        sums.generator_multiples = memory.multiples;
        Box::new(sums)
    }
}

struct Sums<P: Prime> {
    curve: Weierstrass<P>,
    image_power: Option<usize>,
    generator_multiples: Vec<[P::Cell; 2]>,
}

/// What one set of sums hands on to the next. Fresh pages would cost a tenth of the time.
struct Memory<P: Prime> {
    multiples: Vec<[P::Cell; 2]>,
    window_sums: Vec<[P::Cell; 2]>,
    scratch: <Weierstrass<P> as Summable>::Scratch,
}

impl<P: Prime> Memory<P> {
    fn new() -> Self {
        Self { multiples: Vec::new(), window_sums: Vec::new(), scratch: Vec::new() }
    }
}

/// The largest digit of a window.
fn entries(width: u32) -> u32 {
    1 << (width - 1)
}

impl<P: Prime> Sums<P> {
    /// Each point's multiples from 1 to the largest digit, and then the images of them all.
    fn fill_multiples(&self, points: &[&Coordinates], width: u32, memory: &mut Memory<P>) {
        let curve = &self.curve;
        let firsts = (0..points.len() as u32).map(|point| point * entries(width));
        let count = points.len() * entries(width) as usize;
        let points = stored_points(curve, points, None);
        memory.multiples.resize(count << u32::from(self.image_power.is_some()), [P::BLANK; 2]);
        let (slots, scratch) = (take(&mut memory.multiples), take(&mut memory.scratch));
        let mut table = SumTable { group: curve, elements: &points, slots, scratch };
        let mut sums = Accumulator::for_distinct_slots(&mut table, count);
        let add = |slot, source| Addition { slot, source, negate: false };
        sums.add_elements(firsts.clone().zip(0..).map(|(first, point)| add(first, point)));
        // The order is a large prime, so nothing cancels.
        for known in (0..width - 1).map(|round| 1 << round) {
            let lower = firsts.clone().flat_map(|first| (first..first + known).map(move |slot| (first, slot)));
            sums.add_slots(
                lower.flat_map(|(first, slot)| [add(slot + known, slot), add(slot + known, first + known - 1)]),
            );
        }
        (memory.multiples, memory.scratch) = (table.slots, table.scratch);
        if let Some(power) = self.image_power {
            let (own, images) = memory.multiples.split_at_mut(count);
            for (own, images) in own.chunks(P::LANES).zip(images.chunks_mut(P::LANES)) {
                curve.store(&curve.endomorphism(&curve.gather(|lane| &own[lane]), power), images);
            }
        }
    }
}

/// Where the digits of one part of every scalar go: slot `sum`·`windows` + j weighs 2^(j·`POINT_WIDTH`).
struct Digits {
    windows: u32,
    words: Range<usize>,
    width: u32,
}

impl Digits {
    /// For `scalar` of sum number `sum`, whose table starts at `first_entry`.
    fn additions<'a>(
        &self,
        sum: u32,
        scalar: &'a Scalar,
        first_entry: u32,
    ) -> impl Iterator<Item = Addition> + use<'a> {
        let Self { windows, width, .. } = *self;
        let part = &scalar[self.words.clone()];
        (0..windows).step_by((width / POINT_WIDTH) as usize).filter_map(move |window| {
            let digit = digit(part, window * POINT_WIDTH, width);
            let source = first_entry + digit.unsigned_abs().checked_sub(1)?;
            Some(Addition { slot: sum * windows + window, source, negate: digit < 0 })
        })
    }
}

impl<P: Prime> GeneratorSums for Sums<P> {
    fn evaluate(&self, sums: &[GeneratorSum<'_>]) -> Vec<Total> {
        let mut memory = Memory::new();
        sums.chunks(SUMS_AT_ONCE).flat_map(|sums| self.totals(sums, &mut memory)).collect()
    }
}

impl<P: Prime> Sums<P> {
    fn totals(&self, sums: &[GeneratorSum<'_>], memory: &mut Memory<P>) -> Vec<Total> {
        let count = sums.len() as u32;
        let parts = if self.image_power.is_some() { 2 } else { 1 };
        let windows = SCALAR_BITS / parts / POINT_WIDTH;
        let words = 2 * Half::WORDS / parts as usize;
        let digits =
            |part: u32, width| Digits { windows, words: part as usize * words..(part as usize + 1) * words, width };

        self.fill_multiples(&Vec::from_iter(sums.iter().map(|sum| sum.point)), POINT_WIDTH, memory);
        memory.window_sums.resize((count * windows) as usize, [P::BLANK; 2]);
        let (slots, scratch) = (take(&mut memory.window_sums), take(&mut memory.scratch));
        let mut table = SumTable { group: &self.curve, elements: &memory.multiples, slots, scratch };
        let mut window_sums = Accumulator::for_distinct_slots(&mut table, (count * windows) as usize);
        for part in 0..parts {
            let digits = digits(part, POINT_WIDTH);
            let first_entry = |index| (part * count + index) * entries(POINT_WIDTH);
            let each = (0..).zip(sums);
            window_sums.add_elements(each.flat_map(|(i, sum)| digits.additions(i, &sum.of_point, first_entry(i))));
        }
        window_sums.table_mut().elements = &self.generator_multiples;
        for part in 0..parts {
            let digits = digits(part, GENERATOR_WIDTH);
            let first_entry = part * entries(GENERATOR_WIDTH);
            let each = (0..).zip(sums);
            window_sums.add_elements(each.flat_map(|(i, sum)| digits.additions(i, &sum.of_generator, first_entry)));
        }

        let signed = |slot| window_sums.sign(slot).map(|negate| Signed { slot, negate });
        let terms = Vec::from_iter((0..count * windows).map(signed));
        (memory.window_sums, memory.scratch) = (table.slots, table.scratch);
        horner(&self.curve, &memory.window_sums, &Vec::from_iter(terms.chunks(windows as usize)), POINT_WIDTH as usize)
    }
}
