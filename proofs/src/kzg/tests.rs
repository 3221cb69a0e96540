//! The arithmetic against its definitions, and the combination against its error bound.
//!
//! The setup's τ is known here, so every point is given by its logarithm and any error can be planted exactly.

use super::claim::{Claim, Statement};
use super::commitments::CommitmentClaims;
use super::equation::Batch;
use super::{BlobValues, CELL_BYTES, CellValues, ENCODING, Fr, G1, G2, Setup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use num_bigint::BigUint;
use pointgate_core::typed::{Bls12_381, Claims, Options, Point, Product, SumClaims, Verification, Weights};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::LazyLock;

const TAU: Fr = ark_ff::MontFp!("31415926535897932384626433832795028841971693993751");

static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let g1 = points((0..64).map(|exponent| TAU.pow([exponent])));
    let g1: Vec<_> = g1.iter().map(|point| point.encode(ENCODING).unwrap()).collect();
    let mut g2 = vec![Vec::new(); 65];
    for exponent in [1, 64] {
        g2[exponent] = (G2::generator() * TAU.pow([exponent as u64])).encode(ENCODING).unwrap();
    }
    Setup::new(&g1, &g2).unwrap().with_lagrange(&lagrange_points(Fr::ONE)).unwrap()
});

/// Lᵢ(τ)·G in the order of a file, times a factor.
fn lagrange_points(factor: Fr) -> Vec<Vec<u8>> {
    let logs = Radix2EvaluationDomain::<Fr>::new(4096).unwrap().evaluate_all_lagrange_coefficients(TAU);
    let points = points(logs.into_iter().map(|log| log * factor));
    points.iter().map(|point| point.encode(ENCODING).unwrap()).collect()
}

/// ω₈₁₉₂^rev₁₃(i), by the specification's words.
static DOMAIN: LazyLock<Vec<Fr>> = LazyLock::new(|| {
    let omega = Fr::from(7).pow(((modulus() - 1u8) / 8192u32).to_u64_digits());
    (0..8192).map(|position| omega.pow([reversed(position) as u64])).collect()
});

fn modulus() -> BigUint {
    Fr::MODULUS.into()
}

fn reversed(position: usize) -> usize {
    usize::from((position as u16).reverse_bits() >> 3)
}

fn cell_root(cell: usize) -> Fr {
    DOMAIN[64 * cell].pow([64])
}

fn scalars(seed: u64, count: usize) -> Vec<Fr> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut bytes = [0; 40];
    let draw = |_| {
        random.fill_bytes(&mut bytes);
        Fr::from_le_bytes_mod_order(&bytes)
    };
    (0..count).map(draw).collect()
}

fn verification() -> Verification {
    Verification::new(Options::new()).unwrap()
}

fn points(logs: impl IntoIterator<Item = Fr>) -> Vec<G1> {
    verification().msm_each(&logs.into_iter().map(|log| vec![(log, G1::generator())]).collect::<Vec<_>>())
}

fn horner(coefficients: &[Fr], at: Fr) -> Fr {
    coefficients.iter().rev().fold(Fr::ZERO, |value, coefficient| value * at + coefficient)
}

struct Polynomial {
    coefficients: Vec<Fr>,
    extension: Vec<u8>,
}

impl Polynomial {
    fn random(seed: u64) -> Self {
        let coefficients = scalars(seed, 4096);
        let values = Radix2EvaluationDomain::<Fr>::new(8192).unwrap().fft(&coefficients);
        assert_eq!(values[reversed(5000)], horner(&coefficients, DOMAIN[5000]));
        let extension = (0..8192).flat_map(|position| values[reversed(position)].into_bigint().to_bytes_be()).collect();
        Self { coefficients, extension }
    }

    fn at(&self, z: Fr) -> Fr {
        horner(&self.coefficients, z)
    }

