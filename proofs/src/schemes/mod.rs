//! The registry: every scheme of `/v1/verify`, each described once.
//!
//! A `Scheme` states its fields, options, results, cost and example. The service, `pointgate verify` and the bindings
//! know none by name: they take its [`Description`] from [`ALL`], fill a [`Request`](crate::request::Request),
//! [`configure`](Description::configure) it and [`verify`](Configured::verify) its items.
//!
//! This module is for pointgate's own crates, and may change in any release. Programs call the methods of
//! [`Verifier`](crate::Verifier).

pub mod anytrust;
mod configured;
mod description;
pub mod ecdsa;
pub mod eigenlayer;
pub mod groth16;
mod key;
pub mod kzg;
pub mod plonk;
pub mod risc0;
mod scheme;
pub mod signatures;
pub mod snark_item;
pub mod snark_key;
pub mod sp1;
pub mod transactions;
pub mod zkvm;

pub use configured::{Computed, Configured, verify_sorted_out};
pub use description::{ALLOW, Description, IDENTIFY, KEY_NAME, SOUNDNESS_BITS};
pub use key::{Held, InlineKey, KeyKind, KeySource, Prepared, PreparedKey, Progress};
pub use scheme::Context;

use crate::{Error, request::Field};
use std::sync::LazyLock;

/// Every scheme.
pub static ALL: LazyLock<Vec<Description>> = LazyLock::new(|| {
    vec![
        Description::of::<transactions::Transactions>(),
        Description::of::<ecdsa::Ecdsa>(),
        Description::of::<kzg::blob_transactions::BlobTransactions>(),
        Description::of::<kzg::blobs::Blobs>(),
        Description::of::<kzg::blob_commitments::BlobCommitments>(),
        Description::of::<kzg::cells::Cells>(),
        Description::of::<kzg::openings::Openings>(),
        Description::of::<signatures::Signatures>(),
        Description::of::<eigenlayer::EigenLayer>(),
        Description::of::<anytrust::AnyTrust>(),
        Description::of::<groth16::Groth16>(),
        Description::of::<plonk::Plonk>(),
        Description::of::<sp1::Sp1>(),
        Description::of::<risc0::Risc0>(),
    ]
});

/// What `NAME.options.json` may hold: the pinnable options of every scheme.
pub static PINNABLE: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let mut fields: Vec<Field> = ALL.iter().flat_map(|scheme| &scheme.fields).copied().collect();
    fields.retain(|field| field.is_pinnable);
    fields.sort_by_key(|field| field.name);
    fields.dedup_by_key(|field| field.name);
    fields
});

/// The scheme of this name.
pub fn named(name: &str) -> Result<&'static Description, Error> {
    let found = ALL.iter().find(|scheme| pointgate_core::same_name(scheme.name, name));
    found.ok_or_else(|| Error::unknown_name("scheme", name, &Vec::from_iter(ALL.iter().map(|scheme| scheme.name))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::Presence;

    /// Protobuf sends no other field when it is empty, so the request would run without the key that was meant.
    #[test]
    fn a_key_that_may_be_left_out_is_explicit() {
        let runs_without_key = |scheme: &&'static Description| {
            scheme.key.is_some() && scheme.configure(scheme.draft().finish().options(), &Context::default()).is_ok()
        };
        let schemes = Vec::from_iter(ALL.iter().filter(runs_without_key));
        assert_eq!(Vec::from_iter(schemes.iter().map(|scheme| scheme.name)), ["signatures", "sp1", "risc0"]);
        for scheme in schemes {
            for name in [scheme.key.unwrap().field.name, KEY_NAME.name] {
                let field = scheme.fields.iter().find(|field| field.name == name).unwrap();
                assert_eq!(field.presence, Presence::Explicit, "{name} of {}", scheme.name);
            }
        }
    }
}
