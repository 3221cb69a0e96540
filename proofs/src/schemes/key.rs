//! A request's key, of any kind: what must be prepared before its items can be verified, and is worth keeping.
//!
//! A host asks a scheme for the [`KeySource`] of a request, finds or prepares the key, and hands it back in the
//! [`Context`](super::Context). So a server can charge for the work and cache its fruit without knowing the kind.

use super::{description::waivers, scheme::word};
use crate::{
    Error, Waivers, Warning,
    request::{Field, Kind, Record, Request},
};
use pointgate_core::same_name;
use sha2::{Digest, Sha256};
use std::{any::Any, ops::Deref, sync::Arc, time::Duration};

/// A key whose points were tested exactly or at 256 bits, since it outlives a call.
pub trait Prepared: Any + Send + Sync {
    /// About how many bytes it holds.
    fn memory(&self) -> usize;

    /// Fails if it has a fault that is not waived, and otherwise gives those that were.
    fn admit(&self, _allowed: Waivers) -> Result<Vec<Warning>, Error> {
        Ok(Vec::new())
    }
}

/// One kind of key, such as a SNARK's.
pub struct KeyKind {
    /// The option that holds it inline. Its name tells the kinds apart.
    pub field: Field,
    /// The options that say how to read it. They hold names.
    pub reading: &'static [Field],
    /// How its file's name ends in the directory of `serve --keys`, after the key's name. Empty for the kind that takes
    /// every other file.
    pub file_suffix: &'static str,
    /// A server refuses an inline key of more bytes.
    pub max_inline_bytes: usize,
    /// A server refuses a file of more bytes.
    pub max_file_bytes: usize,
    /// The most time on one core to prepare a key of so many bytes.
    pub cost: fn(usize) -> Duration,
    /// The most memory to prepare a key of so many bytes, the key itself included.
    pub peak_memory: fn(usize) -> usize,
    /// Reads, validates and prepares a key. A named one has no options.
    pub prepare: Prepare,
}

type Prepare = fn(&[u8], Option<Record<'_>>, Progress<'_>) -> Result<PreparedKey, Error>;

/// Is told now and then how many of a long key's points are validated, and of how many.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

impl KeyKind {
    /// The kinds that some scheme takes. One that several take is listed for each.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        super::ALL.iter().filter_map(|scheme| scheme.key)
    }
}

/// Where a request has its key.
pub enum KeySource<'a> {
    /// In the server's directory.
    Named(&'a str),
    /// In the request.
    Inline(InlineKey<'a>),
}

/// A key within a request, not yet read.
#[derive(Clone, Copy)]
pub struct InlineKey<'a> {
    /// Its kind, which gives its limit and its cost.
    pub kind: &'static KeyKind,
    /// Its bytes, or its text if it is JSON.
    pub bytes: &'a [u8],
    options: Record<'a>,
}

impl<'a> InlineKey<'a> {
    pub(super) fn new(kind: &'static KeyKind, options: Record<'a>) -> Option<Self> {
        let value = options.get(kind.field);
        value.json().map(str::as_bytes).or(value.bytes()).map(|bytes| Self { kind, bytes, options })
    }

    /// A hash of all that decides what the key is, by which to cache it.
    pub fn digest(&self) -> [u8; 32] {
        let is_json = [u8::from(self.options.get(self.kind.field).json().is_some())];
        let names = self.kind.reading.iter().map(|&field| self.options.get(field).text().map(str::as_bytes));
        let mut hash = Sha256::new();
        for part in [self.kind.field.name.as_bytes(), &is_json, self.bytes].map(Some).into_iter().chain(names) {
            hash.update(part.map_or(u64::MAX, |part| part.len() as u64).to_le_bytes());
            hash.update(part.unwrap_or_default());
        }
        hash.finalize().into()
    }

    /// Reads, validates and prepares it.
    pub fn prepare(&self) -> Result<PreparedKey, Error> {
        (self.kind.prepare)(self.bytes, Some(self.options), &|_, _| {})
    }
}

/// A key of any kind, ready for use. Clones share it.
#[derive(Clone)]
pub struct PreparedKey {
    key: Arc<dyn Prepared>,
    pins: Option<Arc<Request>>,
    tenancy: Option<Arc<dyn Any + Send + Sync>>,
}

impl PreparedKey {
    /// A key that its caller vouches for, and so gives the waivers for.
    pub fn new(key: impl Prepared) -> Self {
        Self { key: Arc::new(key), pins: None, tenancy: None }
    }

    /// As a key that an operator named. `pins` has the fields [`PINNABLE`](super::PINNABLE), and holds the only waivers
    /// that the key takes. Fails if it has any other fault, and otherwise also gives those that were waived.
    pub fn named(self, pins: Request) -> Result<(Self, Vec<Warning>), Error> {
        for field in pins.options().fields() {
            // Every pin of bytes is a hash.
            word(pins.options(), *field)?;
            if let (Kind::Name(names), Some(name)) = (field.kind, pins.options().get(*field).text())
                && !names().iter().any(|known| same_name(known, name))
            {
                return Err(Error::unknown_name(field.name, name, &names()));
            }
        }
        let warnings = self.admit(waivers(pins.options())?)?;
        Ok((Self { pins: Some(Arc::new(pins)), ..self }, warnings))
    }

    /// Keeps `tenancy`, such as a lease on the key's memory, for as long as a clone or a request's scheme has the key.
    pub fn keeping(self, tenancy: impl Any + Send + Sync) -> Self {
        Self { tenancy: Some(Arc::new(tenancy)), ..self }
    }

    /// About how many bytes it holds.
    pub fn memory(&self) -> usize {
        self.key.memory()
    }

    /// The key, if it is a `T`.
    pub fn downcast<T: Prepared>(&self) -> Option<Held<T>> {
        let key: Arc<dyn Any + Send + Sync> = self.key.clone();
        Some(Held { key: key.downcast().ok()?, _tenancy: self.tenancy.clone() })
    }

    /// See [`Prepared::admit`].
    pub fn admit(&self, allowed: Waivers) -> Result<Vec<Warning>, Error> {
        self.key.admit(allowed)
    }

    pub(super) fn pins(&self) -> Option<Record<'_>> {
        self.pins.as_deref().map(Request::options)
    }
}

/// A [`PreparedKey`] of a known kind. Two are equal if they are the same prepared key.
pub struct Held<T> {
    key: Arc<T>,
    _tenancy: Option<Arc<dyn Any + Send + Sync>>,
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.key
    }
}

impl<T> PartialEq for Held<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.key, &other.key)
    }
}
