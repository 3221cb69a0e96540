//! JSON files. An array at the top streams element by element; an object is read whole, less its blobs.

mod decimal;
mod ethereum;
mod shape;
mod snarkjs;
mod value;

use super::vector::MEANING;
use crate::{
    Error,
    error::{malformed, quoted},
    field::{Field, IdentityRule, Kind, Locator},
    scan::{FieldId, Scan},
};
use shape::{Cursor, Shape};
use std::io::Read;
use value::{Object, Value};

/// The members under which API answers carry their payload, and how deep they may nest.
const ENVELOPES: [&str; 4] = ["result", "data", "blobsBundle", "blobs_bundle"];
const MAX_ENVELOPES: usize = 3;

pub(super) fn read(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut array = Array::new("$");
    match value::parse(text, &mut |element| array.push(&element, scan))? {
        Some(object) => read_payload(&object, "$", 0, scan),
        None => array.finish(scan),
    }
}

fn read_payload(object: &Object, path: &str, depth: usize, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut envelopes = ENVELOPES.iter().filter_map(|key| Some((key, object.get(key)?)));
    match (shape_of(object, path)?, envelopes.next(), envelopes.next()) {
        (Some(shape), None, _) => (shape.read)(object, Cursor { path, record: None }, scan),
        (None, Some((key, payload)), None) if depth < MAX_ENVELOPES => {
            let path = format!("{path}.{key}");
            match payload {
                Value::Object(payload) => read_payload(payload, &path, depth + 1, scan),
                Value::Array(elements) => {
                    let mut array = Array::new(&path);
                    elements.iter().try_for_each(|element| array.push(element, scan))?;
                    array.finish(scan)
                }
                _ => Err(malformed!("{path} is neither an object nor an array, so the file holds no points")),
            }
        }
        (None, None, _) => Err(unknown_layout(object, path)),
        _ => Err(malformed!("{path} is ambiguous: it has more than one payload, or one nested too deeply")),
    }
}

/// An object that fits two layouts is refused: its other reader might use the points that we passed over.
fn shape_of(object: &Object, path: &str) -> Result<Option<&'static Shape>, Error> {
    let shapes = ethereum::SHAPES.iter().chain(snarkjs::SHAPES);
    let mut fitting = shapes.filter(|shape| shape.marks.iter().any(|key| object.get(key).is_some()));
    match (fitting.next(), fitting.next()) {
        (Some(one), Some(other)) => Err(malformed!("{path} has members of both {} and {}", one.name, other.name)),
        (shape, _) => Ok(shape),
    }
}

fn unknown_layout(object: &Object, path: &str) -> Error {
    let keys: Vec<String> = object.iter().take(8).map(|(key, _)| quoted(key)).collect();
    malformed!(
        "{path} is a JSON object of no known layout (its members: {}); extract the points into an array of hex strings",
        keys.join(", ")
    )
}

/// An array of hex points, or of records of one shape. Its first element that is not null says which.
struct Array<'a> {
    path: &'a str,
    records_path: String,
    length: u64,
    content: Option<Content>,
    /// Whether every element so far is a decimal number too short for a point.
    only_scalars: bool,
}

#[derive(Clone, Copy)]
enum Content {
    Points(FieldId, Kind),
    Records(&'static Shape),
}

impl<'a> Array<'a> {
    fn new(path: &'a str) -> Self {
        Self { path, records_path: format!("{path}[*]"), length: 0, content: None, only_scalars: true }
    }

    fn push(&mut self, element: &Value, scan: &mut Scan<'_>) -> Result<(), Error> {
        let index = self.length;
        self.length += 1;
        let content = match (self.content, element) {
            (Some(content), _) => content,
            (None, Value::Null) => return Ok(()),
            (None, _) => self.begin(element, index, scan)?,
        };
        match content {
            Content::Points(field, kind) => {
                self.only_scalars &= matches!(element, Value::Text(text)
                    if decimal::is_plain(text) && text.len() <= 78 && text.len() != 2 * kind.width);
                shape::hex(element, field, [index, 0], scan)
            }
            Content::Records(shape) => self.record(shape, element, index, scan),
        }
    }

    /// Decides what the array holds from the element at `index`, and catches up on the nulls before it.
    fn begin(&mut self, element: &Value, index: u64, scan: &mut Scan<'_>) -> Result<Content, Error> {
        let content = match element {
            Value::Object(object) => {
                let path = format!("{}[{index}]", self.path);
                let shape = shape_of(object, &path)?.ok_or_else(|| unknown_layout(object, &path))?;
                if !shape.repeats {
                    return Err(malformed!("{path} is {}, which must be in a file of its own", shape.name));
                }
                Content::Records(shape)
            }
            Value::Array(_) => return Err(malformed!("{}[{index}] is an array; expected a hex string", self.path)),
            _ => {
                let kind = Kind::of_list(scan.options, None)?;
                scan.layout("JSON array of hex points");
                scan.not_checked(MEANING);
                let field = Field::new(&self.records_path, kind, IdentityRule::Legal, Locator::JsonPath);
                Content::Points(scan.field(field)?, kind)
            }
        };
        self.content = Some(content);
        for null in 0..index {
            match content {
                Content::Points(field, _) => shape::hex(&Value::Null, field, [null, 0], scan)?,
                Content::Records(shape) => self.record(shape, &Value::Null, null, scan)?,
            }
        }
        Ok(content)
    }

    fn record(&self, shape: &Shape, element: &Value, index: u64, scan: &mut Scan<'_>) -> Result<(), Error> {
        let cursor = Cursor { path: &self.records_path, record: Some(index) };
        match element {
            Value::Null if shape.may_be_null => Ok(()),
            Value::Object(object) if shape_of(object, &cursor.to_string())?.is_some_and(|it| it.name == shape.name) => {
                (shape.read)(object, cursor, scan)
            }
            _ => Err(malformed!("{cursor} is not {}, as the array's other elements are", shape.name)),
        }
    }

    fn finish(mut self, scan: &mut Scan<'_>) -> Result<(), Error> {
        match self.content {
            Some(Content::Points(..)) if self.only_scalars => {
                Err(malformed!("{} holds decimal numbers, as snarkjs's public.json does, and no points", self.path))
            }
            Some(_) => Ok(()),
            None if self.length > 0 => Err(malformed!("{} holds only nulls, and no points", self.path)),
            None => self.begin(&Value::Null, 0, scan).map(drop),
        }
    }
}
