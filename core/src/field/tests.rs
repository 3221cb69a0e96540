//! Every back end against plain big integers, on the values where carries go wrong.

use super::circuit::{Builder, CrossLane, MAX_PRODUCT_WEIGHT, MAX_SUM_WEIGHT, OnCrossLane, Place, Wire};
use super::{Accelerated, SquareRoots, integer};
use super::{Cost, Extension, Field, InstructionSet, LazyReduction, MAX_LANES, Prime, Product, Ring, Small};
use crate::backend::{Cpu, OnPrime};
use crate::{Backend, Curve};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::array::from_fn;

/// Values whose words, limbs or Montgomery forms are nearly all zeros or all ones, then random ones.
fn edge_values(p: &BigUint, randoms: usize) -> Vec<BigUint> {
    let one = BigUint::from(1u32);
    let bits = p.bits() as usize;
    let mut plain: Vec<BigUint> = [0u32, 1, 2].map(BigUint::from).into();
    plain.extend([p - 1u32, p - 2u32, p >> 1, (p >> 1) + 1u32]);
    for edge in [52, 64, 104, 128, (bits - 1) / 52 * 52, (bits - 1) / 64 * 64, bits - 1] {
        plain.extend([(&one << edge) - 1u32, &one << edge, p - (&one << edge)]);
    }
    let radices = [0, bits.div_ceil(64) * 64, (bits + 4).div_ceil(52) * 52, (bits + 56).div_ceil(52) * 52];
    let inverses = radices.map(|radix| (&one << radix).modinv(p).unwrap());
    let mut values: Vec<BigUint> =
        inverses.iter().flat_map(|inverse| plain.iter().map(move |v| v * inverse % p)).collect();
    // Signed limbs of 48 bits at their largest: all alike, alternating, and just past the point where they carry.
    let lower_limbs = (bits - 1) / 48;
    let top = p >> (48 * lower_limbs + 1) << (48 * lower_limbs);
    for limbs in [[(1u64 << 47) - 1; 2], [1 << 47; 2], [(1 << 47) + 1, 1 << 47], [(1 << 47) + 1, (1 << 47) - 2]] {
        let lower: BigUint = (0..lower_limbs).map(|i| BigUint::from(limbs[i % 2]) << (48 * i)).sum();
        values.extend([(&top + &lower) % p, p - &lower, lower]);
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    values.extend((0..randoms).map(|_| BigUint::new((0..24).map(|_| random.next_u32()).collect()) % p));
    values
}

fn load<P: Prime>(field: &P, values: &[BigUint]) -> P::Elem {
    field.import(&from_fn(|lane| integer(&values[lane % values.len()])))
}

fn unload<P: Prime>(field: &P, elem: &P::Elem) -> Vec<BigUint> {
    field.export(elem)[..P::LANES].iter().map(|integer| (*integer).into()).collect()
}

/// Each operation's result on a and b, and its definition.
type Results<'a> = Vec<(&'static str, Vec<BigUint>, &'a dyn Fn(&BigInt, &BigInt) -> BigInt)>;

fn compare(p: &BigUint, [left, right]: [&[BigUint]; 2], results: Results<'_>) {
    for (name, found, definition) in results {
        for (lane, found) in found.iter().enumerate() {
            let [a, b] = [left, right].map(|side| BigInt::from(side[lane % side.len()].clone()));
            assert_eq!(
                *found,
                definition(&a, &b).mod_floor(&p.clone().into()).into_parts().1,
                "{name} of {a:x} and {b:x} mod {p:x}"
            );
        }
    }
}

fn binary<P: Prime>(f: &P, left: &[BigUint], right: &[BigUint]) {
    let a = &load(f, left);
    let b = &load(f, right);
    let n = Small::integer;
    let ab = &f.mul_wide(a, b);
    let aa = &f.square_wide(a);
    let bb = &f.square_wide(b);
    let out = |elem: P::Elem| unload(f, &elem);
    let minus = |a, b| Product { factors: [a, b], subtracted: true };
    // In the extension by u² = −1. Equal parts make the sums of Karatsuba's method their largest.
    let [both, swapped, all_a, all_b] = &[[*a, *b], [*b, *a], [*a; 2], [*b; 2]];
    let lone = f.complex_dot(&[Product::of(both, all_b)]);
    let largest = f.complex_dot(&[Product::of(all_a, all_b); 2]);
    let difference =
        f.complex_dot(&[Product::of(both, both), Product { subtracted: true, ..Product::of(both, swapped) }]);
    let results: Results<'_> = vec![
        ("complex_dot, real", out(lone[0]), &|a, b| (a - b) * b),
        ("complex_dot, imaginary", out(lone[1]), &|a, b| (a + b) * b),
        ("complex_dot at its largest, real", out(largest[0]), &|_, _| BigInt::ZERO),
        ("complex_dot at its largest, imaginary", out(largest[1]), &|a, b| 4 * a * b),
        ("complex_dot of a difference, real", out(difference[0]), &|a, b| a * a - b * b),
        ("complex_dot of a difference, imaginary", out(difference[1]), &|a, b| -(a - b).pow(2)),
        ("complex_square, real", out(f.complex_square(a, b, 0)), &|a, b| a * a - b * b),
        ("complex_square, imaginary", out(f.complex_square(a, b, 1)), &|a, b| 2 * a * b),
        ("add", out(f.add(a, b)), &|a, b| a + b),
        ("sub", out(f.sub(a, b)), &|a, b| a - b),
        ("mul", out(f.mul(a, b)), &|a, b| a * b),
        ("add_scaled", out(f.add_scaled(a, b, n(-17))), &|a, b| a - 17 * b),
        ("add_scaled, in one step", out(f.add_scaled(a, b, n(30))), &|a, b| a + 30 * b),
        ("add_scaled, in several", out(f.add_scaled(a, b, n(-611))), &|a, b| a - 611 * b),
        ("a long wide sum", out(f.reduce(&(0..23).fold(*aa, |sum, _| f.add_wide(&sum, ab)))), &|a, b| {
            a * a + 23 * a * b
        }),
        ("five wide terms", out(f.reduce(&f.add_scaled_wide(ab, ab, n(4)))), &|a, b| 5 * a * b),
        ("scale", out(f.scale(&f.add(a, b), n(12))), &|a, b| 12 * (a + b)),
        ("square of a difference", out(f.square(&f.sub(a, b))), &|a, b| (a - b).pow(2)),
        ("square_times", out(f.square_times(&f.neg(a), 3)), &|a, _| a.pow(8)),
        ("half", out(f.double(&f.half(&f.mul(a, b)))), &|a, b| a * b),
        ("sub_both", out(f.sub_both(a, b, &f.neg(a))), &|a, b| 2 * a - b),
        ("sub_both, twice", out(f.sub_both(a, b, b)), &|a, b| a - 2 * b),
        ("sub_from_signed", out(f.sub_from_signed(0, a, b)), &|a, b| a - b),
        ("sub_from_signed, negated", out(f.sub_from_signed(P::ALL, a, b)), &|a, b| -a - b),
        ("mixed_terms", out(f.reduce(&f.mixed_terms([a, b], [b, a], [ab, ab]))), &|a, b| a * a + b * b),
        ("mixed_terms, square", out(f.reduce(&f.mixed_terms([a, b], [a, b], [aa, bb]))), &|a, b| 2 * a * b),
        ("squares_difference", out(f.reduce(&f.squares_difference(a, b))), &|a, b| a * a - b * b),
        ("twice_product", out(f.reduce(&f.twice_product(a, b))), &|a, b| 2 * a * b),
        ("cross", out(f.cross(a, b, b, b)), &|a, b| (a - b) * b),
        ("dot", out(f.dot(&[Product::of(a, a), minus(a, b), minus(b, a), Product::of(b, b)])), &|a, b| (a - b).pow(2)),
        ("dot, at its largest", out(f.dot(&[Product::of(a, b); 4])), &|a, b| 4 * a * b),
        ("add_wide", out(f.reduce(&f.add_wide(&f.add_wide(aa, ab), bb))), &|a, b| a * a + a * b + b * b),
        ("sub_wide", out(f.reduce(&f.sub_wide(&f.sub_wide(ab, aa), bb))), &|a, b| a * b - a * a - b * b),
        ("add_scaled_wide", out(f.reduce(&f.add_scaled_wide(aa, &f.sub_wide(ab, bb), n(9)))), &|a, b| {
            a * a + 9 * (a - b) * b
        }),
    ];
    compare(f.modulus(), [left, right], results);
    for lane in 0..P::LANES {
        let [x, y] = [left, right].map(|side| &side[lane % side.len()]);
        assert_eq!(f.equal(a, b) >> lane & 1 == 1, x == y);
        assert_eq!(f.is_zero(&f.add(a, b)) >> lane & 1 == 1, (x + y) % f.modulus() == BigUint::ZERO);
        assert_eq!(f.is_zero(&f.cross(a, b, b, a)) >> lane & 1, 1);
    }
}

