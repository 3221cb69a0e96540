//! Every scheme, through the public interface.

mod signatures;
#[allow(dead_code)]
mod support;
