//! What a scheme has to state, and the few helpers that most schemes use to do so.

use super::{Computed, Held, KeyKind, Prepared, PreparedKey};
use crate::{
    Backend, Error, Report, Verifier, kzg,
    request::{Draft, Field, Kind, Record},
};
use pointgate_core::{Curve, PairingChecker};
use std::{fmt::Display, time::Duration};

/// A verifier with its options. Requests whose values are equal are pooled into one call of [`verify`](Self::verify),
/// so equality has to cover every option that can change a verdict.
pub(super) trait Scheme: PartialEq + Send + Sync + Sized + 'static {
    /// The end of its REST path. The gRPC method and the bindings' functions are named after it.
    const NAME: &str;
    /// One sentence that starts with "Verifies" or the like, for every generated document.
    const SUMMARY: &str;
    /// A [`Kind::Object`]. No field is required: an item that lacks one is invalid, and the request stands.
    const ITEM: &Kind;
    /// Numbered from 4 to 14. Every scheme also has `soundness_bits`, `identify` and `allow`.
    const OPTIONS: &[Field] = &[];
    /// What it computes for a valid item. All schemes share one protobuf message, so a name has one number in all.
    const RESULT: &[Field] = &[];
    /// The most bytes in the values of results, for each unit of weight.
    const RESULT_BYTES: usize = 0;
    /// What a call allocates whatever its weight, if that is much.
    const CALL_BYTES: usize = 0;
    /// The size of a table that its first call makes, and the process keeps.
    const TABLE_BYTES: usize = 0;
    /// The kind of key that it takes. Its options then hold that kind's fields and [`KEY_NAME`](super::KEY_NAME).
    const KEY: Option<&KeyKind> = None;
    /// Whether a request may do without that key, because its items then bring keys of their own.
    const ITEMS_MAY_BRING_KEYS: bool = false;
    /// Whether its items gain by a [cache of their keys](crate::request::Request::set_key_cache).
    const CACHES_KEYS: bool = false;
    /// Whether REST takes a binary body, as the first field of one item.
    const TAKES_BINARY_BODY: bool = false;

    /// Fills a request that needs no other file, and is always the same. Its one item is valid, unless it is forged.
    fn example(request: &mut Draft, forge: bool) -> Result<(), Error>;

    /// Checks the options, which already hold a named key's pins. It must be quick: keys are prepared beforehand.
    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error>;

    /// The curve under which its rejections are counted.
    fn curve(&self) -> Curve;

    /// An item's size, in the unit by which cost and working memory grow. The item may be malformed.
    fn weight(&self, _item: Record<'_>) -> usize {
        1
    }

    /// The estimated time on one core for items of this weight, if all are good.
    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error>;

    /// An allowance for what [`verify`](Self::verify) allocates for each unit of weight.
    fn memory_per_weight(&self) -> usize;

    /// `verifier` has the waivers and the KZG setup. Items with text that is not hex never get here.
    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error>;
}

/// What the host of a request holds beside its options.
#[derive(Clone, Default)]
pub struct Context {
    /// The KZG setup, if not the built-in one. [`configure`](super::Description::configure) adds the waivers.
    pub verifier: Verifier,
    /// What the request's [`KeySource`](super::KeySource) stands for, or the key that a library's caller kept.
    pub key: Option<PreparedKey>,
}

impl Context {
    /// With this KZG setup, or else the built-in one.
    pub fn new(kzg_setup: Option<&'static kzg::Setup>, key: Option<PreparedKey>) -> Self {
        Self { verifier: kzg_setup.map_or(Verifier::new(), |setup| Verifier::new().kzg_setup(setup)), key }
    }

    /// The request's key, if it has one. It must be a `T`, and have no fault that was not waived.
    pub(super) fn key<T: Prepared>(&self) -> Result<Option<Held<T>>, Error> {
        let Some(key) = &self.key else { return Ok(None) };
        let held = key.downcast().ok_or_else(|| refusal(super::KEY_NAME, "that key is for another scheme"))?;
        key.admit(self.verifier.allowed).map(|_| Some(held))
    }
}

/// An option's value is refused.
pub(super) fn refusal(option: Field, cause: impl Display) -> Error {
    Error::bad_option(option.name, format!("{option}: {cause}"))
}

/// An option of 32 bytes.
pub(super) fn word(options: Record<'_>, option: Field) -> Result<Option<[u8; 32]>, Error> {
    options.get(option).bytes().map(TryInto::try_into).transpose().map_err(|_| refusal(option, "expected 32 bytes"))
}

/// The report of a scheme that computes nothing.
pub(super) fn no_results(report: Report) -> Report<Computed> {
    report.map_results(|()| Computed::Absent)
}

/// The estimated time to validate this many pairs and check their equations. Schemes state their costs in pairs, so
/// that these follow the curve and the back end.
pub(super) fn cost_of_pairs(pairs: usize, curve: Curve, backend: Backend) -> Result<Duration, Error> {
    Ok(Duration::from_nanos(PairingChecker::new(curve).backend(backend).estimated_cost(pairs)?))
}
