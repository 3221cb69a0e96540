//! The service as its clients see it, over loopback.

mod clients;
mod grpc;
mod keys;
mod kzg;
mod limits;
mod pairings;
mod public_data;
mod rest;
mod schemes;
mod security;
mod signatures;
mod snarks;
mod support;
mod vectors;
