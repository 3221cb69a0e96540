//! A sum of points with signed scalars, not yet evaluated.

use crate::coordinates::Coordinates;

/// Half of a scalar, in two's complement and lowest word first. On secp256k1 it has a bit more than an `i128` holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Half(pub [u64; Self::WORDS]);

impl Half {
    pub const WORDS: usize = 3;

    /// With its sign; none for zero.
    pub fn bits(self) -> u32 {
        let sign = (self.0[Self::WORDS - 1].cast_signed() >> 63).cast_unsigned();
        match self.0.iter().rposition(|word| *word != sign) {
            Some(top) => 64 * (top as u32 + 1) + 1 - (self.0[top] ^ sign).leading_zeros(),
            None => u32::from(sign != 0),
        }
    }
}

impl From<i128> for Half {
    fn from(value: i128) -> Self {
        Self([value as u64, (value >> 64) as u64, (value >> 127) as u64])
    }
}

/// Σ scalar·point. Where it has images, each point P also comes with a second scalar, for an endomorphism's image of P.
pub(crate) struct LinearCombination<'a> {
    pub(super) points: Vec<&'a Coordinates>,
    pub(super) has_images: bool,
    /// In two's complement, lowest word first. A point's own scalar comes right before its image's.
    scalars: Vec<u64>,
    scalar_words: usize,
    /// Enough for every scalar, with its sign.
    pub(super) bits: u32,
    /// The same, added up over the scalars.
    pub(super) total_bits: usize,
}

impl<'a> LinearCombination<'a> {
    /// Σ (a + bτ)·P over the terms (\[a, b\], P), where τ is the endomorphism that [`Msm`](super::Msm) is given.
    pub fn of_halves<H: Into<Half>>(terms: impl IntoIterator<Item = ([H; 2], &'a Coordinates)>) -> Self {
        let mut sum = Self::empty(Half::WORDS, true);
        let terms = terms.into_iter().map(|(halves, point)| (halves.map(H::into), point));
        for (halves, point) in terms.filter(|(halves, _)| *halves != [Half::default(); 2]) {
            sum.points.push(point);
            for half in halves {
                sum.scalars.extend(half.0);
                sum.count_bits(half.bits());
            }
        }
        sum.drop_unused_images();
        sum
    }

    /// Σ scalar·P for big-endian scalars, each as long as it likes. It is right outside the subgroup too.
    pub fn of_integers(terms: &[(&[u8], &'a Coordinates)]) -> Self {
        let longest = terms.iter().map(|(scalar, _)| scalar.len()).max().unwrap_or(0);
        let mut sum = Self::empty(longest / 8 + 1, false);
        for (scalar, point) in terms {
            let Some(top) = scalar.iter().position(|byte| *byte != 0) else { continue };
            sum.points.push(point);
            let words = scalar.rchunks(8).map(|bytes| bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
            sum.scalars.extend(words);
            sum.scalars.resize(sum.points.len() * sum.scalar_words, 0);
            sum.count_bits(8 * (scalar.len() - top) as u32 + 1 - scalar[top].leading_zeros());
        }
        sum
    }

    fn empty(scalar_words: usize, has_images: bool) -> Self {
        Self { points: Vec::new(), has_images, scalars: Vec::new(), scalar_words, bits: 0, total_bits: 0 }
    }

    fn count_bits(&mut self, bits: u32) {
        self.bits = self.bits.max(bits);
        self.total_bits += bits as usize;
    }

    fn drop_unused_images(&mut self) {
        let pairs = self.scalars.as_chunks::<{ Half::WORDS }>().0.chunks_exact(2);
        if pairs.clone().all(|pair| Half(pair[1]) == Half::default()) {
            self.scalars = pairs.flat_map(|pair| pair[0]).collect();
            self.has_images = false;
        }
    }

    /// One for each point and each image.
    pub(super) fn scalars(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        self.scalars.chunks_exact(self.scalar_words)
    }

    /// If the sum is just P or −P: the point, and whether it is negated.
    pub(super) fn as_signed_point(&self) -> Option<(&'a Coordinates, bool)> {
        let [point] = self.points[..] else { return None };
        match self.scalars[..] {
            _ if self.has_images => None,
            [1, ref higher @ ..] if higher.iter().all(|word| *word == 0) => Some((point, false)),
            ref words => words.iter().all(|word| *word == u64::MAX).then_some((point, true)),
        }
    }
}