fn unary<P: Prime>(f: &P, roots: &SquareRoots<P>, values: &[BigUint]) {
    let p = f.modulus();
    let a = load(f, values);
    let (root, has_root) = roots.sqrt(f, &a);
    let inverses = unload(f, &f.invert(&a));
    let roots = unload(f, &root);
    let residues = f.is_residue(&a, P::ALL);
    for lane in 0..P::LANES {
        let value = &values[lane % values.len()];
        assert_eq!(inverses[lane], value.modinv(p).unwrap_or_default(), "1/{value:x} mod {p:x}");
        let is_residue = value.modpow(&(p >> 1), p) == 1u32.into();
        assert_eq!(residues >> lane & 1 == 1, is_residue, "the symbol of {value:x} mod {p:x}");
        assert_eq!(has_root >> lane & 1 == 1, is_residue || *value == BigUint::ZERO);
        assert!(!is_residue || roots[lane].pow(2) % p == *value);
    }
    let mut cells = [P::BLANK; MAX_LANES];
    f.scatter(&a, P::ALL, &mut cells, |cells, lane| &mut cells[MAX_LANES - 1 - lane]);
    assert_eq!(unload(f, &f.gather(|lane| &cells[MAX_LANES - 1 - lane])), unload(f, &a));
}

/// With one in `stride` of the pairs of edge values.
struct Compare {
    stride: usize,
}

