//! Bearer tokens. Only what the file held when it was last read admits anyone.

use crate::{
    caller::Client,
    error::{ApiError, ErrorKind, Result},
    reload::read_regular_file,
};
use anyhow::{Context, bail, ensure};
use axum::http::HeaderValue;
use sha2::{Digest, Sha256};
use std::{future::pending, path::PathBuf, sync::Mutex};
use subtle::{ConditionallySelectable, ConstantTimeEq};
use tokio::sync::watch;

pub(super) struct Tokens {
    /// Without one, everyone is admitted.
    file: Option<PathBuf>,
    /// Keeps an earlier reload from ending after a later one.
    reloading: Mutex<()>,
    valid: watch::Sender<Vec<Token>>,
}

struct Token {
    /// Comparing digests hides a token's length as well as its bytes.
    digest: [u8; 32],
    client: Option<Client>,
}

impl Token {
    /// `TOKEN` or `NAME: TOKEN`, up to a word that starts with `#`. An error never quotes the line, which is secret.
    fn parse(line: &str) -> anyhow::Result<Option<Self>> {
        let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let (name, token) = match words[..] {
            [] => return Ok(None),
            // The bare name would be a valid token.
            [name] if name.ends_with(':') => bail!("a name has no token after it"),
            [token] => (None, token),
            [name, token] if name.ends_with(':') => (name.strip_suffix(':'), token),
            _ => bail!("expected `TOKEN` or `NAME: TOKEN`; a comment starts with `#`"),
        };
        // Otherwise `//bob: secret` and `;bob: secret` would look like comments and admit Bob.
        let is_name = |name: &str| name.starts_with(char::is_alphanumeric);
        ensure!(name.is_none_or(is_name), "a name starts with a letter or a digit, and a comment with `#`");
        ensure!(token.bytes().all(|byte| byte.is_ascii_graphic()), "a token is printable ASCII");
        Ok(Some(Self { digest: Sha256::digest(token).into(), client: name.map(Client::token) }))
    }
}

impl Tokens {
    pub(super) fn new(file: Option<PathBuf>) -> anyhow::Result<Self> {
        let tokens = Self { file, reloading: Mutex::default(), valid: watch::Sender::default() };
        tokens.reload()?;
        Ok(tokens)
    }

    /// Even after an error, exactly the good lines of the file are in force.
    pub(super) fn reload(&self) -> anyhow::Result<()> {
        let Some(path) = &self.file else { return Ok(()) };
        let _alone = self.reloading.lock();
        let mut valid = Vec::new();
        let outcome = read_regular_file(path).and_then(|bytes| parse(&String::from_utf8_lossy(&bytes), &mut valid));
        self.valid.send_replace(valid);
        outcome.map_err(|error| anyhow::anyhow!("the token file {path:?}: {error:#}"))
    }

    /// The client of the token in this `authorization` header, if the token has a name.
    pub(super) fn check(&self, authorization: Option<&HeaderValue>) -> Result<Option<Client>> {
        if self.file.is_none() { Ok(None) } else { find(&self.valid.borrow(), authorization) }
    }

    /// Completes once this `authorization` header admits nobody.
    pub(super) fn revoked(&self, authorization: Option<HeaderValue>) -> impl Future<Output = ApiError> + use<> {
        let valid = self.file.is_some().then(|| self.valid.subscribe());
        async move {
            let Some(mut valid) = valid else { return pending().await };
            let _ = valid.wait_for(|valid| find(valid, authorization.as_ref()).is_err()).await;
            ErrorKind::Unauthenticated.because("the token was revoked")
        }
    }
}

/// Adds the token of every good line, and reports the first bad one.
fn parse(text: &str, tokens: &mut Vec<Token>) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let token = Token::parse(line).with_context(|| format!("line {number}"));
        outcome = outcome.and(token.map(|token| tokens.extend(token)));
    }
    outcome?;
    ensure!(!tokens.is_empty(), "it holds no token, and so admits nobody");
    Ok(())
}

fn find(tokens: &[Token], authorization: Option<&HeaderValue>) -> Result<Option<Client>> {
    let credentials = authorization.and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
        return Err(ErrorKind::Unauthenticated.because("send a token, as `authorization: Bearer <token>`"));
    };
    let digest = Sha256::digest(token.trim());
    let mut found = u32::MAX;
    for (index, known) in (0..).zip(tokens) {
        found.conditional_assign(&index, known.digest.ct_eq(&digest[..]));
    }
    let known = tokens.get(found as usize).ok_or_else(|| ErrorKind::Unauthenticated.because("the token is wrong"))?;
    Ok(known.client.clone())
}
