//! The native part of the Python package. The comments on its functions are their docstrings.

#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

mod call;
mod input;
mod key;
mod points;
mod verify;

/// Import these names from `pointgate`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        call::set_threads,
        key::{Key, KzgSetup},
        points::{pairing_check, validate},
        verify::verify,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
