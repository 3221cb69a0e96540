//! The report as C reads it, and the memory behind its pointers.

use crate::call::{Failure, Status};
use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

/// Where a call leaves its report, unless the caller wants none.
pub(crate) type ReportSlot<'a> = Option<&'a mut MaybeUninit<*mut Report>>;

/// The outcome of a call. It is read-only, and it owns all that it points to.
#[repr(C)]
pub struct Report {
    /// What the call returned.
    status: Status,
    /// With `POINTGATE_ERROR`, the cause; the fields below are then zero. Otherwise NULL.
    pub(crate) error: *const c_char,
    /// How many items were given.
    count: usize,
    /// The invalid items, in index order. With `stop_early`: at least one, if there is any.
    invalid: *const Invalid,
    invalid_count: usize,
    /// Doubts about a key. They make no item invalid.
    warnings: *const Warning,
    warning_count: usize,
    /// For points and equations: how many points are the identity.
    identity_count: usize,
    /// Any one bad item is reported valid with probability at most 2^-soundness_bits.
    soundness_bits: u32,
    /// For points and equations: the method that ran. Otherwise NULL.
    method: *const c_char,
    /// With an `output_encoding`: `count` points, of which the invalid ones are `{NULL, 0}`. Otherwise NULL.
    points: *const OutputPoint,
}

/// One invalid item.
#[repr(C)]
pub struct Invalid {
    /// Its place in the input.
    index: usize,
    /// "equation_false" if it is well formed but false. Every other reason means malformed.
    reason: *const c_char,
    /// Where in a proof's item the fault is, such as "proofs[17]", or NULL.
    field: *const c_char,
    /// For an equation with a bad point: "g1" or "g2". Otherwise NULL.
    group: *const c_char,
    /// If `group` is set: the pair that has the bad point.
    pair: usize,
}

/// A doubt about a key.
#[repr(C)]
pub struct Warning {
    /// A fixed name for programs.
    code: *const c_char,
    /// An explanation for people.
    detail: *const c_char,
}

/// A point in the output encoding.
#[repr(C)]
pub struct OutputPoint {
    data: *const u8,
    length: usize,
}

/// A report with the heap memory that it points to. The report comes first, so that the two have one address.
#[repr(C)]
struct Owned {
    report: Report,
    texts: Texts,
    invalid: Vec<Invalid>,
    warnings: Vec<Warning>,
    points: Vec<OutputPoint>,
    source: pointgate_bindings::Report,
}

/// A copy of each distinct text, with a zero after it.
#[derive(Default)]
struct Texts(HashMap<String, Vec<u8>>);

impl Texts {
    fn keep<'a>(&mut self, text: impl Into<Option<&'a str>>) -> *const c_char {
        let Some(text) = text.into() else { return ptr::null() };
        self.0.entry(text.to_owned()).or_insert_with(|| [text.as_bytes(), &[0]].concat()).as_ptr().cast()
    }
}

fn start_or_null<T>(entries: &[T]) -> *const T {
    if entries.is_empty() { ptr::null() } else { entries.as_ptr() }
}

impl Report {
    /// A report for [`pointgate_report_free`] to free.
    pub(crate) fn leak(status: Status, outcome: Result<pointgate_bindings::Report, Failure>) -> *mut Self {
        let mut texts = Texts::default();
        let error = texts.keep(outcome.as_ref().err().map(ToString::to_string).as_deref());
        let source = outcome.unwrap_or_default();
        let invalid = source.invalid.iter().map(|entry| Invalid {
            index: entry.index,
            reason: texts.keep(entry.reason.name()),
            field: texts.keep(entry.field.as_deref()),
            group: texts.keep(entry.group.map(|group| group.name())),
            pair: entry.pair.unwrap_or(0),
        });
        let invalid: Vec<_> = invalid.collect();
        let warnings = source.warnings.iter();
        let warnings: Vec<_> = warnings
            .map(|entry| Warning { code: texts.keep(entry.code), detail: texts.keep(&*entry.detail) })
            .collect();
        let points = source.points.iter().flat_map(|points| points.iter().map(Option::unwrap_or_default));
        let points: Vec<_> =
            points.map(|point| OutputPoint { data: start_or_null(point), length: point.len() }).collect();
        let report = Self {
            status,
            error,
            count: source.count,
            invalid: start_or_null(&invalid),
            invalid_count: invalid.len(),
            warnings: start_or_null(&warnings),
            warning_count: warnings.len(),
            identity_count: source.identity_count,
            soundness_bits: source.soundness_bits,
            method: texts.keep(source.method.map(|method| method.name())),
            points: start_or_null(&points),
        };
        Box::into_raw(Box::new(Owned { report, texts, invalid, warnings, points, source })).cast()
    }
}

/// Frees a report, and all that it points to. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_report_free(report: *mut Report) {
    if !report.is_null() {
        // SAFETY: by the contract it came from `Report::leak`, which boxed an `Owned`, and it is freed only once.
        drop(unsafe { Box::from_raw(report.cast::<Owned>()) });
    }
}
