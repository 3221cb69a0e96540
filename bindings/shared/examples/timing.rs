//! The Rust side of `bindings/benchmark.py`: prints the least seconds that verifying a transaction took.

use pointgate_proofs::{Verifier, kzg::TransactionRules};
use std::{env, error::Error, fs, time::Duration, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, threads, calls] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: timing FILE THREADS CALLS".into());
    };
    let transactions = [fs::read(file)?];
    rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).use_current_thread().build_global()?;
    let mut best = Duration::MAX;
    for _ in 0..calls.parse::<u32>()? {
        let start = Instant::now();
        assert!(Verifier::new().blob_transactions(&transactions, TransactionRules::new())?.is_valid());
        best = best.min(start.elapsed());
    }
    println!("{}", best.as_secs_f64());
    Ok(())
}
