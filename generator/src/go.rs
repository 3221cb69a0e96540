//! Go's types and functions for each scheme, on the typed functions of the C header.

use crate::{
    MARK, c,
    shapes::{Role, Shape, Signature, Struct, about_key, variants},
    text::{capitalised, described, snake_case, wrapped},
};
use pointgate_core::Reason;
use pointgate_proofs::{
    request::{Field, Kind},
    schemes::{ALL, Description},
};
use std::collections::BTreeSet;

const INITIALISMS: [&str; 10] = ["apk", "bn254", "dst", "ecdsa", "g1", "g2", "id", "kzg", "sp1", "vk"];

/// It is written as gofmt would leave it: blank lines part whatever gofmt would align.
pub fn schemes() -> String {
    let mut text = format!("// {MARK}\n\npackage pointgate\n\n// #include \"pointgate.h\"\nimport \"C\"\n");
    for reason in Reason::ALL.iter().filter(|reason| **reason != Reason::BadHex) {
        let name = exported(reason.name());
        text +=
            &format!("\n// {name} is the reason \"{reason}\" of the REST API.\nconst {name} Reason = \"{reason}\"\n");
    }
    let mut written = BTreeSet::new();
    for scheme in ALL.iter() {
        let signature = Signature::of(scheme);
        let items = signature.items.iter().filter(|_| !signature.has_bare_items());
        for own in items.chain(&signature.options).chain(&signature.result).filter(|it| written.insert(it.name.clone()))
        {
            text += &definition(own);
            text += &if own.role == Role::Result { from_c(own) } else { to_c(own) };
        }
        text += &functions(scheme, &signature);
    }
    text
}

/// Go's spelling of a name in snake_case.
fn exported(name: &str) -> String {
    name.split('_')
        .map(|word| if INITIALISMS.contains(&word) { word.to_uppercase() } else { capitalised(word) })
        .collect()
}

fn type_name(name: &str) -> String {
    match name {
        "BlobTransactionsOptions" => "TransactionOptions".into(),
        "SignaturesOptions" => "SignatureOptions".into(),
        // The documented `TransactionOptions` are those of blob transactions.
        "TransactionsOptions" => "ChainOptions".into(),
        _ => exported(&snake_case(name)),
    }
}

fn member_name(own: &Struct, field: &Field) -> String {
    if own.shape(field) == Shape::BytePointer { "Wrapper".into() } else { exported(field.name) }
}

/// cgo renames a member that is one of Go's keywords.
fn c_member(own: &Struct, field: &Field) -> &'static str {
    if field.name == "type" { "_type" } else { c::member_name(own, field) }
}

fn holds_texts(field: &Field) -> bool {
    matches!(field.kind, Kind::List(Kind::Text | Kind::Name(_)))
}

fn definition(own: &Struct) -> String {
    let name = type_name(&own.name);
    let member = |field: &Field| {
        let go_type = match own.shape(field) {
            Shape::Bytes => "[]byte".into(),
            Shape::Text => "string".into(),
            Shape::Flag => "bool".into(),
            Shape::NonzeroNumber if field.is_narrow => "uint".into(),
            Shape::Number | Shape::NonzeroNumber => "uint64".into(),
            Shape::BytePointer => "Wrapper".into(),
            Shape::List if holds_texts(field) => "[]string".into(),
            Shape::List => "[][]byte".into(),
            Shape::Numbers => "[]uint64".into(),
            Shape::Structs(inner) => format!("[]{}", type_name(inner)),
        };
        format!("{}\t{} {go_type}\n", wrapped("\t// ", &described(field)), member_name(own, field))
    };
    let common = (own.role == Role::Options).then(|| "\tOptions\n".to_owned());
    let members = Vec::from_iter(own.fields.iter().map(member).chain(common)).join("\n");
    format!("\n{}type {name} struct {{\n{members}}}\n", wrapped("// ", &format!("{name} holds {}.", own.about)))
}

