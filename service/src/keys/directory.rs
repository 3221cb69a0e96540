//! The directory of `serve --keys`: a key in each file, named by the file's name less its extension.

use anyhow::{Context, Result};
use pointgate_proofs::schemes::KeyKind;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// Ends the name of the file that pins a key's options. A request may repeat them, but not contradict them.
pub(super) const PINS_SUFFIX: &str = ".options.json";

/// The files that give one name.
#[derive(Default)]
pub(super) struct Files {
    /// There should be exactly one.
    pub(super) keys: Vec<(PathBuf, &'static KeyKind)>,
    pub(super) pins: Option<PathBuf>,
}

/// Opens no file. Passes over subdirectories and hidden files, which editors and Kubernetes put there.
pub(super) fn list(directory: &Path) -> Result<BTreeMap<String, Files>> {
    let unreadable = || format!("cannot read --keys {}", directory.display());
    let mut names = BTreeMap::<_, Files>::new();
    for entry in fs::read_dir(directory).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if file_name.starts_with('.') {
            continue;
        }
        if let Some(name) = file_name.strip_suffix(PINS_SUFFIX) {
            names.entry(name.to_owned()).or_default().pins = Some(path);
        } else if !path.is_dir() {
            let kinds = KeyKind::all().filter(|kind| file_name.ends_with(kind.file_suffix));
            let kind = kinds.max_by_key(|kind| kind.file_suffix.len()).expect("one kind takes every file");
            let name = match kind.file_suffix.len() {
                0 => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                length => file_name[..file_name.len() - length].to_owned(),
            };
            names.entry(name).or_default().keys.push((path, kind));
        }
    }
    Ok(names)
}
