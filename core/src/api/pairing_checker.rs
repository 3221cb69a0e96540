//! Pairing equations in, verdicts out.

use crate::batch::Goal;
use crate::encoding::Layout;
use crate::equations::{EncodedEquations, EquationCheck, Size};
use crate::points::Backends;
use crate::{Backend, Curve, Encoding, Error, Group, Invalid, Method, Options, PairingAlgorithm, Reason, Report};

/// Equations are taken in chunks of about this many pairs, which bounds the decoded points held at once.
const CHUNK_PAIRS: usize = 1 << 15;

/// A claim that a product of pairings is 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Equation<'a> {
    /// (G1, G2) pairs. No pairs is true.
    Pairs(Vec<(&'a [u8], &'a [u8])>),
    /// The pairs back to back. A wrong length is the verdict `bad_length`; so is empty `evm` input on BLS12-381.
    Input(&'a [u8]),
}

/// Checks pairing equations, and names each one that is false or has a bad point.
///
/// Every point is validated first, also one that is paired with the identity. The work runs on the current
/// [rayon](https://docs.rs/rayon) pool, in variable time.
///
/// ```
/// use pointgate_core::typed::{Bls12_381, G1, G2, Point};
/// use pointgate_core::{Curve, Encoding, Equation, PairingChecker, Reason};
///
/// let p = G1::<Bls12_381>::generator().encode(Encoding::Zcash)?;
/// let minus_p = (-G1::<Bls12_381>::generator()).encode(Encoding::Zcash)?;
/// let q = G2::<Bls12_381>::generator().encode(Encoding::Zcash)?;
///
/// let report = PairingChecker::new(Curve::Bls12_381).check(&[
///     Equation::Pairs(vec![(&p, &q), (&minus_p, &q)]),
///     Equation::Pairs(vec![(&p, &q), (&p, &q)]),
/// ])?;
/// assert_eq!(report.invalid.len(), 1);
/// assert_eq!((report.invalid[0].index, report.invalid[0].reason), (1, Reason::EquationFalse));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct PairingChecker {
    curve: Curve,
    encoding: Encoding,
    algorithm: PairingAlgorithm,
    options: Options,
    reject_identity: bool,
}

impl PairingChecker {
    /// With the curve's default encoding, Miller's algorithm, the fastest back end, and 128 bits of soundness.
    pub fn new(curve: Curve) -> Self {
        Self {
            curve,
            encoding: curve.default_encoding(Group::G1),
            algorithm: PairingAlgorithm::Miller,
            options: Options::new(),
            reject_identity: false,
        }
    }

