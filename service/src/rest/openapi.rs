//! The OpenAPI document, built from the field table, the answer types, the error table and the library's names.

use super::{JSON, PACKED, PROBLEM_JSON, fields::Field, path, render::Cleared};
use crate::{
    answer::{InvalidEntry, Problem, Verdict},
    catalog::{Catalog, CurveInfo, EncodingInfo, GroupInfo},
    engine::{DEFAULT_SOUNDNESS_BITS, MAX_SOUNDNESS_BITS},
    error::ErrorKind,
    operation::Operation,
    settings::Settings,
};
use pointgate_core::{Curve, Encoding, Group, Method, PairingAlgorithm, Reason};
use serde_json::{Map, Value, json};
use std::fmt::Display;
use utoipa::PartialSchema;

const G1_GENERATOR: &str =
    "0x97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";

pub(super) fn document(settings: &Settings) -> Value {
    let mut paths = json!({
        "/v1/curves": {"get": {
            "operationId": "curves",
            "summary": "List the curves, with their groups, encodings and methods",
            "responses": responses(JSON, reference("Catalog"), &[ErrorKind::Unauthenticated, ErrorKind::Draining]),
        }},
        "/healthz": open("healthz", "Whether the process is alive", "text/plain", "string", &[]),
        "/readyz": open("readyz", "Whether this replica wants requests", "text/plain", "string", &[ErrorKind::Draining]),
        "/metrics": open("metrics", "Prometheus metrics", "text/plain", "string", &[]),
        "/openapi.json": open("openapi", "This document", JSON, "object", &[]),
    });
    for operation in Operation::ALL {
        paths[path(operation)] = json!({"post": post(operation, settings)});
    }
    let mut schemas = json!({
        "Verdict": Verdict::schema(),
        "InvalidEntry": InvalidEntry::schema(),
        "Cleared": Cleared::schema(),
        "Problem": Problem::schema(),
        "Catalog": Catalog::schema(),
        "CurveInfo": CurveInfo::schema(),
        "GroupInfo": GroupInfo::schema(),
        "EncodingInfo": EncodingInfo::schema(),
    });
    schemas["InvalidEntry"]["properties"]["reason"]["enum"] = names(Reason::ALL);
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "pointgate",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Validates batches of elliptic-curve points and pairing equations, and names every bad one. \
                A verdict, good or bad, has status 200. Any other status means that nothing was decided.",
        },
        "security": if settings.auth_token_file.is_some() { json!([{"bearer": []}]) } else { json!([]) },
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    })
}

/// A route that needs no token.
fn open(id: &str, summary: &str, media_type: &str, kind: &str, errors: &[ErrorKind]) -> Value {
    let responses = responses(media_type, json!({"type": kind}), errors);
    json!({"get": {"operationId": id, "summary": summary, "security": [], "responses": responses}})
}

fn post(operation: Operation, settings: &Settings) -> Value {
    use ErrorKind::*;
    let points = json!({"curve": "bls12-381", "group": "g1", "points": [G1_GENERATOR]});
    let (summary, answer, example) = match operation {
        Operation::Validate => ("Validate points", "Verdict", points),
        Operation::ClearCofactor => ("Map points on the curve into the subgroup", "Cleared", points),
        Operation::CheckPairings => {
            ("Check pairing equations", "Verdict", json!({"curve": "bn254", "equations": [{"input": "0x"}]}))
        }
    };
    let errors =
        [BadRequest, Unauthenticated, TooSlow, TooLarge, UnsupportedMediaType, Internal, Overloaded, DeadlineExceeded];
    let mut post = json!({
        "operationId": operation.route(),
        "summary": summary,
        "requestBody": {
            "required": true,
            "content": {JSON: {"schema": object(Field::of_request(operation), settings), "example": example}},
        },
        "responses": responses(JSON, reference(answer), &errors),
    });
    if operation != Operation::CheckPairings {
        post["description"] = json!(
            "A packed body is the points back to back, and takes its options from the query \
            string. A JSON body holds its own options, and takes no query string."
        );
        post["requestBody"]["content"][PACKED] = json!({"schema": {"type": "string", "format": "binary"}});
        let parameter =
            |&field: &Field| json!({"name": field.name(), "in": "query", "schema": schema(field, settings)});
        post["parameters"] = Field::options_of(operation).iter().map(parameter).collect();
    }
    post
}

fn responses(media_type: &str, schema: Value, errors: &[ErrorKind]) -> Value {
    let mut responses = json!({"200": {"description": "OK", "content": {media_type: {"schema": schema}}}});
    for status in errors.iter().map(|kind| kind.http_status()) {
        responses[status.as_str()] = json!({
            "description": status.canonical_reason(),
            "content": {PROBLEM_JSON: {"schema": reference("Problem")}},
        });
    }
    responses
}

fn object(fields: &[Field], settings: &Settings) -> Value {
    use Field::*;
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for &field in fields {
        let mut property = schema(field, settings);
        match field {
            Curve | Group | Points | Equations | Pairs | Input | G1 | G2 => required.push(field.name()),
            _ => property = json!({"anyOf": [property, {"type": "null"}]}),
        }
        properties.insert(field.name().into(), property);
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn schema(field: Field, settings: &Settings) -> Value {
    let name = |names, description| json!({"type": "string", "enum": names, "description": description});
    let flag = |default, description| json!({"type": "boolean", "default": default, "description": description});
    let hex = |what| json!({"type": "string", "description": format!("{what} in hex, with or without `0x`.")});
    let array = |items, most| json!({"type": "array", "items": items, "maxItems": most});
    match field {
        Field::Curve => name(names(Curve::ALL), "Case, `-` and `_` are ignored. `bn128` and `bn256` mean `bn254`."),
        Field::Group => name(names(Group::ALL), "One of the curve's groups in `/v1/curves`."),
        Field::Encoding => name(names(Encoding::ALL), "By default, the group's `default_encoding` in `/v1/curves`."),
        Field::OutputEncoding => name(names(Encoding::ALL), "Asks for the valid points back, in this encoding."),
        Field::Method => name(names(Method::ALL), "`auto` by default. The verdicts never depend on it."),
        Field::Algorithm => name(names(PairingAlgorithm::ALL), "`miller` by default. The verdicts never depend on it."),
        Field::RejectIdentity => flag(false, "Whether the identity is invalid."),
        Field::Identify => flag(true, "False asks for the verdict alone, as early as possible."),
        Field::SoundnessBits => json!({
            "type": "integer",
            "minimum": settings.min_soundness_bits,
            "maximum": MAX_SOUNDNESS_BITS,
            "default": DEFAULT_SOUNDNESS_BITS.max(settings.min_soundness_bits),
            "description": "Any one bad item is reported valid with probability at most 2^-soundness_bits.",
        }),
        Field::Points => array(hex("A point"), settings.max_points),
        Field::Equations => {
            let forms: Value = Field::OF_EQUATION.iter().map(|&form| object(&[form], settings)).collect();
            array(json!({"oneOf": forms}), settings.max_points)
        }
        Field::Pairs => array(object(Field::OF_PAIR, settings), settings.max_equation_pairs),
        Field::Input => hex("The pairs back to back,"),
        Field::G1 => hex("A point of G1"),
        Field::G2 => hex("A point of G2"),
    }
}

fn names(values: &[impl Display]) -> Value {
    values.iter().map(ToString::to_string).collect()
}

fn reference(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}
