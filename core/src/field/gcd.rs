//! Inversion and the Legendre symbol by the binary GCD.
//!
//! Follows Pornin, "Optimized Binary GCD for Modular Inversion": each round runs a fixed number of steps on 64-bit
//! approximations for a and b (their top and bottom bits), then applies the steps' matrix to the full numbers.
//! Invariant between rounds: 0 ≤ a, b ≤ p, and b is odd.

use ark_ff::{BigInt, BigInteger};
use std::hint::select_unpredictable;

/// The approximations' bottom bits, which are exact.
const EXACT_BITS: u32 = 31;
/// Each step uses up one exact bit, and the symbol needs three at the last.
const STEPS: u32 = EXACT_BITS - 2;

/// A row (f, g) maps (a, b) to (f·a + g·b) / 2^STEPS; |f| + |g| ≤ 2^STEPS.
type Row = [i64; 2];

fn approximations<const N: usize>(a: &BigInt<N>, b: &BigInt<N>) -> (u64, u64) {
    let Some(top) = (1..N).rev().find(|&i| a.0[i] | b.0[i] != 0) else { return (a.0[0], b.0[0]) };
    let shift = (a.0[top] | b.0[top]).leading_zeros();
    let approximation = |words: &[u64; N]| {
        let high = ((u128::from(words[top]) << 64 | u128::from(words[top - 1])) << shift >> 64) as u64;
        high >> EXACT_BITS << EXACT_BITS | words[0] & ((1 << EXACT_BITS) - 1)
    };
    (approximation(&a.0), approximation(&b.0))
}

/// The rows of `STEPS` steps, and in bit 1 whether they flip the Jacobi symbol (a | b).
fn steps(mut a: u64, mut b: u64) -> ([Row; 2], u64) {
    // Each row is held as f + g·2^32, so that one operation updates both entries.
    let mut row_a = 1i64;
    let mut row_b = 1i64 << 32;
    let mut flips = 0;
    let mut left = STEPS;
    loop {
        let zeros = (a | 1 << left).trailing_zeros();
        a >>= zeros;
        row_b <<= zeros;
        // (2 | b) = −1 exactly when bits 1 and 2 of b differ.
        flips ^= u64::from(zeros) << 1 & (b ^ b >> 1);
        left -= zeros;
        if left == 0 {
            let unpack = |row: i64| [i64::from(row as i32), (row + (1 << 31)) >> 32];
            return ([unpack(row_a), unpack(row_b)], flips);
        }
        // Reciprocity, on a swap: a flip when both are 3 mod 4.
        let swap = a < b;
        flips ^= select_unpredictable(swap, a & b, 0);
        (a, b) = (select_unpredictable(swap, b.wrapping_sub(a), a.wrapping_sub(b)), select_unpredictable(swap, a, b));
        (row_a, row_b) =
            (select_unpredictable(swap, row_b - row_a, row_a - row_b), select_unpredictable(swap, row_a, row_b));
    }
}

/// (Σ factor · term) / 2^shift, as words and a signed top.
#[inline(always)]
fn shifted_sum<const N: usize>(terms: &[(i64, &BigInt<N>)], shift: u32) -> (BigInt<N>, i64) {
    let mut out = [0; N];
    let mut carry = 0i128;
    let mut below = 0u64;
    for i in 0..N {
        for (factor, term) in terms {
            carry = carry.wrapping_add(i128::from(*factor).wrapping_mul(term.0[i].into()));
        }
        if i > 0 {
            out[i - 1] = below >> shift | (carry as u64) << (64 - shift);
        }
        below = carry as u64;
        carry >>= 64;
    }
    out[N - 1] = below >> shift | (carry as u64) << (64 - shift);
    (BigInt(out), (carry >> shift) as i64)
}

/// The magnitude of a row's image, and whether the image is negative, in which case the row is negated too.
#[inline(always)]
fn apply<const N: usize>(row: &mut Row, a: &BigInt<N>, b: &BigInt<N>) -> (BigInt<N>, bool) {
    let (value, top) = shifted_sum(&[(row[0], a), (row[1], b)], STEPS);
    if top >= 0 {
        return (value, false);
    }
    *row = [-row[0], -row[1]];
    let mut magnitude = BigInt::zero();
    magnitude.sub_with_borrow(&value);
    (magnitude, true)
}

/// One round on a and b. Returns the rows that it applied, signs included, and the symbol's flip in bit 1.
fn round<const N: usize>(a: &mut BigInt<N>, b: &mut BigInt<N>) -> ([Row; 2], u64) {
    let (short_a, short_b) = approximations(a, b);
    let (mut rows, flips) = steps(short_a, short_b);
    // The approximations can misjudge a comparison and so make one number negative, never both.
    let (new_a, a_was_negative) = apply(&mut rows[0], a, b);
    let (new_b, _) = apply(&mut rows[1], a, b);
    (*a, *b) = (new_a, new_b);
    (rows, if a_was_negative { flips ^ b.0[0] } else { flips })
}

/// Whether `value`, which is below the prime `p`, is a square and not zero.
pub(super) fn is_residue<const N: usize>(value: &BigInt<N>, p: &BigInt<N>) -> bool {
    let mut a = *value;
    let mut b = *p;
    let mut flips = 0;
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
    let mut a = *value;
    let mut b = *p;
    let mut u = *numerator;
    let mut v = BigInt::zero();
    while !a.is_zero() {
        // Two rounds' rows still fit a word, so u and v are updated half as often. With a = 0 a round changes nothing.
        let [first_a, first_b] = round(&mut a, &mut b).0;
        let [second_a, second_b] = round(&mut a, &mut b).0;
        let update = |[x, y]: Row| {
            let f = x * first_a[0] + y * first_b[0];
            let g = x * first_a[1] + y * first_b[1];
            let low = u.0[0].wrapping_mul(f as u64).wrapping_add(v.0[0].wrapping_mul(g as u64));
            let multiple = low.wrapping_mul(minus_inverse) & ((1 << (2 * STEPS)) - 1);
            // In (−p, 2p).
            let (mut sum, top) = shifted_sum(&[(f, &u), (g, &v), (multiple as i64, p)], 2 * STEPS);
            if top < 0 {
                sum.add_with_carry(p);
            } else if top > 0 || sum >= *p {
                sum.sub_with_borrow(p);
            }
            sum
        };
        (u, v) = (update(second_a), update(second_b));
    }
    v
}
