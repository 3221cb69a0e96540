use super::cpus;
use crate::backend::{OnPrime, OnTower};
use crate::batch::Randomness;
use crate::curve::chain::{self, Step, steps};
use crate::curve::record::{Family, hexadecimal};
use crate::curve::{Affine, Cyclotomic, Digits, HalfField, InSeed, Law, Weierstrass, constant, evaluate};
use crate::field::{Exponent, Field, Packing, Prime, Ring};
use crate::pairing::final_power::easy_part;
use crate::pairing::power::Power;
use crate::{Curve, Group};
use num_bigint::BigInt;
use num_integer::Integer;

#[test]
fn hard_parts_are_the_documented_multiples() {
    for &curve in Curve::ALL.iter().filter(|curve| curve.record().pairing.is_some()) {
        let record = curve.record();
        let p = BigInt::from(record.p());
        let r = BigInt::from(record.r());
        let order: BigInt = match record.degree(Group::Gt).unwrap() {
            10 => (p.pow(5) + 1) / (&p + 1),
            14 => (p.pow(7) + 1) / (&p + 1),
            k => p.pow(k as u32 / 3) - p.pow(k as u32 / 6) + 1,
        };
        let s: InSeed = match (record.family, curve) {
            (Family::Bls12, _) => |_| constant(3),
            (Family::Bn, _) => |z| 12 * z.pow(3) + 6 * z.pow(2) + 2 * z,
            (Family::Kss18, _) => |z| 3 * (z / 7).pow(2),
            (_, Curve::Bw10_480) => |z| -4 * z.pow(2),
            (_, Curve::Bw10_511) => |z| 3 * z.pow(6) + 3 * z.pow(5) - 3 * z - 3,
            (_, Curve::Bw10_512) => |z| -4 * z.pow(4),
            (_, Curve::Bw14_351) => |z| 3 * z.pow(10) - 3 * z.pow(8) - 3 * z.pow(7) + 3 * z.pow(5) + 3 * z.pow(4),
            _ => |z| -4 * z.pow(8),
        };
        let s = evaluate(s, &record.seed());
        let mut exponents = vec![BigInt::from(1)];
        for step in steps(record.pairing.as_ref().unwrap().formula.hard_part) {
            exponents.push(match step {
                Step::Power(base, chain::Exponent::Seed) => &exponents[base] * record.seed(),
                Step::Power(base, chain::Exponent::Integer(n)) => &exponents[base] * n,
                Step::Frobenius(base, power) => &exponents[base] * p.pow(power as u32),
                Step::Product(left, right) => &exponents[left] + &exponents[right],
            });
        }
        assert!(order.is_multiple_of(&r) && !s.is_multiple_of(&r), "{curve}");
        assert_eq!(exponents.pop().unwrap().mod_floor(&order), (s * &order / r).mod_floor(&order), "{curve}");
    }
}

struct DegenerateSquares;

impl OnTower for DegenerateSquares {
    type Output = ();

