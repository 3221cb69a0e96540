//! The library as its users call it. One binary, so that it is linked once.

mod encodings;
mod pairing;
mod pairing_peers;
mod pairing_public;
mod public;
mod support;
mod vectors;
