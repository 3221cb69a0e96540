//! Every scheme, through the public interface.

#[allow(dead_code)]
mod support;
