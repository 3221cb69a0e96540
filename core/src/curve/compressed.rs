//! Karabina's compressed squaring in the cyclotomic subgroup over a sextic twist, as in Aranha, Karabina, Longa,
//! Gebotys and López, "Faster Explicit Formulas for Computing Pairings over Ordinary Curves", §5.2.
//!
//! An element is g₀ + g₂w + g₄w² + g₁w³ + g₃w⁴ + g₅w⁵. The g₂ … g₅ of its square depend only on its own.

use super::cyclotomic::{minus, plus, square_pair};
use super::{Cyclotomic, HalfField, TwistElem};
use crate::field::{Field, LazyReduction, Packing, Ring, Small};

/// g₂, g₃, g₄ and g₅.
pub(crate) type Compressed<H> = [TwistElem<H>; 4];

impl<H: HalfField> Cyclotomic<H> {
    pub fn compress(&self, [even, odd]: &[H::Elem; 2]) -> Compressed<H> {
        let even = H::parts(even);
        let odd = H::parts(odd);
        [odd[0], even[2], even[1], odd[2]]
    }

    #[inline(never)]
    pub fn square_compressed(&self, [g2, g3, g4, g5]: &mut Compressed<H>) {
        let q = self.field.base().twist();
        let xi = self.xi;
        let low = square_pair(q, xi, g2, g3);
        let high = square_pair(q, xi, g4, g5);
        *g2 = plus(q, &q.scale(&high[1], xi), g2);
        *g3 = minus(q, &high[0], g3);
        *g4 = minus(q, &low[0], g4);
        *g5 = plus(q, &low[1], g5);
    }

    /// Restores all the elements with one inversion.
    ///
    /// Each lane picks its formula for g₁ before that inversion. The paper's two leave out g₂ = g₃ = 0, which is the
    /// element 1: its denominator stays zero through `invert_all`, and so g₁ = 0, rightly.
    #[inline(never)]
    pub fn decompress(&self, elements: &[Compressed<H>]) -> Vec<[H::Elem; 2]> {
        let q = self.field.base().twist();
        let xi = self.xi;
        let mut numerators = Vec::new();
        let mut denominators = Vec::new();
        for [g2, g3, g4, g5] in elements {
            let mut numerator = q.add_scaled(&minus(q, &q.square(g4), g3), &q.square(g5), xi);
            let mut denominator = q.scale(g2, Small::integer(4));
            let degenerate = q.is_zero(g2);
            if degenerate != 0 {
                numerator = q.select(degenerate, &q.double(&q.mul(g4, g5)), &numerator);
                denominator = q.select(degenerate, g3, &denominator);
            }
            numerators.push(numerator);
            denominators.push(denominator);
        }
        q.invert_all(&mut denominators);

        let mut restored = Vec::with_capacity(elements.len());
        for (i, [g2, g3, g4, g5]) in elements.iter().enumerate() {
            let g1 = q.mul(&numerators[i], &denominators[i]);
            let sum = q.add(&q.double(&q.square(&g1)), &q.cross(g2, g5, &q.scale(g3, Small::integer(3)), g4));
            let g0 = q.add_scaled(&q.one(), &sum, xi);
            restored.push([H::from_parts(|i| *[&g0, g4, g3][i]), H::from_parts(|i| *[g2, &g1, g5][i])]);
        }
        restored
    }
}
