//! mcl's part in the [composed](crate::composed) batches of BN254, and Groth16 on it. Points are in arkworks'
//! uncompressed form.
#![expect(unsafe_code, reason = "the crate links these calls of mcl, but does not wrap them")]

use crate::composed::{Membership, PeerCurve, PeerPoint};
use crate::inputs::generator;
use mcl_rust::{CurveType, Fp, Fp2, Fr, G1, G2, GT};
use num_bigint::BigUint;
use pointgate_core::Curve;
use pointgate_proofs::snark::example::Example;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::sync::LazyLock;

unsafe extern "C" {
    safe fn mclBn_verifyOrderG2(verifies: i32);
    safe fn mclBn_getUint64NumToPrecompute() -> i32;
    fn mclBnG1_normalizeVec(out: *mut G1, points: *const G1, count: usize);
    fn mclBn_millerLoopVec(out: &mut GT, left: *const G1, right: *const G2, count: usize);
    fn mclBn_precomputeG2(lines: *mut u64, point: &G2);
    fn mclBn_precomputedMillerLoop(out: &mut GT, left: &G1, lines: *const u64);
    fn mclBn_precomputedMillerLoop2mixed(out: &mut GT, first: &G1, right: &G2, second: &G1, lines: *const u64);
}

const SEED: u64 = 0x44e9_92b4_4a69_09f1;

/// The result of a call that writes to its first argument.
fn result<T: Default>(call: impl FnOnce(&mut T)) -> T {
    let mut out = T::default();
    call(&mut out);
    out
}

struct Constants {
    /// What ψ multiplies the conjugates of x and y by.
    psi: [Fp2; 2],
    /// A cube root of unity.
    lambda: Fr,
    /// The seed's non-adjacent form, highest first and without the leading 1.
    digits: Vec<i8>,
}

/// Starts mcl, so every other call comes after a use of it.
static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    assert!(mcl_rust::init(CurveType::SNARK));
    // On BN curves mcl's own test multiplies by r. `is_member` takes a third of that.
    mclBn_verifyOrderG2(0);
    let element = |real, imaginary| Fp2 { d: [Fp::from_int(real), Fp::from_int(imaginary)] };
    let power_of_xi = |divisor: u32| {
        let exponent = BigUint::from_bytes_be(&Curve::Bn254.modulus()) / divisor;
        let step =
            |power: Fp2, bit| &(&power * &power) * &if exponent.bit(bit) { element(9, 1) } else { element(1, 0) };
        (0..exponent.bits()).rev().fold(element(1, 0), step)
    };
    let z = scalar(&SEED.to_le_bytes());
    let lambda = [36, 18, 6, 1].into_iter().fold(Fr::zero(), |sum, term| &(&sum * &z) + &Fr::from_int(term));
    let digit = |bit: u32| ((3 * SEED) >> bit & 1) as i8 - (SEED >> bit & 1) as i8;
    Constants { psi: [3, 2].map(power_of_xi), lambda, digits: (1..(3 * SEED).ilog2()).rev().map(digit).collect() }
});

fn scalar(little_endian: &[u8]) -> Fr {
    result(|scalar: &mut Fr| assert!(scalar.set_little_endian(little_endian)))
}

fn coefficients<const N: usize>(bytes: &[u8]) -> [Fp; N] {
    LazyLock::force(&CONSTANTS);
    std::array::from_fn(|i| {
        let mut number: [u8; 32] = bytes.as_chunks().0[i];
        // arkworks' flags.
        number[31] &= 0x3f;
        result(|coefficient: &mut Fp| assert!(coefficient.deserialize(&number)))
    })
}

fn psi(point: &G2) -> G2 {
    let conjugate = |a: &Fp2| Fp2 { d: [a.d[0].clone(), result(|out| Fp::neg(out, &a.d[1]))] };
    G2 {
        x: &conjugate(&point.x) * &CONSTANTS.psi[0],
        y: &conjugate(&point.y) * &CONSTANTS.psi[1],
        z: conjugate(&point.z),
    }
}

macro_rules! sums {
    () => {
        type Sum = Self;

        fn sum(points: &[Self]) -> Self {
            result(|total: &mut Self| points.iter().for_each(|point| *total += point))
        }

        fn add(total: &mut Self, term: &Self) {
            *total += term;
        }
    };
}

impl PeerPoint for G1 {
    sums!();
    const LEAST_PRIME: Option<usize> = None;

    fn decode(bytes: &[u8]) -> Self {
        let [x, y] = coefficients(bytes);
        Some(Self { x, y, z: Fp::from_int(1) }).filter(Self::is_valid).expect("a point of the curve")
    }

    fn is_member(&self) -> bool {
        true
    }

    fn normalize(sums: &[Self]) -> Vec<Self> {
        let mut points = sums.to_vec();
        // SAFETY: both lists have this length.
        unsafe { mclBnG1_normalizeVec(points.as_mut_ptr(), sums.as_ptr(), sums.len()) };
        points
    }
}

impl PeerPoint for G2 {
    sums!();
    const LEAST_PRIME: Option<usize> = Some(10069);

    fn decode(bytes: &[u8]) -> Self {
        let [x0, x1, y0, y1] = coefficients(bytes);
        let point =
            Self { x: Fp2 { d: [x0, x1] }, y: Fp2 { d: [y0, y1] }, z: Fp2 { d: [Fp::from_int(1), Fp::zero()] } };
        Some(point).filter(Self::is_valid).expect("a point of the curve")
    }

