//! The JSON answers of the REST API. Their schemas are in `generator/templates/answers.json`.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// How many invalid entries, from the first, may carry a hint.
pub(crate) const HINTED_ENTRIES: usize = 16;

/// The verdicts on a list of points or equations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// Whether every item is valid. An empty list is.
    pub valid: bool,
    /// How many items were given.
    pub count: u64,
    /// How many are invalid. Left out if `identify` was false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid_count: Option<u64>,
    /// How many points are the identity, rejected or not. Left out if `identify` was false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity_count: Option<u64>,
    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
    /// The method that ran.
    pub method: Cow<'static, str>,
    /// False if the request turned the subgroup test off. Otherwise left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subgroup: Option<bool>,
    /// Every invalid item, in index order. Left out if `identify` was false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid: Option<Vec<InvalidEntry>>,
    /// With `output_encoding`: each valid point in hex, and null for the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Vec<Option<String>>>,
}

/// The verdicts on a list of transactions, signatures or proofs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verification {
    /// Whether every item is valid. An empty list is.
    pub valid: bool,
    /// How many items were given.
    pub count: u64,
    /// How many are invalid. Left out if `identify` was false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid_count: Option<u64>,
    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
    /// Every invalid item, in index order. Left out if `identify` was false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid: Option<Vec<InvalidEntry>>,
    /// The faults that `allow` waived, and harmless remarks. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// From a scheme that computes something: an entry for each item, null for an invalid one. Left out if `identify`
    /// was false.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<serde_json::Value>,
}

/// A waived fault, or a harmless remark.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// A fixed name for programs.
    pub code: Cow<'static, str>,
    /// An explanation for people.
    pub detail: String,
}

/// One invalid item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvalidEntry {
    /// Its place in the input, from 0.
    pub index: u64,
    /// The first reason that applies.
    pub reason: Cow<'static, str>,
    /// For an equation with a bad point: the first pair that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<u64>,
    /// For an equation with a bad point: `g1` or `g2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Cow<'static, str>>,
    /// For a malformed transaction, signature or proof: where in the item the fault is, such as `proofs[17]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// A likely cause, for people. Only on the first 16 entries, and only where there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Only from `pointgate check`: the item's place in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}

/// An error, as RFC 9457 problem details. It says nothing about any point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// The HTTP status, in words.
    pub title: String,
    /// The HTTP status.
    pub status: u16,
    /// The kind of error, for programs.
    pub code: String,
    /// The cause, for people.
    pub detail: String,
    /// The field at fault, where there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The values that the field accepts, where they are a list of names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
}
