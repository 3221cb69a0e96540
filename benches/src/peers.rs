//! blst and arkworks, from bytes to verdict. They check one item at a time, so a sample stands for the whole input.

use crate::inputs::width;
use crate::timing::{Side, timed};
use blst::min_pk::{PublicKey, Signature};
use pointgate_core::{Curve, Encoding, Group};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const SAMPLE: usize = 256;

fn sample(packed: &[u8], width: usize) -> &[u8] {
    &packed[..packed.len().min(SAMPLE * width)]
}

fn blst_g1(bytes: &[u8]) -> PublicKey {
    PublicKey::key_validate(bytes).expect("blst accepts a member")
}

fn blst_g2(bytes: &[u8]) -> Signature {
    Signature::sig_validate(bytes, false).expect("blst accepts a member")
}

/// BLS12-381 points in either Zcash form.
pub fn blst_points(group: Group, encoding: Encoding, packed: &[u8]) -> Side<'_> {
    let width = width(Curve::Bls12_381, group, encoding);
    let points = sample(packed, width).chunks(width);
    timed(points.len(), move || {
        points.clone().for_each(|point| if group == Group::G1 { _ = blst_g1(point) } else { _ = blst_g2(point) })
    })
}

/// BLS12-381 equations of uncompressed pairs back to back, each checked alone.
pub fn blst_equations(equations: &[Vec<u8>]) -> Side<'_> {
    timed(equations.len(), move || {
        for equation in equations {
            let mut product = blst::Pairing::new(false, &[]);
            for pair in equation.chunks(96 + 192) {
                product.raw_aggregate(&blst_g2(&pair[96..]).into(), &blst_g1(&pair[..96]).into());
            }
            assert_eq!(product.as_fp12().final_exp(), blst::blst_fp12::default());
        }
    })
}

/// The second binary, built on first use.
static ARKWORKS: LazyLock<String> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/arkworks");
    let target = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/arkworks");
    let build =
        Command::new(env!("CARGO")).args(["build", "--release", "--target-dir", target]).current_dir(source).status();
    assert!(build.is_ok_and(|status| status.success()), "could not build the arkworks peer");
    format!("{target}/release/arkworks-peer")
});

/// `items` for a task of `arkworks/src/main.rs`.
pub fn arkworks(task: String, items: usize, input: &[u8]) -> Side<'_> {
    let program = ARKWORKS.as_str();
    Box::new(move || {
        let mut child =
            Command::new(program).arg(&task).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the peer");
        child.stdin.take().expect("a pipe").write_all(input).expect("the peer reads its input");
        let output = child.wait_with_output().expect("the peer ends");
        String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().expect("arkworks accepts the input")
            / items as f64
    })
}

/// Points in one of arkworks' two forms, which on BLS12-381 are Zcash's.
pub fn arkworks_points(curve: Curve, group: Group, encoding: Encoding, packed: &[u8]) -> Side<'_> {
    let width = width(curve, group, encoding);
    let input = sample(packed, width);
    let form = encoding.name().replace("zcash", "arkworks");
    arkworks(format!("{curve} {group} {form}"), input.len() / width, input)
}
