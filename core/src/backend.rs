//! From a curve and a back end to field types: the one place that lists the compiled shapes.
//!
//! Code is generic over the limb count and the tower's degrees, never over the curve, so curves of one shape share
//! their machine code. `portable` and `adx` share it too, and so do `ifma` and `avx512`: they differ in a table of
//! kernels.

use crate::curve::record::Pairing;
use crate::curve::{HalfField, Record};
use crate::field::{Extension, Prime, Small, scalar::Scalar};
#[cfg(x86_kernels)]
use crate::field::{
    lanes::{Avx512, Lanes},
    scalar::Adx,
};
use crate::{Backend, Curve, Error};
use std::sync::OnceLock;

/// A back end, with the proof that this CPU runs it.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    backend: Backend,
    kernels: Kernels,
}

#[derive(Clone, Copy)]
enum Kernels {
    Portable,
    #[cfg(x86_kernels)]
    Adx(Adx),
    #[cfg(x86_kernels)]
    Lanes(Avx512),
}

impl Backend {
    /// The back end that this name means on this CPU, which is never `Auto`.
    ///
    /// # Errors
    /// If the CPU lacks its instructions.
    pub fn resolve(self) -> Result<Self, Error> {
        Cpu::new(self).map(|cpu| cpu.backend)
    }
}

impl Cpu {
    const PORTABLE: Self = Self { backend: Backend::Portable, kernels: Kernels::Portable };

    fn detect(backend: Backend) -> Option<Self> {
        let kernels = match backend {
            Backend::Auto => {
                return [Backend::Ifma, Backend::Avx512].into_iter().find_map(Self::detect).or(Some(Self::scalar()));
            }
            Backend::Portable => Kernels::Portable,
            #[cfg(x86_kernels)]
            Backend::Adx => Kernels::Adx(Adx::detect()?),
            #[cfg(x86_kernels)]
            Backend::Ifma | Backend::Avx512 => Kernels::Lanes(Avx512::detect(backend == Backend::Ifma)?),
            #[cfg(not(x86_kernels))]
            Backend::Adx | Backend::Ifma | Backend::Avx512 => return None,
        };
        Some(Self { backend, kernels })
    }

    pub fn new(backend: Backend) -> Result<Self, Error> {
        Self::detect(backend).ok_or_else(|| {
            let available: Vec<_> = Backend::ALL.iter().filter(|other| Self::detect(**other).is_some()).collect();
            Error::not_among("backend", format_args!("this CPU cannot run the {backend} back end"), &available)
        })
    }

    /// `None`, said past the test harness's capture, if this CPU cannot run it.
    #[cfg(test)]
    pub fn for_test(backend: Backend) -> Option<Self> {
        use std::io::Write;
        Self::new(backend).inspect_err(|error| writeln!(std::io::stderr(), "SKIPPED: {error}").unwrap()).ok()
    }

    /// The fastest back end with one lane.
    pub fn scalar() -> Self {
        Self::detect(Backend::Adx).unwrap_or(Self::PORTABLE)
    }

    /// This back end, unless it has lanes.
    pub fn one_lane(self) -> Self {
        if self.backend == Backend::Portable { self } else { Self::scalar() }
    }

    /// The time of one multiplication of all lanes, in `adx` multiplications.
    pub fn multiplication_time(self) -> f64 {
        match self.backend {
            Backend::Ifma => 2.0,
            Backend::Avx512 => 4.4,
            Backend::Portable => 1.6,
            _ => 1.0,
        }
    }
}

/// Work to do with a curve's base field, whatever its type.
pub(crate) trait OnPrime {
    type Output;
    fn run<P: Prime>(self, prime: P) -> Self::Output;
}

/// Work to do with a curve's tower, whatever its type. The base field is `twist.prime()`.
pub(crate) trait OnTower {
    type Output;
    fn run<H: HalfField>(self, twist: H::Twist) -> Self::Output;
}

