//! The SNARK verification keys that a server holds: the operator's by name, and a cache of those sent inline.
//!
//! Each key holds a lease on the memory budget for as long as the store or any request refers to it.

mod cache;
mod directory;

pub(crate) use directory::Constants;

use crate::{
    engine::{Budget, Lease},
    error::{ApiError, Result, excerpt},
    settings::Settings,
};
use cache::Cache;
use pointgate_core::Curve;
use pointgate_proofs::snark::{Key, KeyFormat};
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The cache takes at most one part in this many of the memory for requests.
const CACHE_SHARE: usize = 16;
/// Preparing a key comes before a request's cost is known, so a caller's key must be quick to prepare.
const MAX_INLINE_BYTES: usize = 1 << 20;
/// How many names an error lists.
const LISTED_NAMES: usize = 100;

pub(crate) struct Keys {
    directory: Option<PathBuf>,
    named: Mutex<BTreeMap<String, Arc<HeldKey>>>,
    inline: Mutex<Cache<InlineName, Arc<HeldKey>>>,
    budget: Arc<Budget>,
}

/// All that decides what an inline key is: the hash of its bytes, and how they are to be read.
type InlineName = ([u8; 32], Option<KeyFormat>, Option<Curve>);

/// A prepared key, with the memory for it.
pub(crate) struct HeldKey {
    pub(crate) key: Key,
    pub(crate) constants: Constants,
    _memory: Lease,
}

impl Keys {
    pub(crate) fn new(settings: &Settings, budget: Arc<Budget>) -> anyhow::Result<Self> {
        let inline = Mutex::new(Cache::new(settings.max_inflight_bytes / CACHE_SHARE));
        let keys = Self { directory: settings.keys.clone(), named: Mutex::default(), inline, budget };
        keys.reload()?;
        Ok(keys)
    }

    /// Reads the directory again. Unless all of it is good, the keys that were read before stay.
    pub(crate) fn reload(&self) -> anyhow::Result<()> {
        let Some(path) = &self.directory else { return Ok(()) };
        let mut named = BTreeMap::new();
        for (name, key, constants) in directory::read(path)? {
            let no_room = |_| anyhow::anyhow!("the keys in {} do not fit in --max-inflight-bytes", path.display());
            for warning in key.warnings() {
                tracing::warn!(key = name, code = warning.code, detail = warning.detail, "doubtful key");
            }
            named.insert(name, self.hold(key, constants).map_err(no_room)?);
        }
        tracing::info!(count = named.len(), "keys read");
        *lock(&self.named) = named;
        Ok(())
    }

    pub(crate) fn named(&self, name: &str) -> Result<Arc<HeldKey>> {
        let unknown = |cause: &str| ApiError::bad_field("key_name", format_args!("{cause} {:?}", excerpt(name)));
        let named = lock(&self.named);
        match named.get(name) {
            Some(key) => Ok(key.clone()),
            None if named.is_empty() => Err(unknown("the server has no keys (--keys), and so none called")),
            None => Err(unknown("there is no key called").accepting(named.keys().take(LISTED_NAMES))),
        }
    }

    /// Validates and prepares the key, unless the cache has it.
    pub(crate) fn inline(&self, bytes: &[u8], format: Option<KeyFormat>, curve: Option<Curve>) -> Result<Arc<HeldKey>> {
        if bytes.len() > MAX_INLINE_BYTES {
            let cause = format_args!("a key of more than {} MiB must be given by `key_name`", MAX_INLINE_BYTES >> 20);
            return Err(ApiError::bad_field("key", cause));
        }
        let name = (Sha256::digest(bytes).into(), format, curve);
        if let Some(held) = lock(&self.inline).get(&name) {
            return Ok(held.clone());
        }
        let key = Key::read(bytes, format, curve)?;
        let memory = key.memory();
        let held = self.hold(key, Constants::default())?;
        lock(&self.inline).insert(name, held.clone(), memory);
        Ok(held)
    }

    fn hold(&self, key: Key, constants: Constants) -> Result<Arc<HeldKey>> {
        let mut lease = self.budget.empty_lease();
        lease.resize(key.memory())?;
        Ok(Arc::new(HeldKey { key, constants, _memory: lease }))
    }
}

/// No panic can leave either table half changed.
fn lock<T>(table: &Mutex<T>) -> MutexGuard<'_, T> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}