    /// The encoding of the points of both groups.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// One of [`Curve::pairing_algorithms`]. Verdicts and values do not depend on it.
    pub fn algorithm(self, algorithm: PairingAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Any one equation that is false or has a bad point is reported valid with probability at most 2^-`bits`. From 1
    /// to 256.
    pub fn soundness_bits(self, bits: u32) -> Self {
        self.options(self.options.soundness_bits(bits))
    }

    /// Whether the identity is a bad point. By default it is not, and its pair counts for 1.
    pub fn reject_identity(self, reject: bool) -> Self {
        Self { reject_identity: reject, ..self }
    }

    /// With `false`, stops at the first fault that it finds, which need not be the first in the input.
    pub fn identify(self, identify: bool) -> Self {
        self.options(self.options.identify(identify))
    }

    /// Sets the soundness, the back end and `identify` at once.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Forces a back end.
    pub fn backend(self, backend: Backend) -> Self {
        self.options(self.options.backend(backend))
    }

    /// The bytes of a G1 point and of a G2 point.
    ///
    /// # Errors
    /// If the curve has no pairing or the options do not go together. This is the cheap way to check them.
    pub fn widths(&self) -> Result<(usize, usize), Error> {
        self.layouts().map(|[g1, g2]| (g1.width(), g2.width()))
    }

    /// A rough time for true equations with `pairs` distinct pairs in all, in nanoseconds of one core: for scheduling,
    /// not for reports.
    ///
    /// # Errors
    /// As [`widths`](Self::widths).
    pub fn estimated_cost(&self, pairs: usize) -> Result<u64, Error> {
        let chunk = pairs.min(CHUNK_PAIRS);
        let plan = self.plan(Size { equations: chunk.div_ceil(2), pairs: chunk, points: [chunk; 2] })?;
        Ok((plan.nanoseconds * (pairs as f64 / CHUNK_PAIRS as f64).max(1.0)) as u64)
    }

    /// The verdicts, indexed by equation. A bad point gives its own reason, for the first pair that has one and G1
    /// before G2. The report's method is `batch` if equations were combined, and otherwise the test of the G2 points.
    ///
    /// # Errors
    /// As [`widths`](Self::widths), or if the operating system has no randomness. A bad equation is not an error.
    pub fn check(&self, equations: &[Equation<'_>]) -> Result<Report, Error> {
        let widths = self.widths()?;
        let mut report = Report::valid(equations.len(), self.options.soundness_bits, Method::Auto);
        let mut next = 0;
        loop {
            let first = next;
            let mut chunk = EncodedEquations::default();
            while next < equations.len() && chunk.size().pairs.max(next - first) < CHUNK_PAIRS {
                if !self.append(&mut chunk, &equations[next], widths) {
                    report.invalid.push(Invalid::new(next, Reason::BadLength));
                }
                next += 1;
            }
            let mut part = self.plan(chunk.size())?.check(&chunk, self.reject_identity)?;
            report.invalid.extend(part.invalid.drain(..).map(|bad| Invalid { index: first + bad.index, ..bad }));
            report.identities.extend(part.identities.iter().map(|index| first + index));
            if report.method != Method::Batch {
                report.method = part.method;
            }
            if next == equations.len() || !self.options.identify && !report.is_valid() {
                report.invalid.sort_unstable_by_key(|invalid| invalid.index);
                return Ok(report);
            }
        }
    }

    /// The product of the pairings of (G1, G2) pairs, as an element of GT in the `raw` encoding.
    ///
    /// The pairing is the reduced optimal ate pairing to a fixed power s, which is cheaper to reach. With the curve's
    /// seed z:
    ///
    /// | Curves | s |
    /// |---|---|
    /// | BLS12 | 3, as in blst and arkworks |
    /// | BN | 2z(6z² + 3z + 1), as in arkworks |
    /// | KSS18 | 3z²/49 |
    /// | BW10-480 | −4z² |
    /// | BW10-511 | 3(z⁶ + z⁵ − z − 1) |
    /// | BW10-512 | −4z⁴ |
    /// | BW14-351 | 3(z¹⁰ − z⁸ − z⁷ + z⁵ + z⁴) |
    /// | BW14-382 | −4z⁸ |
    ///
    /// On the BW curves it is the pairing of Table 3 in Dai et al., "Revisiting Pairing-friendly Curves with Embedding
    /// Degrees 10 and 14".
    ///
    /// # Errors
    /// As [`check`](Self::check), or [`Error::InvalidOperand`] with the index of a pair that has a bad point.
    pub fn product(&self, pairs: &[(&[u8], &[u8])]) -> Result<Vec<u8>, Error> {
        let mut equation = EncodedEquations::default();
        equation.push(pairs.iter().copied());
        self.plan(equation.size())?.product(&equation, self.reject_identity)
    }

    /// Returns false for input of a bad length, and appends an equation with no pairs in its place.
    fn append<'a>(&self, chunk: &mut EncodedEquations<'a>, equation: &Equation<'a>, (g1, g2): (usize, usize)) -> bool {
        match equation {
            Equation::Pairs(pairs) => {
                chunk.push(pairs.iter().copied());
                true
            }
            Equation::Input(input) => {
                // EIP-2537 wants at least one pair; EIP-197 does not.
                let needs_a_pair = (self.curve, self.encoding) == (Curve::Bls12_381, Encoding::Evm);
                let fits = input.len().is_multiple_of(g1 + g2) && !(needs_a_pair && input.is_empty());
                chunk.push(if fits { *input } else { &[] }.chunks(g1 + g2).map(|pair| pair.split_at(g1)));
                fits
            }
        }
    }

    fn layouts(&self) -> Result<[Layout; 2], Error> {
        let Self { curve, encoding, algorithm, .. } = *self;
        let algorithms = curve.pairing_algorithms();
        if algorithms.is_empty() {
            let others: Vec<_> = Curve::ALL.iter().filter(|other| !other.pairing_algorithms().is_empty()).collect();
            return Err(Error::not_among("curve", format_args!("pairings are not offered on {curve}"), &others));
        }
        // Every encoding of G2 is one of G1, so G2's error lists the right ones.
        let g2 = curve.layout(Group::G2, Some(encoding), "encoding")?;
        let g1 = curve.layout(Group::G1, Some(encoding), "encoding")?;
        if !algorithms.contains(&algorithm) {
            let cause = format_args!("the algorithm {algorithm} is not offered on {curve}");
            return Err(Error::not_among("algorithm", cause, algorithms));
        }
        self.options.check().map(|()| [g1, g2])
    }

    fn plan(&self, size: Size) -> Result<EquationCheck, Error> {
        let goal = Goal { bits: self.options.soundness_bits, identify: self.options.identify };
        let layouts = self.layouts()?;
        Ok(EquationCheck::plan(Backends::new(self.curve, self.options.backend)?, layouts, self.algorithm, size, goal))
    }
}
