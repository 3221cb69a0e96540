//! Fp12 = Fp2(w) with w⁶ = ξ. Lane k holds the coefficient of w^k, and the last two lanes mean nothing.

use super::{Fp2, Value};
use crate::curve::record::Twist;
use crate::field::circuit::{Builder, Circuit, CrossLane, Place, Products, Sum, Wire};
use crate::field::{Elem, Exponent, Field, MAX_LANES, Mask, Packing, Ring, Small};
use crate::pairing::power::{CyclotomicGroup, Power};
use std::array::from_fn;
use std::iter::successors;
use std::slice;

const DEGREE: usize = 6;
const ODD_POWERS: Mask = 0b10_1010;
/// The most stages in a circuit here.
const REGISTERS: usize = 3;

/// A line at a point of G1, for each of eight steps: its three coefficients, lowest first, then ξ times the last two.
pub(super) type LineValues<P> = [Value<P>; 5];

pub(super) struct Fp12<P: CrossLane> {
    pub fp2: Fp2<P>,
    product: Circuit,
    square: Circuit,
    cyclotomic_square: Circuit,
    /// By the line in each lane.
    line_products: [Circuit; MAX_LANES],
    /// Lane k of entry n is w^(k(pⁿ − 1)).
    frobenius: Vec<Elem<Fp2<P>>>,
}

/// An element that is changed in place, with room for the stages of its circuits.
pub(super) struct Accumulator<'a, P: CrossLane> {
    field: &'a Fp12<P>,
    registers: [Value<P>; REGISTERS],
}

impl<P: CrossLane> Accumulator<'_, P> {
    fn run(&mut self, circuit: &Circuit, operands: &[Value<P>]) {
        self.field.fp2.prime().run(circuit, &mut self.registers, operands);
    }

    pub fn square(&mut self) {
        self.run(&self.field.square, &[]);
    }

    pub fn mul_line(&mut self, lines: &LineValues<P>, lane: usize) {
        self.run(&self.field.line_products[lane], lines);
    }

    pub fn value(&self) -> Value<P> {
        self.registers[0]
    }
}

impl<P: CrossLane> Fp12<P> {
    pub fn new(fp2: Fp2<P>, xi: Small, twist: Twist) -> Self {
        let beta = fp2.non_residue().constant;
        let line_powers = match twist {
            Twist::D => [0, 1, 3],
            Twist::M => [0, 2, 3],
        };
        let exponent = Exponent::new(&((fp2.prime().modulus() - 1u32) / DEGREE));
        let gamma = exponent.raise(&fp2, &fp2.scale(&fp2.one(), xi));
        let gammas =
            (1..DEGREE).fold(fp2.one(), |powers, k| fp2.select(Mask::MAX << k, &fp2.mul(&powers, &gamma), &powers));
        let frobenius = successors(Some(fp2.one()), |last| Some(fp2.mul(&gammas, &fp2.conjugate(last, 1))));
        Self {
            product: product(beta, xi),
            square: square(beta, xi),
            cyclotomic_square: cyclotomic_square(beta, xi),
            line_products: from_fn(|lane| line_product(beta, line_powers, lane)),
            frobenius: frobenius.take(2 * DEGREE).collect(),
            fp2,
        }
    }

    pub fn one(&self) -> Value<P> {
        self.fp2.prime().fp2_lanes(&self.fp2.select(1, &self.fp2.one(), &self.fp2.zero()))
    }

    pub fn accumulator(&self, value: &Value<P>) -> Accumulator<'_, P> {
        Accumulator { field: self, registers: [*value; REGISTERS] }
    }

    /// The power (p⁶ − 1)(p² + 1), which lands in the cyclotomic subgroup.
    pub fn easy_part(&self, a: &Value<P>) -> Value<P> {
        // With n = a·ā in Fp6, ā/a = ā²/n. The product of n's other conjugates takes it to Fp2, where it is inverted.
        let conjugate = self.conjugate(a);
        let norm = self.mul(a, &conjugate);
        let adjoint = self.mul(&self.frobenius(&norm, 2), &self.frobenius(&norm, 4));
        let inverse = self.fp2.prime().fp2_lanes(&self.fp2.invert(self.mul(&norm, &adjoint).parts()));
        let unitary = self.mul(&self.mul(&conjugate, &conjugate), &self.mul(&adjoint, &inverse));
        self.mul(&self.frobenius(&unitary, 2), &unitary)
    }
}

impl<P: CrossLane> CyclotomicGroup for Fp12<P> {
    type Element = Value<P>;

    fn mul(&self, a: &Value<P>, b: &Value<P>) -> Value<P> {
        let mut product = self.accumulator(a);
        product.run(&self.product, slice::from_ref(b));
        product.value()
    }

