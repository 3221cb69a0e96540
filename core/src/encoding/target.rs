//! The codec of GT.

use super::codec::Block;
use super::coefficients::Coefficients;
use super::{Codec, Decoded, Layout, Status};
use crate::Reason;
use crate::curve::{Cyclotomic, HalfField, Law, Record, Summable};

/// Elements of the cyclotomic subgroup. Any other element of the field is refused as outside GT.
pub(crate) struct TargetCodec<H: HalfField> {
    pub group: Cyclotomic<H>,
    coefficients: Coefficients<<Cyclotomic<H> as Summable>::Field>,
}

impl<H: HalfField> TargetCodec<H> {
    pub fn new(group: Cyclotomic<H>, record: &Record) -> Self {
        Self { coefficients: Coefficients::new(&group.field, record), group }
    }
}

impl<H: HalfField> Codec for TargetCodec<H> {
    type Law = Cyclotomic<H>;

    fn law(&self) -> &Cyclotomic<H> {
        &self.group
    }

    #[inline(never)]
    fn decode(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<[H::Elem; 2]> {
        let mut block = Block::new(layout, items);
        let (element, out_of_range) = self.coefficients.read(&self.group.field, &block, 0);
        block.refuse(out_of_range, Reason::CoordinateOutOfRange);
        block.settle(self.group.is_identity(&element), Status::Identity);
        block.refuse(!self.group.contains(&element), Reason::NotInSubgroup);
        (element, block.status)
    }

    fn encode(&self, layout: &Layout, elements: &[H::Elem; 2], out: &mut [u8]) {
        self.coefficients.write(&self.group.field, layout, 0, elements, out);
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        let mut bytes = vec![0; layout.width()];
        layout.write(&mut bytes, layout.slot(0, 0), &[1]);
        bytes
    }

    fn cost(&self, _: bool) -> f64 {
        3.0 * self.group.step_costs().1
    }
}
