//! Hashing against a transcription of RFC 9380 on big integers.

use crate::plain::{Element, PlainGroup};
use crate::support::{backends, for_each_curve, point_groups, refused_option};
use num_bigint::BigUint;
use pointgate_core::{Arithmetic, Curve, Encoding, Group, Method, Validator};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

const DST: &[u8] = b"POINTGATE-TEST";

/// §5.3.1 and §5.3.3.
fn expand_message_xmd(message: &[u8], dst: &[u8], length: usize) -> Vec<u8> {
    let hash = |parts: &[&[u8]]| Sha256::digest(parts.concat()).to_vec();
    let dst = if dst.len() > 255 { hash(&[b"H2C-OVERSIZE-DST-", dst]) } else { dst.to_vec() };
    let dst_prime = [&dst[..], &[dst.len() as u8]].concat();
    let mut b = vec![hash(&[&[0; 64], message, &[(length / 256) as u8, length as u8, 0], &dst_prime])];
    b.push(hash(&[&b[0], &[1], &dst_prime]));
    for i in 2..=length.div_ceil(32) {
        let mixed: Vec<u8> = b[0].iter().zip(&b[i - 1]).map(|(left, right)| left ^ right).collect();
        b.push(hash(&[&mixed, &[i as u8], &dst_prime]));
    }
    b[1..].concat()[..length].to_vec()
}

/// §4.1.
fn sgn0(x: &Element) -> bool {
    let step = |(sign, zero): (bool, bool), x_i: &BigUint| (sign || zero && x_i.bit(0), zero && *x_i == BigUint::ZERO);
    x.iter().fold((false, true), step).0
}

/// §6.6.1, with its steps that do not depend on u done once.
struct ShallueVanDeWoestijne {
    plain: PlainGroup,
    z: Element,
    minus_half_z: Element,
    tv4: Element,
    tv6: Element,
}

impl ShallueVanDeWoestijne {
    fn new(plain: PlainGroup) -> Self {
        let f = &plain.field;
        let [a, _] = plain.equation.as_ref().unwrap();
        let three = f.constant(3u32);
        let four = f.constant(4u32);
        let slope = |z: &Element| f.add(&f.mul(&three, &f.square(z)), &f.mul(&four, a));
        let minus_half = |z: &Element| f.mul(z, &f.constant(&f.p >> 1));
        // Appendix H.1.
        let h = |z: &Element| f.neg(&f.mul(&slope(z), &f.invert(&f.mul(&four, &plain.y_squared(z)))));
        let suits = |z: &Element| {
            let h = h(z);
            !f.is_zero(&h) && f.is_square(&h) && [z, &minus_half(z)].iter().any(|x| f.is_square(&plain.y_squared(x)))
        };
        let z = (1u32..).flat_map(|counter| [f.constant(counter), f.neg(&f.constant(counter))]).find(suits).unwrap();

        let minus_g = f.neg(&plain.y_squared(&z));
        let tv4 = f.sqrt(&f.mul(&minus_g, &slope(&z)));
        let tv4 = if sgn0(&tv4) { f.neg(&tv4) } else { tv4 };
        let tv6 = f.mul(&f.mul(&four, &minus_g), &f.invert(&slope(&z)));
        Self { minus_half_z: minus_half(&z), z, tv4, tv6, plain }
    }

    /// The point, and which of the three candidates it is.
    fn map_to_curve(&self, u: &Element) -> (Vec<u8>, usize) {
        let plain = &self.plain;
        let f = &self.plain.field;
        let tv1 = f.mul(&f.square(u), &plain.y_squared(&self.z));
        let tv2 = f.add(&f.constant(1u32), &tv1);
        let tv1 = f.sub(&f.constant(1u32), &tv1);
        let tv3 = f.invert(&f.mul(&tv1, &tv2));
        let tv5 = f.mul(&f.mul(u, &tv1), &f.mul(&tv3, &self.tv4));
        let x3 = f.add(&self.z, &f.mul(&self.tv6, &f.square(&f.mul(&f.square(&tv2), &tv3))));
        let candidates = [f.sub(&self.minus_half_z, &tv5), f.add(&self.minus_half_z, &tv5), x3];
        let chosen = candidates.iter().position(|x| f.is_square(&plain.y_squared(x))).unwrap();
        let y = f.sqrt(&plain.y_squared(&candidates[chosen]));
        (plain.point(&candidates[chosen], &if sgn0(u) == sgn0(&y) { y } else { f.neg(&y) }), chosen)
    }

