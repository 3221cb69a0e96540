//! BLS signatures on BLS12-381.

use crate::call::{answer, exception, options};
use crate::input::{Bytes, Object, fields, list, slices};
use pointgate_proofs::signatures::{Signed, Suite};
use pyo3::prelude::*;
use std::fmt::Display;

struct Item {
    signature: Bytes,
    public_key: Option<Bytes>,
    public_keys: Vec<Bytes>,
    message: Option<Bytes>,
    messages: Vec<Bytes>,
}

impl Item {
    fn read(item: &Object<'_>, place: &dyn Display) -> PyResult<Self> {
        let [signature, public_key, public_keys, message, messages] =
            fields(item, place, ["signature", "public_key", "public_keys", "message", "messages"])?;
        Ok(Self {
            signature: signature.bytes()?,
            public_key: public_key.optional_bytes()?,
            public_keys: public_keys.byte_strings()?,
            message: message.optional_bytes()?,
            messages: messages.byte_strings()?,
        })
    }

    fn borrowed(&self) -> Signed<'_> {
        let mut signed = Signed::new(&self.signature);
        if let Some(public_key) = &self.public_key {
            signed = signed.public_key(public_key);
        }
        if !self.public_keys.is_empty() {
            signed = signed.public_keys(slices(&self.public_keys));
        }
        if let Some(message) = &self.message {
            signed = signed.message(message);
        }
        if !self.messages.is_empty() {
            signed = signed.messages(slices(&self.messages));
        }
        signed
    }
}

/// Verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
///
/// An item has `signature`; `public_key` or `public_keys`; and `message`, or `messages` with one for each key. `suite`
/// is `ethereum` by default; `min-pk` and `min-sig` need `dst`. Under a `dst` that does not say `POP`, several keys may
/// sign one message only with `assume_possession`: set it only if every signer is known to hold their key's secret.
#[pyfunction]
#[pyo3(signature = (items, *, suite=None, dst=None, assume_possession=false, soundness_bits=None, identify=true))]
pub(crate) fn verify_signatures<'py>(
    py: Python<'py>,
    items: Object<'py>,
    suite: Option<&str>,
    dst: Option<&str>,
    assume_possession: bool,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let suite = Suite::named(suite, dst).map_err(exception)?.assume_possession(assume_possession);
    let items = list(&items, "items", Item::read)?;
    let signed: Vec<_> = items.iter().map(Item::borrowed).collect();
    answer(py, || verifier.signatures(&signed, suite))
}
