//! Between the bytes of a block and field elements in lanes.

use super::Layout;
use super::codec::Block;
use crate::curve::Record;
use crate::field::{Field, Integer, MAX_LANES, Mask, Prime, PrimeElem, Ring, integer, mask_where};
use ark_ff::BigInteger;
use num_bigint::BigInt;

type Integers<F> = [Integer<F>; MAX_LANES];

/// Reads and writes the coefficients of one field.
pub(super) struct Coefficients<F: Field> {
    p: Integer<F>,
    half_p: Integer<F>,
    /// 2^(8n) for coefficients of n bytes, and its inverse.
    radix: [PrimeElem<F>; 2],
}

#[inline(never)]
fn constants<I: BigInteger>(record: &Record) -> (I, I, BigInt) {
    let p = record.p();
    (integer(&p), integer(&(p >> 1)), BigInt::from(1) << (8 * record.coefficient_bytes()))
}

impl<F: Field> Coefficients<F> {
    pub fn new(field: &F, record: &Record) -> Self {
        let prime = field.prime();
        let (p, half_p, radix) = constants(record);
        let radix = prime.constant(&[radix]);
        Self { p, half_p, radix: [radix, prime.invert(&radix)] }
    }

    /// A coordinate, and the lanes in which it is out of range.
    #[inline(never)]
    pub fn read(&self, field: &F, block: &Block<'_>, coordinate: usize) -> (F::Elem, Mask) {
        let prime = field.prime();
        let layout = block.layout;
        let mut out_of_range = 0;
        let elem = field.assemble(|index| {
            let mut integers = Integers::<F>::default();
            let slot = layout.slot(coordinate, index);
            for (lane, (integer, bytes)) in integers.iter_mut().zip(block.items).enumerate() {
                if block.announced >> lane & 1 == 1
                    && !(layout.read(bytes, slot, integer.as_mut()) && *integer < self.p)
                {
                    out_of_range |= 1 << lane;
                    *integer = Default::default();
                }
            }
            let value = prime.import(&integers);
            if layout.montgomery { prime.mul(&value, &self.radix[1]) } else { value }
        });
        (elem, out_of_range)
    }

    #[inline(never)]
    pub fn write(&self, field: &F, layout: &Layout, coordinate: usize, elem: &F::Elem, out: &mut [u8]) {
        let prime = field.prime();
        for (index, value) in F::coefficients(elem).iter().enumerate() {
            let integers = prime.export(&if layout.montgomery { prime.mul(value, &self.radix[0]) } else { *value });
            for (bytes, integer) in out.chunks_exact_mut(layout.width()).zip(&integers[..F::LANES]) {
                layout.write(bytes, layout.slot(coordinate, index), integer.as_ref());
            }
        }
    }

    /// The lanes whose sign flag `y` sets: it is odd, or else its highest non-zero coefficient is above p/2.
    #[inline(never)]
    pub fn signs(&self, field: &F, layout: &Layout, y: &F::Elem) -> Mask {
        let mut lower = 0;
        for coefficient in F::coefficients(y) {
            let integers = field.prime().export(coefficient);
            lower = mask_where(F::LANES, |lane| match integers[lane] {
                value if layout.flags.sign_is_parity() => value.is_odd(),
                value if value.is_zero() => lower >> lane & 1 == 1,
                value => value > self.half_p,
            });
        }
        lower
    }
}
