//! The readers. Each turns one family of layouts into fields and points; none does curve arithmetic.

mod detect;
mod json;
mod kzg;
mod snarkjs;
mod text;
mod vector;

use crate::{
    Error, Format, Input, Options, Progress,
    error::malformed,
    field::Field,
    input::as_text,
    scan::{Outline, Point, Scan},
};
use std::io::BufRead;

const SAME_GAMMA_AND_DELTA: &str = "γ = δ: the key has had no phase-2 contribution, and anyone can forge proofs for it";
const SECRET_IS_GONE: &str = "that the setup's secrets were destroyed; compare the SHA-256 with the published one";
const KEY_MATCHES_CIRCUIT: &str = "that the key belongs to your circuit and comes from a sound setup";

pub(crate) struct ReadFile {
    pub format: Format,
    pub sha256: [u8; 32],
    pub bytes: u64,
    pub outline: Outline,
}

/// Passes every point of the file to `consumer`, in the file's order.
pub(crate) fn read<'a>(
    mut input: Input<'a>,
    options: &Options,
    progress: &'a dyn Progress,
    consumer: &mut dyn FnMut(&Field, Point<'_>) -> Result<(), Error>,
) -> Result<ReadFile, Error> {
    let head = input.head()?;
    if head.is_empty() {
        return Err(malformed!("the file is empty"));
    }
    let format = match options.format {
        Some(format) => format,
        None => detect::format(&head, &mut input, options)?,
    };

    let mut scan = Scan::new(options, consumer);
    let mut pass;
    match format {
        Format::Hex | Format::KzgText | Format::Json => {
            pass = input.into_pass(progress)?;
            let text = as_text(&mut pass);
            match format {
                Format::Hex => text::read_list(text, &mut scan)?,
                Format::KzgText => text::read_setup(text, &mut scan)?,
                _ => json::read(text, &mut scan)?,
            }
        }
        Format::Ptau | Format::Zkey => {
            let plan = input.look_ahead(|file, length| snarkjs::Plan::new(file, length, format))?;
            pass = input.into_pass(progress)?;
            plan.read(&mut pass, &mut scan)?;
        }
        Format::Gnark | Format::Arkworks => {
            let length = input.look_ahead(|_, length| Ok::<_, Error>(length))?;
            pass = input.into_pass(progress)?;
            vector::read_counted(&mut pass, length, format, &mut scan)?;
        }
        Format::Packed => {
            pass = input.into_pass(progress)?;
            vector::read_packed(&mut pass, &mut scan)?;
        }
    }
    if !pass.fill_buf()?.is_empty() {
        return Err(changed_while_read());
    }

    let (sha256, bytes) = pass.into_inner().finish();
    let mut outline = scan.finish();
    if outline.count == 0 {
        outline.warnings.push("the file holds no points".into());
    }
    let overruled = |field: &Field| {
        options.group.is_some_and(|group| group != field.kind.group)
            || options.encoding.is_some_and(|encoding| encoding != field.kind.encoding)
    };
    if outline.fields.iter().any(|(field, _)| overruled(field)) {
        outline.warnings.push("--group and --encoding were ignored: this layout fixes them for each field".into());
    }
    Ok(ReadFile { format, sha256, bytes, outline })
}

fn changed_while_read() -> Error {
    malformed!("the file changed while it was being read")
}
