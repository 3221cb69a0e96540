//! The library's decoder for the Zcash encodings, against blst.
#![no_main]

use blst::{
    BLST_ERROR,
    min_sig::{PublicKey as G2Point, Signature as G1Point},
};
use pointgate_core::{Curve, Encoding, Group, Reason, Validator};

/// blst's verdict, with the point uncompressed. It checks that the compression flag fits the length.
fn blst_verdict(group: Group, bytes: &[u8]) -> Result<Vec<u8>, BLST_ERROR> {
    let (point, membership) = match group {
        Group::G1 => G1Point::deserialize(bytes).map(|point| (point.serialize().to_vec(), point.validate(true)))?,
        _ => G2Point::deserialize(bytes).map(|point| (point.serialize().to_vec(), point.validate()))?,
    };
    membership.map(|()| point)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, bytes @ ..] = input else { return };
    let group = if choice & 1 == 0 { Group::G1 } else { Group::G2 };
    let encoding = if choice & 2 == 0 { Encoding::Zcash } else { Encoding::ZcashUncompressed };
    let validator = Validator::new(Curve::Bls12_381, group).encoding(encoding).reject_identity(true);
    let mut point = bytes.to_vec();
    point.resize(validator.width().unwrap(), 0);

    let reason = validator.validate(&[&point]).unwrap().invalid.first().map(|invalid| invalid.reason);
    let decoded = validator.output_encoding(Encoding::ZcashUncompressed).validate(&[&point]).unwrap().points.unwrap();
    let expected = blst_verdict(group, &point);
    assert_eq!(decoded.get(0), expected.as_deref().ok());
    let agrees = match expected {
        Ok(_) => reason.is_none(),
        Err(BLST_ERROR::BLST_PK_IS_INFINITY) => reason == Some(Reason::Identity),
        // blst has one error for all that is wrong with the bytes.
        Err(BLST_ERROR::BLST_BAD_ENCODING) => {
            matches!(reason, Some(Reason::BadFlags | Reason::BadInfinity | Reason::CoordinateOutOfRange))
        }
        Err(BLST_ERROR::BLST_POINT_NOT_ON_CURVE) => reason == Some(Reason::NotOnCurve),
        Err(BLST_ERROR::BLST_POINT_NOT_IN_GROUP) => reason == Some(Reason::NotInSubgroup),
        Err(_) => false,
    };
    assert!(agrees, "{group} in {encoding}: we say {reason:?}, blst says {expected:?}");
});
