//! Dai, He, Peng, Yang and Zhao, "Revisiting Pairing-friendly Curves with Embedding Degrees 10 and 14".

use super::{arithmetic, beside, counts_beside, miller, multiplying, one_lane, validator};
use crate::document::{Table, figure, microseconds};
use crate::inputs::members;
use crate::tables::bare;
use crate::timing::{Side, best, best_of_list, timed};
use pointgate_core::Curve::{self, Bls12_446, Bn446, Bw10_480, Bw10_511, Bw10_512, Bw13_310, Bw14_351, Bw14_382};
use pointgate_core::Group::{self, G1, G2, Gt};
use pointgate_core::measure_pairing::{BarePairing, Part};
use pointgate_core::{Method, PairingAlgorithm};

const SAMPLE: usize = 16;

pub fn tables() -> String {
    format!("{}\n{}", counts(), timings())
}

fn counts() -> Table {
    // Products with squares, and reductions.
    let printed = [
        (Bw10_480, [24452 + 4936, 9443]),
        (Bw10_511, [22479 + 4704, 8638]),
        (Bw10_512, [24581 + 5040, 9471]),
        (Bw14_351, [25766 + 6105, 8805]),
        (Bw14_382, [29723 + 6885, 10011]),
    ];
    let pairings = printed.map(|(curve, _)| miller(curve));
    let times = best(10, pairings.each_ref().map(|pairing| bare(pairing, Part::Product(1))));
    let mut table = Table::new("Table 8: one pairing | Products in Fp | Reductions | µs");
    for ((curve, printed), time) in printed.into_iter().zip(times) {
        let counts = BarePairing::counting(curve, PairingAlgorithm::Miller).counts(Part::Product(1));
        table.row(format!("{curve} | {} | {}", counts_beside(counts, printed), microseconds(time)));
    }
    table
}

#[derive(Clone, Copy)]
enum Operation {
    Hash(Group),
    Multiple(Group),
    Test(Group),
    Pairing(Part),
}

impl Operation {
    /// `None` if the curve lacks the group.
    fn side<'a>(self, curve: Curve) -> Option<Side<'a>> {
        let (Self::Hash(group) | Self::Multiple(group) | Self::Test(group)) = self else {
            let (Self::Pairing(part), true) = (self, curve.groups().contains(&G2)) else { return None };
            let pairing = miller(curve);
            return Some(timed(1, move || pairing.run(part)));
        };
        curve.groups().contains(&group).then(|| match self {
            Self::Hash(_) => timed(SAMPLE, move || {
                (0..SAMPLE as u8)
                    .for_each(|byte| drop(arithmetic(curve, group).hash_to_group(&[byte], b"tag").expect("a map")));
            }),
            Self::Multiple(_) => multiplying(curve, group),
            _ => {
                let method = if (curve, group) == (Bn446, G1) { Method::CurveEquation } else { Method::Endomorphism };
                let (validator, points) =
                    (validator(curve, group, method).backend(one_lane()), members(curve, group, SAMPLE));
                timed(SAMPLE, move || assert!(validator.validate_packed(&points).expect("good options").is_valid()))
            }
        })
    }
}

fn timings() -> Table {
    use Operation::*;
    const CURVES: [Curve; 4] = [Bls12_446, Bn446, Bw14_351, Bw13_310];
    // Thousands of cycles. BN-446's five pairings are printed as 1053; its other products give the lost digit.
    let printed = [
        ("Hashing to G1", Hash(G1), [697, 427, 422, 274]),
        ("Hashing to G2", Hash(G2), [1630, 1361, 7402, 16699]),
        ("A multiple in G1", Multiple(G1), [541, 791, 362, 268]),
        ("A multiple in G2", Multiple(G2), [918, 1394, 3548, 7247]),
        ("A power in GT", Multiple(Gt), [1322, 2243, 1122, 1062]),
        ("The test of G1", Test(G1), [389, 8, 345, 269]),
        ("The test of G2", Test(G2), [333, 487, 938, 1176]),
        ("The test of GT", Test(Gt), [372, 540, 391, 223]),
        ("The Miller loop", Pairing(Part::Loop), [1554, 2480, 1621, 1719]),
        ("The final exponentiation", Pairing(Part::FinalPower), [1835, 1589, 2390, 2579]),
        ("One pairing", Pairing(Part::Product(1)), [3389, 4069, 4011, 4298]),
        ("A product of 2", Pairing(Part::Product(2)), [4439, 5717, 5294, 5640]),
        ("A product of 5", Pairing(Part::Product(5)), [7614, 10533, 9476, 9621]),
        ("A product of 8", Pairing(Part::Product(8)), [10790, 15349, 13035, 13603]),
    ];
    let mut table = Table::new("Table 11: time over bls12-446's | bls12-446, µs | bn446 | bw14-351 | bw13-310");
    for (name, operation, cycles) in printed {
        let times = best_of_list(8, CURVES.into_iter().filter_map(|curve| operation.side(curve)).collect());
        let cells = [1, 2, 3].map(|i| {
            let printed = f64::from(cycles[i]) / f64::from(cycles[0]);
            times.get(i).map_or(format!("({})", figure(printed)), |time| beside(time / times[0], printed))
        });
        table.row(format!("{name} | {} | {}", microseconds(times[0]), cells.join(" | ")));
    }
    table
}
