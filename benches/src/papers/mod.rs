//! The tables of `docs/papers.md`, one module for each paper. The constants are the papers' printed figures.

pub mod batch;
pub mod bn;
pub mod bw;
pub mod net;
pub mod tate;

use crate::document::figure;
use crate::inputs::{generator, members, scalar};
use crate::timing::{Side, timed};
use pointgate_core::measure_pairing::{BarePairing, Counts};
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Group, Method, PairingAlgorithm, Validator};

/// The papers' programs all take one element at a time.
fn one_lane() -> Backend {
    Backend::Adx.resolve().unwrap_or(Backend::Portable)
}

fn arithmetic(curve: Curve, group: Group) -> Arithmetic {
    Arithmetic::new(curve, group).encoding(Encoding::Raw).backend(one_lane())
}

fn validator(curve: Curve, group: Group, method: Method) -> Validator {
    Validator::new(curve, group).encoding(Encoding::Raw).method(method)
}

fn miller(curve: Curve) -> BarePairing {
    BarePairing::new(curve, PairingAlgorithm::Miller, one_lane()).expect("the curve has a pairing")
}

/// A member times a random scalar, with the scalar split by the group's endomorphism.
fn multiplying<'a>(curve: Curve, group: Group) -> Side<'a> {
    const SCALARS: usize = 8;
    let (element, mut random) = (members(curve, group, 1), generator());
    let scalars = [(); SCALARS].map(|()| scalar(curve, &mut random));
    let arithmetic = arithmetic(curve, group);
    timed(SCALARS, move || {
        scalars.iter().for_each(|by| drop(arithmetic.multiply_unchecked(&element, by).expect("a member")))
    })
}

/// Our ratio, with the paper's in brackets.
fn beside(ours: f64, printed: f64) -> String {
    format!("**{}** ({})", figure(ours), figure(printed))
}

/// Our products and reductions, each with the paper's in brackets.
fn counts_beside(ours: Counts, [products, reductions]: [u32; 2]) -> String {
    format!("{} ({products}) | {} ({reductions})", ours.products, ours.reductions)
}
