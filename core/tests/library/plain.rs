//! Fields and groups by the schoolbook, on big integers and the independent parameters: the tests' reference.

use crate::support::{bytes, facts, list, number};
use num_bigint::BigUint;
use num_traits::Zero;
use pointgate_core::{Curve, Group};
use serde_json::Value;

/// Coefficients over Fp, in the order of the `raw` encoding.
pub type Element = Vec<BigUint>;

pub struct PlainField {
    pub p: BigUint,
    /// From Fp up: each step's degree and non-residue.
    tower: Vec<(usize, Element)>,
}

fn element(value: &Value) -> Element {
    list(value).iter().map(number).collect()
}

/// Square-and-multiply, in any monoid.
fn repeat<T>(identity: T, base: &T, times: &BigUint, join: impl Fn(&T, &T) -> T) -> T {
    (0..times.bits()).rev().fold(identity, |power, bit| {
        let square = join(&power, &power);
        if times.bit(bit) { join(&square, base) } else { square }
    })
}

impl PlainField {
    pub fn degree(&self) -> usize {
        self.tower.iter().map(|(degree, _)| degree).product()
    }

    pub fn order(&self) -> BigUint {
        self.p.pow(self.degree() as u32)
    }

    pub fn constant(&self, value: impl Into<BigUint>) -> Element {
        let mut constant = vec![value.into() % &self.p];
        constant.resize(self.degree(), BigUint::ZERO);
        constant
    }

    pub fn is_zero(&self, a: &[BigUint]) -> bool {
        a.iter().all(Zero::is_zero)
    }

    pub fn add(&self, a: &[BigUint], b: &[BigUint]) -> Element {
        a.iter().zip(b).map(|(a, b)| (a + b) % &self.p).collect()
    }

    pub fn neg(&self, a: &[BigUint]) -> Element {
        a.iter().map(|a| (&self.p - a) % &self.p).collect()
    }

    pub fn sub(&self, a: &[BigUint], b: &[BigUint]) -> Element {
        self.add(a, &self.neg(b))
    }

    pub fn mul(&self, a: &[BigUint], b: &[BigUint]) -> Element {
        let mut product = vec![BigUint::ZERO; a.len()];
        Self::accumulate(&self.tower, a, b, &mut product);
        product.into_iter().map(|coefficient| coefficient % &self.p).collect()
    }

    /// sum += a·b, not reduced mod p.
    fn accumulate(tower: &[(usize, Element)], a: &[BigUint], b: &[BigUint], sum: &mut [BigUint]) {
        if a.iter().all(Zero::is_zero) {
            return;
        }
        let Some(((degree, non_residue), below)) = tower.split_last() else { return sum[0] += &a[0] * &b[0] };
        let size = non_residue.len();
        let mut wrapped = vec![BigUint::ZERO; a.len()];
        for (i, a) in a.chunks(size).enumerate() {
            for (j, b) in b.chunks(size).enumerate() {
                let target = if i + j < *degree { &mut *sum } else { &mut wrapped };
                Self::accumulate(below, a, b, &mut target[(i + j) % degree * size..][..size]);
            }
        }
        for (wrapped, sum) in wrapped.chunks(size).zip(sum.chunks_mut(size)) {
            Self::accumulate(below, non_residue, wrapped, sum);
        }
    }

    pub fn square(&self, a: &[BigUint]) -> Element {
        self.mul(a, a)
    }

    pub fn pow(&self, a: &Element, exponent: &BigUint) -> Element {
        repeat(self.constant(1u32), a, exponent, |a, b| self.mul(a, b))
    }

    /// Zero gives zero.
    pub fn invert(&self, a: &Element) -> Element {
        self.pow(a, &(self.order() - 2u32))
    }

    pub fn is_square(&self, a: &Element) -> bool {
        self.is_zero(a) || self.pow(a, &(self.order() >> 1)) == self.constant(1u32)
    }

    /// Cipolla's algorithm: a root of a is (t + √(t² − a))^((q + 1)/2), for any t that makes t² − a no square.
    pub fn sqrt(&self, a: &Element) -> Element {
        let mut candidates = (0u32..).map(|t| (self.constant(t), self.sub(&self.constant(t * t), a)));
        let (t, non_residue) = candidates.find(|(_, difference)| !self.is_square(difference)).unwrap();
        let above = Self { p: self.p.clone(), tower: [&self.tower[..], &[(2, non_residue)]].concat() };
        let mut root = above.pow(&[t, self.constant(1u32)].concat(), &((self.order() + 1u32) >> 1));
        root.truncate(self.degree());
        assert_eq!(self.square(&root), *a);
        root
    }

    fn width(&self) -> usize {
        self.p.bits().div_ceil(8) as usize
    }

    pub fn read(&self, raw: &[u8]) -> Element {
        raw.chunks(self.width()).map(BigUint::from_bytes_be).collect()
    }

    pub fn write(&self, a: &[BigUint]) -> Vec<u8> {
        let padded = |digits: Vec<u8>| [vec![0; self.width() - digits.len()], digits].concat();
        a.iter().flat_map(|coefficient| padded(coefficient.to_bytes_be())).collect()
    }
}

/// (X/Z, Y/Z), or `None` at infinity.
type Projective = Option<[Element; 3]>;

/// The curve of G1 or G2, or the field of GT under multiplication. Elements are in the `raw` encoding.
pub struct PlainGroup {
    pub field: PlainField,
    /// a and b; `None` in GT. On an Edwards curve, a and d.
    pub equation: Option<[Element; 2]>,
    is_edwards: bool,
    pub generator: Vec<u8>,
    pub r: BigUint,
}

