//! From a curve and a back end to field types: the one place that lists the compiled shapes.
//!
//! Code is generic over the limb count and the tower's degrees, never over the curve, so curves of one shape share
//! their machine code. `portable` and `adx` share it too, and so do `ifma` and `avx512`: they differ in a table of
//! kernels. `avx2` needs a copy of its own, so to keep builds short it has lanes only for four and six words.
//!
//! A curve that needs a shape behind the feature `research-curves` is behind it too, in `names.rs`.

use crate::curve::record::Pairing;
use crate::curve::{HalfField, Record};
pub(crate) use crate::field::OnPrime;
use crate::field::circuit::OnCrossLane;
use crate::field::{AVX512_IS_MODELLED, Extension, InstructionSet, Prime, Small};
use crate::{Backend, Curve, Error};
use num_bigint::BigUint;
use std::sync::OnceLock;

/// The fastest first.
const WITH_LANES: &[Backend] =
    if AVX512_IS_MODELLED { &[Backend::Avx2] } else { &[Backend::Ifma, Backend::Avx512, Backend::Avx2] };

/// A back end, with the proof that this CPU runs it.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    backend: Backend,
    instructions: InstructionSet,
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
    const PORTABLE: Self = Self { backend: Backend::Portable, instructions: InstructionSet::Portable };
    /// Not for a [`PerCurve`], which would take it for `portable`.
    #[cfg(feature = "measure")]
    pub const COUNTING: Self = Self { backend: Backend::Portable, instructions: InstructionSet::Counting };

    fn detect(backend: Backend) -> Option<Self> {
        if backend == Backend::Auto {
            let with_lanes = WITH_LANES.iter().copied();
            #[cfg(feature = "measure")]
            let with_lanes = with_lanes.filter(|backend| crate::measure::auto_may_choose(*backend));
            return with_lanes.filter_map(Self::detect).chain([Self::scalar()]).next();
        }
        InstructionSet::detect(backend).map(|instructions| Self { backend, instructions })
    }

    pub fn new(backend: Backend) -> Result<Self, Error> {
        Self::detect(backend).ok_or_else(|| {
            let available: Vec<_> = Backend::ALL.iter().filter(|other| Self::detect(**other).is_some()).collect();
            Error::not_among("backend", format_args!("this CPU cannot run the {backend} back end"), &available)
        })
    }

    /// For a loop over the back ends. `None`, said past the test harness's capture, if this CPU cannot run it. The model
    /// is slow, so there `ifma` stands for `avx512`, which differs only in kernels that the field's tests cover.
    #[cfg(test)]
    pub fn for_test(backend: Backend) -> Option<Self> {
        use std::io::Write;
        if AVX512_IS_MODELLED && backend == Backend::Avx512 {
            return None;
        }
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

    /// This back end, unless it is `avx2` and lacks lanes for one of the curve's fields.
    pub fn for_curve(self, record: &Record) -> Self {
        let has_common_tower = record.pairing.as_ref().is_none_or(|pairing| pairing.degree == 2);
        let lacks_lanes = || !has_common_tower || !InstructionSet::avx2_has_lanes_for(&record.p());
        if self.backend == Backend::Avx2 && lacks_lanes() { Self::scalar() } else { self }
    }

    /// The time of one multiplication of all lanes, in `adx` multiplications.
    pub fn multiplication_time(self) -> f64 {
        match self.backend {
            Backend::Ifma => 2.1,
            Backend::Avx2 => 2.1,
            Backend::Avx512 => 4.4,
            Backend::Portable => 1.6,
            _ => 1.0,
        }
    }
}

/// Work to do with a curve's tower, whatever its type. The base field is `twist.prime()`.
pub(crate) trait OnTower {
    type Output;
    fn run<H: HalfField>(self, twist: H::Twist) -> Self::Output;
}

impl Cpu {
    pub fn on_prime<W: OnPrime>(self, record: &Record, work: W) -> W::Output {
        self.on_modulus(&record.p(), work)
    }

    /// Each shape is a count of 64-bit words, a count of 52-bit limbs, which must have four bits to spare, and for `avx2`
    /// a count of 48-bit limbs. The field checks them again when it is made.
    pub fn on_modulus<W: OnPrime>(self, p: &BigUint, work: W) -> W::Output {
        match p.bits() {
            193..=256 => self.instructions.on_common_field::<4, 5, 6, W>(p, work),
            #[cfg(feature = "research-curves")]
            261..=320 => self.instructions.on_field::<5, 7, W>(p, work),
            321..=384 => self.instructions.on_common_field::<6, 8, 8, W>(p, work),
            #[cfg(feature = "research-curves")]
            385..=448 => self.instructions.on_field::<7, 9, W>(p, work),
            #[cfg(feature = "research-curves")]
            449..=512 => self.instructions.on_field::<8, 10, W>(p, work),
            #[cfg(feature = "research-curves")]
            521..=576 => self.instructions.on_field::<9, 12, W>(p, work),
            #[cfg(feature = "research-curves")]
            641..=704 => self.instructions.on_field::<11, 14, W>(p, work),
            bits => unreachable!("no record has a modulus of {bits} bits"),
        }
    }

