//! What the service can be asked to compute. Each operation is one file with an [`Interface`], which describes its
//! request, and an [`Operation`], which does the work. The engine and the transports know none of them by name.
//!
//! The schemes of the library's registry all share the one in [`verify`].

mod clear_cofactor;
mod context;
mod options;
mod pairing_check;
mod validate;
mod verify;

pub(crate) use context::Context;
pub(crate) use options::{IDENTIFY, SOUNDNESS_BITS, soundness_bits};

use crate::{
    engine::{Finding, Outcome, Pool},
    error::Result,
    metrics::Metrics,
    request::{Field, Record, Request, Value},
    settings::Settings,
};
use pointgate_core::{Curve, Report};
use pointgate_proofs::schemes::{self, Computed, Description, KeySource, PreparedKey};
use prometheus::IntCounter;
use std::{
    any::Any,
    sync::{Arc, LazyLock},
    time::Duration,
};

pub(crate) const VALIDATOR_SERVICE: &str = "pointgate.v1.Validator";
pub(crate) const VERIFIER_SERVICE: &str = "pointgate.v1.Verifier";

/// Every operation.
pub static ALL: LazyLock<Vec<Interface>> = LazyLock::new(|| {
    let of_points = [validate::interface(), pairing_check::interface(), clear_cofactor::interface()];
    of_points.into_iter().chain(schemes::ALL.iter().map(verify::interface)).collect()
});

/// How an operation is called.
pub struct Interface {
    /// Its REST path after `/v1/`, and its `route` in logs and metrics on both transports.
    pub route: String,
    pub summary: &'static str,
    /// The options, then the list of items.
    pub fields: Vec<Field>,
    pub binary_body: Option<BinaryBody>,
    pub(crate) grpc_service: &'static str,
    pub(crate) grpc_methods: Vec<GrpcMethod>,
    /// The names of the request and of the answer in the OpenAPI document.
    pub request_schema: String,
    pub answer_schema: &'static str,
    pub configure: Configure,
}

/// How a request's options become an operation.
pub enum Configure {
    Points { configure: OfPoints, example: serde_json::Value },
    Scheme(&'static Description),
}

pub struct OfPoints(fn(Record<'_>, &Context) -> Result<Arc<dyn Operation>>);

impl Interface {
    /// The key that a request gives, if any.
    pub(crate) fn key_source<'a>(&self, options: Record<'a>) -> Result<Option<KeySource<'a>>> {
        let Configure::Scheme(scheme) = self.configure else { return Ok(None) };
        Ok(scheme.key_source(options)?)
    }

    /// Checks a request's options, quickly. `key` is what their [`key_source`](Self::key_source) stands for.
    pub(crate) fn operation(
        &self,
        options: Record<'_>,
        key: Option<PreparedKey>,
        context: &Context,
    ) -> Result<Arc<dyn Operation>> {
        match &self.configure {
            Configure::Points { configure, .. } => configure.0(options, context),
            Configure::Scheme(scheme) => verify::configure(scheme, options, key, context),
        }
    }
}

/// What an `application/octet-stream` body is. Its options are in the query string.
#[derive(Clone, Copy)]
pub enum BinaryBody {
    /// The items back to back. Protobuf has them in the field `packed`, with this number.
    Packed { number: u32 },
    /// The first field of the only item.
    OneItem,
}

pub(crate) struct GrpcMethod {
    pub(crate) name: String,
    /// For a method that takes a stream of requests: its `route` in logs and metrics.
    pub(crate) stream_route: Option<String>,
    /// An option that calling this method turns off.
    pub(crate) unsets: Option<Field>,
}

impl GrpcMethod {
    fn unary(name: impl Into<String>) -> Self {
        Self { name: name.into(), stream_route: None, unsets: None }
    }
}

/// An operation with its options, less `soundness_bits` and `identify`. Requests whose operations are equal are pooled
/// into one call of [`run`](Self::run), so equality has to cover every option that can change a verdict.
pub(crate) trait Operation: DynEq + Send + Sync {
    /// The curve under which its rejections are counted.
    fn curve(&self) -> Curve;

    /// The width of an item in packed input.
    fn packed_width(&self) -> Option<usize> {
        None
    }

    /// The width of the point that the answer has for each valid item, if it has any.
    fn output_width(&self) -> Option<usize> {
        None
    }

    /// Refuses a request that is over a limit of this operation's own.
    fn check_limits(&self, _request: &Request, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// An item's size, at least 1, in the unit by which cost and working memory grow.
    fn weight(&self, _item: Value<'_>) -> usize {
        1
    }

    /// The estimated time on one core for items of this weight, if all are good.
    fn cost(&self, weight: usize, soundness_bits: u32) -> Result<Duration>;

    /// An allowance for what [`run`](Self::run) allocates for each unit of weight.
    fn memory_per_weight(&self) -> usize;

    /// And for what it allocates whatever the weight.
    fn memory_per_call(&self) -> usize {
        0
    }

    /// An allowance for an answer's `results`, held and rendered, for each unit of weight.
    fn result_memory_per_weight(&self) -> usize {
        0
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Report<Computed>>;

    /// A likely cause of the finding, for people, where [`run`](Self::run) gave none since it is dear to find.
    fn hint(&self, _item: Value<'_>, _finding: &Finding) -> Option<String> {
        None
    }

    /// The name of the scheme that it verifies, if any.
    fn scheme(&self) -> Option<&'static str> {
        None
    }

    /// The counter of items that got a verdict; `None` if the operation gives no verdicts.
    fn verdict_counter(&self, metrics: &Metrics, outcome: &Outcome) -> Option<IntCounter>;

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>>;

    /// `first_index` is that of the request's first item within its stream.
    fn to_protobuf(&self, outcome: &Outcome, first_index: u64) -> Result<Vec<u8>>;
}

/// Equality between values whose types may differ.
pub(crate) trait DynEq: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> DynEq for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Operation {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

#[cfg(test)]
mod tests;
