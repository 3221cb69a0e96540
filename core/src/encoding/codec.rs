//! Decoding and encoding a block of lanes at a time.

use super::Layout;
use super::flags::Header;
use crate::Reason;
use crate::curve::{Law, Summable};
use crate::field::{MAX_LANES, Mask, lanes_of, mask_where};

/// What decoding found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// In the ambient group and not its identity. Membership of the subgroup is still open.
    OnCurve,
    Identity,
    Invalid(Reason),
}

/// A block of lanes; only those whose status is `OnCurve` mean anything.
pub(crate) type Decoded<T> = (T, [Status; MAX_LANES]);

/// An ambient group with its conversions.
pub(crate) trait Codec: Send + Sync + 'static {
    type Law: Law;

    fn law(&self) -> &Self::Law;
    /// At most one item per lane.
    fn decode(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<GroupElem<Self>>;
    /// Lane i to the i-th stretch of `layout.width()` zeroed bytes, as far as `out` goes.
    fn encode(&self, layout: &Layout, elements: &GroupElem<Self>, out: &mut [u8]);
    fn identity(&self, layout: &Layout) -> Vec<u8>;
    /// The prime-field multiplications of decoding.
    fn cost(&self, compressed: bool) -> f64;
}

/// One decoded element in each lane.
pub(crate) type GroupElem<C> = <<C as Codec>::Law as Summable>::Base;

/// The items of a block and what is known of them so far.
pub(super) struct Block<'a> {
    pub layout: &'a Layout,
    pub items: &'a [&'a [u8]],
    pub status: [Status; MAX_LANES],
    /// The lanes whose flags announce an element, and those of them with the sign flag set.
    pub announced: Mask,
    pub signs: Mask,
}

impl<'a> Block<'a> {
    pub fn new(layout: &'a Layout, items: &'a [&'a [u8]]) -> Self {
        let mut block = Self { layout, items, status: [Status::Identity; MAX_LANES], announced: 0, signs: 0 };
        for (lane, bytes) in items.iter().enumerate() {
            match layout.header(bytes) {
                Ok(Header::Identity) => {}
                Ok(Header::Element(sign)) => {
                    block.status[lane] = Status::OnCurve;
                    block.announced |= 1 << lane;
                    block.signs |= Mask::from(sign == Some(true)) << lane;
                }
                Err(reason) => block.status[lane] = Status::Invalid(reason),
            }
        }
        block
    }

    pub fn live(&self) -> Mask {
        mask_where(MAX_LANES, |lane| self.status[lane] == Status::OnCurve)
    }

    /// An earlier verdict stands, so the checks run in the order of their reasons.
    pub fn settle(&mut self, lanes: Mask, status: Status) {
        if lanes != 0 {
            lanes_of(lanes & self.live()).for_each(|lane| self.status[lane] = status);
        }
    }

    pub fn refuse(&mut self, lanes: Mask, reason: Reason) {
        self.settle(lanes, Status::Invalid(reason));
    }
}
