//! Every scheme, through the public interface.

mod kzg;
mod signatures;
#[allow(dead_code)]
mod support;
