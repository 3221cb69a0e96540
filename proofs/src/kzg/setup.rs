//! The few points of a trusted setup that a verifier needs.

use super::lagrange::{self, Lagrange};
use super::{BLOB_SCALARS, CELL_SCALARS, ENCODING, Fr, G1, G2};
use crate::snark::weakness::{self, Weakness};
use crate::{Error, Verifier, Warning};
use ark_ff::Field;
use pointgate_core::typed::{BaseTable, Bls12_381, Equations, FixedBases, Point, PreparedG2, Product, Verification};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

/// From Ethereum's KZG ceremony, one point a line: τH, τ⁶⁴H, and then τⁱG for i < 64.
const MAINNET: &str = include_str!("mainnet.txt");

/// A trusted setup for blobs of 4,096 scalars: τⁱG for i < 64, τH and τ⁶⁴H, and for blobs without proofs the
/// Lagrange points.
pub struct Setup {
    pub(super) g1_powers: Vec<G1>,
    pub(super) g1_bases: FixedBases<G1>,
    pub(super) h: PreparedG2<Bls12_381>,
    pub(super) tau_h: PreparedG2<Bls12_381>,
    pub(super) tau_64_h: PreparedG2<Bls12_381>,
    lagrange: Option<Lagrange>,
    weakness: Option<Weakness>,
}

impl Setup {
    /// The most memory that the first call of [`Verifier::blob_commitments`] adds to a setup.
    pub const TABLE_BYTES: usize = BLOB_SCALARS * BaseTable::<Bls12_381>::BYTES_PER_POINT;

    /// The setup of Ethereum's mainnet and its public test networks. It is built in.
    pub fn mainnet() -> &'static Self {
        static SETUP: LazyLock<Setup> = LazyLock::new(|| {
            let lines: Vec<_> = MAINNET.lines().collect();
            Setup::of(lines[2..].iter().copied().map(built_in).collect(), built_in(lines[0]), built_in(lines[1]))
        });
        &SETUP
    }

    /// A setup from its monomial points, compressed: τⁱG and τⁱH, each from i = 0. Of the first it reads 64, and of
    /// the second τH and τ⁶⁴H.
    ///
    /// # Errors
    /// If there are too few points, or those that it reads are not the powers of one τ ≠ 0 on the generators.
    pub fn new(g1_monomial: &[impl AsRef<[u8]>], g2_monomial: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        let g1_powers = (0..CELL_SCALARS).map(|exponent| power(g1_monomial, exponent)).collect::<Result<_, _>>()?;
        let setup = Self::of(g1_powers, power(g2_monomial, 1)?, power(g2_monomial, CELL_SCALARS)?);
        if setup.is_consistent()? {
            Ok(Self { weakness: weakness::of_blob_setup([setup.tau_h.point(), setup.tau_64_h.point()]), ..setup })
        } else {
            Err(refusal("the setup's monomial points are not the powers of one secret"))
        }
    }

    /// Adds the 4,096 Lagrange points that [`Verifier::blob_commitments`] needs: compressed, and in the order of a setup
    /// file, which is not bit-reversed.
    ///
    /// # Errors
    /// If they are not the Lagrange basis at this setup's τ.
    pub fn with_lagrange(self, g1_lagrange: &[impl AsRef<[u8]> + Sync]) -> Result<Self, Error> {
        Ok(Self { lagrange: Some(Lagrange::new(g1_lagrange, &self)?), ..self })
    }

    /// τH, which determines every other point.
    pub fn tau_in_g2(&self) -> G2 {
        self.tau_h.point()
    }

    /// Says so if τ is evidently known. A verifier then refuses the setup, unless it [allows](Verifier::allow) that.
    pub fn warning(&self) -> Option<Warning> {
        self.weakness.as_ref().map(Weakness::warning)
    }

    pub(super) fn lagrange(&self) -> Result<&Lagrange, Error> {
        let built_in = || (self == Self::mainnet()).then_some(&lagrange::MAINNET);
        let missing =
            || refusal("the KZG setup has no block of 4,096 Lagrange points, which blobs without proofs need");
        self.lagrange.as_ref().or_else(built_in).ok_or_else(missing)
    }

    fn of(g1_powers: Vec<G1>, tau_h: G2, tau_64_h: G2) -> Self {
        Self {
            g1_bases: FixedBases::new(&g1_powers),
            g1_powers,
            h: PreparedG2::new(G2::generator()),
            tau_h: PreparedG2::new(tau_h),
            tau_64_h: PreparedG2::new(tau_64_h),
            lagrange: None,
            weakness: None,
        }
    }

    /// Whether e(τⁱG, τH) is e(τⁱ⁺¹G, H) for i < 63, and e(G, τ⁶⁴H) for i = 63.
    fn is_consistent(&self) -> Result<bool, Error> {
        let next_powers = self.g1_powers[1..].iter().map(|&next| (next, &self.h));
        let right_sides = next_powers.chain([(G1::generator(), &self.tau_64_h)]);
        let equation =
            |(&power, (p, q))| Product::new().times([(Fr::ONE, power)], &self.tau_h).times([(-Fr::ONE, p)], q);
        let equations: Equations<'_, _> = self.g1_powers.iter().zip(right_sides).map(equation).collect();
        let all_hold = certain()?.false_items(&equations)?.is_empty();
        Ok(all_hold && self.g1_powers[0] == G1::generator())
    }
}

impl Verifier {
    /// Fails if the KZG setup has a fault that is not waived, and otherwise gives those that were.
    pub(crate) fn admit_kzg_setup(&self) -> Result<Vec<Warning>, Error> {
        weakness::admit("kzg_setup", self.kzg_setup.map_or(&[], |setup| setup.weakness.as_slice()), self.allowed)
    }
}

/// For checks of a setup, which outlives every call and so every caller's soundness.
pub(super) fn certain() -> Result<Verification, Error> {
    Verifier::new().soundness_bits(256).identify(false).begin()
}

pub(super) fn refusal(cause: impl fmt::Display) -> Error {
    Error::bad_option("kzg_setup", cause.to_string())
}

fn power<P: Point>(monomial: &[impl AsRef<[u8]>], exponent: usize) -> Result<P, Error> {
    let refuse = |cause: &dyn fmt::Display| {
        refusal(format_args!("the setup's {} monomial point {exponent} is unusable: {cause}", P::GROUP))
    };
    match P::decode(ENCODING, monomial.get(exponent).ok_or_else(|| refuse(&"it is missing"))?.as_ref()) {
        Ok(point) if point.is_identity() => Err(refuse(&"it is the identity")),
        Err(Error::InvalidOperand { reason, .. }) => Err(refuse(&reason)),
        decoded => decoded,
    }
}

pub(super) fn built_in<P: Point>(hex: &str) -> P {
    P::decode(ENCODING, &const_hex::decode(hex).expect("built-in hex")).expect("a built-in point")
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.tau_h.point() == other.tau_h.point()
    }
}

impl Eq for Setup {}

impl Hash for Setup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tau_h.point().hash(state);
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Setup").field("tau_h", &self.tau_h.point()).finish_non_exhaustive()
    }
}
