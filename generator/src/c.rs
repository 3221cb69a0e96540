//! The C header: for each scheme its structs, their layouts, and inline functions that make the one generic call.

use crate::{
    MARK,
    shapes::{Role, Shape, Signature, Struct, about_key, variants},
    text::{capitalised, described, snake_case, wrapped},
};
use pointgate_proofs::{
    request::{Field, Kind},
    schemes::{ALL, Description},
};
use std::collections::BTreeSet;

pub fn header() -> String {
    let mut schemes = String::new();
    let mut written = BTreeSet::new();
    for scheme in ALL.iter() {
        let signature = Signature::of(scheme);
        let all = signature.items.iter().chain(&signature.options).chain(&signature.result);
        for own in all.filter(|own| written.insert(own.name.clone())) {
            let is_bare = own.name == signature.item().name && signature.has_bare_items();
            schemes += &if is_bare || is_one_name(own) { bare_layout(own) } else { definition(own) };
        }
        schemes += &functions(scheme, &signature);
    }
    format!("// {MARK}\n//\n{}", include_str!("../templates/pointgate.h").replace("\n@SCHEMES@\n", &schemes))
}

pub fn type_name(name: &str) -> String {
    match name {
        "BlobTransactionsOptions" => "pointgate_transaction_rules".into(),
        "SignaturesOptions" => "pointgate_suite".into(),
        _ => format!("pointgate_{}", snake_case(name)),
    }
}

pub fn member_name(owner: &Struct, field: &Field) -> &'static str {
    if (owner.name.as_str(), field.name) == ("SignaturesOptions", "suite") { "name" } else { field.name }
}

/// Options that are a single name are an argument of their own.
pub fn is_one_name(options: &Struct) -> bool {
    options.role == Role::Options && matches!(options.fields[..], [Field { kind: Kind::Name(_), .. }])
}

fn definition(own: &Struct) -> String {
    let name = type_name(&own.name);
    let defaults = if own.role == Role::Options { " NULL, or a zero in a member, gives the default." } else { "" };
    let mut members = String::new();
    let mut columns = String::new();
    for field in &own.fields {
        let member = member_name(own, field);
        let (c_type, shape) = type_and_shape(own.shape(field));
        let entries = match own.shape(field) {
            Shape::Structs(inner) => format!("{}_layout", type_name(inner)),
            _ => "NULL".into(),
        };
        members += &format!("{}    {c_type}{member};\n", wrapped("    // ", &described(field)));
        columns +=
            &format!("        {{\"{field}\", POINTGATE_SHAPE_{shape}, offsetof({name}, {member}), {entries}}},\n");
    }
    let about = wrapped("// ", &format!("{}.{defaults}", capitalised(&own.about)));
    format!("\n{about}typedef struct {{\n{members}}} {name};\n{}", layout(&name, &name, &columns))
}

fn bare_layout(own: &Struct) -> String {
    let field = &own.fields[0];
    let (c_type, shape) = type_and_shape(own.shape(field));
    layout(
        &type_name(&own.name),
        c_type.trim(),
        &format!("        {{\"{field}\", POINTGATE_SHAPE_{shape}, 0, NULL}},\n"),
    )
}

fn layout(name: &str, c_type: &str, columns: &str) -> String {
    format!(
        "
static inline const pointgate_layout *{name}_layout(void) {{
    static const pointgate_column columns[] = {{
{columns}    }};
    static const pointgate_layout layout = {{columns, sizeof columns / sizeof *columns, sizeof({c_type})}};
    return &layout;
}}
"
    )
}

fn type_and_shape(shape: Shape) -> (String, &'static str) {
    let (c_type, name) = match shape {
        Shape::Bytes => ("pointgate_bytes ", "BYTES"),
        Shape::Text => ("pointgate_text ", "TEXT"),
        Shape::Flag => ("bool ", "FLAG"),
        Shape::Number => ("uint64_t ", "NUMBER"),
        Shape::NonzeroNumber => ("uint64_t ", "NONZERO_NUMBER"),
        Shape::BytePointer => ("const uint8_t *", "BYTE_POINTER"),
        Shape::List => ("pointgate_list ", "LIST"),
        Shape::Numbers => ("pointgate_numbers ", "NUMBERS"),
        Shape::Structs(inner) => {
            return (
                format!("struct {{\n        const {} *entries;\n        size_t count;\n    }} ", type_name(inner)),
                "STRUCTS",
            );
        }
    };
    (c_type.into(), name)
}

fn function(scheme: &Description, signature: &Signature, (suffix, key): (&str, Option<Field>)) -> String {
    let item = type_name(&signature.item().name);
    let mut about = format!("{}{}", scheme.summary, about_key(key, "pointgate_key_read"));
    let mut parameters = vec![format!("const {item} *items"), "size_t count".into()];
    if signature.has_bare_items() {
        parameters[0] = "const pointgate_bytes *items".into();
        about += &format!(" An item: {}", signature.item().fields[0].description);
    }
    parameters.extend(key.map(|_| "const pointgate_key *key".into()));
    let options = match &signature.options {
        None => "NULL, NULL".into(),
        Some(options) if is_one_name(options) => {
            let field = &options.fields[0];
            about += &format!(" `{field}`, which may be NULL: {}", described(field));
            parameters.push(format!("pointgate_text {field}"));
            format!("&{field}, {}_layout()", type_name(&options.name))
        }
        Some(options) => {
            parameters.push(format!("const {} *scheme_options", type_name(&options.name)));
            format!("scheme_options, {}_layout()", type_name(&options.name))
        }
    };
    format!(
        "
{about}static inline pointgate_status pointgate_verify_{function}(
    {parameters},
    const pointgate_options *options, pointgate_report **report) {{
    return pointgate_verify(\"{name}\", items, count, {item}_layout(), {key},
                            {options}, options, report);
}}
",
        about = wrapped("// ", &about),
        function = snake_case(&(signature.name.clone() + suffix)),
        parameters = parameters.join(", "),
        name = scheme.name,
        key = if key.is_some() { "key" } else { "NULL" },
    )
}

fn functions(scheme: &Description, signature: &Signature) -> String {
    let mut text = String::from_iter(variants(scheme).into_iter().map(|variant| function(scheme, signature, variant)));
    if let Some(result) = signature.result.as_ref().map(|result| type_name(&result.name)) {
        text += &format!(
            "
// Fills `result` and returns true, if the report has one for this item. It points into the report.
static inline bool {result}_at(const pointgate_report *report, size_t item, {result} *result) {{
    return pointgate_result_read(report, item, {result}_layout(), result);
}}
"
        );
    }
    text
}
