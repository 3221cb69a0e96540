//! Linear combinations against the schoolbook, inside and outside the subgroup.

use crate::plain::PlainGroup;
use crate::support::{backends, for_each_curve, noted, point_groups, random_bytes, refused_operand, refused_option};
use num_bigint::BigUint;
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Group, Multiplication};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A few points, which long lists repeat so that the reference stays cheap and the buckets meet every exception.
struct Pool {
    plain: PlainGroup,
    arithmetic: Arithmetic,
    points: Vec<Vec<u8>>,
}

impl Pool {
    /// The generator and its negative come first.
    fn new(curve: Curve, group: Group) -> Self {
        let notes = ["generator", "minus the generator", "identity", "random valid"];
        let mut points: Vec<_> = notes.map(|note| noted(curve, group, note).remove(0)).into();
        if curve.cofactor(group).unwrap() != [1] {
            let plain = PlainGroup::new(curve, group);
            let outsider = noted(curve, group, "valid + order").remove(0);
            points.extend([plain.times(&outsider, &plain.r), outsider]);
        }
        let arithmetic = Arithmetic::new(curve, group).encoding(Encoding::Raw);
        Self { plain: PlainGroup::new(curve, group), arithmetic, points }
    }

    #[track_caller]
    fn assert_sum(&self, scalars: &[Vec<u8>]) {
        let mut totals = vec![BigUint::ZERO; self.points.len()];
        for (index, scalar) in scalars.iter().enumerate() {
            totals[index % self.points.len()] += BigUint::from_bytes_be(scalar);
        }
        let summands = || self.points.iter().map(Vec::as_slice).zip(&totals);
        let expected = self.plain.combination(summands());
        // The point (0, 0) has the identity's bytes, but adding it changes the generator.
        let shifted = self.plain.combination(summands().chain([(&self.points[0][..], &BigUint::from(1u32))]));
        let is_unwritable = expected == self.plain.identity() && shifted != self.points[0];
        let terms: Vec<_> = self.points.iter().cycle().zip(scalars).collect();
        for &backend in backends().iter().chain(&[Backend::Auto]) {
            let arithmetic = self.arithmetic.backend(backend);
            let sum = arithmetic.linear_combination(&terms);
            if is_unwritable {
                assert_eq!(refused_option(sum), "encoding");
            } else {
                assert_eq!(sum.unwrap(), expected, "{} terms, {arithmetic:?}", terms.len());
            }
        }
    }
}

fn random_scalars(count: usize, length: impl Fn(usize) -> usize) -> Vec<Vec<u8>> {
    let mut random = ChaCha8Rng::seed_from_u64(count as u64);
    (0..count).map(|index| random_bytes(&mut random, length(index))).collect()
}

fn agrees_with_the_schoolbook(curve: Curve) {
    point_groups(curve).for_each(|group| Pool::new(curve, group).assert_sum(&random_scalars(25, |_| 6)));
}
for_each_curve!(agrees_with_the_schoolbook);

fn takes_any_count_and_any_scalars(curve: Curve) {
    let pool = Pool::new(curve, Group::G1);
    for count in [0, 1, 2, 3, 9, 70, 600] {
        pool.assert_sum(&random_scalars(count, |_| 32));
    }
    // Empty scalars, and some longer than the curve's order.
    pool.assert_sum(&random_scalars(40, |index| 3 * index));
    // Equal scalars overflow one bucket, and these bytes reach the largest digits.
    for byte in [0, 1, 0x7f, 0x80, 0xaa, 0xff] {
        [2, 7, 500].into_iter().for_each(|count| pool.assert_sum(&vec![vec![byte; 3]; count]));
    }
    pool.assert_sum(&vec![curve.order(); 6]);
}
for_each_curve!(takes_any_count_and_any_scalars: bls12_381 bls12_377 bn254 bw14_382 p_521);

#[test]
fn long_lists_are_summed_in_parts() {
    const COUNT: usize = (1 << 17) + 3;
    let pool = Pool::new(Curve::Bn254, Group::G1);
    let scalars = random_scalars(COUNT, |_| 2);
    pool.assert_sum(&scalars);
    let mut terms: Vec<_> = scalars.iter().map(|scalar| (&pool.points[0][..], scalar)).collect();
    (terms[COUNT - 2].0, terms[COUNT - 1].0) = (&[1; 64], &[]);
    assert_eq!(refused_operand(pool.arithmetic.linear_combination(&terms)), (COUNT - 2, "not_on_curve"));
}

#[test]
fn results_come_in_the_encoding_of_the_operands() {
    for group in [Group::G1, Group::G2] {
        for encoding in Curve::Bls12_381.encodings(group) {
            let arithmetic = Arithmetic::new(Curve::Bls12_381, group).encoding(encoding);
            let generator = arithmetic.generator().unwrap();
            let mut beyond = Curve::Bls12_381.order();
            let identity = arithmetic.linear_combination(&[(&generator, &beyond)]).unwrap();
            *beyond.last_mut().unwrap() += 1;
            assert_eq!(arithmetic.linear_combination(&[(&generator, &beyond), (&identity, &beyond)]), Ok(generator));
        }
    }
}

#[test]
fn gt_is_refused() {
    assert_eq!(refused_option(Arithmetic::new(Curve::Bn254, Group::Gt).linear_combination(&[([0], [1])])), "group");
}

/// On bw14-382 (0, 0) is a point of order 2, and `raw` writes the identity that way.
#[test]
fn a_result_that_the_encoding_cannot_write_is_an_error() {
    let curve = Curve::Bw14_382;
    let plain = PlainGroup::new(curve, Group::G1);
    // (x, y) + (0, 0) = (a/x, −ay/x²).
    let field = &plain.field;
    let [x, y] = plain.coordinates(&plain.generator);
    let new_x = field.mul(&plain.equation.as_ref().unwrap()[0], &field.invert(&x));
    let shifted = plain.point(&new_x, &field.neg(&field.mul(&new_x, &field.mul(&y, &field.invert(&x)))));

    let arithmetic = Arithmetic::new(curve, Group::G1).encoding(Encoding::Raw);
    let r = curve.order();
    assert_eq!(refused_option(arithmetic.linear_combination(&[(&shifted, &r)])), "encoding");
    let unchecked = arithmetic.multiplication(Multiplication::DoubleAndAdd).multiply_unchecked(&shifted, &r);
    assert_eq!(refused_option(unchecked), "encoding");

    // The first chunk's sum is (0, 0), which must not pass through the encoding.
    let identity = plain.identity();
    let mut terms = vec![(&identity, &[][..]); 140_000];
    terms[0] = (&shifted, &r);
    terms[139_999] = (&plain.generator, &[1]);
    assert_eq!(arithmetic.linear_combination(&terms).unwrap(), shifted);
}
