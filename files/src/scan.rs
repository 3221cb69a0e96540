//! What a reader reports to: the fields and points that it finds, and its remarks.

use crate::{
    CheckOptions, Error,
    concern::{Concern, Concerns},
    error::malformed,
    field::{PointField, PointKind, Position},
    role::{Ceremony, SetupKind},
};
use pointgate_core::{Encoding, Reason};
use pointgate_formats::hex;
pub(crate) use pointgate_formats::snark::Flaw;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FieldId(pub u16);

/// Which point of the file this is. Ordered by `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub index: u64,
    pub place: Position,
    pub field: FieldId,
    pub identity_allowed: bool,
}

/// Without a flaw, `bytes` has exactly the field's width. With one, it is only material for a hint.
pub(crate) struct FoundPoint<'a> {
    pub slot: Slot,
    pub bytes: &'a [u8],
    pub flaw: Option<Flaw>,
}

/// What a reader finds, in the file's order.
pub(crate) enum Event<'a> {
    Point(&'a PointField, FoundPoint<'a>),
    /// The points with a role from here to [`Event::SetupEnds`] belong together.
    SetupBegins(SetupKind),
    Ceremony(Ceremony),
    SetupEnds,
}

pub(crate) type Consumer<'a> = &'a mut dyn FnMut(Event<'_>) -> Result<(), Error>;

/// Everything known about a file but its points.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The distinct layouts found, in words. Only JSON can have several.
    pub layouts: Vec<String>,
    /// By [`FieldId`], each with its number of points.
    pub fields: Vec<(PointField, u64)>,
    pub count: u64,
    pub concerns: Concerns,
    pub not_checked: Vec<String>,
}

pub(crate) struct Scan<'a> {
    pub options: &'a CheckOptions,
    outline: Outline,
    ids: HashMap<PointField, FieldId>,
    in_setup: bool,
    consumer: Consumer<'a>,
    decoded: Vec<u8>,
}

impl<'a> Scan<'a> {
    pub fn new(options: &'a CheckOptions, consumer: Consumer<'a>) -> Self {
        let outline = Outline::default();
        Self { options, outline, ids: HashMap::new(), in_setup: false, consumer, decoded: Vec::new() }
    }

    pub fn finish(self) -> Outline {
        self.outline
    }

    /// The points so far.
    pub fn count(&self) -> u64 {
        self.outline.count
    }

    pub fn layout(&mut self, layout: impl Into<String>) {
        let layout = layout.into();
        if !self.outline.layouts.contains(&layout) {
            self.outline.layouts.push(layout);
        }
    }

    pub fn has_layout(&self) -> bool {
        !self.outline.layouts.is_empty()
    }

    /// The first remark on data that was passed over.
    pub fn passed_over(&self) -> Option<&str> {
        self.outline.concerns.first(Concern::PassedOver)
    }

    pub fn raise(&mut self, concern: Concern, detail: impl Into<String>) {
        self.outline.concerns.push(concern, detail);
    }

    pub fn not_checked(&mut self, what: &str) {
        if !self.outline.not_checked.iter().any(|known| known == what) {
            self.outline.not_checked.push(what.into());
        }
    }

    pub fn begin_setup(&mut self, kind: SetupKind) -> Result<(), Error> {
        if std::mem::replace(&mut self.in_setup, true) {
            return Err(malformed!("the file is ambiguous: it has a key or setup inside a setup"));
        }
        (self.consumer)(Event::SetupBegins(kind))
    }

    pub fn ceremony(&mut self, ceremony: Ceremony) -> Result<(), Error> {
        (self.consumer)(Event::Ceremony(ceremony))
    }

    pub fn end_setup(&mut self) -> Result<(), Error> {
        self.in_setup = false;
        (self.consumer)(Event::SetupEnds)
    }

    /// Declares a field, or finds it again.
    pub fn field(&mut self, field: PointField) -> Result<FieldId, Error> {
        if let Some(&id) = self.ids.get(&field) {
            return Ok(id);
        }
        if let Some(asked) = self.options.curve.filter(|&asked| asked != field.kind.curve) {
            return Err(malformed!("the file is on {}, but --curve says {asked}", field.kind.curve));
        }
        let id = u16::try_from(self.ids.len()).map(FieldId);
        let id =
            id.map_err(|_| malformed!("the file has points under more than {} different paths", self.ids.len()))?;
        self.ids.insert(field.clone(), id);
        self.outline.fields.push((field, 0));
        Ok(id)
    }

    fn kind(&self, field: FieldId) -> PointKind {
        self.outline.fields[usize::from(field.0)].0.kind
    }

    pub fn bytes(&mut self, field: FieldId, place: Position, bytes: &[u8]) -> Result<(), Error> {
        let kind = self.kind(field);
        let flaw = match (kind.encoding, bytes) {
            _ if bytes.len() == kind.width => None,
            // The only well-formed point that is shorter than its encoding's width.
            (Encoding::Sec1 | Encoding::Sec1Uncompressed, [0]) => Some(Flaw::new(Reason::Identity)),
            _ => Some(Flaw::new(Reason::BadLength)),
        };
        self.emit(field, place, bytes, flaw)
    }

    pub fn hex(&mut self, field: FieldId, place: Position, text: &[u8]) -> Result<(), Error> {
        let mut decoded = std::mem::take(&mut self.decoded);
        let outcome = match decode_hex(text, &mut decoded) {
            Ok(()) => self.bytes(field, place, &decoded),
            Err(flaw) => self.flawed(field, place, flaw),
        };
        self.decoded = decoded;
        outcome
    }

    /// A point that the reader has put together from text.
    pub fn converted(&mut self, field: FieldId, place: Position, point: Result<Vec<u8>, Flaw>) -> Result<(), Error> {
        match point {
            Ok(bytes) => self.bytes(field, place, &bytes),
            Err(flaw) => self.flawed(field, place, flaw),
        }
    }

    pub fn flawed(&mut self, field: FieldId, place: Position, flaw: Flaw) -> Result<(), Error> {
        self.emit(field, place, &[], Some(flaw))
    }

    fn emit(&mut self, id: FieldId, place: Position, bytes: &[u8], flaw: Option<Flaw>) -> Result<(), Error> {
        let (field, count) = &mut self.outline.fields[usize::from(id.0)];
        let identity_allowed = field.allows_identity(self.options);
        let slot = Slot { index: self.outline.count, place, field: id, identity_allowed };
        *count += 1;
        self.outline.count += 1;
        (self.consumer)(Event::Point(field, FoundPoint { slot, bytes, flaw }))
    }
}

/// [`hex::digits`] of text that may be no UTF-8.
pub(crate) fn hex_digits(text: &[u8]) -> &[u8] {
    str::from_utf8(text).map_or(text.trim_ascii(), |text| hex::digits(text).as_bytes())
}

/// Replaces `bytes` with those that `text` spells.
pub(crate) fn decode_hex(text: &[u8], bytes: &mut Vec<u8>) -> Result<(), Flaw> {
    bytes.clear();
    let is_hex = str::from_utf8(text).is_ok_and(|text| hex::append(text, bytes));
    if is_hex { Ok(()) } else { Err(Flaw::bad_hex(hex_digits(text))) }
}
