//! From a request's body to a job: reading it, finding or preparing its key, and checking its options.

use super::{Engine, INLINE_BYTES, Job, Lease, LeasedBytes, Options, QUICK_COST};
use crate::{
    caller::Caller,
    error::{ErrorKind, Result},
    keys::{Lookup, Unprepared},
    operations::{Configure, Context, Interface},
    request::Request,
    settings::Settings,
};
use pointgate_proofs::schemes::{KeySource, PreparedKey};

/// A request that was read, and the lease that covers it.
pub(crate) struct Received {
    pub(crate) request: Request,
    pub(crate) lease: Lease,
}

/// A job, and the lease that its body had.
pub(crate) struct Parsed {
    pub(crate) job: Job,
    pub(crate) lease: Lease,
}

enum Progress {
    Parsed(Parsed),
    LacksKey(Received, Unprepared),
}

impl Received {
    pub(crate) fn into_job(self, options: Options, settings: &Settings) -> Result<Parsed> {
        Ok(Parsed { job: Job::new(options, self.request, settings)?, lease: self.lease })
    }

    fn configure(self, interface: &Interface, key: Option<PreparedKey>, context: &Context) -> Result<Parsed> {
        let options = Options::new(interface, &self.request, key, context)?;
        self.into_job(options, &context.settings)
    }
}

impl Engine {
    /// Turns a body into a job. `reader` grows the lease for what it allocates. A request with no options takes the
    /// `inherited` ones, if there are any.
    pub(crate) async fn parse(
        &self,
        caller: &Caller,
        interface: &'static Interface,
        body: LeasedBytes,
        inherited: Option<Options>,
        reader: impl FnOnce(Vec<u8>, &mut Lease, &Settings) -> Result<Request> + Send + 'static,
    ) -> Result<Parsed> {
        let size = body.bytes.len();
        let (context, client) = (self.context.clone(), caller.client.clone());
        let parse = move || {
            let LeasedBytes { bytes, mut lease } = body;
            let mut received = Received { request: reader(bytes, &mut lease, &context.settings)?, lease };
            if matches!(interface.configure, Configure::Scheme(scheme) if scheme.caches_keys) {
                received.request.set_key_cache(context.keys.recurring(&client));
            }
            if let Some(options) = inherited.filter(|_| !received.request.has_options()) {
                return received.into_job(options, &context.settings).map(Progress::Parsed);
            }
            match context.keys.find(&client, interface.key_source(received.request.options())?)? {
                Lookup::Found(key) => received.configure(interface, key, &context).map(Progress::Parsed),
                Lookup::Unprepared(key) => Ok(Progress::LacksKey(received, key)),
            }
        };
        match self.convert(caller, size, parse).await? {
            Progress::Parsed(parsed) => Ok(parsed),
            Progress::LacksKey(received, key) => {
                let (received, key) = Box::pin(self.prepare_key(caller, interface, received, key)).await?;
                let context = self.context.clone();
                self.convert(caller, size, move || received.configure(interface, Some(key), &context)).await
            }
        }
    }

    /// Checks the options of a short request whose items are still to come.
    pub(crate) async fn options(
        &self,
        caller: &Caller,
        interface: &'static Interface,
        received: Received,
    ) -> Result<(Received, Options)> {
        let lookup = self.context.keys.find(&caller.client, interface.key_source(received.request.options())?)?;
        let (received, key) = match lookup {
            Lookup::Found(key) => (received, key),
            Lookup::Unprepared(key) => {
                let (received, key) = Box::pin(self.prepare_key(caller, interface, received, key)).await?;
                (received, Some(key))
            }
        };
        let options = Options::new(interface, &received.request, key, &self.context)?;
        Ok((received, options))
    }

    /// Runs a function whose time grows with `size` bytes.
    async fn convert<T: Send + 'static>(
        &self,
        caller: &Caller,
        size: usize,
        function: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if size <= INLINE_BYTES { function() } else { self.workers_for_bytes(size).call(caller, function).await }
    }

    /// Work like any other: it is admitted at its cost, holds its memory first, and ends when its caller leaves.
    async fn prepare_key(
        &self,
        caller: &Caller,
        interface: &'static Interface,
        received: Received,
        key: Unprepared,
    ) -> Result<(Received, PreparedKey)> {
        let keys = &self.context.keys;
        let preparation = keys.preparation(&caller.client, key);
        let mut shared = preparation.lock().await;
        let (received, outcome) = match shared.clone() {
            Some(outcome) => (received, outcome),
            None => {
                let limit = self.settings.request_timeout;
                if key.cost > limit {
                    return Err(ErrorKind::TooLarge.because(format_args!(
                        "the key could take {:.1?} to prepare, and a request may take {limit:?} \
                         (--request-timeout-ms); give it by `key_name`",
                        key.cost
                    )));
                }
                let memory = self.lease(caller, key.peak_memory)?;
                let ticket = if key.cost <= QUICK_COST { &self.quick } else { &self.bulk }.admit(caller, key.cost)?;
                let (context, client) = (self.context.clone(), caller.client.clone());
                let prepare = move || {
                    let _memory = memory;
                    let outcome = match interface.key_source(received.request.options())? {
                        Some(KeySource::Inline(inline)) => context.keys.prepare(&client, key, inline),
                        _ => unreachable!("only an inline key is unprepared"),
                    };
                    Ok((received, outcome))
                };
                ticket.call(prepare).await?
            }
        };
        let prepared = shared.insert(outcome).clone()?;
        Ok((received, keys.charged_to(&caller.client, prepared)?))
    }
}
