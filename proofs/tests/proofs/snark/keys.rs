//! Reading keys, and refusing bad ones.

use super::*;
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::schemes::snark_key::KIND;
use pointgate_proofs::snark::{CommitmentHash, KeyFormat, example::Setup};
use serde_json::json;

fn changed(protocol: Protocol, pointer: &str, value: Value) -> Result<Key, Error> {
    let mut key = Setup::<Bn254>::new(protocol, 2, 9).snarkjs_key();
    *key.pointer_mut(pointer).unwrap() = value;
    json_key(&key)
}

#[test]
fn format_and_curve_are_told_from_the_bytes_and_must_agree_if_given() {
    let file = Setup::<Bls12_381>::new(Protocol::Groth16, 3, 9).gnark_key();
    let key = Key::read(&file, None, None).unwrap();
    assert_eq!((key.format(), key.curve(), key.input_count()), (KeyFormat::Gnark, Curve::Bls12_381, 3));
    assert_refused(Key::read(&file, None, Some(Curve::Bn254)), "as gnark on bn254");
    assert_refused(Key::read(&file, Some(KeyFormat::Arkworks), None), "as arkworks on bls12-381");
    assert_refused(Key::read(&file, None, Some(Curve::Bls12_377)), "no SNARK is offered on bls12-377");
    assert_refused(Key::read(&[&file[..], &[0]].concat(), None, None), "bad key");
    assert_refused(Key::read(&[], None, None), "it is neither");
    assert_refused(Key::read(b"zkey", None, None), "a proving key");
    let proof = Setup::<Bn254>::new(Protocol::Groth16, 0, 9).proof(0).json;
    assert_refused(Key::read(proof.as_bytes(), None, None), "this is a proof");
}

#[test]
fn a_bad_point_in_a_key_is_named() {
    let identity = json!(["0", "1", "0"]);
    let groth16 = |pointer, value| changed(Protocol::Groth16, pointer, value);
    assert_refused(groth16("/vk_delta_2", bn254_g2_outsider()), "vk_delta_2: not_in_subgroup");
    assert_refused(groth16("/vk_alpha_1", identity.clone()), "vk_alpha_1: identity");
    assert_refused(groth16("/vk_gamma_2", json!([["0", "0"], ["1", "0"], ["0", "0"]])), "vk_gamma_2: identity");
    assert_refused(groth16("/IC/2", json!(["1", "3", "1"])), "IC[2]: not_on_curve");
    assert_refused(groth16("/nPublic", json!(1)), "nPublic");

    assert_refused(changed(Protocol::Plonk, "/X_2", bn254_g2_outsider()), "X_2: not_in_subgroup");
    assert_refused(changed(Protocol::Plonk, "/S3", identity.clone()), "S3: identity");
    assert_refused(changed(Protocol::Fflonk, "/C0", identity.clone()), "C0: identity");
    assert!(changed(Protocol::Plonk, "/Qc", identity).is_ok());
}

#[test]
fn the_scalars_of_a_plonk_key_must_be_what_their_names_say() {
    let plonk = |pointer, value| changed(Protocol::Plonk, pointer, value);
    assert_refused(plonk("/w", json!("1")), "w is not");
    assert_refused(plonk("/power", json!(9)), "w is not");
    assert_refused(plonk("/power", json!(29)), "from 0 to 28");
    assert_refused(plonk("/nPublic", json!(257)), "from 0 to 256");
    assert_refused(plonk("/k1", json!(plus_r("2", Curve::Bn254))), "k1: scalar_out_of_range");
    for shift in ["0", "1", "3"] {
        assert_refused(plonk("/k1", json!(shift)), "distinct cosets");
    }
    let key = Setup::<Bn254>::new(Protocol::Fflonk, 2, 9).snarkjs_key();
    let fflonk = |pointer, value| changed(Protocol::Fflonk, pointer, value);
    assert_refused(fflonk("/w3", json!("1")), "w3 does not have order 3");
    assert_refused(fflonk("/w4", key["w8"].clone()), "w4 does not have order 4");
    assert_refused(fflonk("/w8", key["w4"].clone()), "w8 does not have order 8");
    assert_refused(fflonk("/wr", key["w"].clone()), "wr is not");
}

#[test]
fn a_key_serves_its_own_protocol_only() {
    let key = |protocol| Setup::<Bn254>::new(protocol, 2, 9).key();
    assert_refused(Verifier::new().groth16(&key(Protocol::Plonk), &[]), "the key is for plonk");
    assert_refused(Verifier::new().plonk(&key(Protocol::Groth16), &[]), "the key is for groth16");
    assert_refused(Verifier::new().sp1(&key(Protocol::Groth16), None, &[]), "groth16_vk.bin");
    assert_refused(Verifier::new().risc0(&key(Protocol::Groth16), &[0; 32], &[0; 32], &[]), "5 inputs");
}

/// The keys that take the most for their length: many points, many commitments, many counts and many small values.
#[test]
fn no_key_takes_more_memory_than_a_server_sets_aside_for_it() {
    const COUNT: usize = 16_384;
    let plain = Setup::<Bn254>::new(Protocol::Groth16, 0, 9);
    let binary = plain.gnark_key();
    let counted = |entry: &[u8], count: usize| [&(count as u32).to_be_bytes()[..], &entry.repeat(count)].concat();
    let with_lists = |count| [&binary[..324], &counted(&[0; 4], count), &[0; 4]].concat();
    let in_json = |point: Value, spaces: usize| {
        let mut key = plain.snarkjs_key();
        (key["IC"], key["nPublic"]) = (vec![point; COUNT + 1].into(), COUNT.into());
        (key.to_string() + &" ".repeat(spaces * COUNT)).into_bytes()
    };
    let committing = Setup::<Bls12_381>::new(Protocol::Groth16, 0, 9);
    let keys = [
        [&binary[..288], &counted(&binary[292..324], 2 * COUNT), &[0; 8]].concat(),
        with_lists(256),
        with_lists(COUNT),
        committing.with_commitments(&[&[][..]; 64], CommitmentHash::HashToField).gnark_key(),
        Setup::<Bls12_381>::new(Protocol::Plonk, 0, 9).snarkjs_key().to_string().into(),
        in_json(json!(0), 0),
        in_json(json!(0), 20),
        in_json(json!(["1", "2", "1"]), 66),
    ];
    // The counter sees one thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for key in keys {
        let mut kept = 0;
        let prepare = || kept = (KIND.prepare)(&key, None, &|_, _| {}).map_or(0, |key| key.memory());
        let peak = pool.install(|| allocation_counter::measure(prepare)).bytes_max as usize;
        assert!(peak.max(kept) <= (KIND.peak_memory)(key.len()), "{peak} and {kept} for {} bytes", key.len());
    }
}
