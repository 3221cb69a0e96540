//! Python's typed function for each scheme, on the one generic call of the native module.

use crate::{
    MARK,
    shapes::Signature,
    text::{described, objects, wrapped},
};
use pointgate_proofs::{
    request::{Field, Kind},
    schemes::{ALL, Description, IDENTIFY, KEY_NAME, SOUNDNESS_BITS},
};

/// What the package offers besides the schemes.
const FIXED_NAMES: [&str; 9] =
    ["Invalid", "Key", "KeyWarning", "KzgSetup", "Report", "__version__", "pairing_check", "set_threads", "validate"];

/// It is written as ruff would leave it: a closing comma keeps each list one entry to a line.
pub fn schemes() -> String {
    let mut names = Vec::from(FIXED_NAMES.map(String::from));
    let mut body = String::new();
    for scheme in ALL.iter() {
        let result = Signature::of(scheme).result.map(|result| result.name);
        if let Some(result) = &result {
            let member = |field: &Field| {
                format!("    {field}: {}\n{}", result_type(&field.kind), docstring("    ", &[field.description.into()]))
            };
            body += &format!("\n\nclass {result}(TypedDict, total=False):\n");
            body += &format!("    \"\"\"What a valid item gets from `{}`.\"\"\"\n\n", function_name(scheme));
            body.extend(scheme.result.iter().map(member));
            names.push(result.clone());
        }
        body += &function(scheme, result.as_deref().unwrap_or("None"));
        names.push(function_name(scheme));
    }
    names.sort();
    let names = String::from_iter(names.iter().map(|name| format!("    \"{name}\",\n")));
    let template = include_str!("../templates/__init__.py.in");
    format!("# {MARK}\n{}{body}", template.replace("@NAMES@\n", &names))
}

fn function_name(scheme: &Description) -> String {
    format!("verify_{}", scheme.name.replace('-', "_"))
}

fn function(scheme: &Description, result: &str) -> String {
    let key = scheme.key.map(|kind| kind.field.name);
    let mut options = scheme.fields[..scheme.fields.len() - 1].to_vec();
    options.retain(|field| field.name != KEY_NAME.name);
    // The key may be given by position, and the options of every call come last.
    options.sort_by_key(|field| (Some(field.name) != key, [SOUNDNESS_BITS.name, IDENTIFY.name].contains(&field.name)));

    let item_fields = scheme.item.fields();
    let may_be_bare = scheme.takes_binary_body || item_fields.len() == 1;
    let mut parameters = format!("    items: Iterable[{}Item],\n", if may_be_bare { "Buffer | " } else { "" });
    for (index, field) in options.iter().enumerate() {
        if index == usize::from(key.is_some()) {
            parameters += "    *,\n";
        }
        parameters += &match field.kind {
            _ if Some(field.name) == key => format!("    {field}: Key | Buffer | Json | None = None,\n"),
            Kind::Flag { default } => format!("    {field}: bool = {},\n", if default { "True" } else { "False" }),
            kind => format!("    {field}: {} | None = None,\n", argument_type(&kind)),
        };
    }

    let listed = |fields: &[Field]| Vec::from_iter(fields.iter().map(|it| format!("- `{it}`: {}", described(it))));
    let bare = if may_be_bare { format!(", or `{}` alone", item_fields[0]) } else { String::new() };
    let mut lines = vec![scheme.summary.into(), String::new(), format!("An item is a dict of these{bare}:")];
    lines.extend(listed(item_fields));
    for (name, fields) in objects(item_fields) {
        lines.extend([String::new(), format!("Each {name} is a dict of these:")]);
        lines.extend(listed(fields));
    }
    lines.extend([String::new(), "Options:".into()]);
    lines.extend(listed(&options));
    lines.push("- `kzg_setup`: For blobs, a setup in place of Ethereum's mainnet one.".into());

    let entries = String::from_iter(options.iter().map(|field| format!("        \"{field}\": {field},\n")));
    format!(
        "\n\ndef {}(\n{parameters}    kzg_setup: KzgSetup | None = None,\n) -> Report[{result}]:\n{}\
         \x20   options: dict[str, object] = {{\n{entries}    }}\n    return verify(\"{}\", items, options, kzg_setup)\n",
        function_name(scheme),
        docstring("    ", &lines),
        scheme.name,
    )
}

fn docstring(indent: &str, paragraphs: &[String]) -> String {
    let opened = [format!("\"\"\"{}", paragraphs[0])].into_iter().chain(paragraphs[1..].iter().cloned());
    let text = String::from_iter(opened.map(|paragraph| wrapped(indent, &paragraph)));
    if text.lines().count() == 1 { format!("{}\"\"\"\n", text.trim_end()) } else { format!("{text}{indent}\"\"\"\n") }
}

fn argument_type(kind: &Kind) -> String {
    match kind {
        Kind::Name(_) | Kind::Text => "str".into(),
        Kind::Flag { .. } => "bool".into(),
        Kind::Number => "int".into(),
        Kind::Bytes => "Buffer".into(),
        Kind::Json | Kind::BytesOrJson { .. } => "Buffer | Json".into(),
        Kind::List(entry) => format!("Iterable[{}]", argument_type(entry)),
        Kind::Object(..) => "Item".into(),
    }
}

fn result_type(kind: &Kind) -> String {
    match kind {
        Kind::Bytes => "bytes".into(),
        Kind::List(entry) => format!("list[{} | None]", result_type(entry)),
        other => argument_type(other),
    }
}
