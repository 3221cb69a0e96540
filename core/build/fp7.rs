//! Double-width products in Fp[X]/(X⁷ − 2), for a modulus with six spare bits. Nothing is reduced or corrected: every
//! factor is at most 4p, and every coefficient is a sum of products that is at most 38p².

use crate::adx::plain_sum;
use crate::routine::{ADD, Routine, SUB, after};
use std::array::from_fn;

const DEGREE: usize = 7;

fn coefficients(place: &str, words: usize) -> [String; DEGREE] {
    from_fn(|i| after(place, i * words))
}

/// The three pairs i < j with i + j = k mod 7, and whether their product wraps around and so counts twice.
fn pairs(k: usize) -> impl Iterator<Item = (usize, usize, bool)> {
    (0..DEGREE).map(move |i| (i, (k + DEGREE - i) % DEGREE, i > k)).filter(|(i, j, _)| i < j)
}

/// By Karatsuba: aᵢbⱼ + aⱼbᵢ = (aᵢ + p − aⱼ)(bⱼ + p − bᵢ) + aᵢbᵢ + aⱼbⱼ mod p. So coefficient k takes each aᵢbᵢ once,
/// and once more if i > k.
pub fn product(r: &mut Routine) {
    let n = r.n;
    r.copy("r15", "rdx");
    let [a, b] = ["rsi", "r15"].map(|place| coefficients(place, n));
    let (one_term, three_terms) = (r.sum_of_products(1, true), r.sum_of_products(3, true));

    // The sums of aᵢbᵢ from each i on. Then the whole sum joins the others.
    let tails = coefficients(&r.reserve(2 * n * DEGREE), 2 * n);
    r.product(&tails[DEGREE - 1], &a[DEGREE - 1], &b[DEGREE - 1]);
    for i in (0..DEGREE - 1).rev() {
        r.call(&one_term, &tails[i], &tails[i + 1], &[[a[i].clone(), b[i].clone()]]);
    }
    for tail in &tails[1..] {
        r.linear_wide(ADD, tail, tail, &tails[0]);
        r.store_window(&after(tail, n));
    }

    let mut negated = |place: &String| {
        let difference = r.reserve(n);
        r.linear(SUB, "rcx", place);
        r.store_window(&difference);
        difference
    };
    let minus_a = Vec::from_iter(a[1..].iter().map(&mut negated));
    let minus_b = Vec::from_iter(b[..DEGREE - 1].iter().map(&mut negated));
    for (k, out) in coefficients("rdi", 2 * n).iter().enumerate() {
        let terms = Vec::from_iter(pairs(k).map(|(i, j, wraps)| {
            let left = plain_sum(r, &a[i], &minus_a[j - 1]);
            if wraps {
                r.chain(ADD, &left);
                r.store_window(&left);
            }
            [left, plain_sum(r, &b[j], &minus_b[i])]
        }));
        r.call(&three_terms, out, &tails[(k + 1) % DEGREE], &terms);
    }
}

/// Each coefficient is one square and three doubled products.
pub fn square(r: &mut Routine) {
    let a = coefficients("rsi", r.n);
    let four_terms = r.sum_of_products(4, false);
    let twice = a.each_ref().map(|a| plain_sum(r, a, a));
    let factor = |i: usize, wraps: bool| if wraps { twice[i].clone() } else { a[i].clone() };
    for (k, out) in coefficients("rdi", 2 * r.n).iter().enumerate() {
        let middle = (k + k % 2 * DEGREE) / 2;
        let mixed = pairs(k).map(|(i, j, wraps)| [twice[i].clone(), factor(j, wraps)]);
        r.call(&four_terms, out, out, &Vec::from_iter(mixed.chain([[a[middle].clone(), factor(middle, middle > k)]])));
    }
}
