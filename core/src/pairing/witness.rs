//! Membership of G2 as a by-product of Miller's loop, whose running point ends at a known image of a member.
//! `docs/soundness-equations.md` proves that the test is exact.

use super::lines::RunningPoint;
use crate::curve::record::Closing;
use crate::curve::{Affine, Law, Weierstrass};
use crate::field::{Field, Mask};
use std::sync::OnceLock;

/// Where the first loop over a point of the twist leaves its verdict on that point.
#[derive(Default)]
pub(crate) struct Witness(OnceLock<bool>);

impl Witness {
    /// `None` if no loop has run over the point.
    pub fn is_member(&self) -> Option<bool> {
        self.0.get().copied()
    }

    pub(super) fn record(&self, is_member: bool) {
        self.0.get_or_init(|| is_member);
    }
}

/// The lanes in which the step `end` would take the homogeneous point `running` to the identity. An exceptional step has
/// left Z = 0, and only outsiders meet one.
#[inline(never)]
pub(super) fn members<F: Field>(
    twist: &Weierstrass<F>,
    end: Closing,
    q: &Affine<F>,
    running: &RunningPoint<F>,
) -> Mask {
    let f = &twist.field;
    let expected = match end {
        Closing::Subtract(power) => twist.endomorphism(q, power),
        Closing::Add(power) => twist.negate(&twist.endomorphism(q, power)),
        Closing::Double(_) => unreachable!("no formula ends with a tangent"),
    };
    let RunningPoint { x, y, z } = running;
    !f.is_zero(z) & f.equal(x, &f.mul(&expected.x, z)) & f.equal(y, &f.mul(&expected.y, z))
}
