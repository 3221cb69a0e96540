//! What the caller says is to be verified.

use crate::{Contents, Input, read_key_file};
use anyhow::{Context, Result, ensure};
use pointgate_formats::{hex, quoted};
use pointgate_proofs::{
    Waivers,
    request::{Datum, Member},
    schemes::{KEY_NAME, PreparedKey, snark_key},
    signatures::Network,
};
use std::path::Path;

/// Room for far more hashes than a file can have blobs.
const MAX_HASH_FILE_BYTES: u64 = 1 << 20;

/// The flags of `pointgate verify` that bear on the verdict. Each is enforced, or the file gets no verdict.
#[derive(Default)]
pub struct Demands {
    /// The one of [`kinds`](super::kinds) that a file must be.
    pub kind: Option<String>,
    /// Options of schemes, each from the flag of its name. Absent ones demand nothing.
    pub options: Vec<Member<'static>>,
    /// A SNARK's verification key.
    pub key: Option<KeyFile>,
    /// The public inputs of every proof.
    pub inputs: Option<Vec<String>>,
    /// The network that deposits must be for.
    pub network: Option<Network>,
    /// The blobs that a file must hold, in order.
    pub versioned_hashes: Option<Vec<[u8; 32]>>,
    /// Whether the runner has a KZG setup of the caller's.
    pub has_kzg_setup: bool,
    /// The faults to waive. A waiver demands nothing, and may go unused.
    pub allowed: Waivers,
}

impl Demands {
    /// The names of those that were made, and that a reader or its scheme has to enforce.
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        let Self { options, key, inputs, network, versioned_hashes, has_kzg_setup, kind: _, allowed: _ } = self;
        let others = [
            ("key", key.is_some()),
            ("inputs", inputs.is_some()),
            ("network", network.is_some()),
            ("versioned_hashes", versioned_hashes.is_some()),
            ("kzg_setup", *has_kzg_setup),
        ];
        let options = options.iter().map(|option| (option.name, option.value != Datum::Absent));
        others.into_iter().chain(options).filter_map(|(name, is_made)| is_made.then_some(name))
    }

    pub(super) fn has(&self, demand: &str) -> bool {
        self.names().any(|name| name == demand)
    }

    pub(super) fn has_key(&self) -> bool {
        self.key.is_some() || self.has(KEY_NAME.name)
    }
}

/// A verification key, prepared once for all files. A service is sent its bytes.
pub struct KeyFile {
    pub(super) bytes: Vec<u8>,
    pub(super) prepared: PreparedKey,
}

impl KeyFile {
    /// Reads and validates it.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_key_file(path)?;
        let prepared = (snark_key::KIND.prepare)(&bytes, None, &|_, _| {})
            .with_context(|| format!("cannot use the key {}", path.display()))?;
        Ok(Self { bytes, prepared })
    }
}

/// Hashes between commas or white space, or `@FILE` for a file of them, which may be a JSON list.
pub fn read_versioned_hashes(argument: &str) -> Result<Vec<[u8; 32]>> {
    let read = |path: &str| {
        let contents = Input::open(Path::new(path)).and_then(|input| Contents::read(input, MAX_HASH_FILE_BYTES));
        contents.with_context(|| format!("cannot read {path}"))
    };
    let file = argument.strip_prefix('@').map(read).transpose()?;
    let text = file.as_ref().map_or(Some(argument), Contents::text).context("the file of hashes is not text")?;
    let hash = |word: &str| hex::decode_array(word).with_context(|| format!("{} is not 32 bytes in hex", quoted(word)));
    let hashes = words(text.trim().trim_start_matches('[').trim_end_matches(']')).map(hash);
    let hashes = hashes.collect::<Result<Vec<_>>>().context("--versioned-hashes")?;
    ensure!(!hashes.is_empty(), "--versioned-hashes has no hash");
    Ok(hashes)
}

/// The entries of a list as people type it.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;\"'".contains(letter)).filter(|word| !word.is_empty())
}
