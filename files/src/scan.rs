//! What a reader reports to: the fields and points that it finds, and its remarks.

use crate::{
    Error, Options,
    error::malformed,
    field::{Field, Kind, Place},
};
use pointgate_core::{Encoding, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FieldId(pub u16);

/// Which point of the file this is. Ordered by `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub index: u64,
    pub place: Place,
    pub field: FieldId,
    pub identity_allowed: bool,
}

/// A verdict that the reader reached itself, because the text gives no bytes of the field's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flaw {
    pub reason: Reason,
    pub hint: Option<&'static str>,
}

impl Flaw {
    pub const fn new(reason: Reason) -> Self {
        Self { reason, hint: None }
    }

    pub const fn hinted(reason: Reason, hint: &'static str) -> Self {
        Self { reason, hint: Some(hint) }
    }
}

/// Without a flaw, `bytes` has exactly the field's width. With one, it is only material for a hint.
pub(crate) struct Point<'a> {
    pub slot: Slot,
    pub bytes: &'a [u8],
    pub flaw: Option<Flaw>,
}

type Consumer<'a> = &'a mut dyn FnMut(&Field, Point<'_>) -> Result<(), Error>;

/// Everything known about a file but its points.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub layout: String,
    /// By [`FieldId`], each with its number of points.
    pub fields: Vec<(Field, u64)>,
    pub count: u64,
    pub warnings: Vec<String>,
    pub not_checked: Vec<String>,
}

pub(crate) struct Scan<'a> {
    pub options: &'a Options,
    outline: Outline,
    consumer: Consumer<'a>,
    decoded: Vec<u8>,
}

impl<'a> Scan<'a> {
    pub fn new(options: &'a Options, consumer: Consumer<'a>) -> Self {
        Self { options, outline: Outline::default(), consumer, decoded: Vec::new() }
    }

    pub fn finish(self) -> Outline {
        self.outline
    }

    pub fn layout(&mut self, layout: impl Into<String>) {
        self.outline.layout = layout.into();
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        push_once(&mut self.outline.warnings, warning.into());
    }

    pub fn not_checked(&mut self, what: impl Into<String>) {
        push_once(&mut self.outline.not_checked, what.into());
    }

    /// Declares a field, or finds it again. Readers take names from fixed tables, so a file has only a few.
    pub fn field(&mut self, field: Field) -> Result<FieldId, Error> {
        let fields = &mut self.outline.fields;
        if let Some(asked) = self.options.curve.filter(|&asked| asked != field.kind.curve) {
            return Err(malformed!("the file is on {}, but --curve says {asked}", field.kind.curve));
        }
        let index = fields.iter().position(|(known, _)| *known == field).unwrap_or_else(|| {
            fields.push((field, 0));
            fields.len() - 1
        });
        u16::try_from(index).map(FieldId).map_err(|_| malformed!("the file has too many fields"))
    }

    fn kind(&self, field: FieldId) -> Kind {
        self.outline.fields[usize::from(field.0)].0.kind
    }

    pub fn bytes(&mut self, field: FieldId, place: Place, bytes: &[u8]) -> Result<(), Error> {
        let kind = self.kind(field);
        let flaw = match (kind.encoding, bytes) {
            _ if bytes.len() == kind.width => None,
            // The only well-formed point that is shorter than its encoding's width.
            (Encoding::Sec1 | Encoding::Sec1Uncompressed, [0]) => Some(Flaw::new(Reason::Identity)),
            _ => Some(Flaw::new(Reason::BadLength)),
        };
        self.emit(field, place, bytes, flaw)
    }

    pub fn hex(&mut self, field: FieldId, place: Place, text: &[u8]) -> Result<(), Error> {
        let mut decoded = std::mem::take(&mut self.decoded);
        let outcome = match decode_hex(text, &mut decoded) {
            Ok(()) => self.bytes(field, place, &decoded),
            Err(flaw) => self.flawed(field, place, flaw),
        };
        self.decoded = decoded;
        outcome
    }

    pub fn flawed(&mut self, field: FieldId, place: Place, flaw: Flaw) -> Result<(), Error> {
        self.emit(field, place, &[], Some(flaw))
    }

    fn emit(&mut self, id: FieldId, place: Place, bytes: &[u8], flaw: Option<Flaw>) -> Result<(), Error> {
        let (field, count) = &mut self.outline.fields[usize::from(id.0)];
        let identity_allowed = field.identity.allows(self.options);
        let slot = Slot { index: self.outline.count, place, field: id, identity_allowed };
        *count += 1;
        self.outline.count += 1;
        (self.consumer)(field, Point { slot, bytes, flaw })
    }
}

fn push_once(remarks: &mut Vec<String>, remark: String) {
    if !remarks.contains(&remark) {
        remarks.push(remark);
    }
}

/// `text` without the white space around it and without `0x`.
pub(crate) fn hex_digits(text: &[u8]) -> &[u8] {
    match text.trim_ascii() {
        [b'0', b'x' | b'X', digits @ ..] => digits,
        digits => digits,
    }
}

pub(crate) fn decode_hex(text: &[u8], bytes: &mut Vec<u8>) -> Result<(), Flaw> {
    let digits = hex_digits(text);
    bytes.resize(digits.len() / 2, 0);
    // The decoder would strip a second prefix.
    if !matches!(digits, [b'0', b'x' | b'X', ..]) && const_hex::decode_to_slice(digits, bytes).is_ok() {
        Ok(())
    } else if digits.iter().all(u8::is_ascii_hexdigit) {
        Err(Flaw::hinted(Reason::BadHex, "an odd number of hex digits"))
    } else {
        Err(Flaw::new(Reason::BadHex))
    }
}
