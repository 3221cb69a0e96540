//! Group operations on encoded elements, behind interfaces free of field types. All run in variable time.

mod clearing;
mod decompose;
mod hash;
mod lists;
mod msm;
mod single;
mod terms;

pub(crate) use lists::lists;
pub(crate) use single::single;

use crate::curve::{HalfField, Law};
use crate::encoding::{Codec, Curved, Layout, PointCodec, TargetCodec};
use crate::field::{Field, Mask};

type Sum<C> = <<C as Codec>::Law as Law>::Sum;

/// A codec that can also write the result of additions.
trait Normalize: Codec {
    /// The elements, and the lanes that hold the identity.
    fn normalize(&self, sum: &Sum<Self>) -> (Curved<Self>, Mask);

    /// The first lane; `None` is the identity.
    #[inline(never)]
    fn encode_first(&self, layout: &Layout, elements: Option<(Curved<Self>, Mask)>) -> Vec<u8> {
        match elements {
            Some((elements, identities)) if identities & 1 == 0 => {
                let mut bytes = vec![0; layout.width()];
                self.encode(layout, &elements, &mut bytes);
                bytes
            }
            _ => self.identity(layout),
        }
    }
}

impl<F: Field> Normalize for PointCodec<F> {
    #[inline(never)]
    fn normalize(&self, sum: &Sum<Self>) -> (Curved<Self>, Mask) {
        self.curve.to_affine(sum)
    }
}

impl<H: HalfField> Normalize for TargetCodec<H> {
    fn normalize(&self, sum: &Sum<Self>) -> (Curved<Self>, Mask) {
        (*sum, self.group.is_identity(sum))
    }
}
