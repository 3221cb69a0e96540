//! `verifier.proto`: a method and a request for each scheme, around the fixed messages of the answer.

use crate::{
    MARK,
    text::{described, objects, wrapped},
};
use pointgate_proofs::{
    request::{Field, Kind, Presence},
    schemes::ALL,
};
use std::collections::{BTreeMap, BTreeSet};

pub fn verifier() -> String {
    let mut methods = String::new();
    let mut messages = String::new();
    let mut written = BTreeSet::new();
    for scheme in ALL.iter() {
        let method = scheme.grpc_method();
        methods += &wrapped("  // ", scheme.summary);
        methods += &format!("  rpc {method}({method}Request) returns (VerifyResponse);\n");
        methods += "  // The same for many requests, each whole in itself. Their answers come in order.\n";
        methods += &format!("  rpc {method}Stream(stream {method}Request) returns (stream VerifyResponse);\n");
        messages += &message(&format!("{method}Request"), &format!("The request of `{method}`."), &scheme.fields);
        for (name, fields) in objects(&scheme.fields).into_iter().filter(|(name, _)| written.insert(*name)) {
            messages += &message(name, &format!("An entry of a list in `{method}Request`."), fields);
        }
    }
    let about = "What a scheme computed for one item. Each scheme sets its own fields, and none for an invalid item.";
    messages += &message("ItemResult", about, &result_fields());
    let template = include_str!("../templates/verifier.proto");
    format!("// {MARK}\n//\n{}{messages}", template.replace("  @METHODS@\n", &methods))
}

/// The fields of every scheme's results.
pub fn result_fields() -> Vec<Field> {
    let by_name: BTreeMap<_, _> = ALL.iter().flat_map(|scheme| scheme.result).map(|it| (it.name, *it)).collect();
    for field in ALL.iter().flat_map(|scheme| scheme.result) {
        assert_eq!(field.number, by_name[field.name].number, "the result `{field}` has two numbers");
    }
    by_name.into_values().collect()
}

fn message(name: &str, about: &str, fields: &[Field]) -> String {
    let mut by_number = BTreeMap::new();
    for field in fields {
        let mut declare = |number, comment: &str, label_and_type: String, name: String| {
            let lines = format!("{}  {label_and_type} {name} = {number};\n", wrapped("  // ", comment));
            assert!(by_number.insert(number, lines).is_none(), "`{name}` takes the number {number} again");
        };
        declare(field.number, &described(field), labelled_type(field), field.name.into());
        if let Kind::BytesOrJson { json_number } = field.kind {
            let comment = format!("In place of `{field}`: the text of the JSON object.");
            declare(
                json_number,
                &comment,
                labelled_type(&Field { kind: Kind::Json, ..*field }),
                format!("{field}_json"),
            );
        }
    }
    format!("\n{}message {name} {{\n{}}}\n", wrapped("// ", about), String::from_iter(by_number.into_values()))
}

/// A field is `optional` where its absence differs from protobuf's zero.
fn labelled_type(field: &Field) -> String {
    let label = match (field.kind, field.presence) {
        (Kind::List(_), _) => "repeated ",
        (Kind::Number | Kind::Flag { default: true }, _) | (_, Presence::Explicit) => "optional ",
        _ => "",
    };
    format!("{label}{}", type_of(&field.kind, field.is_narrow))
}

fn type_of(kind: &Kind, is_narrow: bool) -> &'static str {
    match kind {
        Kind::Name(_) | Kind::Text | Kind::Json => "string",
        Kind::Flag { .. } => "bool",
        Kind::Number if is_narrow => "uint32",
        Kind::Number => "uint64",
        Kind::Bytes | Kind::BytesOrJson { .. } => "bytes",
        Kind::List(entry) => type_of(entry, is_narrow),
        Kind::Object(name, _) => name,
    }
}
