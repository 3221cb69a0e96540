//! Splits a scalar k into short k_i with Σ k_i·Ψ^i = k on the subgroup (Gallant, Lambert and Vanstone; Galbraith and
//! Scott).
//!
//! There Ψ is a primitive m-th root of unity, so scalars live in Z\[x\]/Φ_m, and the membership relation c is a short
//! element that acts as zero. The remainder of k by c, with the quotient rounded, is as short as c: no lattice
//! reduction and no further data are needed.

use crate::Group;
use crate::curve::{Record, evaluate_all};
use num_bigint::BigInt;
use num_integer::Integer;

/// Coefficients, lowest first.
type Coefficients = Vec<BigInt>;

/// The quotient and remainder by a monic divisor.
fn divide(mut dividend: Coefficients, divisor: &[BigInt]) -> (Coefficients, Coefficients) {
    let degree = divisor.len() - 1;
    dividend.resize(dividend.len().max(degree), BigInt::ZERO);
    for top in (degree..dividend.len()).rev() {
        let (lower, leading) = dividend.split_at_mut(top);
        lower[top - degree..].iter_mut().zip(divisor).for_each(|(term, factor)| *term -= factor * &leading[0]);
    }
    (dividend.split_off(degree), dividend)
}

fn cyclotomic(order: usize) -> Coefficients {
    let mut all_roots = vec![BigInt::ZERO; order + 1];
    (all_roots[0], all_roots[order]) = ((-1).into(), 1.into());
    let divisors = (1..order).filter(|divisor| order.is_multiple_of(*divisor));
    divisors.fold(all_roots, |rest, divisor| divide(rest, &cyclotomic(divisor)).0)
}

/// a(x)·b(x^power) mod `modulus`.
fn product(a: &[BigInt], b: &[BigInt], power: usize, modulus: &[BigInt]) -> Coefficients {
    let mut product = vec![BigInt::ZERO; a.len() + b.len() * power];
    for (i, left) in a.iter().enumerate() {
        b.iter().enumerate().for_each(|(j, right)| product[i + j * power] += left * right);
    }
    divide(product, modulus).1
}

pub(crate) struct Decomposition {
    modulus: Coefficients,
    relation: Coefficients,
    /// 1/c is `adjoint` over `norm`, which is positive in a cyclotomic field.
    adjoint: Coefficients,
    norm: BigInt,
}

impl Decomposition {
    /// `None` for a group with no endomorphism.
    pub fn new(record: &Record, group: Group) -> Option<Self> {
        let relation = evaluate_all(record.membership(group)?.relation, &record.seed());
        if relation.is_empty() {
            return None;
        }
        let automorphism = if record.a == 0 { 3 } else { 4 };
        let order = match group {
            Group::G1 => automorphism,
            Group::G2 if record.pairing.as_ref()?.twist_degree() == 2 => record.degree(Group::Gt)?.lcm(&automorphism),
            _ => record.degree(Group::Gt)?,
        };
        let modulus = cyclotomic(order);
        let conjugates = (2..order).filter(|power| power.gcd(&order) == 1);
        let adjoint = conjugates.fold(vec![1.into()], |adjoint, power| product(&adjoint, &relation, power, &modulus));
        let norm = product(&adjoint, &relation, 1, &modulus).swap_remove(0);
        Some(Self { modulus, relation, adjoint, norm })
    }

    /// The k_i of a scalar below r.
    pub fn split(&self, scalar: &BigInt) -> Coefficients {
        let half: BigInt = &self.norm >> 1;
        let minus_quotient: Coefficients =
            self.adjoint.iter().map(|term| -(term * scalar + &half).div_floor(&self.norm)).collect();
        let mut parts = product(&minus_quotient, &self.relation, 1, &self.modulus);
        parts[0] += scalar;
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Curve;

    #[test]
    fn parts_are_within_a_few_bits_of_an_even_share() {
        for &curve in Curve::ALL.iter().filter(|curve| curve.record().has_endomorphism()) {
            let r = BigInt::from(curve.record().r());
            for &group in curve.groups() {
                let parts = Decomposition::new(curve.record(), group).unwrap().split(&(BigInt::from(7).pow(999) % &r));
                let share = r.bits().div_ceil(parts.len() as u64);
                assert!(parts.len() >= 2 && parts.iter().all(|part| part.bits() <= share + 4), "{curve} {group}");
            }
        }
    }
}
