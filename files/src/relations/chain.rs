//! Chains of contributions: those of snarkjs's two phases, and that of Ethereum's ceremony.
//!
//! A snarkjs contributor with the secret x publishes (S, xS) in G1 and xR in G2, where R is hashed from (S, xS) and the
//! ceremony so far. That proves knowledge of x, and gives the ratio by which the setup's points must have moved.

use super::{
    Ratio,
    claims::{Summed, same_ratio},
    seeded::Seeded,
};
use crate::{
    Error,
    role::{Beacon, Ceremony, Contribution, Phase, Role, Series},
};
use pointgate_core::{
    Encoding,
    typed::{Equations, Fr, G1, G2, PairingCurve, Point, Product, Verification, parallel_map},
};
use sha2::{Digest, Sha256};

/// The first challenge is the hash of a whole setup of generators: 400 MB at this power, and 100 GB at 28.
const MAX_HASHED_POWER: u32 = 20;
/// The hashes that all of a file's beacons may take. snarkjs's guide uses 2^10 for one.
const MAX_BEACON_HASHES: u64 = 1 << 24;
/// Bounds the memory of a batch of equations.
const LINKS_PER_BATCH: usize = 2048;

/// The points of one contribution to a `.ptau`.
const POWERS_G1: usize = 9;
const POWERS_G2: usize = 5;

const FIRST_PROOF: &str = "the first contribution's proof of knowledge, which rests on a hash of the ceremony's first, \
                           far larger file";
const SLOW_BEACON: &str = "that a beacon's contribution comes from its seed, which takes more than 2^24 hashes";
const PUBLISHED_HASHES: &str =
    "that the contributions' hashes are those of their responses, which the file does not hold";

/// Where a chain first breaks, if it does, and what could not be checked on the way.
#[derive(Default)]
pub(super) struct Chain {
    pub broken_at: Option<String>,
    /// Whether its links hold, but do not reach the setup's points.
    pub ends_early: bool,
    pub not_checked: Vec<&'static str>,
}

/// One contribution's claims. `None` is a contribution that is wrong whatever the pairings say.
type Link<C> = Option<Vec<Product<'static, C>>>;

pub(super) fn snarkjs<C: PairingCurve>(ceremony: &Ceremony, setup: &Summed<'_, C>) -> Result<Chain, Error> {
    let mut chain = Chain::default();
    let mut hashes_left = MAX_BEACON_HASHES;
    let mut beacon_seed = |contribution: &Contribution| {
        let beacon = contribution.beacon.as_ref()?;
        let left = 1u64.checked_shl(beacon.log_iterations.into()).and_then(|needed| hashes_left.checked_sub(needed));
        left.inspect(|&left| hashes_left = left).map(|_| iterate(beacon))
    };
    let seeds: Vec<_> = ceremony.contributions.iter().map(&mut beacon_seed).collect();
    if ceremony
        .contributions
        .iter()
        .zip(&seeds)
        .any(|(contribution, seed)| contribution.beacon.is_some() && seed.is_none())
    {
        chain.not_checked.push(SLOW_BEACON);
    }
    let record = ContributionPoints {
        contributions: &ceremony.contributions,
        seeds: &seeds,
        g1: setup.g1.all(Role::ContributionG1),
        g2: setup.g2.all(Role::ContributionG2),
    };
    let (first_false, ends_right) = match ceremony.phase {
        Phase::PowersOfTau { power, ceremony_power } => {
            chain.not_checked.push(PUBLISHED_HASHES);
            let first_challenge = record.first_challenge(power, ceremony_power)?;
            chain.not_checked.extend(first_challenge.is_none().then_some(FIRST_PROOF));
            let link = |index| record.powers_link(index, first_challenge.as_ref());
            (first_false(seeds.len(), link, setup.verification)?, record.gives_powers(setup))
        }
        Phase::Groth16 { circuit_hash } => {
            let transcripts = record.transcripts(&circuit_hash)?;
            let link = |index| record.delta_link(index, &transcripts[index]);
            let last_delta = record.g1.iter().step_by(3).next_back().copied();
            (first_false(seeds.len(), link, setup.verification)?, last_delta == setup.g1.one(Role::DeltaG1))
        }
    };
    chain.broken_at = place(first_false.map(|index| index + 1), ends_right);
    Ok(chain)
}

