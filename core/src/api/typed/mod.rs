//! Decoded points, their sums, and batches of pairing terms: the parts from which a verifier is written.
//!
//! Types carry the proof. Only decoding makes [`OnCurve`], only a membership test makes [`Members`], and a [`G1`] or
//! [`G2`] value is always in its subgroup. Scalars are arkworks' field elements. A scheme states its equations as
//! [`Claims`], or as [`SumClaims`] if they need no pairing. A [`Verification`] draws the weights, merges the terms, keeps
//! the error budget and names the false items.
//!
//! ```
//! use pointgate_core::typed::{Bls12_381, Fr, G1, G2, Options, Point, Product, Verification};
//!
//! let (g, h) = (G1::<Bls12_381>::generator(), G2::<Bls12_381>::generator());
//! let [two, three, six] = [2, 3, 6].map(Fr::<Bls12_381>::from);
//! // e(2G, 3H) = e(6G, H)
//! let product = Product::new().times([(two, g)], h * three).times([(-six, g)], h);
//! assert!(Verification::new(Options::new())?.is_one(&product));
//! # Ok::<(), pointgate_core::Error>(())
//! ```

mod batches;
mod claim_search;
mod claims;
mod curves;
mod digests;
mod domain;
mod elimination;
mod glv;
mod point;
mod prepared;
mod product;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod verification;

pub use batches::{Members, OnCurve};
pub use claims::{ClaimSize, Claims, Equations, Weights};
pub use curves::{
    Bls12_377, Bls12_381, Bn254, Fr, P256, PairingCurve, PrimeOrderCurve, Secp256k1, TypedCurve, inverses,
};
pub use digests::sha256_each;
pub use domain::{Domain, Scalars, Values};
pub use point::{G1, G2, Point};
pub use prepared::{FixedBases, G2Operand, PreparedG2};
pub use product::Product;
pub use sums::SumClaims;
pub use table::BaseTable;
pub use verification::Verification;

#[doc(no_inline)]
pub use crate::Options;

/// `job` of each item, in order, on the threads that this library would use: the current rayon pool, or under a
/// [`Checkpoint`](crate::Checkpoint) this thread alone, with a chance to pause before each item.
pub fn parallel_map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    crate::parallel::map(items.into_iter(), job)
}
