//! Reads a JSON request in one pass, decoding hex straight into the engine's flat lists.
//!
//! Derived deserializers would allocate for each point, meet the point limit only at the end, and quote a wrong
//! value in full, however long. Here a value is read only where the request's shape has a place for it, which also
//! bounds the nesting.

use super::fields::{Field, Scalar, Seen};
use crate::{
    engine::{Equations, Job, Options, PointInput, check_point_count},
    error::{ApiError, ErrorKind, Result},
    operation::Operation,
    settings::Settings,
};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

pub(super) fn read(operation: Operation, body: &[u8], settings: &Settings) -> Result<Job> {
    let mut reader = Reader {
        operation,
        settings,
        options: Options::default(),
        list: Equations::with_capacity(body.len() / 2),
        pair_index: 0,
        early_g2: None,
        refusal: None,
    };
    let mut json = serde_json::Deserializer::from_slice(body);
    if let Err(error) = reader.at(Place::Request).deserialize(&mut json).and_then(|()| json.end()) {
        let malformed = || ErrorKind::BadRequest.because(format_args!("the body is not valid JSON: {error}"));
        return Err(reader.refusal.unwrap_or_else(malformed));
    }
    let Reader { options, list, .. } = reader;
    match operation {
        Operation::Validate => Job::validate(&options, PointInput::List(list.operands), settings),
        Operation::ClearCofactor => Job::clear_cofactor(&options, PointInput::List(list.operands), settings),
        Operation::CheckPairings => Job::check_pairings(&options, list, settings),
    }
}

struct Reader<'a> {
    operation: Operation,
    settings: &'a Settings,
    options: Options,
    /// A list of points uses only the operands.
    list: Equations,
    pair_index: usize,
    /// The text of a `g2` that came before its `g1`.
    early_g2: Option<String>,
    /// Why reading stopped, where the JSON itself is well formed.
    refusal: Option<ApiError>,
}

/// Where in a request a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Request,
    Field(Field),
    Point,
    Equation,
    Pair,
    EarlyG2,
}

impl<'s> Reader<'s> {
    fn at(&mut self, place: Place) -> Value<'_, 's> {
        Value { reader: self, place }
    }

    fn path(&self, place: Place) -> impl fmt::Display + use<> {
        let (equation, pair, point) = (self.list.len(), self.pair_index, self.list.operands.len());
        fmt::from_fn(move |out| match place {
            Place::Request => write!(out, "body"),
            Place::Point => write!(out, "points[{point}]"),
            Place::Equation => write!(out, "equations[{equation}]"),
            Place::Pair => write!(out, "equations[{equation}].pairs[{pair}]"),
            Place::EarlyG2 => write!(out, "equations[{equation}].pairs[{pair}].g2"),
            Place::Field(side @ (Field::G1 | Field::G2)) => write!(out, "equations[{equation}].pairs[{pair}].{side}"),
            Place::Field(field @ (Field::Pairs | Field::Input)) => write!(out, "equations[{equation}].{field}"),
            Place::Field(field) => write!(out, "{field}"),
        })
    }

    fn check<T, E: de::Error>(&mut self, result: Result<T>) -> Result<T, E> {
        result.map_err(|refusal| {
            self.refusal = Some(refusal);
            E::custom("refused")
        })
    }

    fn refuse<E: de::Error>(&mut self, place: Place, cause: impl fmt::Display) -> Result<(), E> {
        self.check(Err(ApiError::bad_field(self.path(place), cause)))
    }

    fn check_count<E: de::Error>(&mut self) -> Result<(), E> {
        let field = if self.operation == Operation::CheckPairings { Field::Equations } else { Field::Points };
        self.check(check_point_count(field.name(), self.list.len().max(self.list.operands.len()), self.settings))
    }

    fn push_hex<E: de::Error>(&mut self, text: &str) -> Result<(), E> {
        self.list.operands.push_hex(text);
        self.check_count()
    }

