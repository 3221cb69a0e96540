//! `/v1/verify/{scheme}` and the gRPC `Verifier`: one operation for every scheme of the library's registry.

use super::{BinaryBody, Configure, Context, GrpcMethod, Interface, Operation, VERIFIER_SERVICE};
use crate::{
    engine::{Outcome, Pool},
    error::Result,
    grpc::encode::Framed,
    metrics::Metrics,
    request::{Datum, Member, Record, Value},
    rest::render,
};
use pointgate_core::{Backend, Curve, Report};
use pointgate_proofs::schemes::{self, Computed, Configured, Description, PreparedKey};
use pointgate_proto::v1::{InvalidItem, VerifyResponse, Warning};
use prometheus::IntCounter;
use std::{sync::Arc, time::Duration};

/// The number of `results` in `VerifyResponse`.
const RESULTS_NUMBER: u32 = 7;
/// What a field of a result takes beside its value: in memory, and as a name in JSON.
const BYTES_PER_RESULT_FIELD: usize = size_of::<Member<'_>>() + 48;

pub(super) fn interface(scheme: &'static Description) -> Interface {
    Interface {
        route: format!("verify/{}", scheme.name),
        summary: scheme.summary,
        fields: scheme.fields.clone(),
        binary_body: scheme.takes_binary_body.then_some(BinaryBody::OneItem),
        grpc_service: VERIFIER_SERVICE,
        grpc_methods: vec![
            GrpcMethod::unary(scheme.grpc_method()),
            GrpcMethod {
                stream_route: Some(format!("verify/{}-stream", scheme.name)),
                ..GrpcMethod::unary(scheme.grpc_method() + "Stream")
            },
        ],
        request_schema: format!("{}Request", scheme.grpc_method()),
        answer_schema: "Verification",
        configure: Configure::Scheme(scheme),
    }
}

/// `key` is what the scheme's [`key_source`](Description::key_source) stands for.
pub(super) fn configure(
    scheme: &'static Description,
    options: Record<'_>,
    key: Option<PreparedKey>,
    context: &Context,
) -> Result<Arc<dyn Operation>> {
    let configured = scheme.configure(options, &schemes::Context::new(context.kzg_setup, key))?;
    context.reserve_table(scheme);
    Ok(Arc::new(Verify { scheme, configured, backend: context.settings.backend }))
}

struct Verify {
    scheme: &'static Description,
    configured: Configured,
    backend: Backend,
}

impl PartialEq for Verify {
    fn eq(&self, other: &Self) -> bool {
        self.configured == other.configured
    }
}

impl Operation for Verify {
    fn curve(&self) -> Curve {
        self.configured.curve()
    }

    fn weight(&self, item: Value<'_>) -> usize {
        self.configured.weight(item.record())
    }

    fn cost(&self, weight: usize, _: u32) -> Result<Duration> {
        Ok(self.configured.cost(weight, self.backend)?)
    }

    fn memory_per_weight(&self) -> usize {
        self.configured.memory_per_weight() + self.result_memory_per_weight()
    }

    fn memory_per_call(&self) -> usize {
        self.scheme.call_bytes
    }

    /// A result is held as bytes, and rendered as hex.
    fn result_memory_per_weight(&self) -> usize {
        3 * self.scheme.result_bytes + self.scheme.result.len() * BYTES_PER_RESULT_FIELD
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Report<Computed>> {
        let items: Vec<_> = pool.items().map(Value::record).collect();
        Ok(self.configured.verify(&items, pool.options(self.backend))?)
    }

    fn scheme(&self) -> Option<&'static str> {
        Some(self.scheme.name)
    }

    fn verdict_counter(&self, metrics: &Metrics, _: &Outcome) -> Option<IntCounter> {
        Some(metrics.proofs.with_label_values(&[self.scheme.name]))
    }

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        render::verification(outcome)
    }

    fn to_protobuf(&self, outcome: &Outcome, _: u64) -> Result<Vec<u8>> {
        let warnings = outcome.warnings().map(|it| Warning { code: it.code.into(), detail: it.detail.clone() });
        let mut message = Framed::with_capacity(outcome.rendered_size());
        message.append(&VerifyResponse {
            valid: outcome.is_valid(),
            count: outcome.count as u64,
            invalid_count: outcome.invalid_count(),
            soundness_bits: outcome.soundness_bits,
            warnings: warnings.collect(),
            ..Default::default()
        })?;
        let entries = outcome.invalid().map(|(finding, hint)| InvalidItem {
            index: finding.index.into(),
            reason: finding.reason.name().into(),
            field: finding.site.field().unwrap_or_default().into(),
            hint: hint.unwrap_or_default().into(),
        });
        message.append_list(entries, |invalid| VerifyResponse { invalid, ..Default::default() })?;
        let results = outcome.results().map(|result| result.unwrap_or(&Datum::Absent));
        message.append_objects(RESULTS_NUMBER, self.scheme.result, results);
        message.finish()
    }
}
