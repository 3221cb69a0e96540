//! `/v1/verify/{scheme}` and the gRPC `Verifier`: all that the verifiers of proofs have in common.

use super::{
    BinaryBody, Context, GrpcMethod, Interface, Operation, VERIFIER_SERVICE,
    options::{IDENTIFY, SOUNDNESS_BITS},
};
use crate::{
    engine::{Findings, Outcome, Pool, Site},
    error::Result,
    grpc::encode::Framed,
    metrics::Metrics,
    request::{Field, Kind, Record, Value},
    rest::render,
};
use pointgate_core::{Backend, Curve, PairingChecker};
use pointgate_proofs::{Report, Verifier};
use pointgate_proto::v1::{InvalidItem, VerifyResponse, Warning};
use prometheus::IntCounter;
use std::{sync::Arc, time::Duration};

/// A verifier with its options. Requests whose values are equal are pooled into one call of [`verify`](Self::verify),
/// so equality has to cover every option that can change a verdict.
pub(super) trait Scheme: PartialEq + Send + Sync + Sized + 'static {
    /// The end of its path.
    const NAME: &str;
    /// Its method of `Verifier`. The method's request is called `<GRPC_METHOD>Request`, in OpenAPI too.
    const GRPC_METHOD: &str;
    const SUMMARY: &str;
    /// A [`Kind::Object`]. Its fields are all optional: an item that lacks one is invalid, and the request stands.
    const ITEM: &Kind;
    /// Numbered from 4, after `items`, `soundness_bits` and `identify`.
    const OPTIONS: &[Field] = &[];
    /// Whether a binary body is taken, as the first field of one item.
    const TAKES_BINARY_BODY: bool = false;
    /// Whether [`configure`](Self::configure) computes, as it does to prepare a key.
    const IS_SLOW_TO_CONFIGURE: bool = false;

    /// A JSON request that gets a verdict, for the OpenAPI document.
    fn example() -> serde_json::Value;

    fn configure(options: Record<'_>, context: &Context) -> Result<Self>;

    /// The curve under which its rejections are counted.
    fn curve(&self) -> Curve;

    /// An item's size, in the unit by which cost and working memory grow. The item may be malformed.
    fn weight(&self, _item: Record<'_>) -> usize {
        1
    }

    /// The estimated time on one core for items of this weight, if all are good.
    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration>;

    /// An allowance for what [`verify`](Self::verify) allocates for each unit of weight.
    fn memory_per_weight(&self) -> usize;

    /// Items with text that is not hex never get here.
    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report>;
}

/// What the engine asks of one call to the library.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) soundness_bits: u32,
    pub(super) identify: bool,
    pub(super) backend: Backend,
}

impl Call {
    pub(super) fn verifier(self) -> Verifier {
        Verifier::new().soundness_bits(self.soundness_bits).identify(self.identify).backend(self.backend)
    }
}

/// The estimated time to validate this many pairs and check their equations. Schemes state their costs in pairs, so
/// that these follow the curve and the back end.
pub(super) fn cost_of_pairs(pairs: usize, curve: Curve, backend: Backend) -> Result<Duration> {
    Ok(Duration::from_nanos(PairingChecker::new(curve).backend(backend).estimated_cost(pairs)?))
}

pub(super) fn interface<S: Scheme>() -> Interface {
    let items = Field::new("items", 1, Kind::List(S::ITEM), "The items. Each gets a verdict of its own.").required();
    Interface {
        route: format!("verify/{}", S::NAME),
        summary: S::SUMMARY,
        fields: [&[SOUNDNESS_BITS.numbered(2), IDENTIFY.numbered(3)], S::OPTIONS, &[items]].concat(),
        binary_body: S::TAKES_BINARY_BODY.then_some(BinaryBody::OneItem),
        grpc_service: VERIFIER_SERVICE,
        grpc_methods: vec![GrpcMethod::unary(S::GRPC_METHOD)],
        request_schema: format!("{}Request", S::GRPC_METHOD),
        answer_schema: "Verification",
        example: S::example(),
        configure: |options, context| {
            Ok(Arc::new(Verify { scheme: S::configure(options, context)?, backend: context.settings.backend }))
        },
        is_slow_to_configure: S::IS_SLOW_TO_CONFIGURE,
    }
}

#[derive(PartialEq)]
struct Verify<S> {
    scheme: S,
    backend: Backend,
}

impl<S: Scheme> Operation for Verify<S> {
    fn curve(&self) -> Curve {
        self.scheme.curve()
    }

    fn weight(&self, item: Value<'_>) -> usize {
        self.scheme.weight(item.record()).max(1)
    }

    fn cost(&self, weight: usize, _: u32) -> Result<Duration> {
        self.scheme.cost(weight, self.backend)
    }

    fn memory_per_weight(&self) -> usize {
        self.scheme.memory_per_weight() + size_of::<Value<'_>>() + size_of::<Record<'_>>()
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Findings> {
        let call = Call { soundness_bits: pool.soundness_bits, identify: pool.identify, backend: self.backend };
        let bad_hex = |item: Value<'_>| item.record().first_bad_hex().map(|field| Site::Field(field.into()));
        pool.check_those_in_hex(bad_hex, |items| {
            let records: Vec<_> = items.iter().map(|item| item.record()).collect();
            Ok(self.scheme.verify(&records, call)?.into())
        })
    }

    fn verdict_counter(&self, metrics: &Metrics, _: &Outcome) -> Option<IntCounter> {
        Some(metrics.proofs.with_label_values(&[S::NAME]))
    }

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        render::verification(outcome)
    }

    fn to_protobuf(&self, outcome: &Outcome, _: u64) -> Result<Vec<u8>> {
        let warnings = outcome.warnings().iter().map(|it| Warning { code: it.code.into(), detail: it.detail.clone() });
        let mut message = Framed::with_capacity(outcome.rendered_size());
        message.append(&VerifyResponse {
            valid: outcome.is_valid(),
            count: outcome.count as u64,
            invalid_count: outcome.invalid_count(),
            soundness_bits: outcome.soundness_bits,
            invalid: Vec::new(),
            warnings: warnings.collect(),
        })?;
        let entries = outcome.invalid().map(|(finding, _)| InvalidItem {
            index: finding.index.into(),
            reason: finding.reason.name().into(),
            field: finding.site.field().unwrap_or_default().into(),
        });
        message.append_list(entries, |invalid| VerifyResponse { invalid, ..Default::default() })?;
        message.finish()
    }
}
