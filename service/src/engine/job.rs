//! A request whose options have been checked: what it asks, what it costs, and how it is cut into chunks.

use super::findings::{Finding, RENDERED_ENTRY_BYTES, RENDERED_HEAD_BYTES, RENDERED_POINT_FRAME};
use crate::{
    error::Result,
    operations::{self, Context, IDENTIFY, Interface, Operation, SOUNDNESS_BITS},
    request::{Request, check_point_count},
    settings::Settings,
};
use pointgate_proofs::schemes::PreparedKey;
use std::{ops::Range, sync::Arc, time::Duration};

/// A request's options, checked.
#[derive(Clone)]
pub(crate) struct Options {
    pub(super) operation: Arc<dyn Operation>,
    /// Zero for an operation that decides nothing at random.
    pub(super) soundness_bits: u32,
    pub(super) identify: bool,
}

impl Options {
    /// `key` is what the request's key stands for.
    pub(crate) fn new(
        interface: &Interface,
        request: &Request,
        key: Option<PreparedKey>,
        context: &Context,
    ) -> Result<Self> {
        let given = request.options();
        let floor = context.settings.min_soundness_bits;
        Ok(Self {
            operation: interface.operation(given, key, context)?,
            soundness_bits: if given.declares(SOUNDNESS_BITS) { operations::soundness_bits(given, floor)? } else { 0 },
            identify: !given.declares(IDENTIFY) || given.flag(IDENTIFY),
        })
    }
}

pub(crate) struct Job {
    pub(crate) options: Options,
    pub(super) request: Request,
    /// The sum of the items' weights.
    pub(super) weight: usize,
    /// The greatest weight of one item, and at least 1.
    pub(super) heaviest_item: usize,
    /// The estimated time on one core, if every item is good.
    pub(crate) cost: Duration,
}

impl Job {
    pub(crate) fn new(options: Options, mut request: Request, settings: &Settings) -> Result<Self> {
        let operation = &options.operation;
        if let Some(width) = operation.packed_width() {
            request.unpack(width)?;
        }
        check_point_count(request.list_name(), request.count(), settings)?;
        operation.check_limits(&request, settings)?;
        let (weight, heaviest_item) = match operation.packed_width() {
            Some(_) => (request.count(), 1),
            None => request
                .items()
                .map(|item| operation.weight(item))
                .fold((0, 1), |(sum, heaviest), weight| (sum + weight, weight.max(heaviest))),
        };
        let cost = operation.cost(weight, options.soundness_bits)?;
        Ok(Self { options, request, weight, heaviest_item, cost })
    }

    pub(crate) fn count(&self) -> usize {
        self.request.count()
    }

    pub(super) fn operation(&self) -> &dyn Operation {
        &*self.options.operation
    }

    /// Whether the first invalid item settles the answer.
    pub(super) fn stops_early(&self) -> bool {
        !self.options.identify && self.operation().output_width().is_none()
    }

    /// The chunk that starts at item `start`, and its weight: the fewest items that weigh `weight`, or all the rest.
    pub(super) fn chunk(&self, start: usize, weight: usize) -> (Range<usize>, usize) {
        let count = self.count();
        if self.weight == count {
            let items = start..count.min(start + weight);
            return (items.clone(), items.len());
        }
        let mut end = start;
        let mut taken = 0;
        while end < count && taken < weight {
            taken += self.operation().weight(self.request.item(end));
            end += 1;
        }
        (start..end, taken)
    }

    /// The most that the findings and their rendering can take. An item is either invalid or has an output point.
    pub(super) fn answer_memory(&self) -> usize {
        let entry = if self.stops_early() { 0 } else { size_of::<Finding>() + RENDERED_ENTRY_BYTES };
        let output = self.operation().output_width().map_or(0, |width| 3 * width + RENDERED_POINT_FRAME);
        RENDERED_HEAD_BYTES + self.count() * (entry.max(output) + 16) + self.result_memory()
    }

    pub(super) fn result_memory(&self) -> usize {
        if self.options.identify { self.weight * self.operation().result_memory_per_weight() } else { 0 }
    }
}
