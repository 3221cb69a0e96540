//! The form in which values outlive a call and pass between back ends: plain integers below p, in 64-bit words.
//!
//! Each back end keeps its own limbs and Montgomery factor, so a long-lived key is kept in neither. Converting costs one
//! multiplication for each coefficient. A point is x, then y; an element is its coefficients, lowest first; a
//! coefficient is its words, lowest first. The point at infinity has no such form.

use crate::curve::Affine;
use crate::encoding::Status;
use crate::field::{Field, Integer, MAX_LANES, Prime};

/// One affine point.
pub(crate) type Coordinates = [u64];

/// Each point whose status is `OnCurve` is a member. The coordinates of the others mean nothing.
pub(crate) struct MemberList {
    pub points: PointList,
    pub status: Vec<Status>,
}

/// Points back to back.
#[derive(Clone)]
pub(crate) struct PointList {
    point_words: usize,
    words: Vec<u64>,
}

impl PointList {
    /// `count` points over `F`, to be filled by [`export_points`].
    pub fn blank<F: Field>(count: usize) -> Self {
        Self { point_words: point_words::<F>(), words: vec![0; count * point_words::<F>()] }
    }

    pub fn get(&self, index: usize) -> &Coordinates {
        &self.words[index * self.point_words..][..self.point_words]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Coordinates> {
        self.words.chunks_exact(self.point_words)
    }

    /// The words of each `points` points in turn.
    pub fn chunks_mut(&mut self, points: usize) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_mut(points * self.point_words)
    }
}

fn coefficient_words<F: Field>() -> usize {
    Integer::<F>::default().as_ref().len()
}

pub(crate) fn element_words<F: Field>() -> usize {
    F::DEGREE * coefficient_words::<F>()
}

pub(crate) fn point_words<F: Field>() -> usize {
    2 * element_words::<F>()
}

/// Lane i from the element at `offset` in `sources[i]`. Lanes past the end repeat the last.
#[inline(never)]
pub(crate) fn import<F: Field>(field: &F, sources: &[&[u64]], offset: usize) -> F::Elem {
    let words = coefficient_words::<F>();
    let mut element = [field.zero()];
    for (index, coefficient) in F::flatten_mut(&mut element).iter_mut().enumerate() {
        let mut integers = [Integer::<F>::default(); MAX_LANES];
        for (lane, integer) in integers[..F::LANES].iter_mut().enumerate() {
            let source = sources[lane.min(sources.len() - 1)];
            integer.as_mut().copy_from_slice(&source[offset + index * words..][..words]);
        }
        *coefficient = field.prime().import(&integers);
    }
    element[0]
}

/// Lane i to `offset` in the i-th run of `stride` words, as far as `out` goes.
#[inline(never)]
pub(crate) fn export<F: Field>(field: &F, element: &F::Elem, out: &mut [u64], stride: usize, offset: usize) {
    let words = coefficient_words::<F>();
    for (index, coefficient) in F::coefficients(element).iter().enumerate() {
        let integers = field.prime().export(coefficient);
        for (run, integer) in out.chunks_exact_mut(stride).zip(&integers[..F::LANES]) {
            run[offset + index * words..][..words].copy_from_slice(integer.as_ref());
        }
    }
}

/// One point for each lane. Lanes past the end repeat the last.
pub(crate) fn import_points<F: Field>(field: &F, points: &[&Coordinates]) -> Affine<F> {
    Affine { x: import(field, points, 0), y: import(field, points, element_words::<F>()) }
}

/// The lanes back to back, as far as `out` goes.
pub(crate) fn export_points<F: Field>(field: &F, points: &Affine<F>, out: &mut [u64]) {
    export(field, &points.x, out, point_words::<F>(), 0);
    export(field, &points.y, out, point_words::<F>(), element_words::<F>());
}

/// Turns (x, y) into (x, −y), given the words of p.
pub(crate) fn negate(point: &mut Coordinates, modulus: &[u64]) {
    let (_, y) = point.split_at_mut(point.len() / 2);
    for coefficient in y.chunks_exact_mut(modulus.len()).filter(|words| words.iter().any(|word| *word != 0)) {
        let mut borrow = false;
        for (word, modulus_word) in coefficient.iter_mut().zip(modulus) {
            (*word, borrow) = modulus_word.borrowing_sub(*word, borrow);
        }
    }
}
