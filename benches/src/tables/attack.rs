//! What forgeries, repeated points, threads and size cost, on BLS12-381 G1.

use crate::document::{Table, figure};
use crate::inputs::{LARGE, forged, members, vectors};
use crate::plot::Plot;
use crate::timing::{best, validating};
use anyhow::{Context, Result};
use clap::ValueEnum;
use pointgate_core::{Curve, Encoding, Group, Method, Validator};
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

const CURVE: Curve = Curve::Bls12_381;

fn validator() -> Validator {
    Validator::new(CURVE, Group::G1).encoding(Encoding::ZcashUncompressed)
}

/// A child process that validates the points on its standard input and prints one number.
#[derive(Clone, Copy, ValueEnum)]
pub enum Worker {
    /// The mean seconds a point, with one thread or two.
    OneThread,
    TwoThreads,
    /// The growth of peak memory, in MiB.
    Memory,
}

fn status_mebibytes(key: &str) -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(key)).context("a line of /proc/self/status")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

impl Worker {
    pub fn run(self) -> Result<()> {
        const RUNS: usize = 8;
        rayon::ThreadPoolBuilder::new()
            .num_threads(if matches!(self, Self::TwoThreads) { 2 } else { 1 })
            .build_global()?;
        let mut points = Vec::new();
        std::io::stdin().read_to_end(&mut points)?;
        let before = status_mebibytes("VmRSS:")?;
        let mut work = validating(validator(), &points, &[]);
        work();
        match self {
            Self::Memory => println!("{}", status_mebibytes("VmHWM:")? - before),
            _ => println!("{}", (0..RUNS).map(|_| work()).sum::<f64>() / RUNS as f64),
        }
        Ok(())
    }

    /// The mean result of `copies` that run at once.
    fn spawn(self, copies: usize, points: &[u8]) -> Result<f64> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["--worker", self.to_possible_value().context("a worker's name")?.get_name()]);
        command.args(env::args().filter(|argument| argument == "--avx2"));
        let children = (0..copies).map(|_| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn());
        let mut children = children.collect::<Result<Vec<_>, _>>()?;
        children
            .iter_mut()
            .try_for_each(|child| Ok::<_, anyhow::Error>(child.stdin.take().context("a pipe")?.write_all(points)?))?;
        let results = children
            .into_iter()
            .map(|child| Ok(String::from_utf8(child.wait_with_output()?.stdout)?.trim().parse::<f64>()?));
        Ok(results.sum::<Result<f64>>()? / copies as f64)
    }
}

pub fn measure(write: bool) -> Result<String> {
    let clean = members(CURVE, Group::G1, LARGE);
    let exact_sample = &clean[..2048 * 96];
    let mut table = Table::new("Work | Measured");

    // For each number of forgeries: its time, a clean batch's and that of exact tests.
    let sweep = [1, 4, 16, 64, 256, 1024, 4096, 8192, 16_384, 32_768, LARGE].map(|count| {
        let (points, places) = forged(&clean, count);
        let exact =
            validating(validator().method(Method::Endomorphism), if count <= 256 { exact_sample } else { &clean }, &[]);
        let sides = [validating(validator(), &points, &places), validating(validator(), &clean, &[]), exact];
        (count, best(if count <= 256 { 5 } else { 3 }, sides))
    });
    for (count, [time, clean, _]) in sweep.iter().filter(|(count, _)| [1, 64, 256, 1024, 4096].contains(count)) {
        table.row(format!("Name {count} of 65,536, against a clean batch | {}×", figure(time / clean)));
    }
    let against_exact = sweep.map(|(count, [time, _, exact])| (time / exact, count));
    let (worst, at) = against_exact.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("a sweep")?;
    table.row(format!("The worst number of forgeries ({at}), against exact tests of all | {}×", figure(worst)));

    let equal = clean[..96].repeat(LARGE);
    let opposite = [vectors(CURVE, Group::G1, "generator"), vectors(CURVE, Group::G1, "minus the generator")]
        .concat()
        .repeat(LARGE / 2);
    let [distinct, equal, opposite] =
        best(5, [&clean, &equal, &opposite].map(|points| validating(validator(), points, &[])));
    let [equal, opposite] = [equal, opposite].map(|time| figure(time / distinct));
    table.row(format!("All points equal; in ± pairs, against distinct points | {equal}×; {opposite}×"));

    let mut threads = f64::MAX;
    let mut processes = f64::MAX;
    for _ in 0..10 {
        threads = threads.min(Worker::TwoThreads.spawn(1, &clean)?);
        processes = processes.min(Worker::OneThread.spawn(2, &clean)? / 2.0);
    }
    table.row(format!("Two threads, against two processes at once | {:.0}%", 100.0 * processes / threads));
    let memory = Worker::Memory.spawn(1, &members(CURVE, Group::G1, 1 << 20))?;
    table.row(format!("Memory beyond the input, 2^20 points | {memory:.0} MiB"));

    if write {
        let line = |side: usize| {
            sweep.iter().map(|(count, times)| (*count as f64, times[side] * LARGE as f64 * 1e3)).collect()
        };
        let names = ["naming every forgery", "a clean batch", "exact tests of all points"];
        let series = names.iter().enumerate().map(|(side, name)| (name.to_string(), line(side))).collect();
        let title = "65,536 uncompressed BLS12-381 G1 points";
        Plot { file: "forgeries.svg", title, axes: ["forgeries", "milliseconds"], series }.write()?;
    }
    Ok(table.to_string())
}
