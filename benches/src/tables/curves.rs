//! Every curve and group by method.

use super::edwards::other_curves;
use crate::document::{Table, figure, microseconds};
use crate::inputs::{LARGE, encoded, members, width};
use crate::peers::arkworks_points;
use crate::timing::{Side, best, best_of_list, timed, validating};
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Validator, measure};

/// An exact test costs the same for each point, so this many stand for all.
const SAMPLE: usize = 128;

fn raw(curve: Curve, group: Group, method: Method) -> Validator {
    Validator::new(curve, group).encoding(Encoding::Raw).method(method)
}

/// The time of the multiplications that `method` is counted to take.
fn floor<'a>(curve: Curve, group: Group, method: Method) -> Side<'a> {
    const COUNT: usize = 200_000;
    let count = measure::multiplications(curve, group, method).expect("an exact test on offer");
    let mut one = timed(COUNT, move || measure::multiply(curve, Backend::Auto, COUNT));
    Box::new(move || one() * count)
}

pub fn by_method() -> String {
    let mut table = Table::new(
        "Curve | Group | `order` | `endomorphism` | over its multiplications | `prefilter-batch` | `auto` | It chose | \
         `endomorphism` / `auto`",
    );
    for (curve, group) in other_curves().flat_map(|curve| curve.groups().iter().map(|group| (*curve, *group))) {
        let points = members(curve, group, LARGE);
        let methods = curve.methods(group);
        let sample = |count: usize| &points[..count * width(curve, group, Encoding::Raw)];
        let side = |method, points| validating(raw(curve, group, method), points, &[]);
        let mut sides = vec![side(Method::Order, sample(16)), side(Method::Auto, &points)];
        if methods.contains(&Method::Endomorphism) {
            sides.extend([side(Method::Endomorphism, sample(SAMPLE)), floor(curve, group, Method::Endomorphism)]);
        }
        sides.extend(methods.contains(&Method::PrefilterBatch).then(|| side(Method::PrefilterBatch, &points)));
        let times = best_of_list(if group == Group::G1 { 3 } else { 2 }, sides);
        let cell = |side: usize| times.get(side).copied().map_or(String::new(), microseconds);
        // With the first point spoilt, the call ends after decoding one chunk but still reports its plan.
        let mut spoilt = points.clone();
        spoilt[..width(curve, group, Encoding::Raw)].fill(0xff);
        let chosen =
            raw(curve, group, Method::Auto).identify(false).validate_packed(&spoilt).expect("good options").method;
        let (counted, gain) = match times[..] {
            [_, auto, exact, floor, ..] => {
                (format!("{}×", figure(exact / floor)), format!("**{}**", figure(exact / auto)))
            }
            _ => (String::new(), String::new()),
        };
        let [order, auto, exact, prefiltered] = [0, 1, 2, 4].map(cell);
        table.row(format!(
            "{curve} | {group} | {order} | {exact} | {counted} | {prefiltered} | {auto} | `{chosen}` | {gain}"
        ));
    }
    format!("{table}\n{}", beside_arkworks())
}

fn beside_arkworks() -> Table {
    let mut table = Table::new("65,536 uncompressed | pointgate, µs a point | arkworks | Times faster");
    for (curve, group) in [(Curve::Bls12_377, Group::G1), (Curve::Bn254, Group::G2)] {
        let encoding = Encoding::ArkworksUncompressed;
        let points = encoded(curve, group, &members(curve, group, LARGE), encoding);
        let ours = validating(Validator::new(curve, group).encoding(encoding), &points, &[]);
        let [ours, theirs] = best(5, [ours, arkworks_points(curve, group, encoding, &points)]);
        table.row(format!(
            "{curve} {group} | {} | {} | **{}**",
            microseconds(ours),
            microseconds(theirs),
            figure(theirs / ours)
        ));
    }
    table
}
