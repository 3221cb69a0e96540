//! What a field offers, in small traits that [`Field`] gathers.

use super::arch::kernels::{Fp2Kernels, Fp7Kernels};
use super::{Degree, MAX_LANES, Mask, Product, Small, Unrolled, composed, integer};
use ark_ff::BigInteger;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;
use std::slice;

pub(crate) type Elem<F> = <F as Packing>::Elem;
pub(crate) type Cell<F> = <F as Packing>::Cell;
pub(crate) type PrimeElem<F> = Elem<<F as Field>::Prime>;
pub(crate) type Integer<F> = <<F as Field>::Prime as Prime>::Integer;
pub(super) type Fused<F, const D: usize> = Fp2Kernels<[Elem<F>; D], [<F as LazyReduction>::Wide; D]>;
pub(super) type Septic<F, const D: usize> = Fp7Kernels<[Elem<F>; D], [<F as LazyReduction>::Wide; D]>;

/// How elements lie in lanes and in storage.
pub(crate) trait Packing: Clone + Send + Sync + 'static {
    /// `LANES` elements, laid out for arithmetic.
    type Elem: Copy + Send + Sync;
    /// One element, laid out for storage.
    type Cell: Copy + Send + Sync;

    const LANES: usize;
    const ALL: Mask = Mask::MAX >> (MAX_LANES - Self::LANES);
    /// A cell that holds zero.
    const BLANK: Self::Cell;

    /// Lane i from `cell(i)`.
    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a Self::Cell) -> Self::Elem;
    /// Lane i to `cell(store, i)`, for the lanes of `mask`, lowest lane first.
    fn scatter<S: ?Sized>(
        &self,
        a: &Self::Elem,
        mask: Mask,
        store: &mut S,
        cell: impl Fn(&mut S, usize) -> &mut Self::Cell,
    );
    /// `yes` in the lanes of `mask`, `no` in the others.
    fn select(&self, mask: Mask, yes: &Self::Elem, no: &Self::Elem) -> Self::Elem;
}

/// Sums and products, lane by lane.
pub(crate) trait Ring: Packing {
    fn zero(&self) -> Self::Elem;
    fn one(&self) -> Self::Elem;
    fn is_zero(&self, a: &Self::Elem) -> Mask;
    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    fn sub(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    /// −a in the lanes of `mask`, a in the others.
    fn negate_where(&self, mask: Mask, a: &Self::Elem) -> Self::Elem;
    fn half(&self, a: &Self::Elem) -> Self::Elem;
    fn scale(&self, a: &Self::Elem, factor: Small) -> Self::Elem;
    /// a + factor · b.
    fn add_scaled(&self, a: &Self::Elem, b: &Self::Elem, factor: Small) -> Self::Elem;
    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    fn square(&self, a: &Self::Elem) -> Self::Elem;

    fn neg(&self, a: &Self::Elem) -> Self::Elem {
        self.negate_where(Self::ALL, a)
    }

    fn double(&self, a: &Self::Elem) -> Self::Elem {
        self.add(a, a)
    }

    fn equal(&self, a: &Self::Elem, b: &Self::Elem) -> Mask {
        self.is_zero(&self.sub(a, b))
    }

    fn is_one(&self, a: &Self::Elem) -> Mask {
        self.equal(a, &self.one())
    }

    /// a^(2^times).
    fn square_times(&self, a: &Self::Elem, times: usize) -> Self::Elem {
        (0..times).fold(*a, |power, _| self.square(&power))
    }

    /// a − b − c.
    fn sub_both(&self, a: &Self::Elem, b: &Self::Elem, c: &Self::Elem) -> Self::Elem {
        self.sub(a, &self.add(b, c))
    }

    /// −a − b in the lanes of `mask`, a − b in the others.
    fn sub_from_signed(&self, mask: Mask, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        self.sub(&self.negate_where(mask, a), b)
    }
}

/// Products at double width, so that a sum of them is reduced once.
pub(crate) trait LazyReduction: Ring {
    /// A sum of products that is not yet reduced.
    type Wide: Copy;

