//! TLS, with or without client certificates.

use crate::settings::Settings;
use anyhow::{Context, Result, ensure};
use rustls::{
    RootCertStore, ServerConfig,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::WebPkiClientVerifier,
};
use std::{path::Path, sync::Arc};
use tokio_rustls::TlsAcceptor;

pub(super) fn acceptor(settings: &Settings) -> Result<Option<TlsAcceptor>> {
    let (Some(chain), Some(key)) = (&settings.tls_cert, &settings.tls_key) else { return Ok(None) };
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds quickly everywhere")]
    let provider = Arc::new(ring::default_provider());
    let clients = match &settings.tls_client_ca {
        None => WebPkiClientVerifier::no_client_auth(),
        Some(path) => {
            let mut authorities = RootCertStore::empty();
            for certificate in certificates(path)? {
                authorities.add(certificate).with_context(|| format!("cannot use a certificate in {path:?}"))?;
            }
            WebPkiClientVerifier::builder_with_provider(authorities.into(), provider.clone()).build()?
        }
    };
    let private_key = PrivateKeyDer::from_pem_file(key).with_context(|| format!("cannot read a key from {key:?}"))?;
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients)
        .with_single_cert(certificates(chain)?, private_key)
        .with_context(|| format!("cannot use the certificate {chain:?} with the key {key:?}"))?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Some(Arc::new(config).into()))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read certificates from {path:?}"))?;
    ensure!(!certificates.is_empty(), "{path:?} holds no PEM certificate");
    Ok(certificates)
}
