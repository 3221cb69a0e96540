//! Sends one request and judges its answer. It never retries, so every failure shows.

use crate::{
    request::{Message, Request},
    verdict::{Invalid, Recovered, Verdict},
};
use anyhow::{Context, anyhow, bail};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::{StatusCode, header::CONTENT_TYPE};
use hyper_util::{
    client::legacy::{self, connect::HttpConnector},
    rt::TokioExecutor,
};
use pointgate_proto::v1::{validator_client::ValidatorClient, verifier_client::VerifierClient};
use std::{error::Error, net::SocketAddr, time::Duration};
use tonic::{
    Code,
    transport::{Channel, Endpoint},
};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Where the service listens.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Target {
    /// The service's REST address
    #[arg(long, default_value = "127.0.0.1:8080")]
    pub http_addr: SocketAddr,
    /// The service's gRPC address
    #[arg(long, default_value = "127.0.0.1:50051")]
    pub grpc_addr: SocketAddr,
}

pub enum Outcome {
    Correct,
    /// The service said that it is overloaded or draining.
    Shed,
    /// No verdict, for any other cause.
    Failed(String),
    Wrong(String),
}

/// One caller, with connections of its own, made when first needed.
#[derive(Clone)]
pub struct Client {
    http_addr: SocketAddr,
    rest: legacy::Client<HttpConnector, Full<Bytes>>,
    grpc: ValidatorClient<Channel>,
    verifier: VerifierClient<Channel>,
}

macro_rules! grpc_verdict {
    ($call:expr $(, $identities:ident)? $(; $results:path)?) => {
        match $call.await.map(tonic::Response::into_inner) {
            Ok(answer) => Ok(Some(Verdict {
                valid: answer.valid,
                count: answer.count,
                invalid_count: answer.invalid_count,
                identity_count: None$(.or(answer.$identities))?,
                results: None$(.or(Some($results(&answer))))?.unwrap_or_default(),
                invalid: answer
                    .invalid
                    .into_iter()
                    .map(|bad| Invalid { index: bad.index, reason: bad.reason })
                    .collect(),
            })),
            // A broken connection is UNAVAILABLE too, but has a source.
            Err(status) if status.code() == Code::Unavailable && status.source().is_none() => Ok(None),
            Err(status) => Err(anyhow!("gRPC {:?}: {}", status.code(), status.message())),
        }
    };
}

impl Client {
    pub fn new(target: Target) -> Self {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        let endpoint = Endpoint::from_shared(format!("http://{}", target.grpc_addr)).expect("an address makes a URL");
        let channel = endpoint.connect_lazy();
        Self {
            http_addr: target.http_addr,
            rest: legacy::Client::builder(TokioExecutor::new()).build(connector),
            grpc: ValidatorClient::new(channel.clone()).max_decoding_message_size(usize::MAX),
            verifier: VerifierClient::new(channel),
        }
    }

    pub async fn send(&mut self, request: &Request) -> Outcome {
        match tokio::time::timeout(TIMEOUT, self.verdict(&request.message)).await {
            Ok(Ok(Some(answer))) => request.expected.difference(&answer).map_or(Outcome::Correct, Outcome::Wrong),
            Ok(Ok(None)) => Outcome::Shed,
            Ok(Err(error)) => Outcome::Failed(format!("{error:#}")),
            Err(_) => Outcome::Failed(format!("no answer in {TIMEOUT:?}")),
        }
    }

    /// `None` if the request was shed.
    async fn verdict(&mut self, message: &Message) -> anyhow::Result<Option<Verdict>> {
        match message {
            Message::Validate(request) => grpc_verdict!(self.grpc.validate(request.clone()), identity_count),
            Message::CheckPairings(request) => grpc_verdict!(self.grpc.check_pairings(request.clone()), identity_count),
            Message::VerifyTransactions(request) => {
                grpc_verdict!(self.verifier.verify_blob_transactions(request.clone()))
            }
            Message::VerifySenders(request) => {
                grpc_verdict!(self.verifier.verify_transactions(request.clone()); Recovered::of_each)
            }
            Message::VerifyBlobs(request) => grpc_verdict!(self.verifier.verify_blobs(request.clone())),
            Message::VerifyCells(request) => grpc_verdict!(self.verifier.verify_cells(request.clone())),
            Message::VerifySignatures(request) => grpc_verdict!(self.verifier.verify_signatures(request.clone())),
            Message::VerifyGroth16(request) => grpc_verdict!(self.verifier.verify_groth16(request.clone())),
            Message::VerifyPlonk(request) => grpc_verdict!(self.verifier.verify_plonk(request.clone())),
            Message::Rest { path, content_type, body } => {
                let request = hyper::Request::post(format!("http://{}{path}", self.http_addr))
                    .header(CONTENT_TYPE, *content_type)
                    .body(Full::new(body.clone()))?;
                let (head, body) = self.rest.request(request).await.context("REST")?.into_parts();
                let body = body.collect().await.context("REST answer")?.to_bytes();
                match head.status {
                    StatusCode::OK => Ok(Some(serde_json::from_slice(&body).context("REST answer")?)),
                    StatusCode::SERVICE_UNAVAILABLE => Ok(None),
                    status => bail!("REST {status}: {}", String::from_utf8_lossy(&body)),
                }
            }
        }
    }
}
