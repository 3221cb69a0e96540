//! The Barreto–Lynn–Scott curves of embedding degree 12. The two "strong" ones are from Koshelev, El Housni and
//! Fotiadis, "Batch subgroup membership testing on pairing-friendly curves".

use super::isogenies;
use crate::curve::polynomial::constant;
use crate::curve::record::{
    Closing, Encodings, Factor, Family, Format, Formula, Hashing, LARGE, Membership, Pairing, Points, Prefilter,
    Record, Torsion, Twist,
};
use crate::field::Small;
use crate::{Encoding, Group, PairingAlgorithm};

pub(super) static BLS12_381: Record = Record {
    family: Family::Bls12,
    seed: "-d201000000010000",
    p: "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
    r: "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    a: 0,
    b: "4",
    root_of_unity: "5f19672fdf76ce51ba69c6076a0f77eaddb3a93be6f89688de17d813620a00022e01fffffffefffe",
    encodings: Encodings {
        default: Encoding::Zcash,
        further: &[
            (Encoding::Zcash, Format::Zcash),
            (Encoding::ZcashUncompressed, Format::Zcash),
            (Encoding::Gnark, Format::Zcash),
            (Encoding::GnarkUncompressed, Format::Zcash),
            (Encoding::Arkworks, Format::Zcash),
            (Encoding::ArkworksUncompressed, Format::Zcash),
            (Encoding::Evm, Format::Eip2537),
            (Encoding::Snarkjs, Format::Snarkjs),
        ],
    },
    g1: Points {
        generator: "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb\
            08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
        cofactor: "396c8c005555e1568c00aaab0000aaab",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(3), relation: |z| vec![z.pow(2), constant(1)] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 1, linear: 1 },
        twist: Twist::M,
        g2: Points {
            generator: "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8\
                13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e\
                0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801\
                0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
            cofactor: "5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa628f1cb4d9e82ef21537e293a6691ae1\
                616ec6e786f0c70cf1c38e31c7238e5",
            clearing: &[Factor::Map(|z| vec![z.pow(2) - z - 1, z - 1, constant(2)])],
            membership: Membership { least_prime: Some(13), relation: |z| vec![z, constant(-1)] },
        },
        gt: Membership { least_prime: Some(4513), relation: |z| vec![z, constant(-1)] },
        formula: BLS12_ATE,
        algorithms: PairingAlgorithm::ALL,
    }),
    torsion: Some(Torsion { exponent: |z| z - 1, x: 5 }),
    prefilter: Some(Prefilter { primes: &[3, 11], least_prime_left: 10177, cubic: true }),
    x_only: &[Group::G1, Group::G2],
    hashing: Some(Hashing::Swu([&isogenies::BLS12_381_G1, &isogenies::BLS12_381_G2])),
    edwards: None,
};

pub(super) static BLS12_377: Record = Record {
    family: Family::Bls12,
    seed: "8508c00000000001",
    p: "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001",
    r: "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
    a: 0,
    b: "1",
    root_of_unity: "1ae3a4617c510eabc8756ba8f8c524eb8882a75cc9bc8e359064ee822fb5bffd1e945779fffffffffffffffffffffff",
    encodings: Encodings {
        default: Encoding::Raw,
        further: &[
            (Encoding::Gnark, Format::Zcash),
            (Encoding::GnarkUncompressed, Format::Zcash),
            (Encoding::Arkworks, Format::Arkworks),
            (Encoding::ArkworksUncompressed, Format::Arkworks),
        ],
    },
    g1: Points {
        generator: "008848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef\
            01914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6",
        cofactor: "170b5d44300000000000000000000000",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(2), constant(1)] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -5,
        xi: Small::GENERATOR,
        twist: Twist::D,
        g2: Points {
            generator: "018480be71c785fec89630a2a3841d01c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196\
                00ea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe\
                00690d665d446f7bd960736bcbb2efb4de03ed7274b49a58e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf\
                00f8169fd28355189e549da3151a70aa61ef11ac3d591bf12463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93",
            cofactor: "26ba558ae9562addd88d99a6f6a829fbb36b00e1dcc40c8c505634fae2e189d693e8c36676bd09a0f3622fba09480045\
                2217cc900000000000000000000001",
            clearing: &[Factor::Map(|z| vec![z.pow(2) - z - 1, z - 1, constant(2)])],
            membership: Membership { least_prime: Some(LARGE), relation: |z| vec![z, constant(-1)] },
        },
        gt: Membership { least_prime: Some(73), relation: |z| vec![z, constant(-1)] },
        formula: BLS12_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: Some(Torsion { exponent: |z| z - 1, x: 14 }),
    prefilter: Some(Prefilter { primes: &[2, 3], least_prime_left: 2, cubic: false }),
    x_only: &[Group::G1],
    hashing: None,
    edwards: None,
};

