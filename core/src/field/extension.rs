//! One step of a tower: `base[X] / (X^D − β)`, for a prime D that divides p − 1.
//!
//! Products are Karatsuba's and stay double-width until the top of the tower, so each coefficient is reduced once
//! (Aranha, Karabina, Longa, Gebotys and López, "Faster Explicit Formulas for Computing Pairings over Ordinary
//! Curves", §3).

use super::traits::{Accelerated, Cost, Field, Fused, LazyReduction, Packing, Prime, PrimeElem, Ring, Septic};
use super::{Degree, Mask, Product, Small, Unrolled, composed};
use num_bigint::{BigInt, BigUint};
use num_traits::One;

macro_rules! each {
    (|$index:ident| $entry:expr) => {
        Degree::<D>::each(
            #[inline(always)]
            |$index| $entry,
        )
    };
}

/// Returns what the base field's routine for whole elements gives, if it has one.
macro_rules! return_fused {
    ($field:ident.$routine:ident($($argument:expr),*) $(if $condition:expr)?) => {
        if const { F::LANES == 1 && F::DEGREE == 1 && D == 2 } $(&& $condition)? && let Some(fused) = &$field.fused {
            return fused.$routine($($argument),*);
        }
    };
    (septic $field:ident.$routine:ident($($argument:expr),*)) => {
        if const { F::LANES == 1 && D == 7 } && let Some(septic) = &$field.septic {
            return septic.$routine($($argument),*);
        }
    };
}

const ONE_PLUS_X: Small = Small { constant: 1, linear: 1 };
const NINE_PLUS_X: Small = Small { constant: 9, linear: 1 };

#[derive(Clone)]
pub(crate) struct Extension<F: Field, const D: usize> {
    base: F,
    non_residue: Small,
    /// ζ^i, where X ↦ ζX generates the Galois group.
    roots_of_unity: [PrimeElem<F>; D],
    fused: Option<Fused<F, D>>,
    septic: Option<Septic<F, D>>,
}

/// A root of unity mod p of this prime order. For a step just above the prime field, with non-residue β, it is
/// β^((p−1)/D): X^p is that multiple of X, which makes `conjugate` the Frobenius map.
fn root_of_unity(p: &BigUint, order: usize, prime_non_residue: Option<Small>) -> BigInt {
    let exponent = (p - 1u32) / order;
    if let Some(beta) = prime_non_residue {
        return BigInt::from(beta.constant).modpow(&exponent.into(), &p.clone().into());
    }
    let mut roots = (2u32..).map(|candidate| BigUint::from(candidate).modpow(&exponent, p));
    roots.find(|root| !root.is_one()).unwrap_or_default().into()
}

