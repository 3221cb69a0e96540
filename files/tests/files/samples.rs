//! Writes sample files. All their points come from arkworks.

use ark_bls12_381::{Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup, pairing::Pairing};
use ark_ff::{BigInteger, FftField, Field, PrimeField};
use ark_serialize::CanonicalSerialize;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};
use std::{iter, sync::LazyLock};

/// Small, but past the reach of the search for a known τ.
pub const TAU: u64 = 4099;

/// (0, 2): on BLS12-381, of order 3.
pub fn order_three() -> Vec<u8> {
    [&[0x80][..], &[0; 47]].concat()
}

pub fn hex(bytes: impl AsRef<[u8]>) -> String {
    const_hex::encode(bytes)
}

pub fn compressed(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

/// G, 2G, 3G and so on.
pub fn multiples<A: AffineRepr>(count: usize) -> Vec<A> {
    let sums = iter::successors(Some(A::generator().into_group()), |&sum| Some(sum + A::generator()));
    A::Group::normalize_batch(&sums.take(count).collect::<Vec<_>>())
}

pub fn g1(count: usize) -> Vec<Vec<u8>> {
    multiples::<G1Affine>(count).into_iter().map(compressed).collect()
}

pub fn g1_hex(count: usize) -> Vec<String> {
    g1(count).iter().map(hex).collect()
}

/// factor·τ^i·G. Small secrets keep this quick without optimisation.
pub fn powers<A: AffineRepr>(factor: u64, tau: u64, count: usize) -> Vec<A> {
    let points = iter::successors(Some(A::generator().mul_bigint([factor])), |&point| {
        Some(point.into_affine().mul_bigint([tau]))
    });
    A::Group::normalize_batch(&points.take(count).collect::<Vec<_>>())
}

#[derive(Clone)]
pub struct Kzg {
    pub lagrange: Vec<G1Affine>,
    pub g2: Vec<G2Affine>,
    pub monomial: Vec<G1Affine>,
}

pub static KZG: LazyLock<Kzg> = LazyLock::new(|| Kzg::new(TAU));

impl Kzg {
    /// Eight G1 and four G2 powers. The Lagrange basis comes from its definition as a product.
    pub fn new(tau: u64) -> Self {
        let omega = Fr::get_root_of_unity(8).unwrap();
        let roots: Vec<Fr> = (0..8).map(|j| omega.pow([j])).collect();
        let basis = |root: &Fr| -> Fr {
            roots.iter().filter(|&other| other != root).map(|other| (Fr::from(tau) - other) / (*root - other)).product()
        };
        let lagrange = roots.iter().map(|root| (G1Affine::generator() * basis(root)).into_affine()).collect();
        Self { lagrange, g2: powers(1, tau, 4), monomial: powers(1, tau, 8) }
    }

    /// Leaves out an empty block. Without a Lagrange block, the monomial one comes first.
    pub fn text(&self) -> String {
        let lagrange = hexes(&self.lagrange);
        let g2 = hexes(&self.g2);
        let monomial = hexes(&self.monomial);
        let counts = vec![lagrange.len().max(monomial.len()).to_string(), g2.len().to_string()];
        let blocks =
            if lagrange.is_empty() { vec![counts, monomial, g2] } else { vec![counts, lagrange, g2, monomial] };
        blocks.concat().join("\n") + "\n"
    }

    pub fn json(&self) -> Value {
        json!({"g1_monomial": hexes(&self.monomial), "g1_lagrange": hexes(&self.lagrange), "g2_monomial": hexes(&self.g2)})
    }
}

pub fn hexes<A: AffineRepr>(points: &[A]) -> Vec<String> {
    points.iter().map(|&point| hex(compressed(point))).collect()
}

/// The prime-field coefficients of x, then of y; zeros for the identity.
fn coefficients<A: AffineRepr>(point: A) -> Vec<<A::BaseField as Field>::BasePrimeField> {
    let (x, y) = point.xy().unwrap_or_default();
    x.to_base_prime_field_elements().chain(y.to_base_prime_field_elements()).collect()
}

pub fn decimal<A: AffineRepr>(point: A) -> Value {
    match &coefficients(point).iter().map(ToString::to_string).collect::<Vec<_>>()[..] {
        [x, y] => json!([x, y, "1"]),
        [x0, x1, y0, y1] => json!([[x0, x1], [y0, y1], ["1", "0"]]),
        _ => unreachable!(),
    }
}

pub fn groth16_proof<E: Pairing>(curve: &str) -> Value {
    let g1 = multiples::<E::G1Affine>(3);
    let g2 = multiples::<E::G2Affine>(2);
    json!({"pi_a": decimal(g1[1]), "pi_b": decimal(g2[1]), "pi_c": decimal(g1[2]), "protocol": "groth16", "curve": curve})
}

pub fn groth16_key<E: Pairing>(curve: &str) -> Value {
    let g1 = multiples::<E::G1Affine>(5);
    let g2 = multiples::<E::G2Affine>(3);
    json!({
        "protocol": "groth16", "curve": curve, "nPublic": 2, "vk_alpha_1": decimal(g1[4]), "vk_beta_2": decimal(g2[2]),
        "vk_gamma_2": decimal(g2[0]), "vk_delta_2": decimal(g2[1]), "IC": [decimal(g1[1]), decimal(g1[2]), decimal(g1[3])],
    })
}

pub fn deposits() -> Value {
    let signatures = hexes(&multiples::<G2Affine>(3));
    iter::zip(g1_hex(3), signatures).map(|(key, signature)| json!({"pubkey": key, "signature": signature})).collect()
}

/// snarkjs's binary form: v·2^(8n) mod p, little-endian.
pub fn montgomery<A: AffineRepr>(points: &[A]) -> Vec<u8> {
    type Base<A> = <<A as AffineRepr>::BaseField as Field>::BasePrimeField;
    let radix = Base::<A>::from(256u64).pow([Base::<A>::MODULUS.to_bytes_le().len() as u64]);
    points.iter().flat_map(|&point| coefficients(point)).flat_map(|v| (v * radix).into_bigint().to_bytes_le()).collect()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn prime<F: PrimeField>() -> Vec<u8> {
    let prime = F::MODULUS.to_bytes_le();
    [words(&[prime.len() as u32]), prime].concat()
}

fn blake2b(bytes: &[u8]) -> Vec<u8> {
    blake2b_simd::blake2b(bytes).as_bytes().into()
}

/// The bases of size 1, 2, 4, … for the powers factor·τⁱ with i < `count`. A missing power counts as zero.
fn every_basis<A: AffineRepr>(factor: u64, tau: u64, count: u64) -> Vec<u8> {
    let field = |number: u64| A::ScalarField::from(number);
    let mut points = Vec::new();
    for log_size in 0..=count.next_power_of_two().ilog2() {
        let size = 1 << log_size;
        let omega = field(5).pow(A::ScalarField::MODULUS >> log_size.max(1)).pow([if size == 1 { 0 } else { 1 }]);
        for j in 0..size {
            let sum: A::ScalarField = (0..size.min(count)).map(|i| (field(tau) / omega.pow([j])).pow([i])).sum();
            points.push((A::generator() * (sum * field(factor) / field(size))).into_affine());
        }
    }
    montgomery(&points)
}

/// One of snarkjs's curves.
pub trait Snarkjs: Pairing {
    fn hash_to_g2(hash: &[u8]) -> Self::G2Affine;

    /// Big-endian, with the imaginary parts first.
    fn uncompressed<A: AffineRepr>(point: A) -> Vec<u8> {
        let all = coefficients(point);
        all.chunks(all.len() / 2).flat_map(|xy| xy.iter().rev()).flat_map(|v| v.into_bigint().to_bytes_be()).collect()
    }
}

macro_rules! snarkjs {
    ($($library:ident::$curve:ident),*) => {$(
        impl Snarkjs for $library::$curve {
            fn hash_to_g2(hash: &[u8]) -> Self::G2Affine {
                use $library::{Fq, Fq2, G2Affine};
                let key: Vec<u8> = hash[..32].chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
                let random = &mut ChaCha20Rng::from_seed(key.try_into().unwrap());
                let element = |random: &mut ChaCha20Rng| loop {
                    let words = Fq::MODULUS.0.map(|_| u64::from(random.next_u32()) << 32 | u64::from(random.next_u32()));
                    let spare_bits = 64 - Fq::MODULUS_BIT_SIZE % 64;
                    let number = ark_ff::BigInt(words) << spare_bits >> spare_bits;
                    if number < Fq::MODULUS {
                        break Fq::new_unchecked(number);
                    }
                };
                let attempt = |_| G2Affine::get_point_from_x_unchecked(Fq2::new(element(random), element(random)), random.next_u32() % 2 == 1);
                (0..).find_map(attempt).unwrap().mul_by_cofactor()
            }
        }
    )*};
}
snarkjs!(ark_bn254::Bn254, ark_bls12_381::Bls12_381);

/// A snarkjs binary file, section by section.
#[derive(Clone)]
pub struct Sections(&'static str, pub Vec<(u32, Vec<u8>)>);

impl Sections {
    pub fn body(&mut self, id: u32) -> &mut Vec<u8> {
        &mut self.1.iter_mut().find(|section| section.0 == id).unwrap().1
    }

    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut copy = self.clone();
        change(&mut copy);
        copy.bytes()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = [self.0.as_bytes(), &words(&[1, self.1.len() as u32])].concat();
        for (id, body) in &self.1 {
            file.extend([&id.to_le_bytes()[..], &(body.len() as u64).to_le_bytes(), body].concat());
        }
        file
    }

    /// Power 2, with α = 3 and β = 5, all from one contribution.
    pub fn ptau<E: Snarkjs>(tau: u64) -> Self {
        let in_g1 = |secret| montgomery(&powers::<E::G1Affine>(secret, 1, 1));
        let in_g2 = |secret| montgomery(&powers::<E::G2Affine>(secret, 1, 1));
        let g1 = E::uncompressed(E::G1Affine::generator());
        let g2 = E::uncompressed(E::G2Affine::generator());
        let challenge = blake2b(&[blake2b(b""), g1.repeat(7), g2.repeat(4), g1.repeat(8), g2].concat());
        let mut contribution = [in_g1(tau), in_g2(tau), in_g1(3), in_g1(5), in_g2(5)].concat();
        let keys = [tau, 3, 5].map(|secret| (secret, powers::<E::G1Affine>(11, secret, 2)));
        contribution.extend(keys.iter().flat_map(|(_, key)| montgomery(key)));
        for (index, (secret, key)) in (0..).zip(keys) {
            let hash =
                blake2b(&[vec![index], challenge.clone(), E::uncompressed(key[0]), E::uncompressed(key[1])].concat());
            contribution.extend(montgomery(&[E::hash_to_g2(&hash).mul_bigint([secret]).into_affine()]));
        }
        let sections = vec![
            (1, [prime::<E::BaseField>(), words(&[2, 2])].concat()),
            (2, montgomery(&powers::<E::G1Affine>(1, tau, 7))),
            (3, montgomery(&powers::<E::G2Affine>(1, tau, 4))),
            (4, montgomery(&powers::<E::G1Affine>(3, tau, 4))),
            (5, montgomery(&powers::<E::G1Affine>(5, tau, 4))),
            (6, montgomery(&powers::<E::G2Affine>(5, tau, 1))),
            (7, [words(&[1]), contribution, vec![7; 280], words(&[0, 3]), vec![1; 3]].concat()),
        ];
        Self("ptau", sections)
    }

    /// With the Lagrange sections, from the definition of the inverse Fourier transform.
    pub fn prepared_ptau<E: Snarkjs>(tau: u64) -> Self {
        let mut file = Self::ptau::<E>(tau);
        file.1.extend([
            (12, every_basis::<E::G1Affine>(1, tau, 7)),
            (13, every_basis::<E::G2Affine>(1, tau, 4)),
            (14, every_basis::<E::G1Affine>(3, tau, 4)),
            (15, every_basis::<E::G1Affine>(5, tau, 4)),
        ]);
        file
    }

    fn zkey<E: Pairing>(protocol: u32, rest_of_header: Vec<u8>, mut sections: Vec<(u32, Vec<u8>)>) -> Self {
        // The wires, the public inputs and the domain.
        let sizes = words(&[5, 1, 4]);
        sections.push((1, words(&[protocol])));
        sections.push((2, [prime::<E::BaseField>(), prime::<E::ScalarField>(), sizes, rest_of_header].concat()));
        Self("zkey", sections)
    }

    /// α = 5, β = 2, γ = 1, and δ = 3 from one contribution. The headers come last. A's first point is the identity.
    pub fn groth16<E: Snarkjs>() -> Self {
        let g1 = multiples::<E::G1Affine>(5);
        let g2 = multiples::<E::G2Affine>(5);
        let header =
            [montgomery(&[g1[4], g1[1]]), montgomery(&[g2[1], g2[0]]), montgomery(&g1[2..3]), montgomery(&g2[2..3])];
        let transcript = blake2b(&[vec![7; 64], E::uncompressed(g1[0]), E::uncompressed(g1[2])].concat());
        let proof = montgomery(&[E::hash_to_g2(&transcript).mul_bigint([3]).into_affine()]);
        let contribution = [montgomery(&[g1[2], g1[0], g1[2]]), proof, transcript, words(&[0, 0])].concat();
        let sections = vec![
            (4, [words(&[1]), vec![0; 44]].concat()),
            (3, montgomery(&g1[..2])),
            (9, montgomery(&g1[..4])),
            (8, montgomery(&g1[..3])),
            (5, montgomery(&[&[E::G1Affine::zero()], &g1[1..]].concat())),
            (6, montgomery(&g1)),
            (7, montgomery(&g2)),
            (10, [vec![7; 64], words(&[1]), contribution].concat()),
        ];
        Self::zkey::<E>(1, header.concat(), sections)
    }

    /// `Qc` is the identity.
    pub fn plonk<E: Pairing>() -> Self {
        let mut g1 = powers::<E::G1Affine>(1, TAU, 10);
        let g2 = powers::<E::G2Affine>(TAU, 1, 1);
        let lengths =
            [(3, 72), (4, 12), (5, 12), (6, 12), (7, 640), (8, 640), (9, 640), (10, 640), (11, 640), (12, 1920)];
        let mut sections = Vec::from(lengths.map(|(id, length)| (id, vec![0; length])));
        sections.extend([(13, vec![0; 640]), (14, montgomery(&g1))]);
        g1[4] = E::G1Affine::zero();
        Self::zkey::<E>(2, [words(&[1, 3]), vec![0; 64], montgomery(&g1[..8]), montgomery(&g2)].concat(), sections)
    }

    pub fn fflonk<E: Pairing>() -> Self {
        let g1 = powers::<E::G1Affine>(1, TAU, 54);
        let g2 = powers::<E::G2Affine>(TAU, 1, 1);
        let header = [words(&[0, 3]), vec![0; 192], montgomery(&g2), montgomery(&g1[..1])].concat();
        let length = |id| match id {
            3 => 0,
            4..=6 => 12,
            17 => 1024,
            _ => 640,
        };
        let scalars = (3..=15).chain([17]).map(|id| (id, vec![0; length(id)]));
        Self::zkey::<E>(10, header, scalars.chain([(16, montgomery(&g1))]).collect())
    }
}

/// A point of BN254's twist that is outside G2.
pub fn outside_bn254_g2() -> ark_bn254::G2Affine {
    let on_twist = |x: u64| ark_bn254::G2Affine::get_point_from_x_unchecked(ark_bn254::Fq2::from(x), true);
    (1..).filter_map(on_twist).find(|point| !point.is_in_correct_subgroup_assuming_on_curve()).unwrap()
}
