//! A sum of points with signed scalars, not yet evaluated.

use crate::coordinates::Coordinates;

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
    pub fn of_halves(terms: impl IntoIterator<Item = ([i128; 2], &'a Coordinates)>) -> Self {
        let mut sum = Self::empty(2, true);
        for (halves, point) in terms.into_iter().filter(|(halves, _)| *halves != [0, 0]) {
            sum.points.push(point);
            for half in halves {
                sum.scalars.extend([half as u64, (half >> 64) as u64]);
                if half != 0 {
                    sum.count_bits(i128::BITS + 1 - (half ^ half >> 127).leading_zeros());
                }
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
        if self.scalars.chunks_exact(4).all(|words| words[2..] == [0, 0]) {
            self.scalars = self.scalars.chunks_exact(4).flat_map(|words| [words[0], words[1]]).collect();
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
