//! Cofactor clearing and scalar multiplication, each beside the plain way.

use super::edwards::other_curves;
use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, members, scalar, vectors, width};
use crate::timing::{Side, best, timed};
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Group, Multiplication};

/// "fast (gain)".
fn comparison([plain, fast]: [f64; 2]) -> String {
    format!("{} ({}×)", microseconds(fast), figure(plain / fast))
}

fn multiplying(arithmetic: Arithmetic, algorithm: Multiplication, element: Vec<u8>, scalar: Vec<u8>) -> Side<'static> {
    timed(1, move || {
        drop(arithmetic.multiplication(algorithm).multiply_unchecked(&element, &scalar).expect("an element"))
    })
}

/// Against a multiplication by the cofactor. Empty where that is 1.
fn clearing(arithmetic: Arithmetic, curve: Curve, group: Group) -> String {
    curve.cofactor(group).filter(|cofactor| *cofactor != [1]).map_or(String::new(), |cofactor| {
        let point = &vectors(curve, group, "random on the curve")[..width(curve, group, Encoding::Raw)];
        let fast = timed(1, || assert!(arithmetic.clear_cofactor(&[point]).expect("a curve").is_valid()));
        comparison(best(2, [multiplying(arithmetic, Multiplication::DoubleAndAdd, point.to_vec(), cofactor), fast]))
    })
}

/// Against double-and-add.
fn multiple(arithmetic: Arithmetic, curve: Curve, group: Group) -> String {
    let fast = match curve {
        Curve::P256 | Curve::P384 | Curve::P521 => Multiplication::EllipticNet,
        Curve::Secp256k1 => Multiplication::Auto,
        _ => Multiplication::Endomorphism,
    };
    let side =
        |algorithm| multiplying(arithmetic, algorithm, members(curve, group, 1), scalar(curve, &mut generator()));
    comparison(best(2, [Multiplication::DoubleAndAdd, fast].map(side)))
}

pub fn measure() -> String {
    use Group::{G1, G2, Gt};
    let Ok(backend) = Backend::Adx.resolve() else { return "This CPU cannot run `adx`.\n".to_owned() };
    let mut table = Table::new("Curve | Clearing G1 | G2 | A multiple in G1 | G2 | GT");
    for &curve in other_curves() {
        let cell = |operation: fn(Arithmetic, Curve, Group) -> String, group| {
            let arithmetic = Arithmetic::new(curve, group).encoding(Encoding::Raw).backend(backend);
            if curve.groups().contains(&group) { operation(arithmetic, curve, group) } else { String::new() }
        };
        let clearings = [G1, G2].map(|group| cell(clearing, group)).join(" | ");
        table.row(format!("{curve} | {clearings} | {}", [G1, G2, Gt].map(|group| cell(multiple, group)).join(" | ")));
    }
    table.to_string()
}
