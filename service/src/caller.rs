//! Who sent a request. Compute, memory and connections are shared among clients.

use std::{
    fmt,
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
};

/// A named token, a certificate's subject, or an address. It is shown in logs and metrics as it is kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Client(Arc<str>);

impl Client {
    pub(crate) fn token(name: &str) -> Self {
        Self(format!("token:{name}").into())
    }

    pub(crate) fn certificate(subject: impl fmt::Display) -> Self {
        Self(format!("certificate:{subject}").into())
    }

    /// One host commonly owns a whole /64 of IPv6, so that counts as one address.
    pub(crate) fn address(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) if !address.is_loopback() => {
                format!("{}/64", Ipv6Addr::from_bits(address.to_bits() >> 64 << 64)).into()
            }
            address => address.to_string().into(),
        })
    }

    /// The owner of what the server keeps between requests.
    pub(crate) fn server() -> Self {
        Self("server".into())
    }

    pub(crate) fn name(&self) -> &str {
        &self.0
    }
}

/// One connection of a client. Programs that cannot be told apart as clients still take turns by connection.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Caller {
    pub(crate) client: Client,
    pub(crate) connection: u64,
}

#[cfg(test)]
impl Caller {
    pub(crate) fn of(token_name: &str, connection: u64) -> Self {
        Self { client: Client::token(token_name), connection }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_one_client_however_its_address_is_written() {
        let names = [
            ("192.0.2.1", "192.0.2.1"),
            ("::ffff:192.0.2.1", "192.0.2.1"),
            ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
            ("::1", "::1"),
        ];
        for (address, name) in names {
            assert_eq!(Client::address(address.parse().unwrap()).name(), name);
        }
    }
}
