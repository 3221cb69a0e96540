//! One report for points, equations and proofs.

use pointgate_core::{EncodedPoints, Group, Method, Reason};
use pointgate_proofs::Warning;

/// The fields of the library's two reports.
#[derive(Default)]
#[expect(missing_docs, reason = "the fields are those of the library")]
pub struct Report {
    pub count: usize,
    pub invalid: Vec<Invalid>,
    pub identity_count: usize,
    pub warnings: Vec<Warning>,
    pub soundness_bits: u32,
    pub method: Option<Method>,
    pub points: Option<EncodedPoints>,
}

/// One invalid item.
#[expect(missing_docs, reason = "the fields are those of the library")]
pub struct Invalid {
    pub index: usize,
    pub reason: Reason,
    pub field: Option<String>,
    pub pair: Option<usize>,
    pub group: Option<Group>,
}

impl From<pointgate_core::Report> for Report {
    fn from(report: pointgate_core::Report) -> Self {
        let invalid = |pointgate_core::Invalid { index, reason, field, pair, group, .. }| Invalid {
            index,
            reason,
            field,
            pair,
            group,
        };
        Self {
            count: report.count,
            invalid: report.invalid.into_iter().map(invalid).collect(),
            identity_count: report.identities.len(),
            warnings: report.warnings,
            soundness_bits: report.soundness_bits,
            method: Some(report.method),
            points: report.points,
        }
    }
}
