//! Koshelev, El Housni and Fotiadis, "Batch subgroup membership testing on pairing-friendly curves".

use super::{arithmetic, beside, miller, multiplying, validator};
use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, members, scalar, width};
use crate::tables::bare;
use crate::timing::{Side, best, timed, validating};
use pointgate_core::Curve::{self, Bls12_376Strong, Bls12_377, Bls12_377Strong, Bls12_381};
use pointgate_core::measure_pairing::Part;
use pointgate_core::{Encoding, Group, Method, measure};

const SOUNDNESS_BITS: u32 = 60;
const LARGEST: usize = 21;

pub fn tables() -> String {
    format!("{}\n{}", sweep(), operations())
}

/// Figures 1 to 4. The paper's text gives only their ranges.
fn sweep() -> Table {
    let curves = [
        (Bls12_381, "below 1, then slightly above"),
        (Bls12_377, "below 1, then 1.35 to 4.11"),
        (Bls12_377Strong, "about 1, then 1.6 to 2.3"),
        (Bls12_376Strong, "about 1, then 1.7 to 2.4"),
    ];
    let sizes = (5..=LARGEST).step_by(2);
    let header = String::from_iter(sizes.clone().map(|bits| format!(" | 2^{bits}")));
    let mut table = Table::new(&format!("Figures 1 to 4: times faster than exact tests{header} | In the paper"));
    for (curve, printed) in curves {
        let all = members(curve, Group::G1, 1 << LARGEST);
        let first = |bits: usize| &all[..width(curve, Group::G1, Encoding::Raw) << bits];
        let side = |method, bits| {
            validating(validator(curve, Group::G1, method).soundness_bits(SOUNDNESS_BITS), first(bits), &[])
        };
        let mut cells = [String::new(), String::new()];
        for bits in sizes.clone() {
            let published = match curve {
                Bls12_377 => side(Method::Batch, bits),
                _ => {
                    timed(1 << bits, move || assert!(measure::published_prefilter(curve, first(bits), SOUNDNESS_BITS)))
                }
            };
            let sides = [side(Method::Endomorphism, bits.min(7)), published, side(Method::Auto, bits)];
            let [exact, published, auto] = best(if bits < 19 { 3 } else { 1 }, sides);
            cells[0] += &format!(" | **{}**", figure(exact / published));
            cells[1] += &format!(" | {}", figure(exact / auto));
        }
        table.row(format!("{curve}{} | {printed}", cells[0]));
        table.row(format!("by `auto`{} | ", cells[1]));
    }
    table
}

fn summing<'a>(curve: Curve, group: Group, count: usize) -> Side<'a> {
    let mut random = generator();
    let points = members(curve, group, count);
    let terms =
        Vec::from_iter(points.chunks(points.len() / count).map(|point| (point.to_vec(), scalar(curve, &mut random))));
    timed(1, move || drop(arithmetic(curve, group).linear_combination(&terms).expect("members")))
}

fn operations() -> Table {
    const CURVES: [Curve; 3] = [Bls12_381, Bls12_377Strong, Bls12_376Strong];
    let mut table = Table::new("Table 5: time over bls12-381's | bls12-381, µs | bls12-377-strong | bls12-376-strong");
    let mut row = |name: &str, printed: [f64; 3], sides: [Side<'_>; 3]| {
        let times = best(5, sides);
        let [first, second] = [1, 2].map(|i| beside(times[i] / times[0], printed[i] / printed[0]));
        table.row(format!("{name} | {} | {first} | {second}", microseconds(times[0])));
    };
    for (name, group, printed) in [
        ("G1", Group::G1, [[0.079, 0.081, 0.078], [1.049, 1.053, 1.041], [9443.791, 9357.049, 9363.302]]),
        ("G2", Group::G2, [[0.198, 0.283, 0.239], [3.049, 3.393, 3.008], [25120.589, 27640.164, 25136.455]]),
    ] {
        row(&format!("{name}, one multiple"), printed[0], CURVES.map(|curve| multiplying(curve, group)));
        row(&format!("{name}, a sum of 2^5"), printed[1], CURVES.map(|curve| summing(curve, group, 1 << 5)));
        row(&format!("{name}, a sum of 2^14 (2^21)"), printed[2], CURVES.map(|curve| summing(curve, group, 1 << 14)));
    }
    let pairings = CURVES.map(miller);
    for (name, pairs, printed) in [
        ("One pairing", 1, [0.704, 0.876, 0.812]),
        ("A product of 2", 2, [0.836, 1.165, 1.032]),
        ("A product of 4", 4, [1.213, 1.463, 1.344]),
        ("A product of 10", 10, [2.363, 3.430, 2.703]),
    ] {
        row(name, printed, pairings.each_ref().map(|pairing| bare(pairing, Part::Product(pairs))));
    }
    table
}
