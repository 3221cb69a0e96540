//! The HTTP client: address, token and TLS.

use super::{RemoteArguments, Request};
use anyhow::{Context, bail, ensure};
use rustls::{
    pki_types::{PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};
use std::{fs, net::IpAddr, path::Path, sync::Arc, time::Duration};
use ureq::{
    Agent, Body, Proxy,
    http::{HeaderValue, Response, Uri, header},
    tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Connection {
    agent: Agent,
    /// Ends in `/v1/`.
    endpoint: Uri,
    authorization: Option<HeaderValue>,
}

impl Connection {
    pub fn new(url: &str, arguments: &RemoteArguments, concurrency: usize) -> anyhow::Result<Self> {
        let endpoint = format!("{}/v1/", url.trim().trim_end_matches('/')).parse::<Uri>().ok();
        let Some(endpoint) =
            endpoint.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.path().ends_with("/v1/"))
        else {
            bail!("--server takes an http:// or https:// address without a query, such as http://127.0.0.1:8080");
        };
        let has_tls_flags = arguments.tls_ca.is_some() || arguments.tls_cert.is_some();
        ensure!(!has_tls_flags || endpoint.scheme_str() == Some("https"), "the TLS flags need an https:// address");

        let agent = Agent::config_builder()
            .tls_config(tls(arguments)?)
            .proxy(Proxy::try_from_env().filter(|_| may_use_proxy(&endpoint)))
            .http_status_as_error(false)
            // The items and the token go only where the user said.
            .max_redirects(0)
            .max_idle_connections(concurrency)
            .max_idle_connections_per_host(concurrency)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(Duration::from_secs(arguments.timeout.into())))
            .user_agent(concat!("pointgate/", env!("CARGO_PKG_VERSION")))
            .build()
            .into();
        Ok(Self { agent, endpoint, authorization: arguments.auth_token_file.as_deref().map(bearer).transpose()? })
    }

    /// The address without any credentials in it.
    pub fn host(&self) -> &str {
        self.endpoint.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default()
    }

    pub fn post(
        &self,
        Request { route, query, content_type, body, .. }: Request<'_>,
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = self
            .agent
            .post(format!("{}{route}", self.endpoint))
            .query_pairs(query.iter().copied())
            .content_type(content_type)
            // A refusal then arrives as an answer, not as a connection that breaks under the upload.
            .header(header::EXPECT, "100-continue");
        if let Some(authorization) = &self.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        request.send(body)
    }
}

/// Without TLS a proxy could read the token and change the verdict. And its loopback is not ours.
fn may_use_proxy(endpoint: &Uri) -> bool {
    let host = endpoint.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    endpoint.scheme_str() == Some("https") && !is_loopback
}

fn bearer(path: &Path) -> anyhow::Result<HeaderValue> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read the token file {path:?}"))?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let token = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let is_one_word = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_one_word, "the token file {path:?} must start with a line of one word in printable ASCII");
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))?;
    value.set_sensitive(true);
    Ok(value)
}

fn tls(arguments: &RemoteArguments) -> anyhow::Result<TlsConfig> {
    #[allow(deprecated, reason = "the same provider as the server's")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut config = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::clone(&provider));
    if let Some(path) = &arguments.tls_ca {
        config = config.root_certs(RootCerts::new_with_certs(&certificates(path)?));
    }
    if let (Some(chain), Some(path)) = (&arguments.tls_cert, &arguments.tls_key) {
        let chain = certificates(chain)?;
        let pem = read(path)?;
        let key = PrivateKeyDer::from_pem_slice(&pem).with_context(|| format!("no PEM private key in {path:?}"))?;
        // ureq panics on a pair that rustls refuses.
        CertifiedKey::from_der(
            chain.iter().map(|certificate| certificate.der().to_vec().into()).collect(),
            key,
            &provider,
        )
        .context("--tls-cert and --tls-key are not a usable pair")?;
        config = config.client_cert(Some(ClientCert::new_with_certs(&chain, PrivateKey::from_pem(&pem)?)));
    }
    Ok(config.build())
}

fn certificates(path: &Path) -> anyhow::Result<Vec<Certificate<'static>>> {
    let mut certificates = Vec::new();
    for item in parse_pem(&read(path)?) {
        if let PemItem::Certificate(certificate) = item.with_context(|| format!("bad PEM in {path:?}"))? {
            certificates.push(certificate);
        }
    }
    ensure!(!certificates.is_empty(), "no PEM certificate in {path:?}");
    Ok(certificates)
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {path:?}"))
}

#[cfg(test)]
mod tests {
    use super::may_use_proxy;

    #[test]
    fn only_tls_to_another_host_goes_through_a_proxy() {
        assert!(may_use_proxy(&"https://service.invalid/v1/".parse().unwrap()));
        for url in ["http://service.invalid/", "https://127.0.0.1:8080/", "https://[::1]:8080/", "https://LocalHost/"] {
            assert!(!may_use_proxy(&url.parse().unwrap()), "{url}");
        }
    }
}
