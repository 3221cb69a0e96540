//! What the public interface cannot show: the exponents, the degenerate squarings, and the inside of a batch.

mod arithmetic;
mod combination;
mod sift;

use crate::Backend;
use crate::backend::Cpu;
use std::io::Write;

/// Every back end that this CPU runs. The others are named past the test harness's capture.
fn cpus() -> Vec<Cpu> {
    let skip = |backend| writeln!(std::io::stderr(), "SKIPPED: this CPU cannot run the {backend} back end").unwrap();
    Backend::ALL[1..].iter().filter_map(|&backend| Cpu::new(backend).inspect_err(|_| skip(backend)).ok()).collect()
}
