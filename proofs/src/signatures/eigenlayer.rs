//! EigenLayer's aggregate signatures on BN254, as its contract `BLSSignatureChecker` verifies them.
//!
//! With G and H the generators, M the message's point and σ the signature, an item has two equations:
//! e(σ, H) = e(M, apk₂) for the signature, and e(apk₁, H) = e(G, apk₂), which binds apk₂ to the registered keys.

use super::verify::refuse_identity;
use crate::report::{Fault, InField, Verdicts};
use crate::{Report, Verifier};
use pointgate_core::typed::{Bn254, ClaimSize, Claims, G1, G2, Point, PreparedG2, Product, Verification, Weights};
use pointgate_core::{Encoding, Error, Reason};
use sha3::{Digest, Keccak256};
use std::sync::OnceLock;

/// An aggregate signature of an EigenLayer service's operators, such as EigenDA's. Points are in [`Encoding::Evm`].
///
/// It needs [`apk_g1`](Self::apk_g1) or [`quorums`](Self::quorums). If it has both, they must agree. **Take them from
/// the registry**: anyone can make a valid certificate for keys of their own choice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct EigenLayerCertificate<'a> {
    message: &'a [u8],
    signature: &'a [u8],
    apk_g2: &'a [u8],
    apk_g1: Option<&'a [u8]>,
    quorum_apks: Vec<&'a [u8]>,
    non_signers: Vec<NonSigner<'a>>,
}

/// An operator who did not sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NonSigner<'a> {
    /// Its key in G1. **Find it in the registry**: a made-up one can cancel the quorums' keys.
    pub public_key: &'a [u8],
    /// How many of the signed quorums it belongs to. It may be 0.
    pub count: u64,
}

impl<'a> EigenLayerCertificate<'a> {
    /// `message` is a hash of 32 bytes, and `apk_g2` the sum of the signers' keys in G2.
    pub fn new(message: &'a [u8], signature: &'a [u8], apk_g2: &'a [u8]) -> Self {
        Self { message, signature, apk_g2, apk_g1: None, quorum_apks: Vec::new(), non_signers: Vec::new() }
    }

    /// The sum of the signers' keys in G1.
    pub fn apk_g1(self, apk_g1: &'a [u8]) -> Self {
        Self { apk_g1: Some(apk_g1), ..self }
    }

    /// The aggregate key of each signed quorum, and the operators to take out of them. As the contract demands, those
    /// ascend strictly by the Keccak-256 of their keys.
    pub fn quorums(
        self,
        quorum_apks: impl IntoIterator<Item = &'a [u8]>,
        non_signers: impl IntoIterator<Item = NonSigner<'a>>,
    ) -> Self {
        Self { quorum_apks: quorum_apks.into_iter().collect(), non_signers: non_signers.into_iter().collect(), ..self }
    }

    /// The rules that need no point decoded.
    fn check_form(&self) -> Result<&Self, Fault> {
        if self.message.len() != 32 {
            return Err(Fault::new(Reason::BadLength, "message"));
        }
        if self.quorum_apks.is_empty() && (self.apk_g1.is_none() || !self.non_signers.is_empty()) {
            return Err(
                Fault::new(Reason::BadCount, "quorum_apks").hint("give apk_g1, or quorum_apks with non_signers")
            );
        }
        let mut previous = None;
        for (place, NonSigner { public_key, count }) in self.non_signers.iter().enumerate() {
            let fault = |reason, field| Fault::new(reason, format!("non_signers[{place}].{field}"));
            if public_key.len() != 64 {
                return Err(fault(Reason::BadLength, "public_key"));
            }
            if *count > self.quorum_apks.len() as u64 {
                return Err(fault(Reason::BadCount, "count").hint("it must be at most the number of quorum_apks"));
            }
            let hash = Some(Keccak256::digest(public_key));
            if hash <= previous {
                return Err(
                    fault(Reason::NotAllowed, "public_key").hint("keys must ascend strictly by their Keccak-256")
                );
            }
            previous = hash;
        }
        Ok(self)
    }

