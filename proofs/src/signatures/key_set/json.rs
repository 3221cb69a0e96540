//! A key set in JSON. It may have hundreds of megabytes, so no tree is built, and its lists are decoded as they are read.

use super::{KeySet, bad_key, refusal, share, total_weight};
use crate::signatures::Suite;
use pointgate_core::{Error, Reason};
use pointgate_formats::hex;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written<'a> {
    suite: Option<String>,
    dst: Option<String>,
    #[serde(default)]
    assume_possession: bool,
    #[serde(borrow)]
    keys: &'a RawValue,
    #[serde(borrow)]
    weights: Option<&'a RawValue>,
    threshold: Option<String>,
}

impl KeySet {
    /// Reads `{"suite", "dst"?, "assume_possession"?, "keys": […], "weights"?: […], "threshold"?: "2/3"}`.
    ///
    /// # Errors
    /// For any other text, and as [`new`](Self::new), [`weights`](Self::weights) and [`threshold`](Self::threshold).
    pub fn read(json: &[u8]) -> Result<Self, Error> {
        Self::read_with_progress(json, &|_, _| {})
    }

    /// As [`read`](Self::read). After each 65,536 keys, `progress` is told how many are validated, and of how many.
    pub fn read_with_progress(json: &[u8], progress: &dyn Fn(usize, usize)) -> Result<Self, Error> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(refusal("expected a JSON object in UTF-8"));
        }
        let written: Written<'_> = serde_json::from_slice(json).map_err(|error| refusal(brief(&error)))?;
        let suite = Suite::named(written.suite.as_deref(), written.dst.as_deref()).map_err(refusal)?;
        let suite = suite.assume_possession(written.assume_possession);

        let width = suite.key_bytes();
        let mut keys = Vec::with_capacity(written.keys.get().len() / 2);
        each_entry("keys", written.keys, |index, text| match hex::append(text, &mut keys) {
            true if keys.len() == (index + 1) * width => Ok(()),
            true => Err(bad_key(index, Reason::BadLength)),
            false => Err(bad_key(index, Reason::BadHex)),
        })?;
        let keys = Vec::from_iter(keys.chunks(width));
        // What is cheap to refuse comes before the keys' validation.
        let weights = written.weights.map(|list| weights(list, keys.len())).transpose()?;
        let threshold = written.threshold.as_deref().map(threshold).transpose()?;

        let mut set = Self::validated(suite, &keys, progress)?;
        set.threshold = threshold.unwrap_or(set.threshold);
        weights.into_iter().try_fold(set, Self::weights)
    }
}

fn weights(list: &RawValue, key_count: usize) -> Result<Vec<u128>, Error> {
    let mut weights = Vec::with_capacity(key_count);
    each_entry("weights", list, |index, text| {
        if index == key_count {
            return Err(refusal(format_args!("it has more weights than its {key_count} keys")));
        }
        let weight =
            text.trim().parse().map_err(|_| refusal(format_args!("weights[{index}] is no decimal below 2^128")));
        weight.map(|weight| weights.push(weight))
    })?;
    total_weight(&weights, key_count).map(|_| weights)
}

fn threshold(text: &str) -> Result<[u64; 2], Error> {
    let parts =
        text.split_once('/').and_then(|(top, bottom)| Some((top.trim().parse().ok()?, bottom.trim().parse().ok()?)));
    let (numerator, denominator) = parts.ok_or_else(|| refusal("its threshold must be a fraction, such as \"2/3\""))?;
    share(numerator, denominator)
}

/// serde's messages quote the input at any length.
fn brief(error: &serde_json::Error) -> String {
    const CHARACTERS: usize = 160;
    error
        .to_string()
        .chars()
        .take(CHARACTERS)
        .map(|character| if character.is_control() { ' ' } else { character })
        .collect()
}

/// Gives `take` the text of each entry, less its quotes. Neither hex nor decimals need an escape.
fn each_entry(field: &str, list: &RawValue, take: impl FnMut(usize, &str) -> Result<(), Error>) -> Result<(), Error> {
    let mut outcome = Ok(());
    let read = list.deserialize_seq(Entries { take, outcome: &mut outcome });
    outcome?;
    read.map_err(|_| refusal(format_args!("`{field}` must be an array")))
}

struct Entries<'a, F> {
    take: F,
    outcome: &'a mut Result<(), Error>,
}

impl<'de, F: FnMut(usize, &str) -> Result<(), Error>> Visitor<'de> for Entries<'_, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let mut index = 0;
        while self.outcome.is_ok()
            && let Some(entry) = entries.next_element::<&RawValue>()?
        {
            *self.outcome = match index {
                KeySet::MAX_KEYS => Err(refusal(format_args!("it has more than {index} keys"))),
                _ => (self.take)(index, entry.get().trim_matches('"')),
            };
            index += 1;
        }
        Ok(())
    }
}
