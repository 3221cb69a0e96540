//! All that depends on the CPU, and with it all `unsafe` code and every `cfg` for a platform.

#[cfg(feature = "measure")]
pub(super) mod counting;
pub(super) mod kernels;
pub(super) mod portable;
#[cfg(x86_kernels)]
mod x86;

#[cfg(not(x86_kernels))]
pub(crate) use portable::prefetch;
#[cfg(x86_kernels)]
pub(crate) use x86::{prefetch, sha256_pair};

use super::circuit::OnCrossLane;
use super::{OnPrime, WordField};
use crate::Backend;
use num_bigint::BigUint;

/// Whether `ifma` and `avx512` run on a model of their instructions, as in unit tests built on a CPU without them.
pub(crate) const AVX512_IS_MODELLED: bool = cfg!(all(test, x86_kernels, not(host_ifma)));

#[cfg(not(x86_kernels))]
pub(crate) fn sha256_pair(_: &[[&[[u8; 64]]; 2]]) -> Option<[[u8; 32]; 2]> {
    None
}

/// The instructions of a back end, with the proof that this CPU has them.
#[derive(Clone, Copy)]
pub(crate) enum InstructionSet {
    Portable,
    #[cfg(feature = "measure")]
    Counting,
    #[cfg(x86_kernels)]
    Adx(x86::Adx),
    #[cfg(x86_kernels)]
    Avx2(x86::Avx2),
    #[cfg(x86_kernels)]
    Avx512(x86::Avx512),
}

impl InstructionSet {
    /// `None` if the CPU lacks them, and for `auto`.
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Portable => Some(Self::Portable),
            #[cfg(x86_kernels)]
            Backend::Adx => x86::Adx::detect().map(Self::Adx),
            #[cfg(x86_kernels)]
            Backend::Avx2 => x86::Avx2::detect().map(Self::Avx2),
            #[cfg(x86_kernels)]
            Backend::Ifma | Backend::Avx512 => x86::Avx512::detect(backend == Backend::Ifma).map(Self::Avx512),
            _ => None,
        }
    }

    /// The field of one lane, for a modulus of N words.
    pub fn word_field<const N: usize>(self, p: &BigUint) -> WordField<N> {
        let kernels = match self {
            Self::Portable => portable::kernels(p),
            #[cfg(feature = "measure")]
            Self::Counting => counting::kernels(p),
            #[cfg(x86_kernels)]
            Self::Adx(cpu) => cpu.kernels(p),
            #[cfg(x86_kernels)]
            Self::Avx2(cpu) => cpu.word_kernels(p),
            #[cfg(x86_kernels)]
            Self::Avx512(cpu) => cpu.word_kernels(p),
        };
        WordField::new(p, kernels)
    }

    /// Runs `work` on the field with the most lanes, for a modulus of N words or L limbs of 52 bits. AVX2 gets one lane.
    #[cfg_attr(not(feature = "research-curves"), allow(dead_code))]
    pub fn on_field<const N: usize, const L: usize, W: OnPrime>(self, p: &BigUint, work: W) -> W::Output {
        #[cfg(x86_kernels)]
        if const { !AVX512_IS_MODELLED || W::TESTS_THE_KERNELS }
            && let Self::Avx512(cpu) = self
        {
            return work.run(x86::Avx512Field::<N, L>::new(p, cpu));
        }
        work.run(self.word_field::<N>(p))
    }

    /// The same, for the shapes that are also compiled for the lanes of AVX2, with M limbs of 48 bits.
    pub fn on_common_field<const N: usize, const L: usize, const M: usize, W: OnPrime>(
        self,
        p: &BigUint,
        work: W,
    ) -> W::Output {
        #[cfg(x86_kernels)]
        if let Self::Avx2(cpu) = self
            && x86::Avx2Field::<N, M>::suits(p)
        {
            return work.run(x86::Avx2Field::<N, M>::new(p, cpu));
        }
        #[cfg(x86_kernels)]
        if let Self::Avx512(cpu) = self {
            return work.run(x86::Avx512Field::<N, L>::new(p, cpu));
        }
        work.run(self.word_field::<N>(p))
    }

    /// Whether [`on_common_field`](Self::on_common_field) finds lanes of AVX2 for `p`.
    #[cfg_attr(not(x86_kernels), allow(unused_variables))]
    pub fn avx2_has_lanes_for(p: &BigUint) -> bool {
        #[cfg(x86_kernels)]
        return x86::Avx2Field::<4, 6>::suits(p) || x86::Avx2Field::<6, 8>::suits(p);
        #[cfg(not(x86_kernels))]
        false
    }

    /// As [`on_field`](Self::on_field), for work that crosses lanes, if these instructions can do that.
    #[cfg_attr(not(x86_kernels), allow(unused_variables, clippy::extra_unused_type_parameters))]
    pub fn on_cross_lane<const N: usize, const L: usize, W: OnCrossLane>(
        self,
        p: &BigUint,
        work: W,
    ) -> Option<W::Output> {
        match self {
            #[cfg(x86_kernels)]
            Self::Avx512(cpu) if cpu.has_ifma() => Some(work.run(x86::Avx512Field::<N, L>::new(p, cpu))),
            _ => None,
        }
    }
}
