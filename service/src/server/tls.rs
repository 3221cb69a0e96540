//! TLS, with or without client certificates.

use crate::{caller::Client, settings::Settings};
use anyhow::{Context, Result, ensure};
use rustls::{
    RootCertStore, ServerConfig, ServerConnection,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::WebPkiClientVerifier,
};
use std::{
    path::Path,
    sync::{Arc, PoisonError, RwLock},
};
use tokio_rustls::TlsAcceptor;
use x509_cert::{Certificate, der::Decode};

pub(super) struct Tls(RwLock<TlsAcceptor>);

impl Tls {
    pub(super) fn new(settings: &Settings) -> Result<Option<Arc<Self>>> {
        Ok(load(settings)?.map(|acceptor| Arc::new(Self(RwLock::new(acceptor)))))
    }

    pub(super) fn acceptor(&self) -> TlsAcceptor {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// For new connections. After a failure, the old certificates stay in use.
    pub(super) fn reload(&self, settings: &Settings) -> Result<()> {
        if let Some(acceptor) = load(settings)? {
            *self.0.write().unwrap_or_else(PoisonError::into_inner) = acceptor;
        }
        Ok(())
    }
}

/// The subject of the peer's certificate, if it has one.
pub(super) fn client(connection: &ServerConnection) -> Option<Client> {
    let certificate = Certificate::from_der(connection.peer_certificates()?.first()?).ok()?;
    Some(certificate.tbs_certificate().subject()).filter(|subject| !subject.is_empty()).map(Client::certificate)
}

fn load(settings: &Settings) -> Result<Option<TlsAcceptor>> {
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
