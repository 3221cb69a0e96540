//! What a caller reads once and keeps: keys, and KZG setups.

use crate::call::{answer, in_pool};
use crate::input::{Bytes, Text};
use crate::report::{ReportSlot, empty_report};
use pointgate_bindings::{key_warnings, read_kzg_setup};
use pointgate_proofs::{kzg::Setup, schemes::PreparedKey};
use std::ptr;

#[repr(C)]
pub struct KeyOptions {
    key_format: Text,
    curve: Text,
    commitment_hash: Text,
    kind: Text,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_key_read(
    file: Bytes,
    given: Option<&KeyOptions>,
    report: ReportSlot<'_>,
) -> *mut PreparedKey {
    let mut handle = ptr::null_mut();
    answer(report, || {
        let options = match given {
            None => pointgate_bindings::KeyOptions::default(),
            Some(given) => pointgate_bindings::KeyOptions {
                kind: given.kind.optional("kind")?,
                key_format: given.key_format.optional("key_format")?,
                curve: given.curve.optional("curve")?,
                commitment_hash: given.commitment_hash.optional("commitment_hash")?,
            },
        };
        let file = file.get("file")?;
        let key = in_pool(|| options.read(file))?;
        let mut report = empty_report();
        report.warnings = key_warnings(&key);
        handle = Box::into_raw(Box::new(key));
        Ok(report)
    });
    handle
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_key_free(key: *mut PreparedKey) {
    if !key.is_null() {
        // SAFETY: by the contract it came from `pointgate_key_read`, is not in use, and is freed only once.
        drop(unsafe { Box::from_raw(key) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_kzg_setup_read(file: Bytes, report: ReportSlot<'_>) -> Option<&'static Setup> {
    let mut handle = None;
    answer(report, || {
        let file = file.get("file")?;
        handle = Some(in_pool(|| read_kzg_setup(file))?);
        Ok(empty_report())
    });
    handle
}
