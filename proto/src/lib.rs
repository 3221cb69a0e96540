//! The gRPC interface of the pointgate service, generated from the `.proto` files in `pointgate/v1`.
//!
//! ```no_run
//! use pointgate_proto::v1::{ValidateRequest, validator_client::ValidatorClient};
//!
//! # async fn validate(points: Vec<u8>) -> Result<(), Box<dyn std::error::Error>> {
//! let mut client = ValidatorClient::connect("http://127.0.0.1:50051").await?;
//! let request =
//!     ValidateRequest { curve: "bls12-381".into(), group: "g1".into(), packed: points.into(), ..Default::default() };
//! for invalid in client.validate(request).await?.into_inner().invalid {
//!     println!("point {}: {}", invalid.index, invalid.reason);
//! }
//! # Ok(())
//! # }
//! ```

/// Package `pointgate.v1`.
pub mod v1 {
    include!("pointgate.v1.rs");
}

/// The encoded `FileDescriptorSet`, with comments, for gRPC reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!("descriptors.bin");

/// The OpenAPI document of the REST interface, for a server with the default settings.
pub const OPENAPI: &str = include_str!("../openapi.json");
