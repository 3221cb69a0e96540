//! Ethereum's KZG setups, and the counts that its messages must agree on.

use super::{
    notation::Notation,
    shape::{
        Holds::{Many, Nested, One, Other, WithGaps},
        Member, Shape,
    },
};
use crate::{
    Error,
    error::malformed,
    field::{IdentityRule::Illegal, Part},
    read::{
        SECRET_IS_GONE,
        binary::layouts::{G1_LAGRANGE, G1_POWERS, G2_POWERS},
        kzg,
    },
    role::{Role, SetupKind},
    scan::Scan,
};
use pointgate_formats::json::{Object, Path, Value};

const CELLS_PER_BLOB: u64 = pointgate_proofs::kzg::CELLS_PER_BLOB as u64;

const fn setup(name: &'static str, marks: &'static [&'static str], members: &'static [Member]) -> Shape {
    let notation = Notation::Ethereum;
    Shape { name, marks, notation, members, content: None, setup: SetupKind::EthereumKzg, describe: describe_setup }
}

pub(super) const SETUPS: &[Shape] = &[
    setup(
        "a KZG setup",
        &["g1_monomial", "g1_lagrange", "g2_monomial"],
        &[
            Member::optional("g1_monomial", Many(G1_POWERS)),
            Member::optional("g1_lagrange", Many(G1_LAGRANGE)),
            Member::new("g2_monomial", Many(G2_POWERS)),
        ],
    ),
    setup(
        "an early KZG setup",
        &["setup_G1", "setup_G1_lagrange", "setup_G2"],
        &[
            Member::optional("setup_G1", Many(G1_POWERS)),
            Member::optional("setup_G1_lagrange", Many(G1_LAGRANGE)),
            Member::new("setup_G2", Many(G2_POWERS)),
            Member::optional("roots_of_unity", Other("the scalars in roots_of_unity")),
        ],
    ),
    Shape {
        setup: SetupKind::Standard,
        describe: describe_ceremony,
        ..setup("a step of the KZG ceremony", &["powersOfTau"], CEREMONY)
    },
];

const SIGNATURE: Part = Part::g1("blsSignature", Illegal);
const CEREMONY: &[Member] = &[
    Member::new(
        "powersOfTau",
        Nested(&[Member::new("G1Powers", Many(G1_POWERS)), Member::new("G2Powers", Many(G2_POWERS))]),
    ),
    Member::optional("potPubkey", One(Part::g2("potPubkey", Illegal))),
    Member::optional("blsSignature", WithGaps(SIGNATURE)),
    Member::optional(
        "witness",
        Nested(&[
            Member::new("runningProducts", Many(Part::g1("runningProducts", Illegal).role(Role::RunningProducts))),
            Member::new("potPubkeys", Many(Part::g2("potPubkeys", Illegal).role(Role::ContributorKeys))),
            Member::optional("blsSignatures", WithGaps(SIGNATURE)),
        ]),
    ),
];

fn describe_setup(shape: &Shape, object: &Object, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut blocks = Vec::new();
    for member in shape.members.iter().filter(|member| member.required || object.has(member.key)) {
        if let Many(part) = member.holds {
            blocks.push((part, path.length(object, member.key)? as usize));
        }
    }
    kzg::describe("KZG setup in JSON", &blocks, scan)
}

fn describe_ceremony(_: &Shape, object: &Object, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    let inner = |key| path.required(object, key)?.object().ok_or_else(|| malformed!("{path}.{key} is not an object"));
    for (key, count_key) in [("G1Powers", "numG1Powers"), ("G2Powers", "numG2Powers")] {
        let length = Path::Member(path, "powersOfTau").length(inner("powersOfTau")?, key)?;
        let count = path.count(object, count_key)?;
        if length != count || length < 2 {
            return Err(malformed!("{path} has {length} {key}, but {count_key} is {count}, and two are the least"));
        }
    }
    if object.has("witness") {
        let path = Path::Member(path, "witness");
        let products = path.length(inner("witness")?, "runningProducts")?;
        let keys = path.length(inner("witness")?, "potPubkeys")?;
        if products != keys || keys == 0 {
            return Err(malformed!("{path} has {products} runningProducts and {keys} potPubkeys"));
        }
        scan.layout("KZG ceremony transcript");
    } else {
        scan.layout("KZG ceremony contribution");
        scan.not_checked("that the contribution builds on the transcript before it");
    }
    scan.not_checked("that the contributors' signatures verify");
    scan.not_checked(SECRET_IS_GONE);
    Ok(())
}

/// The name of a message that must have certain members in certain numbers, once it is seen to have them.
pub(super) fn message(object: &Object, path: &Path<'_>) -> Result<Option<&'static str>, Error> {
    let holds_objects =
        |key| matches!(object.get(key), Some(Value::Array(all)) if all.iter().any(|one| one.object().is_some()));
    Ok(Some(
        if object.has("commitments") && !holds_objects("commitments") || object.has("blobs") && object.has("proofs") {
            bundle(object, path)?
        } else if object.has("blob") {
            blob(object, path)?
        } else if object.has("blob_cells") {
            require_as_many(object, path, "blob_cells", "proofs")?;
            "engine API BlobCellsAndProofs"
        } else if object.has("kzg_commitments") && (object.has("kzg_proofs") || object.has("column")) {
            require_as_many(object, path, "kzg_commitments", "kzg_proofs")?;
            "data column sidecar"
        } else if object.has("withdrawal_credentials") && object.has("amount") {
            path.required(object, "pubkey")?;
            path.required(object, "signature")?;
            "deposit data"
        } else {
            return Ok(None);
        },
    ))
}

fn require_as_many(object: &Object, path: &Path<'_>, one: &str, other: &str) -> Result<(), Error> {
    match (path.length(object, one)?, path.length(object, other)?) {
        (left, right) if left == right => Ok(()),
        (left, right) => Err(malformed!("{path} has {left} {one} but {right} {other}")),
    }
}

fn bundle(object: &Object, path: &Path<'_>) -> Result<&'static str, Error> {
    let commitments = path.length(object, "commitments")?;
    let proofs =
        path.length(object, if object.has("cell_proofs") && !object.has("proofs") { "cell_proofs" } else { "proofs" })?;
    if object.has("blobs") {
        require_as_many(object, path, "blobs", "commitments")?;
    }
    match proofs {
        _ if proofs == commitments => Ok("engine API BlobsBundleV1"),
        _ if proofs == CELLS_PER_BLOB * commitments => Ok("engine API BlobsBundleV2"),
        _ => Err(malformed!(
            "{path} has {commitments} commitments and {proofs} proofs; each needs 1 or {CELLS_PER_BLOB}"
        )),
    }
}

fn blob(object: &Object, path: &Path<'_>) -> Result<&'static str, Error> {
    match (object.has("kzg_commitment") || object.has("kzg_proof"), object.has("proof"), object.has("proofs")) {
        (true, false, false) => {
            path.required(object, "kzg_commitment")?;
            path.required(object, "kzg_proof")?;
            Ok("blob sidecar")
        }
        (false, true, false) => Ok("engine API BlobAndProofV1"),
        (false, false, true) => match path.length(object, "proofs")? {
            CELLS_PER_BLOB => Ok("engine API BlobAndProofV2"),
            proofs => Err(malformed!("{path} has {proofs} proofs, not {CELLS_PER_BLOB}")),
        },
        _ => Err(malformed!("{path} has a blob, so it needs exactly one of proof, proofs and kzg_proof")),
    }
}
