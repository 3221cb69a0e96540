//! A scheme with its options, whatever its type.

use super::scheme::Scheme;
use crate::{
    Backend, Error, Invalid, Options, Reason, Report, Verifier,
    report::Fault,
    request::{Datum, Record},
};
use pointgate_core::Curve;
use std::{any::Any, time::Duration};

/// A scheme's result for one item: a [`Datum::Object`] of the fields in [`Description::result`](super::Description).
pub type Computed = Datum<'static>;

/// A scheme whose options have been checked. The items of requests whose values are equal may share a call.
pub struct Configured {
    scheme: Box<dyn AnyScheme>,
    verifier: Verifier,
}

impl Configured {
    pub(super) fn new(scheme: impl Scheme, verifier: Verifier) -> Self {
        Self { scheme: Box::new(scheme), verifier }
    }

    /// The curve under which its rejections are counted.
    pub fn curve(&self) -> Curve {
        self.scheme.curve()
    }

    /// An item's size, at least 1, in the unit by which cost and working memory grow. The item may be malformed.
    pub fn weight(&self, item: Record<'_>) -> usize {
        self.scheme.weight(item).max(1)
    }

    /// The estimated time on one core for items of this weight, if all are good.
    pub fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        self.scheme.cost(weight, backend)
    }

    /// An allowance for what [`verify`](Self::verify) allocates for each unit of weight.
    pub fn memory_per_weight(&self) -> usize {
        self.scheme.memory_per_weight() + 2 * (size_of::<Record<'_>>() + size_of::<Invalid>())
    }

    /// The verdicts on these items.
    pub fn verify(&self, items: &[Record<'_>], options: Options) -> Result<Report<Computed>, Error> {
        let in_hex = items.iter().map(|item| match item.first_bad_hex() {
            Some(field) => {
                Err(Fault::new(Reason::BadHex, field).hint("expected pairs of hex digits; base64 is not read"))
            }
            None => Ok(*item),
        });
        verify_sorted_out(in_hex, |items| self.scheme.verify(items, self.verifier.options(options)))
    }
}

impl PartialEq for Configured {
    fn eq(&self, other: &Self) -> bool {
        self.verifier == other.verifier && self.scheme.equals(&*other.scheme)
    }
}

/// Has `verify` decide the items that have no fault yet, and gives one report on them all.
///
/// # Panics
/// If the report of `verify` is about other items than it was given. An item that is missing would count as valid.
pub fn verify_sorted_out<T, R, E>(
    items: impl IntoIterator<Item = Result<T, Fault>>,
    verify: impl FnOnce(&[T]) -> Result<Report<R>, E>,
) -> Result<Report<R>, E> {
    let (mut kept, mut places, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for (index, item) in items.into_iter().enumerate() {
        match item {
            Ok(item) => {
                kept.push(item);
                places.push(index);
            }
            Err(fault) => faults.push(fault.of_item(index)),
        }
    }
    let mut report = verify(&kept)?;
    assert_eq!(report.count, kept.len(), "a report covers its input");
    if faults.is_empty() {
        return Ok(report);
    }
    report.count += faults.len();
    let of_invalid = report.invalid.iter_mut().map(|invalid| &mut invalid.index);
    let of_warnings = report.warnings.iter_mut().flat_map(|warning| &mut warning.items);
    of_invalid.chain(of_warnings).chain(&mut report.identities).for_each(|index| *index = places[*index]);
    if !report.results.is_empty() {
        let results = std::mem::replace(&mut report.results, (0..report.count).map(|_| None).collect());
        places.iter().zip(results).for_each(|(&place, result)| report.results[place] = result);
    }
    report.invalid.append(&mut faults);
    report.invalid.sort_by_key(|invalid| invalid.index);
    Ok(report)
}

/// The methods of [`Scheme`], without its type.
trait AnyScheme: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn curve(&self) -> Curve;
    fn weight(&self, item: Record<'_>) -> usize;
    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error>;
    fn memory_per_weight(&self) -> usize;
    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error>;
}

impl<S: Scheme> AnyScheme for S {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn curve(&self) -> Curve {
        Scheme::curve(self)
    }

    fn weight(&self, item: Record<'_>) -> usize {
        Scheme::weight(self, item)
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        Scheme::cost(self, weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        Scheme::memory_per_weight(self)
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        Scheme::verify(self, items, verifier)
    }
}
