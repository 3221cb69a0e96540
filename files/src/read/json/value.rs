//! A JSON tree of bounded size that keeps the file's order, drops long strings and refuses repeated keys.

use crate::{
    Error,
    error::{malformed, quoted},
};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::{
    cell::Cell,
    fmt,
    io::{self, BufReader, Read},
};

/// The memory for the top object, or for one element of the top array.
const MAX_TREE_BYTES: usize = 64 << 20;
/// The parser holds a whole string in memory. A blob is 256 KiB of hex.
const MAX_VALUE_BYTES: usize = 4 << 20;
/// Longer than any point.
const MAX_KEPT_TEXT: usize = 4000;
/// A value's place in its parent, with the spare capacity of a growing vector and the allocator's own overhead.
const NODE_BYTES: usize = 3 * size_of::<Value>();

#[derive(Debug)]
pub(super) enum Value {
    Null,
    Count(u64),
    Text(String),
    /// A string too long for a point, such as a blob.
    LongText,
    Array(Vec<Value>),
    Object(Object),
    /// A boolean, or a number that is no count.
    Other,
}

/// Keys match whatever their letter case, as they do for Go's decoder, which most consumers of these files use.
#[derive(Debug)]
pub(super) struct Object(Vec<(String, Value)>);

impl Object {
    pub fn get(&self, wanted: &str) -> Option<&Value> {
        self.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    fn repeated_key(&self) -> Option<String> {
        // Upper case first, so that the letters which Go folds into ASCII ones (ſ, the Kelvin sign) collide with them.
        let mut keys: Vec<String> = self.iter().map(|(key, _)| key.to_uppercase().to_lowercase()).collect();
        keys.sort_unstable();
        keys.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| quoted(&pair[0]))
    }
}

type OnElement<'a> = &'a mut dyn FnMut(Value) -> Result<(), Error>;

/// Gives the object at the top, or passes each element of the array at the top to `on_element`.
pub(super) fn parse(text: impl Read, on_element: OnElement<'_>) -> Result<Option<Object>, Error> {
    let budget = Budget::default();
    let mut failure = None;
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(Metered { text, budget: &budget }));
    let top = parser.deserialize_any(Top { budget: &budget, on_element, failure: &mut failure });
    top.and_then(|top| parser.end().map(|()| top)).map_err(|error| match failure {
        Some(failure) => failure,
        None if error.is_io() => Error::Io(error.into()),
        None if error.is_eof() => malformed!("the JSON is truncated: {error}"),
        None if error.is_syntax() => malformed!("bad JSON: {error} (for a loose list of points, pass --format hex)"),
        None => malformed!("{error}"),
    })
}

#[derive(Default)]
struct Budget {
    tree_bytes: Cell<usize>,
    read_since_value: Cell<usize>,
}

impl Budget {
    fn charge<E: de::Error>(&self, text_bytes: usize) -> Result<(), E> {
        self.read_since_value.set(0);
        self.tree_bytes.update(|used| used + NODE_BYTES + text_bytes);
        if self.tree_bytes.get() > MAX_TREE_BYTES {
            let limit = MAX_TREE_BYTES >> 20;
            return Err(E::custom(format_args!(
                "a JSON object needs more than {limit} MiB (only a top array streams)"
            )));
        }
        Ok(())
    }
}

struct Metered<'a, R> {
    text: R,
    budget: &'a Budget,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.budget.read_since_value.get() > MAX_VALUE_BYTES {
            return Err(io::Error::other(format!("a JSON value is longer than {} MiB", MAX_VALUE_BYTES >> 20)));
        }
        let count = self.text.read(buffer)?;
        self.budget.read_since_value.update(|read| read + count);
        Ok(count)
    }
}

struct Top<'a, 'b> {
    budget: &'a Budget,
    on_element: OnElement<'b>,
    /// Carries the callback's error past serde, whose own errors are only text.
    failure: &'a mut Option<Error>,
}

impl<'de> Visitor<'de> for Top<'_, '_> {
    type Value = Option<Object>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON array or object")
    }

    /// serde's own message would quote the whole string.
    fn visit_str<E: de::Error>(self, _: &str) -> Result<Self::Value, E> {
        Err(E::invalid_type(de::Unexpected::Other("string"), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self::Value, A::Error> {
        while let Some(element) = elements.next_element_seed(Node(self.budget))? {
            self.budget.tree_bytes.set(0);
            if let Err(error) = (self.on_element)(element) {
                *self.failure = Some(error);
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(None)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        Node(self.budget).object(members).map(Some)
    }
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Budget);

impl Node<'_> {
    fn object<'de, A: MapAccess<'de>>(self, mut members: A) -> Result<Object, A::Error> {
        let mut object = Object(Vec::new());
        while let Some(key) = members.next_key::<String>()? {
            self.0.charge(2 * key.len())?;
            object.0.push((key, members.next_value_seed(self)?));
        }
        match object.repeated_key() {
            Some(key) => Err(de::Error::custom(format_args!("the key {key} occurs twice in the object that ends"))),
            None => Ok(object),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.0.charge(0)?;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_u64<E>(self, count: u64) -> Result<Value, E> {
        Ok(Value::Count(count))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        if text.len() > MAX_KEPT_TEXT {
            return Ok(Value::LongText);
        }
        self.0.tree_bytes.update(|used| used + text.len());
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(element) = elements.next_element_seed(self)? {
            array.push(element);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Value, A::Error> {
        self.object(members).map(Value::Object)
    }
}
