//! Tokens and TLS.

use crate::{
    grpc::chunk_channel,
    support::{Client, PACKED, PATIENCE, VALIDATE_G1, exchange, make_fifo, packed_g1, scratch_file, start, try_start},
    vectors::{batch, generator},
};
use bytes::Bytes;
use futures_util::stream;
use http_body_util::Empty;
use hyper::client::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use pointgate_proto::v1::{ListCurvesRequest, validator_client::ValidatorClient};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ClientConfig, RootCertStore, pki_types::PrivatePkcs8KeyDer};
use std::{fs, io, net::SocketAddr, sync::Arc};
use tokio::{net::TcpStream, time::timeout};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tonic::{Code, Request, transport::Endpoint};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;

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
    for path in ["/healthz", "/readyz", "/openapi.json"] {
        assert_eq!(client.get(path).await.status, 200);
    }
    assert!(HealthClient::new(client.channel().await).check(HealthCheckRequest::default()).await.is_ok());
}

#[tokio::test]
async fn with_tokens_only_the_admin_listener_gives_metrics_to_anyone() {
    let tokens = file_flag("auth-token-file", "metrics-tokens", "prometheus: secret");
    let (server, client) = start(&[&tokens, "--admin-addr=127.0.0.1:0"]).await;
    client.get("/metrics").await.problem(401);
    assert_eq!(client.send("GET", "/metrics", &[("authorization", "Bearer secret")], "").await.status, 200);
    assert_eq!(Client { http: server.admin_addr().unwrap(), ..client }.get("/metrics").await.status, 200);
}

/// Those of the words that pass for a token.
async fn admitted<'a>(client: Client, words: &[&'a str]) -> Vec<&'a str> {
    let mut admitted = Vec::new();
    for &word in words {
        let reply = client.send("GET", "/v1/curves", &[("authorization", &format!("Bearer {word}"))], "").await;
        admitted.extend((reply.status != 401).then_some(word));
    }
    admitted
}

#[tokio::test]
async fn a_comment_admits_nobody() {
    let text = "# a comment\r\n#bob: b\n  # carol: c\n#d\nalice: a # until: May\nx#y\n";
    let (_server, client) = start(&[&file_flag("auth-token-file", "commented-tokens", text)]).await;
    let words = ["# a comment", "#", "comment", "b", "c", "#d", "d", "a", "a # until: May", "May", "x", "x#y"];
    assert_eq!(admitted(client, &words).await, ["a", "x#y"]);
}

#[tokio::test]
async fn a_reload_leaves_only_the_tokens_that_the_file_now_holds() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tokens");
    let write = |text: &str| fs::write(&file, text).unwrap();
    let remove = || fs::remove_file(&file).unwrap();
    write("a\nb");
    let (server, client) = start(&[&format!("--auth-token-file={}", file.display())]).await;
    let changes: [(&dyn Fn(), &[&str], _); 5] = [
        (&|| write("bob:\na"), &["a"], "line 1"),
        (&|| write("a\n//bob: b"), &["a"], "line 2"),
        (&|| write(""), &[], "holds no token"),
        (&remove, &[], "No such file"),
        (&|| (remove(), make_fifo(&file)).1, &[], "not a regular file"),
    ];
    for (change, left, cause) in changes {
        write("a\nb");
        server.reload().await.unwrap();
        assert_eq!(admitted(client, &["a", "b"]).await, ["a", "b"]);
        change();
        let error = server.reload().await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(admitted(client, &["a", "b"]).await, left, "{cause}");
    }
}

fn bearing<T>(token: &str, message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    request
}

#[tokio::test]
async fn streams_end_with_their_token() {
    let (server, client) = start(&[&file_flag("auth-token-file", "stream-tokens", "kept\nrevoked")]).await;
    let open = async |token| {
        let (chunks, stream) = chunk_channel();
        (chunks, client.validator().await.validate_stream(bearing(token, stream)).await.unwrap().into_inner())
    };
    let (mut kept, mut revoked) = (open("kept").await, open("revoked").await);
    let mut reflection = ServerReflectionClient::new(client.channel().await);
    let reflection = reflection.server_reflection_info(bearing("revoked", stream::pending())).await;

    scratch_file("stream-tokens", "kept");
    server.reload().await.unwrap();
    let ended = async { [revoked.1.message().await.err(), reflection.unwrap().into_inner().message().await.err()] };
    let codes = timeout(PATIENCE, ended).await.unwrap().map(|status| status.unwrap().code());
    assert_eq!(codes, [Code::Unauthenticated; 2]);
    kept.0.send(packed_g1(generator())).unwrap();
    assert!(kept.1.message().await.unwrap().unwrap().valid);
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
async fn connections_end_with_their_authority_even_if_the_servers_own_key_is_broken() {
    let [kept, removed] = ["kept", "removed"].map(Authority::new);
    let (certificate, key) = kept.issue();
    let (server, client) = start(&[
        &file_flag("tls-cert", "removal-cert.pem", &certificate.pem()),
        &file_flag("tls-key", "removal-key.pem", &key.serialize_pem()),
        &file_flag("tls-client-ca", "removal-ca.pem", &(kept.0.pem() + &removed.0.pem())),
    ])
    .await;
    let open = async |issuer| {
        let stream = connect(client.http, kept.client(Some(issuer)), "h2").await.unwrap();
        let (sender, connection) = http2::handshake(TokioExecutor::new(), TokioIo::new(stream)).await.unwrap();
        tokio::spawn(connection);
        sender
    };
    let is_open = async |sender: &mut http2::SendRequest<Empty<Bytes>>| {
        sender.send_request(hyper::Request::get("https://localhost/healthz").body(Empty::new()).unwrap()).await.is_ok()
    };
    let (mut of_kept, mut of_removed) = (open(&kept).await, open(&removed).await);
    assert_eq!([is_open(&mut of_kept).await, is_open(&mut of_removed).await], [true, true]);

    scratch_file("removal-key.pem", "");
    for (authorities, is_kept) in [(kept.0.pem(), true), (String::new(), false)] {
        scratch_file("removal-ca.pem", &authorities);
        server.reload().await.unwrap_err();
        assert_eq!([is_open(&mut of_kept).await, is_open(&mut of_removed).await], [is_kept, false]);
        assert_eq!(is_served(&server, kept.client(Some(&kept))).await, (is_kept, is_kept));
        assert_eq!(is_served(&server, kept.client(Some(&removed))).await, (false, false));
    }
}

#[tokio::test]
async fn a_server_that_cannot_be_secured_does_not_start() {
    let authority = Authority::new("ours");
    let certificate = file_flag("tls-cert", "unmatched-cert.pem", &authority.issue().0.pem());
    let other_key = file_flag("tls-key", "unmatched-key.pem", &authority.issue().1.serialize_pem());
    let faults: [(&[&str], _); 7] = [
        (&[&file_flag("auth-token-file", "prose", "a\nthe old tokens\n")], "line 2"),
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