pub(super) static BLS12_377_STRONG: Record = Record {
    family: Family::Bls12,
    seed: "-816163471f000001",
    p: "16c06316cabdde5b00fdb45ba6a5ba3484e34c52377be4886858d90a5426e595e6f3b3fd8f94772366dd48007aaaaab",
    r: "10b392a66821715b61cc16222373e51032deb308a6575eae0f87c68e3e000001",
    a: 0,
    b: "1",
    root_of_unity: "870d76a811013f9396f03f95453a8a0c92a4e558e16bcab753d66eda98ea1406767b1f207000004",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "0143e060665c81ead92328433e0075d4d1e0e2978f52fc6d031888dda8c0f2e500273702c6f2726abd042694cb63aab7\
            00809b68aeb0ab2e86146ef46bed814a41ab4375c2baf0e10b40589db3ec436391dc2ac9e9be0e3a3e9cb46e738b7658",
        cofactor: "15cbc3b35a8bdbea13c22f097eaaaaac",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(2), constant(1)] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 1, linear: 1 },
        twist: Twist::D,
        g2: Points {
            generator: "00e8170a7a52af616e0627051eb73cd3f3bd38a00417e0cd9dd1a72f638bae28a3b58b4cb5227eb77333a07475eeb2db\
                01619f2c5a9309a50196d18bf899c6a8284e355220af4089cf33fdb599d9c42e395d2994162943cee472a19eb6ca0e9f\
                011283a4c171d3690d404c6f6f483bd90d0dfd67686a0fb452ecf3058e1d0f12e5520fee95bbf7204b35948d1a4305dc\
                002e72c1092d703995b197d04a53439acdd7e65e5c4ec06e3ac7401832090d6f0bd0020ac3d6bb2c8343858f79d8bf43",
            cofactor: "1efe413edc00e025f67d539e62fc0031f5322bad4d374f3256b8b7332bf25750fb2e13ddee088732811788a888f1ccb8\
                9d970adb038fa2a3c5c316278e38e5",
            clearing: &[Factor::Map(|z| vec![z.pow(2) - z - 1, z - 1, constant(2)])],
            membership: Membership { least_prime: Some(LARGE), relation: |z| vec![z, constant(-1)] },
        },
        gt: Membership { least_prime: Some(LARGE), relation: |z| vec![z, constant(-1)] },
        formula: BLS12_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: Some(Torsion { exponent: |z| z - 1, x: 11 }),
    prefilter: Some(Prefilter { primes: &[2, 3], least_prime_left: LARGE, cubic: false }),
    x_only: &[Group::G1],
    hashing: None,
    edwards: None,
};

pub(super) static BLS12_376_STRONG: Record = Record {
    family: Family::Bls12,
    seed: "-78383f2600000001",
    p: "ea4ce6919c7e9da513d75a5627c38344bcd510d6c9940f5ed48752a49ef938f617216eb1f402881353681caaaaaaab",
    r: "c734c9428876f0384334fc1cb852a71933b8f2c9102a034f0707e4c00000001",
    a: 0,
    b: "1",
    root_of_unity: "5d8c8306c5e2da178f682fb2c2734eefbec3352b46f8f231cd3ba4e9779d4bfbd7e2ab600000004",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "660214b095561b5ae5e2eb073120960389f07782ba52048ba29ee222039e2da1b827431b2a461d8e860039d751a3f757\
            ef583c7ecd0b991a573b9baec9e3b7a12cefd887bc32b09d35a7937a488e90779657af955a2b77298907239b95fb",
        cofactor: "12d197da70113de1f5a05432aaaaaaac",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(2), constant(1)] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 2, linear: 1 },
        twist: Twist::M,
        g2: Points {
            generator: "30370cf356b80aae7bda73ca59338f4425b3afee6341831ebfa3fe81ff6e7b9d34dc40ce546683bb1c625c4418860975\
                e0b9ebc9bd600226ae40fcdb22d083d029761f4d2fe692794a3458fa88d93f34588e06d634e0415ca6639e1978820fe3\
                a7383ee868687961def1b2cadb3682b9a2b9b8c794dc3b34432d94cf9c069691599693bb2c4e14e8b5a3994a6f3e32c7\
                d0391424986e1a67f7832f3289f28a578bd8fa6cb7acdf7d594cd8e953f84930f739f8f84d909be329316d41",
            cofactor: "11393bf9c1ef526067716be032f2717c8c3fa4fba35a1e78507a75bb0b80632638edeef1e7a5ceb3320242eb22141c62\
                6414e704f178d1e7cb6f20e38e38e5",
            clearing: &[Factor::Map(|z| vec![z.pow(2) - z - 1, z - 1, constant(2)])],
            membership: Membership { least_prime: Some(LARGE), relation: |z| vec![z, constant(-1)] },
        },
        gt: Membership { least_prime: Some(13), relation: |z| vec![z, constant(-1)] },
        formula: BLS12_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: Some(Torsion { exponent: |z| z - 1, x: 4 }),
    prefilter: Some(Prefilter { primes: &[2, 3], least_prime_left: LARGE, cubic: false }),
    x_only: &[Group::G1],
    hashing: None,
    edwards: None,
};