    fn g1_points(&self) -> impl Iterator<Item = &'a [u8]> {
        let non_signers = self.non_signers.iter().map(|non_signer| non_signer.public_key);
        [self.signature].into_iter().chain(self.apk_g1).chain(self.quorum_apks.iter().copied()).chain(non_signers)
    }

    /// `g1` has a verdict for each of [`g1_points`](Self::g1_points).
    fn decoded(&self, g1: &[Result<G1<Bn254>, Reason>], apk_g2: Result<G2<Bn254>, Reason>) -> Result<Decoded, Fault> {
        let (own, rest) = g1.split_at(1 + usize::from(self.apk_g1.is_some()));
        let (quorums, non_signers) = rest.split_at(self.quorum_apks.len());
        let signature = own[0].in_field("signature")?;
        // With three identities, both equations hold for every message.
        let apk_g2 = apk_g2.and_then(refuse_identity).in_field("apk_g2")?;
        let stated_apk = own.get(1).map(|apk| apk.in_field("apk_g1")).transpose()?;
        let mut apk_terms = Vec::with_capacity(rest.len());
        for (place, apk) in quorums.iter().enumerate() {
            apk_terms.push((1, apk.in_entry("quorum_apks", place)?));
        }
        for (place, (key, NonSigner { count, .. })) in non_signers.iter().zip(&self.non_signers).enumerate() {
            let fault = |reason| Fault::new(reason, format!("non_signers[{place}].public_key"));
            apk_terms.push((-(*count as i64), key.and_then(refuse_identity).map_err(fault)?));
        }
        if apk_terms.is_empty() {
            apk_terms.extend(stated_apk.map(|apk| (1, apk)));
        }
        let message = self.message.try_into().expect("its length was checked");
        Ok(Decoded { message, signature, apk_g2, stated_apk, apk_terms })
    }
}

struct Decoded {
    message: [u8; 32],
    signature: G1<Bn254>,
    apk_g2: G2<Bn254>,
    stated_apk: Option<G1<Bn254>>,
    /// They add up to apk₁.
    apk_terms: Vec<(i64, G1<Bn254>)>,
}

struct Equations {
    hash: G1<Bn254>,
    signature: G1<Bn254>,
    apk_g1: G1<Bn254>,
    apk_g2: G2<Bn254>,
}

struct CertificateClaims(Vec<Equations>);

impl Claims for CertificateClaims {
    type Curve = Bn254;

    fn count(&self) -> usize {
        self.0.len()
    }

    fn size(&self, _: usize) -> ClaimSize {
        ClaimSize::new(2, 2, 1)
    }

    fn shared_pairings(&self) -> usize {
        1
    }

    /// Under one weight for both, the errors of an item's two equations could cancel.
    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
        static GENERATOR: OnceLock<PreparedG2<Bn254>> = OnceLock::new();
        let generator = GENERATOR.get_or_init(|| PreparedG2::new(G2::generator()));
        for item in items.iter().map(|&item| &self.0[item]) {
            for (base, multiple) in [(item.hash, item.signature), (G1::generator(), item.apk_g1)] {
                let weight = weights.draw();
                product.push(weight, base, item.apk_g2);
                product.push(-weight, multiple, generator);
            }
        }
    }
}