impl<F: Field, const D: usize> Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    #[inline(never)]
    pub fn new(base: F, non_residue: Small) -> Self {
        let prime = base.prime();
        let root = prime.constant(&[root_of_unity(prime.modulus(), D, (F::DEGREE == 1).then_some(non_residue))]);
        let mut roots_of_unity = [prime.one(); D];
        for i in 1..D {
            roots_of_unity[i] = prime.mul(&roots_of_unity[i - 1], &root);
        }
        let fused = base.fused().filter(|_| non_residue == Small::integer(-1));
        let septic = base.septic().filter(|_| non_residue == Small::integer(2));
        Self { base, non_residue, roots_of_unity, fused, septic }
    }

    pub fn base(&self) -> &F {
        &self.base
    }

    pub fn non_residue(&self) -> Small {
        self.non_residue
    }

    /// Where coefficient i of `linear · X · a` comes from, and by what it is multiplied.
    fn shifted(&self, i: usize, linear: i32) -> (usize, Small) {
        if i == 0 { (D - 1, self.non_residue.times(linear)) } else { (i - 1, Small::integer(linear)) }
    }

    /// The product from its diagonal aᵢbᵢ and `mixed(i, j)` = aᵢbⱼ + aⱼbᵢ.
    #[inline(always)]
    fn karatsuba(&self, diagonal: &[F::Wide; D], mixed: &impl Fn(usize, usize) -> F::Wide) -> [F::Wide; D] {
        let base = &self.base;
        let beta = self.non_residue;
        let top = &diagonal[D - 1];
        each!(|i| match (i, D - i) {
            (_, 1) => self.column(diagonal, mixed, i),
            (0, 2) => base.add_scaled_wide(&diagonal[0], top, beta),
            (0, _) => base.add_scaled_wide(&diagonal[0], &self.column(diagonal, mixed, D), beta),
            (_, 2) => base.add_scaled_wide(&self.column(diagonal, mixed, i), top, beta),
            _ => base.add_scaled_wide(&self.column(diagonal, mixed, i), &self.column(diagonal, mixed, i + D), beta),
        })
    }

    /// The coefficient of X^degree before reduction by X^D = β, for 0 < degree < 2D − 2.
    #[inline(always)]
    fn column(&self, diagonal: &[F::Wide; D], mixed: &impl Fn(usize, usize) -> F::Wide, degree: usize) -> F::Wide {
        let base = &self.base;
        let pair = |i: usize| mixed(i, degree - i);
        let first = degree.saturating_sub(D - 1);
        let pairs = || match degree.div_ceil(2) - first {
            1 => pair(first),
            2 => base.add_wide(&pair(first), &pair(first + 1)),
            count => (1..count).fold(pair(first), |sum, i| base.add_wide(&sum, &pair(first + i))),
        };
        if degree.is_multiple_of(2) { base.add_wide(&pairs(), &diagonal[degree / 2]) } else { pairs() }
    }

    fn is_complex(&self) -> bool {
        D == 2 && self.non_residue == Small::integer(-1)
    }

    /// The product of the other conjugates, and the norm to the base field.
    pub fn adjoint_and_norm(&self, a: &[F::Elem; D]) -> ([F::Elem; D], F::Elem) {
        let base = &self.base;
        let adjoint = (2..D).fold(self.conjugate(a, 1), |product, i| self.mul(&product, &self.conjugate(a, i)));
        let term =
            |norm, i: usize| base.add_scaled_wide(&norm, &base.mul_wide(&a[i], &adjoint[D - i]), self.non_residue);
        (adjoint, base.reduce(&(1..D).fold(base.mul_wide(&a[0], &adjoint[0]), term)))
    }
}

impl<F: Field, const D: usize> Packing for Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    type Elem = [F::Elem; D];
    type Cell = [F::Cell; D];

    const LANES: usize = F::LANES;
    const BLANK: Self::Cell = [F::BLANK; D];

    fn gather<'a>(&self, cell: impl Fn(usize) -> &'a Self::Cell) -> Self::Elem {
        each!(|i| self.base.gather(|lane| &cell(lane)[i]))
    }

    fn scatter<S: ?Sized>(
        &self,
        a: &Self::Elem,
        mask: Mask,
        store: &mut S,
        cell: impl Fn(&mut S, usize) -> &mut Self::Cell,
    ) {
        for (i, coefficient) in a.iter().enumerate() {
            self.base.scatter(coefficient, mask, store, |store, lane| &mut cell(store, lane)[i]);
        }
    }

    #[inline(never)]
    fn select(&self, mask: Mask, yes: &Self::Elem, no: &Self::Elem) -> Self::Elem {
        each!(|i| self.base.select(mask, &yes[i], &no[i]))
    }
}

