//! Bearer tokens.

use crate::{
    caller::Client,
    error::{ErrorKind, Result},
};
use anyhow::{Context, ensure};
use axum::http::{HeaderMap, header::AUTHORIZATION};
use sha2::{Digest, Sha256};
use std::{fs, path::Path};
use subtle::{ConditionallySelectable, ConstantTimeEq};

pub(super) struct Tokens(Vec<Token>);

struct Token {
    /// Comparing digests hides a token's length as well as its bytes.
    digest: [u8; 32],
    client: Option<Client>,
}

impl Token {
    /// `TOKEN`, or `NAME: TOKEN`. A bearer token has no space in it, so the two cannot be confused.
    fn parse(line: &str) -> Self {
        let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        let named = line.split_once(':').filter(|(name, token)| is_name(name) && token.starts_with([' ', '\t']));
        let token = named.map_or(line, |(_, token)| token.trim_start());
        Self { digest: Sha256::digest(token).into(), client: named.map(|(name, _)| Client::token(name)) }
    }
}

impl Tokens {
    /// One token on each line, so that an old and a new one can both be valid during a change.
    pub(super) fn load(path: &Path) -> anyhow::Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read the token file {path:?}"))?;
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        let mut tokens = Vec::new();
        for line in lines {
            // Such a line would make the bare name a valid token.
            ensure!(!line.ends_with(':'), "the token file {path:?} has a name with no token after it");
            tokens.push(Token::parse(line));
        }
        ensure!(!tokens.is_empty(), "the token file {path:?} holds no token");
        Ok(Self(tokens))
    }

    /// The client of the request's token, if that has a name.
    pub(super) fn check(&self, headers: &HeaderMap) -> Result<Option<Client>> {
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(ErrorKind::Unauthenticated.because("send a token, as `authorization: Bearer <token>`"));
        };
        let digest = Sha256::digest(token.trim());
        let mut found = u32::MAX;
        for (index, known) in (0..).zip(&self.0) {
            found.conditional_assign(&index, known.digest.ct_eq(&digest[..]));
        }
        let known =
            self.0.get(found as usize).ok_or_else(|| ErrorKind::Unauthenticated.because("the token is wrong"))?;
        Ok(known.client.clone())
    }
}
