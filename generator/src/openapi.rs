//! The OpenAPI document, from the operations' fields, the answers' schemas and the error table.
//!
//! It states the default settings. A server puts its own in every `maxItems`, and beside every `maximum`.

use crate::{MARK, proto::result_fields};
use pointgate_core::{Options, Reason};
use pointgate_proofs::{
    request::{Field, Kind, Presence},
    schemes::SOUNDNESS_BITS,
};
use pointgate_service::{
    DEFAULT_MAX_POINTS, DEFAULT_MIN_SOUNDNESS_BITS,
    interfaces::{ALL, BinaryBody, Configure, ErrorKind, Interface},
};
use serde_json::{Map, Value, json};

const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";
const PROBLEM_JSON: &str = "application/problem+json";
/// A request with a blob is too long to show.
const LONGEST_EXAMPLE: usize = 16 << 10;

pub fn document() -> Value {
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
    let mut schemas: Value = include_str!("../templates/answers.json").parse().expect("the template is JSON");
    schemas["InvalidEntry"]["properties"]["reason"]["enum"] = Reason::ALL.iter().map(|it| it.name()).collect();
    let mut requests = RequestSchemas { named: &mut schemas };
    requests.result();
    for interface in ALL.iter() {
        paths[format!("/v1/{}", interface.route)] = json!({"post": requests.post(interface)});
    }
    json!({
        "openapi": "3.1.0",
        "x-generated": MARK,
        "info": {
            "title": "pointgate",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Checks batches of elliptic-curve points, pairing equations, blob transactions, signatures \
                and proofs, and names every bad one. \
                A verdict, good or bad, has status 200. Any other status means that nothing was decided.",
        },
        "security": [],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    })
}

/// A request that gets a verdict.
fn example(interface: &Interface) -> Option<Value> {
    let scheme = match &interface.configure {
        Configure::Points { example, .. } => return Some(example.clone()),
        Configure::Scheme(scheme) => scheme,
    };
    let request = scheme.example(false).expect("an example fits its scheme");
    let text = serde_json::to_string(&request.part(0..request.count())).expect("an example is JSON");
    text.parse().ok().filter(|_| text.len() <= LONGEST_EXAMPLE)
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
            "requestBody": {"required": true, "content": {JSON: {"schema": request}}},
            "responses": responses(JSON, reference(interface.answer_schema), &errors),
        });
        if let Some(example) = example(interface) {
            post["requestBody"]["content"][JSON]["example"] = example;
        }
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
        let parameter = |field: &Field| json!({"name": field.name, "in": "query", "explode": false, "schema": self.field(field, Level::Request)});
        post["parameters"] = options.map(parameter).collect();
        post
    }

    /// The entries of a result's list may be null, and a later release may add fields.
    fn result(&mut self) {
        let mut properties = Map::new();
        for field in result_fields() {
            let mut schema = self.field(&field, Level::Request);
            if let Some(entry) = schema.get_mut("items") {
                *entry = json!({"anyOf": [entry.take(), {"type": "null"}]});
            }
            properties.insert(field.name.into(), schema);
        }
        let description = "What a scheme computed for one item. Each scheme has its own fields.";
        self.named["ItemResult"] = json!({"type": "object", "description": description, "properties": properties});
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
                Presence::Optional | Presence::Explicit => property = json!({"anyOf": [property, {"type": "null"}]}),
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
            schema["minimum"] = DEFAULT_MIN_SOUNDNESS_BITS.into();
            schema["maximum"] = Options::MAX_SOUNDNESS_BITS.into();
            schema["default"] = Options::DEFAULT_SOUNDNESS_BITS.into();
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
            Kind::Json => json!({"type": "object"}),
            Kind::BytesOrJson { .. } => json!({"oneOf": [self.kind(&Kind::Bytes, level), {"type": "object"}]}),
            Kind::List(entry) => {
                json!({"type": "array", "items": self.kind(entry, Level::Item), "maxItems": DEFAULT_MAX_POINTS})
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
