//! What the membership tests need from a group. It is written additively, GT too.

use super::Digits;
use crate::field::{Field, MAX_LANES, Mask, Packing, Prime};

/// `table[slot] += ±sources[source]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addition {
    pub slot: u32,
    pub source: u32,
    pub negate: bool,
}

/// A group whose elements are stored in tables and added many at a time.
pub(crate) trait Summable: Send + Sync + 'static {
    type Field: Field;
    /// One element per lane; never the point at infinity.
    type Base: Copy + Send + Sync;
    type Stored: Copy + Send + Sync;
    /// Working memory of `add_all`.
    type Scratch: Default;

    const BLANK: Self::Stored;
    /// Whether `Addition::negate` may be set.
    const NEGATES: bool = true;

    fn field(&self) -> &Self::Field;
    fn gather<'a>(&self, stored: impl Fn(usize) -> &'a Self::Stored) -> Self::Base;
    /// Lane i to `stored[i]`, as far as the slice goes.
    fn store(&self, base: &Self::Base, stored: &mut [Self::Stored]);

    /// Runs additions to distinct slots. The sources are `inputs`, or else other slots of the table.
    /// A slot whose sum is the point at infinity goes to `cancelled`, and its content means nothing.
    fn add_all(
        &self,
        table: &mut [Self::Stored],
        inputs: Option<&[Self::Stored]>,
        additions: &[Addition],
        scratch: &mut Self::Scratch,
        cancelled: &mut Vec<u32>,
    );

    /// The prime-field multiplications of one such addition, and whether a call also inverts.
    fn addition_cost(&self) -> (f64, bool);

    /// `stored[indices[i]]` in lane i; lanes past the end repeat the last.
    fn pick(&self, stored: &[Self::Stored], indices: &[u32]) -> Self::Base {
        let mut picked = [&stored[indices[0] as usize]; MAX_LANES];
        for (lane, place) in picked.iter_mut().enumerate().take(Self::Field::LANES) {
            *place = &stored[indices[lane.min(indices.len() - 1)] as usize];
        }
        self.gather(|lane| picked[lane])
    }
}

/// A complete group law in lanes: right for every input, exceptional or not.
pub(crate) trait Law: Summable {
    /// One element per lane, in a form that adds without inversion.
    type Sum: Copy + Send + Sync;

    fn lift(&self, base: &Self::Base) -> Self::Sum;
    fn is_identity(&self, sum: &Self::Sum) -> Mask;
    fn negate(&self, base: &Self::Base) -> Self::Base;
    /// Ψ^power, for the Ψ of `Membership::relation`.
    fn endomorphism(&self, base: &Self::Base, power: usize) -> Self::Base;
    fn double(&self, sum: &Self::Sum) -> Self::Sum;
    fn add_base(&self, sum: &Self::Sum, base: &Self::Base) -> Self::Sum;
    fn add(&self, left: &Self::Sum, right: &Self::Sum) -> Self::Sum;
    fn times(&self, sum: &Self::Sum, digits: &Digits) -> Self::Sum;

    /// The prime-field multiplications of `double` and of `add_base`.
    fn step_costs(&self) -> (f64, f64);

    fn times_cost(&self, digits: &Digits) -> f64 {
        let (double, add) = self.step_costs();
        digits.tail.len() as f64 * double + digits.additions() as f64 * add
    }
}

/// Double-and-add from `start`, which stands for the leading digit of ±`base`.
#[inline(always)]
pub(crate) fn double_and_add<Sum, Base>(
    start: Sum,
    [base, opposite]: [&Base; 2],
    digits: &Digits,
    double_times: impl Fn(&mut Sum, usize),
    add: impl Fn(&Sum, &Base) -> Sum,
) -> Sum {
    let mut sum = start;
    for run in digits.tail.split_inclusive(|digit| *digit != 0) {
        double_times(&mut sum, run.len());
        if let [.., digit @ (1 | -1)] = run {
            sum = add(&sum, if *digit > 0 { base } else { opposite });
        }
    }
    sum
}

/// The mask of the lanes that a block of additions fills, and of those that it negates.
pub(super) fn block_masks(block: &[Addition]) -> (Mask, Mask) {
    let negated = block.iter().rev().fold(0, |mask, addition| mask << 1 | Mask::from(addition.negate));
    (Mask::MAX >> (Mask::BITS as usize - block.len()), negated)
}

/// The targets and the sources of a block of additions. Lanes past its end repeat the first.
#[inline(always)]
pub(super) fn operands<'a, F: Field, T>(
    table: &'a [T],
    inputs: Option<&'a [T]>,
    block: &[Addition],
) -> [[&'a T; MAX_LANES]; 2] {
    let sources = inputs.unwrap_or(table);
    let mut operands = [[&table[block[0].slot as usize]; MAX_LANES], [&sources[block[0].source as usize]; MAX_LANES]];
    for (lane, addition) in block.iter().enumerate().take(F::LANES).skip(1) {
        operands[0][lane] = &table[addition.slot as usize];
        operands[1][lane] = &sources[addition.source as usize];
    }
    operands
}

/// `add_all` in a group of field elements, given the inverse of the lanes of a mask.
pub(super) fn multiply_all<F: Field>(
    field: &F,
    table: &mut [F::Cell],
    inputs: Option<&[F::Cell]>,
    additions: &[Addition],
    invert_where: impl Fn(Mask, &mut F::Elem),
) {
    for block in additions.chunks(F::LANES) {
        let (live, negated) = block_masks(block);
        let [own, other] = operands::<F, _>(table, inputs, block);
        let mut factor = field.gather(|lane| other[lane]);
        invert_where(negated, &mut factor);
        let product = field.mul(&field.gather(|lane| own[lane]), &factor);
        field.scatter(&product, live, table, |table, lane| &mut table[block[lane].slot as usize]);
    }
}

/// The mask of the lanes that have a place in `stored`.
pub(super) fn room_in<F: Field, T>(stored: &[T]) -> Mask {
    ((1u16 << stored.len().min(F::LANES)) - 1) as Mask
}

/// A prime field under multiplication. Zero is absorbing, and stays zero in every product.
pub(crate) struct Units<P>(pub P);

impl<P: Prime> Summable for Units<P> {
    type Field = P;
    type Base = P::Elem;
    type Stored = P::Cell;
    type Scratch = ();

    const BLANK: P::Cell = P::BLANK;
    const NEGATES: bool = false;

    fn field(&self) -> &P {
        &self.0
    }

    fn gather<'a>(&self, stored: impl Fn(usize) -> &'a P::Cell) -> P::Elem {
        self.0.gather(stored)
    }

    fn store(&self, base: &P::Elem, stored: &mut [P::Cell]) {
        self.0.scatter(base, room_in::<P, _>(stored), stored, |stored, lane| &mut stored[lane]);
    }

    fn add_all(
        &self,
        table: &mut [P::Cell],
        inputs: Option<&[P::Cell]>,
        additions: &[Addition],
        _: &mut (),
        _: &mut Vec<u32>,
    ) {
        multiply_all(&self.0, table, inputs, additions, |negated, _| debug_assert_eq!(negated, 0));
    }

    fn addition_cost(&self) -> (f64, bool) {
        (1.0, false)
    }
}
