//! Tokens and TLS.

use crate::{
    support::{Client, PACKED, VALIDATE_G1, exchange, packed_g1, scratch_file, start, try_start},
    vectors::{batch, generator},
};
use futures_util::stream;
use hyper_util::rt::TokioIo;
use pointgate_proto::v1::{ListCurvesRequest, validator_client::ValidatorClient};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ClientConfig, RootCertStore, pki_types::PrivatePkcs8KeyDer};
use std::{io, net::SocketAddr, sync::Arc};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, client::TlsStream};
use tonic::{Code, Request, transport::Endpoint};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

fn file_flag(flag: &str, name: &str, contents: &str) -> String {
    format!("--{flag}={}", scratch_file(name, contents).display())
}

#[tokio::test]
async fn a_token_guards_both_ports_but_not_the_probes() {
    let (_server, client) = start(&[&file_flag("auth-token-file", "tokens", "old-token\r\n\nnew-token\n")]).await;
    let mut validator = client.validator().await;
    let attempts = [
        ("Bearer old-token", true),
        ("bearer new-token", true),
        ("Bearer new-toke", false),
        ("Bearer new-token2", false),
        ("Basic new-token", false),
        ("new-token", false),
        ("Bearer ", false),
    ];
    for (credentials, is_accepted) in attempts {
        let headers = [("content-type", PACKED), ("authorization", credentials)];
        let reply = client.send("POST", VALIDATE_G1, &headers, generator()).await;
        assert_eq!(reply.status, if is_accepted { 200 } else { 401 }, "{credentials}");
        let mut request = Request::new(packed_g1(generator()));
        request.metadata_mut().insert("authorization", credentials.parse().unwrap());
        let code = validator.validate(request).await.err().map(|status| status.code());
        assert_eq!(code, (!is_accepted).then_some(Code::Unauthenticated));
    }

    let anonymous = client.get("/v1/curves").await;
    anonymous.problem(401);
    assert_eq!(anonymous.headers["www-authenticate"], "Bearer");
    assert_eq!(validator.list_curves(ListCurvesRequest {}).await.unwrap_err().code(), Code::Unauthenticated);
    assert_eq!(validator.validate_stream(stream::empty()).await.unwrap_err().code(), Code::Unauthenticated);
    for path in ["/healthz", "/readyz", "/metrics", "/openapi.json"] {
        assert_eq!(client.get(path).await.status, 200);
    }
    assert!(HealthClient::new(client.channel().await).check(HealthCheckRequest::default()).await.is_ok());
}

struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    fn new(name: &str) -> Self {
        let mut parameters = CertificateParams::default();
        parameters.distinguished_name.push(DnType::CommonName, name);
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap())
    }

    fn issue(&self) -> (Certificate, KeyPair) {
        let key = KeyPair::generate().unwrap();
        let mut parameters = CertificateParams::new(["localhost".into()]).unwrap();
        parameters.distinguished_name.push(DnType::CommonName, "node 7");
        (parameters.signed_by(&key, &self.0).unwrap(), key)
    }

    /// A client that trusts this authority, with a certificate from `issuer`.
    fn client(&self, issuer: Option<&Self>) -> ClientConfig {
        let mut roots = RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        #[allow(deprecated, reason = "the build has one provider, so there is none to choose")]
        let builder = ClientConfig::builder().with_root_certificates(roots);
        let Some((certificate, key)) = issuer.map(Self::issue) else { return builder.with_no_client_auth() };
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        builder.with_client_auth_cert(vec![certificate.der().clone()], key.into()).unwrap()
    }
}

async fn connect(address: SocketAddr, mut config: ClientConfig, protocol: &str) -> io::Result<TlsStream<TcpStream>> {
    config.alpn_protocols = vec![protocol.into()];
    let stream = TcpStream::connect(address).await?;
    let stream = TlsConnector::from(Arc::new(config)).connect("localhost".try_into().unwrap(), stream).await?;
    assert_eq!(stream.get_ref().1.alpn_protocol(), Some(protocol.as_bytes()));
    Ok(stream)
}

