//! The readers. Each turns one family of layouts into fields and points; none gives a verdict on a point's bytes.

mod binary;
mod calldata;
mod detect;
mod evidence;
mod json;
mod kzg;
mod snarkjs;
mod text;

use crate::{
    CheckOptions, Concern, Error, Format, Input, Progress,
    error::malformed,
    field::PointField,
    input::{Observer, as_text, read_up_to},
    scan::{Consumer, Outline, Scan},
};
use std::io::{BufRead, Read};

const SECRET_IS_GONE: &str = "that the setup's secrets were destroyed; compare the SHA-256 with the published one";
const KEY_MATCHES_CIRCUIT: &str = "that the key belongs to your circuit and comes from a sound setup";
const PROOF_VERIFIES: &str = "that the proof is true, which valid points do not show; see `pointgate verify`";
const MEANING: &str = "what the points stand for: no proof, signature or relation between them";

pub(crate) struct ReadFile {
    pub format: Format,
    pub sha256: [u8; 32],
    pub bytes: u64,
    pub outline: Outline,
}

/// Tells `consumer` of every point of the file, in the file's order.
pub(crate) fn read<'a>(
    input: Input<'a>,
    options: &CheckOptions,
    progress: &'a dyn Progress,
    consumer: Consumer<'_>,
) -> Result<ReadFile, Error> {
    let observer = Observer::new(progress);
    let (mut input, head, unused_observer) = input.unpacked(observer.clone())?;
    if head.is_empty() {
        return Err(malformed!("the file is empty"));
    }
    let format = match options.format {
        Some(format) => format,
        None => detect::format(&head, &mut input, options)?,
    };

    let mut scan = Scan::new(options, consumer);
    read_as(format, input, unused_observer, &mut scan)?;
    let (sha256, bytes) = observer.finish();
    let mut outline = scan.finish();
    if outline.count == 0 {
        outline.concerns.push(Concern::NoPoints, "the file holds no points");
    }
    let overruled = |field: &PointField| {
        options.group.is_some_and(|group| group != field.kind.group)
            || options.encoding.is_some_and(|encoding| encoding != field.kind.encoding)
    };
    if outline.fields.iter().any(|(field, _)| overruled(field)) {
        let text = "--group and --encoding were ignored: this layout fixes them for each field";
        outline.concerns.push(Concern::IgnoredFlags, text);
    }
    if options.column.is_some() && format != Format::Hex {
        outline.concerns.push(Concern::IgnoredFlags, "--column was ignored: the file is no table");
    }
    Ok(ReadFile { format, sha256, bytes, outline })
}

fn read_as<'a>(
    format: Format,
    mut input: Input<'a>,
    observer: Option<Observer<'a>>,
    scan: &mut Scan<'_>,
) -> Result<(), Error> {
    let mut pass;
    match format {
        Format::Hex | Format::KzgText | Format::Json | Format::Calldata => {
            pass = input.into_pass(observer)?;
            let text = as_text(&mut pass);
            match format {
                Format::Hex => text::read_points(text, scan)?,
                Format::KzgText => text::read_setup(text, scan)?,
                Format::Calldata => calldata::read(text, scan)?,
                _ => json::read(text, scan)?,
            }
        }
        Format::Ptau | Format::Zkey => {
            let plan = input.look_ahead(|file, length| snarkjs::Plan::new(file, length, format))?;
            pass = input.into_pass(observer)?;
            plan.read(&mut pass, scan)?;
        }
        Format::Gnark | Format::Arkworks => {
            let length = input.look_ahead(|_, length| Ok::<_, Error>(length))?;
            pass = input.into_pass(observer)?;
            binary::read_counted(&mut pass, length, format, scan)?;
        }
        Format::Packed => {
            pass = input.into_pass(observer)?;
            binary::read_packed(&mut pass, scan)?;
        }
        Format::GnarkGroth16
        | Format::GnarkPlonk
        | Format::GnarkKzg
        | Format::ArkworksGroth16
        | Format::Bellman
        | Format::Halo2 => {
            let fit = input.look_ahead(|file, length| binary::plan(file, length, format, scan.options))?;
            pass = input.into_pass(observer)?;
            binary::read(&fit, &mut pass, scan)?;
        }
    }
    if pass.fill_buf()?.is_empty() { Ok(()) } else { Err(changed_while_read()) }
}

/// Requires the pass to find the bytes that a look ahead saw.
fn confirm(pass: &mut impl Read, expected: &[u8]) -> Result<(), Error> {
    let mut found = Vec::new();
    read_up_to(pass, &mut found, expected.len())?;
    if found == expected { Ok(()) } else { Err(changed_while_read()) }
}

fn changed_while_read() -> Error {
    malformed!("the file changed while it was being read")
}
