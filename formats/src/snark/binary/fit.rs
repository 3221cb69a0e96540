//! Lays a [`Layout`] over a file. Only the counts are read, and each is held against the bytes that are left.

use super::layouts::{Count, Item, Layout, PAIRING_LINES};
use crate::{Error, malformed, snark::Part};
use pointgate_core::{Curve, Encoding};
use std::io::{self, Read, Seek, SeekFrom};

/// Steps that cover a file exactly.
pub struct Fit {
    pub layout: &'static Layout,
    pub curve: Curve,
    pub encoding: Encoding,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub start: u64,
    pub length: u64,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub enum Content {
    /// With the width of a point.
    Point(Part, usize),
    Points(Part, usize),
    /// The bytes of a count, from the first on.
    Count([u8; 8]),
    Values(&'static str),
}

/// Why a layout does not fit.
enum Misfit {
    EndsWithin(&'static str),
    Trailing(u64),
    TooManyLists(u64),
    NotOnThisCurve,
    Io(io::Error),
}

/// The ways in which one layout was tried on one curve.
pub struct Attempts {
    pub fits: Vec<Fit>,
    /// The misfit that came furthest, and how far.
    closest: Option<(u64, Misfit)>,
}

impl Attempts {
    /// Tries every encoding and version.
    pub fn new(
        layout: &'static Layout,
        curve: Curve,
        file: &mut (impl Read + Seek + ?Sized),
        length: u64,
    ) -> io::Result<Self> {
        let mut attempts = Self { fits: Vec::new(), closest: None };
        for &encoding in layout.encodings {
            for version in 0..versions(layout.items) {
                let mut walk =
                    Walk { file, length, curve, encoding, version, offset: 0, remembered: 0, steps: Vec::new() };
                match walk.whole(layout.items) {
                    Ok(()) => attempts.fits.push(Fit { layout, curve, encoding, steps: walk.steps }),
                    Err(Misfit::Io(error)) => return Err(error),
                    Err(misfit) if attempts.closest.as_ref().is_none_or(|(offset, _)| walk.offset > *offset) => {
                        attempts.closest = Some((walk.offset, misfit));
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(attempts)
    }

    /// The only fit.
    pub fn unique(mut self, layout: &Layout, curve: Curve) -> Result<Fit, Error> {
        let cause = match (self.fits.pop(), self.closest) {
            (Some(fit), _) if self.fits.is_empty() => return Ok(fit),
            (Some(_), _) => "they can be read in two ways".into(),
            (None, Some((_, Misfit::EndsWithin(what)))) => format!("they are too few for {what}"),
            (None, Some((_, Misfit::Trailing(count)))) => format!("{count} are left over"),
            (None, Some((_, Misfit::TooManyLists(most)))) => format!("a count declares more than {most} lists"),
            (None, _) => "that layout has no such curve".into(),
        };
        Err(malformed!("the bytes are no {} on {curve}: {cause}", layout.name))
    }
}

fn versions(items: &[Item]) -> usize {
    let of_item = |item: &Item| match item {
        Item::OneOf(alternatives) => alternatives.len(),
        Item::All(items) => versions(items),
        _ => 1,
    };
    items.iter().map(of_item).product()
}

struct Walk<'a, F: ?Sized> {
    file: &'a mut F,
    length: u64,
    curve: Curve,
    encoding: Encoding,
    /// The choices at the `OneOf`s still to come, as the digits of a mixed-radix number.
    version: usize,
    offset: u64,
    remembered: u64,
    steps: Vec<Step>,
}

impl<F: Read + Seek + ?Sized> Walk<'_, F> {
    fn whole(&mut self, items: &[Item]) -> Result<(), Misfit> {
        self.items(items)?;
        match self.length - self.offset {
            0 => Ok(()),
            extra => Err(Misfit::Trailing(extra)),
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<(), Misfit> {
        items.iter().try_for_each(|&item| self.item(item))
    }

    fn item(&mut self, item: Item) -> Result<(), Misfit> {
        match item {
            Item::Point(part) => {
                let width = self.width(part)?;
                self.step(part.name, 1, width as u64, Content::Point(part, width))
            }
            Item::Points(part, count) => {
                let width = self.width(part)?;
                let count = self.count(count, width as u64)?;
                let part = part.with_count(count);
                self.step(part.name, count, width as u64, Content::Points(part, width))
            }
            Item::Values(what, count, width) => {
                let count = self.count(count, width)?;
                self.step(what, count, width, Content::Values(what))
            }
            Item::PairingLines => {
                // For each of two points, two lines for each step of the Miller loop, of two elements of Fp2 each.
                let (loop_steps, fp2_bytes) = match self.curve {
                    Curve::Bn254 => (66, 64),
                    Curve::Bls12_381 | Curve::Bls12_377 => (63, 96),
                    _ => return Err(Misfit::NotOnThisCurve),
                };
                self.step("the pairing lines", 8 * loop_steps, fp2_bytes, Content::Values(PAIRING_LINES))
            }
            Item::Remember(count) => {
                self.remembered = self.count(count, 1)?;
                Ok(())
            }
            Item::Repeat(count, most, items) => match self.count(count, 1)? {
                count if count <= most => (0..count).try_for_each(|_| self.items(items)),
                _ => Err(Misfit::TooManyLists(most)),
            },
            Item::OneOf(alternatives) => {
                let chosen = alternatives[self.version % alternatives.len()];
                self.version /= alternatives.len();
                self.items(chosen)
            }
            Item::All(items) => self.items(items),
        }
    }

    fn width(&self, part: Part) -> Result<usize, Misfit> {
        self.curve.width(part.group, self.encoding).ok_or(Misfit::NotOnThisCurve)
    }

    fn step(&mut self, what: &'static str, count: u64, width: u64, content: Content) -> Result<(), Misfit> {
        let length = count.checked_mul(width).filter(|&length| length <= self.length - self.offset);
        let length = length.ok_or(Misfit::EndsWithin(what))?;
        self.steps.push(Step { start: self.offset, length, content });
        self.offset += length;
        Ok(())
    }

    /// `width` is that of the things counted.
    fn count(&mut self, count: Count, width: u64) -> Result<u64, Misfit> {
        Ok(match count {
            Count::Fixed(count) => count,
            Count::BigEndian32 => u64::from_be_bytes(self.count_bytes(4)?) >> 32,
            Count::BigEndian64 => u64::from_be_bytes(self.count_bytes(8)?),
            Count::LittleEndian64 => u64::from_le_bytes(self.count_bytes(8)?),
            Count::PowerOfTwo => 1 << u64::from_le_bytes(self.count_bytes(4)?).min(63),
            Count::Remembered => self.remembered,
            Count::AllButOne => ((self.length - self.offset) / width).saturating_sub(1),
        })
    }

    fn count_bytes(&mut self, size: u64) -> Result<[u8; 8], Misfit> {
        let mut bytes = [0; 8];
        if size <= self.length - self.offset {
            self.file.seek(SeekFrom::Start(self.offset)).map_err(Misfit::Io)?;
            self.file.read_exact(&mut bytes[..size as usize]).map_err(Misfit::Io)?;
        }
        self.step("a count", 1, size, Content::Count(bytes))?;
        Ok(bytes)
    }
}
