//! The report as C reads it, and the memory behind its pointers.

use crate::call::{Failure, Status};
use crate::layout::{Layout, shape};
use pointgate_core::Method;
use pointgate_proofs::request::Datum;
use std::collections::HashMap;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;

/// Where a call leaves its report, unless the caller wants none.
pub(crate) type ReportSlot<'a> = Option<&'a mut MaybeUninit<*mut Report>>;

#[repr(C)]
pub struct Report {
    status: Status,
    pub(crate) error: *const c_char,
    count: usize,
    invalid: *const Invalid,
    invalid_count: usize,
    warnings: *const Warning,
    warning_count: usize,
    identity_count: usize,
    soundness_bits: u32,
    method: *const c_char,
    points: *const Run<u8>,
}

#[repr(C)]
struct Invalid {
    index: usize,
    reason: *const c_char,
    field: *const c_char,
    group: *const c_char,
    pair: usize,
    hint: *const c_char,
}

#[repr(C)]
struct Warning {
    code: *const c_char,
    detail: *const c_char,
}

/// A pointer and a count, which is `{NULL, 0}` if there is nothing.
#[repr(C)]
struct Run<T>(*const T, usize);

impl<T> Run<T> {
    fn of(entries: &[T]) -> Self {
        Self(if entries.is_empty() { ptr::null() } else { entries.as_ptr() }, entries.len())
    }
}

/// One field of a result, ready to be copied into the caller's struct.
enum Cell {
    Bytes(Run<u8>),
    Text(*const c_char),
    Number(u64),
    List(Vec<Run<u8>>),
}

/// A report with the heap memory that it points to. The report comes first, so that the two have one address.
#[repr(C)]
struct Owned {
    report: Report,
    texts: Texts,
    invalid: Vec<Invalid>,
    warnings: Vec<Warning>,
    points: Vec<Run<u8>>,
    results: Vec<Option<Vec<(&'static str, Cell)>>>,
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

    fn cells(&mut self, result: &Datum<'_>) -> Vec<(&'static str, Cell)> {
        let Datum::Object(members) = result else { return Vec::new() };
        let run = |value: &Datum<'_>| Run::of(if let Datum::Bytes(bytes) = value { bytes } else { &[] });
        let mut cell = |value: &Datum<'_>| match value {
            Datum::Bytes(_) => Some(Cell::Bytes(run(value))),
            Datum::Text(text) => Some(Cell::Text(self.keep(&**text))),
            Datum::Number(number) => Some(Cell::Number(*number)),
            Datum::List(entries) => Some(Cell::List(entries.iter().map(run).collect())),
            _ => None,
        };
        members.iter().filter_map(|member| Some((member.name, cell(&member.value)?))).collect()
    }
}

/// The report of a call that had no items to judge. It names no method.
pub(crate) fn empty_report() -> pointgate_bindings::Report {
    pointgate_bindings::Report::valid(0, 0, Method::Auto)
}

impl Report {
    /// A report for [`pointgate_report_free`] to free.
    pub(crate) fn leak(status: Status, outcome: Result<pointgate_bindings::Report, Failure>) -> *mut Self {
        let mut texts = Texts::default();
        let error = texts.keep(outcome.as_ref().err().map(ToString::to_string).as_deref());
        let source = outcome.unwrap_or_else(|_| empty_report());
        let invalid = Vec::from_iter(source.invalid.iter().map(|entry| Invalid {
            index: entry.index,
            reason: texts.keep(entry.reason.name()),
            field: texts.keep(entry.field.as_deref()),
            group: texts.keep(entry.group.map(|group| group.name())),
            pair: entry.pair.unwrap_or(0),
            hint: texts.keep(entry.hint.as_deref()),
        }));
        let warnings = source.warnings.iter();
        let warnings =
            Vec::from_iter(warnings.map(|it| Warning { code: texts.keep(it.code), detail: texts.keep(&*it.detail) }));
        let points = source.points.iter().flat_map(|points| points.iter().map(Option::unwrap_or_default));
        let points = Vec::from_iter(points.map(Run::of));
        let results = source.results.iter().map(|result| result.as_ref().map(|result| texts.cells(result))).collect();
        let report = Self {
            status,
            error,
            count: source.count,
            invalid: Run::of(&invalid).0,
            invalid_count: invalid.len(),
            warnings: Run::of(&warnings).0,
            warning_count: warnings.len(),
            identity_count: source.identities.len(),
            soundness_bits: source.soundness_bits,
            method: texts.keep((source.method != Method::Auto).then(|| source.method.name())),
            points: Run::of(&points).0,
        };
        Box::into_raw(Box::new(Owned { report, texts, invalid, warnings, points, results, source })).cast()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_result_read(
    report: *const Report,
    item: usize,
    layout: Option<&Layout>,
    result: *mut c_void,
) -> bool {
    // SAFETY: by the contract it is null, or came from `Report::leak`, which boxed an `Owned`.
    let cells = unsafe { report.cast::<Owned>().as_ref() }.and_then(|owned| owned.results.get(item)?.as_ref());
    let Some((cells, layout)) = cells.zip(layout).filter(|_| !result.is_null()) else { return false };
    // SAFETY: by the contract, `result` points to a struct of this layout, for which all zeros is a value.
    unsafe { result.cast::<u8>().write_bytes(0, layout.size) };
    for column in layout.columns().unwrap_or_default() {
        let name = column.name.optional("").ok().flatten();
        let Some((_, cell)) = cells.iter().find(|(known, _)| Some(*known) == name) else { continue };
        // SAFETY: the struct has a member at this offset, and each arm writes the type of that member's shape.
        unsafe {
            let member = result.byte_add(column.offset);
            match (column.shape, cell) {
                (shape::BYTES, Cell::Bytes(Run(start, length))) => member.cast::<Run<u8>>().write(Run(*start, *length)),
                (shape::TEXT, Cell::Text(text)) => member.cast::<*const c_char>().write(*text),
                (shape::NUMBER, Cell::Number(number)) => member.cast::<u64>().write(*number),
                (shape::LIST, Cell::List(entries)) => member.cast::<Run<Run<u8>>>().write(Run::of(entries)),
                _ => {}
            }
        }
    }
    true
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_report_free(report: *mut Report) {
    if !report.is_null() {
        // SAFETY: by the contract it came from `Report::leak`, which boxed an `Owned`, and it is freed only once.
        drop(unsafe { Box::from_raw(report.cast::<Owned>()) });
    }
}
