//! `/v1/pairing-check`: whether products of pairings are 1, with every point validated first.

use super::{
    Configure, Context, GrpcMethod, Interface, OfPoints, Operation, VALIDATOR_SERVICE,
    options::{self, CURVE, ENCODING, IDENTIFY, REJECT_IDENTITY, SOUNDNESS_BITS},
};
use crate::{
    engine::{Finding, Outcome, Pool, Site},
    error::{ErrorKind, Result},
    grpc::encode::{self, Framed},
    metrics::Metrics,
    request::{Field, Kind, Record, Request, Value, check_point_count},
    rest::render,
    settings::Settings,
};
use pointgate_core::{Curve, Encoding, Equation, Group, PairingAlgorithm, PairingChecker, Reason, Report, Validator};
use pointgate_proofs::{
    Fault,
    schemes::{Computed, verify_sorted_out},
};
use pointgate_proto::v1::CheckPairingsResponse;
use prometheus::IntCounter;
use serde_json::json;
use std::{sync::Arc, time::Duration};

const ALGORITHM_NAME: Kind = Kind::Name(|| PairingAlgorithm::ALL.iter().map(|algorithm| algorithm.name()).collect());
const ALGORITHM: Field =
    Field::new("algorithm", 3, ALGORITHM_NAME, "`miller` by default. The verdicts never depend on it.");
const EQUATIONS: Field =
    Field::new("equations", 4, Kind::List(&Kind::Object("Equation", &[PAIRS, INPUT])), "The equations.").required();
const PAIRS: Field = Field::new("pairs", 1, Kind::List(&Kind::Object("Pair", &[G1, G2])), "The pairs.").alternative();
const INPUT: Field = Field::new("input", 2, Kind::Bytes, "The pairs back to back.").alternative();
const G1: Field = Field::new("g1", 1, Kind::Bytes, "A point of G1.").required();
const G2: Field = Field::new("g2", 2, Kind::Bytes, "A point of G2.").required();

pub(super) fn interface() -> Interface {
    Interface {
        route: "pairing-check".into(),
        summary: "Checks pairing equations.",
        fields: vec![
            CURVE,
            ENCODING.numbered(2),
            ALGORITHM,
            REJECT_IDENTITY.numbered(5),
            SOUNDNESS_BITS.numbered(6),
            IDENTIFY.numbered(7),
            EQUATIONS,
        ],
        binary_body: None,
        grpc_service: VALIDATOR_SERVICE,
        grpc_methods: vec![GrpcMethod::unary("CheckPairings")],
        request_schema: "CheckPairingsRequest".into(),
        answer_schema: "Verdict",
        configure: Configure::Points {
            configure: OfPoints(configure),
            example: json!({"curve": "bn254", "equations": [{"input": "0x"}]}),
        },
    }
}

#[derive(PartialEq)]
struct PairingCheck {
    checker: PairingChecker,
    curve: Curve,
    encoding: Encoding,
    g1_width: usize,
    pair_width: usize,
}

fn configure(given: Record<'_>, context: &Context) -> Result<Arc<dyn Operation>> {
    let curve = options::curve(given)?;
    let encoding = options::encoding(given, curve, Group::G1)?;
    let mut checker = PairingChecker::new(curve)
        .encoding(encoding)
        .reject_identity(given.flag(REJECT_IDENTITY))
        .backend(context.settings.backend);
    if let Some(algorithm) = given.name(ALGORITHM)? {
        checker = checker.algorithm(algorithm);
    }
    let (g1_width, g2_width) = checker.widths()?;
    Ok(Arc::new(PairingCheck { checker, curve, encoding, g1_width, pair_width: g1_width + g2_width }))
}

impl PairingCheck {
    fn pair_count(&self, equation: Value<'_>) -> usize {
        let equation = equation.record();
        equation.get(INPUT).bytes().map_or_else(|| equation.get(PAIRS).len(), |input| input.len() / self.pair_width)
    }

    /// Recognises call data for the precompile that was sent with another encoding.
    fn hint_for_length(&self, input: &[u8]) -> Option<String> {
        let pair_width =
            |encoding| Some(self.curve.width(Group::G1, encoding)? + self.curve.width(Group::G2, encoding)?);
        if input.is_empty() || pair_width(Encoding::Evm).is_none_or(|width| !input.len().is_multiple_of(width)) {
            return None;
        }
        (self.encoding != Encoding::Evm).then(|| {
            format!("this is the length of a precompile's call data; set `encoding` to `evm`, not `{}`", self.encoding)
        })
    }
}