    fn mul_wide(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Wide;
    fn square_wide(&self, a: &Self::Elem) -> Self::Wide;
    fn add_wide(&self, a: &Self::Wide, b: &Self::Wide) -> Self::Wide;
    fn sub_wide(&self, a: &Self::Wide, b: &Self::Wide) -> Self::Wide;
    /// a + factor · b.
    fn add_scaled_wide(&self, a: &Self::Wide, b: &Self::Wide, factor: Small) -> Self::Wide;
    fn reduce(&self, wide: &Self::Wide) -> Self::Elem;

    /// a₀b₁ + a₁b₀ in one product, by Karatsuba. `diagonal` must be just what `mul_wide` gives for a₀b₀ and a₁b₁.
    fn mixed_terms(&self, a: [&Self::Elem; 2], b: [&Self::Elem; 2], diagonal: [&Self::Wide; 2]) -> Self::Wide {
        composed::mixed_terms(self, a, b, diagonal)
    }

    /// a² − b², in one product.
    fn squares_difference(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Wide {
        composed::squares_difference(self, a, b)
    }

    /// 2ab.
    fn twice_product(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Wide {
        composed::twice_product(self, a, b)
    }

    /// The sum of one or two products, reduced once. The first is not subtracted.
    fn dot(&self, products: &[Product<'_, Self::Elem>]) -> Self::Elem {
        composed::dot(self, products)
    }

    /// a·b − c·d, reduced once.
    fn cross(&self, a: &Self::Elem, b: &Self::Elem, c: &Self::Elem, d: &Self::Elem) -> Self::Elem {
        self.dot(&[Product::of(a, b), Product { subtracted: true, ..Product::of(c, d) }])
    }
}

/// What the planners need to know of a field. It affects only speed.
pub(crate) trait Cost {
    /// The double-width prime-field products in one multiplication.
    const PRODUCTS: usize = 1;
    /// Its prime-field reductions.
    const REDUCTIONS: usize = 1;
    /// One multiplication, in prime-field ones: half of each is its product and half its reduction.
    const MUL_COST: f64 = (Self::PRODUCTS + Self::REDUCTIONS) as f64 / 2.0;

    /// Whether [`Accelerated::complex_dot`] beats moving Karatsuba's three products through memory.
    const PREFERS_COMPLEX_DOT: bool = false;

    /// Whether this field runs on the routines of [`Accelerated::fused`].
    fn is_fused(&self) -> bool {
        false
    }
}

/// Shortcuts that only some CPUs offer. They affect only speed.
pub(crate) trait Accelerated: LazyReduction {
    /// Routines for whole elements of the extension by X^D = −1, if the back end has them.
    fn fused<const D: usize>(&self) -> Option<Fused<Self, D>> {
        None
    }

    /// The same for X^D = 2.
    fn septic<const D: usize>(&self) -> Option<Septic<Self, D>> {
        None
    }

    /// [`LazyReduction::dot`] in the extension by u² = −1, so for D = 2. Unless the back end has a kernel for it, that
    /// takes four products for each term.
    #[inline(always)]
    fn complex_dot<const D: usize>(&self, products: &[Product<'_, [Self::Elem; D]>]) -> [Self::Elem; D]
    where
        Degree<D>: Unrolled<D>,
    {
        composed::complex_dot(self, products)
    }

    /// Coefficient `index` of (a + bu)², where u² = −1.
    #[inline(always)]
    fn complex_square(&self, a: &Self::Elem, b: &Self::Elem, index: usize) -> Self::Elem {
        self.reduce(&if index == 0 { self.squares_difference(a, b) } else { self.twice_product(a, b) })
    }

    /// Runs `work` where the compiler may inline this field's short kernels into it.
    #[inline(always)]
    fn inlined<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// A prime field or an extension of one.
pub(crate) trait Field: Packing + Ring + LazyReduction + Cost + Accelerated {
    type Prime: Prime;

    /// Over the prime field.
    const DEGREE: usize;

    fn prime(&self) -> &Self::Prime;
    /// Prime-field coefficients, lowest first and depth first.
    fn flatten(elems: &[Self::Elem]) -> &[PrimeElem<Self>];
    fn flatten_mut(elems: &mut [Self::Elem]) -> &mut [PrimeElem<Self>];
    fn mul_prime(&self, a: &Self::Elem, b: &PrimeElem<Self>) -> Self::Elem;
    /// Zero lanes stay zero.
    fn invert(&self, a: &Self::Elem) -> Self::Elem;
    /// The `power`-th conjugate over the field just below: a^(p^power) for a field of one step or none.
    fn conjugate(&self, a: &Self::Elem, power: usize) -> Self::Elem;

    /// Inverts every element for the price of one inversion. Zero lanes stay zero.
    fn invert_all(&self, elems: &mut [Self::Elem]) {
        composed::invert_all(self, elems);
    }

    fn coefficients(a: &Self::Elem) -> &[PrimeElem<Self>] {
        Self::flatten(slice::from_ref(a))
    }

    /// The element whose i-th prime-field coefficient is `coefficient(i)`.
    fn assemble(&self, mut coefficient: impl FnMut(usize) -> PrimeElem<Self>) -> Self::Elem {
        let mut elem = [self.zero()];
        for (i, slot) in Self::flatten_mut(&mut elem).iter_mut().enumerate() {
            *slot = coefficient(i);
        }
        elem[0]
    }

    /// The same element in every lane. Coefficients are reduced, and missing ones are zero.
    #[inline(never)]
    fn constant(&self, coefficients: &[BigInt]) -> Self::Elem {
        let prime = self.prime();
        self.assemble(|i| prime.import(&[reduced(coefficients.get(i), prime.modulus()); MAX_LANES]))
    }
}

#[inline(never)]
fn reduced<I: BigInteger>(value: Option<&BigInt>, modulus: &BigUint) -> I {
    integer(value.map_or(BigInt::ZERO, |value| value.mod_floor(&modulus.clone().into())).magnitude())
}

/// A field of prime order.
pub(crate) trait Prime: Field<Prime = Self> {
    type Integer: BigInteger;

    fn modulus(&self) -> &BigUint;
    /// Lane i from `integers[i]`, which is below p.
    fn import(&self, integers: &[Self::Integer; MAX_LANES]) -> Self::Elem;
    /// The same times a constant that is not zero, if that is cheaper.
    fn import_scaled(&self, integers: &[Self::Integer; MAX_LANES]) -> Self::Elem {
        self.import(integers)
    }
    /// Each lane as an integer below p.
    fn export(&self, a: &Self::Elem) -> [Self::Integer; MAX_LANES];
    /// The lanes of `mask` whose Legendre symbol is 1; so not zero.
    fn is_residue(&self, a: &Self::Elem, mask: Mask) -> Mask;
}

/// Work to do with a prime field, whatever its type.
pub(crate) trait OnPrime {
    type Output;
    /// Other work meets the model of AVX-512 only at the common shapes, which keeps the unit tests' build short.
    #[cfg_attr(not(x86_kernels), allow(dead_code, reason = "only x86 has the model"))]
    const TESTS_THE_KERNELS: bool = false;

    fn run<P: Prime>(self, prime: P) -> Self::Output;
}
