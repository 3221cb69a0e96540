//! The counts in gnark's JSON that must agree.

use super::go_list;
use crate::json::{Object, Path, Value};
use crate::{Error, malformed};

pub(in crate::snark) const COMMITTED_LISTS: &str = "PublicAndCommitmentCommitted";
/// The names that gnark's versions have given to the second point of a commitment key.
pub(super) const SECOND_POINTS: [&str; 3] = ["GRootSigmaNeg", "GSigma", "GSigmaNeg"];

/// Refuses a Groth16 key unless each commitment has a point in `K`, after the constant's, and a key of just two points.
/// With a third, the pair that is examined might not be the one that a verifier uses.
pub fn require_whole_key(key: &Object, path: &Path<'_>) -> Result<(), Error> {
    let list = |name| go_list(key.get(name)).ok_or_else(|| malformed!("{path}.{name} is not an array"));
    let (commitments, entries) = (list(COMMITTED_LISTS)?.len(), list("CommitmentKeys")?);
    let has_one_for_all = key.has("CommitmentKey") && entries.is_empty();
    if entries.len() != commitments && !has_one_for_all {
        return Err(malformed!("{path} has {commitments} commitments, but not as many commitment keys"));
    }
    let bases = key.get("G1").and_then(Value::object).and_then(|points| points.get("K")?.array());
    if let Some(bases) = bases.map(<[Value]>::len).filter(|bases| *bases <= commitments) {
        return Err(malformed!("{path}.G1.K has {bases} points, but needs at least {}", commitments + 1));
    }
    let is_pair =
        |entry: &Object| SECOND_POINTS.iter().filter_map(|name| entry.get(name)).map(Value::is_gap).eq([false]);
    match entries.iter().position(|entry| !entry.object().is_some_and(is_pair)) {
        Some(index) => Err(malformed!("{path}.CommitmentKeys[{index}] needs just one of {}", SECOND_POINTS.join(", "))),
        None => Ok(()),
    }
}
