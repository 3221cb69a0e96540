//! What `check` says about keys and proofs in JSON.

use super::shape::Shape;
use crate::{
    Error,
    error::malformed,
    read::{KEY_MATCHES_CIRCUIT, PROOF_VERIFIES, binary::layouts::EVALUATIONS},
    role::SetupKind,
    scan::{Scan, hex_digits},
};
use pointgate_formats::{
    json::{Object, Path, Value},
    snark::{
        Content,
        json::{
            Notation, gnark,
            layouts::{Holds, Layout},
            snarkjs,
        },
    },
};

/// What `snarkjs zkey export json` adds to a verification key, with the count that gives the length of each.
const PROVING_KEY_ARRAYS: [(&str, &str); 5] =
    [("A", "nVars"), ("B1", "nVars"), ("B2", "nVars"), ("C", "nVars"), ("hExps", "domainSize")];

pub(super) fn shape(&Layout { name, marks, notation, members, content }: &Layout) -> Shape {
    let setup = if notation == Notation::Snarkjs { SetupKind::Standard } else { SetupKind::OwnGenerators };
    Shape { name, marks, notation, members, content, setup, describe }
}

/// The names `a`, `b` and `c` are too common to be marks, so the widths must agree too.
pub(super) fn is_arkworks_proof(object: &Object) -> bool {
    let [Some(a), Some(b), Some(c)] = ["a", "b", "c"].map(|key| object.get(key).and_then(Value::text)) else {
        return false;
    };
    let digits = |text: &str| hex_digits(text.as_bytes()).len();
    [a, c].into_iter().any(|g1| digits(g1) >= 64 && digits(b).abs_diff(2 * digits(g1)) <= 8)
}

fn describe(shape: &Shape, object: &Object, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    scan.not_checked(if shape.name.ends_with("proof") { PROOF_VERIFIES } else { KEY_MATCHES_CIRCUIT });
    if shape.name.ends_with("PLONK proof") {
        scan.not_checked(EVALUATIONS);
    }
    if shape.notation == Notation::Gnark {
        require_whole_of_gnark(shape, object, path)?;
    }
    let Some(content) = shape.content.filter(|_| shape.notation == Notation::Snarkjs) else {
        let without_article = shape.name.split_once(' ').map_or(shape.name, |(_, name)| name);
        scan.layout(format!("{without_article} in JSON"));
        return Ok(());
    };
    snarkjs::require_agreement(content, shape.members, object, path)?;
    if content == Content::Groth16Key && (object.has("ccoefs") || object.has("hExps")) {
        require_whole_proving_key(object, path)?;
        scan.layout("snarkjs Groth16 proving key in JSON");
    } else {
        scan.layout(format!("snarkjs {}", content.name()));
    }
    Ok(())
}

/// Go writes null for an empty list, and never for a point in one.
fn require_whole_of_gnark(shape: &Shape, object: &Object, path: &Path<'_>) -> Result<(), Error> {
    for member in shape.members.iter().filter(|member| matches!(member.holds, Holds::WithGaps(_))) {
        let points = object.get(member.key).and_then(Value::array).unwrap_or_default();
        if let Some(index) = points.iter().position(Value::is_gap) {
            return Err(malformed!("{path}.{}[{index}] is missing", member.key));
        }
    }
    if shape.content == Some(Content::Groth16Key) {
        gnark::require_whole_key(object, path)?;
    }
    Ok(())
}

fn require_whole_proving_key(object: &Object, path: &Path<'_>) -> Result<(), Error> {
    path.required(object, "vk_beta_1")?;
    path.required(object, "vk_delta_1")?;
    let public_wires = path.length(object, "IC")? as usize;
    for (key, count_key) in PROVING_KEY_ARRAYS {
        let length = path.length(object, key)?;
        let count = path.count(object, count_key)?;
        // C has a gap for each public wire, and is empty if there are no others.
        if length != count && !(key == "C" && length == 0 && count == public_wires as u64) {
            return Err(malformed!("{path}.{key} has {length} points, but {count_key} is {count}"));
        }
    }
    if let Some(Value::Array(points)) = object.get("C")
        && let Some(index) = points.iter().skip(public_wires).position(Value::is_gap)
    {
        return Err(malformed!("{path}.C[{}] is missing", public_wires + index));
    }
    Ok(())
}
