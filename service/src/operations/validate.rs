//! `/v1/validate`: whether points are canonically encoded, on the curve and in the subgroup.

use super::{
    BinaryBody, Configure, Context, GrpcMethod, Interface, OfPoints, Operation, VALIDATOR_SERVICE,
    options::{self, CURVE, ENCODING, ENCODING_NAME, GROUP, IDENTIFY, POINTS, REJECT_IDENTITY, SOUNDNESS_BITS},
};
use crate::{
    answer::Verdict,
    engine::{Finding, Outcome, Pool},
    error::Result,
    grpc::encode::{self, Framed},
    metrics::Metrics,
    request::{Field, Kind, REST_ONLY, Record, Value},
    rest::render,
};
use pointgate_core::{Curve, Group, Method, Report, Validator};
use pointgate_proofs::schemes::Computed;
use pointgate_proto::v1::ValidateResponse;
use prometheus::IntCounter;
use serde_json::json;
use std::{sync::Arc, time::Duration};

const METHOD_NAME: Kind = Kind::Name(|| Method::ALL.iter().map(|method| method.name()).collect());
const METHOD: Field = Field::new("method", 8, METHOD_NAME, "`auto` by default. The verdicts never depend on it.");
const OUTPUT_ENCODING: Field =
    Field::new("output_encoding", 10, ENCODING_NAME, "Asks for the valid points back, in this encoding.");
/// gRPC has the method `ValidateOnCurve` in its place.
const SUBGROUP: Field = Field::new(
    "subgroup",
    REST_ONLY,
    Kind::Flag { default: true },
    "False accepts every point of the curve, in the subgroup or not.",
);

pub(super) fn interface() -> Interface {
    Interface {
        route: "validate".into(),
        summary: "Validates points.",
        fields: vec![
            CURVE,
            GROUP,
            ENCODING,
            REJECT_IDENTITY,
            SOUNDNESS_BITS,
            METHOD,
            IDENTIFY,
            OUTPUT_ENCODING,
            SUBGROUP,
            POINTS,
        ],
        binary_body: Some(BinaryBody::Packed { number: 5 }),
        grpc_service: VALIDATOR_SERVICE,
        grpc_methods: vec![
            GrpcMethod::unary("Validate"),
            GrpcMethod { stream_route: Some("validate-stream".into()), ..GrpcMethod::unary("ValidateStream") },
            GrpcMethod { unsets: Some(SUBGROUP), ..GrpcMethod::unary("ValidateOnCurve") },
        ],
        request_schema: "ValidateRequest".into(),
        answer_schema: "Verdict",
        configure: Configure::Points {
            configure: OfPoints(configure),
            example: json!({"curve": "bls12-381", "group": "g1", "points": [options::G1_GENERATOR]}),
        },
    }
}

#[derive(PartialEq)]
struct Validate {
    validator: Validator,
    curve: Curve,
    group: Group,
    tests_subgroup: bool,
    width: usize,
    output_width: Option<usize>,
}

fn configure(given: Record<'_>, context: &Context) -> Result<Arc<dyn Operation>> {
    let curve = options::curve(given)?;
    let group = options::group(given, curve)?;
    let tests_subgroup = given.flag(SUBGROUP);
    let mut validator = Validator::new(curve, group)
        .encoding(options::encoding(given, curve, group)?)
        .backend(context.settings.backend)
        .method(given.name(METHOD)?.unwrap_or(Method::Auto))
        .subgroup(tests_subgroup)
        .reject_identity(given.flag(REJECT_IDENTITY));
    let output_encoding = given.name(OUTPUT_ENCODING)?;
    if let Some(encoding) = output_encoding {
        validator = validator.output_encoding(encoding);
    }
    let output_width = output_encoding.and_then(|encoding| curve.width(group, encoding));
    Ok(Arc::new(Validate { validator, curve, group, tests_subgroup, width: validator.width()?, output_width }))
}

impl Operation for Validate {
    fn curve(&self) -> Curve {
        self.curve
    }

    fn packed_width(&self) -> Option<usize> {
        Some(self.width)
    }

    fn output_width(&self) -> Option<usize> {
        self.output_width
    }

    fn cost(&self, points: usize, soundness_bits: u32) -> Result<Duration> {
        Ok(Duration::from_nanos(self.validator.soundness_bits(soundness_bits).estimated_cost(points)?))
    }

    fn memory_per_weight(&self) -> usize {
        options::memory_per_point(self.curve, self.group, self.output_width)
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Report<Computed>> {
        let validator = self.validator.soundness_bits(pool.soundness_bits).identify(pool.identify);
        pool.check_points(|points| validator.validate(points))
    }

    fn hint(&self, point: Value<'_>, finding: &Finding) -> Option<String> {
        self.validator.hint(point.bytes()?, finding.reason)
    }

    fn verdict_counter(&self, metrics: &Metrics, outcome: &Outcome) -> Option<IntCounter> {
        Some(metrics.points.with_label_values(&[self.curve.name(), self.group.name(), outcome.method_name()]))
    }

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        let subgroup = (!self.tests_subgroup).then_some(false);
        render::verdict(Verdict { subgroup, ..render::verdict_head(outcome) }, outcome)
    }

    fn to_protobuf(&self, outcome: &Outcome, first_index: u64) -> Result<Vec<u8>> {
        let mut message = Framed::with_capacity(outcome.rendered_size());
        message.append(&ValidateResponse {
            valid: outcome.is_valid(),
            count: outcome.count as u64,
            invalid_count: outcome.invalid_count(),
            identity_count: outcome.identity_count(),
            soundness_bits: outcome.soundness_bits,
            method: outcome.method_name().into(),
            first_index,
            ..Default::default()
        })?;
        let entries = encode::entries(outcome, first_index);
        message.append_list(entries, |invalid| ValidateResponse { invalid, ..Default::default() })?;
        message.append_list(encode::points(outcome), |points| ValidateResponse { points, ..Default::default() })?;
        message.finish()
    }
}
