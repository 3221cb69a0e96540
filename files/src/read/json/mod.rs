//! JSON files. An array that is the whole payload streams element by element; the rest is read whole, less its blobs.

mod ethereum;
mod names;
mod shape;
mod snark;
mod walk;

use super::MEANING;
use crate::{
    Error,
    error::malformed,
    field::{IdentityRule, Locator, PointField, PointKind},
    scan::{FieldId, Scan},
};
use pointgate_formats::json::{self, Object, Path, Sink, Value};
use pointgate_formats::snark::json::notation;
use std::io::Read;

/// The digits of the largest scalar.
const SCALAR_DIGITS: usize = 78;

pub(super) fn read(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut payload = Payload { scan, holds: Elements::Unknown, is_empty_list: false, list_kind: None };
    let top = json::stream(text, &mut payload)?;
    if !top.is_container() {
        return Err(malformed!("expected a JSON array or object"));
    }
    let Payload { is_empty_list, list_kind, .. } = payload;
    if let Value::Object(object) = &top {
        list_kind.map_or(Ok(()), |kind| require_declared_kind(object, kind))?;
        walk::object(object, &Path::Top, scan)?;
    }
    if scan.count() == 0 && (scan.passed_over().is_some() || !(is_empty_list || scan.has_layout())) {
        let members = top.object().map(|object| format!(" (its members: {})", shape::keys(object))).unwrap_or_default();
        let passed_over = scan.passed_over().map(|text| format!("; {text}")).unwrap_or_default();
        return Err(malformed!(
            "the JSON is of no known layout{members}{passed_over}. Put points in an array of hex strings to check them"
        ));
    }
    if !scan.has_layout() {
        scan.layout("JSON document");
    }
    Ok(())
}

/// A request to the service says what its points are, but perhaps only after they have streamed by.
fn require_declared_kind(object: &Object, kind: PointKind) -> Result<(), Error> {
    let name = |key| object.get(key).and_then(Value::text);
    let curve = name("curve").and_then(|name| name.parse().ok()).unwrap_or(kind.curve);
    let group = name("group").and_then(|name| name.parse().ok()).unwrap_or(kind.group);
    let usual = if (curve, group) == (kind.curve, kind.group) { kind.encoding } else { curve.default_encoding(group) };
    let declared = PointKind::new(curve, group, name("encoding").and_then(|name| name.parse().ok()).unwrap_or(usual))?;
    if declared == kind {
        Ok(())
    } else {
        Err(malformed!("the document says what its points are: pass {}", declared.flags()))
    }
}

/// The array that is streaming by.
struct Payload<'a, 'b> {
    scan: &'a mut Scan<'b>,
    holds: Elements,
    is_empty_list: bool,
    list_kind: Option<PointKind>,
}

/// The first element that is not null tells.
#[derive(Clone, Copy)]
enum Elements {
    Unknown,
    Records,
    /// `only_scalars`: every element so far is a decimal number too short for a point.
    Points {
        field: FieldId,
        kind: PointKind,
        only_scalars: bool,
    },
}

impl Payload<'_, '_> {
    fn begin_list(&mut self, path: &Path<'_>, nulls: u64) -> Result<(), Error> {
        let kind = PointKind::of_list(self.scan.options, None)?;
        self.scan.layout("JSON array of hex points");
        self.scan.not_checked(MEANING);
        let field = PointField::new(format!("{path}[*]"), kind, IdentityRule::Legal, Locator::Path).distinct(true);
        let field = self.scan.field(field)?;
        self.list_kind = Some(kind);
        self.holds = Elements::Points { field, kind, only_scalars: true };
        (0..nulls).try_for_each(|index| self.scan.converted(field, [index, 0], notation::hex(&Value::Null)))
    }
}

impl Sink for Payload<'_, '_> {
    type Error = Error;

    fn element(&mut self, path: &Path<'_>, index: u64, element: Value) -> Result<(), Error> {
        match (self.holds, &element) {
            (Elements::Unknown, Value::Null) => return Ok(()),
            (Elements::Unknown, Value::Object(_) | Value::Array(_)) => self.holds = Elements::Records,
            (Elements::Unknown, _) => self.begin_list(path, index)?,
            _ => {}
        }
        match &mut self.holds {
            Elements::Points { field, kind, only_scalars } => {
                let is_scalar = |text: &str| {
                    notation::is_decimal(text) && text.len() <= SCALAR_DIGITS && text.len() != 2 * kind.width
                };
                *only_scalars &= element.text().is_some_and(is_scalar);
                self.scan.converted(*field, [index, 0], notation::hex(&element))
            }
            _ if element.is_container() || matches!(element, Value::Null) => {
                walk::value(&element, &Path::Element(path, index), self.scan)
            }
            _ => Err(malformed!("{path}[{index}] is not an object, as the array's other elements are")),
        }
    }

    fn end(&mut self, path: &Path<'_>, length: u64) -> Result<(), Error> {
        match std::mem::replace(&mut self.holds, Elements::Unknown) {
            Elements::Points { only_scalars: true, .. } => {
                Err(malformed!("{path} holds decimal numbers, as snarkjs's public.json does, and no points"))
            }
            Elements::Unknown if length > 0 => Err(malformed!("{path} holds only nulls, and no points")),
            Elements::Unknown => {
                self.is_empty_list = true;
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
