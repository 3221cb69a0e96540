//! What the public interface cannot show: the exponents, the degenerate squarings, and an engine that the planner
//! picks only for some sizes.

mod arithmetic;
mod spread;

use crate::Backend;
use crate::backend::Cpu;

/// Every back end that this CPU runs.
fn cpus() -> Vec<Cpu> {
    Backend::ALL[1..].iter().copied().filter_map(Cpu::for_test).collect()
}