impl OnPrime for Compare {
    type Output = ();
    const TESTS_THE_KERNELS: bool = true;

    fn run<P: Prime>(self, f: P) {
        let values = edge_values(f.modulus(), 32);
        let roots = SquareRoots::new(&f);
        values.chunks(P::LANES).step_by(self.stride.div_ceil(8)).for_each(|block| unary(&f, &roots, block));
        let pairs = values.chunks(P::LANES).flat_map(|left| (0..values.len()).map(move |start| (left, start)));
        pairs.step_by(self.stride).for_each(|(left, start)| binary(&f, left, &values[start..]));
        // Where the modulus folds, these products come to just above p, and to just above 2^256.
        let minus = |value: u64| [f.modulus() - value];
        [1, 1 << 52].into_iter().for_each(|small| binary(&f, &minus(1), &minus(small)));
        let mut all = [load(&f, &values[1..]), f.zero(), load(&f, &values[40..])];
        let expected = all.each_ref().map(|elem| unload(&f, &f.invert(elem)));
        f.invert_all(&mut all);
        assert_eq!(all.each_ref().map(|elem| unload(&f, elem)), expected);
    }
}

/// One prime for each compiled shape and each way of filling it.
const CURVES: [Curve; 14] = {
    use Curve::*;
    [
        Bls12_381, Bls12_377, Bn254, Bls12_446, Bw10_512, Bw14_351, Kss18_676, Bls24_315, Bw19_286, Bls48_575, P256,
        P384, P521, Secp256k1,
    ]
};

fn matches_big_integers(backend: Backend, stride: usize) {
    let cpu = Cpu::new(backend).unwrap();
    let lanes = if matches!(backend, Backend::Ifma | Backend::Avx512) { MAX_LANES } else { 1 };
    let curves = CURVES.iter().filter(|curve| Curve::ALL.contains(curve));
    for p in full_four_word_primes().into_iter().chain(curves.map(|curve| curve.record().p())) {
        assert_eq!(cpu.on_modulus(&p, Make), lanes);
        cpu.on_modulus(&p, Compare { stride });
    }
}

/// BLS12-381's scalar field, 2^255 − 19, and the largest prime that five limbs hold.
fn full_four_word_primes() -> [BigUint; 3] {
    let one = BigUint::from(1u32);
    [Curve::Bls12_381.record().r(), (&one << 255) - 19u32, (&one << 256) - 189u32]
}

/// Only makes the field, and counts its lanes.
struct Make;

impl OnPrime for Make {
    type Output = usize;
    const TESTS_THE_KERNELS: bool = true;

    fn run<P: Prime>(self, _: P) -> usize {
        P::LANES
    }
}

