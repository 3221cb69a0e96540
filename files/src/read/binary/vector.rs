//! Binary points back to back: bare, or after the count that gnark and arkworks write.

use crate::{
    CheckOptions, Error, Format,
    error::malformed,
    field::{IdentityRule, Locator, PointField, PointKind, Position},
    input::{Seekable, read_up_to},
    read::{
        MEANING, changed_while_read,
        evidence::{self, Evidence},
    },
    scan::{FieldId, Scan},
};
use pointgate_core::{Curve, Encoding, Group};
use std::io::{Read, SeekFrom};

const POINTS_PER_READ: usize = 1024;
const SAMPLES: u64 = 64;

/// How a library frames a vector.
struct Framing {
    format: Format,
    name: &'static str,
    count_bytes: usize,
    /// Compressed, which is the default, then uncompressed.
    encodings: [Encoding; 2],
}

const FRAMINGS: [Framing; 2] = [
    Framing {
        format: Format::Gnark,
        name: "gnark vector",
        count_bytes: 4,
        encodings: [Encoding::Gnark, Encoding::GnarkUncompressed],
    },
    Framing {
        format: Format::Arkworks,
        name: "arkworks vector",
        count_bytes: 8,
        encodings: [Encoding::Arkworks, Encoding::ArkworksUncompressed],
    },
];

impl Framing {
    fn count(&self, head: &[u8]) -> Option<u64> {
        match self.format {
            Format::Gnark => head.first_chunk().map(|&count| u32::from_be_bytes(count).into()),
            _ => head.first_chunk().map(|&count| u64::from_le_bytes(count)),
        }
    }

    fn kind(&self, options: &CheckOptions) -> Result<PointKind, Error> {
        PointKind::of_list(options, Some(self.encodings[0]))
    }

    fn length(&self, count: u64, width: usize) -> u128 {
        self.count_bytes as u128 + u128::from(count) * width as u128
    }

    /// The flags under which `count` points would take exactly `length` bytes.
    fn flags_that_fit(&self, count: u64, length: u64) -> Vec<String> {
        let mut flags = Vec::new();
        for &curve in Curve::ALL {
            for &group in curve.groups() {
                for encoding in self.encodings {
                    if curve.width(group, encoding).is_some_and(|width| self.length(count, width) == length.into()) {
                        flags.push(format!("--curve {curve} --group {group} --encoding {encoding}"));
                    }
                }
            }
        }
        flags
    }

    fn fits_some_flags(&self, count: u64, length: u64) -> bool {
        !self.flags_that_fit(count, length).is_empty()
    }

    fn mismatch(&self, count: u64, length: u64, kind: PointKind) -> Error {
        let PointKind { curve, group, encoding, width } = kind;
        let needed = self.length(count, width);
        let advice = match self.flags_that_fit(count, length).join("\n  ") {
            flags if !flags.is_empty() => format!("the length fits these, so say which it is:\n  {flags}"),
            _ if needed > length.into() => "it is truncated".into(),
            _ => "it has trailing bytes".into(),
        };
        malformed!(
            "the {} declares {count} points, which as {curve} {group} in {encoding} take {needed} bytes, but the file \
             has {length}; {advice}",
            self.name
        )
    }
}

/// Whether a binary file is a list of the points that the flags describe, and what a sample of them showed.
///
/// No width divides a count's size, so a length that fits a vector cannot also fit bare points of the same width.
pub(super) fn format(
    mut file: &mut dyn Seekable,
    length: u64,
    options: &CheckOptions,
) -> Result<(Format, Evidence), Error> {
    let mut head = Vec::new();
    file.rewind()?;
    read_up_to(&mut file, &mut head, 8)?;
    let mut list = List { file, length };

    for framing in &FRAMINGS {
        let Some(count) = framing.count(&head) else { continue };
        let Ok(kind) = framing.kind(options) else { continue };
        let start = framing.count_bytes as u64;
        let evidence = list.sample(kind, start)?;
        let fits = framing.length(count, kind.width) == length.into();
        if fits && evidence.looks_like_points() {
            return Ok((framing.format, evidence));
        }
        let fits_as = |other: PointKind| {
            framing.encodings.contains(&other.encoding) && framing.length(count, other.width) == length.into()
        };
        if let Some(other) = list.other_kind(start, options, fits_as)? {
            return Err(malformed!("the file is a {} of other points: pass {}", framing.name, other.flags()));
        }
        if fits {
            return Ok((framing.format, evidence));
        }
        if count > 0 && (evidence.bits >= 64 && evidence.looks_like_points() || framing.fits_some_flags(count, length))
        {
            return Err(framing.mismatch(count, length, kind));
        }
    }

    let kind = PointKind::of_list(options, None)?;
    let evidence = list.sample(kind, 0)?;
    let is_whole = |kind: PointKind| length.is_multiple_of(kind.width as u64);
    let is_list = evidence.looks_like_points() && (evidence.share() == 1.0 || !list.hides_g2(kind)?);
    if is_list && is_whole(kind) {
        return Ok((Format::Packed, evidence));
    }
    if let Some(other) = list.other_kind(0, options, is_whole)? {
        return Err(malformed!("the file holds packed points of another kind: pass {}", other.flags()));
    }
    if is_list && evidence.bits > 0 {
        return Err(malformed!("the file starts with packed points, but {}", leftover(length, kind)));
    }
    let advice = if is_whole(kind) { ". To check them as such all the same, pass --format packed" } else { "" };
    let PointKind { curve, group, encoding, .. } = kind;
    Err(malformed!(
        "the file is binary and of no known layout, and its bytes are not {curve} {group} points in {encoding}{advice}"
    ))
}

