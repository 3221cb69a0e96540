//! The one JSON tree. It keeps the file's order, has a bounded size, and refuses a repeated member, because another
//! program might read the value that was passed over.

mod parse;
mod path;

pub use parse::{Sink, parse, parse_within, stream};
pub use path::Path;

use crate::{Error, malformed, quoted};
use serde::{Serialize, Serializer, ser};
use std::{cmp::Ordering, fmt};

/// The members under which an API's answer carries its payload.
pub const ENVELOPES: [&str; 4] = ["result", "data", "blobsBundle", "blobs_bundle"];

/// A JSON value. It displays as compact JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number from 0 to 2^64 − 1.
    Count(u64),
    /// Any other number, rounded.
    Float(f64),
    /// A string.
    Text(String),
    /// An array.
    Array(Vec<Value>),
    /// An object.
    Object(Object),
    /// Only from [`stream`]: a string too long for a point, such as a blob.
    LongText,
    /// Only from [`stream`]: an array whose elements went to the [`Sink`].
    Streamed,
}

impl Value {
    /// The string, if it is one.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The elements, if it is an array.
    pub fn array(&self) -> Option<&[Self]> {
        if let Self::Array(elements) = self { Some(elements) } else { None }
    }

    /// The members, if it is an object.
    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Whether it is an array or an object.
    pub fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_) | Self::Streamed)
    }

    /// Whether it is null or the empty string.
    pub fn is_gap(&self) -> bool {
        matches!(self, Self::Null) || self.text() == Some("")
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::LongText | Self::Streamed => writer.serialize_unit(),
            Self::Bool(truth) => writer.serialize_bool(*truth),
            Self::Count(count) => writer.serialize_u64(*count),
            Self::Float(number) => writer.serialize_f64(*number),
            Self::Text(text) => writer.serialize_str(text),
            Self::Array(elements) => writer.collect_seq(elements),
            Self::Object(object) => writer.collect_map(object.iter()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(ser::Error::custom)?)
    }
}

/// Keys match whatever their letter case, as they do for Go's decoder, which most consumers of these files use. So no
/// two keys of an object differ in case alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    members: Box<[(String, Value)]>,
    /// Indices of `members` in [`key_order`]. A lookup in a huge object must not walk it.
    sorted: Box<[u32]>,
}

impl Object {
    /// Fails if two keys could be taken for each other.
    pub fn new(members: Vec<(String, Value)>) -> Result<Self, Error> {
        const READ_AS_ASCII_BY_GO: [char; 2] = ['\u{17f}', '\u{212a}'];
        if let Some((key, _)) = members.iter().find(|(key, _)| !key.is_ascii() && key.contains(READ_AS_ASCII_BY_GO)) {
            return Err(malformed!("the key {} has a letter that some programs read as s or k", quoted(key)));
        }
        let key = |index: u32| members[index as usize].0.as_str();
        let mut sorted: Box<[u32]> = (0..).take(members.len()).collect();
        sorted.sort_unstable_by(|&one, &other| key_order(key(one), key(other)));
        if let Some(pair) = sorted.windows(2).find(|pair| key(pair[0]).eq_ignore_ascii_case(key(pair[1]))) {
            return Err(malformed!("the key {} occurs twice", quoted(key(pair[0]).to_ascii_lowercase())));
        }
        Ok(Self { members: members.into(), sorted })
    }

    /// The member of this name in any letter case: its key as written, and its value.
    pub fn member(&self, wanted: &str) -> Option<(&str, &Value)> {
        let rank = self.sorted.binary_search_by(|&index| key_order(&self.members[index as usize].0, wanted)).ok()?;
        let (key, value) = &self.members[self.sorted[rank] as usize];
        Some((key, value))
    }

    /// The value under this name in any letter case.
    pub fn get(&self, wanted: &str) -> Option<&Value> {
        self.member(wanted).map(|(_, value)| value)
    }

    /// The value under this very name, as JavaScript finds it.
    pub fn get_exact(&self, wanted: &str) -> Option<&Value> {
        self.member(wanted).filter(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// Whether [`get`](Self::get) finds a value.
    pub fn has(&self, key: &str) -> bool {
        self.member(key).is_some()
    }

    /// The members, in the file's order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.members.iter().map(|(key, value)| (key.as_str(), value))
    }
}

/// By length, which settles most comparisons, then by letters in lower case.
fn key_order(one: &str, other: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    one.len().cmp(&other.len()).then_with(|| one.bytes().map(lower).cmp(other.bytes().map(lower)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        parse(text.as_bytes()).unwrap_err().0
    }

    #[test]
    fn a_tree_is_written_as_it_was_read() {
        let text = r#"{"z":[null,true,18446744073709551615,-1.5],"a":{"":"\n"}}"#;
        assert_eq!(parse(format!("\u{feff} {text}\r\n").as_bytes()).unwrap().to_string(), text);
    }

    #[test]
    fn every_member_is_found_in_any_case_and_no_other() {
        let members: Vec<_> = (0..300).rev().map(|index| format!(r#""Key{index}": {index}"#)).collect();
        let tree = parse(format!("{{{}}}", members.join(",")).as_bytes()).unwrap();
        let object = tree.object().unwrap();
        for index in 0..300 {
            assert_eq!(object.get(&format!("kEY{index}")), Some(&Value::Count(index)));
            assert!(object.get_exact(&format!("Key{index}")).is_some());
            assert!(object.get_exact(&format!("key{index}")).is_none() && !object.has(&format!("Kex{index}")));
        }
    }

    #[test]
    fn what_two_programs_could_read_differently_is_refused() {
        assert!(refusal(r#"[{"a": 1, "b": 2, "A": 1}]"#).contains(r#"the key "a" occurs twice"#));
        assert!(refusal(r#"{"a": 1, "\u0061": 1}"#).contains("occurs twice"));
        assert!(refusal(r#"{"proofſ": 1}"#).contains("read as s or k"));
        assert!(refusal("{} {}").contains("trailing characters"));
    }

    #[test]
    fn depth_and_size_are_bounded() {
        assert!(refusal(&"[".repeat(100_000)).contains("recursion limit"));
        assert!(refusal(&format!("[{}0]", "0,".repeat(500_000))).contains("too many values"));
    }
}