#[test]
fn a_modulus_outside_the_bounds_of_a_shape_is_refused() {
    fn is_refused<const N: usize, const L: usize>(instructions: InstructionSet, p: &BigUint) -> bool {
        std::panic::catch_unwind(|| instructions.on_field::<N, L, _>(p, Make)).is_err()
    }
    let all_ones = |bits: usize| (BigUint::from(1u32) << bits) - 1u32;
    for &backend in Backend::ALL {
        let Some(instructions) = InstructionSet::detect(backend) else { continue };
        let has_limbs = !matches!(backend, Backend::Portable | Backend::Adx | Backend::Avx2);
        assert!(!is_refused::<4, 5>(instructions, &all_ones(256)));
        assert!(is_refused::<4, 5>(instructions, &all_ones(257)));
        assert!(is_refused::<4, 5>(instructions, &(all_ones(256) - 1u32)));
        assert!(!is_refused::<5, 6>(instructions, &all_ones(308)));
        assert_eq!(is_refused::<5, 6>(instructions, &all_ones(309)), has_limbs);
        assert_eq!(is_refused::<5, 7>(instructions, &all_ones(260)), has_limbs);
    }
}

#[test]
fn portable_matches_big_integers() {
    matches_big_integers(Backend::Portable, 13);
}

#[test]
#[cfg_attr(not(host_adx), ignore = "needs a CPU with ADX")]
fn adx_matches_big_integers() {
    matches_big_integers(Backend::Adx, 7);
}

#[test]
#[cfg_attr(not(host_avx2), ignore = "needs a CPU with AVX2")]
fn avx2_matches_big_integers() {
    let cpu = Cpu::new(Backend::Avx2).unwrap();
    let one = BigUint::from(1u32);
    // Primes at both ends of the sizes that have lanes.
    let extremes = [(&one << 251) + 65u32, (&one << 347) + 441u32, (&one << 381) - 313u32];
    let curves = [Curve::Bn254, Curve::Bls12_381, Curve::Bls12_377, Curve::Secp256k1, Curve::P256];
    let curves = curves.map(|curve| curve.record().p());
    for p in full_four_word_primes().iter().chain(&extremes).chain(&curves) {
        assert_eq!(cpu.on_modulus(p, Make), 4);
        cpu.on_modulus(p, Compare { stride: 7 });
    }
}

#[test]
#[cfg_attr(not(host_avx2), ignore = "needs a CPU with AVX2")]
fn avx2_leaves_a_modulus_outside_its_bounds_to_one_lane() {
    let cpu = Cpu::new(Backend::Avx2).unwrap();
    for bits in [251, 347, 382] {
        assert_eq!(cpu.on_modulus(&((BigUint::from(1u32) << bits) - 1u32), Make), 1);
    }
}

#[test]
#[cfg_attr(not(host_ifma), ignore = "needs a CPU with AVX-512 IFMA")]
fn real_avx512_matches_big_integers() {
    assert!(Backend::Auto.resolve() == Ok(Backend::Ifma), "the kernels would run on the model");
    matches_big_integers(Backend::Avx512, 5);
    matches_big_integers(Backend::Ifma, 5);
}

#[test]
#[cfg(all(x86_kernels, not(host_ifma)))]
fn modelled_avx512_matches_big_integers() {
    matches_big_integers(Backend::Avx512, 17);
}

#[test]
#[cfg(all(x86_kernels, not(host_ifma)))]
fn modelled_ifma_matches_big_integers() {
    matches_big_integers(Backend::Ifma, 11);
}

/// Fp[u]/(u² + 1), whose routines must be the fused ones.
struct CompareComplex {
    xi: Small,
}

impl OnPrime for CompareComplex {
    type Output = ();

