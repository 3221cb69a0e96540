//! The directory of `serve --keys`: a key in each file, named by the file's name less its extension.

use crate::{engine::Lease, rest::json, settings::Settings};
use anyhow::{Context, Result, anyhow, bail, ensure};
use pointgate_core::Warning;
use pointgate_files::read_key_file;
use pointgate_proofs::schemes::{KeyKind, PINNABLE, PreparedKey};
use std::{collections::BTreeMap, fs, path::Path};

/// Ends the name of the file that pins a key's options. A request may repeat them, but not contradict them.
const PINS_SUFFIX: &str = ".options.json";

/// Each key with its name and its waived faults. Passes over subdirectories and hidden files, which editors and
/// Kubernetes put there. All else must be good.
pub(super) fn read(
    directory: &Path,
    lease: &mut Lease,
    settings: &Settings,
) -> Result<Vec<(String, PreparedKey, Vec<Warning>)>> {
    let mut keys = BTreeMap::new();
    let mut pins = BTreeMap::new();
    for entry in fs::read_dir(directory).with_context(|| format!("cannot read --keys {}", directory.display()))? {
        let path = entry?.path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if file_name.starts_with('.') || path.is_dir() {
            continue;
        }
        if let Some(name) = file_name.strip_suffix(PINS_SUFFIX) {
            pins.insert(name.to_owned(), read_key_file(&path)?);
            continue;
        }
        let kinds = KeyKind::all().filter(|kind| file_name.ends_with(kind.file_suffix));
        let kind = kinds.max_by_key(|kind| kind.file_suffix.len()).expect("one kind takes every file");
        let name = match kind.file_suffix.len() {
            0 => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            length => file_name[..file_name.len() - length].to_owned(),
        };
        ensure!(!keys.contains_key(&name), "two files in {} give the key name {name:?}", directory.display());
        keys.insert(name, (kind.prepare)(&read_key_file(&path)?, None).context(path.display().to_string())?);
    }
    if let Some(name) = pins.keys().find(|name| !keys.contains_key(*name)) {
        bail!("{} has {name}{PINS_SUFFIX}, but no key called {name:?}", directory.display());
    }
    let with_pins = |(name, key): (String, PreparedKey)| {
        let text = pins.get(&name).map_or(&b"{}"[..], Vec::as_slice);
        let context = || format!("the key {name:?} in {}, with {name}{PINS_SUFFIX}", directory.display());
        let own = json::read(&PINNABLE, text, lease, settings).map_err(|error| anyhow!(error.detail));
        let (key, warnings) = key.named(own.with_context(context)?).with_context(context)?;
        Ok((name, key, warnings))
    };
    keys.into_iter().map(with_pins).collect()
}
