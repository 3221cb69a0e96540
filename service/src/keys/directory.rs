//! The directory of `serve --keys`: a key in each file, named by the file's name less its extension.

use anyhow::{Context, Result, bail, ensure};
use pointgate_files::read_key_file;
use pointgate_proofs::snark::{CommitmentHash, Key};
use serde::{Deserialize, Deserializer, de::Error};
use std::{collections::BTreeMap, fs, path::Path};

/// Ends the name of the file that holds a key's [`Constants`].
const CONSTANTS_SUFFIX: &str = ".options.json";

/// Options that the operator fixes for one key. A request may repeat them, but not contradict them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Constants {
    #[serde(deserialize_with = "name")]
    pub(crate) commitment_hash: Option<CommitmentHash>,
    #[serde(deserialize_with = "word")]
    pub(crate) vk_root: Option<[u8; 32]>,
    #[serde(deserialize_with = "word")]
    pub(crate) control_root: Option<[u8; 32]>,
    #[serde(deserialize_with = "word")]
    pub(crate) bn254_control_id: Option<[u8; 32]>,
}

fn name<'de, D: Deserializer<'de>>(json: D) -> Result<Option<CommitmentHash>, D::Error> {
    String::deserialize(json)?.parse().map(Some).map_err(Error::custom)
}

fn word<'de, D: Deserializer<'de>>(json: D) -> Result<Option<[u8; 32]>, D::Error> {
    let bytes = const_hex::decode_to_array(String::deserialize(json)?.trim());
    bytes.map(Some).map_err(|_| Error::custom("expected 32 bytes in hex"))
}

/// Passes over subdirectories and hidden files, which editors and Kubernetes put there. All else must be good.
pub(super) fn read(directory: &Path) -> Result<Vec<(String, Key, Constants)>> {
    let mut keys = BTreeMap::new();
    let mut constants = BTreeMap::new();
    for entry in fs::read_dir(directory).with_context(|| format!("cannot read --keys {}", directory.display()))? {
        let path = entry?.path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if file_name.starts_with('.') || path.is_dir() {
            continue;
        }
        if let Some(name) = file_name.strip_suffix(CONSTANTS_SUFFIX) {
            let read: Constants = serde_json::from_slice(&read_key_file(&path)?).context(path.display().to_string())?;
            constants.insert(name.to_owned(), read);
            continue;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        ensure!(!keys.contains_key(&name), "two files in {} give the key name {name:?}", directory.display());
        keys.insert(name, Key::read(&read_key_file(&path)?, None, None).context(path.display().to_string())?);
    }
    let with_constants = |(name, key)| {
        let own = constants.remove(&name).unwrap_or_default();
        (name, key, own)
    };
    let keys = keys.into_iter().map(with_constants).collect();
    if let Some(name) = constants.keys().next() {
        bail!("{} has {name}{CONSTANTS_SUFFIX}, but no key called {name:?}", directory.display());
    }
    Ok(keys)
}
