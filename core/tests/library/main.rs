//! The library as its users call it. One binary, so that it is linked once.

#[cfg(feature = "arkworks")]
mod arkworks;
mod clearing;
mod combination;
mod edwards;
mod encodings;
mod errata;
mod generator_sums;
mod hashing;
mod hashing_bls12_381;
mod left_out;
mod multiplication;
mod options;
mod pairing;
mod pairing_peers;
mod pairing_public;
mod plain;
mod polynomials;
mod public;
mod support;
mod tate_variants;
mod typed;
mod vectors;
