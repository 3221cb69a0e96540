//! `auto` against every forced method and back end, and against the peers, from one point to 2^20.

use crate::document::{Table, figure, microseconds};
use crate::inputs::{encoded, members};
use crate::peers::{arkworks_points, blst_points};
use crate::plot::Plot;
use crate::timing::{best_of_list, validating};
use anyhow::{Context, Result};
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Validator};

const CURVE: Curve = Curve::Bls12_381;

/// The forced choices at this size. Those left out at large sizes have a flat cost a point and have lost by then.
fn rivals(count: usize) -> Vec<(Method, Backend)> {
    let widest = Backend::Auto.resolve().expect("some back end runs");
    let scalar =
        [Backend::Adx].into_iter().filter(|backend| count <= 256 && *backend != widest && backend.resolve().is_ok());
    let offered = CURVE.methods(Group::G1).into_iter().filter(|method| match method {
        Method::Auto => false,
        Method::Batch | Method::PrefilterBatch => true,
        _ => count <= 1024,
    });
    offered.flat_map(|method| scalar.clone().chain([widest]).map(move |backend| (method, backend))).collect()
}

pub fn measure(write: bool) -> Result<String> {
    let mut table = Table::new("Points | Form | `auto`, µs a point | It chose | Best forced | `auto` against it");
    let raw = members(CURVE, Group::G1, 1 << 20);
    let mut series = Vec::new();
    for (form, encoding, largest) in
        [("uncompressed", Encoding::ZcashUncompressed, 1 << 20), ("compressed", Encoding::Zcash, 1 << 14)]
    {
        let all = encoded(CURVE, Group::G1, &raw[..96 * largest], encoding);
        let validator = Validator::new(CURVE, Group::G1).encoding(encoding);
        let mut lines = [Vec::new(), Vec::new(), Vec::new()];
        for count in [1, 2, 4, 8, 32, 128, 256, 1024, 1 << 12, 1 << 14, 1 << 17, 1 << 20]
            .into_iter()
            .filter(|count| *count <= largest)
        {
            let points = &all[..count * validator.width()?];
            let rivals = rivals(count);
            let peers = [blst_points(Group::G1, encoding, points), arkworks_points(CURVE, Group::G1, encoding, points)];
            let forced = rivals
                .iter()
                .map(|(method, backend)| validating(validator.method(*method).backend(*backend), points, &[]));
            let sides = [validating(validator, points, &[])].into_iter().chain(peers).chain(forced);
            let times = best_of_list(if count > 1 << 14 { 2 } else { 3 }, sides.collect());
            let (best, (method, backend)) =
                times[3..].iter().zip(rivals).min_by(|a, b| a.0.total_cmp(b.0)).context("a rival")?;
            let chosen = validator.validate_packed(points)?.method;
            let time = microseconds(times[0]);
            let ratio = figure(times[0] / best);
            table.row(format!("{count} | {form} | {time} | `{chosen}` | `{method}` on `{backend}` | {ratio}×"));
            lines.iter_mut().zip(&times).for_each(|(line, time)| line.push((count as f64, time * 1e6)));
        }
        series.extend(
            ["pointgate", "blst", "arkworks"].iter().zip(lines).map(|(name, line)| (format!("{name}, {form}"), line)),
        );
    }
    if write {
        let title = "BLS12-381 G1, from bytes to verdict, one thread";
        Plot { file: "batch-size.svg", title, axes: ["points in the batch", "µs a point"], series }.write()?;
    }
    Ok(table.to_string())
}
