//! The relations between a key's points that let anyone forge proofs. Verifiers and `pointgate check` share these rules.
//!
//! They catch accidents, such as a setup with no contribution. A dishonest setup can always hide a relation.

use crate::{Error, Waiver, Waivers, Warning};
use ark_ff::{Field, PrimeField};
use foldhash::HashMap;
use num_bigint::BigUint;
use pointgate_core::Options;
use pointgate_core::typed::{Bls12_381, Fr, G1, G2, PairingCurve, Point, Verification};

/// Why a key must not be used, unless the caller waives that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weakness {
    /// Its code.
    pub waiver: Waiver,
    /// An explanation for people.
    pub detail: String,
}

impl Weakness {
    /// As a report lists it when it is waived.
    pub fn warning(&self) -> Warning {
        Warning::new(self.waiver.name(), &self.detail)
    }
}

/// Fails if one of the weaknesses of this option's value is not waived, and otherwise gives their warnings.
pub(crate) fn admit(option: &'static str, weaknesses: &[Weakness], allowed: Waivers) -> Result<Vec<Warning>, Error> {
    let refused = weaknesses.iter().filter(|weakness| !allowed.contains(weakness.waiver));
    let causes = Vec::from_iter(refused.map(|Weakness { waiver, detail }| format!("{waiver} ({detail})"))).join(", ");
    if causes.is_empty() {
        return Ok(weaknesses.iter().map(Weakness::warning).collect());
    }
    Err(Error::bad_option(
        option,
        format!("unsafe {option}: {causes}. For a test, waive that by its code with `allow`"),
    ))
}

fn equal_up_to_sign<P: Point>(one: P, other: P) -> bool {
    one == other || one == -other
}

/// Of a Groth16 key's α, and its β, γ and δ.
pub fn of_groth16<C: PairingCurve>(alpha: G1<C>, [beta, gamma, delta]: [G2<C>; 3]) -> Vec<Weakness> {
    let mut weaknesses = Vec::new();
    let gamma_is_delta = equal_up_to_sign(gamma, delta);
    if gamma_is_delta {
        let detail = "γ = ±δ: the key has had no phase-2 contribution, and anyone can forge proofs for it".into();
        weaknesses.push(Weakness { waiver: Waiver::GammaEqualsDelta, detail });
    }
    // snarkjs leaves γ at the generator in every key, and δ there until the first contribution.
    let relations = [
        (equal_up_to_sign(beta, gamma), "β = ±γ"),
        (equal_up_to_sign(beta, delta), "β = ±δ"),
        (equal_up_to_sign(alpha, G1::generator()), "α = ±1"),
        (equal_up_to_sign(beta, G2::generator()), "β = ±1"),
        (equal_up_to_sign(delta, G2::generator()) && !gamma_is_delta, "δ = ±1"),
    ];
    let found = Vec::from_iter(relations.into_iter().filter_map(|(holds, relation)| holds.then_some(relation)));
    if !found.is_empty() {
        weaknesses.push(related(&found.join(", ")));
    }
    weaknesses
}

fn related(relation: &str) -> Weakness {
    let detail = format!("{relation}: the setup's secrets are not independent and unknown, so proofs can be forged");
    Weakness { waiver: Waiver::RelatedKeyPoints, detail }
}

/// Of a Groth16 key's `IC`, which has a point for the constant 1, for each input and for each commitment.
pub fn of_bases<C: PairingCurve>(alpha: G1<C>, bases: &[G1<C>]) -> Vec<Weakness> {
    let unbound = match bases.iter().position(Point::is_identity) {
        Some(0) => Some("IC[0] is the identity, so anyone can forge a proof for inputs that are all zero".into()),
        Some(index) => Some(format!("IC[{index}] is the identity, so a proof holds for any value of its input")),
        None => first_repeat(bases).map(|[earlier, later]| {
            format!("IC[{later}] = ±IC[{earlier}], so a proof fixes only the sum or the difference of their inputs")
        }),
    };
    let like_alpha = bases.iter().position(|&base| equal_up_to_sign(base, alpha));
    let unbound = unbound.map(|detail| Weakness { waiver: Waiver::UnboundInput, detail });
    unbound.into_iter().chain(like_alpha.map(|index| related(&format!("IC[{index}] = ±α")))).collect()
}

