//! The Weierstrass curves of which only G1 is offered.

use crate::Encoding;
use crate::curve::polynomial::constant;
use crate::curve::record::{
    Encodings, Factor, Family, Format, Hashing, LARGE, Membership, NO_RELATION, Points, Prefilter, Record, Torsion,
};

pub(super) static BLS24_315: Record = Record {
    family: Family::Bls,
    seed: "-bfcfffff",
    p: "4c23a02b586d650d3f7498be97c5eafdec1d01aa27a1ae0421ee5da52bde5026fe802ff40300001",
    r: "196deac24a9da12b25fc7ec9cf927a98c8c480ece644e36419d0c5fd00c00001",
    a: 0,
    b: "1",
    root_of_unity: "130dab75e66410d74163012df52170eb98f15488f36333295b4150f8208fee00bfcffffe",
    encodings: Encodings {
        default: Encoding::Raw,
        further: &[(Encoding::Gnark, Format::Zcash), (Encoding::GnarkUncompressed, Format::Zcash)],
    },
    g1: Points {
        generator: "041a0a424393988da1b2b117076ef6e4f54b344cc46dde3c983603a832cb638dbf4b72171086609702e6f83c55deff20\
            227ecdf0db2bb2ebb5d72c8a29010871d3cce9059e83dfb96f2922d5da4e4e5f",
        cofactor: "2fe8030000000000",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(4), constant(1)] },
    },
    pairing: None,
    torsion: Some(Torsion { exponent: |z| z - 1, x: 16 }),
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static BLS24_509: Record = Record {
    family: Family::Bls,
    seed: "-800000ffff801",
    p: "155556ffff39ca9bfcedf2b4f9c0ecf6cb8ac8495d187e8c32ea0103e01090bb626e85bf7c18a0f0cfcb5c6071bad3d2\
        ee63bd076e8d9300a13d118db8bfd2ab",
    r: "100000ffff870ff91ce195db5b6f3ebd1e08c94c9e193b724ed58b907ff7c311a80d7cabc647746ae3ecb627c9439984\
        57fe001",
    a: 0,
    b: "1",
    root_of_unity: "800008fffbc8bfb95c10064573d512e7608eb809f8837210349069202fc5b46ce35e046a9e458e94683bc19e53f7c63f\
        39dedd94e1dd77d3808",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "03a1adc72f714991991f491fa07b2429302ee6cb4fd3a8663ba38f36f81984232a749b91c286a4579f7736d120dc572c\
            42719e75c7f58ac1426db4827cf4a46a101264a0acb6129de3ceb5ff829968e5030855fad666e88506531d46050023ac\
            b15843c4ea8f8ab478f618d263d4b6271d5972803f2046ddd7c7dbc2f6232ffd",
        cofactor: "155555aaaa805fffaac0154aac",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(4), constant(1)] },
    },
    pairing: None,
    torsion: Some(Torsion { exponent: |z| z - 1, x: 7 }),
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static BLS48_575: Record = Record {
    family: Family::Bls,
    seed: "fffbfbf0",
    p: "553d402ae2d5e4bc392bfdd23348b6a26137d053aa03007122696c9fb7a0951f7514f41a6c7018715e1d4944218ea2d8\
        52064509ac3491bf86cbb9ba813c985df1e5cef00ad97efb",
    r: "ffbfc68eb6176efb58025e547bf4ebacb1315c184dc37eaaf67bbcce069d07f425050e765abb8b40d5e6d7ae8a2a5698\
        b771ddbd6e109d56d59c3dff00000001",
    a: 0,
    b: "4",
    root_of_unity: "553d4029e31a213e97a55ea0799dbbaf4ea0e188589b1ea7389b619839079171707532f84447c1dec2ef5880f5836913\
        ca803793a4bd5daa4aaf924b07853d413fdb55ba1f7a58e9",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "259f58760bbaf5ee9988e2dd032eab1e69e0bf14c425a57dea4159d76471a8ca1a95c3762f6aa220c6c93a33c1bfc726\
            4f7b4b1ea9a81889b2e173882ad2a0163b73bc78f8a54aa24e0ab4be01eea9c4a3ea81c84e2081b03934596d846ac248\
            62a851f811cbe5078cd4af03decad5571c4bb90f502155f462e23d3180562eed28c72882f3f538893bd643ede63c4567",
        cofactor: "5552a7fa0add830b",
        clearing: &[Factor::Integer(|z| -z + 1, 1)],
        membership: Membership { least_prime: Some(3), relation: |z| vec![z.pow(8), constant(1)] },
    },
    pairing: None,
    torsion: Some(Torsion { exponent: |z| z - 1, x: 4 }),
    prefilter: Some(Prefilter { primes: &[3], least_prime_left: LARGE, cubic: true }),
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static BW13_310: Record = Record {
    family: Family::BwOdd,
    seed: "-8b0",
    p: "35ab7292654e9f30c2d95b3183a1c1dc71cefcabd54c6076c31bf505591835d89000000019228b",
    r: "73acdfce88e6b386419a63ddda057ed01b7e253e37867eed259476162f7697a2751",
    a: 0,
    b: "-11",
    root_of_unity: "22222df1e4286f5e6afb13f1cb011a038e89fbfae02fa2deddbeee6812094899b70debfaf",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "0066e61938a14c0a28822dea7302f398e48a915d07482872bc176f5ee75d52467b9d86639c43c02bbcc7879b8e77c9b4\
            1513d3567a8694ff56c316df94d1f209e4cf1b70064f4db59e7c7d4d9b3f",
        cofactor: "76c6a789ecb",
        clearing: &[Factor::Integer(|z| z.pow(2) - z + 1, 1)],
        membership: Membership {
            least_prime: Some(3),
            relation: |z| {
                vec![
                    z.pow(12) + z.pow(11) - z.pow(9) - z.pow(8) + z.pow(6) + z.pow(5) - z.pow(3) - z.pow(2) + 1,
                    z.pow(11) + z.pow(10) - z.pow(8) - z.pow(7) + z.pow(5) + z.pow(4) - z.pow(2) - z,
                ]
            },
        },
    },
    pairing: None,
    torsion: Some(Torsion { exponent: |z| z.pow(2) - z + 1, x: 3 }),
    prefilter: Some(Prefilter { primes: &[3], least_prime_left: 1069, cubic: true }),
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BW19_286: Record = Record {
    family: Family::BwOdd,
    seed: "-91",
    p: "313a2be040bd54e718ae294d6a0e5c12a08e3b720f479ec42646770816ccbd3c17513bf1",
    r: "587277ea9c74f311978f6d898a5ac6c21d449a345073e782889329172828aeb21",
    a: 0,
    b: "1f",
    root_of_unity: "1cc5a7165b9c3fa6a1b673517bf1038ca3e4c29f913a42d0d00c4c1def2e5a118046c",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "2d17dd18029bbfc11b813c0fbb403af273d4811519c5fa9a864752602538aa89b4c1e3ea217cce9091d6dcd12b080b5b\
            da95713082f3e0c0772719915ac514bea845c025ba3f4ba6",
        cofactor: "8e7b863",
        clearing: &[Factor::Integer(|z| z.pow(2) - z + 1, 1)],
        membership: Membership {
            least_prime: Some(3),
            relation: |z| {
                vec![
                    z.pow(18) + z.pow(17) - z.pow(15) - z.pow(14) + z.pow(12) + z.pow(11) - z.pow(9) - z.pow(8)
                        + z.pow(6)
                        + z.pow(5)
                        - z.pow(3)
                        - z.pow(2)
                        + 1,
                    z.pow(17) + z.pow(16) - z.pow(14) - z.pow(13) + z.pow(11) + z.pow(10) - z.pow(8) - z.pow(7)
                        + z.pow(5)
                        + z.pow(4)
                        - z.pow(2)
                        - z,
                ]
            },
        },
    },
    pairing: None,
    torsion: Some(Torsion { exponent: |z| z.pow(2) - z + 1, x: 5 }),
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static P_384: Record = Record {
    family: Family::Nist,
    seed: "0",
    p: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff",
    r: "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973",
    a: -3,
    b: "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
    root_of_unity: "1",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7\
            3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static P_521: Record = Record {
    family: Family::Nist,
    seed: "0",
    p: "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
        fffffffffffffffffffffffffffffffffff",
    r: "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa51868783bf2f966b7fcc0148f709a\
        5d03bb5c9b8899c47aebb6fb71e91386409",
    a: -3,
    b: "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e156193951ec7e937b1652c0bd3bb1bf\
        073573df883d2c34f1ef451fd46b503f00",
    root_of_unity: "1",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "00c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dbaa14b5e77efe75928fe1dc127a2ff\
            a8de3348b3c1856a429bf97e7e31c2e5bd66011839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17\
            273e662c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static SECP256K1: Record = Record {
    family: Family::Koblitz,
    seed: "0",
    p: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
    r: "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    a: 0,
    b: "7",
    root_of_unity: "7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798\
            483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

pub(super) static P_256: Record = Record {
    family: Family::Nist,
    seed: "0",
    p: "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
    r: "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
    a: -3,
    b: "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
    root_of_unity: "1",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296\
            4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
        cofactor: "1",
        clearing: &[],
        membership: Membership { least_prime: None, relation: NO_RELATION },
    },
    pairing: None,
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};
