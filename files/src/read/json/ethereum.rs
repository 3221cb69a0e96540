//! Ethereum's JSON layouts: the KZG setup, blob bundles and sidecars, and deposit data.

use super::{
    shape::{Cursor, Member, Notation, Shape, read_members},
    value::Object,
};
use crate::{
    Error,
    error::malformed,
    field::{
        IdentityRule::{Illegal, Legal},
        Role,
    },
    read::kzg,
    scan::Scan,
};
use pointgate_core::Group::{G1, G2};

const CELLS_PER_BLOB: usize = 128;
const PROOFS_MATCH_BLOBS: &str =
    "that the commitments and proofs match the blobs: valid points do not make a proof true";

pub(super) const SHAPES: &[Shape] = &[
    Shape::single("a KZG setup", &["g1_monomial", "g1_lagrange", "g2_monomial"], |object, cursor, scan| {
        setup(["g1_monomial", "g1_lagrange", "g2_monomial"], object, cursor, scan)
    }),
    Shape::single("an early KZG setup", &["setup_G1", "setup_G1_lagrange", "setup_G2"], |object, cursor, scan| {
        setup(["setup_G1", "setup_G1_lagrange", "setup_G2"], object, cursor, scan)
    }),
    Shape::repeated("a blob bundle", &["commitments", "blobs"], bundle),
    Shape { may_be_null: true, ..Shape::repeated("a blob with proofs", &["blob"], blob) },
    Shape::repeated("a data column sidecar", &["kzg_proofs", "kzg_commitments"], data_column),
    Shape::repeated("a deposit", &["pubkey", "signature"], deposit),
];

fn setup(
    [monomial, lagrange, g2]: [&'static str; 3],
    object: &Object,
    cursor: Cursor,
    scan: &mut Scan,
) -> Result<(), Error> {
    let mut members = Vec::new();
    let mut blocks = Vec::new();
    for (key, group, role) in [(monomial, G1, Role::TauG1), (lagrange, G1, Role::LagrangeG1), (g2, G2, Role::TauG2)] {
        if group == G2 || object.get(key).is_some() {
            blocks.push((role, cursor.array(object, key)?.len()));
            members.push(Member { role: Some(role), ..Member::many(key, group, Illegal) });
        }
    }
    kzg::describe("KZG setup in JSON", &blocks, scan)?;
    if object.get("roots_of_unity").is_some() {
        scan.not_checked("the scalars in roots_of_unity");
    }
    read_members(object, cursor, &members, Notation::Ethereum, scan)
}

fn bundle(object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    let (commitments, proofs) = (cursor.array(object, "commitments")?.len(), cursor.array(object, "proofs")?.len());
    if object.get("blobs").is_some() {
        let blobs = cursor.array(object, "blobs")?.len();
        if blobs != commitments {
            return Err(malformed!("{cursor} has {blobs} blobs but {commitments} commitments"));
        }
    }
    scan.layout(match proofs {
        _ if proofs == commitments => "engine API BlobsBundleV1",
        _ if proofs == CELLS_PER_BLOB * commitments => "engine API BlobsBundleV2",
        _ => {
            return Err(malformed!(
                "{cursor} has {commitments} commitments and {proofs} proofs; each needs 1 or {CELLS_PER_BLOB}"
            ));
        }
    });
    let members = [Member::many("commitments", G1, Legal), Member::many("proofs", G1, Legal)];
    read_blob_points(object, cursor, members.into(), scan)
}

fn blob(object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    let has = |key| object.get(key).is_some();
    let (layout, members) = match (has("kzg_commitment") || has("kzg_proof"), has("proof"), has("proofs")) {
        (true, false, false) => {
            ("blob sidecar", vec![Member::one("kzg_commitment", G1, Legal), Member::one("kzg_proof", G1, Legal)])
        }
        (false, true, false) => ("engine API BlobAndProofV1", vec![Member::one("proof", G1, Legal)]),
        (false, false, true) => match cursor.array(object, "proofs")?.len() {
            CELLS_PER_BLOB => ("engine API BlobAndProofV2", vec![Member::many("proofs", G1, Legal)]),
            proofs => return Err(malformed!("{cursor} has {proofs} proofs, not {CELLS_PER_BLOB}")),
        },
        _ => return Err(malformed!("{cursor} has a blob, so it needs exactly one of proof, proofs and kzg_proof")),
    };
    scan.layout(layout);
    read_blob_points(object, cursor, members, scan)
}

fn data_column(object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    let proofs = cursor.array(object, "kzg_proofs")?.len();
    let mut members = vec![Member::many("kzg_proofs", G1, Legal)];
    if object.get("kzg_commitments").is_some() {
        let commitments = cursor.array(object, "kzg_commitments")?.len();
        if commitments != proofs {
            return Err(malformed!("{cursor} has {commitments} commitments but {proofs} proofs"));
        }
        members.push(Member::many("kzg_commitments", G1, Legal));
    }
    scan.layout("data column sidecar");
    read_blob_points(object, cursor, members, scan)
}

fn read_blob_points(object: &Object, cursor: Cursor, mut members: Vec<Member>, scan: &mut Scan) -> Result<(), Error> {
    const HEADER: Member = Member::nested("signed_block_header", &[Member::one("signature", G2, Illegal)]);
    scan.not_checked(PROOFS_MATCH_BLOBS);
    if object.get(HEADER.key).is_some() {
        scan.not_checked("that the block header's signature verifies");
        members.push(HEADER);
    }
    read_members(object, cursor, &members, Notation::Ethereum, scan)
}

fn deposit(object: &Object, cursor: Cursor, scan: &mut Scan) -> Result<(), Error> {
    scan.layout("deposit data");
    scan.not_checked("that the signatures verify, and the roots, amounts and withdrawal credentials");
    let members = [Member::one("pubkey", G1, Illegal), Member::one("signature", G2, Illegal)];
    read_members(object, cursor, &members, Notation::Ethereum, scan)
}
