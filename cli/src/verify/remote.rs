//! Has a running service verify a request of any scheme, through `POST /v1/verify/{scheme}`.

use crate::client::{self, Client, Failure};
use anyhow::Result;
use pointgate_core::{Invalid, Method, Report, Warning};
use pointgate_proofs::{
    request::{Datum, Kind, Request},
    schemes::{Computed, Description},
};
use pointgate_service::answer::Verification;
use std::ops::Range;

/// A result takes at most this much, and what grows with its item takes no more than the item did.
const RESULT_BYTES_PER_ITEM: usize = 512;

/// The service's report, put together from as many requests as its limits ask for.
pub(super) fn verify(
    client: &Client,
    scheme: &Description,
    request: &Request,
    soundness_bits: u32,
) -> Result<Report<Computed>> {
    let mut report = Report::valid(request.count(), soundness_bits, Method::Batch);
    let ask = |items: Range<usize>| {
        let items = items.start..items.end.min(request.count());
        let body =
            serde_json::to_vec(&request.part(items.clone())).map_err(|error| Failure::Lasting(error.to_string()))?;
        let answer = client.post(client::Request {
            route: &format!("verify/{}", scheme.name),
            query: &[],
            content_type: "application/json",
            body: &body,
            item_count: items.len(),
            result_bytes: if scheme.result.is_empty() { 0 } else { items.len() * RESULT_BYTES_PER_ITEM + body.len() },
        })?;
        let added = serde_json::from_slice(&answer).ok().and_then(|answer| add(&mut report, answer, scheme, items));
        added.ok_or_else(|| Failure::Lasting("its answer is not a verdict on the items sent".into()))
    };
    // A request without items still has its key and options judged.
    client.in_parts(request.count().max(1), ask).map_err(anyhow::Error::msg)?;
    Ok(report)
}

/// `None` unless the answer is complete, consistent, about these items and as sound as was asked.
fn add(report: &mut Report<Computed>, answer: Verification, scheme: &Description, items: Range<usize>) -> Option<()> {
    let invalid = answer.invalid?;
    let is_complete = answer.count == items.len() as u64
        && answer.invalid_count == Some(invalid.len() as u64)
        && answer.valid == invalid.is_empty()
        && answer.soundness_bits >= report.soundness_bits
        && [0, items.len()].contains(&answer.results.len())
        && invalid.is_sorted_by(|entry, next| entry.index < next.index)
        && invalid.iter().all(|entry| entry.index < answer.count);
    is_complete.then_some(())?;
    for entry in invalid {
        let mut invalid = Invalid::new(items.start + entry.index as usize, entry.reason.parse().ok()?);
        (invalid.field, invalid.hint) = (entry.field, entry.hint);
        report.invalid.push(invalid);
    }
    // Some schemes compute results only under some options.
    if !answer.results.is_empty() {
        report.results.resize(items.start, None);
    }
    for result in &answer.results {
        let result = Datum::from_json(&Kind::Object("", scheme.result), result)?;
        report.results.push(Some(result).filter(|result| *result != Datum::Absent));
    }
    // A newer service may have codes that this program lacks.
    let warnings =
        answer.warnings.into_iter().map(|warning| Warning::new(warning.code.into_owned().leak(), warning.detail));
    report.warnings.extend(warnings);
    Some(())
}
