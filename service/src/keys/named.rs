//! The operator's keys. After a reload a name stands for what its files now hold, or for nothing.
//!
//! Each name is reloaded on its own, so no fault of another file, and no lack of room, keeps an old key in force.

use super::{
    Digest,
    directory::{self, Files, PINS_SUFFIX},
    lock,
};
use crate::{
    engine::{Budget, Lease},
    error::{self, ApiError, excerpt},
    reload::{all_of, require_regular_file},
    rest::json,
    settings::Settings,
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use pointgate_files::{Contents, Input};
use pointgate_proofs::schemes::{KeyKind, PINNABLE, PreparedKey};
use rayon::ThreadPoolBuilder;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

/// How many names an error lists.
const LISTED_NAMES: usize = 100;
const MAX_PINS_BYTES: usize = 1 << 20;

pub(crate) struct NamedKeys {
    settings: Arc<Settings>,
    budget: Arc<Budget>,
    in_force: Mutex<BTreeMap<String, Named>>,
    /// The names that have had an options file since the start. Locked for as long as a reload reads files.
    pinned: Mutex<BTreeSet<String>>,
}

struct Named {
    key: PreparedKey,
    /// Its kind and its file's hash, so that a reload prepares only what has changed.
    source: (&'static str, Digest),
}

impl NamedKeys {
    pub(super) fn new(settings: Arc<Settings>, budget: Arc<Budget>) -> Result<Self> {
        let keys = Self { settings, budget, in_force: Mutex::default(), pinned: Mutex::default() };
        if keys.settings.keys.is_some() {
            // No request needs the cores yet.
            ThreadPoolBuilder::new().num_threads(keys.settings.threads()).build()?.install(|| keys.reload())?;
        }
        Ok(keys)
    }

    pub(super) fn get(&self, name: &str) -> error::Result<PreparedKey> {
        let unknown = |cause: &str| ApiError::bad_field("key_name", format_args!("{cause} {:?}", excerpt(name)));
        let in_force = lock(&self.in_force);
        match in_force.get(name) {
            Some(named) => Ok(named.key.clone()),
            None if in_force.is_empty() => Err(unknown("the server has no keys (--keys), and so none called")),
            None => Err(unknown("there is no key called").accepting(in_force.keys().take(LISTED_NAMES))),
        }
    }

    /// A key whose file has changed serves on until the new one is prepared.
    pub(crate) fn reload(&self) -> Result<()> {
        let Some(directory) = &self.settings.keys else { return Ok(()) };
        // An earlier reload may still be preparing a large key, and a deletion does not wait for that.
        self.withdraw_deleted(directory)?;
        let mut pinned = lock(&self.pinned);
        let listing = self.withdraw_deleted(directory)?;
        pinned.extend(listing.iter().filter(|(_, files)| files.pins.is_some()).map(|(name, _)| name.clone()));

        let mut smallest_first = Vec::from_iter(listing);
        let size = |files: &Files| Some(fs::metadata(&files.keys.first()?.0).ok()?.len());
        smallest_first.sort_by_cached_key(|(_, files)| size(files));
        let outcome = all_of(smallest_first.into_iter().map(|(name, files)| {
            let loaded = self.load(&name, &files, pinned.contains(&name));
            loaded
                .inspect_err(|_| drop(lock(&self.in_force).remove(&name)))
                .with_context(|| format!("the key {name:?}"))
        }));
        tracing::info!(count = lock(&self.in_force).len(), "keys read");
        outcome
    }

    fn withdraw_deleted(&self, directory: &Path) -> Result<BTreeMap<String, Files>> {
        let listing = directory::list(directory);
        let is_listed =
            |name: &String| listing.as_ref().is_ok_and(|it| it.get(name).is_some_and(|it| !it.keys.is_empty()));
        lock(&self.in_force).retain(|name, _| is_listed(name));
        listing
    }

    fn load(&self, name: &str, files: &Files, was_pinned: bool) -> Result<()> {
        let (path, kind) = match &files.keys[..] {
            [only] => only,
            [] => bail!("there is {name}{PINS_SUFFIX}, but no key called {name:?}"),
            [(one, _), (other, _), ..] => bail!("two files give this name: {} and {}", one.display(), other.display()),
        };
        let pins = match &files.pins {
            Some(path) => read(path, MAX_PINS_BYTES)?.bytes().to_vec(),
            None if was_pinned => bail!("{name}{PINS_SUFFIX} has vanished; to unpin the key, write {{}} in that file"),
            None => b"{}".into(),
        };
        let in_pins = || format!("with {name}{PINS_SUFFIX}");
        // The operator's file has to be read however full the requests' budget is.
        let pins = json::read(&PINNABLE, &pins, &mut Lease::unmetered(), &self.settings);
        let pins = pins.map_err(|error| anyhow!(error.detail)).with_context(in_pins)?;
        let Named { key, source } = self.prepare(name, path, kind)?;
        let (key, waived) = key.named(pins).with_context(in_pins)?;
        for fault in waived {
            tracing::warn!(key = name, code = fault.code, detail = fault.detail, "a fault of this key is waived");
        }

        let mut in_force = lock(&self.in_force);
        let others = in_force.iter().filter(|(other, _)| *other != name).map(|(_, other)| other.key.memory());
        let total = others.sum::<usize>() + key.memory();
        ensure!(
            total <= self.settings.max_inflight_bytes / 2,
            "the keys take {total} bytes, and may have half of --max-inflight-bytes"
        );
        // A later reload may have withdrawn it meanwhile.
        ensure!(path.exists(), "{} was deleted", path.display());
        in_force.insert(name.into(), Named { key, source });
        Ok(())
    }

    fn prepare(&self, name: &str, path: &Path, kind: &KeyKind) -> Result<Named> {
        let contents = read(path, kind.max_file_bytes)?;
        let source = (kind.field.name, contents.sha256);
        if let Some(unchanged) = lock(&self.in_force).get(name).filter(|named| named.source == source) {
            return Ok(Named { key: unchanged.key.clone(), source });
        }
        let bytes = contents.spelled();
        tracing::info!(key = name, bytes = bytes.len(), "preparing a key");
        let progress = |validated, of| tracing::info!(key = name, validated, of, "validating a key set");
        let key = (kind.prepare)(&bytes, None, &progress).with_context(|| path.display().to_string())?;
        let lease = self.budget.reserve(key.memory());
        Ok(Named { key: key.keeping(lease), source })
    }
}

fn read(path: &Path, most_bytes: usize) -> Result<Contents> {
    let unreadable = || format!("cannot read {}", path.display());
    require_regular_file(path).with_context(unreadable)?;
    Input::open(path).and_then(|input| Contents::read(input, most_bytes as u64)).with_context(unreadable)
}
