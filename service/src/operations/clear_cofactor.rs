//! `/v1/clear-cofactor`: maps points on the curve into the subgroup.

use super::{
    BinaryBody, Configure, Context, GrpcMethod, Interface, OfPoints, Operation, VALIDATOR_SERVICE,
    options::{self, CURVE, ENCODING, GROUP, POINTS},
};
use crate::{
    engine::{Finding, Outcome, Pool},
    error::Result,
    grpc::encode::{self, Framed},
    metrics::Metrics,
    request::{Record, Value},
    rest::render,
};
use pointgate_core::{Arithmetic, Curve, Group, Method, Report, Validator};
use pointgate_proofs::schemes::Computed;
use pointgate_proto::v1::ClearCofactorResponse;
use prometheus::IntCounter;
use serde_json::json;
use std::{sync::Arc, time::Duration};

pub(super) fn interface() -> Interface {
    Interface {
        route: "clear-cofactor".into(),
        summary: "Maps points on the curve into the subgroup.",
        fields: vec![CURVE, GROUP, ENCODING, POINTS],
        binary_body: Some(BinaryBody::Packed { number: 5 }),
        grpc_service: VALIDATOR_SERVICE,
        grpc_methods: vec![GrpcMethod::unary("ClearCofactor")],
        request_schema: "ClearCofactorRequest".into(),
        answer_schema: "Cleared",
        configure: Configure::Points {
            configure: OfPoints(configure),
            example: json!({"curve": "bls12-381", "group": "g1", "points": [options::G1_GENERATOR]}),
        },
    }
}

#[derive(PartialEq)]
struct ClearCofactor {
    arithmetic: Arithmetic,
    /// A check of the same points that costs about as much. It gives the estimates and the hints.
    comparable: Validator,
    curve: Curve,
    group: Group,
    width: usize,
}

fn configure(given: Record<'_>, context: &Context) -> Result<Arc<dyn Operation>> {
    let curve = options::curve(given)?;
    let group = options::group(given, curve)?;
    let encoding = options::encoding(given, curve, group)?;
    let backend = context.settings.backend;
    // No clearing map costs much more than the multiplication by r that the `order` method runs.
    let method = if curve.methods(group).contains(&Method::Order) { Method::Order } else { Method::Auto };
    let comparable = Validator::new(curve, group).encoding(encoding).backend(backend).method(method);
    let width = comparable.width()?;
    let arithmetic = Arithmetic::new(curve, group).encoding(encoding).backend(backend);
    // This refuses a group that has no such map.
    let _ = arithmetic.clear_cofactor::<&[u8]>(&[])?;
    Ok(Arc::new(ClearCofactor { arithmetic, comparable, curve, group, width }))
}

impl Operation for ClearCofactor {
    fn curve(&self) -> Curve {
        self.curve
    }

    fn packed_width(&self) -> Option<usize> {
        Some(self.width)
    }

    fn output_width(&self) -> Option<usize> {
        Some(self.width)
    }

    fn cost(&self, points: usize, _: u32) -> Result<Duration> {
        Ok(Duration::from_nanos(self.comparable.estimated_cost(points)?))
    }

    fn memory_per_weight(&self) -> usize {
        options::memory_per_point(self.curve, self.group, Some(self.width))
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Report<Computed>> {
        pool.check_points(|points| self.arithmetic.clear_cofactor(points))
    }

    fn hint(&self, point: Value<'_>, finding: &Finding) -> Option<String> {
        self.comparable.hint(point.bytes()?, finding.reason)
    }

    fn verdict_counter(&self, _: &Metrics, _: &Outcome) -> Option<IntCounter> {
        None
    }

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        render::cleared(outcome)
    }

    fn to_protobuf(&self, outcome: &Outcome, first_index: u64) -> Result<Vec<u8>> {
        let mut message = Framed::with_capacity(outcome.rendered_size());
        message.append_list(encode::points(outcome), |points| ClearCofactorResponse { points, invalid: Vec::new() })?;
        let entries = encode::entries(outcome, first_index);
        message.append_list(entries, |invalid| ClearCofactorResponse { invalid, points: Vec::new() })?;
        message.finish()
    }
}
