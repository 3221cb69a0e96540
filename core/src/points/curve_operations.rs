//! Operations on blocks of points of G1's or G2's curve, in lanes.

use crate::coordinates::{Coordinates, PointList, import_points};
use crate::curve::{Law, Record};
use crate::encoding::{Codec, Layout, PointCodec, Status};
use crate::field::{Field, Integer, MAX_LANES, lanes_of};
use crate::hash::first_points;
use crate::membership::{ExactTests, Subgroup};
use crate::msm::{self, Bases, Loader, Timing};
use crate::ops::{Clearing, Normalize};
use crate::{Error, Group};
use ark_ff::BigInteger;

/// G1's or G2's curve on one back end.
pub(crate) trait CurveOperations: Loader + Send {
    /// For at most a block of lanes: writes each image to its stretch of zeroed `out`, and returns its status.
    fn clear_cofactor(&self, layout: &Layout, items: &[&[u8]], out: &mut [u8]) -> [Status; MAX_LANES];
    /// `None` is the identity. Fails if the encoding cannot write the point.
    fn encode(&self, layout: &Layout, point: Option<&Coordinates>) -> Result<Vec<u8>, Error>;
    /// As [`first_points`], for a field of four words.
    fn first_points(&self, starts: &[&[u64]]) -> PointList;
}

struct Operations<F: Field> {
    subgroup: &'static Subgroup<PointCodec<F>>,
    clearing: Clearing,
}

pub(super) fn curve_operations<F: Field>(
    subgroup: &'static Subgroup<PointCodec<F>>,
    record: &Record,
    group: Group,
) -> Box<dyn CurveOperations> {
    Box::new(Operations { subgroup, clearing: Clearing::new(record, group) })
}

impl<F: Field> Loader for Operations<F> {
    fn timing(&self) -> Timing {
        let profile = self.subgroup.profile();
        let (doubling, addition) = self.subgroup.codec.curve.step_costs();
        Timing {
            lanes: F::LANES,
            addition: profile.additions_cost(1.0) * profile.nanoseconds,
            inversion: profile.inversion * profile.nanoseconds,
            horner_step: (doubling + addition) * profile.nanoseconds,
        }
    }

    fn load(&self, points: &[&Coordinates], image_power: Option<usize>) -> Box<dyn Bases + '_> {
        msm::load(&self.subgroup.codec.curve, points, image_power)
    }
}

impl<F: Field> CurveOperations for Operations<F> {
    fn clear_cofactor(&self, layout: &Layout, items: &[&[u8]], out: &mut [u8]) -> [Status; MAX_LANES] {
        let codec = &self.subgroup.codec;
        let (points, mut status) = codec.decode(layout, items);
        if status.contains(&Status::OnCurve) {
            let mut block = [(points, 0)];
            self.clearing.apply(&codec.curve, &mut block);
            let [(images, at_infinity)] = block;
            codec.encode(layout, &images, out);
            for lane in lanes_of(at_infinity) {
                if status[lane] == Status::OnCurve {
                    status[lane] = Status::Identity;
                }
            }
        }
        status
    }

    fn encode(&self, layout: &Layout, point: Option<&Coordinates>) -> Result<Vec<u8>, Error> {
        let codec = &self.subgroup.codec;
        codec.encode_first(layout, point.map(|point| (import_points(&codec.curve.field, &[point]), 0)))
    }

    fn first_points(&self, starts: &[&[u64]]) -> PointList {
        if const { F::DEGREE == 1 && Integer::<F>::NUM_LIMBS == 4 } {
            first_points(&self.subgroup.codec, starts)
        } else {
            unreachable!("only BN254's G1 is hashed to in this way")
        }
    }
}