    fn blob(&self) -> BlobValues<'_> {
        BlobValues::new(&self.extension[..self.extension.len() / 2]).unwrap()
    }

    /// The equation that divides by Xⁿ − c, off by `error`.
    fn equation(&self, n: usize, c: Fr, error: Fr) -> Equation {
        let remainder_at_tau = horner(&self.coefficients.chunks(n).map(|it| horner(it, TAU)).collect::<Vec<_>>(), c);
        let right_side = self.at(TAU) - remainder_at_tau;
        Equation { n, c, right_side, proof: (right_side + error) / (TAU.pow([n as u64]) - c) }
    }

    fn claim<'a>(&self, statement: Statement<'a>, equations: Vec<Equation>) -> (Claim<'a>, Vec<Equation>) {
        let proofs = points(equations.iter().map(|equation| equation.proof));
        (Claim { commitment: G1::generator() * self.at(TAU), statement, proofs }, equations)
    }

    fn opening(&self, z: Fr, error: Fr) -> (Claim<'_>, Vec<Equation>) {
        self.claim(Statement::Opening { z, y: self.at(z) }, vec![self.equation(1, z, error)])
    }

    fn cell(&self, index: usize, error: Fr) -> (Claim<'_>, Vec<Equation>) {
        let values = CellValues::new(&self.extension[index * CELL_BYTES..][..CELL_BYTES]).unwrap();
        self.claim(Statement::Cell { index, values }, vec![self.equation(64, cell_root(index), error)])
    }

    fn extension(&self, error: impl Fn(usize) -> Fr) -> (Claim<'_>, Vec<Equation>) {
        let equations = (0..128).map(|cell| self.equation(64, cell_root(cell), error(cell))).collect();
        self.claim(Statement::Extension(self.blob()), equations)
    }
}

/// proof·τⁿ = right_side + c·proof, in logarithms.
struct Equation {
    n: usize,
    c: Fr,
    right_side: Fr,
    proof: Fr,
}

fn combined<'a>(batch: &'a Batch<'_>, items: &[usize], weights: Vec<Fr>) -> Product<'a, Bls12_381> {
    let mut product = Product::new();
    batch.combine(items, &mut Weights::fixed(weights), &mut product);
    product
}

#[test]
fn a_blob_evaluates_as_its_polynomial_inside_and_outside_the_domain() {
    let polynomial = Polynomial::random(2);
    for z in [Fr::ZERO, Fr::ONE, -Fr::ONE, DOMAIN[77], DOMAIN[4095], DOMAIN[4096], TAU] {
        assert_eq!(super::domain::DOMAIN.evaluate(&verification(), polynomial.blob(), z), polynomial.at(z), "{z}");
    }
}

#[test]
fn each_sum_is_the_naive_one_for_the_weights_drawn() {
    let polynomials = [3, 4, 5].map(Polynomial::random);
    let errors = scalars(6, 256);
    let (claims, equations): (Vec<_>, Vec<_>) = [
        polynomials[0].extension(|cell| errors[cell]),
        polynomials[1].opening(errors[0], errors[1]),
        polynomials[1].extension(|cell| errors[128 + cell]),
        polynomials[2].cell(127, errors[2]),
        polynomials[2].cell(9, errors[3]),
        polynomials[0].opening(DOMAIN[3], errors[4]),
        polynomials[2].extension(|_| Fr::ZERO),
    ]
    .into_iter()
    .unzip();
    let claims_of_item = [0..2, 2..3, 3..4, 4..5, 5..7];
    let mut claims = claims.into_iter();
    let items = claims_of_item.iter().map(|range| claims.by_ref().take(range.len()).collect()).collect();
    let verification = verification();
    let batch = Batch::new(&verification, &SETUP, items);

    let subsets: [(&[usize], Fr); 5] = [
        (&[0, 1, 2, 3, 4], errors[5]),
        (&[1, 3], cell_root(17)),
        (&[1], Fr::ZERO),
        (&[2, 3], Fr::ZERO),
        (&[4], errors[6]),
    ];
    for (subset, t) in subsets {
        let cell_weight = |c: Fr| (0..128).fold(Fr::ZERO, |sum, k| sum * t + c.pow([k]));
        let mut drawn = Vec::new();
        let mut t_is_drawn = false;
        // The logarithms of the sums that are paired with H, τH and τ⁶⁴H.
        let mut naive = [(0, Fr::ZERO), (1, Fr::ZERO), (64, Fr::ZERO)];
        for (claim, weight) in subset.iter().flat_map(|&item| claims_of_item[item].clone()).zip(scalars(7, 7)) {
            let is_extension = equations[claim].len() > 1;
            drawn.push(weight);
            if is_extension && !std::mem::replace(&mut t_is_drawn, true) {
                drawn.push(t);
            }
            for equation in &equations[claim] {
                let weight = if is_extension { weight * cell_weight(equation.c) } else { weight };
                naive[0].1 -= weight * (equation.right_side + equation.c * equation.proof);
                naive[if equation.n == 1 { 1 } else { 2 }].1 += weight * equation.proof;
            }
        }
        let mut terms = combined(&batch, subset, drawn).terms();
        for (exponent, log) in naive {
            let q = G2::generator() * TAU.pow([exponent]);
            let sum = verification.msm(terms.extract_if(.., |term| term.2 == q).map(|(scalar, p, _)| (scalar, p)));
            assert_eq!(sum, G1::generator() * log, "τ^{exponent} of {subset:?}");
        }
        assert!(terms.is_empty());
    }
}

