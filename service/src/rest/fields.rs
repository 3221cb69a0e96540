//! The fields of REST requests. The JSON reader, the query reader and the OpenAPI document all follow this table.

use crate::{
    engine::{Options, parse_name},
    error::{ApiError, ErrorKind, Result, excerpt},
    operation::Operation,
};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Curve,
    Group,
    Encoding,
    OutputEncoding,
    Method,
    Algorithm,
    RejectIdentity,
    Identify,
    SoundnessBits,
    Points,
    Equations,
    Pairs,
    Input,
    G1,
    G2,
}

/// The value of an option.
#[derive(Clone, Copy)]
pub(super) enum Scalar<'a> {
    Text(&'a str),
    Flag(bool),
    Count(u64),
}

impl Field {
    pub(super) const OF_EQUATION: &[Self] = &[Self::Pairs, Self::Input];
    pub(super) const OF_PAIR: &[Self] = &[Self::G1, Self::G2];

    /// The fields of a JSON request: its options, then its list.
    pub(super) const fn of_request(operation: Operation) -> &'static [Self] {
        use Field::*;
        match operation {
            Operation::Validate => {
                &[Curve, Group, Encoding, RejectIdentity, SoundnessBits, Method, Identify, OutputEncoding, Points]
            }
            Operation::CheckPairings => {
                &[Curve, Encoding, Algorithm, RejectIdentity, SoundnessBits, Identify, Equations]
            }
            Operation::ClearCofactor => &[Curve, Group, Encoding, Points],
        }
    }

    pub(super) fn options_of(operation: Operation) -> &'static [Self] {
        let fields = Self::of_request(operation);
        &fields[..fields.len() - 1]
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Curve => "curve",
            Self::Group => "group",
            Self::Encoding => "encoding",
            Self::OutputEncoding => "output_encoding",
            Self::Method => "method",
            Self::Algorithm => "algorithm",
            Self::RejectIdentity => "reject_identity",
            Self::Identify => "identify",
            Self::SoundnessBits => "soundness_bits",
            Self::Points => "points",
            Self::Equations => "equations",
            Self::Pairs => "pairs",
            Self::Input => "input",
            Self::G1 => "g1",
            Self::G2 => "g2",
        }
    }

    /// What the field's value has to be, for error messages.
    pub(super) const fn expects(self) -> &'static str {
        match self {
            Self::Curve | Self::Group | Self::Encoding | Self::OutputEncoding | Self::Method | Self::Algorithm => {
                "a name, as a string"
            }
            Self::RejectIdentity | Self::Identify => "true or false",
            Self::SoundnessBits => "a whole number of bits",
            Self::Points => "an array of hex strings",
            Self::Equations | Self::Pairs => "an array of objects",
            Self::Input | Self::G1 | Self::G2 => "a hex string",
        }
    }

    /// Stores the value of an option. `false` if it has the wrong type.
    pub(super) fn set(self, options: &mut Options, value: Scalar<'_>) -> Result<bool> {
        let name = self.name();
        match (self, value) {
            (Self::Curve, Scalar::Text(text)) => options.curve = Some(parse_name(name, text)?),
            (Self::Group, Scalar::Text(text)) => options.group = Some(parse_name(name, text)?),
            (Self::Encoding, Scalar::Text(text)) => options.encoding = Some(parse_name(name, text)?),
            (Self::OutputEncoding, Scalar::Text(text)) => options.output_encoding = Some(parse_name(name, text)?),
            (Self::Method, Scalar::Text(text)) => options.method = Some(parse_name(name, text)?),
            (Self::Algorithm, Scalar::Text(text)) => options.algorithm = Some(parse_name(name, text)?),
            (Self::RejectIdentity, Scalar::Flag(flag)) => options.reject_identity = Some(flag),
            (Self::Identify, Scalar::Flag(flag)) => options.identify = Some(flag),
            (Self::SoundnessBits, Scalar::Count(bits)) => options.soundness_bits = Some(bits),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The fields met so far in one object or query string.
#[derive(Default)]
pub(super) struct Seen(u32);

impl Seen {
    pub(super) fn contains(&self, field: Field) -> bool {
        self.0 & 1 << field as u32 != 0
    }

    /// The field called `name`. An unknown or repeated one is an error, lest a misspelt option pass silently.
    pub(super) fn meet(&mut self, name: &str, accepted: &[Field], parent: impl fmt::Display) -> Result<Field> {
        let Some(&field) = accepted.iter().find(|field| field.name() == name) else {
            let path = format!("{parent}{}", excerpt(name));
            let error = ErrorKind::BadRequest.because(format_args!("unknown field {path:?}"));
            return Err(error.in_field(path).accepting(accepted));
        };
        if self.contains(field) {
            return Err(ApiError::bad_field(format_args!("{parent}{field}"), "given more than once"));
        }
        self.0 |= 1 << field as u32;
        Ok(field)
    }
}

/// The options of a packed request.
pub(super) fn read_query(operation: Operation, parameters: &[(String, String)]) -> Result<Options> {
    let (mut options, mut seen) = (Options::default(), Seen::default());
    for (name, text) in parameters {
        let field = seen.meet(name, Field::options_of(operation), "")?;
        let value = match field {
            Field::RejectIdentity | Field::Identify => text.parse().ok().map(Scalar::Flag),
            Field::SoundnessBits => text.parse().ok().map(Scalar::Count),
            _ => Some(Scalar::Text(text)),
        };
        if !value.map_or(Ok(false), |value| field.set(&mut options, value))? {
            let cause = format_args!("expected {}, found {:?}", field.expects(), excerpt(text));
            return Err(ApiError::bad_field(field, cause));
        }
    }
    Ok(options)
}
