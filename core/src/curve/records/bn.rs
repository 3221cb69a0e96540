//! The Barreto–Naehrig curves.

use crate::curve::polynomial::constant;
use crate::curve::record::{
    Closing, Encodings, Factor, Family, Format, Formula, Hashing, LARGE, Membership, Pairing, Points, Record, Twist,
};
use crate::field::Small;
use crate::{Encoding, PairingAlgorithm};

pub(super) static BN254: Record = Record {
    family: Family::Bn,
    seed: "44e992b44a6909f1",
    p: "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
    r: "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    a: 0,
    b: "3",
    root_of_unity: "59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe",
    encodings: Encodings {
        default: Encoding::Evm,
        further: &[
            (Encoding::Gnark, Format::GnarkBn),
            (Encoding::GnarkUncompressed, Format::GnarkBn),
            (Encoding::Arkworks, Format::Arkworks),
            (Encoding::ArkworksUncompressed, Format::Arkworks),
            (Encoding::Evm, Format::Eip197),
            (Encoding::Snarkjs, Format::Snarkjs),
        ],
    },
    g1: Points {
        generator: "000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000\
            00000000000000000000000000000002",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: |z| vec![2 * z + 1, -6 * z.pow(2) - 2 * z] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 9, linear: 1 },
        twist: Twist::D,
        g2: Points {
            generator: "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed198e9393920d483a7260bfb731fb5d25\
                f1aa493335a9e71297e485b7aef312c212c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa\
                090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b",
            cofactor: "30644e72e131a029b85045b68181585e06ceecda572a2489345f2299c0f9fa8d",
            clearing: &[Factor::Map(|z| vec![z, 3 * z, z, constant(1)])],
            membership: Membership { least_prime: Some(10069), relation: |z| vec![z + 1, z, z, -2 * z] },
        },
        gt: Membership { least_prime: Some(LARGE), relation: |z| vec![z + 1, z, z, -2 * z] },
        formula: BN_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BN254_NOGAMI: Record = Record {
    family: Family::Bn,
    seed: "-4080000000000001",
    p: "2523648240000001ba344d80000000086121000000000013a700000000000013",
    r: "2523648240000001ba344d8000000007ff9f800000000010a10000000000000d",
    a: 0,
    b: "2",
    root_of_unity: "49b36240000000024909000000000006cd80000000000007",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "2523648240000001ba344d80000000086121000000000013a70000000000001200000000000000000000000000000000\
            00000000000000000000000000000001",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: |z| vec![2 * z + 1, 6 * z.pow(2) + 4 * z + 1] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 1, linear: 1 },
        twist: Twist::D,
        g2: Points {
            generator: "061a10bb519eb62feb8d8c7e8c61edb6a4648bbb4898bf0d91ee4224c803fb2b0516aaf9ba737833310aa78c5982aa5b\
                1f4d746bae3784b70d8c34c1e7d54cf3021897a06baf93439a90e096698c822329bd0ae6bdbe09bd19f0e07891cd2b9a\
                0ebb2b0e7c8b15268f6d4456f5f38d37b09006ffd739c9578a2d1aec6b3ace9b",
            cofactor: "2523648240000001ba344d8000000008c2a2800000000016ad00000000000019",
            clearing: &[Factor::Map(|z| vec![z, 3 * z, z, constant(1)])],
            membership: Membership { least_prime: Some(13), relation: |z| vec![z + 1, z, z, -2 * z] },
        },
        gt: Membership { least_prime: Some(13), relation: |z| vec![z + 1, z, z, -2 * z] },
        formula: BN_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static BN446: Record = Record {
    family: Family::Bn,
    seed: "4000000000000000001000000001",
    p: "2400000000000000002400000002d00000000d800000021c0000001800000000870000000b0400000057c00000015c00\
        0000132000000067",
    r: "2400000000000000002400000002d00000000d800000021c00000017a0000000870000000ad400000054c00000015600\
        0000126000000061",
    a: 0,
    b: "101",
    root_of_unity: "4800000000000000003600000004800000000d800000024000000019e00000004800000006300000002e",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "2400000000000000002400000002d00000000d800000021c0000001800000000870000000b0400000057c00000015c00\
            000013200000006600000000000000000000000000000000000000000000000000000000000000000000000000000000\
            00000000000000000000000000000010",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: |z| vec![2 * z + 1, -6 * z.pow(2) - 2 * z] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 16, linear: 1 },
        twist: Twist::D,
        g2: Points {
            generator: "1dfcebae017ec74d18bfcf2cabb36b7b53b64ad3de65b2e1f7991a38adb90be52ff2ac01b15eddaaeb92de6338a40f24\
                a5052a3bba1f755d04cc6e0e84fc2fe13ffcb9b6f716ae188d1532b57754ca4fbd9058e3b7c6419933e76d470ba8365e\
                21dab35662cd74c0a381020df944cdd213043ee14f4be8fbf314d15d49acd7928dd6d12cf903d5485f8eda2b343a2f8e\
                43a61d9ff1fc74788dba03b064498b143171a0885ad9ec37091f93beb46071dedf410dc5a7662dd8b4bbc8be5d3a8662\
                009a4c2c0577f82a2337d208379f21c65f90fe1d90482cc48dec83bfb8ad8e45",
            cofactor: "2400000000000000002400000002d00000000d800000021c0000001860000000870000000b340000005ac00000016200\
                000013e00000006d",
            clearing: &[Factor::Map(|z| vec![z, 3 * z, z, constant(1)])],
            membership: Membership { least_prime: Some(13), relation: |z| vec![z + 1, z, z, -2 * z] },
        },
        gt: Membership { least_prime: Some(LARGE), relation: |z| vec![z + 1, z, z, -2 * z] },
        formula: BN_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

/// The hard part is the multiple of Fuentes-Castañeda, Knapp and Rodríguez-Henríquez. It takes three multiplications
/// fewer than the exact one of Aranha et al., and gives the values of other libraries.
const BN_ATE: Formula = Formula {
    length: |z| 6 * z + 2,
    closing: &[Closing::Add(1), Closing::Subtract(2)],
    end: Some(Closing::Add(3)),
    hard_part: |f| {
        let a = f.pow_z(1).pow(2);
        let b = a.pow(3);
        let c = b.pow_z(1);
        let d = c.pow(2).pow_z(1) * c * b;
        let e = d * a.inverse();
        let g = e * f.inverse();
        d * c * f * e.pow_p(1) * d.pow_p(2) * g.pow_p(3)
    },
    ..Formula::PLAIN
};
