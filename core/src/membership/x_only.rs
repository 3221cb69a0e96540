//! The endomorphism test of a compressed point, with no square root.
//!
//! With u = x³ + b ≠ 0, the point (ux, u²) lies on y² = x³ + bu³. That is our curve if u is a square, with
//! (ux, u²) the image of (x, √u), and its quadratic twist otherwise. So the test has to refuse the whole twist as
//! well, which `docs/soundness.md` proves for the groups that a record lists in `x_only`.

use crate::curve::{Affine, Digits, Law, Relation, Weierstrass};
use crate::field::{Field, Mask};

/// The lanes in which `x` is the abscissa of a member.
pub(super) fn members<F: Field>(curve: &Weierstrass<F>, relation: &Relation, seed: &Digits, x: &F::Elem) -> Mask {
    let f = &curve.field;
    let u = curve.y_squared(x);
    let image = Affine { x: f.mul(&u, x), y: f.square(&u) };
    if F::DEGREE == 1 {
        // z² + τ has degree r, so on the twist, whose order is prime to r, it has no kernel.
        return !f.is_zero(&u) & curve.is_identity(&relation.apply(curve, &image));
    }
    // ψ does not carry over to the other curve, so compare [z]P with ψP in x, which leaves the sign open, and in the
    // norm of y, which holds only if u is a square. On the twist, points of order 2557 pass the first alone.
    let multiple = curve.times(&curve.lift(&image), seed);
    let psi = curve.endomorphism(&Affine { x: *x, y: f.one() }, 1);
    let norm = |a: &F::Elem| f.mul(a, &f.conjugate(a, 1));
    let z_squared = f.square(&multiple.z);
    let expected_y = f.mul(&f.mul(&psi.y, &image.y), &f.mul(&z_squared, &multiple.z));
    !curve.is_identity(&multiple)
        & f.equal(&multiple.x, &f.mul(&f.mul(&psi.x, &u), &z_squared))
        & f.equal(&norm(&multiple.y), &norm(&expected_y))
}
