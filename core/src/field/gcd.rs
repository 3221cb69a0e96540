//! Inversion and the Legendre symbol by the binary GCD.
//!
//! Follows Pornin, "Optimized Binary GCD for Modular Inversion": each round runs a fixed number of steps on 64-bit
//! stand-ins for a and b (their top and bottom bits), then applies the steps' matrix to the full numbers.
//! Invariant between rounds: 0 ≤ a, b ≤ p, and b is odd.

use ark_ff::{BigInt, BigInteger};

/// The stand-ins' bottom bits, which are exact.
const EXACT_BITS: u32 = 31;
/// Each step uses up one exact bit, and the symbol needs three at the last.
const STEPS: u32 = EXACT_BITS - 2;

/// A row (f, g) maps (a, b) to (f·a + g·b) / 2^STEPS; |f| + |g| ≤ 2^STEPS.
type Row = [i64; 2];

fn stand_ins<const N: usize>(a: &BigInt<N>, b: &BigInt<N>) -> (u64, u64) {
    let Some(top) = (1..N).rev().find(|&i| a.0[i] | b.0[i] != 0) else { return (a.0[0], b.0[0]) };
    let shift = (a.0[top] | b.0[top]).leading_zeros();
    let stand_in = |words: &[u64; N]| {
        let high = ((u128::from(words[top]) << 64 | u128::from(words[top - 1])) << shift >> 64) as u64;
        high >> EXACT_BITS << EXACT_BITS | words[0] & ((1 << EXACT_BITS) - 1)
    };
    (stand_in(&a.0), stand_in(&b.0))
}

/// The rows of `STEPS` steps, and in bit 1 whether they flip the Jacobi symbol (a | b).
fn steps(mut a: u64, mut b: u64) -> ([Row; 2], u64) {
    let (mut row_a, mut row_b, mut flips, mut left) = ([1i64, 0], [0i64, 1], 0, STEPS);
    loop {
        let zeros = (a | 1 << left).trailing_zeros();
        a >>= zeros;
        row_b = row_b.map(|entry| entry << zeros);
        // (2 | b) = −1 exactly when bits 1 and 2 of b differ.
        flips ^= u64::from(zeros) << 1 & (b ^ b >> 1);
        left -= zeros;
        if left == 0 {
            return ([row_a, row_b], flips);
        }
        // Reciprocity, on a swap: a flip when both are 3 mod 4.
        let swap = -i64::from(a < b);
        flips ^= swap as u64 & a & b;
        (a, b) = (a.abs_diff(b), a.min(b));
        for (entry_a, entry_b) in row_a.iter_mut().zip(&mut row_b) {
            let difference = *entry_a - *entry_b;
            *entry_b += difference & swap;
            *entry_a = (difference ^ swap) - swap;
        }
    }
}

/// (Σ factor · term) / 2^STEPS, as words and a signed top.
#[inline(always)]
fn shifted_sum<const N: usize, const K: usize>(terms: [(i64, &BigInt<N>); K]) -> (BigInt<N>, i64) {
    let (mut out, mut carry, mut below) = ([0; N], 0i128, 0u64);
    for i in 0..N {
        carry += terms.iter().map(|(factor, term)| i128::from(*factor) * i128::from(term.0[i])).sum::<i128>();
        if i > 0 {
            out[i - 1] = below >> STEPS | (carry as u64) << (64 - STEPS);
        }
        below = carry as u64;
        carry >>= 64;
    }
    out[N - 1] = below >> STEPS | (carry as u64) << (64 - STEPS);
    (BigInt(out), (carry >> STEPS) as i64)
}

/// One round on a and b. Returns the rows that it applied, signs included, and the symbol's flip in bit 1.
fn round<const N: usize>(a: &mut BigInt<N>, b: &mut BigInt<N>) -> ([Row; 2], u64) {
    let (short_a, short_b) = stand_ins(a, b);
    let (mut rows, mut flips) = steps(short_a, short_b);
    // The stand-ins can misjudge a comparison and so make one number negative, never both.
    let [(new_a, a_was_negative), (new_b, _)] = rows.each_mut().map(|row| {
        let (value, top) = shifted_sum([(row[0], &*a), (row[1], &*b)]);
        if top >= 0 {
            return (value, false);
        }
        *row = row.map(|entry| -entry);
        let mut magnitude = BigInt::zero();
        magnitude.sub_with_borrow(&value);
        (magnitude, true)
    });
    (*a, *b) = (new_a, new_b);
    if a_was_negative {
        flips ^= b.0[0];
    }
    (rows, flips)
}

/// Whether `value`, which is below the prime `p`, is a square and not zero.
pub(super) fn is_residue<const N: usize>(value: &BigInt<N>, p: &BigInt<N>) -> bool {
    let (mut a, mut b, mut flips) = (*value, *p, 0);
    while !a.is_zero() {
        flips ^= round(&mut a, &mut b).1;
    }
    b == BigInt::one() && flips & 2 == 0
}

/// `numerator / value` mod p, or zero if `value` is. `minus_inverse` is −1/p mod 2^64.
pub(super) fn divide<const N: usize>(
    numerator: &BigInt<N>,
    value: &BigInt<N>,
    p: &BigInt<N>,
    minus_inverse: u64,
) -> BigInt<N> {
    // a·numerator = u·value and b·numerator = v·value, mod p.
    let (mut a, mut b, mut u, mut v) = (*value, *p, *numerator, BigInt::zero());
    while !a.is_zero() {
        [u, v] = round(&mut a, &mut b).0.map(|[f, g]| {
            let low = u.0[0].wrapping_mul(f as u64).wrapping_add(v.0[0].wrapping_mul(g as u64));
            let multiple = low.wrapping_mul(minus_inverse) & ((1 << STEPS) - 1);
            // In (−p, 2p).
            let (mut sum, top) = shifted_sum([(f, &u), (g, &v), (multiple as i64, p)]);
            if top < 0 {
                sum.add_with_carry(p);
            } else if top > 0 || sum >= *p {
                sum.sub_with_borrow(p);
            }
            sum
        });
    }
    v
}