// An operation that is not inlined writes each coefficient straight into its result. One that is gets copies.
impl<F: Field, const D: usize> Ring for Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    fn zero(&self) -> Self::Elem {
        [self.base.zero(); D]
    }

    fn one(&self) -> Self::Elem {
        each!(|i| if i == 0 { self.base.one() } else { self.base.zero() })
    }

    fn is_zero(&self, a: &Self::Elem) -> Mask {
        a.iter().fold(Self::ALL, |mask, coefficient| if mask == 0 { 0 } else { mask & self.base.is_zero(coefficient) })
    }

    #[inline(never)]
    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        return_fused!(self.add(a, b));
        each!(|i| self.base.add(&a[i], &b[i]))
    }

    #[inline(never)]
    fn sub(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        return_fused!(self.sub(a, b));
        each!(|i| self.base.sub(&a[i], &b[i]))
    }

    #[inline(never)]
    fn negate_where(&self, mask: Mask, a: &Self::Elem) -> Self::Elem {
        each!(|i| self.base.negate_where(mask, &a[i]))
    }

    #[inline(never)]
    fn sub_both(&self, a: &Self::Elem, b: &Self::Elem, c: &Self::Elem) -> Self::Elem {
        each!(|i| self.base.sub_both(&a[i], &b[i], &c[i]))
    }

    #[inline(never)]
    fn sub_from_signed(&self, mask: Mask, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        each!(|i| self.base.sub_from_signed(mask, &a[i], &b[i]))
    }

    #[inline(never)]
    fn half(&self, a: &Self::Elem) -> Self::Elem {
        each!(|i| self.base.half(&a[i]))
    }

    #[inline(never)]
    fn scale(&self, a: &Self::Elem, factor: Small) -> Self::Elem {
        return_fused!(self.times_one_plus_u(a) if factor == ONE_PLUS_X);
        return_fused!(self.times_nine_plus_u(a) if factor == NINE_PLUS_X);
        let base = &self.base;
        let constant = Small::integer(factor.constant);
        each!(|i| {
            let (from, linear) = self.shifted(i, factor.linear);
            match (factor.constant, factor.linear) {
                (_, 0) => base.scale(&a[i], constant),
                (0, _) => base.scale(&a[from], linear),
                (1, _) => base.add_scaled(&a[i], &a[from], linear),
                _ => base.add_scaled(&base.scale(&a[i], constant), &a[from], linear),
            }
        })
    }

    #[inline(never)]
    fn add_scaled(&self, a: &Self::Elem, b: &Self::Elem, factor: Small) -> Self::Elem {
        match factor.linear {
            0 => each!(|i| self.base.add_scaled(&a[i], &b[i], factor)),
            _ => self.add(a, &self.scale(b, factor)),
        }
    }

    #[inline(never)]
    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        if const { F::PREFERS_COMPLEX_DOT && D == 2 } && self.is_complex() {
            return self.dot(&[Product::of(a, b)]);
        }
        self.reduce(&self.mul_wide(a, b))
    }

    #[inline(never)]
    fn square(&self, a: &Self::Elem) -> Self::Elem {
        if const { F::PREFERS_COMPLEX_DOT && D == 2 } && self.is_complex() {
            return each!(|i| self.base.complex_square(&a[0], &a[1], i));
        }
        self.reduce(&self.square_wide(a))
    }
}

