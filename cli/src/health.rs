//! `pointgate health`: a readiness probe for images that hold no other program.

use anyhow::{Context, Result, ensure};
use clap::Args;
use pointgate_service::DEFAULT_HTTP_ADDR;
use std::{
    io::{Read, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    process::ExitCode,
    time::Duration,
};

const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(super) struct Health {
    /// The server's REST address
    #[arg(long, env = "POINTGATE_HTTP_ADDR", value_name = "ADDRESS", default_value = DEFAULT_HTTP_ADDR)]
    http_addr: SocketAddr,

    /// Ask the server's admin listener instead; needed where REST uses TLS
    #[arg(long, env = "POINTGATE_ADMIN_ADDR", value_name = "ADDRESS")]
    admin_addr: Option<SocketAddr>,
}

impl Health {
    /// Every failure is exit 1, since Docker reserves 2.
    pub(super) fn run(self) -> ExitCode {
        let address = reachable(self.admin_addr.unwrap_or(self.http_addr));
        match probe(address) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                crate::terminal::remark(format_args!("pointgate: {address} is not ready: {error:#}"));
                ExitCode::FAILURE
            }
        }
    }
}

/// A server that listens on every address is asked on loopback.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}

fn probe(address: SocketAddr) -> Result<()> {
    let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.write_all(format!("GET /readyz HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n\r\n").as_bytes())?;
    let mut status_line = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut status_line).context("no HTTP answer (a server that uses TLS needs --admin-addr)")?;
    ensure!(&status_line == b"HTTP/1.1 200", "it answered {}", status_line.escape_ascii());
    Ok(())
}
