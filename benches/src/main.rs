//! Measures pointgate beside blst and arkworks, and prints or records the tables of the docs.

#[cfg(all(test, feature = "alloy"))]
mod alloy;
mod blst_batches;
mod blst_signatures;
mod composed;
mod document;
mod ecdsa_peers;
mod inputs;
mod kzg_peers;
#[cfg(feature = "mcl")]
mod mcl;
mod papers;
mod peers;
mod plot;
mod tables;
mod timing;

use anyhow::Result;
use clap::Parser;
use tables::{Section, Worker};

#[derive(Parser)]
struct Arguments {
    /// The sections to measure; all of them by default.
    sections: Vec<Section>,
    /// Rewrite these sections of the docs, and their plots.
    #[arg(long)]
    write: bool,
    /// Run as on a CPU without AVX-512.
    #[arg(long, conflicts_with = "write")]
    avx2: bool,
    /// Run one measurement that needs a process of its own.
    #[arg(long, hide = true)]
    worker: Option<Worker>,
}

fn main() -> Result<()> {
    let Arguments { sections, write, avx2, worker } = Arguments::parse();
    if avx2 {
        pointgate_core::measure::hide_avx512();
    }
    if let Some(worker) = worker {
        return worker.run();
    }
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let machine = document::machine()?;
    println!("{machine}");
    for section in if sections.is_empty() { <Section as clap::ValueEnum>::value_variants() } else { &sections } {
        let text = section.measure(write)?;
        println!("\n## {}\n\n{text}", section.name());
        if write {
            document::replace(&section.name(), &text)?;
            document::replace("machine", &machine)?;
        }
    }
    Ok(())
}
