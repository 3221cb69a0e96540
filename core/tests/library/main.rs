//! The library as its users call it. One binary, so that it is linked once.

mod support;
mod vectors;
