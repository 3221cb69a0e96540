//! What the public interface cannot show: the exponents, the degenerate squarings, and an engine that the planner
//! picks only for some sizes.

mod arithmetic;
mod spread;
mod witness;

use crate::Backend;
use crate::backend::Cpu;
use crate::field::AVX512_IS_MODELLED;

/// Every back end that this CPU runs. Long powers are too slow for the model.
fn cpus() -> Vec<Cpu> {
    let is_real = |backend: &Backend| !AVX512_IS_MODELLED || *backend != Backend::Ifma;
    Backend::ALL[1..].iter().copied().filter(is_real).filter_map(Cpu::for_test).collect()
}
