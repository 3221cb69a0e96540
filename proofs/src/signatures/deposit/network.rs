//! The networks that take deposits.

use pointgate_core::Error;
use std::fmt::{self, Display};
use std::str::FromStr;

/// An Ethereum network, known by its genesis fork version. Deposits are signed under that version in every fork.
///
/// It parses from `mainnet`, `sepolia`, `holesky`, `hoodi`, `ephemery`, `gnosis` or `chiado`, or from a fork version
/// in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Network([u8; 4]);

impl Network {
    /// Ethereum itself.
    pub const MAINNET: Self = Self([0x00, 0x00, 0x00, 0x00]);
    /// The Sepolia test network.
    pub const SEPOLIA: Self = Self([0x90, 0x00, 0x00, 0x69]);
    /// The Holesky test network.
    pub const HOLESKY: Self = Self([0x01, 0x01, 0x70, 0x00]);
    /// The Hoodi test network.
    pub const HOODI: Self = Self([0x10, 0x00, 0x09, 0x10]);
    /// The Ephemery test network, which keeps its fork version when it restarts.
    pub const EPHEMERY: Self = Self([0x10, 0x00, 0x10, 0x1b]);
    /// Gnosis Chain.
    pub const GNOSIS: Self = Self([0x00, 0x00, 0x00, 0x64]);
    /// Gnosis Chain's test network.
    pub const CHIADO: Self = Self([0x00, 0x00, 0x00, 0x6f]);

    const NAMED: [(&str, Self); 7] = [
        ("mainnet", Self::MAINNET),
        ("sepolia", Self::SEPOLIA),
        ("holesky", Self::HOLESKY),
        ("hoodi", Self::HOODI),
        ("ephemery", Self::EPHEMERY),
        ("gnosis", Self::GNOSIS),
        ("chiado", Self::CHIADO),
    ];

    /// The network with this genesis fork version.
    pub const fn new(genesis_fork_version: [u8; 4]) -> Self {
        Self(genesis_fork_version)
    }

    pub(super) const fn genesis_fork_version(self) -> [u8; 4] {
        self.0
    }

    pub(super) fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, network)| *network == self).map(|(name, _)| *name)
    }
}

impl FromStr for Network {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower_case = text.trim().to_ascii_lowercase();
        let named = Self::NAMED.iter().find(|(name, _)| *name == lower_case).map(|(_, network)| *network);
        named.or_else(|| const_hex::decode_to_array(&lower_case).ok().map(Self)).ok_or_else(|| {
            let names = Self::NAMED.map(|(name, _)| name);
            Error::unknown_name("network", text, &[&names[..], &["a genesis fork version of 8 hex digits"]].concat())
        })
    }
}

impl Display for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => formatter.write_str(name),
            None => formatter.write_str(&const_hex::encode_prefixed(self.0)),
        }
    }
}
