//! The pairing of each curve, as data: its Miller loop and the hard part of its final exponentiation.

use crate::Curve;
use crate::curve::record::Family;

pub(super) struct Formula {
    /// The Miller function's index, as a polynomial in the seed z.
    pub length: &'static str,
    /// On a sextic twist: the lines that follow the loop.
    pub closing: &'static [Closing],
    /// On a quadratic twist: the n of f_z(P)^(z·pⁿ) · f_z(τ̂P).
    pub twisting: usize,
    /// On a quadratic twist with a = 0: the m of the further factor f_z(P) · (y_P − y_Q)^(p^m).
    pub level_line: Option<usize>,
    /// Raises f to s·Φ_k(p)/r, for the s that [`PairingChecker::product`](crate::PairingChecker::product) lists.
    /// The last statement is the result. Exponents apply from left to right, so `f^z^2` is f to the 2z; `p3` is p³.
    pub hard_part: &'static [&'static str],
}

/// A line at the running point T, which the loop leaves at [length]Q.
pub(super) enum Closing {
    /// Through T and ψⁿ(Q).
    Add(usize),
    /// Through T and −ψⁿ(Q).
    Subtract(usize),
    /// Starts again, with the tangent at ψⁿ(Q).
    Double(usize),
}

const PLAIN: Formula = Formula { length: "z", closing: &[], twisting: 0, level_line: None, hard_part: &[] };

/// The hard part is (z − 1)²(z + p)(z² + p² − 1) + 3, by Hayashida, Hayasaka and Teruya.
static BLS12: Formula = Formula {
    hard_part: &["a = f^z * f^-1", "a = a^z * a^-1", "b = a^z * a^p1", "h = b^z^z * b^p2 * b^-1 * f^3"],
    ..PLAIN
};

/// The hard part is the multiple of Fuentes-Castañeda, Knapp and Rodríguez-Henríquez. It takes three multiplications
/// fewer than the exact one of Aranha et al., and gives the values of other libraries.
static BN: Formula = Formula {
    length: "6z+2",
    closing: &[Closing::Add(1), Closing::Subtract(2)],
    hard_part: &[
        "a = f^z^2",
        "b = a^3",
        "c = b^z",
        "d = c^2^z * c * b",
        "e = d * a^-1",
        "g = e * f^-1",
        "h = d * c * f * e^p1 * d^p2 * g^p3",
    ],
    ..PLAIN
};

/// As z + 3p − p⁴ = 0 mod r, the line through [z]Q and [3p]Q also passes through −ψ⁴(Q), which is affine. The other
/// two lines are f₃ at ψ(Q). The hard part is again the multiple of Fuentes-Castañeda et al.
static KSS18: Formula = Formula {
    closing: &[Closing::Subtract(4), Closing::Double(1), Closing::Add(1)],
    hard_part: &[
        "a = f^z",
        "a = a^z * a^5 * f^7",
        "b = a^z",
        "l5 = b^z * f^3",
        "c = l5^z",
        "d = c^z",
        "e = b^7",
        "l4 = c^-3 * a^-49",
        "l3 = d^2 * e^5",
        "l1 = l4^2 * c",
        "l0 = d * e^3",
        "l2 = l0^z^-1 * l5^2",
        "h = l0 * l1^p1 * l2^p2 * l3^p3 * l4^p4 * l5^p5",
    ],
    ..PLAIN
};

// Tables 3 and 5 of Dai et al., "Revisiting Pairing-friendly Curves with Embedding Degrees 10 and 14". The chains for
// BW10-480 and BW14-351 differ from the printed ones, which do not give a multiple of Φ_k(p)/r.

static BW10_480: Formula = Formula {
    twisting: 3,
    hard_part: &[
        "a = f^z^z^z^z",
        "b = a^z^z * f^-4",
        "c = b^z^z",
        "d = c^z^z * c^-1",
        "e = b * a^-1",
        "h = c * d^p1 * e^p2 * b^-1^p3",
    ],
    ..PLAIN
};

static BW10_511: Formula = Formula {
    twisting: 3,
    level_line: Some(7),
    hard_part: &[
        "a = f^z^z^z * f^-1",
        "a = a^z^z^z * a^-1",
        "b = a^z",
        "c = b^z^z",
        "d = c^z",
        "e = d^z",
        "g = e^z^z * f^3",
        "i = g^z * c^-1",
        "j = e * a^-1",
        "h = g^-1 * d^-1^p1 * b^-1^p2 * i^p3 * j^p4",
    ],
    ..PLAIN
};

static BW10_512: Formula = Formula {
    twisting: 7,
    hard_part: &[
        "a = f^z^z * f^-1",
        "a = a^z^z * a^-1",
        "b = a^z^z",
        "c = b^z^z",
        "d = c^z^z",
        "e = d^z^z * f^4",
        "h = b * a^p1 * e^-1^p2 * d^-1^p3 * c^-1^p4",
    ],
    ..PLAIN
};

static BW14_351: Formula = Formula {
    twisting: 13,
    level_line: Some(1),
    hard_part: &[
        "a = f^z * f",
        "a = a^z * f",
        "b = a^z",
        "c = b^z^z",
        "d = c^z",
        "e = d^z^z^-1 * f^-3",
        "g = e^z^z",
        "i = g^z",
        "j = i^z^z",
        "k = b * g",
        "l = d * j",
        "h = c * i^p1 * k^-1^p2 * a^p3 * e^p4 * j^z^-1^p5 * l^p6",
    ],
    ..PLAIN
};

static BW14_382: Formula = Formula {
    twisting: 10,
    hard_part: &[
        "a = f^z^z * f^-1",
        "a = a^z^z * a^-1",
        "b = a^z^z",
        "c = b^z^z",
        "e = c^z^z * c^p1 * b^p2",
        "g = e^z^z^z^z^z^z * f^4",
        "h = a^p3 * e * g^-1^p4",
    ],
    ..PLAIN
};

/// For a curve that has a G2.
pub(super) fn formula(curve: Curve) -> &'static Formula {
    match (curve.record().family, curve) {
        (Family::Bls12, _) => &BLS12,
        (Family::Bn, _) => &BN,
        (Family::Kss18, _) => &KSS18,
        (_, Curve::Bw10_480) => &BW10_480,
        (_, Curve::Bw10_511) => &BW10_511,
        (_, Curve::Bw10_512) => &BW10_512,
        (_, Curve::Bw14_351) => &BW14_351,
        (_, Curve::Bw14_382) => &BW14_382,
        _ => unreachable!("{curve} has no pairing"),
    }
}