/// A file that may be points from some offset to its end.
struct List<'a> {
    file: &'a mut dyn Seekable,
    length: u64,
}

impl List<'_> {
    fn sample(&mut self, kind: PointKind, start: u64) -> Result<Evidence, Error> {
        let mut evidence = Evidence::default();
        evidence.add_run(self.file, kind, start, (self.length - start) / kind.width as u64, SAMPLES)?;
        Ok(evidence)
    }

    /// A kind that `fits`, and in which nearly all the points are valid.
    fn other_kind(
        &mut self,
        start: u64,
        options: &CheckOptions,
        fits: impl Fn(PointKind) -> bool,
    ) -> Result<Option<PointKind>, Error> {
        for &curve in evidence::curves(options) {
            for &group in curve.groups().iter().filter(|&&group| group != Group::Gt) {
                for encoding in curve.encodings(group) {
                    let kind = PointKind::new(curve, group, encoding)?;
                    if fits(kind) && self.sample(kind, start).map(|found| found.share() > 0.75 && found.bits >= 16)? {
                        return Ok(Some(kind));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Whether two neighbours among the first G1 points are really one G2 point, as in a key of unknown layout.
    fn hides_g2(&mut self, kind: PointKind) -> Result<bool, Error> {
        let Some(g2) = PointKind::new(kind.curve, Group::G2, kind.encoding).ok().filter(|_| kind.group == Group::G1)
        else {
            return Ok(false);
        };
        let mut head = Vec::new();
        self.file.seek(SeekFrom::Start(0))?;
        read_up_to(&mut self.file, &mut head, SAMPLES as usize * kind.width)?;
        Ok(head.windows(g2.width).step_by(kind.width).any(|pair| evidence::is_member(g2, pair)))
    }
}

fn leftover(length: u64, PointKind { curve, group, encoding, width }: PointKind) -> Error {
    malformed!(
        "{length} bytes is not a whole number of {width}-byte points ({curve} {group} in {encoding}): {} are left \
         over, so it is truncated or needs --curve, --group or --encoding",
        length % width as u64
    )
}

pub(in crate::read) fn read_packed(bytes: &mut impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let kind = PointKind::of_list(scan.options, None)?;
    let field = declare("packed points", kind, scan)?;
    let length = read_run(bytes, field, kind.width, [0, 0], scan)?;
    if length.is_multiple_of(kind.width as u64) { Ok(()) } else { Err(leftover(length, kind)) }
}

pub(in crate::read) fn read_counted(
    bytes: &mut impl Read,
    length: u64,
    format: Format,
    scan: &mut Scan<'_>,
) -> Result<(), Error> {
    let framing = &FRAMINGS[usize::from(format == Format::Arkworks)];
    let kind = framing.kind(scan.options)?;
    let mut head = Vec::new();
    read_up_to(bytes, &mut head, framing.count_bytes)?;
    let count = framing.count(&head).ok_or_else(|| malformed!("the file ends within the {}'s count", framing.name))?;
    if framing.length(count, kind.width) != length.into() {
        return Err(framing.mismatch(count, length, kind));
    }
    let field = declare(framing.name, kind, scan)?;
    let start = framing.count_bytes as u64;
    if start + read_run(bytes, field, kind.width, [0, start], scan)? == length {
        Ok(())
    } else {
        Err(changed_while_read())
    }
}

fn declare(layout: &str, kind: PointKind, scan: &mut Scan<'_>) -> Result<FieldId, Error> {
    scan.layout(layout);
    scan.not_checked(MEANING);
    scan.field(PointField::new("points", kind, IdentityRule::Legal, Locator::IndexAndByte))
}

/// Reads points until `bytes` ends. The first has this index and offset. Gives the number of bytes read.
pub(in crate::read) fn read_run(
    bytes: &mut impl Read,
    field: FieldId,
    width: usize,
    [first, start]: Position,
    scan: &mut Scan<'_>,
) -> Result<u64, Error> {
    let mut block = Vec::new();
    let mut index = 0;
    loop {
        let size = read_up_to(bytes, &mut block, width * POINTS_PER_READ)?;
        for point in block.chunks_exact(width) {
            scan.bytes(field, [first + index, start + index * width as u64], point)?;
            index += 1;
        }
        if size < width * POINTS_PER_READ {
            return Ok(index * width as u64 + (size % width) as u64);
        }
    }
}