impl<F: Field, const D: usize> LazyReduction for Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    type Wide = [F::Wide; D];

    #[inline(never)]
    fn dot(&self, products: &[Product<'_, Self::Elem>]) -> Self::Elem {
        if const { F::PREFERS_COMPLEX_DOT && D == 2 } && self.is_complex() {
            return self.base.complex_dot(products);
        }
        composed::dot(self, products)
    }

    #[inline(never)]
    fn mul_wide(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Wide {
        return_fused!(self.mul_wide(a, b));
        return_fused!(septic self.mul_wide(a, b));
        let base = &self.base;
        let diagonal = each!(|i| base.mul_wide(&a[i], &b[i]));
        self.karatsuba(&diagonal, &|i, j| {
            base.mixed_terms([&a[i], &a[j]], [&b[i], &b[j]], [&diagonal[i], &diagonal[j]])
        })
    }

    #[inline(never)]
    fn square_wide(&self, a: &Self::Elem) -> Self::Wide {
        return_fused!(self.square_wide(a));
        return_fused!(septic self.square_wide(a));
        let base = &self.base;
        if self.is_complex() {
            return each!(|i| match i {
                0 => base.squares_difference(&a[0], &a[1]),
                _ => base.twice_product(&a[0], &a[1]),
            });
        }
        let diagonal = each!(|i| base.square_wide(&a[i]));
        self.karatsuba(&diagonal, &|i, j| match F::DEGREE {
            1 => base.twice_product(&a[i], &a[j]),
            _ => base.sub_wide(&base.square_wide(&base.add(&a[i], &a[j])), &base.add_wide(&diagonal[i], &diagonal[j])),
        })
    }

    #[inline(never)]
    fn add_wide(&self, a: &Self::Wide, b: &Self::Wide) -> Self::Wide {
        return_fused!(self.add_wide(a, b));
        each!(|i| self.base.add_wide(&a[i], &b[i]))
    }

    #[inline(never)]
    fn sub_wide(&self, a: &Self::Wide, b: &Self::Wide) -> Self::Wide {
        return_fused!(self.sub_wide(a, b));
        each!(|i| self.base.sub_wide(&a[i], &b[i]))
    }

    #[inline(never)]
    fn add_scaled_wide(&self, a: &Self::Wide, b: &Self::Wide, factor: Small) -> Self::Wide {
        return_fused!(self.add_times_one_plus_u(a, b) if factor == ONE_PLUS_X);
        return_fused!(self.add_times_nine_plus_u(a, b) if factor == NINE_PLUS_X);
        let base = &self.base;
        let constant = Small::integer(factor.constant);
        each!(|i| {
            let (from, linear) = self.shifted(i, factor.linear);
            match (factor.constant, factor.linear) {
                (_, 0) => base.add_scaled_wide(&a[i], &b[i], constant),
                (0, _) => base.add_scaled_wide(&a[i], &b[from], linear),
                _ => base.add_scaled_wide(&base.add_scaled_wide(&a[i], &b[i], constant), &b[from], linear),
            }
        })
    }

    #[inline(never)]
    fn reduce(&self, wide: &Self::Wide) -> Self::Elem {
        return_fused!(self.reduce(wide));
        each!(|i| self.base.reduce(&wide[i]))
    }
}

impl<F: Field, const D: usize> Cost for Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    const PRODUCTS: usize = D * (D + 1) / 2 * F::PRODUCTS;
    const REDUCTIONS: usize = D * F::REDUCTIONS;

    fn is_fused(&self) -> bool {
        self.fused.is_some()
    }
}

impl<F: Field, const D: usize> Accelerated for Extension<F, D> where Degree<D>: Unrolled<D> {}

impl<F: Field, const D: usize> Field for Extension<F, D>
where
    Degree<D>: Unrolled<D>,
{
    type Prime = F::Prime;

    const DEGREE: usize = D * F::DEGREE;

    fn prime(&self) -> &F::Prime {
        self.base.prime()
    }

    fn flatten(elems: &[Self::Elem]) -> &[PrimeElem<F>] {
        F::flatten(elems.as_flattened())
    }

    fn flatten_mut(elems: &mut [Self::Elem]) -> &mut [PrimeElem<F>] {
        F::flatten_mut(elems.as_flattened_mut())
    }

    #[inline(never)]
    fn mul_prime(&self, a: &Self::Elem, b: &PrimeElem<F>) -> Self::Elem {
        each!(|i| self.base.mul_prime(&a[i], b))
    }

    #[inline(never)]
    fn invert(&self, a: &Self::Elem) -> Self::Elem {
        let (adjoint, norm) = self.adjoint_and_norm(a);
        let inverse = self.base.invert(&norm);
        each!(|i| self.base.mul(&adjoint[i], &inverse))
    }

    /// Through the norms, which lie in the base field.
    fn invert_all(&self, elems: &mut [Self::Elem]) {
        let mut norms = Vec::with_capacity(elems.len());
        for elem in elems.iter_mut() {
            let (adjoint, norm) = self.adjoint_and_norm(elem);
            *elem = adjoint;
            norms.push(norm);
        }
        self.base.invert_all(&mut norms);
        for (elem, inverse) in elems.iter_mut().zip(&norms) {
            elem.iter_mut().for_each(|coefficient| *coefficient = self.base.mul(coefficient, inverse));
        }
    }

    #[inline(never)]
    fn conjugate(&self, a: &Self::Elem, power: usize) -> Self::Elem {
        each!(|i| match i * power % D {
            0 => a[i],
            _ if D == 2 => self.base.neg(&a[i]),
            turn => self.base.mul_prime(&a[i], &self.roots_of_unity[turn]),
        })
    }
}
