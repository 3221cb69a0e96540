//! Compound operations from the simple ones, for a field that has no faster way.

use super::{Degree, Field, LazyReduction, MAX_PRODUCTS, Product, Unrolled};

#[inline(never)]
pub(super) fn mixed_terms<F: LazyReduction>(
    f: &F,
    a: [&F::Elem; 2],
    b: [&F::Elem; 2],
    diagonal: [&F::Wide; 2],
) -> F::Wide {
    f.sub_wide(&f.mul_wide(&f.add(a[0], a[1]), &f.add(b[0], b[1])), &f.add_wide(diagonal[0], diagonal[1]))
}

#[inline(never)]
pub(super) fn squares_difference<F: LazyReduction>(f: &F, a: &F::Elem, b: &F::Elem) -> F::Wide {
    f.mul_wide(&f.add(a, b), &f.sub(a, b))
}

#[inline(never)]
pub(super) fn twice_product<F: LazyReduction>(f: &F, a: &F::Elem, b: &F::Elem) -> F::Wide {
    f.mul_wide(&f.double(a), b)
}

#[inline(never)]
pub(super) fn dot<F: LazyReduction>(f: &F, products: &[Product<'_, F::Elem>]) -> F::Elem {
    #[inline(never)]
    fn sum<F: LazyReduction>(f: &F, products: &[Product<'_, F::Elem>]) -> F::Wide {
        let earlier = &products[..products.len() - 1];
        let &Product { factors: [a, b], subtracted } = &products[products.len() - 1];
        match (earlier, subtracted) {
            ([], _) => f.mul_wide(a, b),
            (_, false) => f.add_wide(&sum(f, earlier), &f.mul_wide(a, b)),
            (_, true) => f.sub_wide(&sum(f, earlier), &f.mul_wide(a, b)),
        }
    }
    f.reduce(&sum(f, products))
}

/// Each coefficient is one sum of products.
#[inline(always)]
pub(super) fn complex_dot<F: LazyReduction, const D: usize>(
    f: &F,
    products: &[Product<'_, [F::Elem; D]>],
) -> [F::Elem; D]
where
    Degree<D>: Unrolled<D>,
{
    Degree::<D>::each(
        #[inline(always)]
        |i| {
            let mut terms = [Product::of(&products[0].factors[0][0], &products[0].factors[1][0]); MAX_PRODUCTS];
            for (terms, &Product { factors: [a, b], subtracted }) in terms.chunks_exact_mut(2).zip(products) {
                terms[0] = Product { factors: [&a[0], &b[i]], subtracted };
                terms[1] = Product { factors: [&a[1], &b[usize::from(i == 0)]], subtracted: subtracted ^ (i == 0) };
            }
            f.dot(&terms[..2 * products.len()])
        },
    )
}

/// Montgomery's trick, with 1 standing in for zero.
pub(super) fn invert_all<F: Field>(f: &F, elems: &mut [F::Elem]) {
    let mut product = f.one();
    let mut earlier = Vec::with_capacity(elems.len());
    for elem in elems.iter_mut() {
        let zeros = f.is_zero(elem);
        if zeros != 0 {
            *elem = f.select(zeros, &f.one(), elem);
        }
        earlier.push((product, zeros));
        product = f.mul(&product, elem);
    }
    let mut inverse = f.invert(&product);
    for (elem, (product, zeros)) in elems.iter_mut().zip(&earlier).rev() {
        (inverse, *elem) = (f.mul(&inverse, elem), f.mul(&inverse, product));
        if *zeros != 0 {
            *elem = f.select(*zeros, &f.zero(), elem);
        }
    }
}
