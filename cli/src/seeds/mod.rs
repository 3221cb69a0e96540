//! `pointgate seeds`: BLS12 curves that suit batch tests, after Koshelev, El Housni and Fotiadis, "Batch subgroup
//! membership testing on pairing-friendly curves". No verdict depends on this module.

mod bls12;
mod primes;
mod search;

use anyhow::{Result, ensure};
use bls12::Bls12;
use clap::{Args, Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use num_bigint::BigInt;
use primes::is_probable_prime;
use search::{Conditions, MAGNITUDES, Search};
use std::{
    io::{self, Write},
    process::ExitCode,
};

/// Factoring z − 1 takes seconds at this size.
const LONGEST_SEED_BITS: u64 = 88;
const PROGRESS: &str = "{spinner} {human_pos} of {human_len} candidates in {elapsed}";

#[derive(Subcommand)]
pub(crate) enum Seeds {
    /// Show a seed's cofactors, and the rounds that a batch needs after the prefilter
    Describe {
        /// Decimal, or hexadecimal after 0x
        #[arg(allow_hyphen_values = true, value_parser = parse_seed)]
        seed: i128,
    },
    /// Find seeds whose batches need one round, nearest first; exit 1 if there is none
    Search(SearchArguments),
}

#[derive(Args)]
pub(crate) struct SearchArguments {
    /// The power of 2 in the seed plus 1. The scalar field and the embedded curve's get one more
    #[arg(long, value_parser = value_parser!(u32).range(2..=60))]
    two_adicity: u32,

    /// Search outwards from this seed of 63 or 64 bits, among those of its sign
    #[arg(long, allow_hyphen_values = true, value_parser = parse_seed, default_value = "-0x8000000000000000")]
    near: i128,

    /// Stop after this many seeds
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    count: u32,

    /// The most signed binary digits that a seed may have
    #[arg(long)]
    max_weight: Option<u64>,

    /// Do not ask for a strong GT
    #[arg(long)]
    allow_weak_gt: bool,
}

fn parse_seed(text: &str) -> Result<i128> {
    let text = text.trim().to_ascii_lowercase();
    let seed: i128 = match text.split_once("0x") {
        Some((sign @ ("" | "-" | "+"), digits)) => i128::from_str_radix(&format!("{sign}{digits}"), 16)?,
        _ => text.parse()?,
    };
    ensure!(BigInt::from(seed).bits() <= LONGEST_SEED_BITS, "a seed has at most {LONGEST_SEED_BITS} bits");
    Ok(seed)
}

fn describe(seed: i128) -> Result<String> {
    ensure!(seed.rem_euclid(3) == 1, "{seed} gives no BLS12 curve: a seed is 1 mod 3");
    let curve = Bls12::new(seed.into());
    ensure!(is_probable_prime(&curve.r), "{seed} gives no BLS12 curve: r is not prime");
    ensure!(is_probable_prime(&curve.p), "{seed} gives no BLS12 curve: p is not prime");
    Ok(curve.to_string())
}

impl Seeds {
    pub(crate) fn run(self) -> Result<ExitCode> {
        match self {
            Self::Describe { seed } => crate::print(describe(seed)?.as_bytes()),
            Self::Search(arguments) => arguments.run(),
        }
    }
}

impl SearchArguments {
    fn run(self) -> Result<ExitCode> {
        let Self { two_adicity, near, count, max_weight, allow_weak_gt } = self;
        ensure!(MAGNITUDES.contains(&near.abs()), "--near takes a seed of 63 or 64 bits");
        let mut search = Search::new(Conditions { two_adicity, strong_gt: !allow_weak_gt, max_weight }, near);
        let bar = ProgressBar::new(search.total()).with_style(ProgressStyle::with_template(PROGRESS)?);
        let mut found = 0;
        while found < count
            && let Some(seeds) = search.next()
        {
            for seed in seeds.into_iter().take((count - found) as usize) {
                let text = describe(seed)? + "\n";
                match bar.suspend(|| io::stdout().write_all(text.as_bytes())) {
                    // A reader such as `head` has seen enough.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(ExitCode::SUCCESS),
                    written => written?,
                }
                found += 1;
            }
            bar.set_position(search.examined());
        }
        bar.finish_and_clear();
        crate::terminal::remark(format_args!(
            "{found} found among {} of the {} candidates",
            search.examined(),
            search.total()
        ));
        Ok(if found > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