#[test]
fn every_proof_of_an_extension_and_every_claim_of_an_item_gates_the_verdict() {
    let polynomial = Polynomial::random(8);
    let (honest, _) = polynomial.extension(|_| Fr::ZERO);
    let forged = |cell: usize| {
        let mut proofs = honest.proofs.clone();
        proofs[cell] = proofs[cell] + G1::generator();
        Claim { proofs, ..honest }
    };
    let mut items: Vec<_> = (0..128).map(|cell| vec![forged(cell)]).collect();
    for planted in 0..4 {
        let error = |claim| Fr::from(claim == planted);
        items.push(vec![
            polynomial.opening(TAU.double(), error(0)).0,
            if planted == 1 { forged(0) } else { honest.clone() },
            polynomial.cell(100, error(2)).0,
        ]);
    }
    let verification = verification();
    let false_items = verification.false_items(&Batch::new(&verification, &SETUP, items)).unwrap();
    assert_eq!(false_items, Vec::from_iter(0..131));
}

/// The best that a forger can do is to choose the 127 values of t that let the blob pass.
#[test]
fn the_weakest_forged_extension_passes_for_as_many_weights_as_the_degree_allows() {
    let chosen: Vec<_> = (2..129).map(Fr::from).collect();
    let error = |cell| cell_root(cell) * chosen.iter().map(|t| cell_root(cell) - t).product::<Fr>();
    let polynomial = Polynomial::random(9);
    let verification = verification();
    let batch = Batch::new(&verification, &SETUP, vec![vec![polynomial.extension(error).0]]);
    let passes = |&t: &Fr| verification.is_one(&combined(&batch, &[0], vec![TAU, t]));
    assert_eq!((0..150).map(Fr::from).filter(passes).collect::<Vec<_>>(), chosen);
    assert_eq!(batch.weight_degree() as usize, chosen.len() + 1);
}

/// With every weight from a set of four, the bound for one equation is a quarter, and these forgeries meet it.
#[test]
fn the_weakest_forged_openings_and_cells_pass_for_one_weight_in_each_set() {
    let polynomial = Polynomial::random(11);
    let errors = [Fr::ONE, -Fr::ONE, Fr::ZERO];
    let openings = errors.map(|error| polynomial.opening(Fr::from(5), error).0);
    let cells = errors.map(|error| polynomial.cell(70, error).0);
    let verification = verification();
    for claims in [openings, cells] {
        let batch = Batch::new(&verification, &SETUP, claims.map(|claim| vec![claim]).to_vec());
        let passing = |items: &[usize]| {
            let draws = (0..4).flat_map(|first| (0..4).map(move |second| [first, second]));
            let passes = |draw: &[u64; 2]| verification.is_one(&combined(&batch, items, draw.map(Fr::from).to_vec()));
            draws.filter(passes).collect::<Vec<_>>()
        };
        assert_eq!(passing(&[0, 2]), [[0, 0], [0, 1], [0, 2], [0, 3]]);
        assert_eq!(passing(&[0, 1]), [[0, 0], [1, 1], [2, 2], [3, 3]]);
    }
}

