//! The curves of Dai, He, Peng, Yang and Zhao, "Revisiting Pairing-friendly Curves with Embedding Degrees 10 and
//! 14". The relations are its Table 9, and hold only with these roots of unity.

use crate::PairingAlgorithm;
use crate::curve::polynomial::constant;
use crate::curve::record::{
    Encodings, Factor, Family, Formula, Hashing, LARGE, Membership, Pairing, Points, Record, Twist,
};
use crate::field::Small;

pub(super) static BW10_480: Record = Record {
    family: Family::BwEven,
    seed: "1100004c020",
    p: "84792fa2c73f0d7519b94691c54ed7354786ea081ac57cb0f00a0598d69adf5415dee6ff1e72186615b29878b2337a02\
        4e87af66b4a7d9d4fee3fc01",
    r: "19fc9d6990fcdceea516cd4560c504d27e2dc57483a5b84d533e84c6228ec0494e2a8a172aedffc01",
    a: 1,
    b: "0",
    root_of_unity: "84792fa2c6c25f2c539f19c710988a46a6dac0d1f02744814fed2c1f0cfa554dca2001005a70987cc0e21c8eef855c45\
        dcc9c7106cb431a18eab3c31",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "5e2edea0b437dc5805d381f94359ba833a52d9c1d0f56c644e36c465cba933c10d32bdafe9b37750ab97a7a133b15f81\
            904091d7dcf48196b8add3cc1f5b19c49deaac9315bc7a44eb46529dc72fea71975238c8b0374bd030fef7b621a5b6e3\
            1f0d0c343af56ec89ea2d4d8ea9672049edce5daa514d506",
        cofactor: "519045b2b28836db40adbe1be22e076260040000",
        clearing: &[Factor::Integer(|z| z.pow(2), 2)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(3) - z, -z.pow(4) + z.pow(2) - 1] },
    },
    pairing: Some(Pairing {
        degree: 5,
        non_residue: -11,
        xi: Small::GENERATOR,
        twist: Twist::M,
        g2: Points {
            generator: "3c2f98faa446b67c89fa9216d25c690a2454f8959b7a29c8af9bdce659b5dc0dfe91ef89a874bdae429eaedfbc54678c\
                22cee52ed3bda44730a669a670bd9f602682e4c0ceb0e82c740b4296c17265342503332c039a5d315b4756d9252c691a\
                cfff3dc2ba5deabaf49d32bbce71dc3d0e5170caffdede605a0e568127cc9ad1acb750e3ceb8237412e34167feeb1545\
                bc4b8d012f59702d12812199ff9fef94fdc391e3b0d7881943e1ae9d00ae58c6b0eff97c3f346d0c3626483d8206d94a\
                f0660102265ea90bed4a89946eefb33431dfd5c7640b1a7232bdd2d5c7b97334f90893bcd441f6f96cbb663e5e3d0c51\
                76fd7614e3050f4c105d993338faf7d0928dbe067b9d06ec3518100f07339d744e123c04bee802396c258be814a11682\
                4bafcdb25b08c0a128c9386722029f4d8629989e9226ba2e54fba9b5915c54639f9911b2b11b3bb89286c2b286d3ece5\
                aa0aec971fd8b74fb1c05347ae4a2485a553351a5f2a76645c8db552eb3bbf9ae9c57fc84d0badea6a7037421276b77b\
                83208f5f4f9c68c70fa9f67739a87c30d4b0b112eea4ef24f3220db0a827405d051036083ad5176d5867b42757d45fc6\
                84546d9fc8b0a16451a8705378d5bec94460777b0b1cf1c5e69baa10918353d8a6236677c10452cbb7a7adc86dbec6d5\
                3446ee750b004f399b30af06b643793405a7c8582c633db559f4733d9f72b33e781878e8a777d5ff31d212785d33b455\
                41ddfce90c5f0866719d57801a6c644bf31510d48872efc86318b55710ff3877e258771a1bd8eeeac783a49c0ae7bf5b\
                b9897a8992275f768701b83d01cca5f7747a1ff695330123",
            cofactor: "5d93ce5a25df265b2701e23dcc7865e08b89230505b6592924d8ae2cb3028f14f636a248ae2a17ccc7cfca9aa12a9e7d\
                e7b97c20221df1e1cd31124397c0c9e47719ad2ea5b3f1dbcc45643d089678e028f6a1257ef032d787b13b70eae153f7\
                810470b0b2e0a94fdd2f8b167c28b22e0fc26cb63f9e42c0ea09a6751d1bd8b9a4060a6c6e057a99c8c002d158d00f2b\
                7b26a2dab67219f8986cc9578b12988cc8556b9c5506d67a793ed01744458be5ffc82866adb24c3523a2ca30a1f39338\
                ed09d1b224ce88f415edeae95ce63021d67ae349755b6fe8a5244746aa0c9c8bfda16e59572146587770ddb6fd7270db\
                720a776975321c484b98cc00cc4eb2999e3e804",
            clearing: &[
                Factor::Map(|_| {
                    vec![constant(1), constant(0), constant(0), constant(0), constant(0), constant(0), constant(1)]
                }),
                Factor::Map(|z| {
                    vec![
                        z.pow(3) - z.pow(5),
                        2 * z.pow(2) - 2,
                        z.pow(3) - 2 * z,
                        -z.pow(2),
                        z.pow(3),
                        z.pow(4) - 2,
                        -2 * z,
                        z.pow(4) - 2 * z.pow(2) + 2,
                    ]
                }),
            ],
            membership: Membership {
                least_prime: Some(2),
                relation: |z| vec![constant(1), constant(0), constant(0), -z],
            },
        },
        gt: Membership {
            least_prime: Some(401),
            relation: |z| vec![z.pow(2), constant(0), constant(0), constant(0), constant(1)],
        },
        formula: BW10_480_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BW10_511: Record = Record {
    family: Family::BwEven,
    seed: "-fbffdf80",
    p: "4253150662fbd94d58a07187f571c4011bdb819d4027112f56f4567cff4056c8ee6872c8377bc32cdf59f9f7a11c5bc1\
        91270324d4b333b0525b3f2a080aaaab",
    r: "e1b15c44c19f9b5b99db982dd9a4afa744ef48fdf1928e9f7d192c60dbe02081",
    a: 0,
    b: "-2",
    root_of_unity: "161bb1acf8945dd1bdbf0ce2f766fb03a2c0e1f127c17419b7b6777e8ed4b166124724bec691dd2a8efc23547c9323e3\
        38a6f5fc3260a81c8a7b43456d71aa71",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "390c932b1273eb0c1d46a466cbf54831acd5ed469a7e5ceb3ec5d3fcbf87afd016395d9139fa0be2b2d65e0b822c893c\
            4bcb55cb5f5ea5758b1c72737507e5813d47621799c0617b6b3ddc2e944739b24f8947639d7261d709b9b2f975710b48\
            f4ec9190b5021a87a6193b7b25ec6d3835136af0bd041244b06f2c3d417c87a0",
        cofactor: "4b3b1ec22eb9963ebe50e3910465ce23866c0e1b0f00d3feaf9a11ada54ab52b",
        clearing: &[Factor::Map(|z| vec![z + 1, 2 * z - 1]), Factor::Integer(|z| z.pow(3) - 1, 3)],
        membership: Membership {
            least_prime: Some(3),
            relation: |z| vec![z.pow(4) + z.pow(3) - z - 1, z.pow(3) + z.pow(2) - 1],
        },
    },
    pairing: Some(Pairing {
        degree: 5,
        non_residue: -4,
        xi: Small::GENERATOR,
        twist: Twist::D,
        g2: Points {
            generator: "33881ab80edc93d12a2dc426710c5891e063845a151074bb1a5d36e2b35456a30956e654c92a87559ffb9090ea5e5a79\
                2a922a542bea3e626aa9f3ae5c42ac0232912b4047f7dc17786924e6909b42cb5e76da2fbe124af84407c7482a58c009\
                99f3d59e89d6413d153ba21e53657067036ac67e526ec1ac1f3d8386910e51f73515d6e77908a4349e36ce6962be4d0f\
                44559ec06b502678e36167bc7b800b7daa53673e86032d51f3b745fa0b4a72edee1f1714164d6ebfc873eff1e8064708\
                2915d00151b893f4319af6ac1bae77f994e7e8956ae1a0d7f88c5e25a362eeeab55b9cd09d6d9182437b547f27734e8a\
                dcf8622917d6f73bcf5031b9d02b1fee0212b5855ce1b87f5da13060cffd3968a992545e3836ce3ca6c911b79cf6ccba\
                82a6f65a6f0210d30c039e45b7c88965c9ca67dfaa04d38f62539be213c65948080425170d546dd5893ba6c4d0e30910\
                348ed1b7c9227047b8ded229dca092451086674b368000a0b62db626a6ab3d455f0a20f2c6bdf5ee42a2b0ecd8cbbf2d\
                1fb8b7c9e15bfd46e76ee5912d8efcccaa9d100c98ecb6b0e26a8d86eaa1130b6306cf2831c6fb2310dce290047a7aa8\
                c02f44e27356769a4ba2e3b1c546c98b19a450859c716bcc82f90907c7ebd19dcb7dbc90f8d41aa52b19d3ef00a03d33\
                e55f1c05174a74ef1b0b25cd9c4436554cccf835d0ab5835a22b98859255861e2ee049060dc388ea9792e8cab1273ffa\
                11c8cfb9d19a3374e1a4d22ce60b1caf829acc22ced1814ea6eb75be4a6d22f9c815ae60c012f98720291f115b75f430\
                01f4b8818a1699081805f4efc28d27ff68d5224706dfce73d5a12b06a7c08267be966a5799f7672df51633f476ca79a0\
                91e1a7b6c0788a37d90c69cd8acab232",
            cofactor: "56c5528e46f97d1da5f5ffe834b6c0c85bb2f53e8498bbb9adccfea7c7f6fed672f407d7f1f2faeb460a9c678cc96e2d\
                18f35cef287e97a3476cbe48e38b018b68468667ddaba2115df958a16ffd86929fb37a09f3616b5c8b9852d16dd4b720\
                58af28cd0dd9190de2f76d1b2b9a8aba0c431d1e29dfc3a3f5feda10de308a99d7c74a7e523953e3d72afbf656775b0b\
                5b460868770baad2abdf08e75594a4ced048c2ca6454b82a8ba37f10cc1183f53566bf1a4d0ce3bd9e402e2b279e5166\
                a8e9d75b93e9d58a0586f662f0e2c6fa4a570b91468f138af1d1416d2f33a90e4a3cda6e5d930162acb6f7ba3390fd4f\
                1ffb5859276e2bd3fe8b93f8cdea2daa58dd9b528bad9492628d9ae868e80a2cee7a0e3f7c522d57c36ffa408ae883",
            clearing: &[
                Factor::Map(|_| {
                    vec![constant(1), constant(0), constant(0), constant(0), constant(0), constant(0), constant(-1)]
                }),
                Factor::Map(|z| {
                    vec![
                        2 * z.pow(2) + 2,
                        z - z.pow(4),
                        z.pow(6) - z.pow(3) + z - 2,
                        -z.pow(3) - 1,
                        z.pow(5) - z.pow(2) - 1,
                        -z.pow(7) + z.pow(4) - z.pow(2),
                        z.pow(4) - z + 2,
                        -z.pow(6) + z.pow(3) + z + 2,
                    ]
                }),
            ],
            membership: Membership {
                least_prime: Some(5),
                relation: |z| {
                    vec![
                        constant(1),
                        constant(0),
                        -z - 1,
                        constant(-1),
                        constant(0),
                        constant(0),
                        constant(1),
                        constant(1),
                    ]
                },
            },
        },
        gt: Membership { least_prime: Some(11), relation: |z| vec![constant(1), -z.pow(2), constant(0), z] },
        formula: BW10_511_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BW10_512: Record = Record {
    family: Family::BwEven,
    seed: "1900020009",
    p: "813fca3d8046c19b7f00baa077c83f1f9c234d0584103dcb9945575a7f6908662ddc0f4f2dd2b313316b2819397add71\
        e43cb9135e7627ce40c3838ca81050d1",
    r: "2387092cf1ce0d5ea08a9ac09251e254d40b1267654da3b852fd2eccc04b4cae5100d0d4a1",
    a: 1,
    b: "0",
    root_of_unity: "813fca3d75efbc7ed5083574c9f62f60e251a1841e492f1de98228688be93a5d9590977423831128d68f7b26abba4a9e\
        60a81c6bb804e832663f876478de7148",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "7d25530ee23764d7ed0462f6ae9c29af4f08e15d362bb5fb12a4849b8a539134f362565b1a43b6bdc4e531fa4c7c9812\
            f2d3870ab63fe615459e54f007fa0ab548d7559f26ae48073328c8bae4cd096da95657968b204915c120c02d3d0fc67d\
            731eab3c23bfe62678417818c0388cd4c1d9a7e81565a23b4a698380c8ae1c11",
        cofactor: "3a354535120137ebaa15404b66cc563c4d2328fcd0b00aaae420080",
        clearing: &[Factor::Map(|z| vec![z, constant(-1)]), Factor::Integer(|z| z.pow(2) - 1, 2)],
        membership: Membership { least_prime: Some(2), relation: |z| vec![z.pow(3) - z, -z.pow(4) + z.pow(2) - 1] },
    },
    pairing: Some(Pairing {
        degree: 5,
        non_residue: -17,
        xi: Small::GENERATOR,
        twist: Twist::M,
        g2: Points {
            generator: "5206295d384f644b405d0ae1be20b79a754d2802328ee8f1e067ccbded568d942bff651096b032ee1adccd24b8236b6c\
                a37dded81268db665750be216a3be2b433c9450bdb2b3fb852b8debddd24d6e4f60fcd3497b7db2b3fc6bc9f57e74c05\
                293b4019a939292606fecbe16e1edcd6866cfbb00c7f6431aba691da1c7eb02c65877586c6b983f5d6e34daa29429e19\
                cd6527f7a4ba94362ba3c1974a5a7e5ef48f5138e77395029b9dabd10fcc75fca393152ffd9b6e21438b0920a7a00743\
                241544f0baff037fd2e6414ba6d48178826ff815d0424145f870261d3a64682812ed5d69ca6d5a1d417560d5b5301048\
                7f2ae71907cec045384ca9e5cfa1afbc7c0cf74c950622772dc1f8bcbed69225d49820ad4fab896ab6468a75d70576c6\
                fb2f69bb1f4f1564aa9c97e8f83f7c87a60b60c3e53504535ffb4761676f204b53eafee329c845c175d5d0cbe60b995b\
                9a60faff3e209931fdcf90a1984d4f6ba36040afc8372b9550a7e19bbd4a8cacc4775960ca8daabec87c6d1c468e15a6\
                1ca062c8a5b20ad4f1fafe7d528ced2738603fc953c73b85b234a4149015332f164de9dda1521540d390613799a40bb4\
                a3cc0f047acd433002622fb80da5720d39c2b03650e6c1ac2372b349a189f4d7fc700942e123444b9f277e8bf03d8ce2\
                45c854be006dd28b62516c3a26bee29689d53b839e1790a96f3cedbde79b5c3d159d0d7f111e9bd289a339c835ae9487\
                1521b616afd23b12a944676a61f11cc7f86ea92145a7f9571f9906a43bb63c0ca2d96e6c2c2831322182ca4aa1cb9be4\
                6692e41ee804199411f1bbba794221e3388ac3e04cd958246801a0165a8d60a5ab0338b0cb52c434345a0517064fab5b\
                8383769bd82ab7cbffc63b6318beb650",
            cofactor: "3c838a47495a8b82f18b6accf9b03817efe99fa02838e9b60d21f0e63e6568665b6aafc4a2d868ff52a87264f024015d\
                8b00864a195a9d4da938e95233d9bf3d8d6438dacb8b2d2fdd457435a816a985236562589cd50c9c7ba92facf5ee4991\
                e203db3e8df66389449350403ec71c6a7d348528d25365f53be8256d88b2eb1af6ea4c583007a0090400e47a716cb9ac\
                d85ed37d1194cba7c3450f0815f5c7a41ad0eb79f3d8c236b084bb2c21dd6a1e0f048104da8285cf4f8891e099667cb5\
                c196d05f992c101a67687700e6292d9c31335b420bc9b0cc27f2e1ee9d75256872a42c9f52015165cb797b7b2b4d0255\
                5644d35dba373455e972dcc5787c99734d733f5320304b83851be4506bd401e9beea4a81fd3ef225de6924",
            clearing: &[
                Factor::Map(|_| {
                    vec![constant(1), constant(0), constant(0), constant(0), constant(0), constant(0), constant(1)]
                }),
                Factor::Map(|z| {
                    vec![
                        z.pow(3) - z.pow(5),
                        -z.pow(2) + 1,
                        2 * z,
                        z.pow(4) - 1,
                        constant(0),
                        -z.pow(2) - 1,
                        z - z.pow(3),
                        -z.pow(6) + z.pow(4) + z.pow(2) - 1,
                    ]
                }),
            ],
            membership: Membership {
                least_prime: Some(2),
                relation: |z| {
                    vec![constant(0), constant(1), constant(0), z - 1, constant(0), constant(1), -z + 1, constant(-1)]
                },
            },
        },
        gt: Membership {
            least_prime: Some(LARGE),
            relation: |z| vec![constant(1), z.pow(2) - 1, constant(0), z.pow(2) - 1],
        },
        formula: BW10_512_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BW14_351: Record = Record {
    family: Family::BwEven,
    seed: "-404fc0",
    p: "5c3a34588ad96fed11bdeaf919ddc57e3094457f7fbeca781f42b3a7864078310f8ebc79c18c5962a872e52b",
    r: "10f5c2568986e859098113999f6d23dbcd80c79e0682dd4e2843b23fc7e4dbbb041",
    a: 0,
    b: "3",
    root_of_unity: "2de3eacee5c8e8d4fa7a1abd0c63a91a37a81bb04a2dff4077974e53890591ddd233c75e9a40331aa6b",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "426da5f4648dc56b3cf55ed1302e85fc37ab1837b92cc112f1a66621fd31cc6b88e6b4be07c636fd46f7090f580918f8\
            ec6f5ff7c9699a5a616bfecc860ac82080b3f41bef005e6929023a9e58b2fe17ccbf48b6ddf5329e",
        cofactor: "5701c841e8172ba89d5aab",
        clearing: &[Factor::Map(|z| vec![2 * z, z.pow(2) + z - 1])],
        membership: Membership {
            least_prime: Some(13),
            relation: |z| vec![z.pow(5) + z.pow(4) - z.pow(2) - z, -z.pow(6) + z.pow(4) + z.pow(3) - z - 1],
        },
    },
    pairing: Some(Pairing {
        degree: 7,
        non_residue: 2,
        xi: Small::GENERATOR,
        twist: Twist::D,
        g2: Points {
            generator: "10fc1fe77e3eef7a1aa07afa2d954f6837c7f437792d2990c7920be097dadc5acb4e8dc3218150c8550a4c8f229e53eb\
                e87d0d1482c6c89ee5d549ad308c1df6206e6ac80b8c2cdb6d9dc6e50ba2198b445d25b03d775001171cafc304667077\
                dacf28b8e986a93f571e243fe604387c892a43792b1f3771ac0b5e8b690f3154907c97e013727e994b02288ffa77777c\
                553641c2a7c792ba2739bae306dcb93c8fa8ea38d742aeb0122d9e835997737d4d5c4442ec74b347044f54f59260520d\
                9eb3d67ff80017503e4d243fd290d08f495d0ab487a3d0072176449c52d96eb4e2dc8b97415c3a9b534c2a65036598c7\
                f92ad2e7d3d9d868851c04f6ef12445e12e2e50dffd427e342f89c175b061465d0047aa6fab3c277d6770aba93bc9785\
                69858918a602bcc5a0b18252d43c60cdda5a55060976472dfa968922b4acfc2c27a9b91ff1bf669b2d120e6e02fe00a7\
                05eed1f42b27f88d5171e29f50d486262b69e0976db0ee5fa34f88ea4182c0e67bb2c1d9744c3fdb46f1abe061cbb71b\
                720ecfd5944ea5e962a005c43bc0123d001e604d36936a3ac36ba10a5876cf9e0c401f0c302d9604016954ed102d4c78\
                03b53b1c3d29d3fd51d20d71b2d6b3bef68d6adc2ecb6624411d4bdba9c58495b73908f44b488639503acc335d8e2f69\
                a153a9d94072067ec75ca6ce10a2cf2a2c1e17b69ecaf97a0f99cd0a85f811cf2b00ef6401aeca417d2be550d2f9058b\
                54a6c1414d1a320aa243df4ce2ea7eff820cb5dc94fe0e470f6649e36c7e40f3288b75523ed2684a09f3416617abca10\
                b366cae95567d2f962ec7491748df7feeded4e5fd8f0c89d9a8944b16dd3164f6dc85a6343ca5260",
            cofactor: "30b2bcfddbc82775a5cb11be40e23d15dcc774819fcad760b0c0bc8c87ce87577139c5359163d29563eaf458cfa2c079\
                dfaa6c2a0c1b20dc2bc555a9bcb52cfad8d12a8677488126ccfd413e23e794a4813006b972d97d5d3efd280bc692524c\
                d928e0e77341b1f9c7412f77c6fc1bd175944fb25ceedce1be16f885bfa50005938c176936aef152291461869f0fa645\
                40e4605bcd39c344808d0c2b362531c7ad788f9cad6cee29d50ece9987a22c58901cb3646dbdc6a3aba572ff6b9a6d4f\
                24ea3a93cfd66ed828d5dd7df2ccc51357b6b977b448991127e2669aaf7012e25357e4b0097e29a67cf85436294c8c9c\
                1b1f544e9bf85100ecbb22dabbd7bdabcb78ed2d8f3394b912075579e9a73bd80791",
            clearing: &[
                Factor::Map(|_| {
                    vec![
                        constant(1),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(1),
                    ]
                }),
                Factor::Map(|z| {
                    vec![
                        z.pow(7) + z.pow(6),
                        z.pow(7) + z.pow(6) + z.pow(5) - 1,
                        z.pow(6) + z.pow(5) + z.pow(4),
                        z.pow(5) + z.pow(4) + z.pow(3),
                        z.pow(4) + z.pow(3) + z.pow(2),
                        z.pow(3) + z.pow(2) + z,
                        z.pow(2) + z + 1,
                        -z.pow(7) + z + 2,
                        constant(2),
                    ]
                }),
            ],
            membership: Membership {
                least_prime: Some(3),
                relation: |z| {
                    vec![
                        constant(1),
                        constant(1),
                        constant(0),
                        constant(-1),
                        constant(-1),
                        constant(0),
                        constant(1),
                        constant(0),
                        constant(-1),
                        constant(-1),
                        constant(0),
                        z + 1,
                    ]
                },
            },
        },
        gt: Membership { least_prime: Some(LARGE), relation: |z| vec![z.pow(2), z - z.pow(2), -z + 1, constant(-1)] },
        formula: BW14_351_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

pub(super) static BW14_382: Record = Record {
    family: Family::BwEven,
    seed: "272401",
    p: "258ca5bff4ac46cd61e294cf7b7113ad4130b55620ad868a32689101d40ae4ee9deded6b9c2b87a398b83bd7f77e4801",
    r: "b369e1615c7ead01c466b376fedd7f22db1db7a5e92777b39139bdce8e5ad801",
    a: 1,
    b: "0",
    root_of_unity: "1eb2f5b61a57878ddea254a2f13592828b7a68b97bf2946a79a6893909d7ad70293670bde0e1b22452a26056c01",
    encodings: Encodings::BASIC,
    g1: Points {
        generator: "10aeae40de739173486acaa32943d4415afd74593442b63336296a6b9d59e5a7deccd9744a278d1ec89c4a6fa2845818\
            048c9e78d2ff5d993d395ae07fe936f1dbfe67d68308413330f085f56cd5b7285fe9d3a16584951b42a3c7901f2a218c",
        cofactor: "3594014055732499fbc03390fa200000",
        clearing: &[Factor::Map(|z| vec![z, constant(1)]), Factor::Integer(|z| z.pow(2) - 1, 2)],
        membership: Membership {
            least_prime: Some(2),
            relation: |z| vec![z.pow(5) - z.pow(3) + z, z.pow(6) - z.pow(4) + z.pow(2) - 1],
        },
    },
    pairing: Some(Pairing {
        degree: 7,
        non_residue: 17,
        xi: Small::GENERATOR,
        twist: Twist::M,
        g2: Points {
            generator: "0e619b611ec48c93e1c2fd8af048eeda84a6304f89f34da124b4ed077cb48949aee7a03e9d64b255307a295a31f4deeb\
                24f895977267ea49d34530b8b8e23deeb1fabd225a482c00f452fa70311b6411d7340094f88497ce39ce6e25745510e2\
                16845bf7e057ca69f8f4349add770133e38ae085ce20cf8b4920c1d7d5d7079ae296ff65b3113f20f9008a715b0780f3\
                0d32efcd6b7b578c7f88d5ced955aafb28f319f0c4b73cb5c2d9e6badd0ed8ee666cb087bb52893d7b41acdc0faaaddc\
                2395ccc481ab840a95d463ce5f83fd823e2a845645d978c1d17b823f265f0f5d429140488d95a3c082eaea58da5588ad\
                21a2282829b39ce181e4a5b81bf5fdbc03137d9689f2d3fc3fc0f2b4d585517b563f1947695a027f9ddde7e114f35dc5\
                1792a73110deb1d971c9f2d8fe238a570c77fe0dc82db06a451567ba550e31191704fa967563052bc4cd7186146f0d52\
                09e47faada8a447201ea1f0a3b70f2fd560be46a31c60090052e6d53e545eb0a5629cb0e2e199da6d48cbb27707dee51\
                0f98e0f38e11694d5720cfbfeee8c4e5bee87ba7f0ceda56fb1266e178980b6ad338142425fa8dc28b7d791cc744ada8\
                1885452d3549cc4093c208736dfbd1f3daa83f48530632dde1fb5fbdc429a352774d1d7df7c74fdcba07aa2a01ff63d2\
                0a501b0d9b48460895c06b699ba984b09dec224ce759ab93e31e680e1f18f35145c787f99abd613aec6ae25e61c1d556\
                0a97196d2287d6d4dbc256a934751a32786f7b1206067d401591c2492942071af690ca71f3cf5227b9f4d1040ee6173a\
                0d582914634ab524a00bfa96afbdf33e31c6f29abb2d76f6faa944a5580e754f9551146eb2b5957d044c1471160bc9b2\
                19196b31dbc8c53bdef0d75d2297d7e1b179fc85553de48fec49b1dd8dfd0666d1e4ee05fc45d215818bd42184986c54",
            cofactor: "22f74c90faf927c10dc62335bd07b158835c17a709d63b866e392e49d57fd9c5f63bdb5023977cfbc0e80d1f81976de9\
                907d56aca14b15b041316cab4d73e54e17cde52fe51057f7a4c18eeaf855cea17fc60181968d6966c00b07b20a41063c\
                6fd538a6e930e146bf59c1e32f57c20afa20d15068d2de607baf71e4b627b2d98508ebdf7e7f8505a16020839693d0c7\
                3f9ffbf46d0dba26f76a15f09ba1002700bcd4b4dcb069d337e2ffdf9951d0908a89e792203cc2ad0b51dc77f7041616\
                e8c2b61c06d13f436a49813101bcb621b8537b709c984565e0f3f3024442dadd8282b986ccb347db656f817e8698626a\
                9ac8e154ab6ba328a36a64c4bbd706f5cec3fea1d93297a10fb0cf539a20731402c66eb213d8a1383458bdad4a5eb1d5\
                0bf5e16fb8efc90c8afec85c9004",
            clearing: &[
                Factor::Map(|_| {
                    vec![
                        constant(1),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(0),
                        constant(-1),
                    ]
                }),
                Factor::Map(|z| {
                    vec![
                        -z.pow(5) + z.pow(3) + 2 * z,
                        z.pow(6) - z.pow(4),
                        z.pow(5) - z.pow(3),
                        -z.pow(2) + 1,
                        z.pow(3) - z.pow(7),
                        constant(0),
                        z.pow(5) - z,
                        z.pow(8) - z.pow(6),
                        z.pow(3) - z.pow(5),
                        z.pow(2) - z.pow(4),
                        z.pow(5) - z.pow(3),
                        constant(2),
                    ]
                }),
            ],
            membership: Membership {
                least_prime: Some(2),
                relation: |z| {
                    vec![
                        constant(0),
                        constant(1),
                        z,
                        constant(-1),
                        constant(0),
                        constant(1),
                        constant(0),
                        constant(-1),
                        constant(1),
                        constant(1),
                        constant(0),
                        z - 1,
                    ]
                },
            },
        },
        gt: Membership { least_prime: Some(29), relation: |z| vec![z.pow(2), constant(-1), z.pow(2), constant(-1)] },
        formula: BW14_382_ATE,
        algorithms: &[PairingAlgorithm::Miller],
    }),
    torsion: None,
    prefilter: None,
    x_only: &[],
    hashing: Some(Hashing::Svdw),
    edwards: None,
};

// Tables 3 and 5 of Dai et al., "Revisiting Pairing-friendly Curves with Embedding Degrees 10 and 14". The chains for
// BW10-480 and BW14-351 differ from the printed ones, which do not give a multiple of Φ_k(p)/r.

const BW10_480_ATE: Formula = Formula {
    twisting: 3,
    hard_part: |f| {
        let a = f.pow_z(4);
        let b = a.pow_z(2) * f.pow(-4);
        let c = b.pow_z(2);
        let d = c.pow_z(2) * c.inverse();
        let e = b * a.inverse();
        c * d.pow_p(1) * e.pow_p(2) * b.inverse().pow_p(3)
    },
    ..Formula::PLAIN
};

const BW10_511_ATE: Formula = Formula {
    twisting: 3,
    level_line: Some(7),
    hard_part: |f| {
        let a = f.pow_z(3) * f.inverse();
        let a = a.pow_z(3) * a.inverse();
        let b = a.pow_z(1);
        let c = b.pow_z(2);
        let d = c.pow_z(1);
        let e = d.pow_z(1);
        let g = e.pow_z(2) * f.pow(3);
        let i = g.pow_z(1) * c.inverse();
        let j = e * a.inverse();
        g.inverse() * d.inverse().pow_p(1) * b.inverse().pow_p(2) * i.pow_p(3) * j.pow_p(4)
    },
    ..Formula::PLAIN
};

const BW10_512_ATE: Formula = Formula {
    twisting: 7,
    hard_part: |f| {
        let a = f.pow_z(2) * f.inverse();
        let a = a.pow_z(2) * a.inverse();
        let b = a.pow_z(2);
        let c = b.pow_z(2);
        let d = c.pow_z(2);
        let e = d.pow_z(2) * f.pow(4);
        b * a.pow_p(1) * e.inverse().pow_p(2) * d.inverse().pow_p(3) * c.inverse().pow_p(4)
    },
    ..Formula::PLAIN
};

const BW14_351_ATE: Formula = Formula {
    twisting: 13,
    level_line: Some(1),
    hard_part: |f| {
        let a = f.pow_z(1) * f;
        let a = a.pow_z(1) * f;
        let b = a.pow_z(1);
        let c = b.pow_z(2);
        let d = c.pow_z(1);
        let e = d.pow_z(2).inverse() * f.pow(-3);
        let g = e.pow_z(2);
        let i = g.pow_z(1);
        let j = i.pow_z(2);
        let k = b * g;
        let l = d * j;
        c * i.pow_p(1) * k.inverse().pow_p(2) * a.pow_p(3) * e.pow_p(4) * j.pow_z(1).inverse().pow_p(5) * l.pow_p(6)
    },
    ..Formula::PLAIN
};

const BW14_382_ATE: Formula = Formula {
    twisting: 10,
    hard_part: |f| {
        let a = f.pow_z(2) * f.inverse();
        let a = a.pow_z(2) * a.inverse();
        let b = a.pow_z(2);
        let c = b.pow_z(2);
        let e = c.pow_z(2) * c.pow_p(1) * b.pow_p(2);
        let g = e.pow_z(6) * f.pow(4);
        a.pow_p(3) * e * g.inverse().pow_p(4)
    },
    ..Formula::PLAIN
};
