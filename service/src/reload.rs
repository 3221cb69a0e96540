//! What the files that SIGHUP reads again have in common: none of them may hold up or hide another.

use anyhow::{Result, anyhow, ensure};
use std::{fs, path::Path};

/// Opening a pipe or a device can block for ever, and its contents could not be read a second time.
pub(crate) fn require_regular_file(path: &Path) -> Result<()> {
    ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
    Ok(())
}

pub(crate) fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    require_regular_file(path)?;
    Ok(fs::read(path)?)
}

/// One error that names every fault, if there is any.
pub(crate) fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let faults: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|fault| format!("{fault:#}")).collect();
    if faults.is_empty() { Ok(()) } else { Err(anyhow!(faults.join("; "))) }
}