    /// §3 and §5.2, short of `clear_cofactor`. Notes the candidates that were chosen.
    fn hash_to_curve(&self, message: &[u8], dst: &[u8], chosen: &mut BTreeSet<usize>) -> Vec<u8> {
        let f = &self.plain.field;
        let length = (f.p.bits() as usize + 128).div_ceil(8);
        let bytes = expand_message_xmd(message, dst, 2 * f.degree() * length);
        let coefficients: Element = bytes.chunks(length).map(|bytes| BigUint::from_bytes_be(bytes) % &f.p).collect();
        let [(q0, first), (q1, second)] =
            <[_; 2]>::from(coefficients.split_at(f.degree())).map(|u| self.map_to_curve(&u.to_vec()));
        chosen.extend([first, second]);
        self.plain.sum(&q0, &q1)
    }
}

/// Returns how many of the map's three cases the inputs reached.
fn assert_follows_the_rfc(curve: Curve, group: Group, inputs: &[(Vec<u8>, Vec<u8>)]) -> usize {
    let reference = ShallueVanDeWoestijne::new(PlainGroup::new(curve, group));
    let mut chosen = BTreeSet::new();
    let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw);
    for (message, dst) in inputs {
        let cleared =
            raw.clear_cofactor(&[reference.hash_to_curve(message, dst, &mut chosen)]).unwrap().points.unwrap();
        for &backend in backends() {
            let hashed = raw.backend(backend).hash_to_group(message, dst).unwrap();
            assert_eq!(Some(&hashed[..]), cleared.get(0), "{group} on {backend}, {message:?}");
        }
    }
    chosen.len()
}

#[test]
fn bn254_follows_the_rfc() {
    let lengths = [(0, 1), (3, 43), (55, 255), (64, 256), (1000, 700), (1, 16), (2, 16), (4, 16), (5, 16), (6, 16)];
    let inputs = lengths.map(|(message, dst)| (vec![b'm'; message], vec![b'd'; dst]));
    assert_eq!([Group::G1, Group::G2].map(|group| assert_follows_the_rfc(Curve::Bn254, group, &inputs)), [3; 2]);
}

/// The transcription shares our reading of the RFC, and this value does not: gnark-crypto gives it.
#[test]
fn bn254_gives_the_published_hash_of_the_empty_message() {
    let dst = b"QUUX-V01-CS02-with-BN254G1_XMD:SHA-256_SVDW_RO_";
    let point = Arithmetic::new(Curve::Bn254, Group::G1).hash_to_group(b"", dst).unwrap();
    assert_eq!(hex::encode(&point[..32]), "0a976ab906170db1f9638d376514dbf8c42aef256a54bbd48521f20749e59e86");
    assert_eq!(hex::encode(&point[32..]), "02925ead66b9e68bfc309b014398640ab55f6619ab59bc1fab2210ad4c4d53d5");
}

fn follows_the_rfc(curve: Curve) {
    let inputs: Vec<_> = (0..12).map(|byte| (vec![byte], DST.to_vec())).collect();
    assert_eq!(assert_follows_the_rfc(curve, Group::G1, &inputs), 3);
    point_groups(curve).skip(1).for_each(|g2| _ = assert_follows_the_rfc(curve, g2, &inputs[..1]));
}
for_each_curve!(follows_the_rfc: bw10_480 bw10_511 bw10_512 bw14_351 bw14_382 bw13_310 bls12_446 bn446);

fn hashes_are_distinct_and_of_order_r(curve: Curve) {
    for group in point_groups(curve) {
        let hash = |byte| Arithmetic::new(curve, group).hash_to_group(&[byte], DST).unwrap();
        let points = Vec::from_iter((0..16).map(hash).collect::<BTreeSet<_>>());
        let report =
            Validator::new(curve, group).method(Method::Order).reject_identity(true).validate(&points).unwrap();
        assert_eq!((report.count, report.invalid), (16, Vec::new()), "{group}");
    }
}
for_each_curve!(hashes_are_distinct_and_of_order_r: bn254 bw10_480 bw10_511 bw10_512 bw14_351 bw14_382
    bw13_310 bls12_446 bn446);

#[test]
fn what_is_not_offered_is_an_error() {
    let hash = |curve, group, dst| refused_option(Arithmetic::new(curve, group).hash_to_group(b"", dst));
    assert_eq!(hash(Curve::Bls12_377, Group::G1, DST), "curve");
    assert_eq!(hash(Curve::Bn254, Group::Gt, DST), "group");
    assert_eq!(hash(Curve::Bn254, Group::G1, b""), "dst");
}
