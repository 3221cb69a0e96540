//! SHA-256 of long messages, two at a time where the CPU gains by that.

use crate::field::sha256_pair;
use sha2::{Digest, Sha256};

const BLOCK_BYTES: usize = 64;

/// The SHA-256 of each message, which is a short head, a body and a short tail. Two neighbours with parts of the same
/// lengths may take little longer than one.
pub fn sha256_each(messages: &[[&[u8]; 3]]) -> Vec<[u8; 32]> {
    let alone = |parts: &[&[u8]; 3]| parts.iter().fold(Sha256::new(), Digest::chain_update).finalize().into();
    let digests =
        |neighbours: &[_]| together(neighbours).map_or_else(|| neighbours.iter().map(alone).collect(), Vec::from);
    messages.chunks(2).flat_map(digests).collect()
}

fn together(neighbours: &[[&[u8]; 3]]) -> Option<[[u8; 32]; 2]> {
    let &[one, other] = neighbours else { return None };
    if one.map(<[u8]>::len) != other.map(<[u8]>::len) {
        return None;
    }
    let [one, other] = [padded(one)?, padded(other)?];
    let runs = [[&one.0[..], &other.0], [one.1, other.1], [&one.2, &other.2]];
    sha256_pair(&runs.map(|run| run.map(|bytes| bytes.as_chunks().0)))
}

/// Three runs of whole blocks, of which the second is most of the body. `None` if the body is too short for that.
fn padded([head, body, tail]: [&[u8]; 3]) -> Option<(Vec<u8>, &[u8], Vec<u8>)> {
    let bits = 8 * (head.len() + body.len() + tail.len()) as u64;
    let (start, rest) = body.split_at_checked(head.len().next_multiple_of(BLOCK_BYTES) - head.len())?;
    let (middle, end) = rest.split_at(rest.len() - rest.len() % BLOCK_BYTES);
    let mut last = [end, tail, &[0x80]].concat();
    last.resize((last.len() + size_of::<u64>()).next_multiple_of(BLOCK_BYTES) - size_of::<u64>(), 0);
    last.extend(bits.to_be_bytes());
    Some(([head, start].concat(), middle, last))
}
