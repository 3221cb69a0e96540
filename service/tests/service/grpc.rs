//! Points over gRPC, and its standard services.

use crate::{
    support::{Client, http2_connection, named, packed_g1, start},
    vectors::{Vectors, batch, compress, expected, generator},
};
use ark_ec::AffineRepr;
use bytes::Bytes;
use futures_util::{Stream, stream};
use http_body_util::Full;
use pointgate_proto::v1::{
    CheckPairingsRequest, ClearCofactorRequest, Equation, ListCurvesRequest, Pair, ValidateRequest,
};
use prost::Message;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::sync::mpsc;
use tonic::{Code, Status};
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

pub fn chunk_channel() -> (mpsc::UnboundedSender<ValidateRequest>, impl Stream<Item = ValidateRequest>) {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    (sender, stream::poll_fn(move |context| receiver.poll_recv(context)))
}

pub fn framed(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

/// Calls a method with any bytes as the body, and gives the status of a refusal.
pub async fn refusal(client: Client, method: &str, timeout: &str, body: Vec<u8>) -> Option<Code> {
    let mut sender = http2_connection(client.grpc, 1 << 16).await;
    let request = hyper::Request::post(format!("http://test/pointgate.v1.Validator/{method}"))
        .header("content-type", "application/grpc")
        .header("grpc-timeout", timeout);
    let response = sender.send_request(request.body(Full::new(Bytes::from(body))).unwrap()).await.unwrap();
    Status::from_header_map(response.headers()).map(|status| status.code())
}

#[tokio::test]
async fn listed_and_packed_points_get_the_vectors_verdicts() {
    let (_server, client) = start(&[]).await;
    let mut validator = client.validator().await;
    for group in ["g1", "g2"] {
        let cases = Vectors::of("bls12-381").cases(group);
        let options = ValidateRequest { group: group.into(), encoding: "raw".into(), ..packed_g1(vec![]) };
        let points: Vec<Bytes> = cases.iter().map(|case| case.bytes().into()).collect();

        let packed = ValidateRequest { packed: points.concat().into(), ..options.clone() };
        let verdict = validator.validate(packed).await.unwrap().into_inner();
        assert_eq!(named(&verdict.invalid), expected(&cases, false));
        assert_eq!((verdict.valid, verdict.count, verdict.soundness_bits), (false, cases.len() as u64, 128));
        assert_eq!((verdict.invalid_count, verdict.identity_count), (Some(verdict.invalid.len() as u64), Some(1)));

        let listed = ValidateRequest { points, reject_identity: true, method: "order".into(), ..options };
        let verdict = validator.validate(listed).await.unwrap().into_inner();
        assert_eq!((named(&verdict.invalid), &*verdict.method), (expected(&cases, true), "order"));
    }
    let verdict_only = ValidateRequest { identify: Some(false), ..packed_g1(batch(3, &[2]).0) };
    let verdict = validator.validate(verdict_only).await.unwrap().into_inner();
    assert_eq!((verdict.valid, verdict.invalid_count, verdict.invalid), (false, None, vec![]));
}

#[tokio::test]
async fn long_answers_arrive_whole() {
    let (_server, client) = start(&[]).await;
    let mut points = generator().repeat(5000);
    points.chunks_mut(96).for_each(|two| two[48..].fill(0));
    let request = ValidateRequest { output_encoding: "raw".into(), ..packed_g1(points) };
    let verdict = client.validator().await.validate(request).await.unwrap().into_inner();
    assert_eq!(named(&verdict.invalid), (1..5000).step_by(2).map(|at| (at, "bad_flags".into())).collect::<Vec<_>>());
    let raw = Bytes::from(Vectors::of("bls12-381").first("g1", "valid").bytes());
    assert_eq!(verdict.points, [raw, Bytes::new()].into_iter().cycle().take(5000).collect::<Vec<_>>());
}

#[tokio::test]
async fn cofactors_are_cleared() {
    let (_server, client) = start(&[]).await;
    let case = Vectors::of("bls12-381").first("g1", "not_in_subgroup");
    let points = vec![Bytes::new(), case.compressed().into()];
    let request = ClearCofactorRequest { curve: "bls12-381".into(), group: "g1".into(), points, ..Default::default() };
    let answer = client.validator().await.clear_cofactor(request).await.unwrap().into_inner();
    assert_eq!(answer.points, [vec![], compress(case.g1().clear_cofactor())]);
    assert_eq!(named(&answer.invalid), [(0, "bad_length".into())]);
}

#[tokio::test]
async fn a_stream_counts_from_its_start_and_may_exceed_every_limit_on_a_request() {
    let (_server, client) = start(&["--max-points=10", "--max-request-bytes=1000"]).await;
    let (chunks, stream) = chunk_channel();
    let mut answers = client.validator().await.validate_stream(stream).await.unwrap().into_inner();
    chunks.send(ValidateRequest { soundness_bits: Some(99), ..packed_g1(vec![]) }).unwrap();
    assert!(answers.message().await.unwrap().unwrap().valid);
    for chunk in 0..10 {
        chunks.send(ValidateRequest { packed: batch(10, &[chunk]).0.into(), ..Default::default() }).unwrap();
        let answer = answers.message().await.unwrap().unwrap();
        assert_eq!((answer.first_index, answer.count, answer.soundness_bits), (10 * chunk as u64, 10, 99));
        assert_eq!(named(&answer.invalid), [(11 * chunk as u64, "not_in_subgroup".into())]);
    }
    drop(chunks);
    assert_eq!(answers.message().await.unwrap(), None);
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
}

#[tokio::test]
async fn a_chunk_with_some_options_inherits_none() {
    let (_server, client) = start(&[]).await;
    let chunks = [packed_g1(generator()), ValidateRequest { reject_identity: true, ..Default::default() }];
    let mut answers = client.validator().await.validate_stream(stream::iter(chunks)).await.unwrap().into_inner();
    assert!(answers.message().await.unwrap().unwrap().valid);
    assert_eq!(answers.message().await.unwrap_err().code(), Code::InvalidArgument);
}

#[tokio::test]
async fn a_bad_request_is_a_status_that_names_the_cause() {
    let (_server, client) = start(&["--max-points=4", "--max-request-bytes=1000"]).await;
    let mut validator = client.validator().await;
    let good = || packed_g1(generator());
    let faults = [
        (ValidateRequest::default(), Code::InvalidArgument, "curve"),
        (ValidateRequest { method: "guess".into(), ..good() }, Code::InvalidArgument, "endomorphism"),
        (ValidateRequest { soundness_bits: Some(0), ..good() }, Code::InvalidArgument, "60 to 256"),
        (ValidateRequest { points: vec![generator().into()], ..good() }, Code::InvalidArgument, "not both"),
        (packed_g1(vec![0; 50]), Code::InvalidArgument, "2 left over"),
        (packed_g1(vec![0; 5 * 48]), Code::ResourceExhausted, "--max-points"),
        (
            ValidateRequest { points: vec![Bytes::new(); 5], ..packed_g1(vec![]) },
            Code::ResourceExhausted,
            "--max-points",
        ),
        (packed_g1(vec![0; 4 << 20]), Code::ResourceExhausted, "--max-request-bytes"),
    ];
    for (request, code, cause) in faults {
        let status = validator.validate(request).await.unwrap_err();
        assert!(status.code() == code && status.message().contains(cause), "{status}");
    }
    let both = Equation { pairs: vec![Pair::default()], input: Some(Bytes::new()) };
    let many = Equation { pairs: vec![Pair::default(); 3], input: None };
    for (equation, code) in [(both, Code::InvalidArgument), (many, Code::ResourceExhausted)] {
        let request = CheckPairingsRequest { curve: "bn254".into(), equations: vec![equation], ..Default::default() };
        assert_eq!(validator.check_pairings(request).await.unwrap_err().code(), code);
    }
    assert!(validator.validate(good()).await.unwrap().into_inner().valid);
}

#[tokio::test]
async fn a_bad_envelope_is_refused() {
    let (_server, client) = start(&[]).await;
    let whole = framed(&packed_g1(generator()).encode_to_vec());
    assert_eq!(refusal(client, "Validate", "1H", whole.clone()).await, None);
    let faults = [
        ("Validate", "1H", vec![], Code::Unimplemented),
        ("Validate", "1H", whole[..whole.len() - 1].to_vec(), Code::Internal),
        ("Validate", "1H", whole[..3].to_vec(), Code::Internal),
        ("Validate", "1H", whole.repeat(2), Code::Unimplemented),
        ("Validate", "1H", framed(&[0x0a, 0x05]), Code::Internal),
        ("Validate", "soon", whole.clone(), Code::InvalidArgument),
        ("Validate", "1H", [&[1], &whole[1..]].concat(), Code::Internal),
        ("Validate", "1H", [&[2], &whole[1..]].concat(), Code::Internal),
        ("Validate", "1H", vec![0, 0xff, 0xff, 0xff, 0xff], Code::ResourceExhausted),
        ("Verify", "1H", whole, Code::Unimplemented),
    ];
    for (method, timeout, body, code) in faults {
        assert_eq!(refusal(client, method, timeout, body).await, Some(code));
    }
}

#[tokio::test]
async fn other_content_types_get_415_and_compression_is_told_what_is_accepted() {
    let (_server, client) = start(&[]).await;
    let mut sender = http2_connection(client.grpc, 1 << 16).await;
    let compressed = Bytes::from([&[1], &framed(&[])[1..]].concat());
    let content_types = [("application/json", 415), ("application/grpc-web", 415), ("application/grpc+proto", 200)];
    for method in ["pointgate.v1.Validator/Validate", "grpc.health.v1.Health/Check"] {
        for (content_type, status) in content_types {
            let request = hyper::Request::post(format!("http://test/{method}")).header("content-type", content_type);
            let request = request.header("grpc-encoding", "gzip").body(Full::new(compressed.clone())).unwrap();
            let response = sender.send_request(request).await.unwrap();
            assert_eq!(response.status(), status, "{method} {content_type}");
            if status == 200 {
                assert_eq!(Status::from_header_map(response.headers()).unwrap().code(), Code::Unimplemented);
                assert_eq!(response.headers()["grpc-accept-encoding"], "identity");
            }
        }
    }
}

#[tokio::test]
async fn a_damaged_message_gets_a_verdict_or_a_refusal() {
    let (_server, client) = start(&[]).await;
    let points = ValidateRequest { points: vec![vec![1, 2].into(); 4], ..packed_g1(vec![]) };
    let equations = vec![Equation { pairs: vec![Pair { g1: vec![1].into(), g2: vec![2].into() }; 2], input: None }; 2];
    let equations = CheckPairingsRequest { curve: "bn254".into(), equations, ..Default::default() };
    let messages = [("Validate", points.encode_to_vec()), ("CheckPairings", equations.encode_to_vec())];
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for (method, mut message) in messages.into_iter().cycle().take(400) {
        let at = random.random_range(0..message.len());
        message[at] = random.random();
        let code = refusal(client, method, "1H", framed(&message)).await;
        assert!(matches!(code, None | Some(Code::InvalidArgument | Code::Internal)), "{code:?} for {message:?}");
    }
    assert_eq!(client.metric("requests_total", r#"outcome="internal""#).await, 0.0);
}

#[tokio::test]
async fn curves_health_and_reflection_are_served() {
    let (_server, client) = start(&[]).await;
    let curves = client.validator().await.list_curves(ListCurvesRequest {}).await.unwrap().into_inner().curves;
    let g1 = &curves.iter().find(|curve| curve.name == "bls12-381").unwrap().groups[0];
    assert_eq!((curves.len(), &*g1.default_encoding), (27, "zcash"));
    assert!(g1.encodings.iter().any(|encoding| encoding.name == "evm" && encoding.width == 128));

    for service in ["", "pointgate.v1.Validator"] {
        let health =
            HealthClient::new(client.channel().await).check(HealthCheckRequest { service: service.into() }).await;
        assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    }

    let list = ServerReflectionRequest {
        message_request: Some(MessageRequest::ListServices(String::new())),
        host: String::new(),
    };
    let answers =
        ServerReflectionClient::new(client.channel().await).server_reflection_info(stream::iter([list])).await;
    let answer = answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::ListServicesResponse(services)) = answer else { panic!("{answer:?}") };
    assert!(services.service.iter().any(|service| service.name == "pointgate.v1.Validator"));
}

#[tokio::test]
async fn a_schemes_stream_pools_its_requests_and_answers_them_in_order_up_to_an_error() {
    use pointgate_proofs::snark::{Protocol, example::Setup};
    use pointgate_proto::v1::{SnarkProof, VerifyGroth16Request, verifier_client::VerifierClient};

    const COUNT: usize = 12;
    let (_server, client) = start(&["--threads=1"]).await;
    let setup = Setup::<pointgate_core::typed::Bn254>::new(Protocol::Groth16, 0, 1);
    let request = |number: usize| {
        let proof = setup.proof_off_by(number, [(number % 5 == 3).into(), 0]).evm.into();
        let items = vec![SnarkProof { proof, ..Default::default() }];
        VerifyGroth16Request { key: setup.gnark_key().into(), items, ..Default::default() }
    };
    let keyless = VerifyGroth16Request { key: Bytes::new(), ..request(0) };
    let requests = Vec::from_iter((0..COUNT).map(request).chain([keyless, request(0)]));
    let mut verifier = VerifierClient::new(client.channel().await);
    let mut answers = verifier.verify_groth16_stream(stream::iter(requests)).await.unwrap().into_inner();
    for number in 0..COUNT {
        let answer = answers.message().await.unwrap().unwrap();
        let invalid = Vec::from_iter(answer.invalid.iter().map(|item| item.index));
        assert_eq!((answer.count, invalid), (1, Vec::from_iter((number % 5 == 3).then_some(0))), "{number}");
    }
    assert_eq!(answers.message().await.unwrap_err().code(), Code::InvalidArgument, "the key is not inherited");
    assert!(client.metric("batch_requests_count", "").await < COUNT as f64, "none were pooled");
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
}
