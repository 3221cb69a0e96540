//! The map from a whole curve onto its subgroup: the product of the record's factors.

use super::Normalize;
use crate::Group;
use crate::curve::record::Factor;
use crate::curve::{Affine, Digits, Law, Record, Relation, evaluate};
use crate::encoding::PointCodec;
use crate::field::{Field, Mask};

enum Stage {
    Integer(Digits),
    Map(Relation),
}

pub(crate) struct Clearing(Vec<Stage>);

impl Clearing {
    pub fn new(record: &Record, group: Group) -> Self {
        let seed = record.seed();
        let stage = |factor: &Factor| match *factor {
            Factor::Integer(polynomial, divisor) => {
                Stage::Integer(Digits::new(&(evaluate(polynomial, &seed) / divisor)))
            }
            Factor::Map(coefficients) => Stage::Map(Relation::new(coefficients, &seed)),
        };
        Self(record.points(group).iter().flat_map(|points| points.clearing).map(stage).collect())
    }

    /// The images, and the lanes in which they are at infinity. Such lanes go on with coordinates that mean nothing.
    #[inline(never)]
    pub fn apply<F: Field>(&self, codec: &PointCodec<F>, mut points: Affine<F>) -> (Affine<F>, Mask) {
        let (curve, mut at_infinity) = (&codec.curve, 0);
        for stage in &self.0 {
            let (images, vanished) = codec.normalize(&match stage {
                Stage::Integer(digits) => curve.times(&curve.lift(&points), digits),
                Stage::Map(relation) => relation.apply(curve, &points),
            });
            points = images;
            at_infinity |= vanished;
        }
        (points, at_infinity)
    }
}
