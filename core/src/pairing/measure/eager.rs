//! A field that reduces each of its products at once, to measure what lazy reduction gains in the tower above it.

use crate::field::{Accelerated, Cost, Field, LazyReduction, Mask, Packing, PrimeElem, Ring, Small};

#[derive(Clone)]
pub(super) struct Eager<F>(pub F);

macro_rules! forward {
    ($($name:ident = $inner:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $type),*) -> $result {
            self.0.$inner($($argument),*)
        }
    )*};
}

impl<F: Field> Packing for Eager<F> {
    type Elem = F::Elem;
    type Cell = F::Cell;

    const LANES: usize = F::LANES;
    const BLANK: F::Cell = F::BLANK;

    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a F::Cell) -> F::Elem {
        self.0.gather(cell)
    }

    fn scatter<S: ?Sized>(&self, a: &F::Elem, mask: Mask, store: &mut S, cell: impl Fn(&mut S, usize) -> &mut F::Cell) {
        self.0.scatter(a, mask, store, cell);
    }

    forward! {
        select = select(mask: Mask, yes: &F::Elem, no: &F::Elem) -> F::Elem;
    }
}

impl<F: Field> Ring for Eager<F> {
    forward! {
        zero = zero() -> F::Elem;
        one = one() -> F::Elem;
        is_zero = is_zero(a: &F::Elem) -> Mask;
        add = add(a: &F::Elem, b: &F::Elem) -> F::Elem;
        sub = sub(a: &F::Elem, b: &F::Elem) -> F::Elem;
        negate_where = negate_where(mask: Mask, a: &F::Elem) -> F::Elem;
        half = half(a: &F::Elem) -> F::Elem;
        scale = scale(a: &F::Elem, factor: Small) -> F::Elem;
        add_scaled = add_scaled(a: &F::Elem, b: &F::Elem, factor: Small) -> F::Elem;
        mul = mul(a: &F::Elem, b: &F::Elem) -> F::Elem;
        square = square(a: &F::Elem) -> F::Elem;
    }
}

impl<F: Field> LazyReduction for Eager<F> {
    type Wide = F::Elem;

    fn reduce(&self, wide: &F::Elem) -> F::Elem {
        *wide
    }

    forward! {
        mul_wide = mul(a: &F::Elem, b: &F::Elem) -> F::Elem;
        square_wide = square(a: &F::Elem) -> F::Elem;
        add_wide = add(a: &F::Elem, b: &F::Elem) -> F::Elem;
        sub_wide = sub(a: &F::Elem, b: &F::Elem) -> F::Elem;
        add_scaled_wide = add_scaled(a: &F::Elem, b: &F::Elem, factor: Small) -> F::Elem;
    }
}

impl<F: Field> Cost for Eager<F> {}

impl<F: Field> Accelerated for Eager<F> {}

impl<F: Field> Field for Eager<F> {
    type Prime = F::Prime;

    const DEGREE: usize = F::DEGREE;

    fn prime(&self) -> &F::Prime {
        self.0.prime()
    }

    fn flatten(elems: &[F::Elem]) -> &[PrimeElem<F>] {
        F::flatten(elems)
    }

    fn flatten_mut(elems: &mut [F::Elem]) -> &mut [PrimeElem<F>] {
        F::flatten_mut(elems)
    }

    forward! {
        mul_prime = mul_prime(a: &F::Elem, b: &PrimeElem<F>) -> F::Elem;
        invert = invert(a: &F::Elem) -> F::Elem;
        conjugate = conjugate(a: &F::Elem, power: usize) -> F::Elem;
    }
}