#[test]
fn false_items_escape_the_search_no_more_often_than_the_bound() {
    const TRIALS: usize = 48;
    // The bound at 2 bits is 12 escapes. This is six deviations more; a missing weight gives 48.
    const MOST_ESCAPES: usize = 30;
    let polynomial = Polynomial::random(10);
    let errors = [Fr::ONE, -Fr::ONE, Fr::ZERO];
    let openings = errors.map(|error| polynomial.opening(Fr::from(5), error).0);
    let cells = errors.map(|error| polynomial.cell(70, error).0);
    let extensions = errors.map(|error| polynomial.extension(|cell| if cell == 3 { error } else { Fr::ZERO }).0);
    // One false item beside a true one; two whose errors cancel; and one whose own two errors cancel.
    let layouts: [&[&[usize]]; 3] = [&[&[0], &[2]], &[&[0], &[1]], &[&[0, 1]]];
    for (name, claims) in [("openings", &openings), ("cells", &cells), ("extensions", &extensions)] {
        for layout in layouts {
            let escapes = |_: &usize| {
                let items = layout.iter().map(|item| item.iter().map(|&it| claims[it].clone()).collect()).collect();
                let verification = Verification::new(Options::new().soundness_bits(2)).unwrap();
                !verification.false_items(&Batch::new(&verification, &SETUP, items)).unwrap().contains(&0)
            };
            let escaped = (0..TRIALS).filter(escapes).count();
            assert!(escaped <= MOST_ESCAPES, "{name} in {layout:?}: {escaped} escapes");
        }
    }
}

/// Each blob with a commitment that is off by its error.
fn commitments<'a>(verification: &'a Verification, blobs: &[(&'a Polynomial, Fr)]) -> CommitmentClaims<'a> {
    let commitments = points(blobs.iter().map(|(polynomial, error)| polynomial.at(TAU) + error));
    let items = blobs.iter().map(|(polynomial, _)| polynomial.blob()).zip(commitments).collect();
    CommitmentClaims { verification, lagrange: SETUP.lagrange().unwrap(), items }
}

#[test]
fn the_sum_of_commitments_is_the_naive_one_for_the_weights_drawn() {
    let polynomials = [12, 13, 14].map(Polynomial::random);
    let (errors, weights) = (scalars(15, 3), scalars(16, 3));
    let verification = verification();
    let claims = commitments(&verification, &Vec::from_iter(polynomials.iter().zip(errors.clone())));
    for items in [&[0, 1, 2][..], &[0, 2], &[1]] {
        let naive: Fr = items.iter().zip(&weights).map(|(&item, weight)| -errors[item] * weight).sum();
        let terms = claims.combine(items, &mut Weights::fixed(weights.clone()));
        assert_eq!(verification.msm(terms), G1::generator() * naive, "{items:?}");
    }
}

#[test]
fn false_commitments_escape_no_more_often_than_the_bound() {
    const TRIALS: usize = 24;
    // The first check at 2 bits has weights of 4, so 1.5 escapes are expected. More than this have a chance below 10⁻⁵.
    const MOST_ESCAPES: usize = 8;
    let polynomial = Polynomial::random(17);
    for neighbour in [Fr::ZERO, -Fr::ONE] {
        let blobs = [(&polynomial, Fr::ONE), (&polynomial, neighbour)];
        let escapes = |_: &usize| {
            let verification = Verification::new(Options::new().soundness_bits(2).identify(false)).unwrap();
            verification.false_sums(&commitments(&verification, &blobs)).unwrap().is_empty()
        };
        let escaped = (0..TRIALS).filter(escapes).count();
        assert!(escaped <= MOST_ESCAPES, "beside an error of {neighbour}: {escaped} escapes");
    }
}

#[test]
fn only_the_lagrange_basis_of_the_same_secret_is_taken() {
    let doubled = lagrange_points(Fr::from(2));
    let mut swapped = lagrange_points(Fr::ONE);
    swapped.swap(4094, 4095);
    let with_first = |point: Vec<u8>| [&[point], &doubled[1..]].concat();
    for (points, cause) in [
        (doubled.clone(), "not of one secret"),
        (swapped, "not of one secret"),
        (doubled[1..].to_vec(), "4095 Lagrange points"),
        (with_first(G1::identity().encode(ENCODING).unwrap()), "point 0 is the identity"),
        (with_first(vec![0; 48]), "point 0 is unusable: bad_flags"),
    ] {
        let message = super::lagrange::Lagrange::new(&points, &SETUP).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Twice the basis adds up to 2G. Taking G from one point mends the sum, and breaks that point's equation alone.
#[test]
fn the_first_and_the_last_equation_of_a_basis_count() {
    let doubled = lagrange_points(Fr::from(2));
    for place in [1, 4095] {
        let mut points = doubled.clone();
        points[place] = (G1::decode(ENCODING, &points[place]).unwrap() - G1::generator()).encode(ENCODING).unwrap();
        let message = super::lagrange::Lagrange::new(&points, &SETUP).err().unwrap().to_string();
        assert!(message.contains("not of one secret"), "{message}");
    }
}