    fn run<H: HalfField>(self, twist: H::Twist) {
        /// A cyclotomic element of bn254-nogami with g₂ = 0 and g₃ ≠ 0, found with PARI/GP.
        const NO_G2: [&str; 12] = [
            "d1031df03c6b0e0ca766bc6ed5a95a620e1b73115aead1599f83a0bbebff75",
            "b0e8e3c5c995128542e036becc647271defeaeba3b584aaa952714f14f2746f",
            "1",
            "0",
            "12dd605e470e1b9185b634a230ac3ed6f88feb5355b010e303ab15fd13573781",
            "31cbb3d9477ea143d1d3fbf340a5e71d555f9f21bf4dced4701361173daafaa",
            "0",
            "0",
            "100394c23338d2d91584c9dd93c8b4b2f73749d65b7040ae3978cb843c033355",
            "27019ff7f062de178719e9368599ae57a0be42160a70116bab15399d16215b6",
            "19e6456b134e6614515b990a3fe90b7982dc0d1dca56494841ca85b1f8684fe0",
            "361700793ea19cb86bbc44368e88adb52e988e69b9938ea881abd9d2300f77",
        ];
        if const { H::DEGREE != 6 } {
            unreachable!("the embedding degree is 12");
        } else {
            let record = Curve::Bn254Nogami.record();
            let group = Cyclotomic::<H>::new(twist, record.pairing.as_ref().unwrap().xi);
            let f = &group.field;
            let order = evaluate(|p| p.pow(4) - p.pow(2) + 1, &record.p().into());
            let plain = |base: &_, power: &BigInt| Exponent::new(power.mod_floor(&order).magnitude()).raise(f, base);
            let degenerate = f.constant(&NO_G2.map(hexadecimal));
            assert_eq!(group.contains(&degenerate), H::ALL);
            // Meets the degenerate case at the seed's digit 2^55.
            let root = plain(&degenerate, &BigInt::from(1u64 << 55).modinv(&order).unwrap());
            let ordinary = easy_part(&group, &f.constant(&[3, 1, 4, 1, 5, 9, 2, 6].map(BigInt::from)));
            let mixed = f.select(0b0101, &root, &f.select(0b1_0010, &f.one(), &ordinary));

            let elements = [ordinary, f.one(), degenerate, mixed];
            let restored = group.decompress(&elements.each_ref().map(|element| group.compress(element)));
            for (element, restored) in elements.iter().zip(&restored) {
                assert_eq!(f.equal(element, restored), H::ALL);
            }
            let others = [1i128, -1, 3, -49, (1 << 70) - (1 << 55) - 1, 0x44e9_92b4_4a69_09f1].map(BigInt::from);
            for exponent in others.iter().chain([&record.seed()]) {
                for base in [&mixed, &f.one()] {
                    let power = Power::new(exponent, true).raise(&group, base);
                    assert_eq!(f.equal(&power, &plain(base, exponent)), H::ALL, "{exponent}");
                }
            }
        }
    }
}

#[test]
fn compressed_squaring_agrees_with_plain_powers_in_its_degenerate_cases() {
    let record = Curve::Bn254Nogami.record();
    assert!(Power::new(&record.seed(), true).cost < Power::new(&record.seed(), false).cost, "compression is in use");
    cpus().into_iter().for_each(|cpu| cpu.on_tower(record, record.pairing.as_ref().unwrap(), DegenerateSquares));
}

struct NetMultiples(Curve);

impl OnPrime for NetMultiples {
    type Output = ();

    fn run<P: Prime>(self, prime: P) {
        let record = self.0.record();
        let mut randomness = Randomness::seeded(1);
        let (x, y) = record.g1.generator.split_at(2 * record.coefficient_bytes());
        let point = Affine { x: prime.constant(&[hexadecimal(x)]), y: prime.constant(&[hexadecimal(y)]) };
        let curve = Weierstrass::base(prime, record);
        let r = BigInt::from(record.r());
        let random = BigInt::from(randomness.signed(128)).pow(5).mod_floor(&r);
        for n in [1, 2, 3, 4, 7, -5].map(BigInt::from).into_iter().chain([&r - 2, &r - 1, random]) {
            let digits = Digits::new(&n);
            let (net, at_infinity) = curve.to_affine(&curve.times_by_net(&point, &digits));
            let plain = curve.to_affine(&curve.times(&curve.lift(&point), &digits)).0;
            let f = &curve.field;
            assert_eq!(f.equal(&net.x, &plain.x) & f.equal(&net.y, &plain.y) & !at_infinity, P::ALL, "{n}");
        }
    }
}

#[test]
fn net_multiples_agree_with_double_and_add_on_p384() {
    cpus().into_iter().for_each(|cpu| cpu.on_prime(Curve::P384.record(), NetMultiples(Curve::P384)));
}

#[test]
fn net_multiples_agree_with_double_and_add_on_p521() {
    cpus().into_iter().for_each(|cpu| cpu.on_prime(Curve::P521.record(), NetMultiples(Curve::P521)));
}
