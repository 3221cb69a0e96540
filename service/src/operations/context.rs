//! What operations share for as long as the server runs.

use crate::{
    engine::{Budget, Lease},
    keys::Keys,
    metrics::Metrics,
    settings::Settings,
};
use pointgate_proofs::{kzg::Setup, schemes::Description};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

pub(crate) struct Context {
    pub(crate) settings: Arc<Settings>,
    /// Whatever an operation keeps between requests holds a lease on this.
    pub(crate) budget: Arc<Budget>,
    /// `None` for the built-in one. It is read only once, so that no verdict changes while the server runs.
    pub(crate) kzg_setup: Option<&'static Setup>,
    pub(crate) keys: Keys,
    /// For the table of each scheme that has one and has been asked for.
    tables: Mutex<HashMap<&'static str, Lease>>,
}

impl Context {
    /// Fails on a file that the settings name and that cannot be used.
    pub(crate) fn new(settings: Arc<Settings>, budget: Arc<Budget>, metrics: &Metrics) -> anyhow::Result<Self> {
        let kzg_setup = settings.kzg_setup.as_deref().map(pointgate_files::load_kzg_setup).transpose()?;
        if let Some(warning) = kzg_setup.and_then(Setup::warning) {
            tracing::warn!("the KZG setup serves only requests that allow {}: {}", warning.code, warning.detail);
        }
        let keys = Keys::new(&settings, budget.clone(), metrics)?;
        Ok(Self { settings, budget, kzg_setup, keys, tables: Mutex::default() })
    }

    /// Counts the table that the scheme is about to make, once.
    pub(crate) fn reserve_table(&self, scheme: &Description) {
        if scheme.table_bytes > 0 {
            let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
            tables.entry(scheme.name).or_insert_with(|| self.budget.reserve(scheme.table_bytes));
        }
    }
}