/// Whether REST, and whether gRPC, gives this client a verdict.
async fn is_served(server: &pointgate_service::Server, config: ClientConfig) -> (bool, bool) {
    let address = server.grpc_addr();
    let grpc_config = config.clone();
    let rest = async {
        let stream = connect(server.http_addr(), config, "http/1.1").await?;
        exchange(stream, "POST", VALIDATE_G1, &[("content-type", PACKED)], generator().into()).await
    };
    let grpc = async {
        let connector = tower::service_fn(move |_| {
            let config = grpc_config.clone();
            async move { connect(address, config, "h2").await.map(TokioIo::new) }
        });
        let channel = Endpoint::from_static("http://localhost").connect_with_connector(connector).await?;
        anyhow::Ok(ValidatorClient::new(channel).validate(packed_g1(generator())).await?.into_inner().valid)
    };
    (rest.await.is_ok_and(|reply| reply.status == 200), grpc.await.unwrap_or(false))
}

#[tokio::test]
async fn tls_and_client_certificates_guard_both_ports() {
    let authority = Authority::new("ours");
    let stranger = Authority::new("theirs");
    let (certificate, key) = authority.issue();
    let certificate = file_flag("tls-cert", "cert.pem", &certificate.pem());
    let key = file_flag("tls-key", "key.pem", &key.serialize_pem());

    let (server, client) = start(&[&certificate, &key]).await;
    assert_eq!(is_served(&server, authority.client(None)).await, (true, true));
    let plain = TcpStream::connect(client.http).await.unwrap();
    assert!(exchange(plain, "GET", "/healthz", &[], "".into()).await.is_err());

    let (server, _) = start(&[&certificate, &key, &file_flag("tls-client-ca", "ca.pem", &authority.0.pem())]).await;
    assert_eq!(is_served(&server, authority.client(Some(&authority))).await, (true, true));
    assert_eq!(is_served(&server, authority.client(Some(&stranger))).await, (false, false));
    assert_eq!(is_served(&server, authority.client(None)).await, (false, false));
}

#[tokio::test]
async fn a_client_with_a_certificate_is_its_subject_and_certificates_are_reloaded() {
    let write_files = |authority: &Authority| {
        let (certificate, key) = authority.issue();
        [
            file_flag("tls-cert", "reloaded-cert.pem", &certificate.pem()),
            file_flag("tls-key", "reloaded-key.pem", &key.serialize_pem()),
            file_flag("tls-client-ca", "reloaded-ca.pem", &authority.0.pem()),
        ]
    };
    let [old, new] = ["old", "new"].map(Authority::new);
    let [certificate, key, authorities] = write_files(&old);
    let (server, client) = start(&[&certificate, &key, &authorities, "--admin-addr=127.0.0.1:0"]).await;
    let admin = Client { http: server.admin_addr().unwrap(), ..client };
    let stream = connect(client.http, old.client(Some(&old)), "http/1.1").await.unwrap();
    exchange(stream, "POST", VALIDATE_G1, &[("content-type", PACKED)], batch(2, &[0, 1]).0.into()).await.unwrap().ok();
    assert_eq!(admin.metric("client_rejections_total", r#"client="certificate:CN=node 7""#).await, 2.0);

    scratch_file("reloaded-key.pem", "");
    assert!(server.reload().await.is_err());
    assert_eq!(admin.metric("reload_failed", "").await, 1.0);
    assert_eq!(is_served(&server, old.client(Some(&old))).await, (true, true));

    write_files(&new);
    server.reload().await.unwrap();
    assert_eq!(admin.metric("reload_failed", "").await, 0.0);
    assert_eq!(is_served(&server, new.client(Some(&new))).await, (true, true));
    assert_eq!(is_served(&server, new.client(Some(&old))).await, (false, false));
}

#[tokio::test]
async fn a_server_that_cannot_be_secured_does_not_start() {
    let authority = Authority::new("ours");
    let certificate = file_flag("tls-cert", "unmatched-cert.pem", &authority.issue().0.pem());
    let other_key = file_flag("tls-key", "unmatched-key.pem", &authority.issue().1.serialize_pem());
    let faults: [(&[&str], _); 6] = [
        (&["--auth-token-file=no/such/file"], "no/such/file"),
        (&[&file_flag("auth-token-file", "no-tokens", " \n")], "holds no token"),
        (&[&file_flag("auth-token-file", "bare-name", "node: \n")], "no token after it"),
        (&[&certificate], "--tls-key"),
        (&[&certificate, &other_key], "with the key"),
        (&[&certificate, &other_key, &file_flag("tls-client-ca", "no-ca.pem", "")], "no PEM certificate"),
    ];
    for (flags, cause) in faults {
        let error = try_start(flags).await.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