/// One of the points of an equation that was given as `pairs`.
fn operand(equation: Record<'_>, pair: u32, group: Group) -> Option<Value<'_>> {
    let pairs = equation.get(PAIRS);
    let side = if group == Group::G1 { G1 } else { G2 };
    ((pair as usize) < pairs.len()).then(|| pairs.entry(pair as usize).record().get(side))
}

fn to_equation(equation: Record<'_>) -> Equation<'_> {
    let pairs = equation.get(PAIRS).entries().map(|pair| (pair.record().bytes(G1), pair.record().bytes(G2)));
    equation.get(INPUT).bytes().map_or_else(|| Equation::Pairs(pairs.collect()), Equation::Input)
}

impl Operation for PairingCheck {
    fn curve(&self) -> Curve {
        self.curve
    }

    fn check_limits(&self, request: &Request, settings: &Settings) -> Result<()> {
        let point_count = request.items().map(|equation| (2 * self.pair_count(equation)).max(1)).sum();
        check_point_count(EQUATIONS.name, point_count, settings)?;
        let limit = settings.max_equation_pairs;
        for (index, pairs) in request.items().map(|equation| self.pair_count(equation)).enumerate() {
            if pairs > limit {
                let cause =
                    format_args!("equation {index} has {pairs} pairs; the limit is {limit} (--max-equation-pairs)");
                return Err(ErrorKind::TooLarge.because(cause).in_field(format_args!("{EQUATIONS}[{index}]")));
            }
        }
        Ok(())
    }

    fn weight(&self, equation: Value<'_>) -> usize {
        self.pair_count(equation).max(1)
    }

    fn cost(&self, pairs: usize, soundness_bits: u32) -> Result<Duration> {
        Ok(Duration::from_nanos(self.checker.soundness_bits(soundness_bits).estimated_cost(pairs)?))
    }

    fn memory_per_weight(&self) -> usize {
        8 * [Group::G1, Group::G2].iter().filter_map(|&group| self.curve.width(group, Encoding::Raw)).sum::<usize>()
    }

    fn run(&self, pool: &Pool<'_>) -> Result<Report<Computed>> {
        let checker = self.checker.soundness_bits(pool.soundness_bits).identify(pool.identify);
        let in_hex = pool.items().map(Value::record).map(|equation| match equation.get(INPUT).is_hex() {
            true => Ok(equation),
            false => Err(Fault::of_whole(Reason::BadHex)),
        });
        verify_sorted_out(in_hex, |given| {
            let mut report = checker.check(&Vec::from_iter(given.iter().copied().map(to_equation)))?;
            // An operand that was not hex has no bytes, so the library found it too short, unless an earlier one is bad.
            for invalid in &mut report.invalid {
                if let Some((pair, group)) = invalid.pair.zip(invalid.group)
                    && operand(given[invalid.index], pair as u32, group).is_some_and(|it| !it.is_hex())
                {
                    invalid.reason = Reason::BadHex;
                }
            }
            Ok(report.map_results(|()| Computed::Absent))
        })
    }

    fn hint(&self, equation: Value<'_>, finding: &Finding) -> Option<String> {
        let input = equation.record().get(INPUT).bytes();
        let of_point = || {
            let Site::Operand { pair, group } = finding.site else { return None };
            let point = match input {
                Some(input) => {
                    let (g1, g2) = input.chunks_exact(self.pair_width).nth(pair as usize)?.split_at(self.g1_width);
                    if group == Group::G1 { g1 } else { g2 }
                }
                None => operand(equation.record(), pair, group)?.bytes()?,
            };
            Validator::new(self.curve, group).encoding(self.encoding).hint(point, finding.reason)
        };
        let is_malformed = matches!(finding.reason, Reason::BadLength | Reason::BadFlags);
        input.filter(|_| is_malformed).and_then(|input| self.hint_for_length(input)).or_else(of_point)
    }

    fn verdict_counter(&self, metrics: &Metrics, _: &Outcome) -> Option<IntCounter> {
        Some(metrics.equations.with_label_values(&[self.curve.name()]))
    }

    fn to_json(&self, outcome: &Outcome) -> Result<Vec<u8>> {
        render::verdict(render::verdict_head(outcome), outcome)
    }

    fn to_protobuf(&self, outcome: &Outcome, first_index: u64) -> Result<Vec<u8>> {
        let mut message = Framed::with_capacity(outcome.rendered_size());
        message.append(&CheckPairingsResponse {
            valid: outcome.is_valid(),
            count: outcome.count as u64,
            invalid_count: outcome.invalid_count(),
            identity_count: outcome.identity_count(),
            soundness_bits: outcome.soundness_bits,
            method: outcome.method_name().into(),
            invalid: Vec::new(),
        })?;
        let entries = encode::entries(outcome, first_index);
        message.append_list(entries, |invalid| CheckPairingsResponse { invalid, ..Default::default() })?;
        message.finish()
    }
}
