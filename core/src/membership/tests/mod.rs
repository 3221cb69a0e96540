//! Broken batch code still accepts valid batches and still catches most forgeries. These tests look at what it
//! computes: each sum, each gate, the escape rate, and the count of digits.

mod bound;
mod condensing;
mod cubic;
mod curves;
mod gates;
mod grid;
mod sums;
mod torsion;
mod toy;