impl Verifier {
    /// Verifies that the keys of each certificate's quorums, less its non-signers, signed its message.
    ///
    /// The registry's state is left to the caller: the quorums' keys, stakes and thresholds, and **that each non-signer
    /// is a registered operator**, with its count.
    pub fn eigenlayer(&self, certificates: &[EigenLayerCertificate<'_>]) -> Result<Report, Error> {
        let verification = self.begin()?;
        let items = decode(&verification, certificates)?;
        let terms = items.iter().flatten().map(|item| item.apk_terms.iter().map(|(multiple, key)| (*multiple, key)));
        let mut apks = verification.sum_each(terms).into_iter();
        let (verdicts, well_formed) = Verdicts::sort_out(items.into_iter().map(|item| {
            let (item, apk_g1) = (item?, apks.next().expect("each item has a sum"));
            if item.stated_apk.is_some_and(|stated| stated != apk_g1) {
                return Err(Fault::new(Reason::NotAllowed, "apk_g1").hint("it is not quorum_apks less non_signers"));
            }
            let field = if item.stated_apk.is_some() { "apk_g1" } else { "quorum_apks" };
            Ok((refuse_identity(apk_g1).in_field(field)?, item))
        }));
        let hashes = verification.try_and_increment(&Vec::from_iter(well_formed.iter().map(|(_, item)| item.message)));
        let equations = well_formed.into_iter().zip(hashes).map(|((apk_g1, item), hash)| Equations {
            hash,
            signature: item.signature,
            apk_g1,
            apk_g2: item.apk_g2,
        });
        let false_items = verification.false_items(&CertificateClaims(equations.collect()))?;
        Ok(verdicts.into_report(false_items, verification.soundness_bits()))
    }
}

fn decode(
    verification: &Verification,
    certificates: &[EigenLayerCertificate<'_>],
) -> Result<Vec<Result<Decoded, Fault>>, Error> {
    let items = Vec::from_iter(certificates.iter().map(EigenLayerCertificate::check_form));
    // G1 is its whole curve, so looking for repeats would cost as much as it saves.
    let g1 = Vec::from_iter(items.iter().flatten().flat_map(|item| item.g1_points()));
    let g1 = verification.members(verification.decode(Encoding::Evm, &g1)?)?;
    let g2 = verification.validate(Encoding::Evm, &Vec::from_iter(items.iter().flatten().map(|item| item.apk_g2)))?;
    let (mut g1, mut g2) = (g1.as_slice(), g2.as_slice().iter());
    let mut decoded = |item: &EigenLayerCertificate<'_>| {
        let own = g1.split_off(..item.g1_points().count()).expect("each point was decoded");
        item.decoded(own, *g2.next().expect("each point was decoded"))
    };
    Ok(items.into_iter().map(|item| item.and_then(&mut decoded)).collect())
}

#[cfg(test)]
mod tests {
    use super::{CertificateClaims, Equations};
    use crate::Verifier;
    use pointgate_core::typed::{Bn254, Claims, Fr, G1, G2, Point, Product, Weights};
    use std::collections::HashSet;

    fn times<P: Point<Curve = Bn254>>(factor: i64) -> P {
        P::generator() * Fr::<Bn254>::from(factor)
    }

    /// Under the secret 5, with M = G, so that the errors of the two equations are on one scale.
    fn with_errors([signature, binding]: [i64; 2]) -> Equations {
        Equations { hash: times(1), signature: times(5 + signature), apk_g1: times(5 + binding), apk_g2: times(5) }
    }

    fn combined<'a>(claims: &'a CertificateClaims, items: &[usize], weights: &[i64]) -> Product<'a, Bn254> {
        let mut product = Product::new();
        claims.combine(
            items,
            &mut Weights::fixed(weights.iter().map(|weight| (*weight).into()).collect()),
            &mut product,
        );
        product
    }

    #[test]
    fn each_equation_has_a_weight_of_its_own() {
        let item =
            |n| Equations { hash: times(n), signature: times(n + 1), apk_g1: times(n + 2), apk_g2: times(n + 3) };
        let claims = CertificateClaims(vec![item(10), item(20), item(30)]);
        let expected = [
            (101, 10, 13),
            (-101, 11, 1),
            (102, 1, 13),
            (-102, 12, 1),
            (103, 30, 33),
            (-103, 31, 1),
            (104, 1, 33),
            (-104, 32, 1),
        ];
        let expected = expected.map(|(weight, p, q)| (Fr::<Bn254>::from(weight), times::<G1<_>>(p), times::<G2<_>>(q)));
        let terms = combined(&claims, &[0, 2], &[101, 102, 103, 104]).terms();
        assert_eq!((terms.len(), HashSet::<_>::from_iter(terms)), (8, HashSet::from(expected)));
    }

    /// Of the 4⁴ choices of weights from a set of 4, a forgery may pass on at most one in 4.
    #[test]
    fn errors_escape_for_one_weight_in_each_set_and_no_more() {
        let verification = Verifier::new().begin().unwrap();
        let escapes = |errors: [[i64; 2]; 2]| {
            let claims = CertificateClaims(errors.map(with_errors).into());
            let weights = |choice: i64| [0, 2, 4, 6].map(|shift| 1 + (choice >> shift & 3));
            (0..256).filter(|choice| verification.is_one(&combined(&claims, &[0, 1], &weights(*choice)))).count()
        };
        let cases = [[[0, 0], [0, 0]], [[1, 0], [0, 0]], [[0, 0], [0, 1]], [[1, -1], [0, 0]], [[0, 1], [-1, 0]]];
        assert_eq!(cases.map(escapes), [256, 0, 0, 64, 64]);
    }
}
