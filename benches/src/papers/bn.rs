//! Aranha, Karabina, Longa, Gebotys and López, "Faster Explicit Formulas for Computing Pairings over Ordinary Curves".

use super::{beside, counts_beside};
use crate::document::{Table, microseconds};
use crate::tables::bare;
use crate::timing::best;
use pointgate_core::measure_pairing::{BarePairing, Part, Techniques};
use pointgate_core::{Curve, PairingAlgorithm};

pub fn tables() -> String {
    let variants =
        [Techniques::Basic, Techniques::CompressedSquaring, Techniques::LazyReduction].map(BarePairing::nogami);
    let [basic, compressed, lazy] = variants.each_ref().map(|pairing| bare(pairing, Part::Product(1)));
    let [miller, power] = [Part::Loop, Part::FinalPower].map(|part| bare(&variants[2], part));
    let [basic, compressed, lazy, miller, power] = best(30, [basic, compressed, lazy, miller, power]);

    let counting = BarePairing::counting(Curve::Bn254Nogami, PairingAlgorithm::Miller);
    let mut parts = Table::new("Tables 2 and 4: bn254-nogami | Products in Fp | Reductions | µs | Share of the time");
    for (name, part, counts, time, share) in [
        ("The Miller loop", Part::Loop, [6504, 2736], miller, 898.0 / 1562.0),
        ("The final exponentiation", Part::FinalPower, [3648, 1926], power, 664.0 / 1562.0),
    ] {
        let (counts, share) = (counts_beside(counting.counts(part), counts), beside(time / (miller + power), share));
        parts.row(format!("{name} | {counts} | {} | {share}", microseconds(time)));
    }

    let mut gains = Table::new("Table 3 | µs | Time saved");
    gains.row(format!("Lazy reduction in Fp2 only | {} | ", microseconds(basic)));
    for (name, time, printed) in
        [("With compressed squaring", compressed, "5% to 7%"), ("And lazy reduction throughout", lazy, "18% to 22%")]
    {
        gains.row(format!("{name} | {} | **{:.0}%** ({printed})", microseconds(time), 100.0 * (1.0 - time / basic)));
    }
    format!("{parts}\n{gains}")
}
