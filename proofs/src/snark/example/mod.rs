//! Keys and proofs for tests and benchmarks, with no circuit and no file.
//!
//! Whoever knows a setup's secrets can prove anything, and here they follow from a seed. Each proof is solved for in
//! the exponents, by code that shares nothing with the verifiers.

mod gnark_plonk;
mod groth16;
mod plonk;
mod zkvm;

use super::{CommitmentHash, Inputs, Key, Proof, ProofEncoding, Protocol};
use ark_ff::{BigInteger, PrimeField};
use num_bigint::BigUint;
use pointgate_core::typed::{Fr, G1, G2, PairingCurve, Point};
use pointgate_core::{Encoding, Group};
use serde_json::{Value, json};
use sha2::{Digest, Sha512};
use std::marker::PhantomData;

/// A setup whose secrets are known.
#[derive(Clone, Debug)]
pub struct Setup<C> {
    protocol: Protocol,
    input_count: usize,
    seed: u64,
    committed: Vec<Vec<usize>>,
    commitment_hash: CommitmentHash,
    /// Only for gnark's PLONK.
    gnark_plonk_commitments: Option<usize>,
    curve: PhantomData<C>,
}

/// A proof and its inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Example {
    /// As snarkjs writes it.
    pub json: String,
    /// The words of the calldata, without the inputs. Groth16 and gnark's PLONK only.
    pub evm: Vec<u8>,
    /// As gnark writes it, compressed. Groth16 and gnark's PLONK only.
    pub gnark: Vec<u8>,
    /// As arkworks writes it, uncompressed. Groth16 without commitments only.
    pub arkworks: Vec<u8>,
    /// The inputs as arkworks writes a `Vec`. Groth16 only.
    pub arkworks_inputs: Vec<u8>,
    /// In decimal.
    pub inputs: Vec<String>,
}

impl Example {
    /// The item of `json` and `inputs`.
    pub fn as_item(&self) -> Proof<'_> {
        Proof::new(ProofEncoding::Snarkjs, self.json.as_bytes(), self.text_inputs())
    }

    /// The item of `evm` and `inputs`.
    pub fn as_evm_item(&self) -> Proof<'_> {
        Proof::new(ProofEncoding::Evm, &self.evm, self.text_inputs())
    }

    /// The inputs of an item.
    pub fn text_inputs(&self) -> Inputs<'_> {
        Inputs::Text(self.inputs.iter().map(String::as_str).collect())
    }
}

impl<C: PairingCurve> Setup<C> {
    /// The same arguments give the same setup. PLONK and fflonk take at most 256 inputs.
    pub fn new(protocol: Protocol, input_count: usize, seed: u64) -> Self {
        Self {
            protocol,
            input_count,
            seed,
            committed: Vec::new(),
            commitment_hash: CommitmentHash::HashToField,
            gnark_plonk_commitments: None,
            curve: PhantomData,
        }
    }

    /// The verification key.
    pub fn key(&self) -> Key {
        let suits_snarkjs = self.committed.is_empty() && self.gnark_plonk_commitments.is_none();
        let file = if suits_snarkjs { self.snarkjs_key().to_string().into() } else { self.gnark_key() };
        Key::read(&file, None, None).expect("a valid key").commitment_hash(self.commitment_hash)
    }

    /// The verification key as snarkjs writes it.
    pub fn snarkjs_key(&self) -> Value {
        let mut key = match self.protocol {
            Protocol::Groth16 => self.groth16_key(),
            _ => self.plonk_key(),
        };
        key["nPublic"] = self.input_count.into();
        self.labelled(key)
    }

    /// A valid proof. Each `number` gives other points and inputs.
    pub fn proof(&self, number: usize) -> Example {
        self.proof_off_by(number, [0, 0])
    }

    /// Like [`proof`](Self::proof), but the two sides of the equation differ by the factor e(G, H)^`errors[0]`, and
    /// those of a second equation, if there is one, by e(G, H)^`errors[1]`.
    pub fn proof_off_by(&self, number: usize, errors: [i64; 2]) -> Example {
        self.prove(number, &self.inputs(number), errors)
    }

    /// A valid proof for these inputs.
    pub fn proof_for(&self, number: usize, inputs: &[Fr<C>]) -> Example {
        self.prove(number, inputs, [0, 0])
    }

    fn inputs(&self, number: usize) -> Vec<Fr<C>> {
        (0..self.input_count).map(|index| self.secret(&format!("x{index} of {number}"))).collect()
    }

    fn prove(&self, number: usize, inputs: &[Fr<C>], errors: [i64; 2]) -> Example {
        let free = |name: &str| self.secret(&format!("{name} of {number}"));
        let errors = errors.map(Fr::<C>::from);
        if self.gnark_plonk_commitments.is_some() {
            return self.gnark_plonk_proof(number, inputs, errors);
        }
        let mut example = Example { inputs: inputs.iter().map(digits).collect(), ..Example::default() };
        let proof = match self.protocol {
            Protocol::Groth16 => self.groth16_proof(free, inputs, errors, &mut example),
            Protocol::Plonk => self.plonk_proof(free, inputs, errors[0]),
            Protocol::Fflonk => self.fflonk_proof(free, inputs, errors[0]),
        };
        Example { json: self.labelled(proof).to_string(), ..example }
    }

    fn secret(&self, name: &str) -> Fr<C> {
        PrimeField::from_be_bytes_mod_order(&Sha512::digest(format!("{name} from {}", self.seed)))
    }

    fn labelled(&self, mut object: Value) -> Value {
        object["protocol"] = self.protocol.name().into();
        object["curve"] = C::CURVE.name().replace("bn254", "bn128").replace('-', "").into();
        object
    }
}

fn g1<C: PairingCurve>(log: Fr<C>) -> G1<C> {
    G1::generator() * log
}

fn g2<C: PairingCurve>(log: Fr<C>) -> G2<C> {
    G2::generator() * log
}

fn encoded(point: impl Point, encoding: Encoding) -> Vec<u8> {
    point.encode(encoding).expect("an encoding of the curve")
}

fn count(length: usize) -> [u8; 4] {
    (length as u32).to_be_bytes()
}

fn scalars<F: PrimeField>(scalars: &[F]) -> Vec<u8> {
    scalars.iter().flat_map(|scalar| scalar.into_bigint().to_bytes_be()).collect()
}

fn digits<F: PrimeField>(scalar: &F) -> String {
    scalar.into_bigint().to_string()
}

/// A point other than the identity, as snarkjs writes it.
fn decimal<P: Point>(point: P) -> Value {
    let raw = encoded(point, Encoding::Raw);
    let coefficients = if P::GROUP == Group::G1 { 2 } else { 4 };
    let numbers: Vec<_> = raw.chunks(raw.len() / coefficients).map(|n| BigUint::from_bytes_be(n).to_string()).collect();
    match P::GROUP {
        Group::G1 => json!([numbers[0], numbers[1], "1"]),
        _ => json!([numbers[..2], numbers[2..], ["1", "0"]]),
    }
}
