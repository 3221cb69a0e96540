//! Which group holds the keys, how messages are hashed, and which aggregates are safe.

use pointgate_core::{Error, same_name};

/// The domain separation tag of Ethereum's consensus layer.
pub const ETHEREUM_DST: &str = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum KeyGroup {
    G1,
    G2,
}

/// Who may share a message in an aggregate. Without a rule, a key chosen as X − Σ(others) would forge it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    Nobody,
    /// Message augmentation: a message starts with its signer's key, so only a whole pair can repeat.
    OneKey,
    /// The keys have proofs of possession.
    AnyKeys,
}

/// A ciphersuite: the size of the keys, and the domain separation tag under which messages are hashed.
///
/// The tag also says which aggregates are allowed. The draft names the scheme right after the hash's `_RO_`. If that
/// name starts with `POP`, keys are taken to have proofs of possession, and several may sign one message. Under any
/// other tag, the messages of an aggregate must differ, unless the caller says
/// [`assume_possession`](Self::assume_possession). Under `AUG`, a key may sign its own message more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Suite<'a> {
    pub(super) key_group: KeyGroup,
    pub(super) dst: &'a [u8],
    pub(super) assume_possession: bool,
}

impl<'a> Suite<'a> {
    /// [`min_pk`](Self::min_pk) under [`ETHEREUM_DST`].
    pub const ETHEREUM: Suite<'static> = Suite::min_pk(ETHEREUM_DST.as_bytes());

    /// The names that [`named`](Self::named) takes.
    pub const NAMES: &'static [&'static str] = &["ethereum", "min-pk", "min-sig"];

    /// Keys of 48 bytes in G1, and signatures of 96 bytes in G2.
    pub const fn min_pk(dst: &'a [u8]) -> Self {
        Self { key_group: KeyGroup::G1, dst, assume_possession: false }
    }

    /// Keys of 96 bytes in G2, and signatures of 48 bytes in G1.
    pub const fn min_sig(dst: &'a [u8]) -> Self {
        Self { key_group: KeyGroup::G2, dst, assume_possession: false }
    }

    /// The suite of a request's `suite` and `dst`. Without a name it is `ethereum`.
    ///
    /// # Errors
    /// [`Error::BadOption`] for an unknown name, if `min-pk` or `min-sig` has no tag, or if `ethereum` has another
    /// tag than its own.
    pub fn named(name: Option<&str>, dst: Option<&'a str>) -> Result<Self, Error> {
        let refuse = |message: &str| Err(Error::bad_option("dst", message.to_owned()));
        let name = name.unwrap_or("ethereum");
        match (Self::NAMES.iter().copied().find(|known| same_name(known, name)).unwrap_or(name), dst) {
            ("ethereum", None | Some(ETHEREUM_DST)) => Ok(Suite::ETHEREUM),
            ("ethereum", Some(_)) => refuse("suite ethereum has its own dst; for another, choose min-pk or min-sig"),
            ("min-pk" | "min-sig", None | Some("")) => refuse("suites min-pk and min-sig need a dst"),
            ("min-pk", Some(dst)) => Ok(Self::min_pk(dst.as_bytes())),
            ("min-sig", Some(dst)) => Ok(Self::min_sig(dst.as_bytes())),
            (name, _) => Err(Error::unknown_name("suite", name, Self::NAMES)),
        }
    }

    /// With `true`, the caller vouches that every signer holds the secret of their key, although the tag does not
    /// say so. Several keys may then sign one message.
    pub const fn assume_possession(self, assume_possession: bool) -> Self {
        Self { assume_possession, ..self }
    }

    /// Whether a request's `suite` and `dst`, as far as it gives them, are this suite's.
    pub(crate) fn agrees_with(&self, name: Option<&str>, dst: Option<&str>) -> bool {
        let is_own =
            |name| Suite::named(Some(name), str::from_utf8(self.dst).ok()) == Ok(self.assume_possession(false));
        name.is_none_or(is_own) && dst.is_none_or(|dst| dst.as_bytes() == self.dst)
    }

    /// Whether any keys may share a message.
    pub(crate) fn has_possession(&self) -> bool {
        self.sharing() == Sharing::AnyKeys
    }

    pub(super) fn key_bytes(&self) -> usize {
        if self.key_group == KeyGroup::G1 { 48 } else { 96 }
    }

    pub(super) fn sharing(&self) -> Sharing {
        // The rest of a tag is free text. Should it look like a scheme's name too, every reading must agree.
        let names_only = |scheme: &[u8]| {
            let suffixes = (0..self.dst.len()).map(|start| &self.dst[start..]);
            let mut readings = suffixes.filter_map(|suffix| suffix.strip_prefix(b"_RO_")).peekable();
            readings.peek().is_some() && readings.all(|reading| reading.starts_with(scheme))
        };
        if self.assume_possession || names_only(b"POP") {
            Sharing::AnyKeys
        } else if names_only(b"AUG") {
            Sharing::OneKey
        } else {
            Sharing::Nobody
        }
    }
}