    fn run<P: Prime>(self, prime: P) {
        let p = prime.modulus().clone();
        let values = edge_values(prime.modulus(), 32);
        let f = Extension::<P, 2>::new(prime, Small::integer(-1));
        let xi = self.xi;
        assert!(f.is_fused());
        let reduced = |parts: [BigInt; 2]| parts.map(|part| part.mod_floor(&p.clone().into()).into_parts().1);
        let plus = |a: &[BigInt; 2], sign: i32, b: &[BigInt; 2]| [&a[0] + sign * &b[0], &a[1] + sign * &b[1]];
        let times = |a: &[BigInt; 2], b: &[BigInt; 2]| [&a[0] * &b[0] - &a[1] * &b[1], &a[0] * &b[1] + &a[1] * &b[0]];
        let twist = &[xi.constant.into(), xi.linear.into()];
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for round in 0..4000 {
            // Half of the rounds keep to the values whose Montgomery forms are nearest to 0 and to p.
            let choices = if round % 2 == 0 { &values[28..35] } else { &values };
            let [x, y] = &from_fn(|_| from_fn(|_| choices[random.next_u32() as usize % choices.len()].clone().into()));
            let xx = &times(x, x);
            let xy = &times(x, y);
            let a = &f.constant(x);
            let b = &f.constant(y);
            let aa = &f.square_wide(a);
            let ab = &f.mul_wide(a, b);
            let results = [
                ("add", f.add(a, b), plus(x, 1, y)),
                ("sub", f.sub(a, b), plus(x, -1, y)),
                ("scale", f.scale(a, xi), times(x, twist)),
                ("mul", f.reduce(ab), xy.clone()),
                ("square", f.reduce(aa), xx.clone()),
                ("add_wide", f.reduce(&f.add_wide(aa, ab)), plus(xx, 1, xy)),
                ("sub_wide", f.reduce(&f.sub_wide(aa, ab)), plus(xx, -1, xy)),
                ("add_wide near pR", f.reduce(&f.add_wide(&f.sub_wide(aa, ab), aa)), plus(xx, -1, &plus(xy, -1, xx))),
                ("add_scaled_wide", f.reduce(&f.add_scaled_wide(aa, ab, xi)), plus(xx, 1, &times(xy, twist))),
            ];
            for (name, found, expected) in results {
                let expected = reduced(expected);
                assert_eq!(found.map(|part| unload(f.base(), &part).remove(0)), expected, "{name} of {x:x?}, {y:x?}");
                // Unloading would hide a zero left as p.
                assert_eq!(found.map(|part| f.base().is_zero(&part) == 1), expected.map(|part| part == BigUint::ZERO));
            }
        }
    }
}

#[test]
#[cfg_attr(not(host_adx), ignore = "needs a CPU with ADX")]
fn fused_routines_match_big_integers() {
    let cpu = Cpu::new(Backend::Adx).unwrap();
    for curve in [Curve::Bn254, Curve::Bls12_381, Curve::Bls12_446] {
        for constant in [1, 9] {
            cpu.on_prime(curve.record(), CompareComplex { xi: Small { constant, linear: 1 } });
        }
    }
}

/// At BW14-351's prime, and at the largest modulus that the routines take.
#[test]
#[cfg_attr(not(host_adx), ignore = "needs a CPU with ADX")]
fn septic_routines_match_big_integers() {
    let field = |p: &BigUint| InstructionSet::detect(Backend::Adx).unwrap().word_field::<6>(p);
    let limit = BigUint::from(1u32) << 378;
    assert!(field(&(&limit + 1u32)).septic::<7>().is_none());
    for p in [Curve::Bw14_351.record().p(), &limit - 1u32] {
        let (prime, values) = (field(&p), edge_values(&p, 32));
        let routines = prime.septic::<7>().unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(3);
        for round in 0..1000 {
            // Half of the rounds keep to the values whose Montgomery forms are nearest to 0 and to p.
            let choices = if round % 2 == 0 { &values[28..33] } else { &values };
            let [x, y]: [[_; 7]; 2] = from_fn(|_| from_fn(|_| &choices[random.next_u32() as usize % choices.len()]));
            let [a, b] = [x, y].map(|values| values.map(|value| load(&prime, std::slice::from_ref(value))));
            for (found, y) in [(routines.mul_wide(&a, &b), y), (routines.square_wide(&a), x)] {
                for (k, wide) in found.iter().enumerate() {
                    let term = |i: usize| x[i] * y[(k + 7 - i) % 7] * (1 + u32::from(i > k));
                    assert_eq!(unload(&prime, &prime.reduce(wide)), [(0..7).map(term).sum::<BigUint>() % &p]);
                    assert!(BigUint::from(ark_ff::BigInt(wide.0[1])) < p, "a double-width value is below pR");
                }
            }
        }
    }
}

/// Circuits with u² = `beta`, as heavy as a builder allows.
struct CompareCircuits {
    beta: i32,
}

impl OnCrossLane for CompareCircuits {
    type Output = ();

