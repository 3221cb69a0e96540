//! Primality and factors, for numbers that nobody chose against us.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The primes below 2^16.
pub(super) static SMALL_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    (2..1 << 16).filter(|&n: &u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))).collect()
});

/// Miller and Rabin's test to this many prime bases. The first 13 are a proof below 2^81.
const BASES: usize = 24;

pub(super) fn is_probable_prime(n: &BigUint) -> bool {
    let bases = &SMALL_PRIMES[..BASES];
    if let Some(&base) = bases.iter().find(|base| (n % **base).is_zero()) {
        return *n == base.into();
    }
    let minus_one = n - 1u32;
    let Some(twos) = minus_one.trailing_zeros() else { return false };
    bases.iter().all(|&base| {
        let first = BigUint::from(base).modpow(&(&minus_one >> twos), n);
        first.is_one()
            || std::iter::successors(Some(first), |power| Some(power * power % n))
                .take(twos as usize)
                .any(|power| power == minus_one)
    })
}

pub(super) fn small_factor(n: &BigUint) -> Option<u32> {
    SMALL_PRIMES.iter().copied().find(|prime| (n % *prime).is_zero())
}

/// Each prime of a positive `n`, with its exponent. The time grows with the fourth root of `n`.
pub(super) fn factors(n: &BigUint) -> BTreeMap<BigUint, u32> {
    let mut factors = BTreeMap::new();
    let mut pending = vec![n.clone()];
    while let Some(n) = pending.pop() {
        if is_probable_prime(&n) {
            *factors.entry(n).or_default() += 1;
        } else if !n.is_one() {
            let divisor = small_factor(&n).map_or_else(|| proper_divisor(&n), BigUint::from);
            pending.extend([n / &divisor, divisor]);
        }
    }
    factors
}

/// Pollard's rho, with Floyd's cycle finding, for a composite with no small factor.
fn proper_divisor(n: &BigUint) -> BigUint {
    const STEPS_PER_GCD: usize = 64;
    let attempt = |shift: u32| {
        let step = |x: &BigUint| (x * x + shift) % n;
        let mut slow = BigUint::from(2u32);
        let mut fast = slow.clone();
        loop {
            let mut product = BigUint::one();
            for _ in 0..STEPS_PER_GCD {
                slow = step(&slow);
                fast = step(&step(&fast));
                product = product * (n + &slow - &fast) % n;
            }
            let divisor = product.gcd(n);
            if !divisor.is_one() {
                return divisor;
            }
        }
    };
    (1..).map(attempt).find(|divisor| divisor != n).expect("some walk separates the primes")
}
