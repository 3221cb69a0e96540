//! Writes the valid items that the tests of the bindings read, one file for each field, into the given folder.

use ark_ff::PrimeField;
use pointgate_core::typed::{Bn254, Fr};
use pointgate_core::{Arithmetic, Curve, Group};
use pointgate_proofs::kzg::example::{Sidecar, transaction};
use pointgate_proofs::schemes;
use pointgate_proofs::signatures::ETHEREUM_DST;
use pointgate_proofs::snark::example::Setup;
use pointgate_proofs::snark::{CommitmentHash, Protocol};
use sha2::{Digest, Sha256};
use std::{env, error::Error, fs, path::Path, path::PathBuf};

type Files = Vec<(&'static str, Vec<u8>)>;

fn kzg() -> Files {
    let mut sidecars: Vec<_> = (0..6).map(Sidecar::with_cell_proofs).collect();
    let first = sidecars[0].clone();
    let honest = transaction(&sidecars);
    sidecars[0] = first.clone().forged();
    let small = Sidecar::with_blob_proof(0);
    let versioned_hash = |commitment: &[u8]| [&[1], &Sha256::digest(commitment)[1..]].concat();
    let word = |value: u8| [&[0; 31][..], &[value]].concat();

    // The generator commits to the constant 1, whose quotient at any point is 0.
    let generator = Arithmetic::new(Curve::Bls12_381, Group::G1).generator().expect("G1 has a generator");
    let identity = [&[0xc0][..], &[0; 47]].concat();
    let call = [versioned_hash(&generator), word(5), word(1), generator, identity.clone()].concat();
    vec![
        ("transaction", honest),
        ("forged_transaction", transaction(&sidecars)),
        ("small_transaction", transaction(std::slice::from_ref(&first))),
        ("versioned_hash", versioned_hash(&small.commitment)),
        ("blob_proof", small.proofs[0].clone()),
        ("blob", small.blob),
        ("commitment", small.commitment),
        ("cell_3", first.blob[3 * 2048..4 * 2048].to_vec()),
        ("cell_3_proof", first.proofs[3].clone()),
        ("cell_commitment", first.commitment),
        ("z", word(5)),
        ("y", word(1)),
        ("identity", identity),
        ("point_evaluation", call),
    ]
}

/// Another setup, and its commitment to the polynomial X, which opens to z at z with the generator as proof.
fn other_setup() -> Result<Files, pointgate_core::Error> {
    let powers = |group, count: usize| {
        let arithmetic = Arithmetic::new(Curve::Bls12_381, group);
        let mut powers = vec![arithmetic.generator()?];
        for exponent in 1..count {
            powers.push(arithmetic.multiply(&powers[exponent - 1], b"a secret of the samples")?);
        }
        Ok::<_, pointgate_core::Error>(powers)
    };
    let (g1, g2) = (powers(Group::G1, 64)?, powers(Group::G2, 65)?);
    let [g1_hex, g2_hex] = [&g1, &g2].map(|points| Vec::from_iter(points.iter().map(const_hex::encode_prefixed)));
    let file = format!(r#"{{"g1_monomial": {g1_hex:?}, "g2_monomial": {g2_hex:?}}}"#);
    Ok(vec![("other_setup", file.into()), ("other_commitment", g1[1].clone())])
}

/// The example of EIP-155, with its sender.
fn signed_transaction() -> Files {
    const TRANSACTION: &str = "f86c098504a817c800825208943535353535353535353535353535353535353535880de0b6b3a76400008025\
        a028ef61340bd939bc2195fe537567866003e1a15d3c71ff63e1590620aa636276\
        a067cbe9d8997f761aecb703304b3800ccf555c9f3dc64214b297fb1966a3b6d83";
    let files = [("signed", TRANSACTION), ("sender", "9d8a62f656a8d1615c1294fd71e9cfb3e4855a4f")];
    files.map(|(name, hex)| (name, const_hex::decode(hex).expect("hex"))).into()
}

/// What `pointgate example request` prints.
fn requests(folder: &Path) -> Result<(), Box<dyn Error>> {
    for scheme in schemes::ALL.iter() {
        for (forge, kind) in [(false, "request"), (true, "forgery")] {
            let text = serde_json::to_vec(&scheme.example(forge)?.part(0..1))?;
            fs::write(folder.join(format!("{}.{kind}", scheme.name)), text)?;
        }
    }
    Ok(())
}

fn points_and_signatures() -> Result<Files, pointgate_core::Error> {
    const MESSAGE: &[u8] = b"yes";
    let g1 = Arithmetic::new(Curve::Bls12_381, Group::G1);
    let g2 = Arithmetic::new(Curve::Bls12_381, Group::G2);
    let mut minus_g1 = g1.generator()?;
    minus_g1[0] ^= 0x20;
    Ok(vec![
        ("g1", g1.generator()?),
        ("minus_g1", minus_g1),
        ("g2", g2.generator()?),
        ("order_three", [&[0x80][..], &[0; 47]].concat()),
        ("message", MESSAGE.to_vec()),
        ("public_key", g1.multiply(&g1.generator()?, &[42])?),
        ("signature", g2.multiply(&g2.hash_to_group(MESSAGE, ETHEREUM_DST.as_bytes())?, &[42])?),
        ("signature_of_nothing", g2.multiply(&g2.hash_to_group(b"", ETHEREUM_DST.as_bytes())?, &[42])?),
        ("min_sig_key", g2.multiply(&g2.generator()?, &[42])?),
        ("min_sig_signed_twice", g1.multiply(&g1.hash_to_group(MESSAGE, b"TAG")?, &[84])?),
    ])
}

/// Every proof has the one input 33.
fn snarks() -> Files {
    let inputs = [Fr::<Bn254>::from(33)];
    let groth16 = Setup::<Bn254>::new(Protocol::Groth16, 1, 1);
    let plonk = Setup::<Bn254>::new(Protocol::Plonk, 1, 2);
    let gnark = groth16.clone().with_commitments(&[&[]], CommitmentHash::Keccak256);
    let mut weak_key = groth16.snarkjs_key();
    weak_key["vk_delta_2"] = weak_key["vk_gamma_2"].clone();
    vec![
        ("input", "33".into()),
        ("groth16_key", groth16.snarkjs_key().to_string().into()),
        ("weak_key", weak_key.to_string().into()),
        ("groth16_json", groth16.proof_for(0, &inputs).json.into()),
        ("groth16_evm", groth16.proof_for(0, &inputs).evm),
        ("gnark_keccak_key", gnark.gnark_key()),
        ("gnark_keccak_proof", gnark.proof_for(0, &inputs).gnark),
        ("plonk_key", plonk.snarkjs_key().to_string().into()),
        ("plonk_json", plonk.proof_for(0, &inputs).json.into()),
    ]
}

fn zkvms() -> Files {
    const PROGRAM: [u8; 32] = [1; 32];
    const ROOT: [u8; 32] = [2; 32];
    const CONTROL_ID: [u8; 32] = [3; 32];
    const OUTPUT: &[u8] = b"output";
    /// RISC Zero's digest of the claim that `PROGRAM` halted with `OUTPUT`.
    const CLAIM: &str = "e6c1a4cbb949a17f19a0d6da0fab1497184983c597bcf2d96a5352fdd1e4199e";
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 3);

    let mut output_digest: [u8; 32] = Sha256::digest(OUTPUT).into();
    output_digest[0] &= 0x1f;
    let sp1_words = [PROGRAM, output_digest, [0; 32], ROOT, [0; 32]];
    let sp1_proof = setup.proof_for(0, &sp1_words.map(|word| PrimeField::from_be_bytes_mod_order(&word))).evm;

    let claim = const_hex::decode(CLAIM).expect("hex");
    let halves = ROOT.chunks(16).chain(claim.chunks(16)).map(PrimeField::from_le_bytes_mod_order);
    let risc0_inputs: Vec<_> = halves.chain([PrimeField::from_be_bytes_mod_order(&CONTROL_ID)]).collect();
    vec![
        ("zkvm_key", setup.gnark_key()),
        ("program", PROGRAM.into()),
        ("root", ROOT.into()),
        ("control_id", CONTROL_ID.into()),
        ("output", OUTPUT.into()),
        ("sp1_proof", [&Sha256::digest(setup.gnark_key())[..4], sp1_words[2..].as_flattened(), &sp1_proof].concat()),
        ("seal", setup.proof_for(0, &risc0_inputs).evm),
    ]
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: samples FOLDER")?);
    fs::create_dir_all(&folder)?;
    for (name, bytes) in
        [kzg(), signed_transaction(), other_setup()?, points_and_signatures()?, snarks(), zkvms()].concat()
    {
        fs::write(folder.join(name), bytes)?;
    }
    requests(&folder)
}