/// Of gnark's P₀, Q₀, P₁, Q₁, …, where Qᵢ = −σᵢ·P. A known σ proves knowledge of any point, and a shared one lets a
/// commitment use another's bases.
pub fn of_commitment_keys<C: PairingCurve>(points: &[G2<C>]) -> Option<Weakness> {
    let distinct = Vec::from_iter(points.iter().take(1).chain(points.iter().skip(1).step_by(2)).copied());
    first_repeat(&distinct).map(|pair| match pair {
        [0, later] => related(&format!("commitment {} has σ = ±1", later - 1)),
        [earlier, later] => related(&format!("commitments {} and {} share σ up to sign", earlier - 1, later - 1)),
    })
}

/// The indices of the first two points that are equal up to sign.
fn first_repeat<P: Point>(points: &[P]) -> Option<[usize; 2]> {
    let mut seen: HashMap<&P, usize> = HashMap::with_capacity_and_hasher(points.len(), Default::default());
    points.iter().enumerate().find_map(|(index, point)| {
        let opposite = seen.get(&-*point).copied();
        opposite.or(seen.insert(point, index)).map(|earlier| [earlier, index])
    })
}

/// Of a KZG setup's H and τH, in either group: whether τ is a whole number up to ±1,404 or a published secret, as in test
/// setups, or a root of unity whose order divides 96.
pub fn of_tau<P: Point>([base, tau]: [P; 2]) -> Option<Weakness> {
    if base == tau {
        Some(known_tau("1: the setup has had no contribution"))
    } else if is_small_multiple(base, tau) {
        Some(known_tau("a small whole number"))
    } else if PUBLISHED_SECRETS.iter().any(|&secret| base * Fr::<P::Curve>::from(secret) == tau) {
        Some(known_tau("a secret that published tests use"))
    } else {
        is_root_multiple(base, tau, 96).then(|| known_tau(SMALL_ROOT))
    }
}

/// Of the τH and τ⁶⁴H of a setup for blobs: as [`of_tau`], and every root of unity of an order up to 8,192, the size of a
/// blob's extension. `pointgate check` sees such a root when the powers repeat, but a verifier reads too few of them.
pub(crate) fn of_blob_setup([tau, tau_64]: [G2<Bls12_381>; 2]) -> Option<Weakness> {
    /// The odd primes below 8,192 that divide r − 1 are 3, 11 and 19, each once.
    const ORDER_OF_TAU_64: u32 = 8192 / 64 * 3 * 11 * 19;
    let base = G2::generator();
    of_tau([base, tau]).or_else(|| is_root_multiple(base, tau_64, ORDER_OF_TAU_64).then(|| known_tau(SMALL_ROOT)))
}

/// Of go-kzg's tests, and of the prototypes of Verkle trees. Both were copied widely.
const PUBLISHED_SECRETS: [u128; 2] = [1_927_409_816_240_961_209_460_912_649_124, 8_927_347_823_478_352_432_985];
const SMALL_ROOT: &str = "a root of unity of small order";

fn known_tau(value: &str) -> Weakness {
    Weakness { waiver: Waiver::KnownTau, detail: format!("τ is {value}, so anyone can forge proofs") }
}

fn is_small_multiple<P: Point>(base: P, point: P) -> bool {
    const REACH: i64 = 26;
    const STRIDE: i64 = 2 * REACH + 1;
    let scalar = Fr::<P::Curve>::from;
    steps_meet::<P>(
        (0..=REACH).map(|step| vec![(scalar(step), base)]).collect(),
        (-REACH..=REACH).map(|step| vec![(scalar(1), point), (scalar(step * STRIDE), base)]).collect(),
    )
}

/// Whether `point` is `base` times a root of unity whose order divides `order`, which is even.
fn is_root_multiple<P: Point>(base: P, point: P, order: u32) -> bool {
    let root: Fr<P::Curve> = root_of_unity(order);
    let steps = u64::from(order / 2).isqrt() + 1;
    steps_meet::<P>(
        (0..steps).map(|step| vec![(root.pow([step]), base)]).collect(),
        (0..steps).map(|step| vec![(root.pow([step * steps]), point)]).collect(),
    )
}

type Sum<P> = Vec<(Fr<<P as Point>::Curve>, P)>;

/// Whether a baby step is a giant step, up to sign.
fn steps_meet<P: Point>(babies: Vec<Sum<P>>, giants: Vec<Sum<P>>) -> bool {
    let verification = Verification::new(Options::new()).expect("the default options are valid");
    let [babies, giants] = [babies, giants].map(|sums| verification.msm_each::<P>(&sums));
    giants.iter().any(|&giant| babies.contains(&giant) || babies.contains(&-giant))
}

/// Of exactly this order, which divides r − 1.
fn root_of_unity<F: PrimeField>(order: u32) -> F {
    let modulus: BigUint = F::MODULUS.into();
    F::GENERATOR.pow((modulus / order).to_u64_digits())
}
