//! Square roots in lanes, in Fp and Fp2.

use super::{Exponent, Field, Mask, Packing, Prime, PrimeElem, Ring, Small};
use num_bigint::BigUint;

/// Tables for the roots of a field of degree 1 or 2. Write p − 1 = 2^s · t with t odd.
pub(crate) struct SquareRoots<F: Field> {
    /// (t − 1) / 2.
    exponent: Exponent,
    /// g^(2^i) for i < s, where g has order 2^s.
    torsion: Vec<PrimeElem<F>>,
    /// In Fp2 = Fp(√β): β, c = √(g/β), and g/c.
    quadratic: (Small, PrimeElem<F>, PrimeElem<F>),
}

/// s, t and (t − 1)/2.
fn split_order(p: &BigUint) -> (usize, Exponent, Exponent) {
    let order: BigUint = p - 1u32;
    let two_adicity = order.trailing_zeros().unwrap_or(0) as usize;
    let odd = order >> two_adicity;
    (two_adicity, Exponent::new(&odd), Exponent::new(&(odd >> 1)))
}

impl<F: Field> SquareRoots<F> {
    #[inline(never)]
    pub fn new(field: &F) -> Self {
        let prime = field.prime();
        let (two_adicity, odd, exponent) = split_order(prime.modulus());
        let mut non_square = prime.one();
        while prime.is_residue(&non_square, 1) == 1 {
            non_square = prime.add(&non_square, &prime.one());
        }
        let mut torsion = vec![odd.raise(prime, &non_square); two_adicity];
        for i in 1..two_adicity {
            torsion[i] = prime.square(&torsion[i - 1]);
        }
        Self { exponent, torsion, quadratic: (Small::integer(0), prime.zero(), prime.zero()) }
    }

    /// For Fp2, whose non-residue is `beta`.
    #[inline(never)]
    pub fn quadratic(field: &F, beta: Small) -> Self {
        let mut roots = Self::new(field);
        let prime = field.prime();
        let generator = roots.torsion[0];
        let ratio = prime.mul(&generator, &prime.invert(&prime.scale(&prime.one(), beta)));
        let reciprocal = roots.reciprocal_root(prime, &ratio).0;
        roots.quadratic = (beta, prime.mul(&ratio, &reciprocal), prime.mul(&generator, &reciprocal));
        roots
    }

    /// In prime-field multiplications.
    pub fn cost(&self) -> usize {
        let s = self.torsion.len();
        F::DEGREE * (self.exponent.cost() + s * s.ilog2() as usize)
    }

    /// A root of `a`, and the lanes that have one.
    pub fn sqrt(&self, field: &F, a: &F::Elem) -> (F::Elem, Mask) {
        let prime = field.prime();
        let root = match F::coefficients(a) {
            [real, imaginary] => {
                let norm = self.norm(prime, a);
                let norm_root = prime.mul(&norm, &self.reciprocal_root(prime, &norm).0);
                let parts = self.quadratic_root(prime, real, imaginary, &norm_root);
                field.assemble(|i| parts[i])
            }
            coefficients => field.mul_prime(a, &self.reciprocal_root(prime, &coefficients[0]).0),
        };
        (root, field.equal(&field.square(&root), a))
    }

    /// The norm to the prime field, which is a square exactly when `a` is.
    pub fn norm(&self, prime: &F::Prime, a: &F::Elem) -> PrimeElem<F> {
        match F::coefficients(a) {
            [real, imaginary] => {
                prime.add_scaled(&prime.square(real), &prime.square(imaginary), self.quadratic.0.times(-1))
            }
            coefficients => coefficients[0],
        }
    }

    /// y with a·y² = 1, for a non-zero square. `norm_reciprocal` is the same for its norm.
    pub fn reciprocal_sqrt(&self, field: &F, a: &F::Elem, norm_reciprocal: &PrimeElem<F>) -> F::Elem {
        let prime = field.prime();
        let [real, imaginary] = F::coefficients(a) else { return field.assemble(|_| *norm_reciprocal) };
        let parts = self.quadratic_root(prime, real, imaginary, &prime.mul(&self.norm(prime, a), norm_reciprocal));
        field.mul_prime(&field.conjugate(&field.assemble(|i| parts[i]), 1), norm_reciprocal)
    }

