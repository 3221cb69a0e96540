//! What is unsafe is refused, unless the caller waives that fault by name.

use crate::Error;
use std::str::FromStr;

pointgate_core::names! {
    /// A fault that a caller may waive. The report then lists it among its warnings, with this name as the code.
    Waiver, "allow" {
        /// A Groth16 key with γ = ±δ, under which anyone can forge.
        GammaEqualsDelta = "gamma_equals_delta",
        /// A Groth16 key with two other points equal up to sign, or with a generator for α, β or δ.
        RelatedKeyPoints = "related_key_points",
        /// A key that leaves a public input or a commitment out of the equation.
        UnboundInput = "unbound_input",
        /// A PLONK key or a KZG setup whose τ can be read off its points.
        KnownTau = "known_tau",
        /// A legacy transaction that names no chain, and so can be replayed on any.
        Unprotected = "unprotected",
        /// A type 3 transaction without its blobs, as a block holds it.
        MissingBlobs = "missing_blobs",
        /// A proof of a zkVM's release that its makers have withdrawn.
        WithdrawnRelease = "withdrawn_release",
        /// Deposits that state another network than mainnet, where the caller named none.
        NotMainnet = "not_mainnet",
        /// A deposit that names a network which is not known.
        UnknownNetwork = "unknown_network",
        /// A deposit whose withdrawal credentials have an unknown prefix, bad padding, or nothing but zeros.
        BadCredentials = "bad_credentials",
        /// A deposit with a builder's withdrawal credentials.
        BuilderCredentials = "builder_credentials",
        /// A deposit of less than the contract takes.
        SmallAmount = "small_amount",
        /// A deposit of more than its kind of validator can stake.
        LargeAmount = "large_amount",
        /// A deposit with the key of an earlier one.
        RepeatedKey = "repeated_key",
        /// An AnyTrust keyset with a key that has no validity proof.
        UnprovenKey = "unproven_key",
    }
}

/// A set of [`Waiver`]s. Collect it from them, or parse it from codes between commas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Waivers(u64);

const _: () = assert!(Waiver::ALL.len() <= u64::BITS as usize);

impl Waivers {
    /// Nothing is waived.
    pub const NONE: Self = Self(0);

    /// Whether this fault is waived.
    pub const fn contains(self, waiver: Waiver) -> bool {
        self.0 >> waiver as u32 & 1 == 1
    }

    /// Its members, in the order of [`Waiver::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Waiver> {
        Waiver::ALL.iter().copied().filter(move |waiver| self.contains(*waiver))
    }
}

impl FromIterator<Waiver> for Waivers {
    fn from_iter<I: IntoIterator<Item = Waiver>>(waivers: I) -> Self {
        Self(waivers.into_iter().fold(0, |set, waiver| set | 1 << waiver as u32))
    }
}

impl FromStr for Waivers {
    type Err = Error;

    fn from_str(codes: &str) -> Result<Self, Error> {
        codes.split(',').map(str::trim).filter(|code| !code.is_empty()).map(str::parse::<Waiver>).collect()
    }
}
