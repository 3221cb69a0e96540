//! The library's test vectors, whose verdicts come from the definitions.

use ark_bls12_381::{Fq, Fq2, G1Affine, G2Affine};
use ark_ff::PrimeField;
use ark_serialize::CanonicalSerialize;
use serde::Deserialize;
use std::fs;

#[derive(Deserialize)]
pub struct Vectors {
    g1: Vec<Case>,
    g2: Vec<Case>,
    gt: Vec<Case>,
    pub pairing: Vec<PairingCase>,
    cancelling: Vec<CancellingSet>,
}

#[derive(Clone, Deserialize)]
pub struct Case {
    /// `raw`, in hex.
    pub point: String,
    pub expect: String,
    pub note: String,
}

#[derive(Deserialize)]
pub struct PairingCase {
    pub pairs: Vec<(String, String)>,
    pub expect: bool,
}

#[derive(Deserialize)]
struct CancellingSet {
    group: String,
    points: Vec<String>,
    note: String,
}

impl Vectors {
    pub fn of(curve: &str) -> Self {
        let path = format!("{}/../core/tests/data/vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
        serde_json::from_slice(&fs::read(&path).expect(&path)).unwrap()
    }

    /// The group's cases, then the members of its cancelling sets.
    pub fn cases(&self, group: &str) -> Vec<Case> {
        let cases = match group {
            "g1" => &self.g1,
            "g2" => &self.g2,
            _ => &self.gt,
        };
        let cancelling = self.cancelling.iter().filter(|set| set.group == group).flat_map(|set| {
            let case = |point: &String| Case {
                point: point.clone(),
                expect: "not_in_subgroup".into(),
                note: set.note.clone(),
            };
            set.points.iter().map(case)
        });
        cases.iter().cloned().chain(cancelling).collect()
    }

    pub fn first(&self, group: &str, expect: &str) -> Case {
        self.cases(group).into_iter().find(|case| case.expect == expect).unwrap()
    }
}

impl Case {
    pub fn bytes(&self) -> Vec<u8> {
        const_hex::decode(&self.point).unwrap()
    }

    /// A BLS12-381 G1 point other than the identity.
    pub fn g1(&self) -> G1Affine {
        let [x, y] = self.coefficients()[..] else { panic!("not in G1") };
        G1Affine::new_unchecked(x, y)
    }

    /// A BLS12-381 point other than the identity, as arkworks writes it in `zcash`.
    pub fn compressed(&self) -> Vec<u8> {
        match self.coefficients()[..] {
            [x0, x1, y0, y1] => compress(G2Affine::new_unchecked(Fq2::new(x0, x1), Fq2::new(y0, y1))),
            _ => compress(self.g1()),
        }
    }

    fn coefficients(&self) -> Vec<Fq> {
        self.bytes().chunks(48).map(Fq::from_be_bytes_mod_order).collect()
    }
}

pub fn compress(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

/// Indices and reasons.
pub type Named = Vec<(u64, String)>;

pub fn expected(cases: &[Case], reject_identity: bool) -> Named {
    let is_invalid = |expect: &str| expect != "valid" && (reject_identity || expect != "identity");
    (0..).zip(cases).filter(|(_, case)| is_invalid(&case.expect)).map(|(at, case)| (at, case.expect.clone())).collect()
}

/// The BLS12-381 G1 generator in `zcash`.
pub fn generator() -> Vec<u8> {
    compress(<G1Affine as ark_ec::AffineRepr>::generator())
}

/// `count` compressed BLS12-381 G1 points back to back: the generator, but of order 3 at `forged`.
pub fn batch(count: usize, forged: &[usize]) -> (Vec<u8>, Named) {
    let mut bytes = generator().repeat(count);
    let order_three = compress(G1Affine::new_unchecked(0.into(), 2.into()));
    for &index in forged {
        bytes[48 * index..][..48].copy_from_slice(&order_three);
    }
    (bytes, forged.iter().map(|&index| (index as u64, "not_in_subgroup".into())).collect())
}
