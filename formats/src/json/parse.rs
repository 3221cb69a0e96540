//! Builds the tree: whole from memory, or from a stream whose long arrays pass by one element at a time.

use super::{ENVELOPES, Object, Path, Value};
use crate::{Error, malformed};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use std::{
    cell::{Cell, RefCell},
    fmt,
    io::{self, BufReader, Read},
};

/// Members other than envelopes that can be too long to hold.
const LISTS: [&str; 3] = ["points", "transcripts", "validators"];

/// The tree of a text in memory may take this much, and so much more for each byte of the text.
const LEAST_TREE_BYTES: usize = 32 << 20;
const TREE_BYTES_PER_BYTE: usize = 6;
/// The memory for what does not stream. One transcript of Ethereum's ceremony counts as about 100 MiB.
const MAX_UNSTREAMED_BYTES: usize = 128 << 20;
/// The parser holds a whole string of a stream in memory. A blob is 256 KiB of hex.
const MAX_VALUE_BYTES: usize = 4 << 20;
/// Longer than any point.
const MAX_KEPT_TEXT: usize = 4000;
/// A value's place in its parent, with the spare capacity of a growing vector and the allocator's own overhead.
const NODE_BYTES: usize = 96;

/// The whole tree of UTF-8 text, which may start with a byte-order mark.
pub fn parse(text: &[u8]) -> Result<Value, Error> {
    parse_within(text, text.len().saturating_mul(TREE_BYTES_PER_BYTE).saturating_add(LEAST_TREE_BYTES))
}

/// [`parse`], for a caller that has only `most_bytes` for the tree. A value counts 96 bytes and its text, and a member
/// as much again.
pub fn parse_within(text: &[u8], most_bytes: usize) -> Result<Value, Error> {
    let parser = serde_json::Deserializer::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
    parse_with(parser, &Budget { most_bytes, ..Budget::default() }, None).map_err(|error| explain(&error))
}

/// Takes the elements of the arrays that stream.
pub trait Sink {
    /// What stops the stream.
    type Error: From<Error> + From<io::Error>;

    /// The next element.
    fn element(&mut self, array: &Path<'_>, index: u64, element: Value) -> Result<(), Self::Error>;
    /// The array has no more.
    fn end(&mut self, array: &Path<'_>, length: u64) -> Result<(), Self::Error>;
}

/// The document in bounded memory: less its long strings, and less the arrays that went to `sink`, which are one at
/// the top or those under nothing but envelopes.
pub fn stream<S: Sink>(mut text: impl Read, sink: &mut S) -> Result<Value, S::Error> {
    // Carries the sink's error past serde, whose own errors are only text.
    let mut failure = None;
    let mut tell = |array: &Path<'_>, index, element| {
        failure = match element {
            Some(element) => sink.element(array, index, element).err(),
            None => sink.end(array, index).err(),
        };
        failure.is_none()
    };
    let top = stream_to(&mut text, &mut tell);
    failure.map_or(Ok(()), Err)?;
    Ok(top??)
}

/// Told each element of an array with its index, and then `None` with the length. False stops the stream.
type Listener<'a> = &'a mut dyn FnMut(&Path<'_>, u64, Option<Value>) -> bool;

fn stream_to(text: &mut dyn Read, listener: Listener<'_>) -> io::Result<Result<Value, Error>> {
    let budget = Budget { most_bytes: MAX_UNSTREAMED_BYTES, is_stream: true, ..Budget::default() };
    let parser = serde_json::Deserializer::from_reader(BufReader::new(Metered { text, budget: &budget }));
    match parse_with(parser, &budget, Some(&Stream(RefCell::new(listener)))) {
        Err(error) if error.is_io() => Err(error.into()),
        Err(error) if error.is_syntax() && !budget.has_keys.get() => {
            Ok(Err(malformed!("{} (for a loose list of points, pass --format hex)", explain(&error))))
        }
        top => Ok(top.map_err(|error| explain(&error))),
    }
}

fn parse_with<'de>(
    mut parser: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    budget: &Budget,
    stream: Option<&Stream<'_>>,
) -> serde_json::Result<Value> {
    let top = Node { budget, stream: stream.map(|stream| (stream, &Path::Top)) }.deserialize(&mut parser)?;
    parser.end().map(|()| top)
}

fn explain(error: &serde_json::Error) -> Error {
    match error.classify() {
        Category::Eof => malformed!("the JSON is truncated: {error}"),
        Category::Syntax => malformed!("bad JSON: {error}"),
        Category::Data | Category::Io => malformed!("{error}"),
    }
}

struct Stream<'a>(RefCell<Listener<'a>>);

impl Stream<'_> {
    fn tell<E: de::Error>(&self, array: &Path<'_>, index: u64, element: Option<Value>) -> Result<(), E> {
        if self.0.borrow_mut()(array, index, element) { Ok(()) } else { Err(E::custom("stopped")) }
    }
}

#[derive(Default)]
struct Budget {
    most_bytes: usize,
    is_stream: bool,
    tree_bytes: Cell<usize>,
    read_since_value: Cell<usize>,
    /// Whether an object has been met, so that the text is no loose list.
    has_keys: Cell<bool>,
}

impl Budget {
    fn charge<E: de::Error>(&self, text_bytes: usize) -> Result<(), E> {
        self.read_since_value.set(0);
        self.tree_bytes.update(|used| used + NODE_BYTES + text_bytes);
        let limit = self.most_bytes >> 20;
        match (self.tree_bytes.get() > self.most_bytes, self.is_stream) {
            (false, _) => Ok(()),
            (true, false) => Err(E::custom("the JSON has too many values for its length")),
            (true, true) => Err(E::custom(format_args!(
                "a JSON object needs more than {limit} MiB (only an array at the top or under `data` streams)"
            ))),
        }
    }
}

struct Metered<'a> {
    text: &'a mut dyn Read,
    budget: &'a Budget,
}

impl Read for Metered<'_> {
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

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Bool(truth))
    }

    fn visit_i64<E>(self, negative: i64) -> Result<Value, E> {
        Ok(Value::Float(negative as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number))
    }

    fn visit_u64<E>(self, count: u64) -> Result<Value, E> {
        Ok(Value::Count(count))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        if self.budget.is_stream && text.len() > MAX_KEPT_TEXT {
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
            array.shrink_to_fit();
            return Ok(Value::Array(array));
        };
        let used_before = self.budget.tree_bytes.get();
        let mut length = 0;
        while let Some(element) = elements.next_element_seed(inner)? {
            stream.tell(path, length, Some(element))?;
            self.budget.tree_bytes.set(used_before);
            length += 1;
        }
        stream.tell(path, length, None)?;
        Ok(Value::Streamed)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Vec::new();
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
            object.push((key, value));
        }
        let object =
            Object::new(object).map_err(|error| de::Error::custom(format_args!("{error} in the object that ends")));
        object.map(Value::Object)
    }
}
