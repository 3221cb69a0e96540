//! The twisted Edwards curves, from compressed bytes to verdict, beside curve25519-dalek and arkworks.

use crate::document::{Table, figure, microseconds};
use crate::inputs::{LARGE, encoded, members};
use crate::peers::arkworks_points;
use crate::timing::{Side, best_of_list, timed, validating};
use curve25519_dalek::edwards::CompressedEdwardsY;
use pointgate_core::{Curve, Encoding, Group, Method, Validator};

const CURVES: [Curve; 4] = [Curve::Ed25519, Curve::Jubjub, Curve::Bandersnatch, Curve::BabyJubjub];
const WIDTH: usize = 32;
/// An exact test costs the same for each point, so this many stand for all.
const SAMPLE: usize = 256;
const ROUNDS: usize = 9;

/// The curves of the other sections, which compare methods that Edwards curves lack.
pub fn other_curves() -> impl Iterator<Item = &'static Curve> {
    Curve::ALL.iter().filter(|curve| !CURVES.contains(curve))
}

fn dalek(packed: &[u8]) -> Side<'_> {
    timed(packed.len() / WIDTH, move || {
        for bytes in packed.as_chunks::<WIDTH>().0 {
            assert!(CompressedEdwardsY(*bytes).decompress().is_some_and(|point| point.is_torsion_free()));
        }
    })
}

pub fn measure() -> String {
    let mut table = Table::new(
        "65,536 compressed | `order`, µs a point | `tate` | `batch` | `auto` | Peer | Its time | Times faster",
    );
    for curve in CURVES {
        let encoding = if curve == Curve::Ed25519 { Encoding::Rfc8032 } else { Encoding::Arkworks };
        let points = encoded(curve, Group::G1, &members(curve, Group::G1, LARGE), encoding);
        let sample = &points[..SAMPLE * WIDTH];
        let ours = |method, points| {
            validating(Validator::new(curve, Group::G1).encoding(encoding).method(method), points, &[])
        };
        let (name, peer) = match curve {
            Curve::Ed25519 => ("curve25519-dalek", dalek(sample)),
            _ => ("arkworks", arkworks_points(curve, Group::G1, encoding, sample)),
        };
        let mut sides =
            vec![ours(Method::Order, sample), ours(Method::Batch, &points), ours(Method::Auto, &points), peer];
        sides.extend(curve.methods(Group::G1).contains(&Method::Tate).then(|| ours(Method::Tate, sample)));
        let times = best_of_list(ROUNDS, sides);
        let [order, batch, auto, peer, tate] =
            [0, 1, 2, 3, 4].map(|side| times.get(side).copied().map_or(String::new(), microseconds));
        let gain = figure(times[3] / times[2]);
        table.row(format!("{curve} | {order} | {tate} | {batch} | {auto} | {name} | {peer} | **{gain}**"));
    }
    table.to_string()
}
