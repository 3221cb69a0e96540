//! Holds each operation's fields against the `.proto`.

use super::{ALL, BinaryBody};
use crate::request::{Field, Kind, REST_ONLY};
use prost::Message;
use prost_types::{
    FileDescriptorSet,
    field_descriptor_proto::{Label, Type},
};

/// Each field's number, its name, and its type as the `.proto` writes it.
type Layout = Vec<(u32, String, String)>;

fn of_fields(fields: &[Field], packed_number: Option<u32>) -> Layout {
    let mut layout = Layout::from_iter(packed_number.map(|number| (number, "packed".into(), "bytes".into())));
    for field in fields.iter().filter(|field| field.number != REST_ONLY) {
        layout.push((field.number, field.name.into(), of_kind(&field.kind)));
        if let Kind::BytesOrJson { json_number } = field.kind {
            layout.push((json_number, format!("{field}_json"), "string".into()));
        }
    }
    layout.sort();
    layout
}

fn of_kind(kind: &Kind) -> String {
    match kind {
        Kind::Name(_) | Kind::Text | Kind::Json => "string".into(),
        Kind::Flag { .. } => "bool".into(),
        Kind::Number => "unsigned".into(),
        Kind::Bytes | Kind::BytesOrJson { .. } => "bytes".into(),
        Kind::List(entry) => format!("repeated {}", of_kind(entry)),
        Kind::Object(_, fields) => format!("{:?}", of_fields(fields, None)),
    }
}

fn of_message(descriptors: &FileDescriptorSet, full_name: &str) -> Layout {
    let mut messages = descriptors.file.iter().flat_map(|file| &file.message_type);
    let message = messages.find(|message| format!(".pointgate.v1.{}", message.name()) == full_name).unwrap();
    let mut layout = Layout::new();
    for field in &message.field {
        let kind = match field.r#type() {
            Type::Message => format!("{:?}", of_message(descriptors, field.type_name())),
            Type::Uint32 | Type::Uint64 => "unsigned".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        let label = if field.label() == Label::Repeated { "repeated " } else { "" };
        layout.push((field.number() as u32, field.name().into(), format!("{label}{kind}")));
    }
    layout.sort();
    layout
}

#[test]
fn every_operation_has_the_fields_of_its_protobuf_message() {
    let descriptors = FileDescriptorSet::decode(pointgate_proto::FILE_DESCRIPTOR_SET).unwrap();
    for interface in ALL.iter() {
        let mut services = descriptors.file.iter().flat_map(|file| &file.service);
        let service = services.find(|it| format!("pointgate.v1.{}", it.name()) == interface.grpc_service).unwrap();
        let packed_number = match interface.binary_body {
            Some(BinaryBody::Packed { number }) => Some(number),
            _ => None,
        };
        for method in &interface.grpc_methods {
            let declared = service.method.iter().find(|it| it.name() == method.name).expect(&method.name);
            assert_eq!(declared.client_streaming(), method.stream_route.is_some(), "{}", method.name);
            assert_eq!(of_fields(&interface.fields, packed_number), of_message(&descriptors, declared.input_type()));
        }
    }
}