/// Evaluates `$work` with `$prime` bound to the field of `$words` words and `$limbs` limbs.
macro_rules! with_field {
    ($cpu:expr, $p:expr, $words:literal, $limbs:literal, |$prime:ident| $work:expr) => {
        match $cpu.kernels {
            Kernels::Portable => {
                let $prime = Scalar::<$words>::portable($p);
                $work
            }
            #[cfg(x86_kernels)]
            Kernels::Adx(proof) => {
                let $prime = Scalar::<$words>::adx($p, proof);
                $work
            }
            #[cfg(x86_kernels)]
            Kernels::Lanes(proof) => {
                let $prime = Lanes::<$words, $limbs>::new($p, proof);
                $work
            }
        }
    };
}

impl Cpu {
    pub fn on_prime<W: OnPrime>(self, record: &Record, work: W) -> W::Output {
        let p = &record.p();
        match p.bits().div_ceil(64) {
            4 => with_field!(self, p, 4, 5, |prime| work.run(prime)),
            #[cfg(not(few_curves))]
            5 => with_field!(self, p, 5, 7, |prime| work.run(prime)),
            6 => with_field!(self, p, 6, 8, |prime| work.run(prime)),
            #[cfg(not(few_curves))]
            7 => with_field!(self, p, 7, 9, |prime| work.run(prime)),
            #[cfg(not(few_curves))]
            8 => with_field!(self, p, 8, 10, |prime| work.run(prime)),
            #[cfg(not(few_curves))]
            9 => with_field!(self, p, 9, 12, |prime| work.run(prime)),
            #[cfg(not(few_curves))]
            11 => with_field!(self, p, 11, 14, |prime| work.run(prime)),
            words => unreachable!("no record has a modulus of {words} words"),
        }
    }

    pub fn on_tower<W: OnTower>(self, record: &Record, pairing: &Pairing, work: W) -> W::Output {
        type Sextic<const D: usize, P> = Extension<Extension<P, D>, 3>;
        #[cfg(not(few_curves))]
        type Quadratic<const D: usize, P> = Extension<P, D>;
        let (p, beta) = (&record.p(), Small::integer(pairing.non_residue));
        macro_rules! towers {
            ($($(#[$gate:meta])? $words:literal, $limbs:literal: $half:ident<$degree:literal>;)*) => {
                match (p.bits().div_ceil(64), pairing.degree) {
                    $($(#[$gate])? ($words, $degree) => with_field!(self, p, $words, $limbs, |prime| {
                        fn run<P: Prime, W: OnTower>(work: W, prime: P, beta: Small) -> W::Output {
                            work.run::<$half<$degree, P>>(Extension::new(prime, beta))
                        }
                        run(work, prime, beta)
                    }),)*
                    shape => unreachable!("no record has a tower of shape {shape:?}"),
                }
            };
        }
        towers! {
            4, 5: Sextic<2>;
            6, 8: Sextic<2>;
            #[cfg(not(few_curves))]
            7, 9: Sextic<2>;
            #[cfg(not(few_curves))]
            11, 14: Sextic<3>;
            #[cfg(not(few_curves))]
            8, 10: Quadratic<5>;
            #[cfg(not(few_curves))]
            6, 8: Quadratic<7>;
        }
    }
}

/// A value for each curve and back end, made on first use and kept for the life of the process.
pub(crate) struct PerCurve<T>([[OnceLock<T>; Backend::ALL.len()]; Curve::ALL.len()]);

impl<T> PerCurve<T> {
    pub const fn new() -> Self {
        Self([const { [const { OnceLock::new() }; Backend::ALL.len()] }; Curve::ALL.len()])
    }

    /// `make` must not use the thread pool, which could bring this thread back here.
    pub fn get(&self, curve: Curve, cpu: Cpu, make: impl FnOnce() -> T) -> &T {
        self.0[curve as usize][cpu.backend as usize].get_or_init(make)
    }
}
