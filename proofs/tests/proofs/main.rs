//! Every scheme, through the public interface.

mod ecdsa;
mod kzg;
mod rlp;
mod signatures;
mod snark;
#[allow(dead_code)]
mod support;
mod transactions;