    fn run<P: CrossLane>(self, f: P) {
        let terms = (MAX_PRODUCT_WEIGHT / (1 + self.beta.unsigned_abs())) as usize;
        let linear = 7;
        let constant = MAX_SUM_WEIGHT as i32 - linear * self.beta.abs();
        // Even lanes push the real part of a sum one way, and odd lanes the other.
        let factor = |lane: usize| Small { constant, linear: -linear }.times(1 - 2 * (lane % 2) as i32);
        let other = |lane: usize, term: usize| (lane + term) % MAX_LANES;
        let mut builder = Builder::new(self.beta, MAX_LANES);
        let a: [Wire; MAX_LANES] = Wire::lanes_of(Place::Register(0));
        let b: [Wire; MAX_LANES] = Wire::lanes_of(Place::Operand(0));
        builder.products::<MAX_LANES>(from_fn(|lane| (0..terms).map(|term| a[lane] * b[other(lane, term)]).collect()));
        let sums: [Wire; MAX_LANES] = builder.sums(from_fn(|lane| a[other(lane, 1)] * factor(lane)));
        builder.products(sums.map(|sum| sum * sum));
        let circuit = builder.finish();

        let p = &BigInt::from(f.modulus().clone());
        let times = |a: &[BigInt; 2], b: &[BigInt; 2]| {
            [&a[0] * &b[0] + self.beta * &a[1] * &b[1], &a[0] * &b[1] + &a[1] * &b[0]]
        };
        let values = edge_values(f.modulus(), 32);
        let mut random = ChaCha8Rng::seed_from_u64(3);
        for round in 0..200 {
            // In half of the rounds all lanes are alike, so that the terms of a sum do not average out.
            let lanes = if round % 2 == 0 { 1 } else { MAX_LANES };
            let mut draw = || (0..lanes).map(|_| values[random.next_u32() as usize % values.len()].clone()).collect();
            let [x, y]: [[Vec<BigUint>; 2]; 2] = from_fn(|_| from_fn(|_| draw()));
            let at =
                |parts: &[Vec<BigUint>; 2], lane: usize| parts.each_ref().map(|part| part[lane % lanes].clone().into());
            let [left, right] = [&x, &y].map(|parts| f.fp2_lanes(&parts.each_ref().map(|part| load(&f, part))));
            let mut registers = vec![left; circuit.registers()];
            f.run(&circuit, &mut registers, &[right]);
            let found: Vec<_> = registers.iter().map(|value| value.parts().map(|part| unload(&f, &part))).collect();
            for lane in 0..MAX_LANES {
                let dot = from_fn(|part| {
                    (0..terms).map(|term| times(&at(&x, lane), &at(&y, other(lane, term)))[part].clone()).sum()
                });
                let sum = times(&at(&x, other(lane, 1)), &[factor(lane).constant.into(), factor(lane).linear.into()]);
                for (found, expected) in found.iter().zip([times(&sum, &sum), dot, sum]) {
                    let expected = expected.map(|part| part.mod_floor(p).into_parts().1);
                    assert_eq!(found.each_ref().map(|part| part[lane].clone()), expected, "{x:x?}, {y:x?}");
                }
            }
        }
    }
}

#[test]
#[cfg_attr(not(x86_kernels), ignore = "needs x86-64")]
fn circuits_match_big_integers() {
    let cpu = Cpu::new(Backend::Ifma).unwrap();
    for (curve, beta) in [(Curve::Bn254, -1), (Curve::Bls12_381, -1), (Curve::Bls12_377, -5), (Curve::Bls12_446, -1)] {
        cpu.on_cross_lane(curve.record(), CompareCircuits { beta }).unwrap();
    }
}

struct QuadraticRoots(i32);

impl OnPrime for QuadraticRoots {
    type Output = ();

    fn run<P: Prime>(self, prime: P) {
        let p = BigInt::from(prime.modulus().clone());
        let beta = Small::integer(self.0);
        let f = Extension::<P, 2>::new(prime, beta);
        let roots = SquareRoots::quadratic(&f, beta);
        for (real, imaginary) in (-6..6).flat_map(|real| (0..4).map(move |imaginary| (real, imaginary))) {
            let norm = BigInt::from(real * real - self.0 * imaginary * imaginary);
            let is_square = norm.modpow(&(&p >> 1), &p) <= 1.into();
            let a = f.constant(&[real.into(), imaginary.into()]);
            assert_eq!(roots.sqrt(&f, &a).1 != 0, is_square, "{real} + {imaginary}u");
        }
    }
}

#[test]
fn an_element_of_fp2_has_a_root_exactly_when_its_norm_has() {
    for (curve, beta) in [(Curve::Bls12_381, -1), (Curve::Bls12_377, -5)] {
        Cpu::scalar().on_prime(curve.record(), QuadraticRoots(beta));
    }
}
