//! The map from a whole curve onto its subgroup: the product of the record's factors.

use crate::Group;
use crate::curve::record::Factor;
use crate::curve::{Affine, Digits, Law, Record, Relation, Weierstrass, evaluate};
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

    /// Replaces each block of points by its images, and adds the lanes in which they are at infinity to its mask. Such
    /// lanes go on with coordinates that mean nothing.
    #[inline(never)]
    pub fn apply<F: Field>(&self, curve: &Weierstrass<F>, blocks: &mut [(Affine<F>, Mask)]) {
        for stage in &self.0 {
            let image = |(points, _): &(Affine<F>, Mask)| match stage {
                Stage::Integer(digits) => curve.times(&curve.lift(points), digits),
                Stage::Map(relation) => relation.apply(curve, points),
            };
            let images = curve.all_to_affine(&Vec::from_iter(blocks.iter().map(image)));
            for (block, (images, vanished)) in blocks.iter_mut().zip(images) {
                *block = (images, block.1 | vanished);
            }
        }
    }
}
