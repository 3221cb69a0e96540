//! An opening comes in one of two forms.

use pointgate_proofs::kzg::Opening;

/// The opening of `commitment`, `z`, `y` and `proof`, or that of the precompile's `input`.
///
/// Neither form may be passed over, so an item that has both is malformed, as it is for the service.
pub fn opening<'a>(fields: [&'a [u8]; 4], input: &'a [u8]) -> Opening<'a> {
    match (fields, input) {
        ([commitment, z, y, proof], []) => Opening::new(commitment, z, y, proof),
        ([[], [], [], []], input) => Opening::point_evaluation(input),
        _ => Opening::point_evaluation(&[]),
    }
}
