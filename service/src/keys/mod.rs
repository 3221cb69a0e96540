//! The keys that a server holds: the operator's by name, and a cache of those sent inline.
//!
//! Each key holds a lease on the memory budget for as long as the store or any request refers to it.

mod cache;
mod directory;

use crate::{
    engine::Budget,
    error::{ApiError, Result, excerpt},
    settings::Settings,
};
use cache::Cache;
use pointgate_proofs::schemes::{InlineKey, KeySource, PreparedKey};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The cache takes at most one part in this many of the memory for requests.
const CACHE_SHARE: usize = 16;
/// How many names an error lists.
const LISTED_NAMES: usize = 100;

pub(crate) struct Keys {
    settings: Arc<Settings>,
    named: Mutex<BTreeMap<String, PreparedKey>>,
    inline: Mutex<Cache<[u8; 32], PreparedKey>>,
    budget: Arc<Budget>,
}

impl Keys {
    pub(crate) fn new(settings: Arc<Settings>, budget: Arc<Budget>) -> anyhow::Result<Self> {
        let inline = Mutex::new(Cache::new(settings.max_inflight_bytes / CACHE_SHARE));
        let keys = Self { settings, named: Mutex::default(), inline, budget };
        keys.reload()?;
        Ok(keys)
    }

    /// Reads the directory again. Unless all of it is good, the keys that were read before stay.
    pub(crate) fn reload(&self) -> anyhow::Result<()> {
        let Some(path) = &self.settings.keys else { return Ok(()) };
        let mut named = BTreeMap::new();
        for (name, key, warnings) in directory::read(path, &mut self.budget.empty_lease(), &self.settings)? {
            let no_room = |_| anyhow::anyhow!("the keys in {} do not fit in --max-inflight-bytes", path.display());
            for warning in warnings {
                tracing::warn!(
                    key = name,
                    code = warning.code,
                    detail = warning.detail,
                    "a fault of this key is waived"
                );
            }
            named.insert(name, self.hold(key).map_err(no_room)?);
        }
        tracing::info!(count = named.len(), "keys read");
        *lock(&self.named) = named;
        Ok(())
    }

    pub(crate) fn find(&self, source: KeySource<'_>) -> Result<PreparedKey> {
        match source {
            KeySource::Named(name) => self.named(name),
            KeySource::Inline(inline) => self.inline(inline),
        }
    }

    fn named(&self, name: &str) -> Result<PreparedKey> {
        let unknown = |cause: &str| ApiError::bad_field("key_name", format_args!("{cause} {:?}", excerpt(name)));
        let named = lock(&self.named);
        match named.get(name) {
            Some(key) => Ok(key.clone()),
            None if named.is_empty() => Err(unknown("the server has no keys (--keys), and so none called")),
            None => Err(unknown("there is no key called").accepting(named.keys().take(LISTED_NAMES))),
        }
    }

    /// Validates and prepares the key, unless the cache has it.
    fn inline(&self, inline: InlineKey<'_>) -> Result<PreparedKey> {
        let limit = inline.kind.max_inline_bytes;
        if inline.bytes.len() > limit {
            let cause = format_args!("a key of more than {} MiB must be given by `key_name`", limit >> 20);
            return Err(ApiError::bad_field(inline.kind.field, cause));
        }
        let digest = inline.digest();
        if let Some(key) = lock(&self.inline).get(&digest) {
            return Ok(key.clone());
        }
        let key = self.hold(inline.prepare()?)?;
        lock(&self.inline).insert(digest, key.clone(), key.memory());
        Ok(key)
    }

    fn hold(&self, key: PreparedKey) -> Result<PreparedKey> {
        let mut lease = self.budget.empty_lease();
        lease.resize(key.memory())?;
        Ok(key.keeping(lease))
    }
}

/// No panic can leave either table half changed.
fn lock<T>(table: &Mutex<T>) -> MutexGuard<'_, T> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}
