//! BLS signatures and deposits. blst makes the signatures, and gives the expected verdicts on mutated ones.

mod anytrust;
mod deposits;
mod differential;
mod eigenlayer;
mod key_sets;
mod peer;
mod pitfalls;
mod public;
mod soundness;

use crate::support::reasons;
use peer::{Case, Peer};
use pointgate_proofs::{Reason, Report, Verifier};

/// What blst and the public vectors can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Valid,
    False,
    Malformed,
}

fn verdicts<R>(report: &Report<R>) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::Valid; report.count];
    for (index, reason) in reasons(report) {
        verdicts[index] = if reason == Reason::EquationFalse { Verdict::False } else { Verdict::Malformed };
    }
    verdicts
}

fn verify(verifier: Verifier, peer: Peer<'_>, cases: &[Case]) -> Report {
    verifier.signatures(&Vec::from_iter(cases.iter().map(Case::item)), peer.suite()).unwrap()
}
