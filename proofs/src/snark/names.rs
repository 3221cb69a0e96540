//! The closed sets of names that SNARK requests use.

use pointgate_core::names;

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
        /// A key from `WriteTo` or `WriteRawTo`, or as JSON.
        Gnark = "gnark",
        /// A Groth16 key, compressed or not.
        Arkworks = "arkworks",
    }
}

names! {
    /// How a proof is written.
    ProofEncoding, "encoding" {
        /// The text of `proof.json`. Other JSON is taken too: gnark's, and an array of a contract's words.
        Snarkjs = "snarkjs",
        /// What a contract takes, less the inputs. For gnark, that is what `MarshalSolidity` writes.
        Evm = "evm",
        /// A proof from `WriteTo` or `WriteRawTo`, or as JSON.
        Gnark = "gnark",
        /// A Groth16 proof, compressed or not.
        Arkworks = "arkworks",
        /// The text that `snarkjs zkey export soliditycalldata` prints. It holds the inputs too.
        Calldata = "calldata",
        /// The bytes of a call to `verifyProof` of snarkjs's or gnark's Groth16 contract on bn254. They hold the inputs too.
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
