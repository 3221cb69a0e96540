use crate::{samples::*, writers::*};
use ark_bn254::{Bn254, G1Affine, G2Affine};
use pointgate_core::{Curve, Encoding, Reason};
use pointgate_files::parts::{Content, Parts, Writer};
use serde_json::json;

#[test]
fn a_binary_key_gives_its_points_by_name() {
    let key = Key::<Bn254>::new();
    let parts = Parts::groth16_key(Writer::Arkworks, Curve::Bn254, &key.arkworks()).unwrap();
    assert_eq!((parts.content, parts.encoding), (Content::Groth16Key, Encoding::Arkworks));
    assert_eq!(parts.point("delta").unwrap(), compressed(key.delta));
    assert!(parts.points("IC").map(Result::unwrap).eq(key.inputs.iter().map(|&point| compressed(point))));
    assert_eq!(parts.point("pok"), Err(Reason::BadCount));

    let with_commitment = [
        key.bellman(),
        counted32(1),
        counted32(2),
        1u64.to_be_bytes().into(),
        2u64.to_be_bytes().into(),
        counted32(1),
        uncompressed(&[key.beta, key.gamma]),
    ]
    .concat();
    let parts = Parts::groth16_key(Writer::Gnark, Curve::Bn254, &with_commitment).unwrap();
    assert_eq!((parts.encoding, parts.committed()), (Encoding::GnarkUncompressed, &[vec![1, 2]][..]));
    assert_eq!(parts.points("commitment_keys").nth(1), Some(Ok(&uncompressed(&[key.gamma])[..])));
}

#[test]
fn no_other_length_is_a_key() {
    let file = Key::<Bn254>::new().arkworks();
    for length in (0..file.len()).chain([file.len() + 1]) {
        let mut file = file.clone();
        file.resize(length, 0);
        assert!(Parts::groth16_key(Writer::Arkworks, Curve::Bn254, &file).is_err(), "{length}");
    }
}

#[test]
fn a_proof_is_the_same_in_json_and_in_calldata() {
    let json = Parts::snarkjs(groth16_proof::<Bn254>("bn128").to_string().as_bytes(), None).unwrap();
    let calldata = Parts::calldata(calldata().as_bytes(), Curve::Bn254).unwrap();
    for name in ["A", "B", "C"] {
        assert_eq!(json.point(name).unwrap(), calldata.point(name).unwrap());
    }
    assert_eq!((calldata.content, calldata.inputs()), (Content::Groth16Proof, &["0x21".to_string()][..]));
    let evm = Parts::groth16_proof(Writer::Evm, Curve::Bn254, &evm_proof()).unwrap();
    assert_eq!(evm.point("C").unwrap(), json.point("C").unwrap());
}

#[test]
fn snarkjs_objects_give_their_scalars_and_must_agree() {
    let g1 = decimal(multiples::<G1Affine>(1)[0]);
    let proof =
        json!({"polynomials": {"C1": g1, "C2": g1, "W1": g1, "W2": ["1", "2", "3"]}, "evaluations": {"ql": "7"}});
    let parts = Parts::snarkjs(proof.to_string().as_bytes(), Some(Curve::Bn254)).unwrap();
    assert_eq!((parts.scalar("ql"), parts.point("W2")), (Some("7"), Err(Reason::BadFlags)));

    let key = json!({"curve": "bn128", "power": 8, "C0": g1, "X_2": decimal(multiples::<G2Affine>(1)[0])}).to_string();
    assert_eq!(Parts::snarkjs(key.as_bytes(), None).unwrap().scalar("power"), Some("8"));
    assert!(Parts::snarkjs(key.as_bytes(), Some(Curve::Bls12_381)).is_err());
    assert!(Parts::snarkjs(key.replace("X_2", "other").as_bytes(), None).is_err());
}
