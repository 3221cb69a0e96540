//! Owned batches of points, with one entry for each input.

use super::point::Point;
use crate::Reason;
use crate::encoding::Status;
use crate::points::OnCurveList;
use std::fmt;
use std::marker::PhantomData;

/// Decoded points whose membership is still open. [`Verification::members`](super::Verification::members) settles it.
pub struct OnCurve<P> {
    pub(super) list: OnCurveList,
    pub(super) group: PhantomData<P>,
}

impl<P: Point> OnCurve<P> {
    /// For each input: why it is no point of the curve, if it is none.
    pub fn faults(&self) -> impl ExactSizeIterator<Item = Option<Reason>> {
        self.list.status.iter().map(|status| match status {
            Status::Invalid(reason) => Some(*reason),
            Status::OnCurve | Status::Identity => None,
        })
    }

    /// The subgroup test that the points will get.
    pub fn method(&self) -> crate::Method {
        self.list.strategy.method()
    }
}

impl<P> fmt::Debug for OnCurve<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OnCurve").field("count", &self.list.status.len()).finish_non_exhaustive()
    }
}

/// For each input: a member of the subgroup, or the reason why there is none.
#[derive(Clone, Debug)]
pub struct Members<P>(pub(super) Vec<Result<P, Reason>>);

impl<P: Point> Members<P> {
    /// The number of inputs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there were no inputs.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The point of input `index`.
    ///
    /// # Errors
    /// The reason why that input is no member.
    ///
    /// # Panics
    /// Past the end, as a slice does.
    pub fn at(&self, index: usize) -> Result<P, Reason> {
        self.0[index]
    }

    /// [`at`](Self::at) for each input in turn.
    pub fn as_slice(&self) -> &[Result<P, Reason>] {
        &self.0
    }
}
