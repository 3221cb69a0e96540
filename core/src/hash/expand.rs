//! `expand_message_xmd` with SHA-256: §5.3.1, and §5.3.3 for long tags.

use crate::Error;
use sha2::{Digest, Sha256};

const DIGEST_BYTES: usize = 32;
const BLOCK_BYTES: usize = 64;
/// The digests are numbered in one byte.
const MAX_LENGTH: usize = u8::MAX as usize * DIGEST_BYTES;

/// Stretches `message` to `length` uniform bytes: RFC 9380's `expand_message_xmd` with SHA-256.
///
/// `dst` is the domain separation tag. One of more than 255 bytes is hashed first, as the RFC prescribes.
///
/// # Errors
///
/// [`Error::BadOption`] if `dst` is empty, or if `length` is above 8,160.
///
/// ```
/// let bytes = pointgate_core::expand_message_xmd(b"abc", b"QUUX-V01-CS02-with-expander-SHA256-128", 32)?;
/// assert_eq!(bytes[..4], [0xd8, 0xcc, 0xab, 0x23]);
/// # Ok::<(), pointgate_core::Error>(())
/// ```
pub fn expand_message_xmd(message: &[u8], dst: &[u8], length: usize) -> Result<Vec<u8>, Error> {
    let expander = Expander::new(dst)?;
    if length > MAX_LENGTH {
        return Err(Error::bad_option("length", format!("length is {length}; at most {MAX_LENGTH} bytes can be made")));
    }
    let mut bytes = vec![0; length];
    expander.fill(message, &mut bytes);
    Ok(bytes)
}

/// What the expansions under one tag have in common.
pub(crate) struct Expander {
    /// The tag, then its length.
    tag: Vec<u8>,
    after_zero_block: Sha256,
}

impl Expander {
    pub fn new(dst: &[u8]) -> Result<Self, Error> {
        if dst.is_empty() {
            return Err(Error::bad_option("dst", "the domain separation tag is empty".to_owned()));
        }
        let mut tag = match u8::try_from(dst.len()) {
            Ok(_) => dst.to_vec(),
            Err(_) => Sha256::new_with_prefix(b"H2C-OVERSIZE-DST-").chain_update(dst).finalize().to_vec(),
        };
        tag.push(tag.len() as u8);
        Ok(Self { tag, after_zero_block: Sha256::new_with_prefix([0; BLOCK_BYTES]) })
    }

    pub fn fill(&self, message: &[u8], output: &mut [u8]) {
        assert!(output.len() <= MAX_LENGTH);
        let [high, low] = (output.len() as u16).to_be_bytes();
        let seed = self.after_zero_block.clone().chain_update(message).chain_update([high, low, 0]);
        let seed = seed.chain_update(&self.tag).finalize();
        let mut digest = [0; DIGEST_BYTES];
        for (part, counter) in output.chunks_mut(DIGEST_BYTES).zip(1..=u8::MAX) {
            digest.iter_mut().zip(&seed).for_each(|(byte, mask)| *byte ^= mask);
            digest = Sha256::new_with_prefix(digest).chain_update([counter]).chain_update(&self.tag).finalize().into();
            part.copy_from_slice(&digest[..part.len()]);
        }
    }
}
