//! The OpenAPI document, built from the operations' fields, the answer types, the error table and the library's names.

use super::{BINARY, JSON, PROBLEM_JSON, path, render::Cleared};
use crate::{
    answer::{InvalidEntry, Problem, Verdict, Verification, Warning},
    catalog::{Catalog, CurveInfo, EncodingInfo, GroupInfo},
    error::ErrorKind,
    operations::{self, BinaryBody, DEFAULT_SOUNDNESS_BITS, Interface, MAX_SOUNDNESS_BITS, SOUNDNESS_BITS},
    request::{Field, Kind, Presence},
    settings::Settings,
};
use pointgate_core::Reason;
use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

pub(super) fn document(settings: &Settings) -> Value {
    let mut paths = json!({
        "/v1/curves": {"get": {
            "operationId": "curves",
            "summary": "List the curves, with their groups, encodings and methods",
            "responses": responses(JSON, reference("Catalog"), &[ErrorKind::Unauthenticated, ErrorKind::Draining]),
        }},
        "/healthz": open("healthz", "Whether the process is alive", "text/plain", "string", &[]),
        "/readyz": open("readyz", "Whether this replica wants requests", "text/plain", "string", &[ErrorKind::Draining]),
        "/metrics": {"get": {
            "operationId": "metrics",
            "summary": "Prometheus metrics",
            "responses": responses("text/plain", json!({"type": "string"}), &[ErrorKind::Unauthenticated]),
        }},
        "/openapi.json": open("openapi", "This document", JSON, "object", &[]),
    });
    let mut schemas = json!({
        "Verdict": Verdict::schema(),
        "Verification": Verification::schema(),
        "Warning": Warning::schema(),
        "InvalidEntry": InvalidEntry::schema(),
        "Cleared": Cleared::schema(),
        "Problem": Problem::schema(),
        "Catalog": Catalog::schema(),
        "CurveInfo": CurveInfo::schema(),
        "GroupInfo": GroupInfo::schema(),
        "EncodingInfo": EncodingInfo::schema(),
    });
    schemas["InvalidEntry"]["properties"]["reason"]["enum"] = Reason::ALL.iter().map(|it| it.name()).collect();
    let mut requests = RequestSchemas { named: &mut schemas, settings };
    for interface in operations::ALL.iter() {
        paths[path(interface)] = json!({"post": requests.post(interface)});
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "pointgate",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Checks batches of elliptic-curve points, pairing equations, blob transactions, signatures \
                and proofs, and names every bad one. \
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

/// Describes requests, and enters their objects among the document's named schemas.
struct RequestSchemas<'a> {
    named: &'a mut Value,
    settings: &'a Settings,
}

impl RequestSchemas<'_> {
    fn post(&mut self, interface: &Interface) -> Value {
        use ErrorKind::*;
        let errors = [
            BadRequest,
            Unauthenticated,
            TooSlow,
            TooLarge,
            UnsupportedMediaType,
            Internal,
            NotImplemented,
            Overloaded,
            DeadlineExceeded,
        ];
        let request = self.named_object(&interface.request_schema, &interface.fields, Level::Request);
        let mut post = json!({
            "operationId": interface.route.replace('/', "-"),
            "summary": interface.summary,
            "requestBody": {"required": true, "content": {JSON: {"schema": request, "example": interface.example}}},
            "responses": responses(JSON, reference(interface.answer_schema), &errors),
        });
        let binary_body = match interface.binary_body {
            Some(BinaryBody::Packed { .. }) => "the points back to back",
            Some(BinaryBody::OneItem) => "one item",
            None => return post,
        };
        post["description"] = json!(format!(
            "A binary body is {binary_body}, and takes its options from the query string. A JSON body holds its own \
             options, and takes no query string."
        ));
        post["requestBody"]["content"][BINARY] = json!({"schema": {"type": "string", "format": "binary"}});
        let options = interface.fields[..interface.fields.len() - 1].iter();
        let parameter =
            |field: &Field| json!({"name": field.name, "in": "query", "schema": self.field(field, Level::Request)});
        post["parameters"] = options.map(parameter).collect();
        post
    }

    fn named_object(&mut self, name: &str, fields: &[Field], level: Level) -> Value {
        let (alternatives, common): (Vec<Field>, Vec<Field>) =
            fields.iter().partition(|field| field.presence == Presence::Alternative);
        let forms: Vec<_> =
            alternatives.iter().map(|&one| self.object(&[&common[..], &[one]].concat(), level)).collect();
        self.named[name] = if forms.is_empty() { self.object(fields, level) } else { json!({"oneOf": forms}) };
        reference(name)
    }

    fn object(&mut self, fields: &[Field], level: Level) -> Value {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for field in fields {
            let mut property = self.field(field, level);
            match field.presence {
                Presence::Required | Presence::Alternative => required.push(field.name),
                Presence::Optional => property = json!({"anyOf": [property, {"type": "null"}]}),
            }
            properties.insert(field.name.into(), property);
        }
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }

    fn field(&mut self, field: &Field, level: Level) -> Value {
        let mut schema = self.kind(&field.kind, level);
        let of_kind = schema["description"].as_str().unwrap_or_default();
        schema["description"] = format!("{} {of_kind}", field.description).trim_end().into();
        if field.name == SOUNDNESS_BITS.name {
            let floor = self.settings.min_soundness_bits;
            schema["minimum"] = floor.into();
            schema["maximum"] = MAX_SOUNDNESS_BITS.into();
            schema["default"] = DEFAULT_SOUNDNESS_BITS.max(floor).into();
        }
        schema
    }

    fn kind(&mut self, kind: &Kind, level: Level) -> Value {
        match kind {
            Kind::Name(names) => json!({"type": "string", "enum": names()}),
            Kind::Text => json!({"type": "string"}),
            Kind::Flag { default } => json!({"type": "boolean", "default": default}),
            Kind::Number if level == Level::Item => {
                json!({"type": "number", "description": "Any other number makes this item invalid, not the request."})
            }
            Kind::Number => json!({"type": "integer", "minimum": 0}),
            Kind::Bytes => json!({"type": "string", "description": "Hex, with or without `0x`."}),
            Kind::BytesOrJson { .. } => json!({"oneOf": [self.kind(&Kind::Bytes, level), {"type": "object"}]}),
            Kind::List(entry) => {
                json!({"type": "array", "items": self.kind(entry, Level::Item), "maxItems": self.settings.max_points})
            }
            Kind::Object(name, fields) => self.named_object(name, fields, level),
        }
    }
}

/// Where a field stands, which decides whose fault a bad value is.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Request,
    Item,
}

fn reference(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}
