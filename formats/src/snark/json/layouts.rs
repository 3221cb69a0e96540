//! Keys and proofs as snarkjs, gnark and arkworks' users write them in JSON. Each is a table of members.

use super::{Notation, gnark::SECOND_POINTS};
use crate::json::Value;
use crate::snark::{
    Content,
    IdentityRule::{Dishonest, Illegal, Legal},
    Part,
    binary::layouts::{
        A_QUERY, ALPHA, B1_QUERY, B2_QUERY, BETA, BETA_G1, COMMITMENT_KEYS, COMMITMENT_SELECTORS, COMMITMENTS, DELTA,
        DELTA_G1, EVALUATIONS, G1_BASE, G2_POWERS, GAMMA, GRAND_PRODUCT, H_QUERY, IC, L_QUERY, LEGACY_COMMITMENT_KEY,
        OPENINGS, PAIRING_LINES, PERMUTATION, POK, PROOF, QUOTIENT, SELECTORS, SPARE_BETA_G1, SPARE_DELTA_G1, WIRES,
        X_2,
    },
};
use Holds::{Many, Nested, One, Other, Scalars, WithGaps};

pub struct Layout {
    /// With its article.
    pub name: &'static str,
    /// Any one of these keys identifies it.
    pub marks: &'static [&'static str],
    pub notation: Notation,
    pub members: &'static [Member],
    /// What it is to a verifier, if one reads it.
    pub content: Option<Content>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub key: &'static str,
    pub holds: Holds,
    pub required: bool,
}

#[derive(Clone, Copy)]
pub enum Holds {
    One(Part),
    Many(Part),
    /// One point or an array of them, where null or an empty string stands for a point that does not exist.
    WithGaps(Part),
    /// An object with these members, or an array of such objects.
    Nested(&'static [Member]),
    /// One or more, which a verifier reads by name. To `check` it is a member like any that no table lists.
    Scalars,
    /// Looks like points, but is none. The report says that this is not checked.
    Other(&'static str),
}

impl Member {
    pub const fn new(key: &'static str, holds: Holds) -> Self {
        Self { key, holds, required: true }
    }

    pub const fn optional(key: &'static str, holds: Holds) -> Self {
        Self { key, holds, required: false }
    }

    /// One point, under its own name.
    pub const fn of(part: Part) -> Self {
        Self::new(part.name, Holds::One(part))
    }

    /// The points of a member that holds nothing else.
    pub fn points<'v>(&self, value: &'v Value) -> Option<(Part, &'v [Value])> {
        match (self.holds, value) {
            (Holds::Many(part) | Holds::WithGaps(part), Value::Array(points)) => Some((part, points)),
            (Holds::One(part) | Holds::WithGaps(part), _) => Some((part, std::slice::from_ref(value))),
            _ => None,
        }
    }
}

const fn in_proof(name: &'static str) -> Part {
    Part::g1(name, Dishonest)
}

pub const PLONK_PROOF: [Part; 9] = [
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
pub const FFLONK_PROOF: [Part; 4] = [in_proof("C1"), in_proof("C2"), in_proof("W1"), in_proof("W2")];
pub const PLONK_KEY: [Part; 9] = [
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
pub const FFLONK_KEY: [Part; 2] = [X_2, Part::g1("C0", Illegal)];

const fn members<const N: usize>(parts: [Part; N]) -> [Member; N] {
    let mut members = [Member::of(parts[0]); N];
    let mut index = 1;
    while index < N {
        members[index] = Member::of(parts[index]);
        index += 1;
    }
    members
}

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

const fn gnark_commitment_key(part: Part) -> [Member; 4] {
    [
        Member::new("G", One(part)),
        Member::optional(SECOND_POINTS[0], One(LEGACY_COMMITMENT_KEY)),
        Member::optional(SECOND_POINTS[1], One(part)),
        Member::optional(SECOND_POINTS[2], One(part)),
    ]
}

const GNARK_KEY_G1: &[Member] = &[
    Member::new("Alpha", One(ALPHA)),
    Member::optional("Beta", One(SPARE_BETA_G1)),
    Member::optional("Delta", One(SPARE_DELTA_G1)),
    Member::new("K", Many(IC)),
];

const fn snarkjs(
    name: &'static str,
    content: Content,
    marks: &'static [&'static str],
    members: &'static [Member],
) -> Layout {
    Layout { name, marks, notation: Notation::Snarkjs, members, content: Some(content) }
}

const fn gnark(
    name: &'static str,
    content: Option<Content>,
    marks: &'static [&'static str],
    members: &'static [Member],
) -> Layout {
    Layout { name, marks, notation: Notation::Gnark, members, content }
}

const fn arkworks(name: &'static str, marks: &'static [&'static str], members: &'static [Member]) -> Layout {
    Layout { name, marks, notation: Notation::Arkworks, members, content: None }
}

pub const LAYOUTS: &[Layout] = &[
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
    gnark(
        "a gnark Groth16 proof",
        Some(Content::Groth16Proof),
        &["Krs", "CommitmentPok"],
        &[
            Member::new("Ar", One(PROOF[0])),
            Member::new("Bs", One(PROOF[1])),
            Member::new("Krs", One(PROOF[2])),
            Member::optional("Commitments", WithGaps(COMMITMENTS)),
            Member::optional("CommitmentPok", One(POK)),
        ],
    ),
    gnark(
        "a gnark Groth16 verifying key",
        Some(Content::Groth16Key),
        &["PublicAndCommitmentCommitted", "CommitmentKey", "CommitmentKeys", "CommitmentInfo"],
        &[
            Member::new("G1", Nested(GNARK_KEY_G1)),
            Member::new(
                "G2",
                Nested(&[
                    Member::new("Beta", One(BETA)),
                    Member::new("Gamma", One(GAMMA)),
                    Member::new("Delta", One(DELTA)),
                ]),
            ),
            Member::optional("CommitmentKey", Nested(&gnark_commitment_key(LEGACY_COMMITMENT_KEY))),
            Member::optional("CommitmentKeys", Nested(&gnark_commitment_key(COMMITMENT_KEYS))),
        ],
    ),
    gnark(
        "a gnark PLONK proof",
        Some(Content::GnarkPlonkProof),
        &["LRO", "BatchedProof"],
        &[
            Member::new("LRO", Many(WIRES)),
            Member::of(GRAND_PRODUCT),
            Member::new("H", Many(QUOTIENT)),
            Member::optional("Bsb22Commitments", WithGaps(COMMITMENTS)),
            Member::new(
                "BatchedProof",
                Nested(&[Member::new("H", One(OPENINGS[0])), Member::optional("ClaimedValues", Scalars)]),
            ),
            Member::new(
                "ZShiftedOpening",
                Nested(&[Member::new("H", One(OPENINGS[1])), Member::optional("ClaimedValue", Scalars)]),
            ),
        ],
    ),
    gnark(
        "a gnark PLONK verifying key",
        Some(Content::GnarkPlonkKey),
        &["Qk", "Qcp"],
        &[
            Member::new("S", Many(PERMUTATION)),
            Member::of(SELECTORS[0]),
            Member::of(SELECTORS[1]),
            Member::of(SELECTORS[2]),
            Member::of(SELECTORS[3]),
            Member::of(SELECTORS[4]),
            Member::optional("Qcp", WithGaps(COMMITMENT_SELECTORS)),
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
    arkworks(
        "an arkworks Groth16 verifying key",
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

/// Its members are too common to be marks.
pub const ARKWORKS_PROOF: Layout = arkworks("an arkworks Groth16 proof", &[], &members(PROOF));
