//! Cai, Hu, Yao and Zhao, "The Elliptic Net Algorithm Revisited".

use super::{arithmetic, beside, miller, one_lane};
use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, scalar};
use crate::tables::bare;
use crate::timing::{best, best_of_list, timed};
use num_bigint::BigUint;
use pointgate_core::measure_pairing::{BarePairing, NetVariant, Part, Recurrence, multiplication_by_net};
use pointgate_core::{Curve, Group, Multiplication, PairingAlgorithm};

pub fn tables() -> String {
    format!("{}\n{}", pairings(), multiples())
}

/// The cells of one curve: each variant, the library's net, its products, and the time that the last variant saves.
fn column(curve: Curve, variants: &[NetVariant], cycles: [u32; 12], miller_cycles: u32) -> Vec<String> {
    let library = BarePairing::new(curve, PairingAlgorithm::EllipticNet, one_lane()).expect("the net is on offer");
    let nets = variants.iter().map(|variant| BarePairing::by_net(curve, *variant));
    let all = Vec::from_iter(nets.chain([library, miller(curve)]));
    assert!(all.iter().all(|pairing| pairing.value() == all[13].value()), "the pairings of {curve} differ");
    let times = best_of_list(8, all.iter().map(|pairing| bare(pairing, Part::Product(1))).collect());
    let cell = |i: usize| beside(times[i] / times[13], f64::from(cycles[i.min(11)]) / f64::from(miller_cycles));
    let [net, miller] = [PairingAlgorithm::EllipticNet, PairingAlgorithm::Miller].map(|algorithm| {
        let counts = BarePairing::counting(curve, algorithm).counts(Part::Product(1));
        f64::from(counts.products + counts.reductions)
    });
    let saved = [times[11] / times[0], f64::from(cycles[11]) / f64::from(cycles[0])].map(|left| 100.0 * (1.0 - left));
    (0..13).map(cell).chain([figure(net / miller), format!("**{:.0}%** ({:.0}%)", saved[0], saved[1])]).collect()
}

fn pairings() -> Table {
    use Recurrence::*;
    let (mut names, mut variants) = (Vec::new(), Vec::new());
    for (place, is_on_twist) in [("curve", false), ("twist", true)] {
        for (name, recurrence) in [("Original", Original), ("Improved", Improved), ("Inversion-free", InversionFree)] {
            for (manner, is_lazy) in [("", false), (", lazy", true)] {
                names.push(format!("{name}, on the {place}{manner}"));
                variants.push(NetVariant { recurrence, is_on_twist, is_lazy });
            }
        }
    }
    let more = [
        "`elliptic-net`",
        "Its products and reductions, over Miller's",
        "Time saved from the first net to the twelfth",
    ];
    names.extend(more.map(String::from));
    // Thousands of cycles.
    let bls = [25524, 24599, 23508, 22586, 23554, 22722, 4890, 4463, 4749, 4325, 4575, 4315];
    let kss = [136542, 132700, 122629, 119991, 122681, 120686, 40949, 39440, 40676, 39276, 40291, 38904];
    let columns = [column(Curve::Bls12_381, &variants, bls, 3123), column(Curve::Kss18_676, &variants, kss, 17149)];
    let mut table = Table::new("Tables 3 and 4: a pairing's time over Miller's | bls12-381 | kss18-676");
    for (i, name) in names.iter().enumerate() {
        table.row(format!("{name} | {} | {}", columns[0][i], columns[1][i]));
    }
    table
}

fn multiples() -> Table {
    let mut table = Table::new(
        "Tables 5 and 6: a multiple | The original net, µs | Times faster if lazy | By `elliptic-net` | By `double-and-add`",
    );
    for (curve, printed) in [(Curve::P384, 2234.0 / 1980.0), (Curve::P521, 4920.0 / 4530.0)] {
        let by = &scalar(curve, &mut generator());
        let point = &arithmetic(curve, Group::G1).generator().expect("a generator");
        let library = |algorithm| {
            let arithmetic = arithmetic(curve, Group::G1).multiplication(algorithm);
            move || arithmetic.multiply_unchecked(point, by).expect("a member")
        };
        let expected = BigUint::from_bytes_be(&library(Multiplication::DoubleAndAdd)()[..point.len() / 2]);
        let [eager, lazy] = [false, true].map(|is_lazy| {
            let (net, expected) = (multiplication_by_net(curve, &BigUint::from_bytes_be(by), is_lazy), &expected);
            timed(1, move || assert_eq!(net(), *expected))
        });
        let [net, plain] = [Multiplication::EllipticNet, Multiplication::DoubleAndAdd]
            .map(library)
            .map(|work| timed(1, move || drop(work())));
        let [eager, lazy, net, plain] = best(10, [eager, lazy, net, plain]);
        let gains = [beside(eager / lazy, printed), figure(eager / net), figure(eager / plain)];
        table.row(format!("{curve} | {} | {}", microseconds(eager), gains.join(" | ")));
    }
    table
}
