//! What every call has in common: its options, its threads, and the boundary that no panic crosses.

use crate::input::Text;
use crate::report::{Report, ReportSlot};
use pointgate_bindings::Pool;
use pointgate_core::Error;
use pointgate_proofs::kzg::Setup;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a call could not be answered.
pub(crate) type Failure = Box<dyn std::error::Error>;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "the constants of C share one namespace")]
pub enum Status {
    PointgateError = -1,
    PointgateInvalid = 0,
    PointgateValid = 1,
}

#[repr(C)]
pub struct Options {
    soundness_bits: u32,
    stop_early: bool,
    pub(crate) allow: Text,
    pub(crate) kzg_setup: Option<&'static Setup>,
}

pub(crate) fn library_options(given: Option<&Options>) -> pointgate_core::Options {
    let options = pointgate_core::Options::new().identify(!given.is_some_and(|given| given.stop_early));
    given
        .filter(|given| given.soundness_bits != 0)
        .map_or(options, |given| options.soundness_bits(given.soundness_bits))
}

/// Runs `work` on the library's threads.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Failure> {
    Ok(Pool::current()?.run(work)?)
}

/// Runs the body of a C function, and turns its outcome, or its panic, into a status and a report.
pub(crate) fn answer(
    slot: ReportSlot<'_>,
    body: impl FnOnce() -> Result<pointgate_bindings::Report, Failure>,
) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    let outcome = outcome.unwrap_or_else(|_| Err("internal error: pointgate panicked".into()));
    let status = match &outcome {
        Ok(report) if report.invalid.is_empty() => Status::PointgateValid,
        Ok(_) => Status::PointgateInvalid,
        Err(_) => Status::PointgateError,
    };
    if let Some(slot) = slot {
        slot.write(Report::leak(status, outcome));
    }
    status
}

#[unsafe(no_mangle)]
pub extern "C" fn pointgate_set_threads(threads: usize) -> bool {
    Pool::set_threads(threads).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn pointgate_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::pointgate_report_free;
    use std::ffi::CStr;
    use std::mem::MaybeUninit;

    #[test]
    fn a_panic_on_the_pool_is_an_error_and_frees_its_turn() {
        for _ in 0..40 {
            let mut slot = MaybeUninit::uninit();
            let status = answer(Some(&mut slot), || in_pool(|| panic!("on purpose")));
            assert_eq!(status, Status::PointgateError);
            // SAFETY: `answer` has written a report, whose error is set, and which is freed once.
            unsafe {
                let report = slot.assume_init();
                assert_eq!(CStr::from_ptr((*report).error).to_str(), Ok("internal error: pointgate panicked"));
                pointgate_report_free(report);
            }
        }
    }
}
