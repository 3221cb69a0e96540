//! The closed sets of names that SNARK requests use.

use crate::Error;
use std::{fmt, str::FromStr};

macro_rules! names {
    ($(#[$doc:meta])* $set:ident, $option:literal { $($(#[$attribute:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $set {
            $(#[doc = concat!("`", $name, "`.")] $(#[$attribute])* $variant,)*
        }

        impl $set {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name used in requests and answers.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }

        /// Names match whatever their letter case, hyphens and underscores.
        impl FromStr for $set {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
                let wanted = letters(text);
                let found = Self::ALL.iter().find(|value| letters(value.name()) == wanted);
                found.copied().ok_or_else(|| Error::unknown_name($option, text, Self::ALL))
            }
        }
    };
}

names! {
    /// The proof system that a key is for.
    Protocol, "protocol" {
        Groth16 = "groth16",
        Plonk = "plonk",
        Fflonk = "fflonk",
    }
}

names! {
    /// How a verification key is written.
    KeyFormat, "key_format" {
        /// The text of `verification_key.json`.
        Snarkjs = "snarkjs",
        /// A Groth16 key from `WriteTo` or `WriteRawTo`.
        Gnark = "gnark",
        /// A Groth16 key, compressed or not.
        Arkworks = "arkworks",
    }
}

names! {
    /// How a proof is written.
    ProofEncoding, "encoding" {
        /// The text of `proof.json`.
        Snarkjs = "snarkjs",
        /// The words of the calldata, less the inputs. For Groth16: A, B and C, then any commitments and their `pok`.
        Evm = "evm",
        /// A Groth16 proof from `WriteTo` or `WriteRawTo`.
        Gnark = "gnark",
        /// A Groth16 proof, compressed or not.
        Arkworks = "arkworks",
        /// The text that `snarkjs zkey export soliditycalldata` prints. It holds the inputs too.
        Calldata = "calldata",
        /// The bytes of a call to `verifyProof` of snarkjs's Groth16 contract on bn254. They hold the inputs too.
        Call = "call",
    }
}

names! {
    /// The hash that turns a gnark commitment into an input. The prover chooses it, and the key does not record it.
    CommitmentHash, "commitment_hash" {
        /// gnark's default, from RFC 9380.
        HashToField = "hash-to-field",
        /// The default of gnark's Solidity verifier.
        Keccak256 = "keccak256",
        Sha256 = "sha256",
    }
}
