//! snarkjs's `proof.json` and `verification_key.json`.

use super::{
    decimal,
    shape::{Cursor, Member, Notation, Shape, read_members},
    value::{Object, Value},
};
use crate::{
    Error,
    error::{malformed, quoted},
    field::{
        IdentityRule::{Dishonest, Illegal, Legal, Unusual},
        Kind,
    },
    read::{KEY_MATCHES_CIRCUIT, SAME_GAMMA_AND_DELTA},
    scan::Scan,
};
use pointgate_core::{
    Curve, Encoding,
    Group::{G1, G2},
};

pub(super) const SHAPES: &[Shape] = &[
    Shape::single("a Groth16 proof", &["pi_a", "pi_b", "pi_c"], |object, cursor, scan| {
        let members = [in_proof("pi_a"), Member::one("pi_b", G2, Dishonest), in_proof("pi_c")];
        proof("Groth16", &members, object, cursor, scan)
    }),
    Shape::single("a PLONK proof", &["Wxi", "Wxiw", "T1"], |object, cursor, scan| {
        proof("PLONK", &["A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw"].map(in_proof), object, cursor, scan)
    }),
    Shape::single("an FFLONK proof", &["polynomials"], |object, cursor, scan| {
        const POLYNOMIALS: &[Member] = &[in_proof("C1"), in_proof("C2"), in_proof("W1"), in_proof("W2")];
        proof("FFLONK", &[Member::nested("polynomials", POLYNOMIALS)], object, cursor, scan)
    }),
    Shape::single("a Groth16 key", &["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2", "IC"], groth16_key),
    Shape::single("a PLONK key", &["Qm", "Ql", "S1"], |object, cursor, scan| {
        let selectors = ["Qm", "Ql", "Qr", "Qo", "Qc"].map(|key| Member::one(key, G1, Legal));
        let permutation = ["S1", "S2", "S3"].map(|key| Member::one(key, G1, Illegal));
        key("PLONK", &[&selectors[..], &permutation, &[X_2]].concat(), object, cursor, scan).map(drop)
    }),
    Shape::single("an FFLONK key", &["C0"], |object, cursor, scan| {
        key("FFLONK", &[X_2, Member::one("C0", G1, Illegal)], object, cursor, scan).map(drop)
    }),
];

const X_2: Member = Member::one("X_2", G2, Illegal);

const fn in_proof(key: &'static str) -> Member {
    Member::one(key, G1, Dishonest)
}

fn proof(protocol: &str, members: &[Member], object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    let curve = curve(protocol, object, cursor, scan)?;
    scan.layout(format!("snarkjs {protocol} proof"));
    scan.not_checked("that the proof verifies: valid points do not make a proof true");
    if protocol != "Groth16" {
        scan.not_checked("the evaluations, which are scalars");
    }
    read_members(object, cursor, members, Notation::Decimal(curve), scan)
}

fn key(protocol: &str, members: &[Member], object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<Curve, Error> {
    let curve = curve(protocol, object, cursor, scan)?;
    scan.layout(format!("snarkjs {protocol} verification key"));
    scan.not_checked(KEY_MATCHES_CIRCUIT);
    read_members(object, cursor, members, Notation::Decimal(curve), scan)?;
    Ok(curve)
}

fn groth16_key(object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    let inputs = cursor.array(object, "IC")?.len() as u64;
    match cursor.required(object, "nPublic")? {
        &Value::Count(public) if inputs.checked_sub(1) == Some(public) => {}
        Value::Count(public) => {
            return Err(malformed!("{cursor}.IC has {inputs} points, but must have one more than nPublic, {public}"));
        }
        _ => return Err(malformed!("{cursor}.nPublic is not a whole number")),
    }
    let members = [
        Member::one("vk_alpha_1", G1, Illegal),
        Member::one("vk_beta_2", G2, Illegal),
        Member::one("vk_gamma_2", G2, Illegal),
        Member::one("vk_delta_2", G2, Illegal),
        Member::many("IC", G1, Unusual),
    ];
    let kind = Kind::new(key("Groth16", &members, object, cursor, scan)?, G2, Encoding::Raw)?;
    let point = |key| decimal::to_raw(object.get(key)?, kind).ok();
    if point("vk_gamma_2").is_some_and(|gamma| Some(gamma) == point("vk_delta_2")) {
        scan.warn(SAME_GAMMA_AND_DELTA);
    }
    if object.get("vk_alphabeta_12").is_some() {
        scan.not_checked("vk_alphabeta_12; a verifier should compute e(α, β) itself");
    }
    Ok(())
}

/// The file's curve, once its `protocol`, if it has one, is seen to agree with its members.
fn curve(protocol: &str, object: &Object, cursor: Cursor, scan: &Scan) -> Result<Curve, Error> {
    let text = |key| match object.get(key) {
        None => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text.trim())),
        Some(_) => Err(malformed!("{cursor}.{key} is not a name")),
    };
    if let Some(declared) = text("protocol")?.filter(|declared| !declared.eq_ignore_ascii_case(protocol)) {
        return Err(malformed!("{cursor}.protocol is {}, but the members are those of {protocol}", quoted(declared)));
    }
    let curve = match text("curve")? {
        Some(name) => {
            name.parse().map_err(|_| malformed!("{cursor}.curve names the unknown curve {}", quoted(name)))?
        }
        None => {
            scan.options.curve.ok_or_else(|| malformed!("the file names no curve; pass --curve bn254 or bls12-381"))?
        }
    };
    match curve {
        Curve::Bn254 | Curve::Bls12_381 => Ok(curve),
        _ => Err(malformed!("snarkjs files are on bn254 or bls12-381, not {curve}")),
    }
}
