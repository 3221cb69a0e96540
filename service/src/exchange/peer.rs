//! The other end of a connection, and the addresses that a proxy passes on.

use super::ActivityMonitor;
use crate::caller::Client;
use axum::http::HeaderMap;
use ipnet::IpNet;
use std::net::{IpAddr, SocketAddr};

/// The listener puts this among the extensions of each request.
pub(crate) struct Peer {
    /// Unique within the server.
    pub(crate) connection: u64,
    pub(crate) address: IpAddr,
    /// Its certificate's subject, or else its address.
    pub(crate) client: Client,
    /// Whether it came in over the limit on connections, and so is served only the probes.
    pub(crate) is_over_limit: bool,
    pub(crate) monitor: ActivityMonitor,
}

impl Peer {
    /// The last address in `X-Forwarded-For` that a trusted proxy added and that is not one itself. Whatever stands
    /// before it is the sender's own claim.
    pub(super) fn forwarded_address(&self, headers: &HeaderMap, trusted_proxies: &[IpNet]) -> Option<IpAddr> {
        let is_trusted = |address: IpAddr| trusted_proxies.iter().any(|proxy| proxy.contains(&address.to_canonical()));
        if !is_trusted(self.address) {
            return None;
        }
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut earliest = None;
        for address in hops.map_while(|hop| parse_address(str::from_utf8(hop).ok()?.trim())) {
            earliest = Some(address);
            if !is_trusted(address) {
                break;
            }
        }
        earliest
    }
}

/// Some proxies add the port.
fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse().or_else(|_| text.parse().map(|address: SocketAddr| address.ip())).ok()
}
