//! The native part of the Python package. The comments on its functions are their docstrings.

#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

mod call;
mod input;
mod kzg;
mod points;
mod signatures;
mod snark;

/// Import these names from `pointgate`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        call::set_threads,
        kzg::{verify_blob_transactions, verify_blobs, verify_cells, verify_openings},
        points::{pairing_check, validate},
        signatures::verify_signatures,
        snark::{Key, verify_groth16, verify_plonk, verify_risc0, verify_sp1},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
