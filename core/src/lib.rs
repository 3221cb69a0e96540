//! Validates batches of elliptic-curve points and pairing equations, and names every bad one.

mod api;
mod backend;
mod curve;
mod encoding;
mod error;
mod field;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub mod measure;
mod membership;
mod names;
mod ops;
mod pairing;
mod parallel;
mod report;

#[cfg(feature = "arkworks")]
pub use api::ArkworksPoint;
pub use api::{Arithmetic, Equation, PairingChecker, Validator};
pub use error::Error;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub use pairing::measure as measure_pairing;
pub use names::{Backend, Curve, Encoding, Group, Method, Multiplication, PairingAlgorithm, Reason, TateVariant};
pub use report::{EncodedPoints, Invalid, Report};
