//! Algorithms on one block of elements: clearing cofactors, and splitting scalars. All run in variable time.

mod clearing;
mod decompose;
mod terms;

pub(crate) use clearing::Clearing;
pub(crate) use decompose::Decomposition;
pub(crate) use terms::{evaluate, signed_digits};

use crate::Error;
use crate::curve::{HalfField, Law};
use crate::encoding::{Codec, GroupElem, Layout, PointCodec, TargetCodec};
use crate::field::{Field, Mask};

pub(crate) type Sum<C> = <<C as Codec>::Law as Law>::Sum;

/// A codec that can also write the result of additions.
pub(crate) trait Normalize: Codec {
    /// The elements, and the lanes that hold the identity.
    fn normalize(&self, sum: &Sum<Self>) -> (GroupElem<Self>, Mask);

    /// The first lane; `None` is the identity. Fails if the encoding cannot write the element.
    #[inline(never)]
    fn encode_first(&self, layout: &Layout, elements: Option<(GroupElem<Self>, Mask)>) -> Result<Vec<u8>, Error> {
        let identity = self.identity(layout);
        match elements {
            Some((elements, identities)) if identities & 1 == 0 => {
                let mut bytes = vec![0; layout.width()];
                self.encode(layout, &elements, &mut bytes);
                if bytes == identity { Err(Error::unwritable("encoding")) } else { Ok(bytes) }
            }
            _ => Ok(identity),
        }
    }
}

impl<F: Field> Normalize for PointCodec<F> {
    #[inline(never)]
    fn normalize(&self, sum: &Sum<Self>) -> (GroupElem<Self>, Mask) {
        self.curve.to_affine(sum)
    }
}

impl<H: HalfField> Normalize for TargetCodec<H> {
    fn normalize(&self, sum: &Sum<Self>) -> (GroupElem<Self>, Mask) {
        (*sum, self.group.is_identity(sum))
    }
}
