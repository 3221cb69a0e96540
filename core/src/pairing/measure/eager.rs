//! A prime field with no double-width values, to measure what lazy reduction gains.

use crate::field::{Accelerated, Cost, Field, LazyReduction, MAX_LANES, Mask, Packing, Prime, Ring, Small};
use num_bigint::BigUint;

#[derive(Clone)]
pub(super) struct Eager<P>(pub P);

macro_rules! forward {
    ($($name:ident = $inner:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $type),*) -> $result {
            self.0.$inner($($argument),*)
        }
    )*};
}

impl<P: Prime> Packing for Eager<P> {
    type Elem = P::Elem;
    type Cell = P::Cell;

    const LANES: usize = P::LANES;
    const BLANK: P::Cell = P::BLANK;

    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a P::Cell) -> P::Elem {
        self.0.gather(cell)
    }

    fn scatter<S: ?Sized>(&self, a: &P::Elem, mask: Mask, store: &mut S, cell: impl Fn(&mut S, usize) -> &mut P::Cell) {
        self.0.scatter(a, mask, store, cell);
    }

    forward! {
        select = select(mask: Mask, yes: &P::Elem, no: &P::Elem) -> P::Elem;
    }
}

impl<P: Prime> Ring for Eager<P> {
    forward! {
        zero = zero() -> P::Elem;
        one = one() -> P::Elem;
        is_zero = is_zero(a: &P::Elem) -> Mask;
        add = add(a: &P::Elem, b: &P::Elem) -> P::Elem;
        sub = sub(a: &P::Elem, b: &P::Elem) -> P::Elem;
        negate_where = negate_where(mask: Mask, a: &P::Elem) -> P::Elem;
        half = half(a: &P::Elem) -> P::Elem;
        scale = scale(a: &P::Elem, factor: Small) -> P::Elem;
        add_scaled = add_scaled(a: &P::Elem, b: &P::Elem, factor: Small) -> P::Elem;
        mul = mul(a: &P::Elem, b: &P::Elem) -> P::Elem;
        square = square(a: &P::Elem) -> P::Elem;
    }
}

impl<P: Prime> LazyReduction for Eager<P> {
    type Wide = P::Elem;

    fn reduce(&self, wide: &P::Elem) -> P::Elem {
        *wide
    }

    forward! {
        mul_wide = mul(a: &P::Elem, b: &P::Elem) -> P::Elem;
        square_wide = square(a: &P::Elem) -> P::Elem;
        add_wide = add(a: &P::Elem, b: &P::Elem) -> P::Elem;
        sub_wide = sub(a: &P::Elem, b: &P::Elem) -> P::Elem;
        add_scaled_wide = add_scaled(a: &P::Elem, b: &P::Elem, factor: Small) -> P::Elem;
    }
}

impl<P: Prime> Cost for Eager<P> {}

impl<P: Prime> Accelerated for Eager<P> {}

impl<P: Prime> Field for Eager<P> {
    type Prime = Self;

    const DEGREE: usize = 1;

    fn prime(&self) -> &Self {
        self
    }

    fn flatten(elems: &[P::Elem]) -> &[P::Elem] {
        elems
    }

    fn flatten_mut(elems: &mut [P::Elem]) -> &mut [P::Elem] {
        elems
    }

    forward! {
        mul_prime = mul(a: &P::Elem, b: &P::Elem) -> P::Elem;
        invert = invert(a: &P::Elem) -> P::Elem;
        conjugate = conjugate(a: &P::Elem, power: usize) -> P::Elem;
    }
}

impl<P: Prime> Prime for Eager<P> {
    type Integer = P::Integer;

    forward! {
        modulus = modulus() -> &BigUint;
        import = import(integers: &[P::Integer; MAX_LANES]) -> P::Elem;
        export = export(a: &P::Elem) -> [P::Integer; MAX_LANES];
        is_residue = is_residue(a: &P::Elem, mask: Mask) -> Mask;
    }
}
