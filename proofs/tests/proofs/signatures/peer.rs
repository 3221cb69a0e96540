//! Signing and verifying with blst, for both sizes of key.

use super::Verdict;
use blst::BLST_ERROR;
use pointgate_core::{Arithmetic, Curve, Group};
use pointgate_proofs::signatures::{ETHEREUM_DST, Signed, Suite};

/// An item that owns its bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub keys: Vec<Vec<u8>>,
    pub messages: Vec<Vec<u8>>,
    pub signature: Vec<u8>,
}

impl Case {
    pub fn item(&self) -> Signed<'_> {
        let item = match &self.keys[..] {
            [key] => Signed::new(&self.signature).public_key(key),
            keys => Signed::new(&self.signature).public_keys(keys.iter().map(Vec::as_slice)),
        };
        match &self.messages[..] {
            [message] => item.message(message),
            messages => item.messages(messages.iter().map(Vec::as_slice)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Peer<'a> {
    pub key_group: Group,
    pub dst: &'a str,
}

pub const MIN_PK: Peer<'_> = Peer { key_group: Group::G1, dst: ETHEREUM_DST };
pub const MIN_SIG: Peer<'_> = Peer { key_group: Group::G2, dst: "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_" };
pub const BOTH: [Peer<'_>; 2] = [MIN_PK, MIN_SIG];

/// Evaluates `$work` with `$variant` naming blst's module for the peer's size of key.
macro_rules! with_variant {
    ($peer:ident, $variant:ident => $work:expr) => {
        if $peer.key_group == Group::G1 {
            use blst::min_pk as $variant;
            $work
        } else {
            use blst::min_sig as $variant;
            $work
        }
    };
}

fn seed(signer: u8) -> [u8; 32] {
    [signer; 32]
}

impl<'a> Peer<'a> {
    pub fn suite(self) -> Suite<'a> {
        let dst = self.dst.as_bytes();
        if self.key_group == Group::G1 { Suite::min_pk(dst) } else { Suite::min_sig(dst) }
    }

    pub fn signature_group(self) -> Group {
        if self.key_group == Group::G1 { Group::G2 } else { Group::G1 }
    }

    pub fn key(self, signer: u8) -> Vec<u8> {
        with_variant!(self, bls => bls::SecretKey::key_gen(&seed(signer), &[]).unwrap().sk_to_pk().compress().to_vec())
    }

    /// The aggregate of each signer's signature on their message.
    pub fn aggregate(self, pairs: &[(u8, &[u8])]) -> Case {
        let signature = with_variant!(self, bls => {
            let sign = |&(signer, message): &(u8, &[u8])| {
                bls::SecretKey::key_gen(&seed(signer), &[]).unwrap().sign(message, self.dst.as_bytes(), &[])
            };
            let signatures = Vec::from_iter(pairs.iter().map(sign));
            let sum = bls::AggregateSignature::aggregate(&Vec::from_iter(&signatures), false).unwrap();
            sum.to_signature().compress().to_vec()
        });
        Case {
            keys: pairs.iter().map(|(signer, _)| self.key(*signer)).collect(),
            messages: pairs.iter().map(|(_, message)| message.to_vec()).collect(),
            signature,
        }
    }

    pub fn single(self, signer: u8, message: &[u8]) -> Case {
        self.aggregate(&[(signer, message)])
    }

    pub fn fast_aggregate(self, signers: &[u8], message: &[u8]) -> Case {
        let pairs = Vec::from_iter(signers.iter().map(|&signer| (signer, message)));
        Case { messages: vec![message.to_vec()], ..self.aggregate(&pairs) }
    }

    /// For a tag that allows every kind of aggregate.
    pub fn verdict(self, case: &Case) -> Verdict {
        match self.outcome(case) {
            Ok(BLST_ERROR::BLST_SUCCESS) => Verdict::Valid,
            Ok(BLST_ERROR::BLST_VERIFY_FAIL) => Verdict::False,
            _ => Verdict::Malformed,
        }
    }

    fn outcome(self, case: &Case) -> Result<BLST_ERROR, BLST_ERROR> {
        if case.keys.is_empty() || ![1, case.keys.len()].contains(&case.messages.len()) {
            return Err(BLST_ERROR::BLST_BAD_ENCODING);
        }
        let messages = Vec::from_iter(case.messages.iter().map(Vec::as_slice));
        with_variant!(self, bls => {
            let signature = bls::Signature::uncompress(&case.signature)?;
            signature.validate(false)?;
            let mut keys = case.keys.iter().map(|key| bls::PublicKey::uncompress(key)).collect::<Result<Vec<_>, _>>()?;
            keys.iter().try_for_each(bls::PublicKey::validate)?;
            // blst leaves it to its caller that the keys of each message have a valid sum.
            let sum_for = |message| {
                let signers = keys.iter().zip(messages.iter().cycle()).filter(|(_, own)| *own == message);
                let sum = bls::AggregatePublicKey::aggregate(&Vec::from_iter(signers.map(|(key, _)| key)), false)?;
                sum.to_public_key().validate().map(|()| sum.to_public_key())
            };
            let sums = messages.iter().map(sum_for).collect::<Result<Vec<_>, _>>()?;
            if messages.len() == 1 {
                keys = sums;
            }
            Ok(signature.aggregate_verify(false, &messages, self.dst.as_bytes(), &Vec::from_iter(&keys), false))
        })
    }
}

fn width(group: Group) -> usize {
    if group == Group::G1 { 48 } else { 96 }
}

pub fn identity(group: Group) -> Vec<u8> {
    let mut point = vec![0; width(group)];
    point[0] = 0xc0;
    point
}

/// A point of the curve outside the subgroup: x = 0 in G1, which has order 3, and x = 2 in G2.
pub fn outsider(group: Group) -> Vec<u8> {
    let mut point = vec![0; width(group)];
    point[0] = 0x80;
    point[width(group) - 1] = if group == Group::G1 { 0 } else { 2 };
    point
}

/// For a point that is not the identity.
pub fn negated(point: &[u8]) -> Vec<u8> {
    const SIGN_FLAG: u8 = 0x20;
    [&[point[0] ^ SIGN_FLAG], &point[1..]].concat()
}

/// Of any two points of the curve.
pub fn sum(group: Group, left: &[u8], right: &[u8]) -> Vec<u8> {
    Arithmetic::new(Curve::Bls12_381, group).linear_combination(&[(left, [1]), (right, [1])]).unwrap()
}
