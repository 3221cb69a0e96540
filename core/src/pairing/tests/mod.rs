//! What the public interface cannot show: the exponents, the degenerate squarings, and the inside of a batch.

mod arithmetic;
mod combination;
mod sift;

use crate::Backend;
use crate::backend::Cpu;

/// Every back end that this CPU runs.
fn cpus() -> Vec<Cpu> {
    Backend::ALL[1..].iter().copied().filter_map(Cpu::for_test).collect()
}
