//! The cubic prefilter. A point is a *triple* if it lies in 3·E(Fp), which is so exactly when y − √b is a non-zero cube.
//!
//! On triples one exact test is worth four ternary digits and not one. `docs/soundness.md` proves that, and the identity
//! by which one exponentiation gives both a square root and another point's symbol.

use crate::checkpoint;
use crate::curve::{Affine, Digits, Law, Summable, Weierstrass};
use crate::encoding::{Codec, EncodedList, GroupElem, Layout, PointCodec, Status};
use crate::field::{Exponent, Mask, Prime, mask_where};
use num_bigint::{BigInt, BigUint};

/// The cubic symbol of the points of `C`. It is a trait so that only G1 compiles it.
pub(crate) trait Cubic<C: Codec>: Send + Sync {
    /// The lanes that are triples.
    fn triples(&self, codec: &C, points: &GroupElem<C>) -> Mask;
    /// Applies τ to the point in each of `slots`.
    fn turn(&self, codec: &C, stored: &mut [<C::Law as Summable>::Stored], slots: &[u32]);
    /// Fills `stored` from the compressed items from `first` on. Returns the status of each, and whether it is a triple.
    /// That takes one exponentiation more than their roots alone.
    fn decompress(
        &self,
        codec: &C,
        layout: &Layout,
        items: EncodedList<'_>,
        first: usize,
        stored: &mut [<C::Law as Summable>::Stored],
    ) -> (Vec<Status>, Vec<bool>);
}

/// For a curve of odd order, with p ≡ 7 mod 12.
pub(super) struct CubicSymbol<P: Prime> {
    /// √b.
    height: P::Elem,
    /// (p − 7)/12.
    exponent: Exponent,
}

impl<P: Prime> CubicSymbol<P> {
    /// Given the Tate test's point and its order e₂.
    #[inline(never)]
    pub fn new(curve: &Weierstrass<P>, (e2, torsion): &(BigUint, Affine<P>)) -> Self {
        let of_order_three = curve.times(&curve.lift(torsion), &Digits::new(&BigInt::from(e2 / 3u32)));
        Self { height: curve.to_affine(&of_order_three).0.y, exponent: Exponent::new(&(curve.field.modulus() / 12u32)) }
    }

    /// In multiplications.
    pub fn cost(&self) -> f64 {
        self.exponent.cost() as f64
    }

    /// A square root of `u` where it has one, and the lanes in which the point with this `y` is a triple. No `u` is zero.
    ///
    /// With v = y − √b, the sixth root of unity (u³v²)^((p−1)/6) is u's quadratic symbol times v's cubic one.
    #[inline(never)]
    fn root_and_triples(&self, f: &P, u: &P::Elem, y: &P::Elem) -> (P::Elem, Mask) {
        let v = f.sub(y, &self.height);
        // Zero is no cube, and would wipe out the root.
        let vanishes = f.is_zero(&v);
        let uv = f.mul(u, &f.select(vanishes, &f.one(), &v));
        let t = f.mul(u, &uv);
        let w = f.mul(&t, &uv);
        let s = self.exponent.raise(f, &w);
        let symbols = f.mul(&f.square(&s), &w);
        (f.mul(&f.mul(&t, &s), &symbols), !vanishes & f.is_one(&f.square(&symbols)))
    }
}

impl<P: Prime> Cubic<PointCodec<P>> for CubicSymbol<P> {
    fn triples(&self, codec: &PointCodec<P>, points: &Affine<P>) -> Mask {
        let f = &codec.curve.field;
        self.root_and_triples(f, &f.one(), &points.y).1
    }

    fn turn(&self, codec: &PointCodec<P>, stored: &mut [[P::Cell; 2]], slots: &[u32]) {
        let curve = &codec.curve;
        for block in slots.chunks(P::LANES) {
            let image = curve.endomorphism(&curve.pick(stored, block), 1);
            let live = mask_where(block.len(), |_| true);
            curve.field.scatter(&image.x, live, stored, |stored, lane| &mut stored[block[lane] as usize][0]);
        }
    }

    /// Each block's roots bring the symbols of the block before it.
    fn decompress(
        &self,
        codec: &PointCodec<P>,
        layout: &Layout,
        items: EncodedList<'_>,
        first: usize,
        stored: &mut [[P::Cell; 2]],
    ) -> (Vec<Status>, Vec<bool>) {
        let f = &codec.curve.field;
        let mut status = Vec::with_capacity(stored.len());
        let mut masks = Vec::new();
        let mut previous = Affine { x: f.zero(), y: f.zero() };
        items.blocks(first, stored.len(), P::LANES, &mut |place, block| {
            checkpoint::poll();
            let (points, found) = codec.decompress_by(layout, block, &mut |u| {
                let (root, triples) = self.root_and_triples(f, u, &previous.y);
                masks.push(triples);
                root
            });
            codec.curve.store(&points, &mut stored[place]);
            status.extend_from_slice(&found[..block.len()]);
            previous = points;
        });
        masks.push(self.triples(codec, &previous));
        // The first block had none before it.
        (status, by_lane(&masks[1..], P::LANES, stored.len()))
    }
}

fn by_lane(masks: &[Mask], lanes: usize, count: usize) -> Vec<bool> {
    (0..count).map(|index| masks[index / lanes] >> (index % lanes) & 1 == 1).collect()
}
