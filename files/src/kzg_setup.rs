//! The file of `--kzg-setup`, in any form that `pointgate check` reads.

use crate::{CheckOptions, Input, list_points};
use anyhow::{Context, Result, ensure};
use pointgate_proofs::kzg::{BLOB_SCALARS, Setup};
use std::path::Path;

/// The names of the blocks in the locations of their points, in lower case.
const G1_BLOCKS: [&str; 2] = ["g1_monomial[", "setup_g1["];
const G2_BLOCKS: [&str; 2] = ["g2_monomial[", "setup_g2["];
const LAGRANGE_BLOCKS: [&str; 2] = ["g1_lagrange[", "setup_g1_lagrange["];

/// Reads and checks the setup at this path. It lives as long as the process.
pub fn load_kzg_setup(path: &Path) -> Result<&'static Setup> {
    let setup = Input::open(path).map_err(Into::into).and_then(read_kzg_setup);
    let setup = setup.with_context(|| format!("cannot use the KZG setup {path:?}"))?;
    Ok(Box::leak(Box::new(setup)))
}

/// Reads and checks a setup.
pub fn read_kzg_setup(input: Input) -> Result<Setup> {
    let [mut g1, mut g2, mut lagrange] = [const { Vec::new() }; 3];
    list_points(input, &CheckOptions::default(), |location, point| {
        let location = location.to_ascii_lowercase();
        for (names, block) in [(G1_BLOCKS, &mut g1), (G2_BLOCKS, &mut g2), (LAGRANGE_BLOCKS, &mut lagrange)] {
            if names.iter().any(|name| location.contains(name)) {
                block.push(point.unwrap_or_default().to_vec());
            }
        }
    })?;
    ensure!(!g1.is_empty(), "it has no monomial G1 block, which cells need; c-kzg's file has had one since version 2");
    let setup = Setup::new(&g1, &g2)?;
    // A basis for another domain does not fit blobs, and proofs need none.
    Ok(if lagrange.len() == BLOB_SCALARS { setup.with_lagrange(&lagrange)? } else { setup })
}
