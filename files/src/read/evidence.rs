//! Whether a way to read a file is the right one. A few of its points are validated: bytes that were not written as
//! points of that kind almost never pass. Evidence only chooses the reading; it never counts as a verdict.

use crate::{CheckOptions, Error, field::PointKind, input::Seekable};
use pointgate_core::{Curve, Reason};
use std::io::SeekFrom;

/// The curves of the tools whose layouts are known.
const CURVES: [Curve; 3] = [Curve::Bls12_381, Curve::Bn254, Curve::Bls12_377];

/// The curves to try.
pub(super) fn curves(options: &CheckOptions) -> &[Curve] {
    options.curve.as_ref().map_or(&CURVES, std::slice::from_ref)
}

/// Sampled bytes, by what they turned out to be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    sampled: usize,
    /// Members of the subgroup, the identity included.
    valid: usize,
    /// Also the other points of the curve, where they cannot be chance.
    on_curve: usize,
    /// Random bytes give as many members with a probability of about 2^-`bits`.
    pub bits: u32,
}

impl Evidence {
    pub fn add(&mut self, kind: PointKind, points: &[impl AsRef<[u8]> + Sync]) -> Result<(), Error> {
        let invalid = kind.validator().reject_identity(true).validate(points)?.invalid;
        let with = |reason| invalid.iter().filter(|point| point.reason == reason).count();
        let members = points.len() - invalid.len();
        let valid = members + with(Reason::Identity);
        self.sampled += points.len() * kind.width;
        self.valid += valid * kind.width;
        let (outsiders, bits_each) = if can_be_chance(kind) { (0, 2) } else { (with(Reason::NotInSubgroup), 64) };
        self.on_curve += (valid + outsiders) * kind.width;
        self.bits += members as u32 * bits_each;
        Ok(())
    }

    /// Samples up to `most` of the `count` points from byte `start` on, evenly spread.
    pub fn add_run(
        &mut self,
        file: &mut dyn Seekable,
        kind: PointKind,
        start: u64,
        count: u64,
        most: u64,
    ) -> Result<(), Error> {
        let samples = count.min(most);
        let mut points = vec![vec![0; kind.width]; samples as usize];
        for (rank, point) in (0..).zip(&mut points) {
            let index = (u128::from(count) * rank / u128::from(samples)) as u64;
            file.seek(SeekFrom::Start(start + index * kind.width as u64))?;
            file.read_exact(point)?;
        }
        self.add(kind, &points)
    }

    /// The share of the sampled bytes that are valid points.
    pub fn share(self) -> f64 {
        self.valid as f64 / self.sampled.max(1) as f64
    }

    /// Whether at least half of the sample is on the curve.
    pub fn looks_like_points(self) -> bool {
        2 * self.on_curve >= self.sampled
    }
}

/// With a small cofactor, up to half of all compressed encodings are on the curve, and up to a quarter are members.
/// Everywhere else chance plays no part.
fn can_be_chance(kind: PointKind) -> bool {
    let is_compressed = kind.width < 2 * kind.curve.modulus().len();
    is_compressed && kind.curve.cofactor(kind.group).is_some_and(|cofactor| cofactor.len() == 1)
}

/// Whether `bytes` are a member of the subgroup other than the identity.
pub(super) fn is_member(kind: PointKind, bytes: &[u8]) -> bool {
    kind.validator().reject_identity(true).validate(&[bytes]).is_ok_and(|report| report.invalid.is_empty())
}
