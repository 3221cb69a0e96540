//! The time to prepare the dearest keys, beside what a server charges for them.

use crate::document::{Table, figure};
use crate::timing::{best, timed};
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::schemes::snark_key::KIND;
use pointgate_proofs::snark::{CommitmentHash, Protocol, example::Setup};

pub fn costs() -> String {
    let groth16 = |inputs| Setup::<Bls12_381>::new(Protocol::Groth16, inputs, 1);
    let keys = [
        ("Groth16 on bn254, 8,192 inputs", Setup::<Bn254>::new(Protocol::Groth16, 8192, 1).gnark_key()),
        ("Groth16 on BLS12-381, 8,192 inputs", groth16(8192).gnark_key()),
        ("The same, 64 commitments", groth16(0).with_commitments(&[&[][..]; 64], CommitmentHash::Sha256).gnark_key()),
        ("PLONK on BLS12-381", Setup::<Bls12_381>::gnark_plonk(1, 1, 1).gnark_key()),
    ];
    let mut table = Table::new("Key | Bytes | Prepared in, ms | Charged, ms");
    for (name, key) in keys {
        let [time] = best(3, [timed(1, || assert!((KIND.prepare)(&key, None, &|_, _| {}).is_ok()))]);
        let charged = (KIND.cost)(key.len()).as_secs_f64();
        table.row(format!("{name} | {} | {} | {}", key.len(), figure(time * 1e3), figure(charged * 1e3)));
    }
    table.to_string()
}
