//! Validates batches of elliptic-curve points and pairing equations, and names every bad one.
//!
//! | Type | Job |
//! |---|---|
//! | [`Validator`] | Checks that encoded elements are canonical, on their curve and in the subgroup of order r |
//! | [`PairingChecker`] | Checks that products of pairings are 1, after validating their points |
//! | [`Arithmetic`] | Clears cofactors, multiplies, and hashes to a group |
//! | [`typed`] | Decoded points, sums and batches of pairing terms, for writing verifiers |
//! | [`Curve`] | Says which groups, encodings and methods each of the 27 curves offers |
//!
//! Outside [`typed`], elements go in and come out as bytes. A bad point or a false equation is a verdict in a [`Report`]; an [`Error`]
//! means that the call could not be answered.
//!
//! ```
//! use pointgate_core::{Arithmetic, Curve, Group, Reason, Validator};
//!
//! let generator = Arithmetic::new(Curve::Bls12_381, Group::G1).generator()?;
//! let mut points = vec![generator; 1000];
//! // The compressed point with x = 0 is on the curve, but has order 3.
//! points[617].fill(0);
//! points[617][0] = 0x80;
//!
//! let report = Validator::new(Curve::Bls12_381, Group::G1).validate(&points)?;
//! let named: Vec<_> = report.invalid.iter().map(|bad| (bad.index, bad.reason)).collect();
//! assert_eq!(named, [(617, Reason::NotInSubgroup)]);
//! # Ok::<(), pointgate_core::Error>(())
//! ```
//!
//! # Guarantees and limits
//!
//! - A good item is never reported invalid. A bad one is reported valid with probability at most 2^-128 by default,
//!   over randomness that each call draws from the operating system.
//! - Everything runs in **variable time**. Pass public data only.
//! - Calls block, and spread their work over the current [rayon](https://docs.rs/rayon) pool.
//! - The field kernels are chosen at run time, so the build needs no `target-cpu` flag.
//!
//! # Features
//!
//! `arkworks` adds `Validator::validate_arkworks` and `Validator::decode_arkworks`, for the affine points of
//! `ark-bls12-381`, `ark-bls12-377` and `ark-bn254`.
//!
//! `research-curves`, which is on by default, adds `bls12-446`, `bn446`, `p-521` and the BW, KSS18, BLS24 and BLS48
//! curves. They take over half of this crate's time to compile.

mod api;
mod backend;
mod batch;
mod checkpoint;
mod coordinates;
mod curve;
mod encoding;
mod equations;
mod error;
mod field;
mod hash;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub mod measure;
mod membership;
mod msm;
mod names;
mod ops;
mod options;
mod pairing;
mod parallel;
mod points;
mod polynomials;
mod report;

#[cfg(feature = "arkworks")]
pub use api::ArkworksPoint;
pub use api::{Arithmetic, Equation, PairingChecker, Validator, typed};
pub use checkpoint::{Checkpoint, Interrupted};
pub use error::Error;
pub use hash::expand_message_xmd;
#[doc(hidden)]
pub use names::same_name;
pub use names::{Backend, Curve, Encoding, Group, Method, Multiplication, PairingAlgorithm, Reason, TateVariant};
pub use options::Options;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub use pairing::measure as measure_pairing;
pub use report::{EncodedPoints, Invalid, Report, Warning};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
