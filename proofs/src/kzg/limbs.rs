//! The scalar arithmetic of the loops over a blob's 4,096 values, on the limbs of ark-ff's elements.
//!
//! ark-ff reduces every product, and branches on whether a result exceeds r, which no predictor can guess. Here
//! products share a reduction and nothing branches on data. Elements enter and leave below r, in Montgomery form with
//! R = 2^256. Since 2r < R, a sum of two elements has no carry, and a sum of two products reduces to less than 2r.

use super::Fr;
use ark_bls12_381::FrConfig;
use ark_ff::{BigInt, MontConfig};
use std::hint::select_unpredictable;

type Limbs = [u64; 4];

const MODULUS: Limbs = FrConfig::MODULUS.0;
const _: () = assert!(MODULUS[3] < 1 << 63);

#[inline(always)]
pub(super) fn sum(a: &Fr, b: &Fr) -> Fr {
    below_modulus(add(&a.0.0, &b.0.0).0)
}

#[inline(always)]
pub(super) fn difference(a: &Fr, b: &Fr) -> Fr {
    let (wrapped, borrow) = subtract(&a.0.0, &b.0.0);
    let mask = u64::from(borrow).wrapping_neg();
    Fr::new_unchecked(BigInt(add(&wrapped, &MODULUS.map(|limb| limb & mask)).0))
}

/// Σ left·right over one or two pairs.
#[inline(always)]
pub(super) fn sum_of_products<const PAIRS: usize>(pairs: [(&Fr, &Fr); PAIRS]) -> Fr {
    const { assert!(PAIRS <= 2) };
    // Below 3r between the steps, and so below 3r·2^64 + 3r within one: five limbs and a sixth for carries.
    let mut total = [0; 6];
    for step in 0..4 {
        for (left, right) in pairs {
            add_multiple(&mut total, &left.0.0, right.0.0[step]);
        }
        let cancelling = total[0].wrapping_mul(FrConfig::INV);
        add_multiple(&mut total, &MODULUS, cancelling);
        total = [total[1], total[2], total[3], total[4], total[5], 0];
    }
    below_modulus([total[0], total[1], total[2], total[3]])
}

#[inline(always)]
fn add_multiple(total: &mut [u64; 6], limbs: &Limbs, factor: u64) {
    let mut carry = 0;
    for index in 0..4 {
        (total[index], carry) = limbs[index].carrying_mul_add(factor, total[index], carry);
    }
    let overflow;
    (total[4], overflow) = total[4].overflowing_add(carry);
    total[5] += u64::from(overflow);
}

/// For a value below 2r.
#[inline(always)]
fn below_modulus(value: Limbs) -> Fr {
    let (less, borrow) = subtract(&value, &MODULUS);
    Fr::new_unchecked(BigInt(std::array::from_fn(|index| select_unpredictable(borrow, value[index], less[index]))))
}

#[inline(always)]
fn add(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    let mut total = [0; 4];
    let mut carry = false;
    for index in 0..4 {
        (total[index], carry) = a[index].carrying_add(b[index], carry);
    }
    (total, carry)
}

#[inline(always)]
fn subtract(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    let mut rest = [0; 4];
    let mut borrow = false;
    for index in 0..4 {
        (rest[index], borrow) = a[index].borrowing_sub(b[index], borrow);
    }
    (rest, borrow)
}
