//! Keys and proofs as snarkjs, gnark and arkworks' users write them in JSON.

use super::{
    notation::Notation,
    shape::{
        self,
        Holds::{Many, Nested, One, Other, WithGaps},
        Member, Shape,
    },
};
use crate::{
    Error, Options,
    error::{malformed, quoted},
    field::{
        IdentityRule::{Dishonest, Illegal, Legal},
        Part,
    },
    input::as_text,
    parts::{Content, Parts},
    read::{KEY_MATCHES_CIRCUIT, PROOF_VERIFIES, binary::layouts::*},
    role::SetupKind,
    scan::{Scan, hex_digits},
};
use num_bigint::BigUint;
use pointgate_core::Curve;
use pointgate_formats::json::{self, Object, Path, Value};
use std::io;

const fn in_proof(name: &'static str) -> Part {
    Part::g1(name, Dishonest)
}

pub(crate) const PLONK_PROOF: [Part; 9] = [
    in_proof("A"),
    in_proof("B"),
    in_proof("C"),
    in_proof("Z"),
    in_proof("T1"),
    in_proof("T2"),
    in_proof("T3"),
    in_proof("Wxi"),
    in_proof("Wxiw"),
];
pub(crate) const FFLONK_PROOF: [Part; 4] = [in_proof("C1"), in_proof("C2"), in_proof("W1"), in_proof("W2")];
pub(crate) const PLONK_KEY: [Part; 9] = [
    Part::g1("Qm", Legal),
    Part::g1("Ql", Legal),
    Part::g1("Qr", Legal),
    Part::g1("Qo", Legal),
    Part::g1("Qc", Legal),
    Part::g1("S1", Illegal),
    Part::g1("S2", Illegal),
    Part::g1("S3", Illegal),
    X_2,
];
pub(crate) const FFLONK_KEY: [Part; 2] = [X_2, Part::g1("C0", Illegal)];

const fn members<const N: usize>(parts: [Part; N]) -> [Member; N] {
    let mut members = [Member::of(parts[0]); N];
    let mut index = 1;
    while index < N {
        members[index] = Member::of(parts[index]);
        index += 1;
    }
    members
}

/// What `snarkjs zkey export json` adds to a verification key, with the count that gives the length of each.
const PROVING_KEY_ARRAYS: [(&str, &str); 5] =
    [("A", "nVars"), ("B1", "nVars"), ("B2", "nVars"), ("C", "nVars"), ("hExps", "domainSize")];

const GROTH16_KEY: &[Member] = &[
    Member::new("vk_alpha_1", One(ALPHA)),
    Member::new("vk_beta_2", One(BETA)),
    Member::new("vk_gamma_2", One(GAMMA)),
    Member::new("vk_delta_2", One(DELTA)),
    Member::new("IC", Many(IC)),
    Member::optional("vk_alphabeta_12", Other("vk_alphabeta_12; a verifier should compute e(α, β) itself")),
    Member::optional("vk_beta_1", One(BETA_G1)),
    Member::optional("vk_delta_1", One(DELTA_G1)),
    Member::optional("A", Many(A_QUERY)),
    Member::optional("B1", Many(B1_QUERY)),
    Member::optional("B2", Many(B2_QUERY)),
    Member::optional("C", WithGaps(L_QUERY)),
    Member::optional("hExps", Many(H_QUERY)),
];

const GNARK_COMMITMENT_KEY: &[Member] = &[
    Member::of(Part::g2("G", Legal)),
    Member::optional("GRootSigmaNeg", One(Part::g2("GRootSigmaNeg", Legal))),
    Member::optional("GSigmaNeg", One(Part::g2("GSigmaNeg", Legal))),
    Member::optional("GSigma", One(Part::g2("GSigma", Legal))),
];
const GNARK_KEY_G1: &[Member] = &[
    Member::new("Alpha", One(ALPHA)),
    Member::optional("Beta", One(SPARE_BETA_G1)),
    Member::optional("Delta", One(SPARE_DELTA_G1)),
    Member::new("K", Many(IC)),
];
const GNARK_OPENING: &[Member] = &[Member::of(in_proof("H"))];

const fn snarkjs(
    name: &'static str,
    content: Content,
    marks: &'static [&'static str],
    members: &'static [Member],
) -> Shape {
    let notation = Notation::Snarkjs;
    Shape { name, marks, notation, members, content: Some(content), setup: SetupKind::Standard, describe }
}

const fn other(
    name: &'static str,
    notation: Notation,
    marks: &'static [&'static str],
    members: &'static [Member],
) -> Shape {
    Shape { name, marks, notation, members, content: None, setup: SetupKind::OwnGenerators, describe }
}