/// Each running product is the one before times the secret of the contributor's key, and the last is τ. Excerpts of
/// a transcript exist, whose witness stops before that.
pub(super) fn ethereum<C: PairingCurve>(setup: &Summed<'_, C>) -> Result<Chain, Error> {
    let products = setup.g1.all(Role::RunningProducts);
    let keys = setup.g2.all(Role::ContributorKeys);
    let link = |index: usize| {
        let before = index.checked_sub(1).map_or(G1::generator(), |index| products[index]);
        Ok(keys.get(index).map(|&key| vec![same_ratio([before, products[index]], [G2::generator(), key])]))
    };
    let tau = setup.g1.powers.get(&Series::TauG1).and_then(|powers| powers.second);
    let broken_at = place(first_false(products.len(), link, setup.verification)?, true);
    let ends_early = broken_at.is_none() && products.last().copied() != tau;
    Ok(Chain { broken_at, ends_early, not_checked: Vec::new() })
}

fn place(false_contribution: Option<usize>, ends_right: bool) -> Option<String> {
    let at_the_end = || (!ends_right).then(|| "the last contribution gives other points".into());
    false_contribution.map(|number| format!("contribution {number}")).or_else(at_the_end)
}

fn first_false<C: PairingCurve>(
    count: usize,
    link: impl Fn(usize) -> Result<Link<C>, pointgate_core::Error> + Sync,
    verification: &Verification,
) -> Result<Option<usize>, Error> {
    for start in (0..count).step_by(LINKS_PER_BATCH) {
        let mut owners = Vec::new();
        let mut products = Vec::new();
        let mut first_wrong = None;
        for (index, link) in (start..).zip(parallel_map(start..count.min(start + LINKS_PER_BATCH), &link)) {
            let Some(claims) = link? else {
                first_wrong = Some(index);
                break;
            };
            owners.resize(owners.len() + claims.len(), index);
            products.extend(claims);
        }
        let false_claims = verification.false_items(&products.into_iter().collect::<Equations<C>>())?;
        if let Some(index) = false_claims.first().map(|&claim| owners[claim]).or(first_wrong) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn iterate(beacon: &Beacon) -> [u8; 32] {
    let once = Sha256::digest(&beacon.seed);
    (1..1u64 << beacon.log_iterations).fold(once, |hash, _| Sha256::digest(hash)).into()
}

/// The form in which snarkjs hashes a point.
fn hashed<P: Point>(point: P) -> Result<Vec<u8>, pointgate_core::Error> {
    point.encode(Encoding::GnarkUncompressed)
}

/// The contributions, with their points in the file's order.
///
/// In a `.ptau` each has τ, α, β and three pairs (S, xS) in G1, and τ, β and three xR in G2. In a `.zkey` each has δ, S
/// and xS in G1, and xR in G2.
struct ContributionPoints<'a, C: PairingCurve> {
    contributions: &'a [Contribution],
    /// For each beacon that can be recomputed.
    seeds: &'a [Option<[u8; 32]>],
    g1: &'a [G1<C>],
    g2: &'a [G2<C>],
}

impl<C: PairingCurve> ContributionPoints<'_, C> {
    /// `None` if it is out of reach.
    fn first_challenge(&self, power: u32, ceremony_power: u32) -> Result<Option<[u8; 64]>, Error> {
        if ceremony_power.max(power) > MAX_HASHED_POWER {
            return Ok(None);
        }
        let g1 = hashed(G1::<C>::generator())?;
        let g2 = hashed(G2::<C>::generator())?;
        let size = 1u64 << ceremony_power;
        let mut hash = blake2b_simd::State::new();
        hash.update(blake2b_simd::blake2b(b"").as_bytes());
        for (point, count) in [(&g1, 2 * size - 1), (&g2, size), (&g1, 2 * size), (&g2, 1)] {
            (0..count).for_each(|_| _ = hash.update(point));
        }
        Ok(Some(*hash.finalize().as_array()))
    }

    fn powers_link(&self, index: usize, first_challenge: Option<&[u8; 64]>) -> Result<Link<C>, pointgate_core::Error> {
        let g1 = &self.g1[index * POWERS_G1..][..POWERS_G1];
        let g2 = &self.g2[index * POWERS_G2..][..POWERS_G2];
        let before = index.checked_sub(1);
        let g1_before = |at: usize| before.map_or(G1::generator(), |before| self.g1[before * POWERS_G1 + at]);
        let g2_before = |at: usize| before.map_or(G2::generator(), |before| self.g2[before * POWERS_G2 + at]);
        let challenge = before.map(|before| &self.contributions[before].hash).or(first_challenge);
        let keys: [Ratio<G1<C>>; 3] = [[g1[3], g1[4]], [g1[5], g1[6]], [g1[7], g1[8]]];
        if !self.follows_beacon(index, &keys)? {
            return Ok(None);
        }

        let mut claims = vec![same_ratio(keys[0], [g2_before(0), g2[0]]), same_ratio(keys[2], [g2_before(1), g2[1]])];
        let Some(challenge) = challenge else {
            // τ and β must still agree between the groups.
            claims.extend([(0, 0), (2, 1)].map(|(p, q)| same_ratio([g1_before(p), g1[p]], [g2_before(q), g2[q]])));
            return Ok(Some(claims));
        };
        for (secret, key) in keys.into_iter().enumerate() {
            let preimage = [&[secret as u8][..], challenge, &hashed(key[0])?, &hashed(key[1])?].concat();
            let in_g2 = [Seeded::new(blake2b_simd::blake2b(&preimage).as_bytes()).point()?, g2[2 + secret]];
            claims.extend([same_ratio(key, in_g2), same_ratio([g1_before(secret), g1[secret]], in_g2)]);
        }
        Ok(Some(claims))
    }

    fn gives_powers(&self, setup: &Summed<'_, C>) -> bool {
        let Some([tau, alpha, beta, ..]) = self.g1.last_chunk::<POWERS_G1>() else { return false };
        let Some([tau_g2, beta_g2, ..]) = self.g2.last_chunk::<POWERS_G2>() else { return false };
        let second_g1 = setup.g1.powers.get(&Series::TauG1).and_then(|powers| powers.second);
        second_g1.is_none_or(|second| second == *tau)
            && setup.g2.tau().is_none_or(|[_, second]| second == *tau_g2)
            && setup.g1.first(Series::AlphaTauG1) == Some(*alpha)
            && setup.g1.first(Series::BetaTauG1) == Some(*beta)
            && setup.g2.one(Role::BetaG2) == Some(*beta_g2)
    }

    /// For each contribution, the hash of the circuit, of all that came before, and of its own (S, xS).
    fn transcripts(&self, circuit_hash: &[u8; 64]) -> Result<Vec<[u8; 64]>, Error> {
        let mut so_far = blake2b_simd::State::new();
        so_far.update(circuit_hash);
        let mut transcripts = Vec::new();
        for ((g1, &g2), contribution) in self.g1.chunks_exact(3).zip(self.g2).zip(self.contributions) {
            let key = [hashed(g1[1])?, hashed(g1[2])?].concat();
            transcripts.push(*so_far.clone().update(&key).finalize().as_array());
            so_far.update(&hashed(g1[0])?).update(&key).update(&hashed(g2)?).update(&contribution.hash);
        }
        Ok(transcripts)
    }

    fn delta_link(&self, index: usize, transcript: &[u8; 64]) -> Result<Link<C>, pointgate_core::Error> {
        let delta = |index: usize| self.g1[3 * index];
        let key = [self.g1[3 * index + 1], self.g1[3 * index + 2]];
        if self.contributions[index].hash != *transcript || !self.follows_beacon(index, &[key])? {
            return Ok(None);
        }
        let in_g2 = [Seeded::new(transcript).point()?, self.g2[index]];
        let before = index.checked_sub(1).map_or(G1::generator(), delta);
        Ok(Some(vec![same_ratio(key, in_g2), same_ratio([before, delta(index)], in_g2)]))
    }

    /// A beacon's seed gives first all its secrets x, then each S.
    fn follows_beacon(&self, index: usize, keys: &[Ratio<G1<C>>]) -> Result<bool, pointgate_core::Error> {
        let Some(seed) = &self.seeds[index] else { return Ok(true) };
        let mut seeded = Seeded::new(seed);
        let secrets: Vec<Fr<C>> = keys.iter().map(|_| seeded.scalar()).collect();
        for (&key, secret) in keys.iter().zip(secrets) {
            let start: G1<C> = seeded.point()?;
            if key != [start, start * secret] {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
