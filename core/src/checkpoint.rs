//! Lets a scheduler pause or abandon a long call.

use std::cell::RefCell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Runs calls of this library on the current thread alone, and asks every few milliseconds whether to go on.
///
/// ```
/// use pointgate_core::{Checkpoint, Curve, Group, Validator};
///
/// let validate = || Validator::new(Curve::Bls12_381, Group::G1).validate(&[[0; 48]; 100]);
/// assert!(Checkpoint::new(|| true).run(validate).is_ok());
/// assert!(Checkpoint::new(|| false).run(validate).is_err());
/// ```
pub struct Checkpoint {
    go_on: Box<dyn FnMut() -> bool>,
}

/// The work was abandoned at a [`Checkpoint`], and has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was abandoned")]
#[non_exhaustive]
pub struct Interrupted;

thread_local! {
    static CURRENT: RefCell<Option<Checkpoint>> = const { RefCell::new(None) };
}

/// Puts the outer checkpoint back, also while unwinding.
struct Restore(Option<Checkpoint>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Checkpoint {
    /// `go_on` may block, to give way to other work, or return `false` to abandon this one. It is called often, so it
    /// should be quick, and it must not call this library.
    pub fn new(go_on: impl FnMut() -> bool + 'static) -> Self {
        Self { go_on: Box::new(go_on) }
    }

    /// Reaches this thread's checkpoint, if it has one, from a long loop of the caller's own.
    pub fn reach() {
        poll();
    }

    /// The result of `work`.
    ///
    /// # Errors
    /// If `go_on` returned `false`. `work` is then left by unwinding, which a build with `panic = "abort"` cannot do.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> Result<T, Interrupted> {
        let _outer = Restore(CURRENT.replace(Some(self)));
        catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Interrupted>() {
            Ok(interrupted) => *interrupted,
            Err(panic) => resume_unwind(panic),
        })
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Checkpoint").finish_non_exhaustive()
    }
}

pub(crate) fn is_active() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Unwinds to [`Checkpoint::run`] if the work is to be abandoned.
pub(crate) fn poll() {
    if !CURRENT.with_borrow_mut(|current| current.as_mut().is_none_or(|checkpoint| (checkpoint.go_on)())) {
        resume_unwind(Box::new(Interrupted));
    }
}

/// Runs `work` on this thread, with no pause and to its end. Work that fills a lazy static needs all three: other
/// threads wait for it, and a pool thread that waits for its own jobs could pick up one that asks for the same value.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _outer = Restore(CURRENT.replace(Some(Checkpoint::new(|| true))));
    work()
}
