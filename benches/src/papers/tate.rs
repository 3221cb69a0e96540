//! Dai, He, Koshelev, Peng and Yang, "Revisiting subgroup membership testing on pairing-friendly curves via the Tate
//! pairing".

use super::{arithmetic, beside, one_lane, validator};
use crate::document::{Table, figure, microseconds};
use crate::inputs::members;
use crate::timing::{best, timed, validating};
use pointgate_core::{Backend, Curve, Group, Method, TateVariant, measure};

const SAMPLE: usize = 64;

pub fn tables() -> String {
    use Curve::*;
    // Figure 2's speed-ups without precomputation and with it, and Table 6's multiplications and squarings with it.
    let printed = [
        (Bls12_381, Some([1.0 / 1.146, 1.348]), 375 + 885),
        (Bls12_446, Some([1.0 / 1.414, 1.106]), 439 + 1039),
        (Bw13_310, Some([1.620, 2.106]), 277 + 665),
        (Bw19_286, None, 244 + 597),
        (Bls24_315, Some([1.224, 1.639]), 297 + 687),
        (Bls24_509, Some([1.462, 1.981]), 401 + 1113),
        (Bls48_575, Some([1.806, 2.231]), 426 + 1199),
    ];
    let mut table = Table::new(
        "Curve | `endomorphism`, µs | Figure 2: times faster, without precomputation | With it | With it, in lanes | \
         Table 6: multiplications with it | Those of `endomorphism`",
    );
    for (curve, speed_ups, count) in printed {
        let points = members(curve, Group::G1, SAMPLE);
        let side = |method, backend| validating(validator(curve, Group::G1, method).backend(backend), &points, &[]);
        let without = |point| arithmetic(curve, Group::G1).check_by_tate(point, TateVariant::WithoutPrecomputation);
        let sides = [
            side(Method::Endomorphism, one_lane()),
            timed(SAMPLE, || points.chunks(points.len() / SAMPLE).try_for_each(without).expect("members")),
            side(Method::Tate, one_lane()),
            side(Method::Endomorphism, Backend::Auto),
            side(Method::Tate, Backend::Auto),
        ];
        let times = best(10, sides);
        let [without, with] = [0, 1].map(|i| {
            let ours = times[0] / times[i + 1];
            speed_ups.map_or(format!("**{}**", figure(ours)), |printed| beside(ours, printed[i]))
        });
        let [tate, exact] = [Method::Tate, Method::Endomorphism]
            .map(|method| measure::multiplications(curve, Group::G1, method).expect("the test is on offer"));
        let (time, in_lanes) = (microseconds(times[0]), figure(times[3] / times[4]));
        table.row(format!("{curve} | {time} | {without} | {with} | {in_lanes} | {tate:.0} ({count}) | {exact:.0}"));
    }
    table.to_string()
}
