//! Reads the options of a request whose body is binary.

use super::names::Seen;
use crate::{
    engine::Lease,
    error::{ApiError, Result, excerpt},
    request::{Builder, Field, Kind, Limits, Path, Place, Request, Slot},
    settings::Settings,
};

/// The request has no items yet. A list of names has commas between them.
pub(super) fn read(
    fields: &'static [Field],
    parameters: &[(String, String)],
    lease: &mut Lease,
    settings: &Settings,
) -> Result<Request> {
    let mut builder = Builder::new(fields, Limits { lease, settings });
    let mut seen = Seen::new(&fields[..fields.len() - 1]);
    for (name, text) in parameters {
        let index = seen.meet(name, Path::Body)?;
        let kind = fields[index].kind;
        if let Kind::List(entry @ Kind::Name(_)) = kind {
            for name in text.split(',').filter(|name| !name.is_empty()) {
                let place = builder.add_entry(Place::REQUEST.field(index), entry)?;
                let span = builder.text(name)?;
                builder.set(place, Slot::Text(span));
            }
            continue;
        }
        let slot = match kind {
            Kind::Name(_) | Kind::Text => Some(Slot::Text(builder.text(text)?)),
            Kind::Flag { .. } => text.parse().ok().map(Slot::Flag),
            Kind::Number => text.parse().ok().map(Slot::number),
            _ => return Err(ApiError::bad_field(name, "this option needs a JSON request")),
        };
        let mismatch = || format!("expected {}, found {:?}", kind.expected(), excerpt(text));
        builder.set(Place::REQUEST.field(index), slot.ok_or_else(|| ApiError::bad_field(name, mismatch()))?);
    }
    Ok(builder.finish())
}