pub(super) const SHAPES: &[Shape] = &[
    snarkjs(
        "a Groth16 proof",
        Content::Groth16Proof,
        &["pi_a", "pi_b", "pi_c"],
        &[Member::new("pi_a", One(PROOF[0])), Member::new("pi_b", One(PROOF[1])), Member::new("pi_c", One(PROOF[2]))],
    ),
    snarkjs("a PLONK proof", Content::PlonkProof, &["Wxi", "Wxiw", "T1"], &members(PLONK_PROOF)),
    snarkjs(
        "an FFLONK proof",
        Content::FflonkProof,
        &["polynomials"],
        &[
            Member::new("polynomials", Nested(&members(FFLONK_PROOF))),
            Member::optional("evaluations", Other(EVALUATIONS)),
        ],
    ),
    snarkjs(
        "a Groth16 key",
        Content::Groth16Key,
        &["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2", "IC"],
        GROTH16_KEY,
    ),
    snarkjs("a PLONK key", Content::PlonkKey, &["Qc", "S1", "S2", "S3"], &members(PLONK_KEY)),
    snarkjs("an FFLONK key", Content::FflonkKey, &["C0"], &members(FFLONK_KEY)),
    other(
        "a gnark Groth16 proof",
        Notation::Gnark,
        &["Krs", "CommitmentPok"],
        &[
            Member::new("Ar", One(PROOF[0])),
            Member::new("Bs", One(PROOF[1])),
            Member::new("Krs", One(PROOF[2])),
            Member::optional("Commitments", WithGaps(COMMITMENTS)),
            Member::optional("CommitmentPok", One(POK)),
        ],
    ),
    other(
        "a gnark Groth16 verifying key",
        Notation::Gnark,
        &["PublicAndCommitmentCommitted", "CommitmentKey", "CommitmentKeys", "CommitmentInfo"],
        &[
            Member::new("G1", Nested(GNARK_KEY_G1)),
            Member::new("G2", Nested(&members([BETA, GAMMA, DELTA]))),
            Member::optional("CommitmentKey", Nested(GNARK_COMMITMENT_KEY)),
            Member::optional("CommitmentKeys", Nested(GNARK_COMMITMENT_KEY)),
        ],
    ),
    other(
        "a gnark PLONK proof",
        Notation::Gnark,
        &["LRO", "BatchedProof"],
        &[
            Member::new("LRO", Many(in_proof("LRO"))),
            Member::of(in_proof("Z")),
            Member::new("H", Many(in_proof("H"))),
            Member::optional("Bsb22Commitments", WithGaps(COMMITMENTS)),
            Member::new("BatchedProof", Nested(GNARK_OPENING)),
            Member::new("ZShiftedOpening", Nested(GNARK_OPENING)),
        ],
    ),
    other(
        "a gnark PLONK verifying key",
        Notation::Gnark,
        &["Qk", "Qcp"],
        &[
            Member::new("S", Many(Part::g1("S", Illegal))),
            Member::of(Part::g1("Ql", Legal)),
            Member::of(Part::g1("Qr", Legal)),
            Member::of(Part::g1("Qm", Legal)),
            Member::of(Part::g1("Qo", Legal)),
            Member::of(Part::g1("Qk", Legal)),
            Member::optional("Qcp", WithGaps(Part::g1("Qcp", Legal))),
            Member::new(
                "Kzg",
                Nested(&[
                    Member::new("G1", One(G1_BASE)),
                    Member::new("G2", Many(G2_POWERS)),
                    Member::optional("Lines", Other(PAIRING_LINES)),
                ]),
            ),
        ],
    ),
    other(
        "an arkworks Groth16 verifying key",
        Notation::Arkworks,
        &["alpha_g1", "gamma_abc_g1"],
        &[
            Member::new("alpha_g1", One(ALPHA)),
            Member::new("beta_g2", One(BETA)),
            Member::new("gamma_g2", One(GAMMA)),
            Member::new("delta_g2", One(DELTA)),
            Member::new("gamma_abc_g1", Many(IC)),
        ],
    ),
];

pub(super) const ARKWORKS_PROOF: Shape = other("an arkworks Groth16 proof", Notation::Arkworks, &[], &members(PROOF));

/// The names `a`, `b` and `c` are too common to be marks, so the widths must agree too.
pub(super) fn is_arkworks_proof(object: &Object) -> bool {
    let [Some(a), Some(b), Some(c)] = ["a", "b", "c"].map(|key| object.get(key).and_then(Value::text)) else {
        return false;
    };
    let digits = |text: &str| hex_digits(text.as_bytes()).len();
    [a, c].into_iter().any(|g1| digits(g1) >= 64 && digits(b).abs_diff(2 * digits(g1)) <= 8)
}

fn describe(shape: &Shape, object: &Object, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    scan.not_checked(if shape.name.ends_with("proof") { PROOF_VERIFIES } else { KEY_MATCHES_CIRCUIT });
    if shape.name.ends_with("PLONK proof") {
        scan.not_checked(EVALUATIONS);
    }
    let Some(content) = shape.content else {
        let without_article = shape.name.split_once(' ').map_or(shape.name, |(_, name)| name);
        scan.layout(format!("{without_article} in JSON"));
        return Ok(());
    };
    require_agreement(content, object, path)?;
    if content == Content::Groth16Key && (object.has("ccoefs") || object.has("hExps")) {
        require_whole_proving_key(object, path)?;
        scan.layout("snarkjs Groth16 proving key in JSON");
    } else {
        scan.layout(format!("snarkjs {}", content.name()));
    }
    Ok(())
}

