//! The settings of a server. Each is a flag of `pointgate serve` and a `POINTGATE_` environment variable.

use clap::{Parser, builder::RangedU64ValueParser, value_parser};
use ipnet::IpNet;
use pointgate_core::Backend;
use std::{
    net::{IpAddr, SocketAddr},
    num::NonZeroUsize,
    path::PathBuf,
    time::Duration,
};

/// Where REST listens unless told otherwise.
pub const DEFAULT_HTTP_ADDR: &str = "127.0.0.1:8080";
/// The default of `--max-points`.
pub const DEFAULT_MAX_POINTS: usize = 1 << 21;
/// The default of `--min-soundness-bits`.
pub const DEFAULT_MIN_SOUNDNESS_BITS: u32 = 60;

/// Offsets into a request are 32 bits wide.
const LARGEST_REQUEST_BYTES: usize = 1 << 31;
const LONGEST_MILLISECONDS: u64 = 24 * 60 * 60 * 1000;

/// The settings of a [`Server`](crate::Server). Make them from flags, with [`clap::Parser`].
#[derive(Clone, Debug, Parser)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// Where REST listens
    #[arg(long, env = "POINTGATE_HTTP_ADDR", value_name = "ADDRESS", default_value = DEFAULT_HTTP_ADDR)]
    pub(crate) http_addr: SocketAddr,

    /// Where gRPC listens
    #[arg(long, env = "POINTGATE_GRPC_ADDR", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    pub(crate) grpc_addr: SocketAddr,

    /// A further listener for /healthz, /readyz and /metrics alone, never with TLS or tokens
    #[arg(long, env = "POINTGATE_ADMIN_ADDR", value_name = "ADDRESS")]
    pub admin_addr: Option<SocketAddr>,

    /// Compute threads [default: the available cores]
    #[arg(long, env = "POINTGATE_THREADS", value_name = "N", value_parser = between(1, 1024))]
    threads: Option<usize>,

    /// Field arithmetic: auto, ifma, avx512, avx2, adx or portable
    #[arg(long, env = "POINTGATE_BACKEND", value_name = "NAME", default_value = "auto")]
    pub backend: Backend,

    /// A KZG setup in text or JSON [default: Ethereum's, which is built in]
    #[arg(long, env = "POINTGATE_KZG_SETUP", value_name = "FILE")]
    pub(crate) kzg_setup: Option<PathBuf>,

    /// The least soundness that a request may ask for
    #[arg(long, env = "POINTGATE_MIN_SOUNDNESS_BITS", value_name = "BITS", default_value_t = DEFAULT_MIN_SOUNDNESS_BITS)]
    #[arg(value_parser = value_parser!(u32).range(1..=256))]
    pub(crate) min_soundness_bits: u32,

    /// A directory of SNARK keys, key sets and AnyTrust keysets, which requests name by `key_name`
    #[arg(long, env = "POINTGATE_KEYS", value_name = "DIRECTORY")]
    pub(crate) keys: Option<PathBuf>,

    /// The largest request body or gRPC message; sizes may end in KiB, MiB or GiB
    #[arg(long, env = "POINTGATE_MAX_REQUEST_BYTES", value_name = "BYTES", default_value = "128MiB")]
    #[arg(value_parser = request_size, help_heading = "Limits")]
    pub(crate) max_request_bytes: usize,

    /// The most points in a request or in a chunk of a stream
    #[arg(long, env = "POINTGATE_MAX_POINTS", value_name = "N", default_value_t = DEFAULT_MAX_POINTS)]
    #[arg(value_parser = between(1, 1 << 28), help_heading = "Limits")]
    pub(crate) max_points: usize,

    /// The most pairs in one equation
    #[arg(long, env = "POINTGATE_MAX_EQUATION_PAIRS", value_name = "N", default_value = "16384")]
    #[arg(value_parser = between(1, 1 << 27), help_heading = "Limits")]
    pub(crate) max_equation_pairs: usize,

    /// Memory for all requests in flight: bodies, decoded points and answers
    #[arg(long, env = "POINTGATE_MAX_INFLIGHT_BYTES", value_name = "BYTES", default_value = "1GiB")]
    #[arg(value_parser = size, help_heading = "Limits")]
    pub(crate) max_inflight_bytes: usize,

    /// Small requests are refused while this much work is waiting for each thread
    #[arg(long = "max-queue-ms", env = "POINTGATE_MAX_QUEUE_MS", value_name = "MS", default_value = "2000")]
    #[arg(value_parser = timeout, help_heading = "Limits")]
    pub(crate) max_queue: Duration,

    /// The most open connections on each listener
    #[arg(long, env = "POINTGATE_MAX_CONNECTIONS", value_name = "N", default_value = "1024")]
    #[arg(value_parser = between(1, 1 << 20), help_heading = "Limits")]
    pub max_connections: usize,

    /// The deadline of a request, or of one chunk of a stream
    #[arg(long = "request-timeout-ms", env = "POINTGATE_REQUEST_TIMEOUT_MS", value_name = "MS")]
    #[arg(default_value = "120000", value_parser = timeout, help_heading = "Limits")]
    pub(crate) request_timeout: Duration,

    /// How far a transfer may fall behind 64 KiB/s, and how long a new connection may take over its first request
    #[arg(long = "stall-timeout-ms", env = "POINTGATE_STALL_TIMEOUT_MS", value_name = "MS")]
    #[arg(default_value = "10000", value_parser = timeout, help_heading = "Limits")]
    pub(crate) stall_timeout: Duration,

    /// How long a connection may wait between requests, or a stream between chunks
    #[arg(long = "idle-timeout-ms", env = "POINTGATE_IDLE_TIMEOUT_MS", value_name = "MS")]
    #[arg(default_value = "120000", value_parser = timeout, help_heading = "Limits")]
    pub(crate) idle_timeout: Duration,

    /// After about this long, a connection is asked to close, so that new replicas get traffic
    #[arg(long = "max-connection-age-ms", env = "POINTGATE_MAX_CONNECTION_AGE_MS", value_name = "MS")]
    #[arg(default_value = "300000", value_parser = timeout, help_heading = "Limits")]
    pub(crate) max_connection_age: Duration,

    /// Tell clients apart by X-Forwarded-For when it comes from these addresses or networks, such as 10.0.0.0/8
    #[arg(long, env = "POINTGATE_TRUSTED_PROXIES", value_name = "NETWORKS", value_delimiter = ',')]
    #[arg(value_parser = network, help_heading = "Security")]
    pub(crate) trusted_proxies: Vec<IpNet>,

    /// Require a bearer token: any line of this file, written as TOKEN or as "NAME: TOKEN"; # starts a comment
    #[arg(long, env = "POINTGATE_AUTH_TOKEN_FILE", value_name = "FILE", help_heading = "Security")]
    pub(crate) auth_token_file: Option<PathBuf>,

    /// Serve REST and gRPC over TLS with this PEM certificate chain
    #[arg(long, env = "POINTGATE_TLS_CERT", value_name = "FILE", requires = "tls_key", help_heading = "Security")]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, env = "POINTGATE_TLS_KEY", value_name = "FILE", requires = "tls_cert", help_heading = "Security")]
    pub(crate) tls_key: Option<PathBuf>,

    /// Require client certificates issued by one of these PEM authorities
    #[arg(long, env = "POINTGATE_TLS_CLIENT_CA", value_name = "FILE")]
    #[arg(requires = "tls_cert", help_heading = "Security")]
    pub(crate) tls_client_ca: Option<PathBuf>,

    /// After SIGTERM, how long to keep serving while reporting not ready
    #[arg(long = "drain-delay-ms", env = "POINTGATE_DRAIN_DELAY_MS", value_name = "MS", default_value = "2000")]
    #[arg(value_parser = delay, help_heading = "Shutdown")]
    pub(crate) drain_delay: Duration,

    /// After that, how long requests in flight have to finish
    #[arg(long = "drain-timeout-ms", env = "POINTGATE_DRAIN_TIMEOUT_MS", value_name = "MS")]
    #[arg(default_value = "25000", value_parser = delay, help_heading = "Shutdown")]
    pub(crate) drain_timeout: Duration,
}

impl Settings {
    /// How many threads compute.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

fn size(text: &str) -> Result<usize, String> {
    let (digits, unit) = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1));
    let bytes = digits.parse().ok().and_then(|number: usize| number.checked_mul(unit));
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| "expected a number of bytes, such as 65536 or 128MiB".into())
}

fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "expected an address or a network, such as 10.0.0.5 or 10.0.0.0/8".into())
}

fn request_size(text: &str) -> Result<usize, String> {
    Some(size(text)?).filter(|&bytes| bytes <= LARGEST_REQUEST_BYTES).ok_or_else(|| "the most is 2GiB".into())
}

fn delay(text: &str) -> Result<Duration, String> {
    let milliseconds = text.parse().ok().filter(|&number| number <= LONGEST_MILLISECONDS);
    milliseconds.map(Duration::from_millis).ok_or_else(|| format!("expected 0 to {LONGEST_MILLISECONDS} milliseconds"))
}

fn timeout(text: &str) -> Result<Duration, String> {
    let duration = delay(text).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| format!("expected 1 to {LONGEST_MILLISECONDS} milliseconds"))
}
