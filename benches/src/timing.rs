//! Best-of timing. The sides of a comparison take turns, because a shared machine drifts.

use pointgate_core::Validator;
use std::time::{Duration, Instant};

/// One side: runs once, and returns its seconds per item.
pub type Side<'a> = Box<dyn FnMut() -> f64 + 'a>;

pub fn timed<'a>(items: usize, mut work: impl FnMut() + 'a) -> Side<'a> {
    Box::new(move || {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() / items as f64
    })
}

/// Validation of packed points, which must name exactly `forged`.
pub fn validating<'a>(validator: Validator, packed: &'a [u8], forged: &'a [usize]) -> Side<'a> {
    let count = packed.len() / validator.width().expect("good options");
    timed(count, move || {
        let report = validator.validate_packed(packed).expect("good options");
        assert!(report.invalid.iter().map(|invalid| &invalid.index).eq(forged), "wrong verdicts from {validator:?}");
    })
}

/// Each side's best over `rounds` turns. A turn repeats a quick side, so that it is measured warm.
pub fn best<const N: usize>(rounds: usize, sides: [Side<'_>; N]) -> [f64; N] {
    best_of_list(rounds, sides.into()).try_into().expect("one time for each side")
}

pub fn best_of_list(rounds: usize, mut sides: Vec<Side<'_>>) -> Vec<f64> {
    const TURN: Duration = Duration::from_millis(30);
    let mut best = vec![f64::INFINITY; sides.len()];
    for _ in 0..rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            let start = Instant::now();
            *best = best.min(side());
            while start.elapsed() < TURN {
                *best = best.min(side());
            }
        }
    }
    best
}