pub(super) static BLS12_446: Record = Record {
    family: Family::Bls12,
    seed: "-6008204000000020001",
    p: "3cdee0fb28c5e535200fc34965aad6400095a4b78a02fe320f75a64bbac71602824e6dc3e23acdee56ee4528c573b5cc\
        311c0026aab0aaab",
    r: "511b70539f27995b34995830fa4d04c98ccc4c050bc7bb9b0e8d8ca34610428001400040001",
    a: 0,
    b: "1",
    root_of_unity: "1e6cdd3293325b95df27348d6a9bd508d8eb96b7327f669160a10788d59e7086535eebd51bc0dcb32c009400320004",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "297792b2d03de39d64faca6d49fcf7a8850144ca24fc5d815c082a3aa87d1a16929e56228c136123ba51421ae89cacd5\
            b4789a38ce39035a00dc40ddcbab2823a7870b5c688aa04fee40369d913e4f2f0947a152fe1c27a79b7f787e9c35b869\
            c3846fac4f12a70d0fe22d2e244268cc",
        cofactor: "c02082602b0055d560ab0ad5aaaac0002aaac",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(2), constant(1)] },
    },
    pairing: Some(Pairing {
        degree: 2,
        non_residue: -1,
        xi: Small { constant: 1, linear: 1 },
        twist: Twist::M,
        g2: Points {
            generator: "2b416cb07ea30312c0465130f59e1598732ee5dec92f52f521f9d90ceeda7e5f97208a5eaee7da3f56cfcf3df403c5e2\
                d96e929c8c064ca61378ebe7d0be6234b9702e4361dd1432b2965b29f82169693815db423ee5030f1c78a0137885e737\
                d2c242c8c9ca2704347eb3f1f6d84c5726392ffc4fb772de4c4d2a8a61ae00e74fef64d573ea3d06df741e666688e834\
                95610e4ce1b9c7eab270a57c8f82d9b459f2392065eeeaf310acdebe52c1499796809283c38e100c4ba9fa0699696bf9\
                f8647cb18ee632a4dddaa771a78c031f868fafa07e8642cca633fe6f99b744c4",
            cofactor: "2daee3988a06f1bb3444d5780484639bf731d657742bf556901567cefe5c3dd2555cb74c3560ced298d5147f8e24b793\
                69c54c81e026dd55b51d6a75088593e6a92efce555594000638e5",
            clearing: &[Factor::Map(|z| vec![z.pow(2) - z - 1, z - 1, constant(2)])],
            membership: Membership { least_prime: Some(2029), relation: |z| vec![z, constant(-1)] },
        },
        gt: Membership { least_prime: Some(13), relation: |z| vec![z, constant(-1)] },
        formula: BLS12_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: Some(Torsion { exponent: |z| z - 1, x: 6 }),
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

/// The hard part is (z − 1)²(z + p)(z² + p² − 1) + 3, by Hayashida, Hayasaka and Teruya.
const BLS12_ATE: Formula = Formula {
    end: Some(Closing::Subtract(1)),
    hard_part: |f| {
        let a = f.pow_z(1) * f.inverse();
        let a = a.pow_z(1) * a.inverse();
        let b = a.pow_z(1) * a.pow_p(1);
        b.pow_z(2) * b.pow_p(2) * b.inverse() * f.pow(3)
    },
    ..Formula::PLAIN
};
