//! BLS signatures on BLS12-381.

use crate::call::{Failure, Options, Status, answer, in_pool, shared_options};
use crate::input::{Bytes, List, Text, each};
use crate::report::Report;
use pointgate_proofs::signatures;
use std::mem::MaybeUninit;

/// A signature or an aggregate, with either `public_key` or `public_keys`, and either `message` or `messages`.
#[repr(C)]
pub struct Signed {
    signature: Bytes,
    public_key: Bytes,
    public_keys: List,
    /// What every key signed. The empty message needs a pointer other than NULL.
    message: Bytes,
    /// What each key signed.
    messages: List,
}

impl Signed {
    fn read(&self) -> Result<signatures::Signed<'_>, Failure> {
        let mut item = signatures::Signed::new(self.signature.get("signature")?);
        if let Some(public_key) = self.public_key.optional("public_key")? {
            item = item.public_key(public_key);
        }
        if let Some(public_keys) = self.public_keys.optional("public_keys")? {
            item = item.public_keys(public_keys);
        }
        if let Some(message) = self.message.optional("message")? {
            item = item.message(message);
        }
        if let Some(messages) = self.messages.optional("messages")? {
            item = item.messages(messages);
        }
        Ok(item)
    }
}

/// A ciphersuite. NULL, or all zeros, is Ethereum's.
#[repr(C)]
pub struct Suite {
    /// "ethereum", "min-pk" or "min-sig".
    name: Text,
    /// The domain separation tag, which the last two need.
    dst: Text,
    /// Whether several keys may sign one message although the tag does not say `POP`. Set it only if you know that
    /// every signer holds the secret of their key.
    assume_possession: bool,
}

impl Suite {
    fn read(&self) -> Result<signatures::Suite<'_>, Failure> {
        let suite = signatures::Suite::named(self.name.optional("suite")?, self.dst.optional("dst")?)?;
        Ok(suite.assume_possession(self.assume_possession))
    }
}

/// Verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_signatures(
    items: *const Signed,
    count: usize,
    suite: Option<&Suite>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let suite = suite.map_or(Ok(signatures::Suite::ETHEREUM), Suite::read)?;
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Signed::read) }?;
        in_pool(|| verifier.signatures(&items, suite))
    })
}
