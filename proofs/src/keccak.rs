//! Keccak-256 of many messages, which share the lanes of the permutation.

use keccak::{Backend, BackendClosure, Keccak, ParState1600, State1600};
use pointgate_core::Checkpoint;

pub(crate) type Digest = [u8; 32];

/// The bytes that one permutation absorbs.
const RATE: usize = 136;
const PERMUTATIONS_PER_CHECKPOINT: usize = 1024;

/// Messages that wait to be hashed, back to back.
#[derive(Default)]
pub(crate) struct Messages {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Messages {
    /// Adds the message that `write` appends.
    pub fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.ends.push(self.bytes.len());
    }

    pub fn digests(&self) -> Vec<Digest> {
        let mut digests = vec![Digest::default(); self.ends.len()];
        Keccak::new().with_backend(Sponges { messages: self, digests: &mut digests });
        digests
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.bytes[std::mem::replace(start, end)..end]))
    }
}

struct Sponges<'a> {
    messages: &'a Messages,
    digests: &'a mut [Digest],
}

/// Takes in the next block, and returns what is left: `None` once the padding is in.
fn absorb<'a>(state: &mut State1600, unread: &'a [u8]) -> Option<&'a [u8]> {
    let mut padded = [0; RATE];
    let split = unread.split_first_chunk();
    if split.is_none() {
        padded[..unread.len()].copy_from_slice(unread);
        padded[unread.len()] = 0x01;
        padded[RATE - 1] |= 0x80;
    }
    let block = split.map_or(&padded, |(block, _)| block);
    state.iter_mut().zip(block.as_chunks().0).for_each(|(word, bytes)| *word ^= u64::from_le_bytes(*bytes));
    split.map(|(_, rest)| rest)
}

impl BackendClosure for Sponges<'_> {
    /// A lane takes the next message as soon as it is free, so lengths may differ.
    fn call_once<B: Backend>(self) {
        let mut waiting = self.messages.iter().map(Some).zip(self.digests);
        let mut states = ParState1600::<B>::default();
        let mut lanes = Vec::from_iter(states.iter().map(|_| waiting.next()));
        for turn in 1usize.. {
            if turn.is_multiple_of(PERMUTATIONS_PER_CHECKPOINT) {
                Checkpoint::reach();
            }
            let (mut busy, mut last_busy) = (0, 0);
            for (place, lane) in lanes.iter_mut().enumerate() {
                let Some((unread, _)) = lane else { continue };
                *unread = unread.and_then(|unread| absorb(&mut states[place], unread));
                (busy, last_busy) = (busy + 1, place);
            }
            match busy {
                0 => return,
                1 => B::get_f1600()(&mut states[last_busy]),
                _ => B::get_par_f1600()(&mut states),
            }
            for (lane, state) in lanes.iter_mut().zip(states.iter_mut()) {
                let Some((None, digest)) = lane else { continue };
                digest.as_chunks_mut().0.iter_mut().zip(&*state).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
                *state = State1600::default();
                *lane = waiting.next();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Digest, Messages, RATE};
    use sha3::{Digest as _, Keccak256};

    #[test]
    fn any_mix_of_lengths_gets_the_digests_of_sha3() {
        let message = |length: usize| Vec::from_iter((0..length).map(|place| (place * 7 + length) as u8));
        let all = Vec::from_iter((0..=3 * RATE).map(|index| message(index * 151 % (3 * RATE + 1))));
        for count in (0..10).chain([all.len()]) {
            let mut messages = Messages::default();
            all[..count].iter().for_each(|message| messages.push(|bytes| bytes.extend(message)));
            let expected = Vec::from_iter(all[..count].iter().map(|message| Digest::from(Keccak256::digest(message))));
            assert_eq!(messages.digests(), expected);
        }
    }
}
