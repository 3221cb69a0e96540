//! The binary layouts of keys, proofs and setups that have no magic number. Each is a list of items, which
//! [`fit`](super::fit) lays over a file.

use crate::snark::{
    IdentityRule::{Dishonest, Illegal, Legal, Unusual},
    Part, Role,
    Series::{TauG1, TauG2},
};
use Count::*;
use Item::*;
use pointgate_core::Encoding;

pub struct Layout {
    pub name: &'static str,
    pub family: Family,
    pub purpose: Purpose,
    /// All the points of one file are in one of these.
    pub encodings: &'static [Encoding],
    pub items: &'static [Item],
}

/// The layouts that one program writes for one scheme.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    ArkworksGroth16,
    Bellman,
    Evm,
    GnarkGroth16,
    GnarkKzg,
    GnarkPlonk,
    Halo2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Key,
    Proof,
    Setup,
}

#[derive(Clone, Copy)]
pub enum Item {
    Point(Part),
    Points(Part, Count),
    /// So many values of so many bytes that are no points, and what they are.
    Values(&'static str, Count, u64),
    /// What gnark precomputes of the pairings with a KZG key's two G2 points.
    PairingLines,
    /// Reads a count for later items.
    Remember(Count),
    /// With the highest count, which bounds the memory of a fit.
    Repeat(Count, u64, &'static [Item]),
    /// Alternatives, where the writer's versions differ. Not within `Repeat` or another `OneOf`.
    OneOf(&'static [&'static [Item]]),
    All(&'static [Item]),
}

/// How many of something there are. Most counts stand in the file, just before what they count.
#[derive(Clone, Copy)]
pub enum Count {
    Fixed(u64),
    BigEndian32,
    BigEndian64,
    LittleEndian64,
    /// Two to the power of a little-endian 32-bit number.
    PowerOfTwo,
    Remembered,
    /// As many points as the file has left, less one.
    AllButOne,
}

/// The name of the lists of inputs that a gnark key's commitments cover.
pub const COMMITTED: &str = "the lists of committed inputs";
pub const SIZES: &str = "the sizes and scalars that describe the circuit";
pub const PAIRING_LINES: &str = "the precomputed pairing lines, which gnark's verifier uses in place of the G2 points";
pub const EVALUATIONS: &str = "the evaluations, which are scalars";
const SCALAR_BYTES: u64 = crate::number::WORD_BYTES as u64;

const MAX_CONTRIBUTIONS: u64 = 1 << 14;
const MAX_COMMITMENTS: u64 = 1 << 8;

const GNARK: &[Encoding] = &[Encoding::Gnark, Encoding::GnarkUncompressed];
const ARKWORKS: &[Encoding] = &[Encoding::Arkworks, Encoding::ArkworksUncompressed];
/// The second is for the forks on bn254.
const BELLMAN: &[Encoding] = &[Encoding::ZcashUncompressed, Encoding::GnarkUncompressed];

const fn key(name: &'static str, family: Family, encodings: &'static [Encoding], items: &'static [Item]) -> Layout {
    Layout { name, family, purpose: Purpose::Key, encodings, items }
}

const fn proof(name: &'static str, family: Family, encodings: &'static [Encoding], items: &'static [Item]) -> Layout {
    Layout { name, family, purpose: Purpose::Proof, encodings, items }
}

const fn setup(name: &'static str, family: Family, encodings: &'static [Encoding], items: &'static [Item]) -> Layout {
    Layout { name, family, purpose: Purpose::Setup, encodings, items }
}

/// Where two fit a file equally well, the first names it.
pub const LAYOUTS: &[&Layout] = &[
    &key("bellman Groth16 verifying key", Family::Bellman, BELLMAN, BELLMAN_KEY),
    &key("bellman Groth16 proving key", Family::Bellman, BELLMAN, BELLMAN_PROVING_KEY),
    &ARKWORKS_KEY,
    &key("arkworks Groth16 proving key", Family::ArkworksGroth16, ARKWORKS, ARKWORKS_PROVING_KEY),
    &ARKWORKS_PROOF,
    &GNARK_KEY,
    &key("gnark Groth16 proving key", Family::GnarkGroth16, GNARK, GNARK_PROVING_KEY),
    &GNARK_PROOF,
    &GNARK_PLONK_KEY,
    &key("gnark PLONK proving key", Family::GnarkPlonk, GNARK, PLONK_PROVING_KEY),
    &GNARK_PLONK_PROOF,
    &setup("gnark KZG setup", Family::GnarkKzg, GNARK, &[Points(G1_POWERS, BigEndian32), All(KZG_KEY)]),
    &setup("early gnark KZG setup", Family::GnarkKzg, GNARK, &[G2_PAIR, Points(G1_POWERS, BigEndian32)]),
    &setup("gnark KZG verifying key", Family::GnarkKzg, GNARK, KZG_KEY),
    &setup("halo2 KZG setup", Family::Halo2, &[Encoding::Snarkjs], HALO2_SETUP),
];

// Groth16.

pub const ALPHA: Part = Part::g1("alpha", Illegal).role(Role::AlphaG1);
pub const BETA: Part = Part::g2("beta", Illegal).role(Role::BetaG2);
pub const GAMMA: Part = Part::g2("gamma", Illegal).role(Role::GammaG2);
pub const DELTA: Part = Part::g2("delta", Illegal).role(Role::DeltaG2);
pub const BETA_G1: Part = Part::g1("beta_g1", Illegal).role(Role::BetaG1);
pub const DELTA_G1: Part = Part::g1("delta_g1", Illegal).role(Role::DeltaG1);
/// A verifier needs neither of these two, so keys that were converted from another layout leave them blank.
pub const SPARE_BETA_G1: Part = Part { identity: Unusual, ..BETA_G1 };
pub const SPARE_DELTA_G1: Part = Part { identity: Unusual, ..DELTA_G1 };
pub const IC: Part = Part::g1("IC", Legal).role(Role::InputBases);
/// P and Q for each of gnark's commitments.
pub const COMMITMENT_KEYS: Part = Part::g2("commitment_keys", Illegal).role(Role::CommitmentKeys);
/// The one pair that keys had before gnark 0.11, with or without commitments.
pub const LEGACY_COMMITMENT_KEY: Part = Part::g2("legacy_commitment_key", Legal);
pub const A_QUERY: Part = Part::g1("A", Legal);
pub const B1_QUERY: Part = Part::g1("B1", Legal);
pub const B2_QUERY: Part = Part::g2("B2", Legal);
pub const H_QUERY: Part = Part::g1("H", Unusual);
pub const L_QUERY: Part = Part::g1("L", Unusual);

pub const PROOF: [Part; 3] = [Part::g1("A", Dishonest), Part::g2("B", Dishonest), Part::g1("C", Dishonest)];
pub const COMMITMENTS: Part = Part::g1("commitments", Dishonest);
/// The identity where there are no commitments.
pub const POK: Part = Part::g1("pok", Legal);
const PROOF_ITEMS: &[Item] = &[Point(PROOF[0]), Point(PROOF[1]), Point(PROOF[2])];

pub const EVM_PROOF: Layout = proof(
    "EVM Groth16 proof",
    Family::Evm,
    &[Encoding::Evm],
    &[All(PROOF_ITEMS), OneOf(&[&[], &[Points(COMMITMENTS, AllButOne), Point(POK)]])],
);

/// What gnark's `MarshalSolidity` writes on BLS12-381: no padding, and the imaginary parts first.
pub const UNPADDED_EVM_PROOF: Layout = Layout { encodings: &[Encoding::GnarkUncompressed], ..EVM_PROOF };

pub const ARKWORKS_PROOF: Layout = proof("arkworks Groth16 proof", Family::ArkworksGroth16, ARKWORKS, PROOF_ITEMS);

pub const ARKWORKS_KEY: Layout = key(
    "arkworks Groth16 verifying key",
    Family::ArkworksGroth16,
    ARKWORKS,
    &[Point(ALPHA), Point(BETA), Point(GAMMA), Point(DELTA), Points(IC, LittleEndian64)],
);

const ARKWORKS_PROVING_KEY: &[Item] = &[
    All(ARKWORKS_KEY.items),
    Point(BETA_G1),
    Point(DELTA_G1),
    Points(A_QUERY, LittleEndian64),
    Points(B1_QUERY, LittleEndian64),
    Points(B2_QUERY, LittleEndian64),
    Points(H_QUERY, LittleEndian64),
    Points(L_QUERY, LittleEndian64),
];

const BELLMAN_KEY: &[Item] = &[
    Point(ALPHA),
    Point(SPARE_BETA_G1),
    Point(BETA),
    Point(GAMMA),
    Point(SPARE_DELTA_G1),
    Point(DELTA),
    Points(IC, BigEndian32),
];

const BELLMAN_PROVING_KEY: &[Item] = &[
    Point(ALPHA),
    Point(BETA_G1),
    Point(BETA),
    Point(GAMMA),
    Point(DELTA_G1),
    Point(DELTA),
    Points(IC, BigEndian32),
    Points(H_QUERY, BigEndian32),
    Points(L_QUERY, BigEndian32),
    Points(A_QUERY, BigEndian32),
    Points(B1_QUERY, BigEndian32),
    Points(B2_QUERY, BigEndian32),
    OneOf(&[&[], &[CEREMONY_HASH, Repeat(BigEndian32, MAX_CONTRIBUTIONS, BELLMAN_CONTRIBUTION)]]),
];

const CEREMONY_HASH: Item = Values("the contributions' hashes and proofs of knowledge", Fixed(1), 64);
const BELLMAN_CONTRIBUTION: &[Item] = &[
    Points(Part::g1("contributions, G1", Illegal), Fixed(3)),
    Point(Part::g2("contributions, G2", Illegal)),
    CEREMONY_HASH,
];

pub const GNARK_PROOF: Layout = proof(
    "gnark Groth16 proof",
    Family::GnarkGroth16,
    GNARK,
    &[All(PROOF_ITEMS), OneOf(&[&[], &[Points(COMMITMENTS, BigEndian32), Point(POK)]])],
);

const COMMITTED_INPUTS: Item = Repeat(BigEndian32, MAX_COMMITMENTS, &[Values(COMMITTED, BigEndian32, 8)]);
pub const GNARK_KEY: Layout = key(
    "gnark Groth16 verifying key",
    Family::GnarkGroth16,
    GNARK,
    &[
        All(BELLMAN_KEY),
        OneOf(&[
            &[],
            &[COMMITTED_INPUTS, Points(LEGACY_COMMITMENT_KEY, Fixed(2))],
            &[COMMITTED_INPUTS, Repeat(BigEndian32, MAX_COMMITMENTS, &[Points(COMMITMENT_KEYS, Fixed(2))])],
        ]),
    ],
);

const WIRE_FLAGS: &[Item] = &[Remember(BigEndian64), Values(SIZES, Fixed(2), 8), Values(SIZES, Remembered, 2)];
const PEDERSEN_KEY: &[Item] = &[
    Points(Part::g1("commitment bases", Unusual), BigEndian32),
    Points(Part::g1("commitment bases times sigma", Unusual), BigEndian32),
];
const GNARK_PROVING_KEY: &[Item] = &[
    // The domain: its size and five scalars, at first with a depth, and today with a flag.
    Values(SIZES, Fixed(1), 8 + 5 * SCALAR_BYTES),
    OneOf(&[&[], &[Values(SIZES, Fixed(1), 8)], &[Values(SIZES, Fixed(1), 1)]]),
    Point(ALPHA),
    Point(BETA_G1),
    Point(DELTA_G1),
    Points(A_QUERY, BigEndian32),
    Points(B1_QUERY, BigEndian32),
    Points(Part { name: "Z", ..H_QUERY }, BigEndian32),
    Points(Part { name: "K", ..L_QUERY }, BigEndian32),
    Point(BETA),
    Point(DELTA),
    Points(B2_QUERY, BigEndian32),
    OneOf(&[&[], WIRE_FLAGS, &[All(WIRE_FLAGS), Repeat(BigEndian32, MAX_COMMITMENTS, PEDERSEN_KEY)]]),
];

// KZG and PLONK.

pub const G1_POWERS: Part = Part::g1("g1_monomial", Illegal).role(Role::Powers(TauG1));
pub const G1_LAGRANGE: Part = Part::g1("g1_lagrange", Illegal).role(Role::lagrange(None));
pub const G2_POWERS: Part = Part::g2("g2_monomial", Illegal).role(Role::Powers(TauG2));
pub const G1_BASE: Part = Part::g1("g1_generator", Illegal).role(Role::BaseG1);
pub const X_2: Part = Part::g2("X_2", Illegal).role(Role::TauAloneG2);
const G2_PAIR: Item = Points(G2_POWERS, Fixed(2));
const LINES: Item = OneOf(&[&[], &[PairingLines]]);
const KZG_KEY: &[Item] = &[G2_PAIR, Point(G1_BASE), LINES];

const HALO2_SETUP: &[Item] = &[
    Remember(PowerOfTwo),
    Points(G1_POWERS, Remembered),
    Points(G1_LAGRANGE.role(Role::lagrange(Some(7))), Remembered),
    G2_PAIR,
];

pub const PERMUTATION: Part = Part::g1("S", Illegal);
pub const SELECTORS: [Part; 5] =
    [Part::g1("Ql", Legal), Part::g1("Qr", Legal), Part::g1("Qm", Legal), Part::g1("Qo", Legal), Part::g1("Qk", Legal)];
pub const COMMITMENT_SELECTORS: Part = Part::g1("Qcp", Legal);

pub const GNARK_PLONK_KEY: Layout = key(
    "gnark PLONK verifying key",
    Family::GnarkPlonk,
    GNARK,
    &[
        // A marker and a version, in newer releases.
        OneOf(&[&[], &[Values(SIZES, Fixed(2), 8)]]),
        Values(SIZES, Fixed(1), 2 * 8 + 3 * SCALAR_BYTES),
        Points(PERMUTATION, Fixed(3)),
        Point(SELECTORS[0]),
        Point(SELECTORS[1]),
        Point(SELECTORS[2]),
        Point(SELECTORS[3]),
        Point(SELECTORS[4]),
        Points(COMMITMENT_SELECTORS, BigEndian32),
        Point(G1_BASE),
        G2_PAIR,
        LINES,
        Values(SIZES, BigEndian32, 8),
    ],
);

const PLONK_PROVING_KEY: &[Item] =
    &[All(GNARK_PLONK_KEY.items), Points(G1_POWERS, BigEndian32), Points(G1_LAGRANGE, BigEndian32)];

pub const WIRES: Part = Part::g1("LRO", Dishonest);
pub const GRAND_PRODUCT: Part = Part::g1("Z", Dishonest);
pub const QUOTIENT: Part = Part::g1("H", Dishonest);
pub const OPENINGS: [Part; 2] = [Part::g1("batched opening", Dishonest), Part::g1("shifted opening", Dishonest)];

pub const GNARK_PLONK_PROOF: Layout = proof(
    "gnark PLONK proof",
    Family::GnarkPlonk,
    GNARK,
    &[
        Points(WIRES, Fixed(3)),
        Point(GRAND_PRODUCT),
        Points(QUOTIENT, Fixed(3)),
        Point(OPENINGS[0]),
        Values(EVALUATIONS, BigEndian32, SCALAR_BYTES),
        Point(OPENINGS[1]),
        Values(EVALUATIONS, Fixed(1), SCALAR_BYTES),
        Points(COMMITMENTS, BigEndian32),
    ],
);