    /// (z + 1)Q + ψ(zQ) + ψ²(zQ) = ψ³(2zQ). mcl's multiplication is right only for members.
    fn is_member(&self) -> bool {
        let double = |point: &Self| result(|out| Self::dbl(out, point));
        let step = |sum: Self, digit: &i8| match digit {
            0 => double(&sum),
            1 => &double(&sum) + self,
            _ => &double(&sum) - self,
        };
        let multiple = CONSTANTS.digits.iter().fold(self.clone(), step);
        let first = psi(&multiple);
        let second = psi(&first);
        &(&multiple + self) + &(&first + &second) == double(&psi(&second))
    }

    /// mcl adds and tests them as they are.
    fn normalize(sums: &[Self]) -> Vec<Self> {
        sums.to_vec()
    }
}

pub struct Mcl;

impl PeerCurve for Mcl {
    type G1 = G1;
    type G2 = G2;
    type Weight = Fr;
    const BYTES: usize = 64;

    /// a + bλ, which mcl splits into halves of 64 bits again.
    fn weight(random: &mut ChaCha8Rng) -> Fr {
        &(&CONSTANTS.lambda * &scalar(&random.random::<[u8; 8]>())) + &scalar(&random.random::<[u8; 8]>())
    }

    fn weighted_sum(points: &[G1], weights: &[Fr]) -> G1 {
        assert_eq!(points.len(), weights.len());
        result(|out| match points {
            [point] => G1::mul(out, point, &weights[0]),
            _ => G1::mul_vec(out, points, weights),
        })
    }

    fn product_is_one(left: &[G1], right: &[G2]) -> bool {
        assert_eq!(left.len(), right.len());
        // SAFETY: both lists have this length.
        let value = result(|out| unsafe { mclBn_millerLoopVec(out, left.as_ptr(), right.as_ptr(), left.len()) });
        result(|out| mcl_rust::final_exp(out, &value)).is_one()
    }
}

/// A prepared key.
pub struct Groth16 {
    /// α, K₀, K₁, ….
    bases: Vec<G1>,
    /// −β, −γ and −δ.
    fixed: [G2; 3],
    /// Of −γ and −δ.
    lines: [Vec<u64>; 2],
    alpha_beta: GT,
    test: Membership,
}

impl Groth16 {
    /// For batches as long as `sample`.
    pub fn new(key: &[u8], sample: &[Example]) -> Self {
        let [beta, gamma, delta] = [64, 192, 320].map(|start| G2::decode(&key[start..]));
        let bases = Vec::from_iter([key].into_iter().chain(key[456..].chunks(64)).map(G1::decode));
        let alpha_beta = result(|out| mcl_rust::pairing(out, &bases[0], &beta));
        let fixed = [beta, gamma, delta].map(|point| result(|out| G2::neg(out, &point)));
        let lines = [&fixed[1], &fixed[2]].map(|point| {
            let mut lines = vec![0; mclBn_getUint64NumToPrecompute() as usize];
            // SAFETY: the buffer has the length that mcl asks for.
            unsafe { mclBn_precomputeG2(lines.as_mut_ptr(), point) };
            lines
        });
        let test = Membership::fastest(&Vec::from_iter(sample.iter().map(|proof| G2::decode(&proof.arkworks[64..]))));
        Self { bases, fixed, lines, alpha_beta, test }
    }

    pub fn accepts(&self, proofs: &[Example]) -> bool {
        let [a, c] =
            [0, 192].map(|start| Vec::from_iter(proofs.iter().map(|proof| G1::decode(&proof.arkworks[start..]))));
        let mut b = Vec::from_iter(proofs.iter().map(|proof| G2::decode(&proof.arkworks[64..])));
        let inputs = |proof: &Example| Vec::from_iter(proof.arkworks_inputs[8..].chunks(32).map(scalar));
        if !self.test.accepts(&b) {
            return false;
        }
        if let [proof] = proofs {
            let public = &self.bases[1] + &Mcl::weighted_sum(&self.bases[2..], &inputs(proof));
            // SAFETY: mcl wrote these lines.
            let value = unsafe {
                &result(|out| mclBn_precomputedMillerLoop2mixed(out, &a[0], &b[0], &public, self.lines[0].as_ptr()))
                    * &result(|out| mclBn_precomputedMillerLoop(out, &c[0], self.lines[1].as_ptr()))
            };
            return result(|out| mcl_rust::final_exp(out, &value)) == self.alpha_beta;
        }
        let mut random = generator();
        let weights = Vec::from_iter(proofs.iter().map(|_| Mcl::weight(&mut random)));
        let mut totals = vec![Fr::zero(); self.bases.len() - 1];
        for (proof, weight) in proofs.iter().zip(&weights) {
            totals[0] += weight;
            totals[1..].iter_mut().zip(inputs(proof)).for_each(|(total, input)| *total += &(&input * weight));
        }
        let mut left =
            Vec::from_iter(a.chunks(1).zip(weights.chunks(1)).map(|(a, weight)| Mcl::weighted_sum(a, weight)));
        let sums = [(&self.bases[..1], &totals[..1]), (&self.bases[1..], &totals), (&c, &weights)];
        left.extend(sums.map(|(points, weights)| Mcl::weighted_sum(points, weights)));
        b.extend_from_slice(&self.fixed);
        Mcl::product_is_one(&PeerPoint::normalize(&left), &b)
    }
}
