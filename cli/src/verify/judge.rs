//! Verifies a file's items, in this process or through `POST /v1/verify/{scheme}`.

use super::Arguments;
use crate::client::{Client, Failure, Request};
use anyhow::Result;
use pointgate_core::Reason;
use pointgate_proofs::{Report, Verifier};
use pointgate_service::answer::{InvalidEntry, Verification, Warning};
use serde_json::{Value, json};
use std::ops::Range;

/// A verifier with its options, as the library and the REST API each take it.
pub(super) trait Scheme {
    type Item;

    /// The end of its REST path.
    fn name(&self) -> &'static str;

    fn verify(&self, verifier: Verifier, items: &[Self::Item]) -> Result<Report>;

    /// The REST request, less `soundness_bits`.
    fn request(&self, items: &[Self::Item]) -> Value;
}

/// An item's place in the file, and the item or what the reader found wrong with it.
pub(super) type Located<T> = (String, Result<T, Fault>);

/// Why an item is malformed.
#[derive(Clone)]
pub(super) struct Fault {
    pub reason: Reason,
    pub field: String,
}

impl Fault {
    pub fn new(reason: Reason, field: &str) -> Self {
        Self { reason, field: field.into() }
    }
}

/// The verdicts on some items.
#[derive(Default)]
pub(super) struct Verdicts {
    pub count: u64,
    pub soundness_bits: u32,
    /// In the order of the items.
    pub invalid: Vec<InvalidEntry>,
    pub warnings: Vec<Warning>,
    /// Whether a warning fails the file.
    pub denies_warnings: bool,
}

pub(super) struct Judge {
    verifier: Verifier,
    soundness_bits: u32,
    client: Option<Client>,
    denies_warnings: bool,
}

impl Judge {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let Arguments { soundness_bits, backend, ref remote, .. } = *arguments;
        backend.resolve()?;
        let mut verifier = Verifier::new().soundness_bits(soundness_bits).backend(backend);
        if let Some(path) = &arguments.kzg_setup {
            verifier = verifier.kzg_setup(pointgate_files::load_kzg_setup(path)?);
        }
        let client = remote.server.as_ref().map(|url| Client::new(url, remote, 1)).transpose()?;
        Ok(Self { verifier, soundness_bits, client, denies_warnings: arguments.deny_warnings })
    }

    pub fn verify<S: Scheme>(&self, scheme: &S, located: Vec<Located<S::Item>>) -> Result<Verdicts> {
        let mut locations = Vec::new();
        let mut malformed = Vec::new();
        let mut items = Vec::new();
        let mut indices = Vec::new();
        for (index, (location, item)) in located.into_iter().enumerate() {
            locations.push(location);
            match item {
                Ok(item) => {
                    items.push(item);
                    indices.push(index as u64);
                }
                Err(Fault { reason, field }) => malformed.push(entry(index, reason, Some(field))),
            }
        }
        let mut verdicts = match &self.client {
            Some(client) => self.ask(client, scheme, &items)?,
            None => scheme.verify(self.verifier, &items)?.into(),
        };
        verdicts.denies_warnings = self.denies_warnings;
        verdicts.count = locations.len() as u64;
        verdicts.invalid.iter_mut().for_each(|entry| entry.index = indices[entry.index as usize]);
        verdicts.invalid.extend(malformed);
        verdicts.invalid.sort_by_key(|entry| entry.index);
        for entry in &mut verdicts.invalid {
            entry.location = Some(locations[entry.index as usize].clone());
        }
        Ok(verdicts)
    }

    fn ask<S: Scheme>(&self, client: &Client, scheme: &S, items: &[S::Item]) -> Result<Verdicts> {
        let mut verdicts = Verdicts { soundness_bits: self.soundness_bits, ..Verdicts::default() };
        let ask = |part: Range<usize>| {
            let mut request = scheme.request(&items[part.clone()]);
            request["soundness_bits"] = json!(self.soundness_bits);
            let answer = client.post(Request {
                route: &format!("verify/{}", scheme.name()),
                query: &[],
                content_type: "application/json",
                body: request.to_string().as_bytes(),
                item_count: part.len(),
            })?;
            let answer = serde_json::from_slice(&answer).ok().filter(|answer| self.is_complete(answer, part.len()));
            let answer =
                answer.ok_or_else(|| Failure::Lasting("its answer is not a verdict on the items sent".into()))?;
            let in_whole = |entry: InvalidEntry| InvalidEntry { index: part.start as u64 + entry.index, ..entry };
            verdicts.invalid.extend(answer.invalid.into_iter().flatten().map(in_whole));
            verdicts.warnings = answer.warnings;
            Ok(())
        };
        client.in_parts(items.len(), ask).map_err(anyhow::Error::msg)?;
        Ok(verdicts)
    }

    /// Whether the answer is consistent, about `count` items and as sound as was asked.
    fn is_complete(&self, answer: &Verification, count: usize) -> bool {
        let Some(invalid) = &answer.invalid else { return false };
        answer.count == count as u64
            && answer.invalid_count == Some(invalid.len() as u64)
            && answer.valid == invalid.is_empty()
            && answer.soundness_bits >= self.soundness_bits
            && invalid.is_sorted_by(|entry, next| entry.index < next.index)
            && invalid.iter().all(|entry| entry.index < answer.count)
    }
}

impl From<Report> for Verdicts {
    fn from(report: Report) -> Self {
        let warning = |own: pointgate_proofs::Warning| Warning { code: own.code.into(), detail: own.detail };
        Self {
            count: report.count as u64,
            soundness_bits: report.soundness_bits,
            invalid: report.invalid.into_iter().map(|bad| entry(bad.index, bad.reason, bad.field)).collect(),
            warnings: report.warnings.into_iter().map(warning).collect(),
            denies_warnings: false,
        }
    }
}

fn entry(index: usize, reason: Reason, field: Option<String>) -> InvalidEntry {
    InvalidEntry { index: index as u64, reason: reason.name().into(), field, ..InvalidEntry::default() }
}
