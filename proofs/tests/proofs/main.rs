//! Every scheme, through the public interface.

mod kzg;
mod signatures;
mod snark;
#[allow(dead_code)]
mod support;
