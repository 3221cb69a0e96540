//! A scheme as the typed functions of C and Go have it: its structs, and the form of each member.

use crate::text::objects;
use pointgate_proofs::{
    request::{Field, Kind},
    schemes::{ALLOW, Description, IDENTIFY, KEY_NAME, SOUNDNESS_BITS},
};

/// The documented names that the rules would spell otherwise, in the registry's or the rules' words.
const NAMES: [(&str, &str); 5] = [
    ("BlobItem", "Blob"),
    ("CellItem", "Cell"),
    ("OpeningItem", "Opening"),
    ("SignatureItem", "Signed"),
    ("SnarkProof", "Proof"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Item,
    Options,
    Result,
}

/// A member's form. The names are those of `pointgate_shape`.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Bytes,
    Text,
    Flag,
    Number,
    NonzeroNumber,
    BytePointer,
    List,
    Numbers,
    Structs(&'static str),
}

pub struct Struct {
    /// In CamelCase.
    pub name: String,
    pub about: String,
    pub role: Role,
    pub fields: Vec<Field>,
}

impl Struct {
    pub fn shape(&self, field: &Field) -> Shape {
        match field.kind {
            Kind::Bytes | Kind::BytesOrJson { .. } => Shape::Bytes,
            Kind::Name(_) | Kind::Text => Shape::Text,
            Kind::Flag { default: false } => Shape::Flag,
            // Its 0 is a version, and cannot also mean the default.
            Kind::Number if field.name == "wrapper_version" => Shape::BytePointer,
            Kind::Number if self.role == Role::Options => Shape::NonzeroNumber,
            Kind::Number => Shape::Number,
            Kind::List(Kind::Number) => Shape::Numbers,
            Kind::List(Kind::Object(name, _)) => Shape::Structs(type_name(name)),
            Kind::List(_) => Shape::List,
            Kind::Flag { default: true } | Kind::Json | Kind::Object(..) => panic!("C has no shape for `{field}`"),
        }
    }
}

/// The parts of a scheme's typed function.
pub struct Signature {
    /// The scheme's name in CamelCase.
    pub name: String,
    /// The structs within an item, and then the item.
    pub items: Vec<Struct>,
    pub options: Option<Struct>,
    pub result: Option<Struct>,
}

impl Signature {
    pub fn of(scheme: &Description) -> Self {
        let name = scheme.grpc_method().replacen("Verify", "", 1);
        let of_object = |(object, fields): (&'static str, &[Field])| Struct {
            name: type_name(object).into(),
            about: format!("an entry of a list in the scheme `{}`", scheme.name),
            role: Role::Item,
            fields: fields.to_vec(),
        };
        let unless_empty = |suffix, about: &str, role, fields: Vec<Field>| {
            let about = format!("{about} the scheme `{}`", scheme.name);
            (!fields.is_empty()).then(|| Struct { name: format!("{name}{suffix}"), about, role, fields })
        };
        Self {
            items: objects(&scheme.fields).into_iter().map(of_object).collect(),
            options: unless_empty("Options", "the options of", Role::Options, call_options(scheme)),
            result: unless_empty("Result", "what a valid item gets from", Role::Result, scheme.result.to_vec()),
            name,
        }
    }

    pub fn item(&self) -> &Struct {
        self.items.last().expect("a scheme has items")
    }

    /// Whether an item is one run of bytes, and so needs no struct.
    pub fn has_bare_items(&self) -> bool {
        matches!(self.item().fields[..], [Field { kind: Kind::Bytes, .. }])
    }
}

fn type_name(object: &'static str) -> &'static str {
    NAMES.iter().find(|(own, _)| *own == object).map_or(object, |(_, name)| name)
}

/// The scheme's own options, less those that are given when its key is read.
fn call_options(scheme: &Description) -> Vec<Field> {
    let of_key = scheme.key.iter().flat_map(|kind| kind.reading.iter().chain([&kind.field]));
    let mut elsewhere = Vec::from_iter(of_key.chain(&[SOUNDNESS_BITS, IDENTIFY, ALLOW, KEY_NAME]).map(|it| it.name));
    elsewhere.extend(["commitment_hash", "items"]);
    scheme.fields.iter().filter(|field| !elsewhere.contains(&field.name)).copied().collect()
}

/// A scheme's functions, each as the end of its name and its key. Where items may bring keys of their own, the set of
/// keys gets a second function, as in Rust.
pub fn variants(scheme: &Description) -> Vec<(&'static str, Option<Field>)> {
    let key = scheme.key.map(|kind| kind.field);
    if scheme.items_may_bring_keys { vec![("", None), ("By", key)] } else { vec![("", key)] }
}

/// What a typed function says of its key.
pub fn about_key(key: Option<Field>, reader: &str) -> String {
    match key {
        None => String::new(),
        Some(field) if field.name == "key" => format!(" The key comes from {reader}."),
        Some(field) => format!(" The key comes from {reader} with the kind \"{field}\": {}", field.description),
    }
}
