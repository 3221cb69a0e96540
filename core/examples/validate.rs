//! Validates a batch of BLS12-381 points with two bad ones in it: `cargo run --release --example validate`.

use pointgate_core::{Arithmetic, Curve, Error, Group, Validator};

fn main() -> Result<(), Error> {
    let g1 = Arithmetic::new(Curve::Bls12_381, Group::G1);
    let generator = g1.generator()?;
    let mut points = (1..=1000u16).map(|n| g1.multiply(&generator, &n.to_be_bytes())).collect::<Result<Vec<_>, _>>()?;

    // The point with x = 0 is on the curve, but has order 3.
    points[17].fill(0);
    points[17][0] = 0x80;
    // A common mistake: zeros in place of the point at infinity.
    points[404].fill(0);

    let validator = Validator::new(Curve::Bls12_381, Group::G1);
    let report = validator.validate(&points)?;
    println!("{} of {} points are invalid (method: {})", report.invalid.len(), report.count, report.method);
    for bad in &report.invalid {
        println!("point {}: {}", bad.index, bad.reason);
        if let Some(hint) = validator.hint(&points[bad.index], bad.reason) {
            println!("  {hint}");
        }
    }
    Ok(())
}
