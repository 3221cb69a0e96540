//! Cofactor clearing and scalar multiplication, each beside the plain way.

use super::edwards::other_curves;
use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, members, scalar, vectors, width};
use crate::timing::{best, timed};
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Multiplication};

/// "plain → fast (gain)".
fn comparison([plain, fast]: [f64; 2]) -> String {
    format!("{} → {} ({}×)", microseconds(plain), microseconds(fast), figure(plain / fast))
}

pub fn measure() -> String {
    let Ok(backend) = Backend::Adx.resolve() else { return "This CPU cannot run `adx`.\n".to_owned() };
    let mut table =
        Table::new("Curve | Group | Times the cofactor → clearing, µs | Double-and-add → decomposed or net, µs");
    for (curve, group) in other_curves().flat_map(|curve| curve.groups().iter().map(|group| (*curve, *group))) {
        let arithmetic = Arithmetic::new(curve, group).encoding(Encoding::Raw).backend(backend);
        let multiplying = |algorithm, element: Vec<u8>, scalar: Vec<u8>| {
            timed(1, move || {
                drop(arithmetic.multiplication(algorithm).multiply_unchecked(&element, &scalar).expect("an element"))
            })
        };
        let clearing = curve.cofactor(group).filter(|cofactor| *cofactor != [1]).map_or(String::new(), |cofactor| {
            let point = &vectors(curve, group, "random on the curve")[..width(curve, group, Encoding::Raw)];
            let fast = timed(1, || assert!(arithmetic.clear_cofactor(&[point]).expect("a curve").is_valid()));
            comparison(best(2, [multiplying(Multiplication::DoubleAndAdd, point.to_vec(), cofactor), fast]))
        });
        let fast = if matches!(curve, Curve::P256 | Curve::P384 | Curve::P521) {
            Multiplication::EllipticNet
        } else if curve == Curve::Secp256k1 {
            Multiplication::Auto
        } else {
            Multiplication::Endomorphism
        };
        let side = |algorithm| multiplying(algorithm, members(curve, group, 1), scalar(curve, &mut generator()));
        table.row(format!(
            "{curve} | {group} | {clearing} | {}",
            comparison(best(2, [Multiplication::DoubleAndAdd, fast].map(side)))
        ));
    }
    table.to_string()
}