fn to_c(own: &Struct) -> String {
    if c::is_one_name(own) {
        return String::new();
    }
    let assignment = |field: &Field| {
        let (target, value) = (format!("out.{}", c_member(own, field)), format!("in.{}", member_name(own, field)));
        let converted = match own.shape(field) {
            Shape::Bytes if (own.name.as_str(), field.name) == ("Signed", "message") => "c.message(in)".into(),
            Shape::Bytes => format!("c.bytes({value})"),
            Shape::Text => format!("c.text({value})"),
            Shape::Flag => format!("C.bool({value})"),
            Shape::Number | Shape::NonzeroNumber => format!("C.uint64_t({value})"),
            Shape::BytePointer => format!("c.wrapper({value})"),
            Shape::List if holds_texts(field) => format!("c.texts({value})"),
            Shape::List => format!("c.list({value})"),
            Shape::Numbers => format!("c.numbers({value})"),
            Shape::Structs(inner) => {
                return format!("\t{target}.entries, {target}.count = array(c, {value}, c.from{})\n", type_name(inner));
            }
        };
        format!("\t{target} = {converted}\n")
    };
    let (name, c_type) = (type_name(&own.name), c::type_name(&own.name));
    let body = String::from_iter(own.fields.iter().map(assignment));
    format!("\nfunc (c *call) from{name}(in {name}) (out C.{c_type}) {{\n{body}\treturn\n}}\n")
}

fn from_c(own: &Struct) -> String {
    let assignment = |field: &Field| {
        let convert = match own.shape(field) {
            Shape::Bytes => "goBytes",
            Shape::Text => "goText",
            Shape::Number => "uint64",
            Shape::List => "goList",
            _ => panic!("Go has no form for the result `{field}`"),
        };
        format!("\tout.{} = {convert}(in.{})\n", member_name(own, field), c_member(own, field))
    };
    let (name, c_type) = (type_name(&own.name), c::type_name(&own.name));
    format!(
        "
func read{name}(report *C.pointgate_report, item C.size_t) *{name} {{
\tvar in C.{c_type}
\tif !C.{c_type}_at(report, item, &in) {{
\t\treturn nil
\t}}
\tout := new({name})
{}\treturn out
}}
",
        String::from_iter(own.fields.iter().map(assignment))
    )
}

fn functions(scheme: &Description, signature: &Signature) -> String {
    variants(scheme).into_iter().map(|variant| variant_functions(scheme, signature, variant)).collect()
}

fn variant_functions(scheme: &Description, signature: &Signature, (suffix, key): (&str, Option<Field>)) -> String {
    let name = format!("Verify{}{suffix}", type_name(&signature.name));
    let has_results = key.is_some() == scheme.key.is_some();
    let mut about = format!("{name} {}{}", scheme.summary.replacen('V', "v", 1), about_key(key, "[ReadKey]"));
    let (item, convert) = match type_name(&signature.item().name) {
        _ if signature.has_bare_items() => {
            about += &format!(" An item: {}", signature.item().fields[0].description);
            ("[]byte".into(), "c.bytes".into())
        }
        item => (item.clone(), format!("c.from{item}")),
    };
    let (key_parameter, key) = if key.is_some() { ("key *Key, ", "c.key(key), ") } else { ("", "") };
    let (options_type, prelude, options) = match &signature.options {
        None => ("Options".into(), String::new(), "c.options(o)".into()),
        Some(own) if c::is_one_name(own) => {
            let argument = format!("c.text(o.{}), c.options(o.Options)", member_name(own, &own.fields[0]));
            (type_name(&own.name), String::new(), argument)
        }
        Some(own) => {
            let prelude = format!("\toptions := c.from{}(o)\n", type_name(&own.name));
            (type_name(&own.name), prelude, "&options, c.options(o.Options)".to_owned())
        }
    };
    let parameters = format!("items []{item}, {key_parameter}o {options_type}");
    let body = format!(
        "\tc := newCall()\n\tdefer c.free()\n\tentries, count := array(c, items, {convert})\n{prelude}\
         \tstatus := C.pointgate_verify_{}(entries, count, {key}{options}, c.report)\n",
        snake_case(&(signature.name.clone() + suffix))
    );
    let mut text =
        format!("\n{}func {name}({parameters}) error {{\n{body}\treturn c.err(status)\n}}\n", wrapped("// ", &about));
    if let Some(result) = signature.result.as_ref().filter(|_| has_results).map(|result| type_name(&result.name)) {
        let about = format!(
            "{name}Results is like [{name}], and also returns an entry for each item. An entry is nil if its item is \
             invalid or has no result, and always with StopEarly."
        );
        text += &format!(
            "\n{}func {name}Results({parameters}) ([]*{result}, error) {{\n{body}\treturn results(c, read{result}), c.err(status)\n}}\n",
            wrapped("// ", &about)
        );
    }
    text
}
