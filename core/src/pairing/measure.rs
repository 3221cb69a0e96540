//! Bare pairings for the benchmarks: no decoding, no validation, no planning. Not part of the stable interface; they
//! panic on misuse.

mod eager;
mod earlier_nets;

pub use crate::field::Counts;
pub use earlier_nets::{NetVariant, Recurrence, multiplication_by_net};

use super::ate::{Ate, Fpk, PairState};
use super::final_power::FinalPower;
use crate::backend::{Cpu, OnTower};
use crate::curve::record::{Pairing, hexadecimal};
use crate::curve::{Affine, HalfField, Record};
use crate::field::{Extension, Field, InstructionSet, Integer, Small};
use crate::{Backend, Curve, Error, PairingAlgorithm, PairingChecker};
use ark_ff::BigInteger;
use eager::Eager;
use std::hint::black_box;

/// The pairing of a curve's generators, ready to be timed.
pub struct BarePairing {
    run: Box<dyn Fn(Part) -> Vec<u64>>,
    lanes: usize,
}

/// What to run, in every lane.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// One Miller loop or net.
    Loop,
    /// One final exponentiation.
    FinalPower,
    /// A product of so many pairings, which share their loop and their final exponentiation.
    Product(usize),
}

/// The rows of Table 3 in Aranha, Karabina, Longa, Gebotys and López. Each adds a technique to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Techniques {
    /// Lazy reduction within Fp2 only, and Granger and Scott's squaring.
    Basic,
    /// Karabina's squaring.
    CompressedSquaring,
    /// Lazy reduction in the whole tower, as the library runs.
    LazyReduction,
}

impl BarePairing {
    /// As the library computes it.
    ///
    /// # Errors
    /// If the curve does not offer the algorithm, or the CPU lacks the back end.
    pub fn new(curve: Curve, algorithm: PairingAlgorithm, backend: Backend) -> Result<Self, Error> {
        PairingChecker::new(curve).algorithm(algorithm).widths()?;
        Ok(Build::new(curve, algorithm).on(Cpu::new(backend)?))
    }

    /// On one lane, for [`counts`](Self::counts).
    pub fn counting(curve: Curve, algorithm: PairingAlgorithm) -> Self {
        Build::new(curve, algorithm).on(Cpu::COUNTING)
    }

    /// On one lane of bls12-381 or kss18-676, for one pair.
    pub fn by_net(curve: Curve, variant: NetVariant) -> Self {
        Build { net: Some(variant), ..Build::new(curve, PairingAlgorithm::EllipticNet) }.on(Cpu::scalar())
    }

    /// On one lane of bn254-nogami.
    pub fn nogami(techniques: Techniques) -> Self {
        let curve = Curve::Bn254Nogami;
        let build =
            Build { may_compress: techniques != Techniques::Basic, ..Build::new(curve, PairingAlgorithm::Miller) };
        if techniques == Techniques::LazyReduction {
            return build.on(Cpu::scalar());
        }
        let instructions = InstructionSet::detect(Backend::Adx).unwrap_or(InstructionSet::Portable);
        let beta = Small::integer(build.pairing.non_residue);
        let fp2 = Extension::<_, 2>::new(instructions.word_field::<4>(&curve.record().p()), beta);
        build.run::<Extension<_, 3>>(Eager(fp2))
    }

    /// For a timing.
    pub fn run(&self, part: Part) {
        black_box((self.run)(part));
    }

    /// The words of the pairing's coefficients, lowest first.
    pub fn value(&self) -> Vec<u64> {
        (self.run)(Part::Product(1))
    }

    /// Zero unless this pairing is [`counting`](Self::counting).
    pub fn counts(&self, part: Part) -> Counts {
        Counts::of(|| self.run(part))
    }

    /// The times that one [`run`](Self::run) does its part.
    pub fn lanes(&self) -> usize {
        self.lanes
    }
}

fn generator<F: Field>(field: &F, record: &Record, raw: &str) -> Affine<F> {
    let digits = 2 * record.coefficient_bytes();
    let numbers: Vec<_> = (0..2 * F::DEGREE).map(|i| hexadecimal(&raw[i * digits..][..digits])).collect();
    Affine { x: field.constant(&numbers[..F::DEGREE]), y: field.constant(&numbers[F::DEGREE..]) }
}

/// The Miller value of so many pairs.
type Loop<H> = Box<dyn Fn(&Ate<H>, usize) -> Fpk<H>>;

#[derive(Clone, Copy)]
struct Build {
    curve: Curve,
    pairing: &'static Pairing,
    algorithm: PairingAlgorithm,
    net: Option<NetVariant>,
    may_compress: bool,
}

impl Build {
    fn new(curve: Curve, algorithm: PairingAlgorithm) -> Self {
        let pairing = curve.record().pairing.as_ref().expect("the curve has a pairing");
        Self { curve, pairing, algorithm, net: None, may_compress: true }
    }

    fn on(self, cpu: Cpu) -> BarePairing {
        cpu.on_tower(self.curve.record(), self.pairing, self)
    }
}

impl OnTower for Build {
    type Output = BarePairing;

    fn run<H: HalfField>(self, twist: H::Twist) -> BarePairing {
        let record = self.curve.record();
        let mut ate = Ate::<H>::new(twist, self.curve, self.pairing);
        if !self.may_compress {
            ate.final_power = FinalPower::new(ate.formula.hard_part, &record.seed(), false);
        }
        let p = generator(&ate.g1.field, record, record.g1.generator);
        let q = generator(&ate.g2.field, record, self.pairing.g2.generator);
        // The constant condition keeps the earlier nets from being compiled for any other shape.
        let miller: Loop<H> = if const { H::LANES == 1 && H::TWIST_DEGREE == 6 && matches!(Integer::<H>::NUM_LIMBS, 6 | 11) }
            && let Some(variant) = self.net
        {
            earlier_nets::prepare(&ate, record, variant, p, q)
        } else {
            Box::new(move |ate, pairs| {
                let mut states = Vec::with_capacity(pairs);
                (0..pairs).for_each(|_| states.push(PairState::new(ate, &p, &q, H::ALL)));
                ate.miller_loop(self.algorithm, &mut states)
            })
        };
        let one_loop = miller(&ate, 1);
        let run = move |part| {
            let value = match part {
                Part::Loop => &miller(&ate, 1),
                Part::FinalPower => &ate.final_power.raise(&ate.gt, &one_loop),
                Part::Product(pairs) => {
                    return ate.export(&ate.final_power.raise(&ate.gt, &miller(&ate, pairs)), 1).remove(0);
                }
            };
            black_box(value);
            Vec::new()
        };
        BarePairing { run: Box::new(run), lanes: H::LANES }
    }
}
