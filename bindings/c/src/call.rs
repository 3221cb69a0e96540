//! What every call has in common: its options, its threads, and the boundary that no panic crosses.

use crate::report::{Report, ReportSlot};
use pointgate_bindings::Pool;
use pointgate_core::Error;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a call could not be answered.
pub(crate) type Failure = Box<dyn std::error::Error>;

/// The result of a call. Accept the items only if it equals `POINTGATE_VALID`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "the constants of C share one namespace")]
pub enum Status {
    /// There is no verdict. The report's `error` says why.
    PointgateError = -1,
    /// At least one item is malformed or false.
    PointgateInvalid = 0,
    /// Every item is valid. An empty list is.
    PointgateValid = 1,
}

/// The options of every call. NULL, or all zeros, gives the defaults.
#[repr(C)]
pub struct Options {
    /// Any one bad item is reported valid with probability at most 2^-soundness_bits. Up to 256; 0 means 128.
    soundness_bits: u32,
    /// Whether the call may stop at the first invalid item that it finds, without naming the others.
    stop_early: bool,
}

pub(crate) fn shared_options(options: Option<&Options>) -> pointgate_bindings::Options {
    pointgate_bindings::Options {
        soundness_bits: options.map(|options| options.soundness_bits).filter(|bits| *bits != 0),
        identify: !options.is_some_and(|options| options.stop_early),
    }
}

/// Runs `work` on the library's threads.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Failure> {
    Ok(Pool::current()?.run(work)?)
}

/// Runs the body of a C function, and turns its outcome, or its panic, into a status and a report.
pub(crate) fn answer<R: Into<pointgate_bindings::Report>>(
    slot: ReportSlot<'_>,
    body: impl FnOnce() -> Result<R, Failure>,
) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(|| body().map(R::into)));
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

/// Makes later calls share `threads` threads, and returns true. Above 1024 it changes nothing, and returns false.
///
/// The default, 0, means one for each core. Calls that are under way finish on the threads that they have.
#[unsafe(no_mangle)]
pub extern "C" fn pointgate_set_threads(threads: usize) -> bool {
    Pool::set_threads(threads).is_ok()
}

/// The library's version. The text is static.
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
            let status = answer(Some(&mut slot), || in_pool::<pointgate_core::Report>(|| panic!("on purpose")));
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
