//! The twisted Edwards curves. Each is a Weierstrass curve here, with the Edwards forms that its encodings use.

use crate::Encoding;
use crate::curve::polynomial::constant;
use crate::curve::record::{
    Edwards, EdwardsForm, Encodings, Factor, Family, Format, Membership, NO_RELATION, Points, Record, Sign, TwoTorsion,
};

const ODD_X: Format = Format::Edwards { form: 0, sign: Sign::Odd };
const LARGE_X: Format = Format::Edwards { form: 0, sign: Sign::Large };

/// RFC 8032's curve. 8 does not divide p − 1, so it has no test by symbols.
pub(super) static ED25519: Record = Record {
    family: Family::Edwards,
    seed: "0",
    p: "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
    r: "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
    a: 2,
    b: "1ac1da05b55bc14633bd39e47f94302ef19843dcf669916f6a5dfd0165538cd1",
    root_of_unity: "1",
    encodings: Encodings {
        default: Encoding::Rfc8032,
        further: &[
            (Encoding::Rfc8032, ODD_X),
            (Encoding::Arkworks, LARGE_X),
            (Encoding::ArkworksUncompressed, LARGE_X),
        ],
    },
    g1: Points {
        generator: "216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a66666666666666666666666666666666\
            66666666666666666666666666666658",
        cofactor: "8",
        clearing: &[Factor::Integer(|_| constant(8), 1)],
        membership: Membership { least_prime: Some(2), relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: Some(Edwards {
        forms: &[EdwardsForm {
            a: -1,
            d: "52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3",
            scale: "ccaf0118e41bda36a1981b29abb8d5a0bc8a508683bcfafff0237aac3b819cd",
        }],
        torsion: None,
    }),
};

/// Over the scalar field of BLS12-381, with the generator of arkworks and gnark.
pub(super) static JUBJUB: Record = Record {
    family: Family::Edwards,
    seed: "0",
    p: "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    r: "e7db4ea6533afa906673b0101343b00a6682093ccc81082d0970e5ed6f72cb7",
    a: 3,
    b: "58a3b58c578fa718d2f5a1a8055b27f32365784d77fc0b3375f848737d9a47b",
    root_of_unity: "1",
    encodings: Encodings {
        default: Encoding::Rfc8032,
        further: &[
            (Encoding::Rfc8032, ODD_X),
            (Encoding::Arkworks, LARGE_X),
            (Encoding::ArkworksUncompressed, LARGE_X),
            (Encoding::Gnark, LARGE_X),
        ],
    },
    g1: Points {
        generator: "11dafe5d23e1218086a365b99fbf3d3be72f6afd7d1f72623e6b071492d1122b1d523cf1ddab1a1793132e78c866c0c3\
            3e26ba5cc220fed7cc3f870e59d292aa",
        cofactor: "8",
        clearing: &[Factor::Integer(|_| constant(8), 1)],
        membership: Membership { least_prime: Some(2), relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: Some(Edwards {
        forms: &[EdwardsForm {
            a: -1,
            d: "2a9318e74bfa2b48f5fd9207e6bd7fd4292d7f6d37579d2601065fd6d6343eb1",
            scale: "2770d273fc5b6e18d9e3ec0d46ffb3d5bca397d1c1aba8989fb8375e574ceb80",
        }],
        torsion: Some(TwoTorsion { exponent: 8, basis: &[4] }),
    }),
};

/// Over the scalar field of BLS12-381. Two of its three points of order 2 lie at infinity in the Edwards form.
pub(super) static BANDERSNATCH: Record = Record {
    family: Family::Edwards,
    seed: "0",
    p: "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    r: "1cfb69d4ca675f520cce760202687600ff8f87007419047174fd06b52876e7e1",
    a: 5,
    b: "6a8d275fe8126c2c0022c15e1f181e282fb81761827fdf4ccdf7834600226d91",
    root_of_unity: "1",
    encodings: Encodings {
        default: Encoding::Raw,
        further: &[
            (Encoding::Rfc8032, ODD_X),
            (Encoding::Arkworks, LARGE_X),
            (Encoding::ArkworksUncompressed, LARGE_X),
            (Encoding::Gnark, LARGE_X),
        ],
    },
    g1: Points {
        generator: "29c132cc2c0b34c5743711777bbe42f32b79c022ad998465e1e71866a252ae182a6c669eda123e0f157d8b50badcd586\
            358cad81eee464605e3167b6cc974166",
        cofactor: "4",
        clearing: &[Factor::Integer(|_| constant(4), 1)],
        membership: Membership { least_prime: Some(2), relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: Some(Edwards {
        forms: &[EdwardsForm {
            a: -5,
            d: "6389c12633c267cbc66e3bf86be3b6d8cb66677177e54f92b369f2f5188d58e7",
            scale: "1118b2c4cf684d36c41f0663ed0027b21f2f960f4084b4b100e8c40be068f1d0",
        }],
        torsion: Some(TwoTorsion { exponent: 2, basis: &[5, 8] }),
    }),
};

/// Over the scalar field of BN254. The form is EIP-2494's, and the generator its base point. arkworks and gnark scale
/// x, to make a = 1 and a = −1.
pub(super) static BABY_JUBJUB: Record = Record {
    family: Family::Edwards,
    seed: "0",
    p: "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    r: "60c89ce5c263405370a08b6d0302b0bab3eedb83920ee0a677297dc392126f1",
    a: 2,
    b: "261f556483d7e53806f82c93712510de817cbac51e71ac5f92bf5b6daf6caa",
    root_of_unity: "1",
    encodings: Encodings {
        default: Encoding::Raw,
        further: &[
            (Encoding::Rfc8032, ODD_X),
            (Encoding::Circomlib, LARGE_X),
            (Encoding::Arkworks, Format::Edwards { form: 1, sign: Sign::Large }),
            (Encoding::ArkworksUncompressed, Format::Edwards { form: 1, sign: Sign::Large }),
            (Encoding::Gnark, Format::Edwards { form: 2, sign: Sign::Large }),
        ],
    },
    g1: Points {
        generator: "0bb77a6ad63e739b4eacb2e09d6277c12ab8d8010534e0b62893f3f6bb95705125797203f7a0b24925572e1cd16bf9ed\
            fce0051fb9e133774b3c257a872d7d8b",
        cofactor: "8",
        clearing: &[Factor::Integer(|_| constant(8), 1)],
        membership: Membership { least_prime: Some(2), relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: Some(Edwards {
        forms: &[
            EdwardsForm {
                a: 168_700,
                d: "292f8",
                scale: "17c889afecf67c309e6b60e8093b9afc816f80135bb2a41fc905b3efd17037f",
            },
            EdwardsForm {
                a: 1,
                d: "1575bd81821016c07a5fd2dee78446612498beee8e01a829736c2b06fb281473",
                scale: "2797886e765433344f3654cf2c20b7619d66ad50a11a865977fb3d5fe0a7b4e8",
            },
            EdwardsForm {
                a: -1,
                d: "1aee90f15f2189693df072d799fd11fc039b2959ebb7c867d075ca8cf4d7eb8e",
                scale: "21abc43656bcf6eb352992cd1bdec36de4748d5373bd2196f661b083c8acce37",
            },
        ],
        torsion: Some(TwoTorsion { exponent: 8, basis: &[1] }),
    }),
};
