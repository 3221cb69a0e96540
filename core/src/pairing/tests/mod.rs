//! What the public interface cannot show: the exponents and the degenerate squarings.

mod arithmetic;

use crate::Backend;
use crate::backend::Cpu;

/// Every back end that this CPU runs.
fn cpus() -> Vec<Cpu> {
    Backend::ALL[1..].iter().copied().filter_map(Cpu::for_test).collect()
}
