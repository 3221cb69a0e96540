//! Binary points back to back: bare, or after the count that gnark and arkworks write.

use super::changed_while_read;
use crate::{
    Error, Format, Options,
    error::malformed,
    field::{Field, IdentityRule, Kind, Locator},
    input::read_up_to,
    scan::{FieldId, Scan},
};
use pointgate_core::{Curve, Encoding};
use std::io::Read;

const POINTS_PER_READ: usize = 1024;
pub(super) const MEANING: &str = "what the points stand for: no proof, signature or relation between them";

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

    fn kind(&self, options: &Options) -> Result<Kind, Error> {
        Kind::of_list(options, Some(self.encodings[0]))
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

    fn mismatch(&self, count: u64, length: u64, kind: Kind) -> Error {
        let Kind { curve, group, encoding, width } = kind;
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

/// The format of a binary file without a magic number. No width divides a count's size, so a length that fits a
/// vector cannot also fit bare points of the same width.
pub(super) fn format(head: &[u8], length: u64, options: &Options) -> Result<Format, Error> {
    let counts = || FRAMINGS.iter().filter_map(|framing| Some((framing, framing.count(head)?)));
    let fits = |framing: &Framing, count| {
        framing.kind(options).is_ok_and(|kind| framing.length(count, kind.width) == length.into())
    };
    if let Some((framing, _)) = counts().find(|&(framing, count)| fits(framing, count)) {
        return Ok(framing.format);
    }
    let kind = Kind::of_list(options, None)?;
    let whole_points = length.is_multiple_of(kind.width as u64);
    // A compressed Zcash point starts with a set bit, so there a small number in its place is a count.
    let count_is_unmistakable = options.encoding.is_none() && kind.encoding == Encoding::Zcash;
    if !whole_points || count_is_unmistakable {
        let misfit = counts()
            .find(|&(framing, count)| !framing.flags_that_fit(count, length).is_empty())
            .or_else(|| counts().filter(|(_, count)| (1..1 << 28).contains(count)).min_by_key(|&(_, count)| count));
        if let Some((framing, count)) = misfit {
            let mismatch = framing.mismatch(count, length, framing.kind(options)?);
            return Err(malformed!("{mismatch}\n(if the file has no count, pass --format packed)"));
        }
    }
    if whole_points {
        Ok(Format::Packed)
    } else {
        Err(malformed!("the file is binary and of no known layout; {}", leftover(length, kind)))
    }
}

fn leftover(length: u64, Kind { curve, group, encoding, width }: Kind) -> Error {
    malformed!(
        "{length} bytes is not a whole number of {width}-byte points ({curve} {group} in {encoding}): {} are left \
         over, so it is truncated or needs --curve, --group or --encoding",
        length % width as u64
    )
}

pub(super) fn read_packed(bytes: &mut impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let kind = Kind::of_list(scan.options, None)?;
    let field = declare("packed points", kind, scan)?;
    let length = read_run(bytes, field, kind.width, 0, scan)?;
    if length.is_multiple_of(kind.width as u64) { Ok(()) } else { Err(leftover(length, kind)) }
}

pub(super) fn read_counted(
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
    if start + read_run(bytes, field, kind.width, start, scan)? == length { Ok(()) } else { Err(changed_while_read()) }
}

fn declare(layout: &str, kind: Kind, scan: &mut Scan<'_>) -> Result<FieldId, Error> {
    scan.layout(layout);
    scan.not_checked(MEANING);
    scan.field(Field::new("points", kind, IdentityRule::Legal, Locator::IndexAndByte))
}

/// Reads points until `bytes`, which starts at offset `start` of the file, ends. Gives the number of bytes read.
pub(super) fn read_run(
    bytes: &mut impl Read,
    field: FieldId,
    width: usize,
    start: u64,
    scan: &mut Scan<'_>,
) -> Result<u64, Error> {
    let mut block = Vec::new();
    let mut index = 0;
    loop {
        let size = read_up_to(bytes, &mut block, width * POINTS_PER_READ)?;
        for point in block.chunks_exact(width) {
            scan.bytes(field, [index, start + index * width as u64], point)?;
            index += 1;
        }
        if size < width * POINTS_PER_READ {
            return Ok(index * width as u64 + (size % width) as u64);
        }
    }
}
