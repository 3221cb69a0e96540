//! Bearer tokens.

use crate::error::{ErrorKind, Result};
use anyhow::{Context, ensure};
use axum::http::{HeaderMap, header::AUTHORIZATION};
use sha2::{Digest, Sha256};
use std::{fs, path::Path};
use subtle::{Choice, ConstantTimeEq};

/// The digests of the accepted tokens. Comparing digests hides a token's length as well as its bytes.
pub(super) struct Tokens(Vec<[u8; 32]>);

impl Tokens {
    /// One token on each line, so that an old and a new one can both be valid during a change.
    pub(super) fn load(path: &Path) -> anyhow::Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read the token file {path:?}"))?;
        let tokens = text.lines().map(str::trim).filter(|token| !token.is_empty());
        let digests: Vec<_> = tokens.map(|token| Sha256::digest(token).into()).collect();
        ensure!(!digests.is_empty(), "the token file {path:?} holds no token");
        Ok(Self(digests))
    }

    pub(super) fn check(&self, headers: &HeaderMap) -> Result<()> {
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(ErrorKind::Unauthenticated.because("send a token, as `authorization: Bearer <token>`"));
        };
        let digest = Sha256::digest(token.trim());
        let is_known = self.0.iter().fold(Choice::from(0), |found, known| found | known.ct_eq(&digest[..]));
        if is_known.into() { Ok(()) } else { Err(ErrorKind::Unauthenticated.because("the token is wrong")) }
    }
}
