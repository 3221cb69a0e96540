//! Binary files without a magic number. A layout must cover the file exactly, and most of a sample of its points must
//! be valid, before it is believed.

mod vector;

pub(crate) use pointgate_formats::snark::binary::layouts;
pub(super) use vector::{read_counted, read_packed, read_run};

use super::{
    KEY_MATCHES_CIRCUIT, PROOF_VERIFIES, SECRET_IS_GONE, changed_while_read, confirm,
    evidence::{self, Evidence},
};
use crate::{
    CheckOptions, Error, Format,
    error::malformed,
    field::{Locator, PointField, PointKind},
    input::Seekable,
    role::SetupKind,
    scan::Scan,
};
use layouts::{Family, LAYOUTS, Layout, Purpose};
use pointgate_formats::snark::binary::fit::{Attempts, Content, Fit, Step};
use std::{
    collections::HashMap,
    io::{self, Read},
};

const SAMPLES_PER_RUN: u64 = 4;
const MAX_SAMPLED_RUNS: usize = 32;
/// What a count that fits the file is worth, and what a layout needs in all, in bits of [`Evidence`].
const COUNT_BITS: u32 = 24;
const REQUIRED_BITS: u32 = 26;

/// The format of a binary file, or why there is none.
pub(super) fn format(file: &mut dyn Seekable, length: u64, options: &CheckOptions) -> Result<Format, Error> {
    let list = vector::format(file, length, options);
    let share_as_list = list.as_ref().map_or(0.0, |(_, evidence)| evidence.share());
    if share_as_list < 1.0 {
        let fits = fits(file, length, None, options)?;
        let best = fits.iter().find(|(_, evidence)| is_convincing(*evidence));
        if let Some((fit, _)) = best.filter(|(_, evidence)| evidence.share() > share_as_list) {
            return Ok(format_of(fit.layout));
        }
        if let (Err(unknown), Some((fit, _))) = (&list, fits.iter().find(|(_, evidence)| evidence.bits > 0)) {
            let Fit { layout, curve, .. } = fit;
            let format = format_of(layout).name();
            return Err(malformed!(
                "{unknown}\nIf it is a damaged {}, pass --format {format} --curve {curve}",
                layout.name
            ));
        }
    }
    Ok(list?.0)
}

fn format_of(layout: &Layout) -> Format {
    match layout.family {
        Family::ArkworksGroth16 => Format::ArkworksGroth16,
        Family::Bellman => Format::Bellman,
        Family::Evm => Format::Calldata,
        Family::GnarkGroth16 => Format::GnarkGroth16,
        Family::GnarkKzg => Format::GnarkKzg,
        Family::GnarkPlonk => Format::GnarkPlonk,
        Family::Halo2 => Format::Halo2,
    }
}

fn is_convincing(evidence: Evidence) -> bool {
    evidence.share() > 0.5 && evidence.bits >= REQUIRED_BITS
}

/// The layout of a file in `format`.
pub(super) fn plan(file: &mut dyn Seekable, length: u64, format: Format, options: &CheckOptions) -> Result<Fit, Error> {
    let mut fits = fits(file, length, Some(format), options)?;
    let name = format.name();
    let on_curve = options.curve.map(|curve| format!(" on {curve}")).unwrap_or_default();
    if fits.is_empty() {
        return Err(malformed!(
            "no {name} layout{on_curve} has these counts and {length} bytes; the file is truncated, has trailing \
             bytes, or is something else"
        ));
    }
    let (best, evidence) = fits.remove(fits.iter().position(|(_, evidence)| is_convincing(*evidence)).unwrap_or(0));
    match fits.iter().find(|(other, _)| other.curve != best.curve) {
        Some((other, _)) if !is_convincing(evidence) => {
            Err(malformed!("the file fits a {name} layout on both {} and {}; pass --curve", best.curve, other.curve))
        }
        _ => Ok(best),
    }
}

/// Every fit, the likeliest first.
fn fits(
    file: &mut dyn Seekable,
    length: u64,
    format: Option<Format>,
    options: &CheckOptions,
) -> Result<Vec<(Fit, Evidence)>, Error> {
    let mut fits = Vec::new();
    for layout in LAYOUTS.iter().filter(|layout| format.is_none_or(|format| format == format_of(layout))) {
        for &curve in evidence::curves(options) {
            for fit in Attempts::new(layout, curve, file, length)?.fits {
                let evidence = sample(&fit, file)?;
                fits.push((fit, evidence));
            }
        }
    }
    fits.sort_by(|(_, left), (_, right)| right.share().total_cmp(&left.share()));
    Ok(fits)
}

fn sample(fit: &Fit, file: &mut dyn Seekable) -> Result<Evidence, Error> {
    let mut evidence = Evidence::default();
    for step in fit.steps.iter().take(MAX_SAMPLED_RUNS) {
        if let Content::Point(part, width) | Content::Points(part, width) = step.content {
            let kind = PointKind { curve: fit.curve, group: part.group, encoding: fit.encoding, width };
            evidence.add_run(file, kind, step.start, step.length / kind.width as u64, SAMPLES_PER_RUN)?;
        }
    }
    if evidence.bits > 0 && fit.steps.iter().any(|step| matches!(step.content, Content::Count(_))) {
        evidence.bits += COUNT_BITS;
    }
    Ok(evidence)
}

/// The pass. It compares every count with the one that the fit rests on.
pub(super) fn read(fit: &Fit, pass: &mut impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    scan.layout(fit.layout.name);
    scan.not_checked(match fit.layout.purpose {
        Purpose::Key => KEY_MATCHES_CIRCUIT,
        Purpose::Proof => PROOF_VERIFIES,
        Purpose::Setup => SECRET_IS_GONE,
    });
    scan.begin_setup(if fit.layout.family == Family::Halo2 { SetupKind::Standard } else { SetupKind::OwnGenerators })?;
    // A part that repeats goes on counting.
    let mut indices = HashMap::new();
    for &Step { start, length, content } in &fit.steps {
        let mut body = pass.take(length);
        match content {
            Content::Count(bytes) => confirm(&mut body, &bytes[..length as usize])?,
            Content::Values(what) => {
                scan.not_checked(what);
                io::copy(&mut body, &mut io::sink())?;
            }
            Content::Point(part, width) | Content::Points(part, width) if length > 0 => {
                let kind = PointKind { curve: fit.curve, group: part.group, encoding: fit.encoding, width };
                let locator = if matches!(content, Content::Point(..)) { Locator::Byte } else { Locator::IndexAndByte };
                let field = scan.field(PointField::of(part, part.name, kind, locator))?;
                let index = indices.entry(part.name).or_insert(0);
                read_run(&mut body, field, kind.width, [*index, start], scan)?;
                *index += length / kind.width as u64;
            }
            Content::Point(..) | Content::Points(..) => {}
        }
        if body.limit() > 0 {
            return Err(changed_while_read());
        }
    }
    scan.end_setup()
}