    /// A root of a square in a field of odd degree d, one step above the prime field. `half_above_p` is (p + 1)/2.
    ///
    /// With c = a^((p + p² + … + p^(d−1))/2), the norm of a is a·c², so a·c over the norm's root is a root of a.
    #[inline(never)]
    pub fn odd_degree_root(&self, field: &F, half_above_p: &Exponent, a: &F::Elem) -> F::Elem {
        let power = half_above_p.raise(field, a);
        let mut c = field.one();
        for i in 0..F::DEGREE / 2 {
            c = field.mul(&c, &field.conjugate(&power, 2 * i + 1));
        }
        let scaled = field.mul(a, &c);
        let norm = F::coefficients(&field.mul(&scaled, &c))[0];
        field.mul_prime(&scaled, &self.reciprocal_root(field.prime(), &norm).0)
    }

    /// y with a·y² = 1, except in the returned lanes: there a is zero, or is no square and a·y²·g = 1.
    #[inline(never)]
    pub fn reciprocal_root(&self, prime: &F::Prime, a: &PrimeElem<F>) -> (PrimeElem<F>, Mask) {
        let mut root = self.exponent.raise(prime, a);
        let mut logarithm = vec![0; self.torsion.len()];
        self.logarithm(prime, &prime.mul(a, &prime.square(&root)), &mut logarithm);
        self.twist(prime, &mut root, &logarithm[1..], 0);
        (root, logarithm[0])
    }

    /// Multiplies `value` by g^(e · 2^shift), where `bits` spell e in each lane.
    fn twist(&self, prime: &F::Prime, value: &mut PrimeElem<F>, bits: &[Mask], shift: usize) {
        for (&bit, power) in bits.iter().zip(&self.torsion[shift..]).filter(|(bit, _)| **bit != 0) {
            *value = prime.select(bit, &prime.mul(value, power), value);
        }
    }

    /// The n bits of e with value · h^e = 1, where h is the power of g of order 2^n. Halving the problem takes
    /// n log n steps where Tonelli and Shanks take n².
    fn logarithm(&self, prime: &F::Prime, value: &PrimeElem<F>, bits: &mut [Mask]) {
        if let [bit] = bits {
            *bit = F::ALL & !prime.is_one(value);
            return;
        }
        let shift = self.torsion.len() - bits.len();
        let (low, high) = bits.split_at_mut(bits.len() / 2);
        self.logarithm(prime, &prime.square_times(value, high.len()), low);
        let mut rest = *value;
        self.twist(prime, &mut rest, low, shift);
        self.logarithm(prime, &rest, high);
    }

    /// With δ = (a₀ ± √norm)/2, the root is (√δ, a₁/2√δ) if δ is a square and has √(δ/β) as its second coefficient
    /// otherwise. One reciprocal root of δ serves both cases.
    fn quadratic_root(
        &self,
        prime: &F::Prime,
        real: &PrimeElem<F>,
        imaginary: &PrimeElem<F>,
        norm_root: &PrimeElem<F>,
    ) -> [PrimeElem<F>; 2] {
        let (_, scale, inverse_scale) = &self.quadratic;
        let delta = prime.half(&prime.add(real, norm_root));
        // δ = 0 only where a₁ = 0, and then the other sign gives a₀.
        let delta = prime.select(prime.is_zero(&delta), real, &delta);
        let (reciprocal, non_square) = self.reciprocal_root(prime, &delta);
        let root = prime.mul(&delta, &reciprocal);
        let quotient = prime.half(&prime.mul(imaginary, &reciprocal));
        [
            prime.select(non_square, &prime.mul(&quotient, inverse_scale), &root),
            prime.select(non_square, &prime.mul(&root, scale), &quotient),
        ]
    }
}
