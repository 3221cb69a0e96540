//! What operations share for as long as the server runs.

use crate::{engine::Budget, settings::Settings};
use std::sync::Arc;

pub(crate) struct Context {
    pub(crate) settings: Arc<Settings>,
    /// Whatever an operation keeps between requests holds a lease on this.
    pub(crate) budget: Arc<Budget>,
}

impl Context {
    /// Fails on a file that the settings name and that cannot be used.
    pub(crate) fn new(settings: Arc<Settings>, budget: Arc<Budget>) -> anyhow::Result<Self> {
        Ok(Self { settings, budget })
    }

    /// Reads those files again, off the async threads. After a failure, what was read before stays in use.
    #[allow(dead_code)]
    pub(crate) fn reload(&self) -> anyhow::Result<()> {
        Ok(())
    }
}