impl PlainGroup {
    pub fn new(curve: Curve, group: Group) -> Self {
        let facts = facts(curve);
        let steps = || {
            let step = |step: &Value| (step["degree"].as_u64().unwrap() as usize, element(&step["non_residue"]));
            list(&facts["tower"]).iter().map(step)
        };
        let is_edwards = facts["edwards"].is_object();
        let (tower, equation) = match group {
            Group::G1 if is_edwards => (Vec::new(), Some(["a", "d"].map(|key| vec![number(&facts["edwards"][key])]))),
            Group::G1 => (Vec::new(), Some(["a", "b"].map(|key| vec![number(&facts[key])]))),
            Group::G2 => (steps().take(1).collect(), Some(["a", "b"].map(|key| element(&facts["twist"][key])))),
            _ => (steps().collect(), None),
        };
        let generator = bytes(&facts[group.name()]["generator"]["raw"]);
        Self {
            field: PlainField { p: number(&facts["p"]), tower },
            equation,
            is_edwards,
            generator,
            r: number(&facts["r"]),
        }
    }

    pub fn identity(&self) -> Vec<u8> {
        match self.equation {
            Some(_) if self.is_edwards => self.point(&self.field.constant(0u32), &self.field.constant(1u32)),
            Some(_) => vec![0; self.generator.len()],
            None => self.field.write(&self.field.constant(1u32)),
        }
    }

    /// x³ + ax + b.
    pub fn y_squared(&self, x: &Element) -> Element {
        let f = &self.field;
        let [a, b] = self.equation.as_ref().unwrap();
        f.add(&f.mul(&f.add(&f.square(x), a), x), b)
    }

    pub fn point(&self, x: &Element, y: &Element) -> Vec<u8> {
        [self.field.write(x), self.field.write(y)].concat()
    }

    pub fn coordinates(&self, point: &[u8]) -> [Element; 2] {
        <[_; 2]>::from(point.split_at(point.len() / 2)).map(|half| self.field.read(half))
    }

    pub fn sum(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        self.combination([(left, &1u32.into()), (right, &1u32.into())])
    }

    pub fn times(&self, element: &[u8], scalar: &BigUint) -> Vec<u8> {
        self.combination([(element, scalar)])
    }

    /// Σ [scalar]element.
    pub fn combination<'a>(&self, terms: impl IntoIterator<Item = (&'a [u8], &'a BigUint)>) -> Vec<u8> {
        let f = &self.field;
        let terms = terms.into_iter();
        if self.equation.is_none() {
            let powers = terms.map(|(element, scalar)| f.pow(&f.read(element), scalar));
            return f.write(&powers.fold(f.constant(1u32), |product, power| f.mul(&product, &power)));
        }
        let multiples = terms.map(|(point, scalar)| {
            let [x, y] = self.coordinates(point);
            let point = (point != self.identity()).then(|| [x, y, f.constant(1u32)]);
            repeat(None, &point, scalar, |left, right| self.add(left, right))
        });
        multiples.fold(None, |sum, multiple| self.add(&sum, &multiple)).map_or(self.identity(), |[x, y, z]| {
            let inverse = f.invert(&z);
            self.point(&f.mul(&x, &inverse), &f.mul(&y, &inverse))
        })
    }

    /// The Edwards law, over a common denominator. That is 0 only near Bandersnatch's points at infinity.
    fn add_edwards(&self, [x1, y1, z1]: [&Element; 3], [x2, y2, z2]: [&Element; 3]) -> Projective {
        let f = &self.field;
        let [a, d] = self.equation.as_ref().unwrap();
        let [xx, yy, z] = [f.mul(x1, x2), f.mul(y1, y2), f.mul(z1, z2)];
        let product = f.mul(d, &f.mul(&xx, &yy));
        let x_denominator = f.add(&f.square(&z), &product);
        let y_denominator = f.sub(&f.square(&z), &product);
        assert!(!f.is_zero(&x_denominator) && !f.is_zero(&y_denominator), "the reference met an exceptional case");
        let x = f.mul(&z, &f.add(&f.mul(x1, y2), &f.mul(y1, x2)));
        let y = f.mul(&z, &f.sub(&yy, &f.mul(a, &xx)));
        Some([f.mul(&x, &y_denominator), f.mul(&y, &x_denominator), f.mul(&x_denominator, &y_denominator)])
    }

    /// Chord and tangent, over a common denominator.
    fn add(&self, left: &Projective, right: &Projective) -> Projective {
        let (Some([x1, y1, z1]), Some([x2, y2, z2])) = (left, right) else { return left.clone().or(right.clone()) };
        if self.is_edwards {
            return self.add_edwards([x1, y1, z1], [x2, y2, z2]);
        }
        let f = &self.field;
        let [a, _] = self.equation.as_ref().unwrap();
        let x1 = f.mul(x1, z2);
        let y1 = f.mul(y1, z2);
        let x2 = f.mul(x2, z1);
        let y2 = f.mul(y2, z1);
        let z = f.mul(z1, z2);
        let (rise, run) = if x1 != x2 {
            (f.sub(&y2, &y1), f.sub(&x2, &x1))
        } else if y1 == f.neg(&y2) {
            return None;
        } else {
            (f.add(&f.mul(&f.constant(3u32), &f.square(&x1)), &f.mul(a, &f.square(&z))), f.mul(&f.add(&y1, &y1), &z))
        };
        let run_squared = f.square(&run);
        let run_cubed = f.mul(&run_squared, &run);
        let x = f.sub(&f.mul(&f.square(&rise), &z), &f.mul(&run_squared, &f.add(&x1, &x2)));
        let y = f.sub(&f.mul(&rise, &f.sub(&f.mul(&x1, &run_squared), &x)), &f.mul(&y1, &run_cubed));
        Some([f.mul(&x, &run), y, f.mul(&run_cubed, &z)])
    }
}
