//! The library as its users call it. One binary, so that it is linked once.

mod encodings;
mod public;
mod support;
mod vectors;
