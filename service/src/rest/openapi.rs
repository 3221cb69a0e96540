//! The OpenAPI document. It is generated for the default settings and every curve, and here gets this server's.

use crate::settings::Settings;
use pointgate_core::{Curve, Options};
use serde_json::{Value, json};

pub(super) fn document(settings: &Settings) -> serde_json::Result<Value> {
    let mut document: Value = serde_json::from_str(pointgate_proto::OPENAPI)?;
    state_limits(&mut document, settings);
    if settings.auth_token_file.is_some() {
        document["security"] = json!([{"bearer": []}]);
    }
    Ok(document)
}

/// In the document, only lists have `maxItems`, and only `soundness_bits` has a `maximum`.
fn state_limits(part: &mut Value, settings: &Settings) {
    if let Some(most) = part.get_mut("maxItems") {
        *most = settings.max_points.into();
    }
    if part.get("maximum").is_some() {
        part["minimum"] = settings.min_soundness_bits.into();
        part["default"] = Options::DEFAULT_SOUNDNESS_BITS.max(settings.min_soundness_bits).into();
    }
    if let Some(Value::Array(names)) = part.get_mut("enum") {
        let is_left_out = |name: &str| Curve::NAMES.contains(&name) && name.parse::<Curve>().is_err();
        names.retain(|name| !name.as_str().is_some_and(is_left_out));
    }
    match part {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| state_limits(entry, settings)),
        Value::Object(members) => members.values_mut().for_each(|member| state_limits(member, settings)),
        _ => {}
    }
}
