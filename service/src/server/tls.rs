//! TLS, with or without client certificates.

use crate::{
    caller::Client,
    reload::{all_of, read_regular_file},
    settings::Settings,
};
use anyhow::{Context, Result, ensure};
use rustls::{
    RootCertStore, ServerConfig, ServerConnection,
    crypto::{CryptoProvider, ring},
    pki_types::{CertificateDer, PrivateKeyDer, UnixTime, pem::PemObject},
    server::{WebPkiClientVerifier, danger::ClientCertVerifier},
    sign::{CertifiedKey, SingleCertAndKey},
};
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};
use tokio::{net::TcpStream, sync::watch};
use tokio_rustls::{TlsAcceptor, server::TlsStream};
use x509_cert::{Certificate, der::Decode};

pub(super) struct Tls {
    chain_file: PathBuf,
    key_file: PathBuf,
    authorities_file: Option<PathBuf>,
    /// The server's own certificate and key: the last pair that was usable.
    identity: Mutex<Arc<CertifiedKey>>,
    /// `None` while the file of authorities cannot be used, which admits nobody.
    gate: watch::Sender<Option<Gate>>,
}

#[derive(Clone)]
struct Gate {
    acceptor: TlsAcceptor,
    clients: Arc<dyn ClientCertVerifier>,
}

impl Tls {
    pub(super) fn new(settings: &Settings) -> Result<Option<Arc<Self>>> {
        let (Some(chain), Some(key)) = (&settings.tls_cert, &settings.tls_key) else { return Ok(None) };
        let authorities_file = settings.tls_client_ca.clone();
        let clients = clients(authorities_file.as_deref())?;
        let identity = identity(chain, key)?;
        Ok(Some(Arc::new(Self {
            chain_file: chain.clone(),
            key_file: key.clone(),
            authorities_file,
            gate: watch::Sender::new(Some(Gate::new(identity.clone(), clients)?)),
            identity: identity.into(),
        })))
    }

    /// The authorities are replaced even if the server's own certificate cannot be.
    pub(super) fn reload(&self) -> Result<()> {
        let mut own = self.identity.lock().unwrap_or_else(PoisonError::into_inner);
        let renewal = identity(&self.chain_file, &self.key_file).map(|renewed| *own = renewed);
        let gate = clients(self.authorities_file.as_deref()).and_then(|clients| Gate::new(own.clone(), clients));
        self.gate.send_replace(gate.as_ref().ok().cloned());
        all_of([renewal, gate.map(drop)])
    }

    /// The secured stream, and a future that completes once a reload leaves its client's certificate untrusted.
    pub(super) async fn accept(
        &self,
        stream: TcpStream,
    ) -> io::Result<(TlsStream<TcpStream>, impl Future<Output = ()> + use<>)> {
        let mut reloads = self.gate.subscribe();
        let gate = reloads.borrow_and_update().clone().ok_or_else(|| io::Error::other("no authority is trusted"))?;
        let stream = gate.acceptor.accept(stream).await?;
        let chain = stream.get_ref().1.peer_certificates().unwrap_or_default().to_vec();
        let distrusted = async move {
            while reloads.changed().await.is_ok() && reloads.borrow().as_ref().is_some_and(|gate| gate.trusts(&chain)) {
            }
        };
        Ok((stream, distrusted))
    }
}

impl Gate {
    fn new(identity: Arc<CertifiedKey>, clients: Arc<dyn ClientCertVerifier>) -> Result<Self> {
        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(clients.clone())
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Self { acceptor: Arc::new(config).into(), clients })
    }

    fn trusts(&self, chain: &[CertificateDer<'_>]) -> bool {
        match chain {
            [] => !self.clients.offer_client_auth(),
            [own, issuers @ ..] => self.clients.verify_client_cert(own, issuers, UnixTime::now()).is_ok(),
        }
    }
}

/// The subject of the peer's certificate, if it has one.
pub(super) fn client(connection: &ServerConnection) -> Option<Client> {
    let certificate = Certificate::from_der(connection.peer_certificates()?.first()?).ok()?;
    Some(certificate.tbs_certificate().subject()).filter(|subject| !subject.is_empty()).map(Client::certificate)
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds quickly everywhere")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

fn identity(chain: &Path, key: &Path) -> Result<Arc<CertifiedKey>> {
    let private_key = read_regular_file(key)
        .and_then(|pem| Ok(PrivateKeyDer::from_pem_slice(&pem)?))
        .with_context(|| format!("cannot read a key from {key:?}"))?;
    let identity = CertifiedKey::from_der(certificates(chain)?, private_key, &provider());
    Ok(identity.with_context(|| format!("cannot use the certificate {chain:?} with the key {key:?}"))?.into())
}

fn clients(authorities_file: Option<&Path>) -> Result<Arc<dyn ClientCertVerifier>> {
    let Some(path) = authorities_file else { return Ok(WebPkiClientVerifier::no_client_auth()) };
    let mut authorities = RootCertStore::empty();
    for certificate in certificates(path)? {
        authorities.add(certificate).with_context(|| format!("cannot use a certificate in {path:?}"))?;
    }
    Ok(WebPkiClientVerifier::builder_with_provider(authorities.into(), provider()).build()?)
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = read_regular_file(path)
        .and_then(|pem| Ok(CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>()?))
        .with_context(|| format!("cannot read certificates from {path:?}"))?;
    ensure!(!certificates.is_empty(), "{path:?} holds no PEM certificate");
    Ok(certificates)
}
