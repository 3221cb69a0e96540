//! A JSON tree of bounded size that keeps the file's order, drops long strings and refuses repeated keys.

use super::path::Path;
use crate::{
    Error,
    error::{malformed, quoted},
};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    fmt,
    io::{self, BufReader, Read},
};

/// The members under which an answer carries its payload.
pub(super) const ENVELOPES: [&str; 4] = ["result", "data", "blobsBundle", "blobs_bundle"];
/// Other members that can be too long to hold.
const LISTS: [&str; 3] = ["points", "transcripts", "validators"];

/// The memory for what does not stream. One transcript of Ethereum's ceremony counts as about 100 MiB.
const MAX_TREE_BYTES: usize = 128 << 20;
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
    /// An array whose elements went to the [`Sink`].
    Streamed,
    /// A boolean, or a number that is no count.
    Other,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_) | Self::Streamed)
    }

    /// Null or the empty string.
    pub fn is_gap(&self) -> bool {
        matches!(self, Self::Null) || self.text() == Some("")
    }
}

/// Keys match whatever their letter case, as they do for Go's decoder, which most consumers of these files use.
#[derive(Debug)]
pub(super) struct Object(Vec<(String, Value)>);

impl Object {
    pub fn get(&self, wanted: &str) -> Option<&Value> {
        self.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    fn repeated_key(&self) -> Option<String> {
        // Upper case first, so that the letters which Go folds into ASCII ones (ſ, the Kelvin sign) collide with them.
        let folded = |key| if str::is_ascii(key) { Cow::from(key) } else { key.to_uppercase().to_lowercase().into() };
        let order = |a: &Cow<'_, str>, b: &Cow<'_, str>| {
            a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
        };
        let mut keys: Vec<_> = self.iter().map(|(key, _)| folded(key)).collect();
        keys.sort_unstable_by(order);
        let repeated = keys.windows(2).find(|pair| pair[0].eq_ignore_ascii_case(&pair[1]))?;
        Some(quoted(repeated[0].to_ascii_lowercase()))
    }
}

/// Takes the elements of the arrays that stream.
pub(super) trait Sink {
    fn element(&mut self, array: &Path<'_>, index: u64, element: Value) -> Result<(), Error>;
    fn end(&mut self, array: &Path<'_>, length: u64) -> Result<(), Error>;
}

/// The document, less the arrays that went to `sink`: one at the top, or under nothing but envelopes.
pub(super) fn parse(text: impl Read, sink: &mut dyn Sink) -> Result<Value, Error> {
    let stream = Stream { sink: RefCell::new(sink), failure: Cell::new(None) };
    let budget = Budget::default();
    let parser = serde_json::Deserializer::from_reader(BufReader::new(Metered { text, budget: &budget }));
    let top = parse_with(parser, &budget, Some(&stream)).map_err(|error| stream.failure.take().unwrap_or(error))?;
    if top.is_container() { Ok(top) } else { Err(malformed!("expected a JSON array or object")) }
}

/// A document that must be one object. It is parsed in memory, which is several times as fast.
pub(super) fn parse_object(mut text: impl Read) -> Result<Object, Error> {
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    match parse_with(serde_json::Deserializer::from_slice(&bytes), &Budget::default(), None)? {
        Value::Object(object) => Ok(object),
        _ => Err(malformed!("expected a JSON object")),
    }
}

fn parse_with<'de>(
    mut parser: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    budget: &Budget,
    stream: Option<&Stream<'_>>,
) -> Result<Value, Error> {
    let top = Node { budget, stream: stream.map(|stream| (stream, &Path::Top)) }.deserialize(&mut parser);
    top.and_then(|top| parser.end().map(|()| top)).map_err(|error| match error.classify() {
        Category::Io => Error::Io(error.into()),
        Category::Eof => malformed!("the JSON is truncated: {error}"),
        Category::Syntax if budget.has_keys.get() => malformed!("bad JSON: {error}"),
        Category::Syntax => malformed!("bad JSON: {error} (for a loose list of points, pass --format hex)"),
        Category::Data => malformed!("{error}"),
    })
}

struct Stream<'a> {
    sink: RefCell<&'a mut dyn Sink>,
    /// Carries the sink's error past serde, whose own errors are only text.
    failure: Cell<Option<Error>>,
}

impl Stream<'_> {
    fn tell<E: de::Error>(&self, news: impl FnOnce(&mut dyn Sink) -> Result<(), Error>) -> Result<(), E> {
        news(*self.sink.borrow_mut()).map_err(|error| {
            self.failure.set(Some(error));
            E::custom("stopped")
        })
    }
}

#[derive(Default)]
struct Budget {
    tree_bytes: Cell<usize>,
    read_since_value: Cell<usize>,
    /// Whether an object has been met, so that the text is no loose list.
    has_keys: Cell<bool>,
}

impl Budget {
    fn charge<E: de::Error>(&self, text_bytes: usize) -> Result<(), E> {
        self.read_since_value.set(0);
        self.tree_bytes.update(|used| used + NODE_BYTES + text_bytes);
        if self.tree_bytes.get() > MAX_TREE_BYTES {
            let limit = MAX_TREE_BYTES >> 20;
            return Err(E::custom(format_args!(
                "a JSON object needs more than {limit} MiB (only an array at the top or under `data` streams)"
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

#[derive(Clone, Copy)]
struct Node<'a, 'b> {
    budget: &'a Budget,
    /// Set where an array would stream.
    stream: Option<(&'a Stream<'b>, &'a Path<'a>)>,
}

impl<'de> DeserializeSeed<'de> for Node<'_, '_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.budget.charge(0)?;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_, '_> {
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
        self.budget.tree_bytes.update(|used| used + text.len());
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Value, A::Error> {
        let inner = Node { stream: None, ..self };
        let Some((stream, path)) = self.stream else {
            let mut array = Vec::new();
            while let Some(element) = elements.next_element_seed(inner)? {
                array.push(element);
            }
            return Ok(Value::Array(array));
        };
        let used_before = self.budget.tree_bytes.get();
        let mut length = 0;
        while let Some(element) = elements.next_element_seed(inner)? {
            stream.tell(|sink| sink.element(path, length, element))?;
            self.budget.tree_bytes.set(used_before);
            length += 1;
        }
        stream.tell(|sink| sink.end(path, length))?;
        Ok(Value::Streamed)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Object(Vec::new());
        while let Some(key) = members.next_key::<String>()? {
            self.budget.charge(2 * key.len())?;
            self.budget.has_keys.set(true);
            let streams = ENVELOPES.iter().chain(&LISTS).any(|known| known.eq_ignore_ascii_case(&key));
            let value = match self.stream.filter(|_| streams) {
                Some((stream, parent)) => {
                    let path = Path::Member(parent, &key);
                    members.next_value_seed(Node { budget: self.budget, stream: Some((stream, &path)) })?
                }
                None => members.next_value_seed(Node { stream: None, ..self })?,
            };
            object.0.push((key, value));
        }
        match object.repeated_key() {
            Some(key) => Err(de::Error::custom(format_args!("the key {key} occurs twice in the object that ends"))),
            None => Ok(Value::Object(object)),
        }
    }
}