    /// Checks what an object must have, once all its fields are read.
    fn close<E: de::Error>(&mut self, place: Place, seen: &Seen) -> Result<(), E> {
        let required = match place {
            Place::Equation if seen.contains(Field::Pairs) == seen.contains(Field::Input) => {
                return self.refuse(place, "expected either `pairs` or `input`");
            }
            Place::Equation => {
                self.list.end_equation();
                self.pair_index = 0;
                return self.check_count();
            }
            Place::Pair => Field::OF_PAIR,
            _ => &Field::of_request(self.operation)[Field::options_of(self.operation).len()..],
        };
        if let Some(&field) = required.iter().find(|&&field| !seen.contains(field)) {
            return self.refuse(Place::Field(field), format_args!("this field is required: {}", field.expects()));
        }
        self.pair_index += 1;
        self.early_g2.take().map_or(Ok(()), |text| self.push_hex(&text))
    }
}

/// Reads the value at one place.
struct Value<'r, 's> {
    reader: &'r mut Reader<'s>,
    place: Place,
}

impl Value<'_, '_> {
    fn mismatch<E: de::Error>(self, found: &str) -> Result<(), E> {
        let expected = match self.place {
            Place::Request | Place::Equation | Place::Pair => "an object",
            Place::Point | Place::EarlyG2 => "a hex string",
            Place::Field(field) => field.expects(),
        };
        self.reader.refuse(self.place, format_args!("expected {expected}, found {found}"))
    }

    fn option<E: de::Error>(self, value: Scalar<'_>, found: &str) -> Result<(), E> {
        let Place::Field(field) = self.place else { return self.mismatch(found) };
        let is_set = field.set(&mut self.reader.options, value);
        if self.reader.check(is_set)? { Ok(()) } else { self.mismatch(found) }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        match self.place {
            Place::Point | Place::Field(Field::Input | Field::G1 | Field::G2) => self.reader.push_hex(text),
            Place::EarlyG2 => {
                self.reader.early_g2 = Some(text.into());
                Ok(())
            }
            _ => self.option(Scalar::Text(text), "a string"),
        }
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.option(Scalar::Flag(flag), "a boolean")
    }

    fn visit_u64<E: de::Error>(self, count: u64) -> Result<(), E> {
        self.option(Scalar::Count(count), "a number")
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.mismatch("a negative number")
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.mismatch("a floating-point number")
    }

    /// A null option asks for its default.
    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        match self.place {
            Place::Field(field) if Field::options_of(self.reader.operation).contains(&field) => Ok(()),
            _ => self.mismatch("null"),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let element = match self.place {
            Place::Field(Field::Points) => Place::Point,
            Place::Field(Field::Equations) => Place::Equation,
            Place::Field(Field::Pairs) => Place::Pair,
            _ => return self.mismatch("an array"),
        };
        while array.next_element_seed(self.reader.at(element))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let accepted = match self.place {
            Place::Request => Field::of_request(self.reader.operation),
            Place::Equation => Field::OF_EQUATION,
            Place::Pair => Field::OF_PAIR,
            _ => return self.mismatch("an object"),
        };
        let Self { reader, place } = self;
        let mut seen = Seen::default();
        while let Some(field) = object.next_key_seed(Key { object: reader.at(place), accepted, seen: &mut seen })? {
            let is_early = field == Field::G2 && !seen.contains(Field::G1);
            object.next_value_seed(reader.at(if is_early { Place::EarlyG2 } else { Place::Field(field) }))?;
        }
        reader.close(place, &seen)
    }
}

/// Reads the name of one of an object's fields.
struct Key<'r, 's> {
    object: Value<'r, 's>,
    accepted: &'static [Field],
    seen: &'r mut Seen,
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = Field;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Field, D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = Field;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Field, E> {
        let Value { reader, place } = self.object;
        let path = reader.path(place);
        let parent = fmt::from_fn(|out| if place == Place::Request { Ok(()) } else { write!(out, "{path}.") });
        reader.check(self.seen.meet(name, self.accepted, parent))
    }
}
