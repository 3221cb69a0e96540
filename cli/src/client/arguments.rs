//! The flags that send a command's work to a service.

use clap::{Args, ValueHint, value_parser};
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Using a running service")]
pub(crate) struct RemoteArguments {
    /// Send the work to the REST address of a service, such as http://127.0.0.1:8080
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    pub server: Option<String>,
    /// How often to repeat a request that met a busy or unreachable service
    #[arg(long, value_name = "N", default_value_t = 5, requires = "server")]
    pub retries: u16,
    /// The time limit of one request
    #[arg(long, value_name = "SECONDS", default_value_t = 300, requires = "server")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// A file whose first line is the service's bearer token
    #[arg(long, value_name = "FILE", requires = "server")]
    pub auth_token_file: Option<PathBuf>,
    /// Trust these PEM certificates in place of the public authorities
    #[arg(long, value_name = "FILE", requires = "server")]
    pub tls_ca: Option<PathBuf>,
    /// A PEM client certificate chain
    #[arg(long, value_name = "FILE", requires_all = ["server", "tls_key"])]
    pub tls_cert: Option<PathBuf>,
    /// The client certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
}
