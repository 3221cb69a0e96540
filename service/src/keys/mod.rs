//! The keys that a server holds, of any kind: the operator's by name, those sent inline, and those that recur in items.
//!
//! All count against the memory budget as the server's own. A request is also charged in full for its inline key,
//! which it may keep alive after the cache has let go.

mod cache;
mod directory;
mod named;
mod recurring;

use crate::{
    caller::Client,
    engine::{Budget, Lease},
    error::{ApiError, Result},
    metrics::Metrics,
    settings::Settings,
};
use cache::Cache;
use named::NamedKeys;
use pointgate_proofs::schemes::{InlineKey, KeySource, PreparedKey};
use pointgate_proofs::signatures::KeyCache;
use prometheus::IntCounter;
use recurring::RecurringKeys;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

/// Inline keys, and again recurring ones, take at most one part in this many of the memory for requests.
const CACHE_SHARE: usize = 16;

type Digest = [u8; 32];
/// Locked by the request that prepares a key, which leaves the outcome for those that wait. If it is refused or
/// cancelled, it leaves none, and the next takes over.
pub(crate) type Preparation = tokio::sync::Mutex<Option<Result<PreparedKey>>>;

pub(crate) struct Keys {
    pub(crate) named: NamedKeys,
    /// With the lease that follows its size.
    cache: Mutex<(Cache<Digest, PreparedKey>, Lease)>,
    /// For each client apart: nobody may be made to wait for the turn of a client who has used more.
    preparations: Mutex<HashMap<(Client, Digest), Weak<Preparation>>>,
    recurring: RecurringKeys,
    budget: Arc<Budget>,
    prepared: IntCounter,
}

pub(crate) enum Lookup {
    /// `None` for a request that gives no key.
    Found(Option<PreparedKey>),
    Unprepared(Unprepared),
}

/// An inline key that the cache lacks, and the most that preparing it takes.
#[derive(Clone, Copy)]
pub(crate) struct Unprepared {
    digest: Digest,
    pub(crate) cost: Duration,
    pub(crate) peak_memory: usize,
}

impl Keys {
    pub(crate) fn new(settings: &Arc<Settings>, budget: Arc<Budget>, metrics: &Metrics) -> anyhow::Result<Self> {
        Ok(Self {
            named: NamedKeys::new(settings.clone(), budget.clone())?,
            cache: Mutex::new((Cache::new(settings.max_inflight_bytes / CACHE_SHARE), budget.reserve(0))),
            preparations: Mutex::default(),
            recurring: RecurringKeys::new(settings.max_inflight_bytes / CACHE_SHARE, budget.clone()),
            budget,
            prepared: metrics.prepared_keys.clone(),
        })
    }

    /// For the keys that the client's items spell out.
    pub(crate) fn recurring(&self, client: &Client) -> Weak<KeyCache> {
        self.recurring.of(client, Instant::now())
    }

    /// Prepares nothing.
    pub(crate) fn find(&self, client: &Client, source: Option<KeySource<'_>>) -> Result<Lookup> {
        let inline = match source {
            None => return Ok(Lookup::Found(None)),
            Some(KeySource::Named(name)) => return Ok(Lookup::Found(Some(self.named.get(name)?))),
            Some(KeySource::Inline(inline)) => inline,
        };
        let (kind, size) = (inline.kind, inline.bytes.len());
        if size > kind.max_inline_bytes {
            let cause =
                format_args!("a key of more than {} MiB must be given by `key_name`", kind.max_inline_bytes >> 20);
            return Err(ApiError::bad_field(kind.field, cause));
        }
        let digest = inline.digest();
        Ok(match self.with_cache(|cache| cache.get(client, digest)) {
            Some(key) => Lookup::Found(Some(self.charged_to(client, key)?)),
            None => Lookup::Unprepared(Unprepared {
                digest,
                cost: (kind.cost)(size),
                peak_memory: (kind.peak_memory)(size),
            }),
        })
    }

    /// What the client's requests with this key have in common while any of them waits for it.
    pub(crate) fn preparation(&self, client: &Client, key: Unprepared) -> Arc<Preparation> {
        let mut preparations = lock(&self.preparations);
        let name = (client.clone(), key.digest);
        preparations.get(&name).and_then(Weak::upgrade).unwrap_or_else(|| {
            let preparation = Arc::default();
            preparations.retain(|_, other| other.strong_count() > 0);
            preparations.insert(name, Arc::downgrade(&preparation));
            preparation
        })
    }

    /// Validates, prepares and caches the key, unless another client's request has done so since it was looked up.
    pub(crate) fn prepare(&self, client: &Client, key: Unprepared, inline: InlineKey<'_>) -> Result<PreparedKey> {
        if let Some(cached) = self.with_cache(|cache| cache.get(client, key.digest)) {
            return Ok(cached);
        }
        self.prepared.inc();
        let prepared = inline.prepare()?;
        let size = prepared.memory();
        Ok(self.with_cache(|cache| cache.insert(client, key.digest, prepared, size)))
    }

    pub(crate) fn charged_to(&self, client: &Client, key: PreparedKey) -> Result<PreparedKey> {
        let lease = self.budget.lease(client, key.memory())?;
        Ok(key.keeping(lease))
    }

    fn with_cache<T>(&self, change: impl FnOnce(&mut Cache<Digest, PreparedKey>) -> T) -> T {
        let (cache, lease) = &mut *lock(&self.cache);
        let before = cache.used();
        let result = change(cache);
        if cache.used() != before {
            *lease = self.budget.reserve(cache.used());
        }
        result
    }
}

/// No panic can leave a table half changed.
fn lock<T>(table: &Mutex<T>) -> MutexGuard<'_, T> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}
