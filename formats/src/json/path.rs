//! Where a value is in a JSON document.

use super::{Object, Value};
use crate::{Error, malformed, quoted};
use std::fmt;

/// A longer key is cut short, so that a path costs little whatever the file.
const LONGEST_KEY: usize = 128;

/// It displays as `$.data[2].blob`.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    /// The document.
    Top,
    /// A member of an object.
    Member(&'a Path<'a>, &'a str),
    /// An element of an array.
    Element(&'a Path<'a>, u64),
}

impl Path<'_> {
    /// The path with a `*` for each of its last two indices, and those indices.
    pub fn pattern(&self) -> (String, [u64; 2]) {
        let mut pattern = String::new();
        let mut indices = Vec::new();
        self.write(&mut pattern, &mut indices, 2);
        indices.resize(2, 0);
        (pattern, [indices[0], indices[1]])
    }

    fn write(&self, text: &mut String, indices: &mut Vec<u64>, stars: usize) {
        match *self {
            Self::Top => text.push('$'),
            Self::Member(parent, key) => {
                parent.write(text, indices, stars);
                if (1..=LONGEST_KEY).contains(&key.len())
                    && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
                {
                    text.extend([".", key]);
                } else {
                    text.extend(["[", &quoted(key).replace('*', "\\u{2a}"), "]"]);
                }
            }
            Self::Element(parent, index) if stars == 0 => {
                parent.write(text, indices, 0);
                text.push_str(&format!("[{index}]"));
            }
            Self::Element(parent, index) => {
                parent.write(text, indices, stars - 1);
                text.push_str("[*]");
                indices.push(index);
            }
        }
    }

    /// A member that the object at this path must have.
    pub fn required<'v>(&self, object: &'v Object, key: &str) -> Result<&'v Value, Error> {
        object.get(key).ok_or_else(|| malformed!("{self}.{key} is missing"))
    }

    /// The length of a member that must be an array.
    pub fn length(&self, object: &Object, key: &str) -> Result<u64, Error> {
        match self.required(object, key)? {
            Value::Array(elements) => Ok(elements.len() as u64),
            _ => Err(malformed!("{self}.{key} is not an array")),
        }
    }

    /// A member that must be a whole number.
    pub fn count(&self, object: &Object, key: &str) -> Result<u64, Error> {
        match self.required(object, key)? {
            &Value::Count(count) => Ok(count),
            _ => Err(malformed!("{self}.{key} is not a whole number")),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, &mut Vec::new(), 0);
        formatter.write_str(&text)
    }
}