    fn square_times(&self, a: &mut Value<P>, times: usize) {
        let mut power = self.accumulator(a);
        (0..times).for_each(|_| power.run(&self.cyclotomic_square, &[]));
        *a = power.value();
    }

    fn conjugate(&self, a: &Value<P>) -> Value<P> {
        self.fp2.prime().fp2_lanes(&self.fp2.negate_where(ODD_POWERS, a.parts()))
    }

    fn frobenius(&self, a: &Value<P>, power: usize) -> Value<P> {
        let factors = &self.frobenius[power % self.frobenius.len()];
        self.fp2.prime().fp2_lanes(&self.fp2.mul(&self.fp2.conjugate(a.parts(), power), factors))
    }

    fn raise_to_magnitude(&self, a: &Value<P>, power: &Power) -> Value<P> {
        power.raise_plainly(self, a)
    }
}

fn input() -> [Wire; DEGREE] {
    Wire::lanes_of(Place::Register(0))
}

/// Schoolbook, by operand 0: six products in each lane.
fn product(beta: i32, xi: Small) -> Circuit {
    let mut circuit = Builder::new(beta, MAX_LANES);
    let a = input();
    let b: [Wire; DEGREE] = Wire::lanes_of(Place::Operand(0));
    let xi_b = circuit.sums(b.map(|b| b * xi));
    let term = |k: usize, i: usize| a[i] * if i <= k { b[k - i] } else { xi_b[k + DEGREE - i] };
    circuit.products::<DEGREE>(from_fn(|k| (0..DEGREE).map(|i| term(k, i)).collect()));
    circuit.finish()
}

/// Each product aᵢaⱼ once: at most four in a lane.
fn square(beta: i32, xi: Small) -> Circuit {
    let mut circuit = Builder::new(beta, MAX_LANES);
    let a = input();
    let twice_xi = xi.times(2);
    let [twice @ .., xi_3, xi_4, xi_5, twice_xi_4, twice_xi_5] =
        circuit.sums([a[0] * 2, a[1] * 2, a[2] * 2, a[3] * xi, a[4] * xi, a[5] * xi, a[4] * twice_xi, a[5] * twice_xi]);
    let term = |i: usize, j: usize| match (i == j, i + j < DEGREE) {
        (true, true) => a[i] * a[i],
        (true, false) => a[i] * [xi_3, xi_4, xi_5][j - 3],
        (false, true) => a[j] * twice[i],
        (false, false) => a[i] * [twice_xi_4, twice_xi_5][j - 4],
    };
    let pairs = |k: usize| (0..DEGREE).map(move |i| (i, (k + DEGREE - i) % DEGREE)).filter(|(i, j)| i <= j);
    circuit.products::<DEGREE>(from_fn(|k| pairs(k).map(|(i, j)| term(i, j)).collect()));
    circuit.finish()
}

/// Granger and Scott's three squares in Fp2(w³). Each is (a + bw³)² = (a + b)(a + ξb) − (1 + ξ)ab + 2ab·w³.
fn cyclotomic_square(beta: i32, xi: Small) -> Circuit {
    let mut circuit = Builder::new(beta, MAX_LANES);
    let a = input();
    let sums: [Wire; DEGREE] = circuit.sums(from_fn(|k| if k < 3 { a[k] + a[k + 3] } else { a[k - 3] + a[k] * xi }));
    let products: [Wire; DEGREE] =
        circuit.products(from_fn(|k| if k < 3 { sums[k] * sums[k + 3] } else { a[k - 3] * a[k] }));
    let low = |i: usize| -> Sum { (products[i] - products[i + 3] - products[i + 3] * xi) * 3 };
    circuit.sums([
        low(0) - a[0] * 2,
        products[5] * xi.times(6) + a[1] * 2,
        low(1) - a[2] * 2,
        products[3] * 6 + a[3] * 2,
        low(2) - a[4] * 2,
        products[4] * 6 + a[5] * 2,
    ]);
    circuit.finish()
}

/// By one lane of the [`LineValues`] in the operands, whose coefficients belong to these `powers` of w.
fn line_product(beta: i32, powers: [usize; 3], lane: usize) -> Circuit {
    let mut circuit = Builder::new(beta, MAX_LANES);
    let a = input();
    let term = |k: usize, index: usize| -> Products {
        let operand = if k < powers[index] { index + 2 } else { index };
        a[(k + DEGREE - powers[index]) % DEGREE] * Wire { place: Place::Operand(operand), lane }
    };
    circuit.products::<DEGREE>(from_fn(|k| (0..3).map(|index| term(k, index)).collect()));
    circuit.finish()
}
