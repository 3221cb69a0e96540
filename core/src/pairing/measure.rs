//! Bare pairings for the benchmarks: no decoding, no validation, no planning. Not part of the stable interface.

mod eager;

use super::ate::{Ate, PairState};
use super::final_power::FinalPower;
use crate::backend::{Cpu, OnTower};
use crate::curve::record::{Pairing, hexadecimal};
use crate::curve::{Affine, HalfField, Record};
use crate::field::{Extension, Field, InstructionSet, Small, WordField};
use crate::{Backend, Curve, Error, PairingAlgorithm, PairingChecker};
use eager::Eager;
use std::hint::black_box;

/// The pairing of a curve's generators, ready to be timed.
pub struct BarePairing {
    run: Box<dyn Fn() -> Vec<u64>>,
    lanes: usize,
}

/// A technique to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// None.
    AsBuilt,
    /// Lazy reduction: every product of the prime field is reduced at once.
    EagerReduction,
    /// Compressed squaring: the final exponentiation uses only Granger and Scott's.
    PlainSquaring,
}

impl BarePairing {
    /// One Miller loop or net, and one final exponentiation.
    ///
    /// # Errors
    /// If the curve does not offer the algorithm, or the CPU lacks the back end.
    pub fn new(curve: Curve, algorithm: PairingAlgorithm, backend: Backend) -> Result<Self, Error> {
        PairingChecker::new(curve).algorithm(algorithm).widths()?;
        let pairing = pairing_of(curve);
        Ok(Cpu::new(backend)?.on_tower(
            curve.record(),
            pairing,
            Build { curve, pairing, algorithm, may_compress: true },
        ))
    }

    /// On bn254-nogami with the `adx` back end. Its routines for whole elements of Fp2 are all lazy, so no variant
    /// gets them.
    ///
    /// # Errors
    /// If the CPU lacks that back end.
    pub fn nogami(variant: Variant) -> Result<Self, Error> {
        Backend::Adx.resolve()?;
        let curve = Curve::Bn254Nogami;
        let algorithm = PairingAlgorithm::Miller;
        let pairing = pairing_of(curve);
        let prime = adx_field(curve.record());
        let build = Build { curve, pairing, algorithm, may_compress: variant != Variant::PlainSquaring };
        let beta = Small::integer(pairing.non_residue);
        Ok(match variant {
            Variant::EagerReduction => build.run::<Extension<Extension<_, 2>, 3>>(Extension::new(Eager(prime), beta)),
            _ => build.run::<Extension<Extension<_, 2>, 3>>(Extension::new(prime, beta).unfused()),
        })
    }

    /// Computes the pairing in every lane. Returns the words of its coefficients, lowest first.
    pub fn run(&self) -> Vec<u64> {
        (self.run)()
    }

    /// The pairings that one [`run`](Self::run) computes.
    pub fn lanes(&self) -> usize {
        self.lanes
    }
}

fn pairing_of(curve: Curve) -> &'static Pairing {
    curve.record().pairing.as_ref().expect("the options were checked")
}

fn adx_field(record: &Record) -> WordField<4> {
    InstructionSet::detect(Backend::Adx).expect("the back end was checked").word_field(&record.p())
}

fn generator<F: Field>(field: &F, record: &Record, raw: &str) -> Affine<F> {
    let digits = 2 * record.coefficient_bytes();
    let numbers: Vec<_> = (0..2 * F::DEGREE).map(|i| hexadecimal(&raw[i * digits..][..digits])).collect();
    Affine { x: field.constant(&numbers[..F::DEGREE]), y: field.constant(&numbers[F::DEGREE..]) }
}

struct Build {
    curve: Curve,
    pairing: &'static Pairing,
    algorithm: PairingAlgorithm,
    may_compress: bool,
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
        let run = move || {
            let value =
                ate.miller_loop(self.algorithm, &mut [PairState::new(&ate, black_box(&p), black_box(&q), H::ALL)]);
            ate.export(&ate.final_power.raise(&ate.gt, &value), 1).concat()
        };
        BarePairing { run: Box::new(run), lanes: H::LANES }
    }
}
