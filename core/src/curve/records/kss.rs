//! The Kachisa–Schaefer–Scott curve of embedding degree 18.

use crate::PairingAlgorithm;
use crate::curve::polynomial::constant;
use crate::curve::record::{Closing, Encodings, Factor, Family, Formula, Membership, Pairing, Points, Record, Twist};
use crate::field::Small;

pub(super) static KSS18_676: Record = Record {
    family: Family::Kss18,
    seed: "-2000000000000083ffffc0",
    p: "c30c30c30c30dc30c2ffe18619cc8616fe1618c43a2da5ace3bf81206305e834bc180ee15b76cd748bd5dcfbf65ccc35\
        f527c35e771fbd43616d4719941aab02643c88002a0a2030cf17d0e587723453ff33ea0dd",
    r: "2fc44aa2b49e3ed5752b49e3a3a34f1ced6f3509fabc72f1782a87a4c0981692ad2959e9865e24242d3ce8b045af49df\
        91e16bdfdd482f4cd86ec6c38c0001",
    a: 0,
    b: "2",
    root_of_unity: "30c30c30c30c370c30bffdb6dbc876db1574db8618b6141d555a83ae636e1deb36bb129a7c44ff36933ad36ece95d8bf\
        c05854079fb1d2742367731f23c9d0408c52286d1c90118eee92ac011daac6ba0e6111e55",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "0bf6426acd395a9da063601a0dd57c98d7a0192a4f3b0bac18fa8a2f876ab25226d0f4c39a29db2d32d49180c18e0bf0\
            ace5d8f5124f343b94842a3f2b5cd90c70af92e54f6e2a31d948d10937c7958ffe554462c605a244cee7498038eaa774\
            e2e9af8edc4ecb9099f15976f2351abea2d752f6af300c9b658c97304f3a44fcb128833932cce787dc99e0e6b45f3ff6\
            7e395f1262abc16d17461834a1d5caefd95705e81c46b39247e3",
        cofactor: "4155555555555770555445caaaaf025aa64a8eabc4dd",
        clearing: &[Factor::Map(|z| {
            let y = z / 7;
            vec![55 * y + 18, 16 * y - 1]
        })],
        membership: Membership {
            least_prime: Some(7),
            relation: |z| {
                let y = z / 7;
                vec![19 * y.pow(3) + 1, y.pow(3)]
            },
        },
    },
    pairing: Some(Pairing {
        degree: 3,
        non_residue: -2,
        xi: Small::GENERATOR,
        twist: Twist::D,
        g2: Points {
            generator: "00e2616710891fb5889464543a5c96be2e23b0473b25c3f8bdc5525e27e705470b61a8e5d0722d858e62904f92143251\
                7c066506a714bf3db082318648d377b2e493c483925156959a6b8ce57e5f6b6698280b8c40074adcc7976c22ff683b3b\
                e3a1cc02dce42df901fe51e67c7de781ceb0d568aaecc56c200910ce7c2aaee6389d4dc85b3be043eff7a0167d643464\
                da84c2e5d64161a2830c0c5c67cee7bb979de81ae62701dbbe09048e65823c16df8caf09d63b1312f4313a086698daac\
                3c252b8077952eef33b1d961db8602c92785543e0f0e9de9629bb0c1607775fe76fe6b4758ce8753fbfa022a96943827\
                73f3dd0e35358368b86d1f68fcb1f9057474a775c9343e95fdc6675cb7b1f0d4a6990cd4c58dc27800ab54d739274bf8\
                fcde02e37a1c9747c8102af280c1265f86555c9404ccaf7a884636cb5b25444a5c378718ac4274c5d8d0ab854ec4c5bb\
                8ad470d409c95e4293c0be1aea30b0ce1277e51e01b62ac6f281382ea242188835527d65ee21dca825ec13e2108d3cc6\
                885f23d3eff418c33d7654d3dac36f1e9a0751d519109b0235eaaaa901ced7f1769cfd818b1de7d84c0790da9657a9f4\
                66886b648dc5e10bcac4457190bf9175b2b9064850ae6c48fe0c0654f64270b81b9d6dfd36ac4366238cccef80421e28\
                16d3284910979ec838ea8b384c1c0baa3873743d27f556c79b13e1f28e1a",
            cofactor: "25ed097b425edb97b42085ed0afcf25d55b909f972294a6baaea952a6510676f3ade7523bfe03bdb53710a6a8ffe29c4\
                3d6d5128351f58f04a9a61218bb347f0e31cfed057d3bebd0cafc44911e4fe6061c1bcb0dfe1cabd6c1018c4723c40f7\
                515047ac02ccdfa4ca67012c0c71308ccc5d9ea0d1522928dd47c1360cfbb2f9eb7a20c9b02fa315f92edae32fd21bf0\
                767c6781a72f9fca09390a5a5a62fad603d3c5a297b789b509ecb30e4f53d5be6eb28d866cbca7497a05c3783969eb",
            clearing: &[Factor::Map(|z| {
                vec![
                    5 * z + 18,
                    z.pow(3) + 3 * z.pow(2) + 1,
                    -3 * z.pow(2) - 8 * z,
                    3 * z + 1,
                    -z.pow(2) - 2,
                    z.pow(2) + 5 * z,
                ]
            })],
            membership: Membership {
                least_prime: Some(3),
                relation: |z| vec![z, constant(3), constant(0), constant(0), constant(-1)],
            },
        },
        gt: Membership {
            least_prime: Some(37),
            relation: |z| vec![z, constant(3), constant(0), constant(0), constant(-1)],
        },
        formula: KSS18_ATE,
        algorithms: PairingAlgorithm::ALL,
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: None,
    edwards: None,
};

/// As z + 3p − p⁴ = 0 mod r, the line through [z]Q and [3p]Q also passes through −ψ⁴(Q), which is affine. The other
/// two lines are f₃ at ψ(Q). The hard part is again the multiple of Fuentes-Castañeda et al.
const KSS18_ATE: Formula = Formula {
    closing: &[Closing::Subtract(4), Closing::Double(1), Closing::Add(1)],
    hard_part: |f| {
        let a = f.pow_z(1);
        let a = a.pow_z(1) * a.pow(5) * f.pow(7);
        let b = a.pow_z(1);
        let l5 = b.pow_z(1) * f.pow(3);
        let c = l5.pow_z(1);
        let d = c.pow_z(1);
        let e = b.pow(7);
        let l4 = c.pow(-3) * a.pow(-49);
        let l3 = d.pow(2) * e.pow(5);
        let l1 = l4.pow(2) * c;
        let l0 = d * e.pow(3);
        let l2 = l0.pow_z(1).inverse() * l5.pow(2);
        l0 * l1.pow_p(1) * l2.pow_p(2) * l3.pow_p(3) * l4.pow_p(4) * l5.pow_p(5)
    },
    ..Formula::PLAIN
};