    /// For work that is compiled only for moduli of four words.
    pub fn on_four_words<W: OnPrime>(self, record: &Record, work: W) -> W::Output {
        self.instructions.on_common_field::<4, 5, 6, W>(&record.p(), work)
    }

    /// On the integers mod r, which must have four words.
    pub fn on_scalars<W: OnPrime>(self, record: &Record, work: W) -> W::Output {
        self.instructions.on_common_field::<4, 5, 6, W>(&record.r(), work)
    }

    /// For the curves whose G2 lies over Fp2, on a back end that can cross lanes.
    pub fn on_cross_lane<W: OnCrossLane>(self, record: &Record, work: W) -> Option<W::Output> {
        let p = &record.p();
        match (p.bits(), record.pairing.as_ref()?.degree) {
            (193..=256, 2) => self.instructions.on_cross_lane::<4, 5, W>(p, work),
            (321..=384, 2) => self.instructions.on_cross_lane::<6, 8, W>(p, work),
            #[cfg(feature = "research-curves")]
            (385..=448, 2) => self.instructions.on_cross_lane::<7, 9, W>(p, work),
            _ => None,
        }
    }

    pub fn on_tower<W: OnTower>(self, record: &Record, pairing: &Pairing, work: W) -> W::Output {
        type Sextic<const D: usize, P> = Extension<Extension<P, D>, 3>;
        #[cfg(feature = "research-curves")]
        type Quadratic<const D: usize, P> = Extension<P, D>;
        let p = &record.p();
        let beta = Small::integer(pairing.non_residue);
        macro_rules! towers {
            ($($(#[$gate:meta])? $bits:pat => $on_field:ident<$($size:literal),+>: $half:ident<$degree:literal>;)*) => {
                match (p.bits(), pairing.degree) {
                    $($(#[$gate])? ($bits, $degree) => {
                        struct Extend<W>(W, Small);
                        impl<W: OnTower> OnPrime for Extend<W> {
                            type Output = W::Output;
                            fn run<P: Prime>(self, prime: P) -> W::Output {
                                self.0.run::<$half<$degree, P>>(Extension::new(prime, self.1))
                            }
                        }
                        self.instructions.$on_field::<$($size,)+ _>(p, Extend(work, beta))
                    })*
                    shape => unreachable!("no record has a tower of shape {shape:?}"),
                }
            };
        }
        towers! {
            193..=256 => on_common_field<4, 5, 6>: Sextic<2>;
            321..=384 => on_common_field<6, 8, 8>: Sextic<2>;
            #[cfg(feature = "research-curves")]
            385..=448 => on_field<7, 9>: Sextic<2>;
            #[cfg(feature = "research-curves")]
            641..=704 => on_field<11, 14>: Sextic<3>;
            #[cfg(feature = "research-curves")]
            449..=512 => on_field<8, 10>: Quadratic<5>;
            #[cfg(feature = "research-curves")]
            321..=384 => on_field<6, 8>: Quadratic<7>;
        }
    }
}

/// A value for each back end, made on first use.
pub(crate) struct PerBackend<T>([OnceLock<T>; Backend::ALL.len()]);

impl<T> PerBackend<T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; Backend::ALL.len()])
    }

    /// `make` must not use the thread pool, which could bring this thread back here.
    pub fn get(&self, cpu: Cpu, make: impl FnOnce() -> T) -> &T {
        self.0[cpu.backend as usize].get_or_init(make)
    }
}

/// A value for each curve and back end, made on first use and kept for the life of the process.
pub(crate) struct PerCurve<T>([PerBackend<T>; Curve::NAMES.len()]);

impl<T> PerCurve<T> {
    pub const fn new() -> Self {
        Self([const { PerBackend::new() }; Curve::NAMES.len()])
    }

    /// `make` must not use the thread pool, which could bring this thread back here.
    pub fn get(&self, curve: Curve, cpu: Cpu, make: impl FnOnce() -> T) -> &T {
        self.0[curve as usize].get(cpu, make)
    }
}