/// What a snarkjs object says of itself must agree with its members.
fn require_agreement(content: Content, object: &Object, path: &Path<'_>) -> Result<(), Error> {
    let protocol = content.name().split(' ').next().unwrap_or_default();
    if let Some(declared) = shape::name(object, "protocol", path)?.filter(|name| !name.eq_ignore_ascii_case(protocol)) {
        return Err(malformed!("{path}.protocol is {}, but the members are those of {protocol}", quoted(declared)));
    }
    if content == Content::Groth16Key {
        let points = path.length(object, "IC")?;
        let public = path.count(object, "nPublic")?;
        if points.checked_sub(1) != Some(public) {
            return Err(malformed!("{path}.IC has {points} points, but must have one more than nPublic, {public}"));
        }
    }
    Ok(())
}

fn require_whole_proving_key(object: &Object, path: &Path<'_>) -> Result<(), Error> {
    path.required(object, "vk_beta_1")?;
    path.required(object, "vk_delta_1")?;
    let public_wires = path.length(object, "IC")? as usize;
    for (key, count_key) in PROVING_KEY_ARRAYS {
        let length = path.length(object, key)?;
        let count = path.count(object, count_key)?;
        // C has a gap for each public wire, and is empty if there are no others.
        if length != count && !(key == "C" && length == 0 && count == public_wires as u64) {
            return Err(malformed!("{path}.{key} has {length} points, but {count_key} is {count}"));
        }
    }
    if let Some(Value::Array(points)) = object.get("C")
        && let Some(index) = points.iter().skip(public_wires).position(Value::is_gap)
    {
        return Err(malformed!("{path}.C[{}] is missing", public_wires + index));
    }
    Ok(())
}

/// A key or proof names its curve, and an exported proving key gives its prime.
pub(super) fn snarkjs_curve(object: &Object, path: &Path<'_>, asked: Option<Curve>) -> Result<Curve, Error> {
    const CURVES: [Curve; 2] = [Curve::Bn254, Curve::Bls12_381];
    let by_prime =
        |prime| CURVES.into_iter().find(|curve| BigUint::from_bytes_be(&curve.modulus()).to_string() == prime);
    let curve = match shape::name(object, "curve", path)? {
        Some(name) => name.parse().map_err(|_| malformed!("{path}.curve names the unknown curve {}", quoted(name)))?,
        None => (object.get("q").and_then(Value::text).and_then(by_prime).or(asked))
            .ok_or_else(|| malformed!("the file names no curve; pass --curve bn254 or bls12-381"))?,
    };
    if CURVES.contains(&curve) {
        Ok(curve)
    } else {
        Err(malformed!("snarkjs files are on bn254 or bls12-381, not {curve}"))
    }
}

/// One snarkjs key or proof.
pub(crate) fn parts(json: &[u8], asked: Option<Curve>) -> Result<Parts, Error> {
    let path = &Path::Top;
    let tree = json::parse(io::read_to_string(as_text(json))?.as_bytes())?;
    let Value::Object(object) = tree else { return Err(malformed!("expected a JSON object")) };
    let Some((shape, content)) = Shape::of(&object, path)?.and_then(|shape| Some((shape, shape.content?))) else {
        return Err(malformed!("the JSON is no snarkjs key or proof (its members: {})", shape::keys(&object)));
    };
    require_agreement(content, &object, path)?;
    let reading = shape.reading(&object, path, &Options { curve: asked, ..Options::default() })?;
    if let Some(asked) = asked.filter(|&asked| asked != reading.curve) {
        return Err(malformed!("the JSON is on {}, not {asked}", reading.curve));
    }
    let mut parts = Parts::new(content, reading.curve, reading.encoding);
    push_points(&object, path, shape.members, reading, &mut parts)?;
    // Only where snarkjs looks, so that no other member can stand in for one.
    let scalars =
        if content == Content::FflonkProof { object.get("evaluations").and_then(Value::object) } else { Some(&object) };
    for (key, value) in scalars.into_iter().flat_map(Object::iter) {
        match value {
            Value::Text(text) => parts.push_scalar(key, text.clone()),
            Value::Count(count) => parts.push_scalar(key, count.to_string()),
            _ => {}
        }
    }
    Ok(parts)
}

/// The required members are all that a verifier needs.
fn push_points(
    object: &Object,
    path: &Path<'_>,
    members: &[Member],
    reading: shape::Reading,
    parts: &mut Parts,
) -> Result<(), Error> {
    for member in members.iter().filter(|member| member.required) {
        let value = path.required(object, member.key)?;
        let path = Path::Member(path, member.key);
        if let Nested(inner) = member.holds {
            let object = value.object().ok_or_else(|| malformed!("{path} is not an object"))?;
            push_points(object, &path, inner, reading, parts)?;
        } else {
            let (part, points) = member.points(value).ok_or_else(|| malformed!("{path} is not an array"))?;
            let kind = reading.kind(part.group)?;
            points.iter().for_each(|point| parts.push_point(part.name, reading.notation.bytes(point, kind)));
        }
    }
    Ok(())
}
