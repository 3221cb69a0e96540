//! Groth16 beside mcl and ark-groth16, PLONK and fflonk beside single calls, and the cost of naming false proofs.

use crate::document::{Table, figure};
use crate::inputs::generator;
use crate::peers::arkworks;
use crate::timing::{Side, best, timed};
use pointgate_core::typed::{Bn254, PairingCurve};
use pointgate_proofs::Verifier;
use pointgate_proofs::snark::example::{Example, Setup};
use pointgate_proofs::snark::{Inputs, Key, Proof, ProofEncoding, Protocol};
use rand::seq::index;

const COUNT: usize = 256;
const INPUTS: usize = 2;

/// A key, with a true and a false proof for each place of a batch.
struct Circuit {
    key: Key,
    arkworks_key: Vec<u8>,
    true_proofs: Vec<Example>,
    false_proofs: Vec<Example>,
}

impl Circuit {
    fn new<C: PairingCurve>(protocol: Protocol) -> Self {
        let setup = Setup::<C>::new(protocol, INPUTS, 1);
        let true_proofs = Vec::from_iter((0..COUNT).map(|number| setup.proof(number)));
        let falsified = |mut example: Example| {
            match protocol {
                Protocol::Groth16 => example.arkworks_inputs[size_of::<u64>()] ^= 1,
                _ => example.inputs.reverse(),
            }
            example
        };
        let false_proofs = true_proofs.iter().cloned().map(falsified).collect();
        Self { key: setup.key(), arkworks_key: setup.arkworks_key(), true_proofs, false_proofs }
    }

    /// Groth16 from uncompressed bytes, and the others from snarkjs's JSON.
    fn invalid(&self, examples: &[&Example]) -> Vec<usize> {
        let report = if self.key.protocol() == Protocol::Groth16 {
            let items = examples.iter().map(|example| {
                Proof::new(ProofEncoding::Arkworks, &example.arkworks, Inputs::Arkworks(&example.arkworks_inputs))
            });
            Verifier::new().groth16(&self.key, &Vec::from_iter(items))
        } else {
            Verifier::new().plonk(&self.key, &Vec::from_iter(examples.iter().map(|example| example.as_item())))
        };
        report.expect("good options").invalid.iter().map(|invalid| invalid.index).collect()
    }

    /// One call on `count` proofs for each list of false places, which ascend.
    fn batches(&self, count: usize, false_places: Vec<Vec<usize>>) -> Side<'_> {
        let batch = |places: &Vec<usize>| {
            let source = |place| if places.contains(&place) { &self.false_proofs } else { &self.true_proofs };
            Vec::from_iter((0..count).map(|place| &source(place)[place]))
        };
        let batches = Vec::from_iter(false_places.iter().map(batch));
        timed(batches.len(), move || {
            batches.iter().zip(&false_places).for_each(|(batch, places)| assert_eq!(self.invalid(batch), *places));
        })
    }

    fn clean(&self, count: usize) -> Side<'_> {
        self.batches(count, vec![Vec::new()])
    }

    fn single_calls(&self, count: usize) -> Side<'_> {
        timed(1, move || self.true_proofs[..count].iter().for_each(|proof| assert!(self.invalid(&[proof]).is_empty())))
    }

    /// One batch composed on mcl, which must refuse it with a false proof in it.
    #[cfg(feature = "mcl")]
    fn on_mcl(&self, count: usize) -> Side<'_> {
        let proofs = &self.true_proofs[..count];
        let key = crate::mcl::Groth16::new(&self.arkworks_key, proofs);
        assert!(!key.accepts(&[&proofs[1..], &self.false_proofs[..1]].concat()));
        timed(1, move || assert!(key.accepts(proofs)))
    }

    /// The key, and then each proof with its inputs.
    fn for_arkworks(&self, count: usize) -> Vec<u8> {
        let proofs = self.true_proofs[..count].iter().flat_map(|it| it.arkworks.iter().chain(&it.arkworks_inputs));
        self.arkworks_key.iter().chain(proofs).copied().collect()
    }
}

fn row(name: &str, against: &str, [ours, theirs]: [f64; 2]) -> String {
    format!("{name} | {} | {against} | {} | **{}**", figure(ours * 1e3), figure(theirs * 1e3), figure(theirs / ours))
}

pub fn speeds() -> String {
    let mut table = Table::new("Work, on bn254 with 2 inputs | pointgate, ms | Against | ms | Times faster");
    let groth16 = Circuit::new::<Bn254>(Protocol::Groth16);
    for (name, count, rounds) in [("256 Groth16 proofs", COUNT, 8), ("1 Groth16 proof", 1, 20)] {
        #[cfg(feature = "mcl")]
        table.row(row(name, "one batch on mcl", best(3 * rounds, [groth16.clean(count), groth16.on_mcl(count)])));
        let input = groth16.for_arkworks(count);
        let times = best(rounds, [groth16.clean(count), arkworks("bn254 groth16".into(), 1, &input)]);
        table.row(row(name, "ark-groth16, each alone", times));
    }
    for (name, protocol) in [("256 PLONK proofs", Protocol::Plonk), ("256 fflonk proofs", Protocol::Fflonk)] {
        let circuit = Circuit::new::<Bn254>(protocol);
        table.row(row(name, "a call for each", best(6, [circuit.clean(COUNT), circuit.single_calls(COUNT)])));
    }
    table.to_string()
}

/// The cost of one false proof against a clean batch, and of the worst number against a call for each proof.
fn naming(circuit: &Circuit, count: usize) -> String {
    const PLACES: usize = 4;
    // Where the false proof stands can decide how long the search takes.
    let one_false = (0..PLACES).map(|turn| vec![turn * (count - 1) / (PLACES - 1)]).collect();
    let [clean, one] = best(4, [circuit.clean(count), circuit.batches(count, one_false)]);

    let against_single_calls = |false_count: usize| {
        let mut places = index::sample(&mut generator(), count, false_count).into_vec();
        places.sort_unstable();
        let [batch, single] = best(2, [circuit.batches(count, vec![places]), circuit.clean(1)]);
        (batch / (single * count as f64), false_count)
    };
    let ratios = [32, 8, 2, 1].map(|share| against_single_calls(count / share));
    let (worst, false_count) = ratios.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("four ratios");
    format!("{count} {} | {}× | {}× ({false_count} false)", circuit.key.protocol(), figure(one / clean), figure(worst))
}

pub fn false_proofs() -> String {
    let mut table = Table::new("Proofs | One false, against a clean batch | The worst number, against a call for each");
    for protocol in [Protocol::Groth16, Protocol::Plonk] {
        let circuit = Circuit::new::<Bn254>(protocol);
        for count in [64, COUNT] {
            table.row(naming(&circuit, count));
        }
    }
    table.to_string()
}
