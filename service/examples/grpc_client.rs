//! Calls a running service over gRPC, with `pointgate-proto`: one request, then a stream.
//!
//! ```text
//! pointgate serve &
//! cargo run -p pointgate --example grpc_client [http://127.0.0.1:50051]
//! ```

use futures_util::stream;
use pointgate_proto::v1::{ValidateRequest, ValidateResponse, validator_client::ValidatorClient};

const GENERATOR: &str =
    "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";
/// (0, 2): on the curve, but of order 3.
const FORGERY: &str =
    "800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000";

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let url = std::env::args().nth(1).unwrap_or_else(|| "http://127.0.0.1:50051".into());
    // An answer that names many points can pass tonic's default limit of 4 MiB.
    let mut client = ValidatorClient::connect(url).await?.max_decoding_message_size(256 << 20);

    let request = ValidateRequest {
        curve: "bls12-381".into(),
        group: "g1".into(),
        points: vec![const_hex::decode(GENERATOR)?.into(), const_hex::decode(FORGERY)?.into()],
        ..Default::default()
    };
    print(&client.validate(request.clone()).await?.into_inner());

    let mut answers = client.validate_stream(stream::iter([request.clone(), request])).await?.into_inner();
    while let Some(answer) = answers.message().await? {
        print(&answer);
    }
    Ok(())
}

fn print(answer: &ValidateResponse) {
    println!("{} points from index {}: valid = {}", answer.count, answer.first_index, answer.valid);
    for invalid in &answer.invalid {
        println!("  point {}: {}", invalid.index, invalid.reason);
    }
}
